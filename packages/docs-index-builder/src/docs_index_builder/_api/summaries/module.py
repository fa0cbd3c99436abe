"""Walks the statements of a module and of its classes."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import decode_source

from docs_index_builder._api.knowledge import knowledge
from docs_index_builder._api.summaries import conditions, cython, stubs
from docs_index_builder._api.summaries.definitions import assignments
from docs_index_builder._api.summaries.drafts import Drafts
from docs_index_builder._api.summaries.name_making import NameMaking
from docs_index_builder._api.summaries.namespaces import NamespaceWriter
from docs_index_builder._api.summaries.records import Binding, Summary, Trait, Warned
from docs_index_builder._api.summaries.skeleton import skeleton
from docs_index_builder._api.summaries.source import Lines, SourceFile, imports, parse_expression
from docs_index_builder._api.summaries.warned import (
    advice_from,
    imported_text,
    warned_in_body,
    warned_in_docstring,
)
from docs_index_core.syntax import (
    Function,
    RefusedError,
    blocks,
    dotted,
    last_name,
    statements,
    string,
)

_MAX_VALUE_CHARS = 100_000
_UPDATES = {
    "append": "[*{0}, {1}]",
    "add": "[*{0}, {1}]",
    "extend": "[*{0}, *({1})]",
    "update": "{0} | ({1})",
}
"""A change to a list, set or dictionary is recorded as a new value made from the old."""


def summarise(module: str, file: str, data: bytes, *, is_whole: bool = False) -> Summary:
    """A file that cannot be parsed gives a summary that says so.

    Unless `is_whole`, a function is parsed when it is first asked for, and an error in it spoils only that.
    """
    try:
        text = decode_source(data)
        if file.endswith((".pyx", ".pxi")):
            text = cython.as_python(text)
        elif file.endswith(".pyi"):
            text = stubs.without_type_parameters(text)
        if not is_whole:
            with suppress(SyntaxError):
                return _ModuleReader(
                    Summary(module, file), SourceFile(skeleton(text)), Lines(text + "\n")
                ).read()
        source = SourceFile(text)
        return _ModuleReader(Summary(module, file), source, source).read()
    except SyntaxError as error:
        return Summary(module, file, f"does not parse (line {error.lineno or 1}: {error.msg})")
    except (UnicodeError, LookupError):
        return Summary(module, file, "is not text in the encoding that it declares")
    except (RefusedError, RecursionError):
        return Summary(module, file, "nests too deeply to be read")


class _ModuleReader:
    def __init__(self, empty: Summary, source: SourceFile, whole: Lines) -> None:
        """`source` is `whole`, or its skeleton."""
        self._empty = empty
        self._source = source
        self._name_making = NameMaking(whole)
        self._drafts = Drafts(whole, empty.module, empty.package)
        self._top = NamespaceWriter()
        self._stars: list[str] = []
        self._star_blocks: set[int] = set()
        self._deleted: dict[str, int] = {}
        self._calls: list[list[str]] = []
        self._decorators: set[str] = set()
        self._attached_docs: dict[str, str] = {}
        self._class_prefix = ""
        self._typing_only = 0

    def read(self) -> Summary:
        body = self._source.tree.body
        self._read_block(body, self._top)
        self._top.blocks = [-1]  # A function may never be called.
        for name, line in [*self._drafts.globals.items(), *self._walruses()]:
            self._top.bind(name, Binding("value", line, ""))
        names = self._top.names
        doc = string(body[0]) if body else ""
        self._drafts.assigned |= self._name_making.assigned()
        chooses_stars = Trait.CHOOSES_STARS if len(self._star_blocks) > 1 else Trait.NONE
        return self._empty._replace(
            traits=self._name_making.module_traits(names) | chooses_stars,
            stars=self._stars,
            deleted=[
                name for name, line in self._deleted.items() if name in names and names[name][-1].line < line
            ],
            calls=self._calls + [[name] for name in sorted(self._decorators) if name],
            patched=self._name_making.patched(names, self._drafts.imported),
            assigned=self._drafts.assigned_names(self._top, to_modules=False),
            assigned_to_modules=self._drafts.assigned_names(self._top, to_modules=True),
            warned=[
                *warned_in_body(body, self._drafts.constants),
                *warned_in_docstring(doc, self._empty.module.rpartition(".")[2]),
            ],
            doc=doc,
            attached_docs=self._attached_docs,
            names=self._drafts.finished(names),
            classes=[
                (name, each.line, each.text) for name in names for each in names[name] if each.kind == "class"
            ],
        )

    def _walruses(self) -> Iterator[tuple[str, int]]:
        """The names that `:=` binds outside the bodies of definitions, each with its line."""
        for statement in statements(self._source.tree.body) if b":=" in self._source.data else ():
            parts = (each for each in ast.iter_child_nodes(statement) if not isinstance(each, ast.stmt))
            found = (node for part in parts for node in ast.walk(part) if isinstance(node, ast.NamedExpr))
            yield from ((each.target.id, each.lineno) for each in found)

    def _read_block(self, body: list[ast.stmt], namespace: NamespaceWriter) -> None:
        for place, statement in enumerate(body):
            if namespace is self._top:
                for each in getattr(statement, "decorator_list", ()):
                    self._decorators.add(dotted(each.func if isinstance(each, ast.Call) else each))
            match statement:
                case ast.FunctionDef() | ast.AsyncFunctionDef():
                    self._read_function(statement, namespace)
                case ast.ClassDef(name):
                    namespace.bind(name, self._read_class(statement))
                case ast.Import() | ast.ImportFrom():
                    self._read_import(statement, namespace)
                case ast.Assign() | ast.AnnAssign():
                    doc = string(body[place + 1]) if place + 1 < len(body) else ""
                    self._read_assignment(statement, doc, namespace)
                case ast.AugAssign(ast.Name(name), operator, value):
                    sign = {ast.Add: "+", ast.BitOr: "|"}.get(type(operator))
                    text = f"{name} {sign} ({self._source.text(value)})" if sign else ""
                    self._update(name, text, statement, namespace)
                case ast.AugAssign(ast.Attribute(owner, "__doc__"), _, value):
                    earlier = self._attached_docs.get(dotted(owner), f"{dotted(owner)}.__doc__")
                    self._attached_docs[dotted(owner)] = f"({earlier}) + ({self._source.text(value)})"
                case ast.Expr(ast.Call() as call):
                    self._read_call(call, statement, namespace)
                case ast.Delete(targets) if namespace is self._top:
                    self._deleted |= dict.fromkeys(map(dotted, targets), statement.lineno)
                case ast.If(test) if (holds := conditions.outcome(test)) is not None:
                    self._read_block(statement.body if holds else statement.orelse, namespace)
                case _:
                    self._read_compound(statement, namespace)

    def _read_compound(self, statement: ast.stmt, namespace: NamespaceWriter) -> None:
        self._read_assignment(statement, "", namespace)
        typing_branch = conditions.typing_branch(statement) if isinstance(statement, ast.If) else None
        outer = self._typing_only
        for inner in filter(None, blocks(statement)):
            self._typing_only = Trait.TYPING_ONLY if inner is typing_branch else outer
            namespace.blocks.append(inner[0].lineno)
            self._read_block(inner, namespace)
            namespace.blocks.pop()
        self._typing_only = outer

    def _read_function(self, function: Function, namespace: NamespaceWriter) -> None:
        traits = self._name_making.function_traits(function) | self._typing_only
        applied = [self._source.text(each) for each in function.decorator_list]
        draft = self._drafts.of_function(function, namespace, traits, applied)
        decorators = set(map(last_name, function.decorator_list))
        # `@name.setter` and its like add to what the name holds already.
        extends = any(dotted(each).startswith(f"{function.name}.") for each in function.decorator_list)
        if extends and function.name in namespace.names:
            return
        namespace.bind_function(function.name, draft, is_overload="overload" in decorators)

    def _read_class(self, node: ast.ClassDef) -> Binding:
        source, namespace = self._source, NamespaceWriter(node.name)
        outer, self._class_prefix = self._class_prefix, f"{self._class_prefix}{node.name}."
        self._drafts.class_bodies[node.lineno] = namespace
        self._read_block(node.body, namespace)
        self._class_prefix = outer
        doc = string(node.body[0])
        return Binding(
            "class",
            node.lineno,
            source.header(node),
            self._name_making.class_traits(node) | self._typing_only,
            decorators=[source.text(each) for each in node.decorator_list],
            warned=list(warned_in_docstring(doc, node.name)),
            doc=doc,
        )

    def _read_import(self, statement: ast.Import | ast.ImportFrom, namespace: NamespaceWriter) -> None:
        for alias, (name, target) in zip(
            statement.names, imports(statement, self._empty.package), strict=True
        ):
            if name == "*":
                self._stars.append(target.removesuffix(":*"))
                self._star_blocks.update(namespace.blocks[-1:] if not self._typing_only else ())
                continue
            if name.isupper():
                self._drafts.constants[name] = imported_text(target)
            traits = self._typing_only | (Trait.RE_EXPORTED if alias.asname == alias.name else 0)
            namespace.bind(name, Binding("import", statement.lineno, target.removesuffix(":"), traits))

    def _read_assignment(self, statement: ast.stmt, doc: str, namespace: NamespaceWriter) -> None:
        source = self._source
        assigned = getattr(statement, "value", None)
        if isinstance(assigned, ast.Call):
            # lazy_loader serves just what its table lists, or what the module's stub imports.
            is_lazy = self._read_lazy_imports(assigned, namespace) or last_name(assigned) == "attach_stub"
            if is_lazy and "attach" in last_name(assigned):
                return
            if "__name__" in map(dotted, assigned.args) and "getattr" not in last_name(assigned):
                self._calls.append([dotted(assigned.func), "__name__"])
        for target, value in assignments(statement):
            text = source.text(value)
            text = text if len(text) <= _MAX_VALUE_CHARS else ""
            annotation = source.text(statement.annotation) if isinstance(statement, ast.AnnAssign) else ""
            binding = Binding("value", statement.lineno, text, self._typing_only, annotation)
            match target:
                case ast.Name(name):
                    if namespace is self._top and string(value):
                        self._drafts.constants[name] = string(value)
                    is_constant = namespace is self._top and name.isupper() and name[0] != "_"
                    namespace.bind(
                        name, binding._replace(doc=doc or source.comment_doc(statement, is_constant))
                    )
                case ast.Attribute(owner, "__doc__"):
                    self._attached_docs[self._class_prefix + dotted(owner).removesuffix(".__func__")] = text
                case ast.Attribute(owner, name):
                    self._drafts.assigned.add((dotted(owner), name))
                    known = self._top.last(dotted(owner))
                    if known and known.kind == "class":
                        self._drafts.class_bodies[known.line].attached.append((name, binding))
                case ast.Subscript(ast.Name(name), ast.Constant(0)) if name not in namespace.names:
                    namespace.bind(name, binding)  # As the parser respells `type Name[T] = ...`.
                case ast.Subscript(ast.Name(name), key):
                    self._update(
                        name, f"{{**{name}, {source.text(key)}: ({text or '...'})}}", statement, namespace
                    )

    def _read_lazy_imports(self, call: ast.Call, namespace: NamespaceWriter) -> bool:
        """Binds the names of `attach(__name__, submod_attrs={"module": ["name"]})`, if that is the call."""
        table = next(
            (each.value for each in call.keywords if each.arg in knowledge().lazy_import_keywords), None
        )
        if named := namespace.last(dotted(table)):
            table = parse_expression(named.text)
        if not isinstance(table, ast.Dict) or not all(map(string, table.keys)):
            return False
        package = self._empty.package
        for module, names in zip(map(string, table.keys), table.values, strict=True):
            if not isinstance(names, ast.List | ast.Tuple) or not all(map(string, names.elts)):
                return False
            target = module if module.startswith(f"{package}.") else f"{package}.{module}"
            for name in map(string, names.elts):
                if not (last := namespace.last(name)) or last.traits & Trait.TYPING_ONLY:
                    namespace.bind(
                        name, Binding("import", call.lineno, f"{target}:{name}", Trait.RE_EXPORTED)
                    )
        return True

    def _read_call(self, call: ast.Call, statement: ast.stmt, namespace: NamespaceWriter) -> None:
        callee = dotted(call.func)
        owner, _, method = callee.rpartition(".")
        if method in _UPDATES and owner in namespace.names:
            text = _UPDATES[method].format(owner, self._source.text(call.args[0])) if call.args else ""
            self._update(owner, text, statement, namespace)
        elif (owner := knowledge().documenting_calls.get(method)) is not None:
            self._attach_doc(call, owner)
        elif method == "deprecated" and (
            names := [string(each.value) for each in call.keywords if each.arg == "name"]
        ):
            # cryptography's `deprecated(value, __name__, "The advice", name="OLD")`
            self._deprecate(names[0], call, namespace)
        elif callee and namespace is self._top:
            self._calls.append([callee, *filter(None, map(dotted, call.args))])

    def _deprecate(self, name: str, call: ast.Call, namespace: NamespaceWriter) -> None:
        binding = namespace.last(name) or Binding("value", call.lineno, "")
        advice = advice_from(list(map(string, call.args)), {})
        namespace.bind(name, binding._replace(warned=[Warned("", advice)]))

    def _attach_doc(self, call: ast.Call, owner: str) -> None:
        """`add_newdoc("numpy", "ndarray", ("flags", "The text"))`"""
        arguments = [
            item for each in call.args for item in (each.elts if isinstance(each, ast.Tuple) else [each])
        ]
        parts = [string(each) or dotted(each) for each in arguments[:-1]]
        if name := ".".join(part for part in (owner, *parts) if re.fullmatch(r"[\w.]+", part)):
            self._attached_docs[name] = self._source.text(arguments[-1]) if arguments else ""

    def _update(self, name: str, text: str, statement: ast.stmt, namespace: NamespaceWriter) -> None:
        if (last := namespace.last(name)) and (last.kind == "value" or name == "__all__"):
            namespace.bind(name, last._replace(kind="value", line=statement.lineno, text=text, traits=0))
