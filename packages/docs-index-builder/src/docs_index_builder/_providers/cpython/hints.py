"""Loads the vocabulary and `hints.toml`."""

import tomllib
from dataclasses import replace
from pathlib import Path

from docs_index_core import Hints, Release, Version

_DATA = Path(__file__).parent


def is_python(release: Release) -> bool:
    return release.project == "Python"


def official(release: Release) -> Release:
    """The release under its X.Y, at its address on docs.python.org."""
    version = ".".join(map(str, Version(release.version).numbers[:2])) or release.version
    language = "" if release.language == "en" else f"{release.language.lower().replace('_', '-')}/"
    return replace(release, version=version, base_url=f"https://docs.python.org/{language}{version}/")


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
