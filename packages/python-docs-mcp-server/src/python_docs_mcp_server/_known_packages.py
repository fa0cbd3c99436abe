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
    distributions: Mapping[str, str]
    """The import name of each well-known package, by its normalised name on PyPI."""
    repositories: Mapping[str, str]

    def import_name(self, name: str) -> str:
        """`PIL` for `pillow`; an unknown name as it is."""
        return self.import_names.get(name.lower(), name)

    def distribution_of(self, name: str) -> str | None:
        """`pillow` for `PIL`; None unless the package is well known."""
        if package_key(name) in self.distributions:
            return package_key(name)
        return next(
            (key for key, module in self.distributions.items() if module == self.import_name(name)), None
        )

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
        {package_key(name): each for each in others for name in table["distributions"].get(each, [each])},
        table["repositories"],
    )
