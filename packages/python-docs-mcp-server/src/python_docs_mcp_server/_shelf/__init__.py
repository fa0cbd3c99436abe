"""The indexes in the cache folder: which one holds a project's docs, and building those that are missing."""

from .guides import package_key
from .index_file import OpenIndex
from .shelf import Shelf
from .versions import by_nearness

__all__ = ["OpenIndex", "Shelf", "by_nearness", "package_key"]
