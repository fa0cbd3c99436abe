"""Gives the names in a constant their values, as the package that spells it out defines them."""

import ast
from collections.abc import Callable

from docs_index_builder._api.resolving.choosing import twins
from docs_index_builder._api.resolving.memo import remembered
from docs_index_builder._api.resolving.nodes import Node, first_node
from docs_index_builder._api.resolving.resolver import ApiResolver
from docs_index_builder._api.summaries.records import Trait
from docs_index_builder._api.summaries.source import parse_expression
from docs_index_core.syntax import UNKNOWN, Constant, ConstantFolder, dotted, is_known_text


class Constants(ConstantFolder):
    """Evaluates expressions as they stand in the statement that binds `at`. A value may also be a `Node`."""

    keeps_open_fields = True

    def __init__(self, resolver: ApiResolver, at: Node, doc_of: Callable[[Node], str] | None = None) -> None:
        super().__init__()
        self.resolver = resolver
        self.at = at
        self._doc_of = doc_of

    def value_of(self, found: object) -> Constant:
        """A resolved name's value if it is a constant. Anything else that was found stands for itself."""
        if not isinstance(found, Node):
            return UNKNOWN
        if found.kind != "value" or found.is_ambiguous:
            return found

        if found.summary.is_stub and found.binding.text in ("", "..."):
            found = first_node(twins(found)[1:], "value") or found
        folder, text = Constants(self.resolver, found, self._doc_of), found.binding.text
        key = ("value", found.summary.file, found.qualname, found.binding.line, self._doc_of is None)
        value = self.resolver.memo.answer(key, lambda: folder.evaluate(parse_expression(text)), UNKNOWN)
        is_filled_later = value in ([], {}) and found.name != "__all__" and found.path != self.at.path
        return found if value is UNKNOWN or is_filled_later else value

    def fold(self, node: ast.expr) -> Constant:
        match node:
            case ast.Name(name) if name not in self.variables:
                return self._name(name, node)
            case ast.Attribute(owner, name):
                return self._attribute(owner, name)
        return super().fold(node)

    def _name(self, name: str, node: ast.expr) -> Constant:
        at = self.at
        if name in ("__name__", "__package__"):
            return at.module.name if name == "__name__" else at.summary.package
        if name == "__all__":
            # Of conditional additions, the last has them all.
            bindings = at.summary.names.get(name, ())
            earlier = [each for each in bindings if at.qualname != name or each.line < at.binding.line]
            if earlier and earlier[-1].kind == "import":
                source = self.resolver.module(earlier[-1].text.partition(":")[0])
                return self._exports(source) if source else UNKNOWN
            return self.value_of(Node(at.module, at.summary, name, earlier[-1])) if earlier else UNKNOWN
        return self.value_of(self.resolver.named(dotted(node), at))

    def _attribute(self, owner: ast.expr, name: str) -> Constant:
        if dotted(owner) == "__spec__" and name == "parent":
            return self.at.summary.package
        value = self.evaluate(owner)
        if value is UNKNOWN and name == "__all__":
            # Importing from a submodule binds its name in the package.
            value = self.resolver.module(f"{self.at.module.name}.{dotted(owner)}")
        if not isinstance(value, Node):
            return UNKNOWN
        if name == "__doc__":
            return self._doc_of(value) if self._doc_of else UNKNOWN
        if name == "__all__":
            return self._exports(value)
        if name == "__dict__" and value.kind == "module":
            return value
        return self.value_of(self.resolver.attribute(value, name))

    def _exports(self, module: Node) -> Constant:
        exports = self.resolver.exports(module) if module.kind == "module" else None
        return UNKNOWN if exports is None else list(exports)


@remembered(in_loop=None)
def exports_of(resolver: ApiResolver, module: Node) -> list[str] | None:
    """A module's `__all__`, if one of its files spells it out in full."""
    for summary in module.module.summaries:
        if "__all__" in summary.names and not summary.traits & Trait.CHANGES_ALL:
            names = Constants(resolver, Node(module.module, summary)).evaluate(ast.Name("__all__"))
            if isinstance(names, list) and all(map(is_known_text, names)):
                return [name for name in names if name.isidentifier()]
    return None
