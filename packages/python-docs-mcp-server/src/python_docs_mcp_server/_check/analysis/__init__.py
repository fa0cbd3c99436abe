"""One walk over a tree, which finds the uses of libraries and the versions that reach each.

`walking` drives it, `resolving` says what names stand for, `guards` what tests mean, and `flow` where it is.
It gives `Observations`: uses that may give trouble, and events for the behaviour rules.
"""

from docs_index_core.syntax import UNKNOWN

from .flow import Libraries, Options
from .records.events import ANY_SUBJECT, Action, Event, Watchlist
from .records.observations import Observations, Operand
from .records.stdlib import Stdlib
from .records.uses import position_of
from .walking.statements import observe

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
    "position_of",
]
