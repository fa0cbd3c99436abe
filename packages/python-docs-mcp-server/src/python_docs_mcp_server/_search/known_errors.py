"""Finds the change of behaviour behind a pasted error."""

import re
from contextlib import suppress
from dataclasses import replace

from docs_index_core import Hit, Index, NotFoundError
from python_docs_mcp_server._session import Session

from .answer import Answer, Found, Question

# The rules take longer to import than a search takes, so only text that reads like an error loads them.
_READS_LIKE_AN_ERROR = re.compile(
    r"error|exception|\b(can't|cannot|not?|must|only|invalid|illegal|bad\w*|un\w+ed|unknown|forbidden|takes"
    r"|expect\w*|require[sd])\b",
    re.IGNORECASE,
)
_MAX_CAUSES = 2
_SNIPPET_CHARS = 500


def with_known_error(session: Session, question: Question, answer: Answer) -> Answer:
    """With a note that gives the change, its release and the fix, and with the change's docs first."""
    if not _READS_LIKE_AN_ERROR.search(question.text):
        return answer
    note, place = _cause(session, question.text)
    if not note:
        return answer
    found, index = answer.found, session.index_if_any
    if first := index and place and _hit(index, place, session.python(question.python).version):
        same = [each for each in found if (each.hit.slug, each.hit.anchor) == (first.slug, first.anchor)]
        # Where search found the entry too, its snippet has the passage that the error is about.
        if same and len(same[0].hit.snippet) > len(first.snippet):
            first = replace(same[0].hit, score=first.score)
        found = (Found(first), *(each for each in found if each not in same))[: question.max_results]
    # What search makes of the user's own names in the message would only distract.
    return Answer(found, (note,), answer.caveats)


def _cause(session: Session, error: str) -> tuple[str, str]:
    """The explanation, and its place in Python's docs."""
    from python_docs_mcp_server._check import explain_call_error, rules_for_error

    history, index = session.history, session.index_if_any
    if rules := rules_for_error(error)[:_MAX_CAUSES]:
        causes = (f"{rule.statement(history.versions[0])}. {rule.fix}" for rule in rules)
        return "A known cause: " + " Another: ".join(causes), "" if rules[0].package else rules[0].docs

    def takers_of(keyword: str) -> list[str]:
        return [hit.anchor for hit in index.search(keyword, max_results=10).hits] if index else []

    if finding := explain_call_error(error, history, takers_of):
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
