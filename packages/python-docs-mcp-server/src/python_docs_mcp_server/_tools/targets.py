"""The versions that code is checked for."""

import re

from python_docs_mcp_server import _settings
from python_docs_mcp_server._check import Targets
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._project import Project, parse_version
from python_docs_mcp_server._project.ranges import versions_in
from python_docs_mcp_server._session import Session
from python_docs_mcp_server._shelf import by_nearness

_ENDS = re.compile(r"(.+?)\s*(?:-|–|\.\.|\bto\b)\s*(.+)")


def requested_targets(session: Session, text: str) -> Targets:
    """Reads `3.11`, `3.10-3.14`, `3.11+`, or a specifier such as `>=3.11,<3.14`."""
    known = session.index.history.versions
    text = re.sub(r"^(3\.\d+)\+$", r">=\1", text.strip())
    covered = f"The known versions are {known[0]} to {known[-1]}."

    def version(part: str) -> str | None:
        return session.spelled(part) if part.lower() == "latest" else parse_version(part)

    ends = _ENDS.fullmatch(text)
    named = [version(part) for part in (ends.groups() if ends and not version(text) else [text])]
    if all(named):
        if unknown := next((each for each in named if each not in known), None):
            raise UserError(f"Code cannot be checked for {unknown}. {covered}")
        places = [place for place, each in enumerate(known) if each in named]
        return known[places[0] : places[-1] + 1]
    try:
        allowed = versions_in(text)
    except ValueError:
        raise UserError(f"{text[:40]!r} is not a version or a range. Write 3.11 or 3.10-3.14.") from None
    if targets := tuple(each for each in known if each in allowed):
        return targets
    raise UserError(f"Code cannot be checked for {text}. {covered}")


def default_targets(session: Session, project: Project) -> tuple[Targets, str]:
    """The project's range, or else the default version, and a note on whatever was in the way."""
    known = session.index.history.versions
    notes = list(project.problems)
    if supported := project.supported_versions(known):
        return supported, " ".join(notes)
    pinned = _settings.pinned_version()
    wanted = session.spelled(pinned, "PYTHON_DOCS_VERSION") if pinned else project.version
    # Facts cover every known version, so the default need not be an indexed one.
    target = by_nearness(wanted or session.index.versions[-1], known)[0]
    if wanted and target != wanted:
        notes.append(f"Code cannot be checked for {wanted}; {target} is the nearest known version.")
    return (target,), " ".join(notes)
