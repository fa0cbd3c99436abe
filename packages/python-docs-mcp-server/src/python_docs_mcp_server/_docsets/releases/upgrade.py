"""The step from one set of a project's packages to another, for the checker and for `compare_versions`."""

import json
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from docs_index_builder import ApiUpgrade, Environment, InstalledPackages, UpgradeSide, api_changes
from docs_index_core.api import Packages
from python_docs_mcp_server._errors import PendingError, UserError

from ..packages.docsets import PackageDocsets
from .notes import Notes
from .overlay import digest, write_json

_answers: WeakKeyDictionary[InstalledPackages, dict[Path, dict[object, Any]]] = WeakKeyDictionary()
"""For as long as an overlay is open, by the environment that it is compared with."""


def upgrade_between(
    old: PackageDocsets,
    new: PackageDocsets,
    notes: Notes,
    remembering: tuple[Packages, Packages] | None = None,
) -> ApiUpgrade:
    """`new` is an overlay's. `remembering` answer in place of the two environments' own `api`."""
    assert old.api and new.api
    before, after = remembering or (old.api, new.api)
    sides = UpgradeSide(old.api, before), UpgradeSide(new.api, after)
    answers = _answers.setdefault(new.api, {}).setdefault(old.api.environment.folder, {})
    return ApiUpgrade(*sides, new.api.environment.folder, notes.advice, answers)


def package_changes(old: PackageDocsets, new: PackageDocsets, key: str) -> list[list[str]]:
    """The kind, name and detail of each change between two overlays. A job reads both whole, once."""
    assert old.environment and new.environment
    file = new.environment.folder / f"{digest(f'{old.environment.folder} {key}')}.json"
    if not file.exists():
        job = new.cache.jobs.ensure(
            "releases.upgrade:compare", old=old.environment.folder, file=file, key=key
        )
        if progress := job.wait(new.waiter, f"Reading both releases of {key}"):
            raise PendingError(progress)
        if job.has_failed:
            raise UserError(f"The releases of {key} could not be compared. {job.error_line[:200]}")
    return json.loads(file.read_text("utf-8"))


def compare(old: str, file: str, key: str) -> None:
    before, after = (InstalledPackages(Environment(each)) for each in (old, Path(file).parent))
    upgrade = ApiUpgrade(UpgradeSide(before, before), UpgradeSide(after, after))
    was, now = (each.environment.distribution(key) for each in (before, after))
    write_json(Path(file), api_changes(upgrade, was, now) if was and now else [])
