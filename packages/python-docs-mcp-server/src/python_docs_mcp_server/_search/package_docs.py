"""Searches the docs of one package: its API and its guides."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from python_docs_mcp_server._docsets import DocsIndex
from python_docs_mcp_server._session import Session

from .answer import Answer, Question, reading_notes
from .clues import Clues

if TYPE_CHECKING:
    from python_docs_mcp_server._docsets.packages.docset import PackageDocset

_MAX_UNREAD_FILES = 2


def indexes_of(
    session: Session, docsets: Iterable["PackageDocset | None"], seconds: float
) -> tuple[list[DocsIndex], str | None]:
    """The index of each one's API, or else of its guides, and a note that names those that are not ready."""
    ready, not_ready_note = session.packages.prepare(list(dict.fromkeys(filter(None, docsets))), seconds)
    return [index for each in ready if (index := each.api_index or each.guides.index)], not_ready_note


def docsets_of(session: Session, name: str) -> list["PackageDocset"]:
    """One, or none, unless the name is a namespace that several distributions share."""
    packages = session.packages
    providers = packages.environment.providers(name) if packages.environment else []
    is_namespace = len(providers) > 1 and not providers[0].files.modules[name]
    return list(
        filter(None, map(packages.find, [each.key for each in providers] if is_namespace else [name]))
    )


def search_package(
    session: Session,
    source: DocsIndex,
    question: Question,
    clues: Clues,
    entry_names: dict[str, str],
    leads: dict[str, float] | None = None,
) -> Answer:
    """Drops the package's name from the query, since it does not tell its entries apart."""
    own = {
        word: ""
        for word, name in clues.words.items()
        if source.package in (each.name for each in docsets_of(session, name))
    }
    result = source.index.search(
        _rewritten(clues.text, own | entry_names),
        source.version,
        kind=question.kind,
        max_results=question.max_results,
        on_topic=bool(clues.named or own),
        room=question.room,
        leads=leads,
    )
    hits = (replace(hit, slug=source.slug_prefix + hit.slug, package=source.package) for hit in result.hits)
    about_source = () if source.slug_prefix else caveats(session, source.package)
    return Answer(tuple(hits), tuple(reading_notes(result)), (*filter(None, [source.note]), *about_source))


def caveats(session: Session, package: str) -> tuple[str, ...]:
    """Why an installed package's docs may mislead."""
    distribution, api = session.packages.distribution(package), session.packages.api
    if not distribution or not api:
        return ()
    notes = [session.package_note(distribution)]
    if unread := list(api.unread_files(distribution).items()):
        brief = f"Not searched: {len(unread)} of {distribution.name}'s files."
        causes = (f"{file} {problem}." for file, problem in unread[:_MAX_UNREAD_FILES])
        notes.append(session.recurring_note(" ".join([brief, *causes]), brief))
    return tuple(filter(None, notes))


def _rewritten(text: str, replacements: dict[str, str]) -> str:
    """With each whole word or dotted name replaced. A text that would be left empty stays as it is."""
    if not replacements:
        return text
    words = "|".join(map(re.escape, sorted(replacements, key=len, reverse=True)))
    result = re.sub(
        rf"(?<![\w./\\-])(?:{words})(?:'s)?(?!\w|\.\w)",
        lambda word: replacements[word[0].removesuffix("'s")],
        text,
        flags=re.ASCII,
    )
    return result if any(character.isalnum() for character in result) else text
