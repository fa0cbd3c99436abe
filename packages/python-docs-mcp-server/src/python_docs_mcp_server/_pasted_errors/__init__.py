"""Errors that someone has pasted. `reading` and `tracebacks` read them, and the other modules explain them.

Those load the checker, which takes longer than a search. So they are imported only where they are needed.
"""

from .reading import PastedError, read_error
from .tracebacks import INSTALLED_PATH, without_callers

__all__ = ["INSTALLED_PATH", "PastedError", "read_error", "without_callers"]
