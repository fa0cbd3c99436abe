"""The provider for Python's own docs, which brings a vocabulary and the table of names."""

import tomllib
from dataclasses import replace
from pathlib import Path

from docs_index_builder._notes import KnownNames
from docs_index_builder._providers.cpython.table import load_table
from docs_index_builder._providers.sphinx.provider import SphinxProvider
from docs_index_core import Hints, Release, Version

_DATA = Path(__file__).parent


def is_python(release: Release) -> bool:
    """Whether it is a release of Python's own docs."""
    return release.project == "Python"


class CPythonProvider(SphinxProvider):
    serves = staticmethod(is_python)

    @staticmethod
    def published(release: Release) -> Release:
        version = ".".join(map(str, Version(release.version).numbers[:2])) or release.version
        language = "" if release.language == "en" else f"{release.language.lower().replace('_', '-')}/"
        return replace(release, version=version, base_url=f"https://docs.python.org/{language}{version}/")

    def known_names(self) -> KnownNames:
        return load_table()

    def hints(self) -> Hints:
        return load_hints()


def load_hints() -> Hints:
    return Hints(phrases=_vocabulary(), **tomllib.loads((_DATA / "hints.toml").read_text("utf-8")))


def _vocabulary() -> dict[str, list[str]]:
    """Each file is named for a page. A key is a Python name, or `#anchor` on that page."""
    folder = _DATA / "vocabulary"
    phrases: dict[str, list[str]] = {}
    for file in sorted(folder.rglob("*.tsv"), key=Path.as_posix):
        slug = file.relative_to(folder).as_posix().removesuffix(".tsv")
        for line in file.read_text("utf-8").splitlines():
            key, _, text = line.partition("\t")
            phrases.setdefault(slug + key if key.startswith("#") else key, []).extend(text.split("; "))
    return phrases
