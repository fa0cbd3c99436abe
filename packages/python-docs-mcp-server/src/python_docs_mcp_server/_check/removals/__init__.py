"""What well-known packages have removed: when each name went, and what to write instead."""

from .lookup import Removal, Removals
from .proof import with_proof

__all__ = ["Removal", "Removals", "with_proof"]
