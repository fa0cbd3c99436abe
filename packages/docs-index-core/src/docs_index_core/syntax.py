"""From text to an `ast` tree, whichever Python the text is written for and whichever one runs us.

CPython's own parser accepts or rejects all code, with the grammar of 3.11. Newer syntax is first noted
and respelled, token for token, as 3.11 code of the same width, so that every position holds.

This module alone needs the `syntax` extra.
"""

from docs_index_core._syntax import features
from docs_index_core._syntax.features import Feature, RetiredFeature
from docs_index_core._syntax.limits import MAX_DEPTH, TOO_DEEP, RefusedError
from docs_index_core._syntax.parse import Parsed, parse
from docs_index_core._syntax.python2 import python2_advice
from docs_index_core._syntax.snippets import unwrap
from docs_index_core._syntax.strings import respelled_string

__all__ = [
    "MAX_DEPTH",
    "TOO_DEEP",
    "Feature",
    "Parsed",
    "RefusedError",
    "RetiredFeature",
    "features",
    "parse",
    "python2_advice",
    "respelled_string",
    "unwrap",
]
