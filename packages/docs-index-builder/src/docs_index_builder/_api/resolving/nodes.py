"""What a name resolves to."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from docs_index_builder._api.resolving.modules import Module
from docs_index_builder._api.summaries.records import Binding, Summary
from docs_index_core.api import Deprecation

_NO_BINDING = Binding("value", 1, "")


@dataclass(frozen=True, slots=True, eq=False)
class Node:
    """A module, or one binding in a module or class."""

    module: Module
    summary: Summary
    qualname: str = ""
    binding: Binding = _NO_BINDING
    owner: "Node | None" = None
    """The class whose body holds the binding."""
    is_ambiguous: bool = False
    """Whether the name that led here may hold something else at run time."""
    deprecation: Deprecation | None = None
    """Of the name that led here."""
    path: str = field(init=False)
    kind: Literal["module", "class", "function", "value"] = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "path", f"{self.module.name}:{self.qualname}".removesuffix(":"))
        kind = self.binding.kind if self.binding.kind in ("class", "function") else "value"
        object.__setattr__(self, "kind", kind if self.qualname else "module")

    def __repr__(self) -> str:
        return f"<{self.kind} {self.path}>"

    @property
    def name(self) -> str:
        return (self.qualname or self.module.name).rpartition(".")[2]

    @property
    def dotted(self) -> str:
        return self.path.replace(":", ".")

    @property
    def top_level(self) -> str:
        return self.module.name.partition(".")[0]


@dataclass(frozen=True, slots=True)
class Unread:
    """Something that exists, but whose source is not at hand: it is standard, compiled or not installed."""

    dotted: str

    @property
    def name(self) -> str:
        return self.dotted.rpartition(".")[2]


Target = Node | Unread | None
"""What a name leads to. None if that is unknown."""


def first_node(targets: Iterable[Target], kind: str) -> Node | None:
    return next((each for each in targets if isinstance(each, Node) and each.kind == kind), None)
