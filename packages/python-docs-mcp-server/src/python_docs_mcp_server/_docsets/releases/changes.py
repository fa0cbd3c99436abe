"""All that differs between two releases of a package, for `compare_versions`."""

import json
from pathlib import Path

from docs_index_builder import ApiUpgrade, Environment, InstalledPackages, api_changes
from python_docs_mcp_server._errors import PendingError, UserError

from ..packages.docsets import PackageDocsets
from .overlay import digest, write_json


def package_changes(old: PackageDocsets, new: PackageDocsets, key: str) -> list[list[str]]:
    """The kind, name and detail of each change between two overlays. A job reads both whole, once."""
    assert old.environment and new.environment
    file = new.environment.folder / f"{digest(f'{old.environment.folder} {key}')}.json"
    if not file.exists():
        job = new.cache.jobs.ensure(
            "releases.changes:compare", old=old.environment.folder, file=file, key=key
        )
        if progress := job.wait(new.waiter, f"Reading both releases of {key}"):
            raise PendingError(progress)
        if job.has_failed:
            raise UserError(f"The releases of {key} could not be compared. {job.error_line[:200]}")
    return json.loads(file.read_text("utf-8"))


def compare(old: str, file: str, key: str) -> None:
    before, after = (InstalledPackages(Environment(each)) for each in (old, Path(file).parent))
    upgrade = ApiUpgrade(before, after)
    was, now = (each.environment.distribution(key) for each in (before, after))
    write_json(Path(file), api_changes(upgrade, was, now) if was and now else [])
