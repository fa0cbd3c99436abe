"""One of the two environments of an upgrade."""

import re
from contextlib import suppress
from typing import NamedTuple

from docs_index_builder._api.packages import InstalledPackages
from docs_index_builder._distributions.distribution import Distribution
from docs_index_core import NotFoundError, Version
from docs_index_core.api import ApiObject, Missing, Packages
from docs_index_core.history import VersionNote

from . import texts


class UpgradeSide(NamedTuple):
    source: InstalledPackages
    packages: Packages
    """`source` itself, or something that remembers its answers."""

    def distribution(self, found: ApiObject) -> Distribution | None:
        return self.source.environment.distribution(found.package.name)

    def find(self, name: str) -> ApiObject | Missing | None:
        """Like `Packages.find`, but it never reads a whole package to be sure that a name is missing."""
        first, *rest = name.split(".")
        found = self.packages.module(first)
        for part in rest:
            if isinstance(found, ApiObject):
                found = self.packages.member(self.packages.value(found) or found, part, is_thorough=False)
        return found

    def module_text(self, found: ApiObject) -> str:
        distribution = self.distribution(found)
        return texts.module_text(distribution, module_of(found)) if distribution else ""

    def texts_with(self, found: ApiObject, word: str) -> dict[str, str]:
        """By module, the texts of an object's whole package that have a word."""
        distribution = self.distribution(found)
        return dict(texts.modules_with(distribution, word)) if distribution else {}

    def version_notes(self, found: ApiObject, word: str = "", *, since: str = "") -> list[VersionNote]:
        """Those in its docstring that have a word, of the releases after `since`."""
        with suppress(NotFoundError):
            notes = self.source.read(found.name).notes
            has_word = re.compile(rf"\b{re.escape(word)}\b").search
            return [each for each in notes if has_word(each.text) and Version(each.version) > Version(since)]
        return []


def module_of(found: ApiObject) -> str:
    return found.path.partition(":")[0]
