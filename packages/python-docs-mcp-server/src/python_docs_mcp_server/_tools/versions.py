"""The list_versions tool."""

from python_docs_mcp_server._session import Session
from python_docs_mcp_server._timestamps import built_at
from python_docs_mcp_server._tools.base import Reply, one_line, present


def list_versions(session: Session) -> Reply:
    default = session.version()
    versions = [
        {
            "version": release.version,
            "release": release.release,
            "label": release.label,
            "language": release.language,
            "source": release.source,
            "is_default": release.version == default.version,
            "built_at": built_at(release, session.index.path),
        }
        for release in session.index.releases
    ]
    lines = [
        f"{each['version']}{' (default)' * each['is_default']}: {each['label']}, {each['language']}, "
        f"from {each['source']}, built {each['built_at']}"
        for each in versions
    ]
    missing = session.shelf.python.missing(session.index)
    note = one_line(
        default.note, f"Not fetched yet: {', '.join(missing)}; doctor says why." if missing else None
    )
    return Reply({"versions": versions, **present(note=note)}, "\n".join(filter(None, [*lines, note])))
