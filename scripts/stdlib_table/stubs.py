"""What typeshed's stubs say of one version on one platform, in the form that `probe.py` gives."""

import ast
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import typeshed_client
from probe import INHERITED, Fact
from typeshed_client import ImportedInfo, ImportedName, NameInfo, OverloadedName

Function = ast.FunctionDef | ast.AsyncFunctionDef

# These exist for type checkers alone.
FICTIONS = ("_typeshed", "typing_extensions", "mypy_extensions", "sys._", "__main__", "xxlimited")
# A value of such a type has more members than the type lists.
VAGUE = ("typing.", "_collections_abc.", "_typeshed.", "builtins.object", "builtins.type", "abc.")
WRAPPERS = {"Final", "ClassVar"}
# Generic classes whose first argument is the class of their items, or of what `with` gives.
COLLECTIONS = {"Iterator", "Iterable", "Generator", "Sequence", "list", "set", "frozenset", "AbstractSet"}
CONTEXT_MANAGERS = {"AbstractContextManager", "_GeneratorContextManager"}
DEPRECATED_SINCE = re.compile(r"deprecated (?:since|in|as of) (?:Python )?(\d\.\d+)", re.IGNORECASE)

# Each version and platform would otherwise parse every file again.
typeshed_client.parser.__dict__["parse_stub_file"] = cache(typeshed_client.finder.parse_stub_file)


def decorator(node: Any, name: str) -> ast.expr | None:
    for found in getattr(node, "decorator_list", ()):
        if ast.unparse(found.func if isinstance(found, ast.Call) else found).rpartition(".")[2] == name:
            return found
    return None


def definitions(info: NameInfo) -> list[Any]:
    nodes = info.ast.definitions if isinstance(info.ast, OverloadedName) else [info.ast]
    return [node for node in nodes if not decorator(node, "type_check_only")]


def signature(overloads: list[Function], is_method: bool) -> list[str]:
    positional: list[str] = []
    named: dict[str, None] = {}
    for node in overloads:
        own = [*node.args.posonlyargs, *node.args.args][:1] if is_method else []
        own = [] if decorator(node, "staticmethod") else own
        positional = max(positional, [a.arg for a in node.args.posonlyargs if a not in own], key=len)
        named |= {a.arg: None for a in (*node.args.args, *node.args.kwonlyargs) if a not in own}
    positional = [name for name in positional if name not in named]
    rest = ["**"] if any(node.args.kwarg for node in overloads) else []
    return [*positional, *(["/"] if positional else []), *named, *rest]


def deprecation(nodes: list[Any]) -> str | None:
    """The release that the stub names, `unstated` if it names none, or `None` if it is not deprecated."""
    marks = [decorator(node, "deprecated") for node in nodes]
    if not marks[0] or not all(marks):
        return None
    since = DEPRECATED_SINCE.search(ast.unparse(marks[0]))
    return since[1] if since else "unstated"


class Stubs:
    def __init__(self, version: str, platform: str) -> None:
        major, minor = map(int, version.split("."))
        self.context = typeshed_client.get_search_context(
            version=(major, minor), platform=platform, search_path=[]
        )
        self.resolver = typeshed_client.Resolver(self.context)

    def facts(self) -> Iterator[tuple[str, Fact]]:
        for module, _ in sorted(typeshed_client.get_all_stub_files(self.context)):
            names = self.resolver.get_module(self._path(module)).names
            exported = {name: info for name, info in names.items() if info.is_exported or info.child_nodes}
            if module.startswith(FICTIONS) or not exported or not self._in_version(module):
                continue
            yield module, {"kind": "module"}
            for name, info in exported.items():
                yield from self._describe(module, f"{module}.{name}".removeprefix("builtins."), info)

    def _in_version(self, module: str) -> bool:
        """The finder checks the versions of top-level modules only."""
        span = typeshed_client.finder.get_typeshed_versions(self.context.typeshed).get(module)
        return not span or span.min <= self.context.version <= (span.max or self.context.version)

    def _path(self, module: str) -> typeshed_client.ModulePath:
        return typeshed_client.ModulePath(tuple(module.split(".")))

    def _describe(
        self, module: str, name: str, info: NameInfo, owner: str = ""
    ) -> Iterator[tuple[str, Fact]]:
        nodes = definitions(info)
        if not nodes or info.name in INHERITED:
            return
        node, value = nodes[0], "attribute" if owner else "data"
        if isinstance(node, ImportedName):
            source = self.resolver.get_name(self._path(module), info.name)
            if isinstance(source, ImportedInfo):
                yield from self._describe(".".join(source.source_module), name, source.info)
        elif isinstance(node, ast.ClassDef):
            yield from self._describe_class(module, name, node, info.child_nodes or {})
        elif isinstance(node, Function):
            overloads = [each for each in nodes if isinstance(each, Function)]
            is_property = decorator(node, "property") or decorator(node, "cached_property")
            results = self._results(module, [node] if is_property else overloads)
            certain = len(results) == 1 and (isinstance(node, ast.FunctionDef) or node.name == "__aenter__")
            certain &= not decorator(node, "contextmanager")
            fact = {"returns": results.pop() if certain else None, "deprecated": deprecation(overloads)}
            if isinstance(node, ast.FunctionDef):
                fact |= self._contents(
                    module, [each.returns for each in ([node] if is_property else overloads)]
                )
                if decorator(node, "contextmanager"):
                    fact["enters"] = fact.pop("yields")
            if is_property:
                yield name, {"kind": value, **fact}
            else:
                kind = "method" if owner else "function"
                yield name, {"kind": kind, "call": signature(overloads, bool(owner)), **fact}
        elif method := self._class_method(module, node):
            for _, fact in self._describe(module, name, method[1], owner=method[0]):
                returns = method[0] if fact.get("returns") == "Self" else fact.get("returns")
                yield name, {"kind": "function", "returns": returns}
        else:
            annotation = getattr(node, "annotation", None)
            yield (
                name,
                {
                    "kind": value,
                    "returns": self._class(module, annotation),
                    **self._contents(module, [annotation]),
                },
            )

    def _contents(self, module: str, annotations: list[ast.expr | None]) -> Fact:
        """What iteration and `with` give for a value, where all its annotations agree."""
        found = {
            "yields": {
                self._argument(module, each, COLLECTIONS) or self._next(module, each) for each in annotations
            },
            "enters": {self._argument(module, each, CONTEXT_MANAGERS) for each in annotations},
        }
        return {key: classes.pop() if len(classes) == 1 else None for key, classes in found.items()}

    def _argument(self, module: str, annotation: ast.expr | None, generics: set[str]) -> str | None:
        match annotation:
            case ast.Subscript(ast.Name(generic), argument) if generic in generics:
                return self._class(module, argument.elts[0] if isinstance(argument, ast.Tuple) else argument)
        return None

    def _next(self, module: str, annotation: ast.expr | None) -> str | None:
        """The items of an iterator whose class has no public name, as that of `os.scandir`."""
        named = annotation.value if isinstance(annotation, ast.Subscript) else annotation
        found = isinstance(named, ast.Name) and self.resolver.get_name(self._path(module), named.id)
        if isinstance(found, NameInfo) and found.name.startswith("_"):
            methods = (found.child_nodes or {}).get("__next__")
            if methods and isinstance(methods.ast, ast.FunctionDef):
                return self._class(module, methods.ast.returns)
        return None

    def _class_method(self, module: str, node: ast.AST) -> tuple[str, NameInfo] | None:
        """The class and the method in `open = TarFile.open`."""
        match node:
            case ast.Assign(value=ast.Attribute(ast.Name(owner), attr)):
                found = self.resolver.get_name(self._path(module), owner)
                member = (found.child_nodes or {}).get(attr) if isinstance(found, NameInfo) else None
                if member and decorator(definitions(member)[0], "classmethod"):
                    return f"{module}.{owner}", member
        return None

    def _results(self, module: str, overloads: list[Function]) -> set[str | None]:
        """The classes returned. An overload with a factory gives a subclass of what the plain one gives."""
        plain = {self._class(module, each.returns) for each in overloads}
        widened = {self._class(module, a.returns) or self._bound(module, a.returns) for a in overloads}
        return widened if widened <= plain else plain

    def _bound(self, module: str, annotation: ast.expr | None) -> str | None:
        """The class to which a type variable is bound."""
        found = isinstance(annotation, ast.Name) and self.resolver.get_name(self._path(module), annotation.id)
        match found and isinstance(found, NameInfo) and found.ast:
            case ast.Assign(value=ast.Call(keywords=[ast.keyword("bound", bound), *_])):
                return self._class(module, bound)
        return None

    def _describe_class(
        self, module: str, name: str, node: ast.ClassDef, members: dict[str, NameInfo]
    ) -> Iterator[tuple[str, Fact]]:
        makers = [d for m in ("__new__", "__init__") if m in members for d in definitions(members[m])]
        makers = [maker for maker in makers if isinstance(maker, Function)]
        yield name, {
            "kind": "class",
            "call": signature(makers, is_method=True) if makers else None,
            "bases": [base for expr in node.bases if (base := self._class(module, expr))],
            "deprecated": deprecation([node]),
            "dynamic": "__getattr__" in members or "__getattribute__" in members,
        }  # fmt: skip
        for member, info in members.items():
            if not member.startswith("_") or member.endswith("__"):
                yield from self._describe(module, f"{name}.{member}", info, owner=name)

    def _class(self, module: str, annotation: ast.expr | None) -> str | None:
        """The one concrete class that an annotation names, or `Self`."""
        match annotation:
            case ast.Subscript(value=ast.Name(id=wrapper), slice=inner) if wrapper in WRAPPERS:
                return self._class(module, inner)
            case ast.Subscript(value=generic):
                return self._class(module, generic)
            case ast.Name(id="Self"):
                return "Self"
            case ast.Name(id="LiteralString"):
                return "str"
            case ast.Name(id=name):
                return self._defined_class(module, name) or self._defined_class("builtins", name)
            case ast.Attribute(value=ast.Name(id=source), attr=name):
                return self._defined_class(source, name)
        return None

    def _defined_class(self, module: str, name: str) -> str | None:
        found = self.resolver.get_name(self._path(module), name)
        if isinstance(found, ImportedInfo):
            module, found = ".".join(found.source_module), found.info
        if not isinstance(found, NameInfo) or not isinstance(found.ast, ast.ClassDef):
            return None
        full = f"{module}.{found.name}"
        is_protocol = any("Protocol" in ast.unparse(base) for base in found.ast.bases)
        vague = full.startswith(VAGUE) or is_protocol or not definitions(found)
        return None if vague else full.removeprefix("builtins.")
