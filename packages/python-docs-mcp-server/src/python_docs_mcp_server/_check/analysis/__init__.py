"""One walk over a tree, which finds the uses of libraries and the versions that reach each.

`walking` drives it, `resolving` says what names stand for, `guards` what tests mean, and `flow` where it is.
`outlines` cuts the project's other files down, and `project_names` follows imports into them.
It gives `Observations`: uses that may give trouble, and events for the behaviour rules.
"""

from docs_index_core.syntax import UNKNOWN

from .flow import Libraries, Options
from .outlines import may_provide, outline_of, provisions
from .project_names import OutlinedNames
from .records.arguments import given_to
from .records.events import ANY_SUBJECT, Action, Event, Watchlist
from .records.observations import Observations, Operand
from .records.project import Outline, ProjectFile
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
    "Outline",
    "OutlinedNames",
    "ProjectFile",
    "Stdlib",
    "Watchlist",
    "given_to",
    "may_provide",
    "observe",
    "outline_of",
    "position_of",
    "provisions",
]
