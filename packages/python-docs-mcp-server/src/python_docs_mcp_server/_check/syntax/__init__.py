"""From text to an `ast` tree, whichever Python the text is written for and whichever one runs us.

CPython's own parser accepts or rejects all code, with the grammar of 3.11. Newer syntax is first noted
and respelled, token for token, as 3.11 code of the same width, so that every position holds.
"""

from . import features
from .features import Feature
from .parse import Parsed, parse
from .snippets import unwrap
from .strings import respelled_string

__all__ = ["Feature", "Parsed", "features", "parse", "respelled_string", "unwrap"]
