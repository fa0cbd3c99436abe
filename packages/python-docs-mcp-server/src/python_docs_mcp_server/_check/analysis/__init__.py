"""One walk over a tree, which finds the uses of libraries and the versions that reach each.

`statements` and `expressions` drive it, `resolver` says what names stand for, and `guards` what tests mean.
It gives `Observations`: uses that may give trouble, and events for the behaviour rules.
"""

from .events import ANY_SUBJECT, Action, Event, Watchlist
from .flow import Libraries, Options
from .observations import UNKNOWN, Observations, Operand
from .statements import observe
from .stdlib import Stdlib

__all__ = [
    "ANY_SUBJECT",
    "UNKNOWN",
    "Action",
    "Event",
    "Libraries",
    "Observations",
    "Operand",
    "Options",
    "Stdlib",
    "Watchlist",
    "observe",
]
