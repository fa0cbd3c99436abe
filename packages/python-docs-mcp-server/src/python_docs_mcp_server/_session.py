"""What one call of a tool works with: the index, the project, and the version that follows from both."""

import os
import re
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

from docs_index_core import DocsIndexError, Index, VersionNotIndexedError
from python_docs_mcp_server import _settings
from python_docs_mcp_server._client import Client, Waiter
from python_docs_mcp_server._docsets import Cache, OpenIndex, PythonDocset, by_nearness
from python_docs_mcp_server._errors import PendingError, UserError
from python_docs_mcp_server._project import Project, detect_project, parse_version

if TYPE_CHECKING:
    from docs_index_builder import Distribution
    from docs_index_core.api import Packages
    from docs_index_core.history import History, Symbol
    from python_docs_mcp_server._docsets.packages.docsets import PackageDocsets
    from python_docs_mcp_server._docsets.releases.overlay import Overlay

_NAMES_A_RELEASE = re.compile(r"[<>=~!@:/\\]|^-|\.(?:whl|zip|tar\.gz)$")
PATH_REMEDY = "To be sure, give a version, add a .python-version file or set PYTHON_DOCS_PROJECT."


class Session:
    """A context manager for one call. Without `cache`, it opens the user's for itself.

    Only a call that can wait, and so has a `waiter`, ever has docs fetched.
    """

    def __init__(
        self, cache: Cache | None = None, client: Client | None = None, waiter: Waiter | None = None
    ) -> None:
        self._resources = ExitStack()
        self.cache = cache or self._resources.enter_context(closing(Cache()))
        self.client = client or Client()
        self.waiter = waiter
        self.asked_version: str | None = None
        """The version that the call named. If there is no index, it is fetched first."""
        self.overlay: Overlay | None = None
        """The release that the call named, which `project` and `packages` then have."""
        self._borrowed = self._resources.enter_context(ExitStack())
        self._notes_given: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        # A call that failed has not delivered its notes.
        if error_type is None:
            self.client.notes_given |= self._notes_given
        self._resources.close()

    def at_end(self, callback: Callable[[], object]) -> None:
        self._resources.callback(callback)

    def checkpoint(self) -> None:
        """Raises once the client has cancelled the call. Long work calls it now and then."""
        if self.waiter:
            self.waiter.checkpoint()

    def recurring_note(self, full: str, brief: str) -> str:
        """For what stays true from call to call: a client is told in `full` once, and in `brief` after."""
        self._notes_given.add(full)
        return brief if full in self.client.notes_given else full

    @cached_property
    def opened(self) -> OpenIndex:
        opened = self._borrowed.enter_context(self.cache.python.borrow())
        if opened.index.is_outdated:
            self.cache.python.upgrade()
        return opened

    @property
    def index(self) -> Index:
        """Python's docs."""
        return self.opened.index

    @property
    def index_if_any(self) -> Index | None:
        try:
            return self.index
        except DocsIndexError:
            return None

    @property
    def history(self) -> "History":
        """When each of Python's names came and went. It needs no index, and never waits for one."""
        return self.cache.python.history(self.index_if_any)

    @property
    def has_packages(self) -> bool:
        """Whether there is an environment, or guides added by hand. Unlike `packages`, it loads nothing."""
        return bool(self.project.environment or self.cache.added_guides())

    @cached_property
    def packages(self) -> "PackageDocsets":
        """The project's packages and their docs."""
        return self.packages_of(self.project)

    def packages_of(self, project: Project) -> "PackageDocsets":
        from python_docs_mcp_server._docsets.packages.docsets import PackageDocsets

        return PackageDocsets(project, self.cache, self.waiter, self._borrowed)

    def use_package(self, text: str) -> str:
        """The name in a tool's `package`. A release that it names takes the place of what is installed."""
        if not _NAMES_A_RELEASE.search(text := text.strip()):
            return text
        from python_docs_mcp_server._docsets.releases.naming import named_release
        from python_docs_mcp_server._docsets.releases.overlay import lay_over

        if not self.overlay:
            self.overlay = lay_over(self.packages, [named_release(text)], self.newest_python)
            self.project = self.overlay.over(self.project)
            del self.packages
        return next(iter(self.overlay.wanted))

    @property
    def newest_python(self) -> str:
        """The one that releases are chosen for, outside a check."""
        return self.wanted_version or _settings.DEFAULT_VERSIONS[-1]

    def api_of(self, project: Project) -> "Packages | None":
        """What the checker may ask about a project's packages; None if it has no environment."""
        if project.environment is None:
            return None
        is_own = project.environment == self.project.environment
        return (self.packages if is_own else self.packages_of(project)).api

    def package_note(self, distribution: "Distribution") -> str | None:
        """Why this may not be the copy that the user means: an ignored setting, or an unmet requirement."""
        notes = self.project_notes(self.project, uses_version=False)
        if self.overlay and distribution.key in self.overlay.changes:
            notes += [self.overlay.describe(distribution.key), *self.overlay.notes]
        elif unmet := self.project.unmet_requirement(distribution.key, distribution.version):
            installed = f"{distribution.name} {distribution.version}"
            brief = f"{installed} is installed, but {unmet.source.name} requires {unmet.specifier}."
            full = f"{brief} These docs are {installed}'s; update the environment."
            notes.append(self.recurring_note(full, brief))
        return " ".join(notes) or None

    def guides_note(self, package: str) -> str | None:
        """For a search that found a package's docs: has its guides fetched, and says if they are lacking."""
        from python_docs_mcp_server._docsets.packages.guide_request import GuideRequest

        if not (docset := self.packages.find(package)):
            return None
        request = GuideRequest(docset)
        request.download(0)
        shortfall = request.shortfall()
        return shortfall and self.recurring_note(shortfall, "")

    def symbol(self, name: str) -> "Symbol | None":
        """One of Python's names, from whichever history is quicker to reach."""
        return (index.history if (index := self.index_if_any) else self.history).symbol(name)

    def is_standard_library(self, name: str, version: str | None = None) -> bool:
        """Whether a top-level name is Python's own, and so hides any package's."""
        if not (symbol := self.symbol(name)):
            return name in sys.stdlib_module_names
        version = version or self.wanted_version
        return version is None or symbol.exists(version) is not False

    def discard_damaged_packages(self) -> bool:
        return "packages" in vars(self) and self.packages.discard_damaged()

    def return_indexes(self) -> None:
        """Lets go of the open indexes, so that a build can replace them. They reopen on use."""
        for name in ("opened", "packages"):
            vars(self).pop(name, None)
        self._borrowed.close()

    @cached_property
    def project(self) -> Project:
        """The first of the client's folders that says which Python it uses."""
        setting = _settings.folder_setting("PYTHON_DOCS_PROJECT")
        if setting and os.path.isdir(setting):  # noqa: PTH112 (Path's can raise)
            return detect_project(setting)
        project = detect_project(self.client.folder)
        if not _names_its_python(project):
            others = map(detect_project, self.client.folders[1:])
            project = next(filter(_names_its_python, others), project)
        if setting:
            problem = f"PYTHON_DOCS_PROJECT names {str(setting)!r}, which is not a folder, and is ignored."
            return replace(project, problems=(problem, *project.problems))
        return project

    @property
    def wanted_version(self) -> str | None:
        """The version that the call named, or else the one that the user works with."""
        return self.asked_version or parse_version(_settings.pinned_version() or "") or self.project.version

    def python(self, requested: str | None = None) -> PythonDocset:
        """The docs of the version that `requested` names, or else the default. It may wait for them."""
        if not requested or not requested.strip():
            return self._default_with_note()
        version = self.asked_version = self.version_named(requested)
        if version not in self.index.versions and (progress := self._fetch(version)):
            raise PendingError(progress)
        if version not in self.index.versions:
            error = VersionNotIndexedError(version, self.index.versions)
            if reason := self.cache.python.why_missing(self.index, version):
                raise UserError(f"{error} {reason}")
            raise error
        return self.python_at(version)

    def python_at(self, version: str, note: str | None = None) -> PythonDocset:
        return PythonDocset(self.opened, self.cache.results, version, note)

    def prefer_version(self, version: str) -> None:
        """Waits for the docs of a version that the call could do without, unless fetching them has failed."""
        self.asked_version = version
        if version in self.index.versions:
            return
        if (failure := self.cache.python.known_failure(version)) is None:
            self._fetch(version)
        elif failure.is_stale and self.waiter:
            self.cache.python.fetch(self.index, version)

    def default_version(self) -> str:
        """The indexed version that serves a call that names none. It never waits."""
        return by_nearness(self._users_version(), self.index.versions)[0]

    def version_named(self, text: str, label: str = "version") -> str:
        """The `X.Y` that `text` names, indexed or not."""
        if version := parse_version(text):
            return version
        indexed = index.versions if (index := self.index_if_any) else ()
        if text in indexed:
            return text
        if text.strip().lower() == "latest":
            return (indexed or _settings.DEFAULT_VERSIONS)[-1]
        raise UserError(
            f"{label} {text[:40]!r} is not a Python version. Write it as 3.13, 3.13.2 or latest. "
            f"Indexed: {', '.join(indexed) or 'none'}."
        )

    def project_notes(self, project: Project, *, uses_version: bool = True) -> list[str]:
        """What a reply must say if it depends on `project`."""
        unreadable = "A project file or setting is unusable; see detect_python_version."
        notes = [self.recurring_note(problem, unreadable) for problem in project.problems]
        if uses_version and project.is_from_path:
            brief = f"Python {project.version} is a guess from PATH."
            notes.append(self.recurring_note(f"{brief} {PATH_REMEDY}", brief))
        return list(dict.fromkeys(notes))

    def _users_version(self) -> str | None:
        pinned = _settings.pinned_version()
        return self.version_named(pinned, "PYTHON_DOCS_VERSION") if pinned else self.project.version

    def _default_with_note(self) -> PythonDocset:
        wanted = self._users_version()
        if wanted:
            self.prefer_version(wanted)
        is_pinned = _settings.pinned_version() is not None
        notes = [] if is_pinned else self.project_notes(self.project)
        version = self.default_version()
        if wanted and version != wanted:
            whose = "PYTHON_DOCS_VERSION" if is_pinned else "The project's Python"
            subject = (
                f"{whose} is {wanted}, which" if is_pinned or _names_its_python(self.project) else wanted
            )
            full = f"{subject} is not indexed; {version} serves instead."
            reason = self.cache.python.why_missing(self.index, wanted, in_full=False)
            brief = f"{wanted} is not indexed; {version} serves."
            notes.append(self.recurring_note(f"{full} {reason}" if reason else full, brief))
        return self.python_at(version, " ".join(notes) or None)

    def _fetch(self, version: str) -> str | None:
        """Waits until the index has `version` or cannot get it. Says how far it is if time runs out."""
        python = self.cache.python
        if not self.waiter or not (build := python.fetch(self.index, version)):
            return None
        self.return_indexes()
        return self.waiter.wait(lambda: python.progress_towards(version, build))


def _names_its_python(project: Project) -> bool:
    return project.version is not None and not project.is_from_path
