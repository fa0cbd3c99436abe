"""The versions that code is checked for."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from docs_index_core import Version
from docs_index_core.history import History
from python_docs_mcp_server import _settings
from python_docs_mcp_server._check import Targets
from python_docs_mcp_server._docsets import by_nearness
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._project import Project, parse_version, versions_in
from python_docs_mcp_server._session import Session

_ENDS = re.compile(r"(.+?)\s*(?:-|–|\.\.|\bto\b)\s*(.+)")


class TargetChoice(NamedTuple):
    targets: Targets
    left_out: str | None = None
    """The versions that matter and that nothing is known of, such as `Python 3.8-3.9`."""
    notes: tuple[str, ...] = ()
    """What a reply must say about the choice."""


def requested_targets(history: History, text: str) -> TargetChoice:
    """Reads `3.11`, `3.10-3.14`, `3.11+`, or a specifier such as `>=3.11,<3.14`."""
    known = history.versions
    text = re.sub(r"^(3\.\d+)\+$", r">=\1", text.strip())
    covered = f"The known versions are {known[0]} to {known[-1]}."
    ends = _ENDS.fullmatch(text)
    parts = ends.groups() if ends and not _version(history, text) else [text]
    named = sorted(filter(None, (_version(history, part) for part in parts)), key=Version)
    is_named = len(named) == len(parts)
    if is_named and named[-1] not in known:
        raise UserError(f"Code cannot be checked for {named[-1]}. {covered}")
    try:
        allowed = versions_in(f">={named[0]},<={named[-1]}" if is_named else text)
    except ValueError:
        raise UserError(f"{text[:40]!r} is not a version or a range. Write 3.11 or 3.10-3.14.") from None
    if targets := tuple(each for each in known if each in allowed):
        return TargetChoice(targets, _too_old(allowed, known))
    raise UserError(f"Code cannot be checked for {text}. {covered}")


def default_targets(session: Session, history: History, project: Project) -> TargetChoice:
    """The project's range, or else the default version."""
    known = history.versions
    allowed = project.supported_versions()
    pinned = _settings.pinned_version()
    supported = tuple(each for each in known if each in allowed)
    notes = session.project_notes(project, uses_version=not (supported or pinned))
    if supported:
        return TargetChoice(supported, _too_old(allowed, known), tuple(notes))
    wanted = _version(history, pinned) if pinned else project.version
    if pinned and not wanted:
        raise UserError(f"PYTHON_DOCS_VERSION {pinned[:40]!r} is not a Python version. Write it as 3.13.")
    # Facts cover every known version, so the default need not be an indexed one.
    target = by_nearness(wanted or _latest(history), known)[0]
    if not wanted:
        notes.append(f"No Python version was found, so {target} is assumed; a .python-version file sets one.")
    elif target != wanted:
        notes.append(f"Code cannot be checked for {wanted}; {target} is the nearest known version.")
        return TargetChoice((target,), _too_old(allowed, known) or f"Python {wanted}", tuple(notes))
    return TargetChoice((target,), _too_old(allowed, known), tuple(notes))


def _version(history: History, text: str) -> str | None:
    return _latest(history) if text.strip().lower() == "latest" else parse_version(text)


def _latest(history: History) -> str:
    return (history.indexed or _settings.DEFAULT_VERSIONS)[-1]


def _too_old(allowed: Sequence[str], known: Sequence[str]) -> str | None:
    old = [each for each in allowed if Version(each) < Version(known[0])]
    if len(old) > 1 and old[0].startswith("2."):
        return f"Python {old[-1]} and earlier"
    return f"Python {'-'.join(dict.fromkeys((old[0], old[-1])))}" if old else None
