"""Answers a query that is just one name of a package, or an error about one. Both read the source."""

import re
from dataclasses import replace

from docs_index_core import SKIPPED, Hit, NotFoundError, truncate
from python_docs_mcp_server._session import Session

from .answer import Answer, Found
from .package_docs import caveats

_SOLE_NAME = re.compile(r"[\s`@]*([A-Za-z_][\w.-]{0,200})(?:\([^()]{0,200}\))?[\s`?]*")
_NAMES_SOMETHING_MISSING = re.compile(
    r"has no attribute|cannot import name|no module named|unexpected keyword", re.IGNORECASE
)
_NO_MODULE = re.compile(r"No module named '([\w.]{1,200})'(?!;)")
_MAX_ENTRY_CHARS = 3000


def sole_name(text: str) -> str | None:
    """The name, if the text has nothing else but quotes and a call's arguments."""
    found = _SOLE_NAME.fullmatch(text)
    return found and found[1]


def read_name(session: Session, name: str) -> Answer:
    """The entry itself, with no wait for an index; else no hit, and a note on why."""
    try:
        entry = session.packages.entry(name)
    except NotFoundError as error:
        return Answer(notes=(str(error),))
    piece = truncate(entry.text, _MAX_ENTRY_CHARS)
    is_complete = piece.next_start is None
    hit = Hit(
        slug=entry.slug,
        anchor=entry.name,
        title=entry.name,
        kind="page" if entry.kind == "module" else "symbol",
        version=entry.package.version,
        score=1.0,
        snippet=entry.text if is_complete else f"{piece.text.rstrip()}\n\n{SKIPPED}",
        complete=is_complete,
    )
    return Answer((Found(hit, entry.package.name),), caveats=caveats(session, entry.package.name))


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


def explain_error(session: Session, text: str, seconds: float) -> Answer | None:
    """What `check_code` would say of the code that raised this error, and the entry that it points to."""
    if not _NAMES_SOMETHING_MISSING.search(text) or not (api := session.packages.api):
        return None
    if note := _wrong_environment(session, text):
        return Answer(notes=(note,))
    # Imported late: the checker takes longer to import than a search takes.
    from python_docs_mcp_server._check import explain_package_error

    def candidates(name: str) -> list[str]:
        found = [] if session.is_standard_library(name) else full_names(session, name, seconds)
        return sorted(found, key=lambda each: each.partition(".")[0] not in text)

    if not (finding := explain_package_error(text, api, candidates)):
        return None
    entry = read_name(session, finding.slug) if finding.slug else Answer()
    return replace(entry, notes=(finding.advice,))


def _wrong_environment(session: Session, error: str) -> str | None:
    """A note for `No module named`, if the project's environment does have that module."""
    module = found[1] if (found := _NO_MODULE.search(error)) else ""
    environment = session.packages.environment
    if not environment or session.is_standard_library(module.partition(".")[0]):
        return None
    if not (providers := environment.providers(module)):
        return None
    return (
        f"{module} is installed in {session.project.environment}, by {providers[0].name} "
        f"{providers[0].version}, so the code probably ran with another Python. Use that environment."
    )
