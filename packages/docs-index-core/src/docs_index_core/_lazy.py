"""Public names that are imported at their first use, so that a check does not load search or the writer."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module


def on_first_use(names_by_module: Mapping[str, Sequence[str]]) -> Callable[[str], object]:
    """A module's `__getattr__`."""

    def find(name: str) -> object:
        for module, names in names_by_module.items():
            if name in names:
                return getattr(import_module(f"docs_index_core.{module}"), name)
        raise AttributeError(f"docs_index_core has no attribute {name!r}")

    return find
