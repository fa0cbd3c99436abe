"""Answers a query that is just one name of a package, from its source."""

import re
from typing import TYPE_CHECKING

from docs_index_core import Hit, NotFoundError
from python_docs_mcp_server._session import Session

from .answer import Answer, shortened
from .package_docs import caveats

if TYPE_CHECKING:
    from python_docs_mcp_server._check import Finding

GUESS_SECONDS = 20
"""How long a query that names no package waits for the direct dependencies to be indexed."""
MAX_NAMES = 5
"""The most names that are read for one query."""

_SOLE_NAME = re.compile(r"[\s`@]*([A-Za-z_][\w.-]{0,200})(?:\([^()]{0,200}\))?[\s`?]*")
_MAX_ENTRY_CHARS = 3000


def sole_name(text: str) -> str | None:
    """The name, if the text has nothing else but quotes and a call's arguments."""
    found = _SOLE_NAME.fullmatch(text)
    return found and found[1]


def removal_of(session: Session, name: str) -> "Finding | None":
    """What `check_code` says of a dotted name, if its package is known to have removed it."""
    from python_docs_mcp_server._check import PackageJudge  # Imported late: it takes longer than a search.

    return PackageJudge(api).removed(name) if (api := session.packages.api) else None


def read_name(session: Session, name: str) -> Answer:
    """The entry itself, with no wait for an index; else no hit, and a note on why."""
    try:
        entry = session.packages.entry(name)
    except NotFoundError as error:
        return Answer(notes=(str(error),))
    hit = Hit(
        slug=entry.slug,
        anchor=entry.name,
        title=entry.name,
        kind="page" if entry.kind == "module" else "symbol",
        version=entry.package.version,
        score=1.0,
        snippet=entry.text,
        complete=True,
        package=entry.package.name,
    )
    return Answer((shortened(hit, _MAX_ENTRY_CHARS),), caveats=caveats(session, entry.package.name))


def full_names(session: Session, ending: str, seconds: float) -> list[str]:
    """The direct dependencies' names that end so, such as `DataFrame.merge`, the best known first."""
    docsets, _ = session.packages.prepare(session.packages.direct, seconds)
    ready = [index for each in docsets if (index := each.api_index)]

    def best_first(end: str) -> list[str]:
        found = sorted(((-prior, name) for each in ready for name, prior in each.index.names_ending(end)))
        return [name for _, name in found]

    # A member may be inherited, and so have no entry under this class. `session` stands for a `Session`.
    first, dot, rest = ending.partition(".")
    class_name = first[:1].upper() + first[1:]
    return best_first(ending) or [f"{owner}.{rest}" for owner in best_first(class_name) if dot]
