"""What is known of a project's names from somewhere other than its docs, such as the running software."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from docs_index_core.history import Symbol


@dataclass(frozen=True, slots=True)
class KnownNames:
    versions: tuple[str, ...] = ()
    symbols: Mapping[str, Symbol] = field(default_factory=dict)
    real_owners: Mapping[str, str] = field(default_factory=dict)
    """The class behind each made-up owner in the docs, such as `frame` in `frame.f_back`."""
    shared_entries: Mapping[str, str] = field(default_factory=dict)
    """For a class whose entry in some docs holds another's members too, that other class."""
