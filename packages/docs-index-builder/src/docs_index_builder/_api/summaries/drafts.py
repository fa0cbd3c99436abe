"""Puts off reading a module's functions until their names, their classes or their effects are asked for."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial

from docs_index_builder._api.summaries.definitions import (
    assignments,
    first_parameter,
    read_fields,
    read_function,
)
from docs_index_builder._api.summaries.namespaces import NamespaceWriter
from docs_index_builder._api.summaries.records import Binding, LazyNamespace, Namespace, Trait
from docs_index_builder._api.summaries.source import Lines, SourceFile, imports
from docs_index_builder._api.summaries.warned import OWN_CLASS
from docs_index_core.syntax import GAP, Definition, Function, RefusedError, dotted, statements

# These patterns only choose which functions are parsed, so they may match too much but never too little.
_AS_TARGET = r" ?\w++(?: *+=(?!=)|[,)\]](?:[\w.,*()\[\] ]* = |[\w.,\s]*+[)\]] = ))"
_SETS_ANY = re.compile(rf"\.{_AS_TARGET}")
_SETS_OTHERS = re.compile(rf"\.(?<![\s(\[,*]self\.){_AS_TARGET}")
_DECLARES = re.compile(r"\n[ \t]++([\w.]+)\.\w++ ?: ")
_BINDS_IN_HEADER = re.compile(r" (?:as|for) \(?(?:\w+, )*\w+\.[\w.]+(?:[:,)]| in )")
_GLOBAL = re.compile(r"global \w+ *[,;#\n\\]")
_FIRST_PARAMETER = re.compile(r"[^(\[]*(?:\[(?s:.*?)\])?\((?:\s|#.*)*+(\w+)")


class Drafts:
    """A function's draft has its whole source as `body`, and a class's has no members yet.

    If `whole` has been parsed, nothing is put off, since its tree takes too much memory to be kept.
    """

    def __init__(self, whole: Lines, module: str, package: str) -> None:
        self._whole = whole
        self._is_eager = isinstance(whole, SourceFile)
        self._package = package
        self._nodes: dict[int, Function] = {}
        self._unnoted: list[tuple[Binding, str]] = []
        self.class_bodies: dict[int, NamespaceWriter] = {}
        """By the line of the class."""
        self.constants = {"__name__": module}
        """The strings that the module assigns, which warnings may use."""
        self.assigned: set[tuple[str, str]] = set()
        """Each attribute that is set on something other than `self`, after the name of that thing."""
        self.imported: dict[str, str] = {}
        """The names that functions import, each with what `imports` gives for it."""
        self.globals: dict[str, int] = {}
        """The names that functions declare global, each with a line."""

    def of_function(
        self, function: Function, namespace: NamespaceWriter, traits: int, decorators: list[str]
    ) -> Binding:
        code = self._whole.lines_of(function)
        draft = Binding("function", function.lineno, "", traits, decorators=decorators, body=code)
        namespace.functions.append(draft)
        if self._is_eager:
            self._nodes[draft.line] = function
        # What these do decides which names the module has, and which objects it patches.
        if self._is_eager or _GLOBAL.search(code) or (traits & Trait.SETS_ATTRIBUTES and "import " in code):
            self._note(draft, namespace.owner)
        else:
            self._unnoted.append((draft, namespace.owner))
        return draft

    def finished(self, drafts: Namespace, owner: str = "") -> Namespace:
        names = LazyNamespace(drafts, partial(self._finish, owner))
        return dict(names) if self._is_eager else names

    def assigned_names(self, module: NamespaceWriter, *, to_modules: bool) -> Iterable[str]:
        """As `Summary.assigned` has them."""

        def may_be_module(target: str) -> bool:
            binding = module.last(first := target.partition(".")[0])
            is_imported = first in self.imported or (binding is not None and binding.kind == "import")
            return not target or is_imported or "mod" in target

        def names() -> list[str]:
            while self._unnoted:
                draft, owner = self._unnoted.pop()
                if _may_set_attributes(draft.body, is_method=bool(owner)):
                    self._note(draft, owner)
            return sorted({name for target, name in self.assigned if not to_modules or may_be_module(target)})

        return names() if self._is_eager else _LazyNames(names)

    def _finish(self, owner: str, drafts: Iterable[Binding]) -> list[Binding]:
        finishers = {"function": partial(self._function, owner), "class": self._class}
        return [finishers[each.kind](each) if each.kind in finishers else each for each in drafts]

    def _function(self, owner: str, draft: Binding) -> Binding:
        source, function, _ = self._parse(draft)
        self.constants[OWN_CLASS] = owner or GAP
        read = read_function(source, function, self.constants, bool(owner))
        return read._replace(
            line=draft.line,
            traits=read.traits | draft.traits,
            decorators=draft.decorators,
            overloads=self._finish(owner, draft.overloads),
        )

    def _class(self, draft: Binding) -> Binding:
        body = self.class_bodies[draft.line]
        names = {name: list(bindings) for name, bindings in body.names.items()}
        for method in body.functions:
            if _may_set_fields(method.body):
                source, function, shift = self._parse(method)
                for name, field in read_fields(source, function):
                    names.setdefault(name, []).append(field._replace(line=field.line + shift))
        for slots in names.get("__slots__", ())[-1:]:
            for name in re.findall(r"""["'](\w+)["']""", slots.text):
                names.setdefault(name, [Binding("instance", slots.line, "")])
        for name, binding in body.attached:
            names.setdefault(name, []).append(binding)
        return draft._replace(members=self.finished(names, body.owner))

    def _parse(self, draft: Binding) -> tuple[SourceFile, Function, int]:
        """The number is what to add to a line of the tree."""
        if isinstance(self._whole, SourceFile):
            return self._whole, self._nodes[draft.line], 0
        try:
            source = SourceFile(f"if 1:\n{draft.body}" if draft.body[0].isspace() else draft.body)
        except (SyntaxError, RefusedError):
            source = SourceFile("def unknown(*args, **kwargs): ...")
        function = next(each for each in statements(source.tree.body) if isinstance(each, Function))
        return source, function, draft.line - function.lineno

    def _note(self, draft: Binding, owner: str) -> None:
        _, function, shift = self._parse(draft)
        if not owner and first_parameter(function) == "self":
            self.assigned.add(("self", function.name))  # A method, for other code to attach to a class.
        self._note_effects(function.body, first_parameter(function) if owner else None, shift)

    def _note_effects(self, body: list[ast.stmt], own: str | None, shift: int) -> None:
        for statement in statements(body):
            if isinstance(statement, ast.Import | ast.ImportFrom):
                self.imported.update(imports(statement, self._package))
            elif isinstance(statement, ast.Global):
                self.globals |= dict.fromkeys(statement.names, statement.lineno + shift)
            elif isinstance(statement, Definition):
                self._note_effects(statement.body, None, shift)
            for target, _ in assignments(statement):
                if isinstance(target, ast.Attribute) and dotted(target.value) != own:
                    self.assigned.add((dotted(target.value), target.attr))


class _LazyNames:
    def __init__(self, find: Callable[[], list[str]]) -> None:
        self._find = cache(find)

    def __iter__(self) -> Iterator[str]:
        return iter(self._find())


def _may_set_fields(code: str) -> bool:
    if not (first := _FIRST_PARAMETER.match(code)):
        return False
    own = re.compile(rf"{first[1]} ?\.(?:{_AS_TARGET}|\w++ ?: )")
    return bool(own.search(code) or _BINDS_IN_HEADER.search(code))


def _may_set_attributes(code: str, *, is_method: bool) -> bool:
    """On anything but a method's own `self`."""
    takes_self = (first := _FIRST_PARAMETER.match(code)) is not None and first[1] == "self"
    if (takes_self and not is_method) or _BINDS_IN_HEADER.search(code):
        return True
    if takes_self and code.count("def ") == 1:
        return bool(_SETS_OTHERS.search(code) or {*_DECLARES.findall(code)} - {"self"})
    return bool(_SETS_ANY.search(code) or _DECLARES.search(code))
