"""What steers a search of a project's guides."""

from collections.abc import Sequence

from docs_index_builder._providers.base import common_hints
from docs_index_core import Docs, Hints
from docs_index_core.history import WhatsNewHeading


def guide_hints(docs: Docs, notes: Sequence[WhatsNewHeading]) -> Hints:
    return common_hints()
