"""The list_versions tool."""

from python_docs_mcp_server._session import Session
from python_docs_mcp_server._timestamps import timestamp
from python_docs_mcp_server._tools.base import Reply, present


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
            # docs-index-builder records no time, so that its output is reproducible.
            "built_at": release.built_at or timestamp(session.index.path.stat().st_mtime),
        }
        for release in session.index.releases
    ]
    lines = [
        f"{each['version']}{' (default)' * each['is_default']}: {each['label']}, {each['language']}, "
        f"from {each['source']}, built {each['built_at']}"
        for each in versions
    ]
    return Reply(
        {"versions": versions, **present(note=default.note)}, "\n".join(filter(None, [*lines, default.note]))
    )
