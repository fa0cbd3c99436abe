"""How people refer to well-known packages. `_known_packages.toml` explains each table."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from docs_index_core import package_key


class KnownPackages(NamedTuple):
    import_names: Mapping[str, str]
    """By each name of a package, in lower case."""
    plain_words: frozenset[str]
    subjects: Mapping[str, Sequence[str]]
    topics: Mapping[str, Sequence[str]]
    imports: Mapping[str, str]
    sure_imports: Mapping[str, str]
    variables: Mapping[str, Sequence[str]]
    distributions: frozenset[str]
    """The normalised names that well-known packages have on PyPI."""
    repositories: Mapping[str, str]

    def import_name(self, name: str) -> str:
        """`PIL` for `pillow`; an unknown name as it is."""
        return self.import_names.get(name.lower(), name)

    def meanings(self, first: str) -> Sequence[str]:
        """What the start of a dotted name may stand for, the likeliest first: `pandas` for `pd`."""
        return self.variables.get(first) or [self.imports.get(first) or self.import_name(first)]


@cache
def known_packages() -> KnownPackages:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    others = dict.fromkeys(table["well_known"], ()) | table["other_names"]
    return KnownPackages(
        {
            spelling: module
            for module, names in others.items()
            for spelling in (module.lower(), package_key(module), *names)
        },
        frozenset(table["plain_words"]),
        table["subjects"],
        table["topics"],
        table["imports"],
        {alias: table["imports"][alias] for alias in table["sure_imports"]},
        table["variables"],
        frozenset(package_key(name) for each in others for name in table["distributions"].get(each, [each])),
        table["repositories"],
    )
