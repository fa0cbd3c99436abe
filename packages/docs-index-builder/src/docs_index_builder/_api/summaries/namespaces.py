"""Gathers the bindings of one module or class body, and knows which replace which."""

from docs_index_builder._api.summaries.records import Binding, Trait

_MAX_OVERLOADS = 500


class NamespaceWriter:
    def __init__(self, owner: str = "") -> None:
        self.owner = owner
        """The name of the class, if it is one's."""
        self.names: dict[str, list[Binding]] = {}
        self.functions: list[Binding] = []
        """Also those that no name holds, such as a property's setter."""
        self.attached: list[tuple[str, Binding]] = []
        """What statements after a class assign to it."""
        self.blocks: list[int] = []
        """The first lines of the conditional blocks that are being read, outermost first."""
        self._blocks_of: dict[str, list[int]] = {}

    def bind(self, name: str, binding: Binding) -> None:
        """A binding replaces the earlier ones only if it runs whenever any of them did."""
        blocks, earlier = self.blocks, self._blocks_of.get(name, self.blocks)
        shared = 0
        while shared < min(len(blocks), len(earlier)) and blocks[shared] == earlier[shared]:
            shared += 1
        if shared < len(blocks):
            binding = binding._replace(traits=binding.traits | Trait.ALTERNATIVE)
        self._blocks_of[name] = blocks[:shared]
        self.names.setdefault(name, []).append(binding)

    def bind_function(self, name: str, function: Binding, *, is_overload: bool) -> None:
        """Overloads, and the implementation after them, make one binding."""
        last = self.last(name)
        if last and last.traits & Trait.OVERLOADS_ONLY:
            overloads = [*last.overloads[:_MAX_OVERLOADS], function] if is_overload else last.overloads
            kept = last if is_overload else function
            traits = kept.traits | (last.traits & Trait.ALTERNATIVE)
            self.names[name][-1] = kept._replace(overloads=overloads, traits=traits)
        elif is_overload:
            traits = function.traits | Trait.OVERLOADS_ONLY
            self.bind(name, function._replace(overloads=[function], traits=traits))
        else:
            self.bind(name, function)

    def last(self, name: str) -> Binding | None:
        return self.names[name][-1] if name in self.names else None
