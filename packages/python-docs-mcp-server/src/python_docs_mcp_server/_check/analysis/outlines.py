"""Cuts a file down to what the project's other files can depend on."""

import ast
import re
from collections import defaultdict
from itertools import islice

from docs_index_core.syntax import Function, RefusedError, dotted, last_name, parse, statements, string

from .records.project import ALL_NAMES, Outline
from .scopes import names_bound_in, sets_any_attribute, volatile_names

_MAX_BASES = 50
_MAX_BLOCK_LINES = 60
_MAX_HELPER_LINES = 30
"""A longer function is seldom a helper, and each edit to one that is kept has its users checked again."""
CACHES = ("cache", "lru_cache")
"""Decorators that leave a function's result as it is."""
_SETTERS = re.compile(r"setattr|add_to_class|register\w*")
_WORTH_FOLLOWING = (ast.Name, ast.Attribute, ast.Call, ast.Subscript, ast.Compare, ast.BoolOp, ast.UnaryOp)


def outline_of(source: str) -> Outline:
    """Code that does not parse has an empty one."""
    try:
        parsed = parse(source, is_snippet=False)
        return provisions(parsed.tree)._replace(definitions=_definitions(parsed.tree, parsed.text))
    except (SyntaxError, RefusedError, RecursionError):
        return Outline({}, {}, {}, {})


def may_provide(source: bytes, word: str) -> bool:
    """Whether the outline of `source` may provide `word`. It is far quicker than parsing, and errs to yes."""
    name = word.removesuffix(".*").encode()
    if name not in source or word.endswith(".*"):
        return name in source and b"setattr(" in source
    as_target = rb"""%s(?:["']| as | *[:,)\[\]]| *=(?!=)| in |$)""" % re.escape(name)
    is_defined = b"def " + name in source or b"class " + name in source
    return is_defined or re.search(as_target, source, re.MULTILINE) is not None


def _definitions(tree: ast.Module, source: str) -> dict[str, tuple[str, ...]]:
    lines, volatile = source.split("\n"), volatile_names(source)
    definitions: defaultdict[str, list[str]] = defaultdict(list)
    for statement in tree.body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for alias in statement.names:
                definitions[alias.asname or alias.name.partition(".")[0]].append(_import(statement, alias))
            continue
        text = _cut_down(statement, lines[statement.lineno - 1 : statement.end_lineno])
        for name in dict.fromkeys(names_bound_in([statement])):
            definitions[name].append(text or f"{name} = ...")
    kept = {name: () if name in volatile else tuple(texts) for name, texts in definitions.items()}
    return kept | {ALL_NAMES: tuple(sorted(kept))}


def _import(statement: ast.Import | ast.ImportFrom, alias: ast.alias) -> str:
    """The import of that name alone, so that nothing else has to be read for it."""
    name = f"{alias.name} as {alias.asname}" if alias.asname else alias.name
    if isinstance(statement, ast.Import):
        return f"import {name}"
    return f"from {'.' * statement.level}{statement.module or ''} import {name}"


def _cut_down(statement: ast.stmt, lines: list[str]) -> str | None:
    """None if nothing can be learnt from it."""
    match statement:
        case ast.ClassDef():
            return _class(statement, "\n".join(lines))
        case ast.FunctionDef(name, returns=returns):
            if not all(last_name(each) in CACHES for each in statement.decorator_list):
                return None
            if len(lines) <= _MAX_HELPER_LINES and any("return " in line for line in lines):
                return "\n".join(lines)
            return returns and f"def {name}() -> {ast.unparse(returns)}: ..."
        case ast.Assign(value=value) | ast.AnnAssign(value=value) if isinstance(value, _WORTH_FOLLOWING):
            pass
        case ast.If() | ast.Try():
            pass
        case _:
            return None
    return "\n".join(lines) if len(lines) <= _MAX_BLOCK_LINES else None


def _class(node: ast.ClassDef, text: str) -> str:
    """Its bases, and the names of its members."""
    members = dict.fromkeys([*names_bound_in(node.body), *re.findall(r"self\.(\w+) *(?::|=(?!=))", text)])
    if node.decorator_list or sets_any_attribute(text):
        members["__getattr__"] = None
    bases = ", ".join(map(ast.unparse, [*node.bases, *node.keywords]))
    return f"class {node.name}({bases}): {' = '.join([*sorted(filter(str.isidentifier, members)), '...'])}"


def provisions(tree: ast.Module) -> Outline:
    """An outline without its definitions."""
    found = _Provisions()
    found.read(tree.body, ())
    tables = found.assigned, found.members, found.heirs
    return Outline({}, *({key: frozenset(names) for key, names in table.items()} for table in tables))


class _Provisions:
    def __init__(self) -> None:
        self.assigned: defaultdict[str, set[str]] = defaultdict(set)
        self.members: defaultdict[str, set[str]] = defaultdict(set)
        self.heirs: defaultdict[str, set[str]] = defaultdict(set)
        self._lineages: dict[str, tuple[str, ...]] = {}
        self._imported: dict[str, str] = {}

    def read(self, body: list[ast.stmt], lineage: tuple[str, ...]) -> None:
        """`lineage` is the name of the class around `body`, and those of its imported bases."""
        for statement in statements(body):
            match statement:
                case ast.Import(aliases):
                    self._imported |= {each.asname: each.name for each in aliases if each.asname}
                case ast.ImportFrom(module, aliases):
                    self._imported |= {each.asname or each.name: f"{module}.{each.name}" for each in aliases}
                case ast.Assign(targets):
                    self._targets(targets, lineage)
                case ast.AnnAssign(target):
                    self._targets([target], lineage)
                case ast.Expr(ast.Call() as call):
                    self._call(call, lineage)
                case ast.ClassDef():
                    self._class(statement)
                case ast.FunctionDef() | ast.AsyncFunctionDef():
                    self._definition(statement, lineage)
                case _:
                    pass

    def _class(self, node: ast.ClassDef) -> None:
        bases = list(filter(None, map(self._full_name, node.bases)))
        inherited = (each for base in bases for each in self._lineages.get(base, [base]) if "." in each)
        lineage = self._lineages[node.name] = (node.name, *islice(inherited, _MAX_BASES))
        for member in names_bound_in(node.body):
            self.members[member].update(lineage)
        for base in bases:
            self.heirs[base.rpartition(".")[2]].update(lineage)
        self._definition(node, lineage)

    def _definition(self, node: Function | ast.ClassDef, lineage: tuple[str, ...]) -> None:
        for decorator in node.decorator_list:
            if isinstance(decorator, ast.Call):
                self._call(decorator, lineage)
            elif last_name(decorator).startswith("register_"):
                self.assigned[node.name].add("")
        self.read(node.body, lineage)

    def _targets(self, targets: list[ast.expr], lineage: tuple[str, ...]) -> None:
        for target in targets:
            if isinstance(target, ast.Tuple):
                self._targets(target.elts, lineage)
            elif isinstance(target, ast.Attribute):
                self._set(target.value, target.attr, lineage)

    def _call(self, call: ast.Call, lineage: tuple[str, ...]) -> None:
        """`setattr(owner, "name", value)`, or `register_dataframe_accessor("name")` and its like."""
        if not (call.args and _SETTERS.fullmatch(last_name(call))):
            return
        if name := string(call.args[0]):
            self.assigned[name].add("")
        elif dotted(call.func).endswith("patch.setattr") and not call.keywords:
            pass  # pytest's replaces only what is there.
        elif call.args[1:] and (name := string(call.args[1])):
            self._set(call.args[0], name, lineage)
        elif dotted(call.func) == "setattr":
            owner = self._full_name(call.args[0]).rpartition(".")[2]
            self.assigned[f"{owner}.*"].add(owner)

    def _set(self, owner: ast.expr, name: str, lineage: tuple[str, ...]) -> None:
        if lineage and dotted(owner) in ("self", "cls"):
            self.members[name].update(lineage)
        else:
            self.assigned[name].add(self._full_name(owner).rpartition(".")[2])

    def _full_name(self, node: ast.expr) -> str:
        first, dot, rest = dotted(node.value if isinstance(node, ast.Subscript) else node).partition(".")
        return f"{self._imported.get(first, first)}{dot}{rest}"
