"""Searches the docs of one package: its installed API, and any guides that were added by hand."""

import re
from dataclasses import replace

from python_docs_mcp_server._docsets import DocsIndex
from python_docs_mcp_server._session import Session

from .answer import Answer, Found, Question, reading_notes

_MAX_UNREAD_FILES = 2


def search_package(session: Session, source: DocsIndex, question: Question, *, is_named: bool) -> Answer:
    result = source.index.search(
        question.text, source.version, kind=question.kind, max_results=question.max_results, on_topic=is_named
    )
    hits = (replace(hit, slug=f"{source.slug_prefix}{hit.slug}") for hit in result.hits)
    about_source = () if source.slug_prefix else caveats(session, source.package)
    return Answer(
        tuple(Found(hit, source.package) for hit in hits),
        tuple(reading_notes(result)),
        (*filter(None, [source.note]), *about_source),
    )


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


def rewritten(text: str, replacements: dict[str, str]) -> str:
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
