"""Gathers the bindings of one module or class body, and knows which replace which."""

from docs_index_builder._api.summaries.records import Binding, Trait

_MAX_OVERLOADS = 500

Block = tuple[int, ...]
"""The conditional blocks around a statement, outermost first."""


class ScopeWriter:
    def __init__(self) -> None:
        self.names: dict[str, list[Binding]] = {}
        self._blocks: dict[str, Block] = {}

    def bind(self, name: str, binding: Binding, block: Block) -> None:
        """A binding replaces the earlier ones only if it runs whenever any of them did."""
        earlier = self._blocks.get(name, block)
        shared = 0
        while shared < min(len(block), len(earlier)) and block[shared] == earlier[shared]:
            shared += 1
        if shared < len(block):
            binding = binding._replace(traits=binding.traits | Trait.ALTERNATIVE)
        self._blocks[name] = block[:shared]
        self.names.setdefault(name, []).append(binding)

    def bind_function(self, name: str, function: Binding, block: Block, *, is_overload: bool) -> None:
        """Overloads, and the implementation after them, make one binding."""
        last = self.last(name)
        if last and last.traits & Trait.OVERLOADS_ONLY:
            overloads = [*last.overloads[:_MAX_OVERLOADS], function] if is_overload else last.overloads
            kept = last if is_overload else function
            traits = kept.traits | (last.traits & Trait.ALTERNATIVE)
            self.names[name][-1] = kept._replace(overloads=overloads, traits=traits)
        elif is_overload:
            traits = function.traits | Trait.OVERLOADS_ONLY
            self.bind(name, function._replace(overloads=[function], traits=traits), block)
        else:
            self.bind(name, function, block)

    def last(self, name: str) -> Binding | None:
        return self.names[name][-1] if name in self.names else None
