"""How much search favours each of a package's objects, before it has seen the query."""

import math

from docs_index_builder._providers.installed.indexing.catalog import Item


def prior(item: Item, *, is_deprecated: bool, is_documented: bool) -> float:
    fame = min(math.log1p(item.mentions) / 2, 2.0)
    depth = item.module.count(".")
    return (
        fame
        + item.is_exported
        - 0.4 * depth
        - 2.5 * item.is_internal
        - 2 * is_deprecated
        - (not is_documented)
    )
