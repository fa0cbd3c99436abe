"""Answers a pasted error with its cause, where that is known."""

from contextlib import suppress
from dataclasses import replace

from docs_index_core import Hit, Index, NotFoundError
from python_docs_mcp_server._pasted_errors import PastedError
from python_docs_mcp_server._session import Session

from .answer import Answer, Question, SourcedHit
from .names import GUESS_SECONDS, full_names, read_name

_MAX_CAUSES = 2
_SNIPPET_CHARS = 500


def explain_missing_name(session: Session, error: PastedError, text: str) -> Answer | None:
    """What `check_code` would say of the code that raised this error, and the entry that it points to."""
    if not (error.missing or error.misuses) or not (api := session.packages.api):
        return None
    if note := _wrong_environment(session, error):
        return Answer(notes=(note,))
    from python_docs_mcp_server._pasted_errors.packages import explain_package_error

    def candidates(name: str) -> list[str]:
        found = [] if session.is_standard_library(name) else full_names(session, name, GUESS_SECONDS)
        return sorted(found, key=lambda each: each.partition(".")[0] not in text)

    if not (finding := explain_package_error(error, api, candidates)):
        return None
    entry = read_name(session, finding.slug) if finding.slug else Answer()
    return replace(entry, notes=(finding.advice,))


def _wrong_environment(session: Session, error: PastedError) -> str | None:
    """A note for `No module named`, if the project's environment does have that module."""
    module, environment = error.missing_module, session.packages.environment
    if not module or not environment or session.is_standard_library(module.partition(".")[0]):
        return None
    if not (providers := environment.providers(module)):
        return None
    return (
        f"{module} is installed in {session.project.environment}, by {providers[0].name} "
        f"{providers[0].version}, so the code probably ran with another Python. Use that environment."
    )


def with_known_cause(session: Session, question: Question, error: PastedError, answer: Answer) -> Answer:
    """With a note that gives the change, its release and the fix, and with the change's docs first."""
    note, place = _cause(session, error)
    if not note:
        return answer
    found, index = answer.found, session.index_if_any
    if first := index and place and _hit(index, place, session.python(question.python).version):
        same = [each for each in found if (each.hit.slug, each.hit.anchor) == (first.slug, first.anchor)]
        # Where search found the entry too, its snippet has the passage that the error is about.
        if same and len(same[0].hit.snippet) > len(first.snippet):
            first = replace(same[0].hit, score=first.score)
        found = (SourcedHit(first), *(each for each in found if each not in same))[: question.max_results]
    # What search makes of the user's own names in the message would only distract.
    return Answer(found, (note,), answer.caveats)


def _cause(session: Session, error: PastedError) -> tuple[str, str]:
    """The explanation, and its place in Python's docs."""
    from python_docs_mcp_server._pasted_errors.python import explain_python_error
    from python_docs_mcp_server._pasted_errors.rules import rules_for_error

    history, index = session.history, session.index_if_any
    if rules := rules_for_error(error.text)[:_MAX_CAUSES]:
        causes = (f"{rule.statement(history.versions[0])}. {rule.fix}" for rule in rules)
        return "A known cause: " + " Another: ".join(causes), "" if rules[0].package else rules[0].docs

    def takers_of(keyword: str) -> list[str]:
        return [hit.anchor for hit in index.search(keyword, max_results=10).hits] if index else []

    if finding := explain_python_error(error, history, takers_of):
        return finding.advice, f"{finding.slug}#{finding.anchor}" if finding.slug else ""
    return "", ""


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
