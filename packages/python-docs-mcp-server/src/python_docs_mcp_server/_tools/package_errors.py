"""For search_docs: what the installed version says about a pasted error that names something it lacks."""

import re
from functools import partial
from typing import NamedTuple

from python_docs_mcp_server._session import Session

# The checker takes longer to import than a search takes, so only these words load it.
_NAMES_SOMETHING_MISSING = re.compile(
    r"has no attribute|cannot import name|no module named|unexpected keyword", re.IGNORECASE
)
_INDEX_WAIT_SECONDS = 10


class PackageError(NamedTuple):
    note: str
    """In the words that `check_code` would use."""
    entry: str | None
    """The dotted name to show first."""


def explain_package_error(session: Session, query: str) -> PackageError | None:
    if not _NAMES_SOMETHING_MISSING.search(query) or not (packages := session.packages_for(session.project)):
        return None
    from python_docs_mcp_server import _check

    finding = _check.explain_package_error(query, packages, partial(_full_names, session, query))
    return finding and PackageError(finding.advice, finding.slug)


def _full_names(session: Session, query: str, name: str) -> list[str]:
    """Where the direct dependencies have a class or function of this name, the likeliest first."""
    if session.is_standard_library(name):
        return []
    ready, _ = session.installed.indexes(session.installed.direct, _INDEX_WAIT_SECONDS)
    anchors = (hit.anchor for each in ready for hit in each.index.search(name, kind="symbol").hits)
    found = [anchor for anchor in anchors if anchor.endswith(f".{name}")]
    return sorted(found, key=lambda each: (each.partition(".")[0] not in query.lower(), each.count(".")))
