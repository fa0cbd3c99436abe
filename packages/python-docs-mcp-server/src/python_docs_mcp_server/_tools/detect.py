"""The detect_python_version tool."""

import stat
from pathlib import Path

from docs_index_core import DocsIndexError
from python_docs_mcp_server._docsets import by_nearness
from python_docs_mcp_server._errors import UserError, explain
from python_docs_mcp_server._project import detect_project
from python_docs_mcp_server._session import PATH_REMEDY, Session
from python_docs_mcp_server._tools.base import Reply, joined, present


def detect_python_version(session: Session, *, project_dir: str | None = None) -> Reply:
    project = detect_project(_folder(project_dir, session.client.folder)) if project_dir else session.project
    version = project.version
    indexed, default = (), None
    try:
        indexed = session.index.versions
        default = session.default_version()
        docs_note = _docs_note(version, indexed, default)
    except (DocsIndexError, UserError) as error:
        # The project's version is worth knowing with no index, or with a bad PYTHON_DOCS_VERSION.
        docs_note = explain(error)
    # A path that is not valid UTF-8 would make the reply impossible to send.
    environment = project.environment and str(project.environment).encode(errors="replace").decode()
    is_default = version is not None and version == default
    data = {
        "detected_version": version,
        "source": project.source,
        "is_default": is_default,
        **present(
            matched_index_version=version in indexed and version,
            supported=project.supported,
            environment=environment,
            note=joined(
                docs_note,
                *project.problems,
                *project.dependency_problems,
                PATH_REMEDY if project.is_from_path else None,
            ),
        ),
    }
    text = joined(
        f"Python {version}, from {project.source}."
        if version
        else "No Python version was found; a .python-version file sets one.",
        project.supported and f"Supports {project.supported}.",
        environment and f"Packages are read from {environment}.",
        "Its docs are indexed and are the default." if is_default else None,
        data.get("note"),
    )
    return Reply(data, text)


def _docs_note(version: str | None, indexed: tuple[str, ...], default: str) -> str | None:
    if version == default:
        return None
    if version is None:
        return f"The default is {default}."
    if version in indexed:
        return f'The default is {default}; pass version="{version}" for this project.'
    nearest = by_nearness(version, indexed)[0]
    if nearest == default:
        return f"{version} is not indexed; {default} serves instead."
    return f'{version} is not indexed and the default is {default}; pass version="{nearest}" for the nearest.'


def _folder(project_dir: str, start: Path) -> Path:
    """The folder that `project_dir` names, or that holds the file that it names."""
    try:
        path = start / Path(project_dir).expanduser()
        return path if stat.S_ISDIR(path.stat().st_mode) else path.parent
    except (OSError, ValueError, RuntimeError) as error:
        cause = error.strerror if isinstance(error, OSError) else str(error).rstrip(".")
        raise UserError(
            f"project_dir {project_dir[:200]!r} cannot be opened: {cause}. "
            "Give the absolute path of the project's folder, or leave it out."
        ) from None
