"""Releases laid over a project's environment: a folder in the cache that reads as an environment itself."""

import hashlib
import json
import time
import uuid
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from packaging.requirements import Requirement

from docs_index_core import package_key
from python_docs_mcp_server._errors import PendingError, UserError
from python_docs_mcp_server._project import Project
from python_docs_mcp_server._settings import PROGRAM

from ..packages.store import mark_used
from .naming import MAX_RELEASES, is_exact, spelt

if TYPE_CHECKING:
    from ..packages.docsets import PackageDocsets

Choice = Literal["newest for Python", "newest", "oldest"]

_FRESH_SECONDS = 3600
"""For this long, the newest release is taken to be the one that was found last."""


@dataclass(frozen=True)
class Plan:
    """All that decides an overlay."""

    requirements: list[str]
    choice: Choice
    python: str
    environment: str | None
    environment_python: str | None
    installed: list[str]
    source: str
    """Stands for the addresses of the indexes."""


@dataclass(frozen=True)
class Overlay:
    environment: str
    wanted: dict[str, str]
    """The version of each package that was asked for, by its normalised name."""
    changes: dict[str, list[str]]
    """For each package that differs from what is installed: its installed version or "", and its new one."""
    notes: list[str]
    clashes: list[str]
    """Each requirement of what stays installed that rules out a new release."""
    wheels: list[str]
    is_from_index: bool
    """False if it was put together from earlier downloads alone."""

    def over(self, project: Project) -> Project:
        return replace(project, environment=Path(self.environment))

    def describe(self, key: str) -> str:
        old, new = self.changes[key]
        installed = f"{old} is installed" if old else "It is not installed"
        return f'This is {key} {new}. {installed}; to read on, pass package="{key}=={new}".'


def lay_over(
    installed: "PackageDocsets",
    requirements: Sequence[Requirement],
    python: str,
    choice: Choice = "newest for Python",
) -> Overlay:
    """Waits for the releases and what they need. Raises PendingError if time runs out, or else UserError."""
    if len(requirements) > MAX_RELEASES:
        raise UserError(f"At most {MAX_RELEASES:,} releases can be asked for at once.")
    cache, environment, index = installed.cache, installed.environment, installed.package_index
    requirements = [_by_own_name(each, installed) for each in requirements]
    keys = [package_key(each.name) for each in requirements]
    refusal = next(filter(None, map(index.refusal, keys)), None)
    # What a command has downloaded from the project's own source serves the server too.
    indexes = index.of_project if any(map(index.is_from_elsewhere, keys)) else index.indexes
    plan = Plan(
        sorted(map(str, requirements)),
        choice,
        python,
        environment and str(environment.folder),
        installed.project.version,
        [each.label for each in environment.distributions()] if environment else [],
        digest(repr(indexes))[:8],
    )
    folder = cache.packages.folder / f"{digest(repr(plan))}.overlay"
    is_settled = bool(refusal) or all(map(is_exact, requirements))
    if overlay := _load(folder, float("inf") if is_settled else _FRESH_SECONDS, needs_index=not refusal):
        return overlay

    write_json(folder / "plan.json", asdict(plan))
    job = cache.jobs.ensure(
        "releases.fetching:fetch",
        folder=folder,
        root=installed.project.root,
        is_serving=cache.is_serving,
        refusal=refusal,
    )
    if progress := job.wait(installed.waiter, "Asking the package index"):
        raise PendingError(progress)
    if not job.has_failed and (overlay := _load(folder, float("inf"), needs_index=False)):
        return overlay
    remedy = ""
    if refusal and cache.is_serving and (own := next(filter(index.is_from_elsewhere, keys), None)):
        release = spelt(requirements[keys.index(own)])
        remedy = f' Run `{PROGRAM} show {own} --package "{release}"` in the project, and call again.'
    raise UserError(f"{job.error_line or 'The releases were removed from the cache meanwhile.'}{remedy}")


def _by_own_name(requirement: Requirement, installed: "PackageDocsets") -> Requirement:
    """`pillow==9.0` for `PIL==9.0`, if that is what is installed."""
    found = installed.environment and installed.environment.distribution(requirement.name)
    return Requirement(str(requirement).replace(requirement.name, found.key, 1)) if found else requirement


def _load(folder: Path, seconds: float, *, needs_index: bool) -> Overlay | None:
    """None unless it is at most `seconds` old, and all its wheels are still there."""
    with suppress(OSError, ValueError, TypeError):
        file = folder / "overlay.json"
        overlay = Overlay(**json.loads(file.read_text("utf-8")))
        # The index gets another chance as soon as a failed job would.
        limit = seconds if overlay.is_from_index or not needs_index else 60
        if time.time() - file.stat().st_mtime < limit and all(Path(each).is_dir() for each in overlay.wheels):
            for used in (folder, *map(Path, overlay.wheels)):
                mark_used(used)
            return overlay
    return None


def write_json(file: Path, content: object) -> None:
    """Other processes see the old content or the new."""
    draft = file.with_name(f"{uuid.uuid4()}.new")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(json.dumps(content), "utf-8")
        draft.replace(file)
    except OSError as error:
        raise UserError(f"{file.parent} cannot be written: {error.strerror}.") from None


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
