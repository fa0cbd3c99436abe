"""From text to an `ast` tree, whichever Python the text is written for and whichever one runs us.

CPython's own parser accepts or rejects all code, with the grammar of 3.11. Newer syntax is first noted
and respelled, token for token, as 3.11 code of the same width, so that every position holds.

It also has what every reader of such a tree needs: small questions about nodes, and `ConstantFolder`.

This module alone needs the `syntax` extra.
"""

from docs_index_core._syntax import features
from docs_index_core._syntax.features import Feature, RetiredFeature
from docs_index_core._syntax.folding import GAP, UNKNOWN, Constant, ConstantFolder, as_text, is_known_text
from docs_index_core._syntax.limits import MAX_DEPTH, TOO_DEEP, RefusedError
from docs_index_core._syntax.parse import Parsed, parse, respelled_string
from docs_index_core._syntax.python2 import python2_advice
from docs_index_core._syntax.snippets import unwrap
from docs_index_core._syntax.trees import (
    COMPARISONS,
    Definition,
    Function,
    absolute_module,
    all_parameters,
    blocks,
    dotted,
    is_generator,
    last_name,
    parameters,
    statements,
    string,
)

__all__ = [
    "COMPARISONS",
    "GAP",
    "MAX_DEPTH",
    "TOO_DEEP",
    "UNKNOWN",
    "Constant",
    "ConstantFolder",
    "Definition",
    "Feature",
    "Function",
    "Parsed",
    "RefusedError",
    "RetiredFeature",
    "absolute_module",
    "all_parameters",
    "as_text",
    "blocks",
    "dotted",
    "features",
    "is_generator",
    "is_known_text",
    "last_name",
    "parameters",
    "parse",
    "python2_advice",
    "respelled_string",
    "statements",
    "string",
    "unwrap",
]
