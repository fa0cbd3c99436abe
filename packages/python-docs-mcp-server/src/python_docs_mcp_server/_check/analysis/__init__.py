"""One pass over a tree, which finds the uses of the standard library and the versions that reach each."""

from .flow import Observations, Use
from .library import EVERYWHERE, FAMILIAR, Fact, Library, Reach
from .statements import observe

__all__ = ["EVERYWHERE", "FAMILIAR", "Fact", "Library", "Observations", "Reach", "Use", "observe"]
