"""The attributes that other installed distributions put on a package's modules, classes and objects."""

import re
from contextlib import suppress
from functools import partial

from docs_index_builder._api.resolving.modules import Modules
from docs_index_builder._api.resolving.resolver import ApiResolver
from docs_index_builder._distributions.distribution import Distribution
from docs_index_builder._distributions.files import UnreadableError

_MAX_FILES = 300
"""Extensions are small. A large library that depends on a package leaves it alone, and is slow to search."""
_ADDITIONS = [
    re.compile(pattern)
    for pattern in (
        rb"\n[ \t]*+(?!(?:self|cls)\.\w++[^.])([\w.]+)\.(\w++)(?:: [^=\n]*+| )=(?!=)",
        rb"""setattr\(\s*(?!(?:self|cls),)([\w.]+),\s*["'](\w+)["']""",
        rb"""register_\w*(?:accessor|namespace)\(()["'](\w+)["']""",  # Of pandas, xarray and polars.
    )
]
_RENAMING = re.compile(rb"[ .](\w++) as (\w+)")


def patched_onto(resolver: ApiResolver, distribution: Distribution, name: str) -> dict[str, str]:
    """The last name of each object on which a package that extends this one sets this attribute.

    Each comes with that package. An empty name stands for any class.
    """
    found: dict[str, str] = {}
    dependents = partial(resolver.modules.environment.dependents, distribution)
    for each in resolver.memo.answer(("dependents", distribution.key), dependents, []):
        additions = resolver.memo.answer(
            ("additions", each.key), partial(_kept_additions, resolver.modules, each), {}
        )
        found |= dict.fromkeys(additions.get(name, ()), each.name)
    return found


def _kept_additions(modules: Modules, distribution: Distribution) -> dict[str, set[str]]:
    files = [name for name in distribution.files.names if name.endswith(".py")]
    if len(files) > _MAX_FILES:
        return {}
    modules.watch(distribution)
    return modules.kept(("additions", distribution.fingerprint()), partial(_additions, distribution, files))


def _additions(distribution: Distribution, files: list[str]) -> dict[str, set[str]]:
    """Each attribute that it sets, with the last names of the objects, as they were before any `as`."""
    found: dict[str, set[str]] = {}
    for file in files:
        with suppress(UnreadableError):
            data = distribution.files.read(file)
            additions = [each for pattern in _ADDITIONS for each in pattern.findall(data)]
            renamed = {alias: name for name, alias in _RENAMING.findall(data)} if additions else {}
            for target, name in additions:
                last = target.rpartition(b".")[2]
                found.setdefault(name.decode(), set()).add(renamed.get(last, last).decode())
    return found
