"""Answers a pasted error with its cause, where that is known."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from docs_index_core import Hit, Index, NotFoundError
from python_docs_mcp_server._pasted_errors import PastedError, without_callers
from python_docs_mcp_server._session import Session

from .answer import Answer, Question, shortened
from .clues import Clues
from .names import GUESS_SECONDS, full_names, read_name
from .package_docs import search_package

_MAX_CAUSES, _MAX_ENTRIES = 2, 4
_SNIPPET_CHARS, _RELATED_CHARS, _GUIDES_CHARS = 500, 1200, 1500
_RELATED_SCORE = 0.6
_MESSAGE_SHARE, _MIN_WORDS = 0.6, 5
"""A hit that repeats so much of the message is about it."""
_WORD = re.compile(r"\w+")
_NAME = re.compile(r"\w+(?=[(`=])|(?<=\.)\w+")
"""As a cause's text writes the names that it is about."""


class _Cause(NamedTuple):
    package: str
    """A top-level module, or empty for Python."""
    text: str
    place: str
    """Where to read, if anywhere: a package's dotted name, or a slug and anchor in Python's docs."""


def answer_error(
    session: Session,
    question: Question,
    error: PastedError,
    package: str | None,
    search: Callable[[], Answer],
) -> Answer:
    """The causes as a note, with only the hits that they speak of. If none is known, what `search` gives."""
    if note := _wrong_environment(session, error):
        return Answer(notes=(note,))
    lacking = _lacking_packages(session, error, package)
    causes = _causes(_known_changes(session, error), lacking)
    if not causes:
        return search()
    entries = _entries_of(session, error, causes) if lacking else _related(search(), error, causes)
    found = list(entries.found)
    if first := _in_pythons_docs(session, question, causes[0], found):
        found = [first, *(each for each in found if each.anchor != first.anchor)]
    excerpts = _in_guides(session, question, error, causes)
    by_place = {(each.slug, each.anchor): each for each in [*found[:_MAX_ENTRIES], *excerpts]}
    opening = "More than one package could raise this. " if len({each.package for each in causes}) > 1 else ""
    note = opening + " Or: ".join(each.text for each in causes)
    return Answer(tuple(by_place.values())[: question.max_results], (note,), entries.caveats)


def _wrong_environment(session: Session, error: PastedError) -> str | None:
    """A note for `No module named`, if the project's environment does have that module."""
    module = error.missing_module
    if not module or not session.has_packages or session.is_standard_library(module.partition(".")[0]):
        return None
    if not (environment := session.packages.environment) or not (providers := environment.providers(module)):
        return None
    return (
        f"{module} is installed in {session.project.environment}, by {providers[0].name} "
        f"{providers[0].version}, so the code probably ran with another Python. Use that environment."
    )


def _lacking_packages(session: Session, error: PastedError, package: str | None) -> list[_Cause]:
    """What `check_code` would say of the code that raised it, for each package that it may be from."""
    if not (error.missing or error.misuses) or not session.has_packages or not (api := session.packages.api):
        return []
    from python_docs_mcp_server._pasted_errors.packages import explain_package_error

    text, asked = without_callers(error.text), package and session.packages.distribution(package)

    def candidates(name: str) -> list[str]:
        found = [] if session.is_standard_library(name) else full_names(session, name, GUESS_SECONDS)
        if package:
            return [each for each in found if session.packages.distribution(each) is asked]
        return [each for each in found if each.partition(".")[0] in text] or found

    findings = explain_package_error(error, api, candidates)
    return [_Cause(module, each.advice, each.slug or "") for module, each in findings.items()]


def _known_changes(session: Session, error: PastedError) -> list[_Cause]:
    """From the rules, or else from the history of Python's signatures."""
    from python_docs_mcp_server._pasted_errors.python import explain_python_error
    from python_docs_mcp_server._pasted_errors.rules import rules_for_error

    history, index = session.history, session.index_if_any
    if rules := rules_for_error(error.text):
        oldest = history.versions[0]
        return [
            _Cause(
                each.package,
                f"A known cause: {each.statement(oldest)}. {each.fix}",
                "" if each.package else each.docs,
            )
            for each in rules
        ]

    def takers_of(keyword: str) -> list[str]:
        return [hit.anchor for hit in index.search(keyword, max_results=10).hits] if index else []

    finding = explain_python_error(error, history, takers_of)
    return (
        [_Cause("", finding.advice, f"{finding.slug}#{finding.anchor}" if finding.slug else "")]
        if finding
        else []
    )


def _causes(changes: list[_Cause], lacking: list[_Cause]) -> list[_Cause]:
    """A known change says more than that a name is missing, but must fit a package that lacks the name."""
    places = {each.package: each.place for each in lacking}
    fitting = [each for each in changes if not lacking or not each.package or each.package in places]
    explained = {each.package for each in fitting}
    causes = [each._replace(place=places.get(each.package, each.place)) for each in fitting]
    return [*causes, *(each for each in lacking if each.package not in explained)][:_MAX_CAUSES]


def _entries_of(session: Session, error: PastedError, causes: list[_Cause]) -> Answer:
    """A near name is no answer where a known change gives another, nor is a class to what it lacks."""
    owners = {_last(each.owner) for each in error.missing}
    spoken_of = (each for each in causes if _last(each.place) in set(_WORD.findall(each.text)) - owners)
    answers = [read_name(session, each.place) for each in spoken_of if each.package]
    found = (shortened(each, _SNIPPET_CHARS) for answer in answers for each in answer.found)
    return Answer(tuple(found), caveats=tuple(text for answer in answers for text in answer.caveats))


def _related(searched: Answer, error: PastedError, causes: list[_Cause]) -> Answer:
    """What search makes of an error's class, and of the user's own names in it, would only distract."""
    names = {name for each in causes for name in _NAME.findall(each.text)}
    message = set(_WORD.findall(error.text.rpartition(": ")[2].lower()))

    def is_related(hit: Hit) -> bool:
        is_sure = hit.score >= _RELATED_SCORE and not hit.anchor.endswith(("Error", "Warning"))
        repeated = message.intersection(_WORD.findall(hit.snippet.lower()))
        return (
            is_sure
            or _last(hit.anchor) in names
            or len(repeated) >= max(_MESSAGE_SHARE * len(message), _MIN_WORDS)
        )

    may_be_pythons = not all(each.package for each in causes)
    candidates = (each for each in searched.found if each.package or may_be_pythons)
    found = (shortened(each, _RELATED_CHARS) for each in candidates if is_related(each))
    return replace(searched, found=tuple(found))


def _in_guides(
    session: Session, question: Question, error: PastedError, causes: list[_Cause]
) -> Iterator[Hit]:
    """The excerpts of release notes and guides that speak of what is missing, or else of the cause."""
    lacking = [_last(each.name) for each in error.missing] + [each.detail for each in error.misuses]
    for cause in causes:
        docset = session.packages.find(cause.package) if cause.package else None
        names = set(filter(None, lacking)) or set(_NAME.findall(cause.text))
        if docset and docset.api_index and (guides := docset.guides.index):
            # The rest of the message is Python's wording, which the guides do not repeat.
            text = f"{' '.join(lacking)} {cause.place} removed" if any(lacking) else question.text
            clues = Clues(text, named=[cause.package])
            answer = search_package(
                session, guides, question._replace(room=_GUIDES_CHARS // len(causes)), clues, {}
            )
            yield from (each for each in answer.found if names.intersection(_WORD.findall(each.snippet)))


def _in_pythons_docs(session: Session, question: Question, cause: _Cause, found: list[Hit]) -> Hit | None:
    if cause.package or not cause.place or not (index := session.index_if_any):
        return None
    if not (hit := _hit(index, cause.place, session.python(question.python).version)):
        return None
    # Where search found the entry too, its snippet has the passage that the error is about.
    same = (each for each in found if (each.slug, each.anchor) == (hit.slug, hit.anchor))
    return replace(max([hit, *same], key=lambda each: len(each.snippet)), score=hit.score)


def _hit(index: Index, place: str, version: str) -> Hit | None:
    """A change may be newer than the version that was asked for, and so be only in later docs."""
    for each in (version, index.versions[-1]):
        with suppress(NotFoundError):
            passage = index.read(place, version=each, max_chars=_SNIPPET_CHARS)
            anchor = passage.anchor or ""
            kind = "symbol" if index.lookup(anchor, each) else "section"
            snippet = passage.content.strip()
            return Hit(passage.slug, anchor, passage.title, kind, each, 1.0, snippet, not passage.truncated)
    return None


def _last(name: str) -> str:
    return name.rpartition(".")[2]
