"""The attributes that other installed distributions put on a package's modules, classes and objects."""

import re
from functools import partial

from docs_index_builder._api.resolving.resolver import ApiResolver
from docs_index_builder._distributions.distribution import Distribution

_MAX_MODULES = 300
"""Extensions are small. A large library that depends on a package leaves it alone, and is slow to search."""
_ADDITIONS = (
    r"\.{0}(?:: [^=\n]*+| )=(?!=)",
    r"""setattr\(\s*(?!(?:self|cls),)([\w.]+),\s*["']{0}["']""",
    r"""register_\w*(?:accessor|namespace)\(()["']{0}["']""",  # Of pandas, xarray and polars.
)
_OWNER = re.compile(rb"\s*+(?!(?:self|cls)$)([\w.]+)")


def patched_onto(resolver: ApiResolver, distribution: Distribution, name: str) -> dict[str, str]:
    """The last name of each object on which a package that extends this one sets this attribute.

    Each comes with that package. An empty name stands for any class.
    """
    found: dict[str, str] = {}
    dependents = partial(resolver.modules.environment.dependents, distribution)
    for each in resolver.memo.answer(("dependents", distribution.key), dependents, []):
        is_small = len(each.files.modules) <= _MAX_MODULES
        for _, match in resolver.modules.search(each, name, _ADDITIONS) if is_small else ():
            if (target := _target(match)) is not None:
                found[target] = each.name
    return found


def _target(match: re.Match[bytes]) -> str | None:
    """Its last name, as it was before any `as`. None if the match sets nothing of anyone else's."""
    text, start = match.string, match.start()
    # A pattern is far quicker if it starts with the name, so an assignment's target is read afterwards.
    named = match if match.lastindex else _OWNER.fullmatch(text, text.rfind(b"\n", 0, start), start)
    if not named:
        return None
    last = named[1].rpartition(b".")[2]
    imported = last and re.search(rb"[ .](\w++) as %b\b" % last, text)
    return (imported[1] if imported else last).decode()
