"""For search_docs: the change of behaviour behind a pasted error."""

import re
from contextlib import suppress

from docs_index_core import Hit, Index, NotFoundError, SearchResult

# The rules take longer to import than a search takes, so only text that reads like an error loads them.
_READS_LIKE_AN_ERROR = re.compile(
    r"error|exception|\b(can't|cannot|not?|must|only|invalid|illegal|bad\w*|un\w+ed|unknown|forbidden|takes"
    r"|expect\w*|require[sd])\b",
    re.IGNORECASE,
)
_MAX_CAUSES = 2
_SNIPPET_CHARS = 500


def with_known_error(
    index: Index, query: str, version: str, result: SearchResult
) -> tuple[str, SearchResult]:
    """A note with the change, its release and the fix, and the result with the change's docs first."""
    if not _READS_LIKE_AN_ERROR.search(query):
        return "", result
    from python_docs_mcp_server._check import rules_for_error

    rules = rules_for_error(query)[:_MAX_CAUSES]
    if not rules:
        return "", result
    oldest = index.history.versions[0]
    note = " Another cause: ".join(f"{rule.statement(oldest)}. {rule.fix}" for rule in rules)
    hits = result.hits
    if first := rules[0].docs and _hit(index, rules[0].docs, version):
        hits = (first, *(hit for hit in hits if (hit.slug, hit.anchor) != (first.slug, first.anchor)))
    # What search makes of the user's own names in the message would only distract.
    return note, SearchResult(hits)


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
