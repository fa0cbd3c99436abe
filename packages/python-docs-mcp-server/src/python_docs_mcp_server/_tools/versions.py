"""The list_versions tool."""

from python_docs_mcp_server._session import Session
from python_docs_mcp_server._timestamps import built_at
from python_docs_mcp_server._tools.base import Reply, joined, present


def list_versions(session: Session) -> Reply:
    default = session.python()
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
        f"{each['version']}{' (default)' if each['is_default'] else ''}: {each['label']}, "
        f"{each['language']}, from {each['source']}, built {each['built_at']}"
        for each in versions
    ]
    missing = session.cache.python.missing(session.index)
    note = joined(
        default.note, f"Not fetched yet: {', '.join(missing)}; doctor says why." if missing else None
    )
    packages = _packages(session)
    listed = ", ".join(f"{each['name']} {each['version']}".strip() for each in packages)
    text = "\n".join(filter(None, [*lines, listed and f"Packages: {listed}", note]))
    return Reply({"versions": versions, **present(packages=packages, note=note)}, text)


def _packages(session: Session) -> list[dict[str, str]]:
    """The direct dependencies, and the guides added by hand."""
    if not session.has_packages:
        return []
    versions = {each.name: each.version for each in (*session.packages.direct, *session.packages.added)}
    return [{"name": name, "version": version} for name, version in versions.items()]
