"""Finds what a name means in a module or class."""

import ast
import builtins
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from docs_index_builder._api.knowledge import knowledge
from docs_index_builder._api.resolving.choosing import (
    Known,
    ambiguous,
    best,
    best_of_files,
    known,
    live,
    twins,
)
from docs_index_builder._api.resolving.memo import MAX_STEPS, Memo, remembered
from docs_index_builder._api.resolving.modules import Module, Modules
from docs_index_builder._api.resolving.nodes import Node, Target, Unread, first_node
from docs_index_builder._api.summaries.records import Binding, Summary, Trait
from docs_index_builder._api.summaries.source import callee_of, parse_expression, parse_header
from docs_index_core.api import Deprecation
from docs_index_core.syntax import dotted, last_name, string

_MAX_ALTERNATIVES = 8
_ALIAS = re.compile(r"(?!None$|True$|False$)[^\W\d][\w.]*(?: or [\w.]+)?")


class ApiResolver:
    """`exports` gives a module's `__all__`, and `served` what its `__getattr__` gives for a name."""

    def __init__(
        self,
        modules: Modules,
        exports: Callable[[Node], Sequence[str] | None],
        served: Callable[[Node, str], Target],
    ) -> None:
        self.modules = modules
        self.exports = exports
        self._served = served
        self.memo = Memo()

    @property
    def memory(self) -> float:
        """An estimate of the bytes that `forget` would free."""
        return self.modules.memory + self.memo.memory

    def forget(self) -> None:
        """Frees the summaries and all that points into them."""
        self.memo = Memo()
        self.modules.forget()

    def module(self, name: str) -> Node | None:
        module = self.modules.get(name)
        return module and Node(module, module.summaries[0] if module.summaries else Summary(name, ""))

    def find(self, name: str) -> Target:
        """Follows a dotted name or a `Node.path`."""
        module, colon, qualname = name.partition(":")
        if not colon and not self.modules.providers(name):
            module, _, qualname = name.partition(".")
        found: Target = self.module(module)
        for part in filter(None, qualname.split(".")):
            found = self.attribute(found, part)
        return found

    def attribute(self, owner: Target, name: str) -> Target:
        if isinstance(owner, Unread):
            return Unread(f"{owner.dotted}.{name}")
        if owner is None or owner.kind == "function":
            return None
        if owner.kind == "module":
            return self.global_name(owner, name)
        cls = owner if owner.kind == "class" else self.class_of_value(owner)
        found = cls and self.member(cls, name)
        # A method that is taken from an instance has lost its first parameter.
        return found if cls is owner else ambiguous(found)

    def global_name(self, module: Node, name: str) -> Target:
        return self._bound_or_served(module, name) or self._submodule(module, name)

    def defined(self, module: Node, name: str) -> Target:
        """What the module's files bind the name to, or else its submodule."""
        inside = f"{module.path}.{name}"
        # This spares reading all that a package imports `*` from, on the way to a submodule.
        is_rebound = any(name in each.names or inside in each.stars for each in module.module.summaries)
        if not is_rebound and (submodule := self._submodule(module, name)):
            return submodule
        own = best_of_files(
            self._in_file(module.module, summary, name) for summary in module.module.summaries
        )
        return own if isinstance(own, Node) else self._submodule(module, name) or own

    @remembered(in_loop=frozenset())
    def star_names(self, module: Node) -> frozenset[str]:
        """What `from module import *` binds."""
        exports = self.exports(module)
        if exports is not None:
            return frozenset(exports)
        # Importing a submodule binds its name in the package.
        names = self.global_names(module) + self.modules.children(module.path)
        return frozenset(name for name in names if name[0] != "_")

    def with_star_sources(self, module: Node) -> list[Node]:
        """The module, and all that it imports `*` from, directly or not."""
        names = [module.path]
        for source in filter(None, map(self.module, names)):
            names += [each for each in source.summary.stars if each not in names]
        return list(filter(None, map(self.module, names)))

    def global_names(self, module: Node) -> list[str]:
        """All that the module's files bind."""
        names: list[str] = []
        for summary in module.module.summaries:
            names += [name for name in summary.names if name not in summary.deleted]
            for source in filter(None, map(self.module, summary.stars)):
                names += sorted(self.star_names(source))
        return list(dict.fromkeys(names))

    @remembered(in_loop=None)
    def member(self, cls: Node, name: str) -> Target:
        """A class's own or inherited member."""
        fields: list[Node] = []
        for each in self.lineage(cls):
            found = best_of_files(self._own_member(twin, name) for twin in twins(each))
            # `self.x = ...` may only be setting a base's property.
            if not isinstance(found, Node):
                if found:
                    return found
            elif found.binding.kind == "instance" and not found.binding.annotation:
                fields.append(found)
            else:
                return ambiguous(found) if fields and found.kind == "value" else found
        return ambiguous(fields[0]) if fields[1:] else next(iter(fields), None)

    def lineage(self, cls: Node) -> list[Node]:
        """The class and its readable ancestors, each before its own bases."""

        def compute() -> list[Node]:
            bases = [base for base in self.bases(cls) if isinstance(base, Node)]
            ancestors = [each for base in bases for each in self.lineage(base) if each is not cls]
            last_places = {each.path: place for place, each in enumerate(ancestors)}
            return [cls, *(each for place, each in enumerate(ancestors) if last_places[each.path] == place)]

        return self.memo.answer(("lineage", cls.path, cls.binding.line), compute, [cls])

    @remembered(in_loop=[None])
    def bases(self, cls: Node) -> list[Target]:
        """None stands for a base that is computed."""
        header = parse_header(cls.binding.text)
        written = (part for each in getattr(header, "bases", ()) for part in _combined(each))
        return [self.class_in(each, cls) for each in written]

    def base_names(self, cls: Node) -> list[str]:
        return [base.name for base in self.bases(cls) if base]

    def metaclass(self, cls: Node) -> Target:
        """The one that the class itself names. None if that is computed."""
        header = parse_header(cls.binding.text) if "metaclass" in cls.binding.text else None
        named = (each.value for each in getattr(header, "keywords", ()) if each.arg == "metaclass")
        return next((self.class_in(each, cls) for each in named), Unread("builtins.type"))

    def named(self, name: str, at: Node) -> Target:
        """What a dotted name means in the statement that binds `at`."""
        first, *rest = name.split(".")
        found = self._name_at(first, at) if first else None
        for part in rest:
            found = self.attribute(found, part)
        return found

    def named_in_package(self, name: str, at: Node) -> Target:
        """Like `named`, but it reads no other package, which may be a large one such as NumPy."""
        return None if is_foreign(name, at) else self.named(name, at)

    def class_in(self, expression: ast.expr, at: Node) -> Target:
        """The class that a base or an annotation names, through quotes, type arguments and type aliases."""
        for _ in range(MAX_STEPS):
            if text := string(expression):
                expression = parse_expression(text)
            elif isinstance(expression, ast.Subscript):
                is_qualifier = last_name(expression) in ("Final", "ClassVar")
                expression = expression.slice if is_qualifier else expression.value
            elif isinstance(found := self.named(dotted(expression), at), Node) and found.kind == "value":
                if found.is_ambiguous:
                    return None
                expression, at = parse_expression(found.binding.text), found
            else:
                return found if not isinstance(found, Node) or found.kind == "class" else None
        return None

    @remembered(in_loop=None)
    def class_of_value(self, value: Node) -> Node | None:
        """The class of `name = Class(...)` or `name: Class`."""
        found = self.class_in(parse_expression(value.binding.annotation), value)
        if not isinstance(found, Node):
            found = self.named(callee_of(parse_expression(value.binding.text)), value)
        return first_node([found], "class")

    @remembered(in_loop=None)
    def _bound_or_served(self, module: Node, name: str) -> Target:
        if path := module.module.shortcuts.get(name):
            return self.find(path)
        found = self.defined(module, name) or self._exported_enum_member(module, name)
        if "__getattr__" not in module.summary.names or name == "__getattr__":
            return found
        if found is None:
            return self._served(module, name)
        # What only type checkers see defined, `__getattr__` serves at run time, perhaps with a warning.
        bindings = module.summary.names.get(name, ())
        is_declared = bindings or any(name in each.names for each in module.module.summaries)
        if is_declared and all(each.traits & Trait.TYPING_ONLY for each in bindings):
            served = self._served(module, name)
            if isinstance(served, Node) and served.deprecation and isinstance(found, Node):
                return replace(found, deprecation=served.deprecation)
        return found

    def _name_at(self, name: str, at: Node) -> Target:
        line = at.binding.line
        if at.owner and at.binding.kind != "instance":
            members = at.owner.binding.members.get(name, ())
            if earlier := [each for each in members if each.line < line and each.kind != "instance"]:
                return self._choose(at.module, at.summary, name, earlier, at.owner)
        if name == at.qualname:
            # A statement that rebinds a name, as in `f = wrap(f)`, sees its earlier meaning.
            earlier = [each for each in at.summary.names.get(name, ()) if each.line < line]
            found = self._choose(at.module, at.summary, name, earlier, None)
            found = found or self._from_stars(at.summary, name)
        else:
            found = self._in_file(at.module, at.summary, name)
            is_stub_of_own = at.summary.is_stub and isinstance(found, Node) and found.summary is at.summary
            if is_stub_of_own or known(found) < Known.VALUE:
                found = best(self._in_file(at.module, each, name) for each in at.module.summaries)
        return found or (Unread(f"builtins.{name}") if hasattr(builtins, name) else None)

    def _in_file(self, module: Module, summary: Summary, name: str) -> Target:
        def compute() -> Target:
            found = self._choose(module, summary, name, summary.names.get(name, ()), None)
            return found if known(found) >= Known.VALUE else best([found, self._from_stars(summary, name)])

        if name not in summary.names and not summary.stars:
            return None
        return self.memo.answer(("in file", summary.file, name), compute, None)

    def _from_stars(self, summary: Summary, name: str) -> Target:
        sources = filter(None, map(self.module, reversed(summary.stars)))
        found = best(
            self.global_name(each, name) or Unread(f"{each.path}.{name}")
            for each in sources
            if name in self.star_names(each)
        )
        return ambiguous(found) if summary.traits & Trait.CHOOSES_STARS else found

    def _exported_enum_member(self, module: Node, name: str) -> Target:
        if module.path not in knowledge().enum_exporting_modules:
            return None
        enums = [
            each
            for each, (binding, *_) in module.summary.names.items()
            if binding.kind == "class" and "Enum" in binding.text
        ]
        return best(self.attribute(self.defined(module, each), name) for each in enums)

    def _submodule(self, module: Node, name: str) -> Node | None:
        is_there = module.module.is_package and self.modules.providers(f"{module.path}.{name}")
        return self.module(f"{module.path}.{name}") if is_there else None

    def _own_member(self, cls: Node, name: str) -> Target:
        return self._choose(cls.module, cls.summary, name, cls.binding.members.get(name, ()), cls)

    def _choose(
        self, module: Module, summary: Summary, name: str, bindings: Sequence[Binding], owner: Node | None
    ) -> Target:
        if not bindings:
            return None
        qualname = f"{owner.qualname}.{name}" if owner else name
        alternatives = live(bindings)
        choices = [
            self._follow(Node(module, summary, qualname, each, owner))
            for each in alternatives[:_MAX_ALTERNATIVES]
        ]
        chosen = best(choices)
        if len(alternatives) == 1 or not isinstance(chosen, Node):
            return chosen
        # `self.x = None` and `self.x = Thing()` leave no doubt about the one that has attributes.
        meanings = {
            (each.path, each.binding.line if each.kind == "class" else each.binding.text)
            if isinstance(each, Node)
            else each
            for each, binding in zip(choices, alternatives, strict=False)
            if binding.text != "None"
        }
        is_ambiguous = len(meanings) > 1 or len(alternatives) > _MAX_ALTERNATIVES
        return ambiguous(chosen) if is_ambiguous else chosen

    def _follow(self, node: Node) -> Target:
        """Through an import or an alias."""
        binding = node.binding
        if binding.kind == "import":
            module, _, name = binding.text.partition(":")
            source = self.module(module)
            found = self.global_name(source, name) if source and name else source
            if binding.warned and isinstance(found, Node):
                return replace(found, deprecation=Deprecation(binding.warned[0].advice, when="accessed"))
            return found or Unread(binding.text.replace(":", "."))
        if binding.kind != "value" or not _ALIAS.fullmatch(binding.text):
            return node
        if node.owner and "." in binding.text and is_foreign(binding.text, node):  # na_value = np.nan
            return node

        def compute() -> Target:
            names = binding.text.split(" or ")
            found = best(self.named(each, node) for each in names)
            return ambiguous(found) if names[1:] else found

        found = self.memo.answer(("alias", node.summary.file, node.qualname, binding.line), compute, None)
        if not isinstance(found, Node) or found.kind == "value":
            return node
        # A subclass or an instance may well put another class there, and `old = f` may precede a new `f`.
        is_rebound = any(each.line > binding.line for each in node.summary.names.get(binding.text, ()))
        is_unsure = found.kind == "class" if node.owner else is_rebound and not node.summary.is_stub
        return ambiguous(found) if is_unsure else found


def is_foreign(name: str, at: Node) -> bool:
    """Whether a dotted name starts with something that its file imports from another package."""
    bindings = at.summary.names.get(name.partition(".")[0], ())
    own = at.top_level.lstrip("_")
    return bool(bindings) and all(
        each.kind == "import" and not each.text.lstrip("_").startswith(own) for each in bindings
    )


def _combined(base: ast.expr) -> list[ast.expr]:
    """`Manager.from_queryset(QuerySet)` has the members of both."""
    match base:
        case ast.Call(ast.Attribute(first, method), [second]) if method in knowledge().combining_methods:
            return [first, second]
    return [base]
