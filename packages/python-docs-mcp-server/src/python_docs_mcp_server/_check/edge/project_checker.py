"""Checks some code as a part of its project."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from docs_index_builder import python_backports
from docs_index_core.api import Upgrade
from docs_index_core.disk_cache import files_stamp
from docs_index_core.history import History
from docs_index_core.syntax import unwrap
from python_docs_mcp_server._check import Checker, Finding, ListedName, Report, Targets
from python_docs_mcp_server._known_packages import known_packages
from python_docs_mcp_server._project import Project, parse_release
from python_docs_mcp_server._session import Session

from .kept_answers import KeptAnswers
from .kept_reports import KeptReports
from .project_files import Imports, Outlines
from .source_files import Kind
from .targets import TargetChoice, default_targets, requested_targets

if TYPE_CHECKING:
    from docs_index_builder import InstalledPackages

Recipe = Callable[..., "ProjectChecker"]
"""Makes a checker from a session and `is_batch`. It can be sent to another process."""


class ProjectChecker:
    """Serves one call or one command. Projects that share an environment share what has been looked up."""

    is_preview = False
    notes: tuple[str, ...] = ()
    """What a result must say about the packages that were checked against."""

    def __init__(self, session: Session, requested: str | None = None, *, is_batch: bool = False) -> None:
        """Raises UserError if `requested` names no versions that code can be checked for.

        A batch is of many files, most of which are as they were the last time. Their reports are kept.
        """
        self.session = session
        self.requested = (requested or "").strip()
        self.history = session.history
        self._requested_targets = requested_targets(self.history, self.requested) if self.requested else None
        # A server has its reader at hand, and that is quicker for a file or two.
        self._keeps_answers = is_batch or not session.cache.is_serving
        self.kept_reports = KeptReports(session.cache.readings, self._may_keep) if is_batch else None
        self._environments: dict[Path | None, InstalledPackages | None] = {}
        self._checkers: dict[object, Checker] = {}
        self._imports: dict[object, Imports] = {}
        self._outlines = Outlines(session.cache.readings)
        self._unsaved: list[KeptAnswers] = []
        session.at_end(self.save)

    @property
    def recipe(self) -> Recipe:
        return partial(ProjectChecker, requested=self.requested)

    def save(self) -> None:
        """Keeps what the packages' reader has answered so far."""
        for answers in self._unsaved:
            answers.save()

    def counts(self, findings: Iterable[Finding]) -> tuple[list[dict[str, object]], list[str]]:
        """A count for each package that changes, as data and as lines of text."""
        return [], []

    def project_of(self, project: Project, source: str, kind: Kind) -> Project:
        """`project`, or what a script's header puts in its place."""
        has_wrapped_header = kind == "snippet" and "/// script" in source
        script = project.for_script(unwrap(source) if has_wrapped_header else source)
        if script.script_requirements and script.environment:
            # A script runs in an environment of its own. The project's can stand in only if it would do.
            packages = self.session.packages_of(script)
            installed = filter(None, (packages.distribution(each.name) for each in script.dependencies))
            if any(script.unmet_requirement(each.key, each.version) for each in installed):
                return replace(script, environment=None)
        return script

    def targets(self, project: Project) -> TargetChoice:
        return self._requested_targets or default_targets(self.session, self.history, project)

    def check(
        self, project: Project, source: str, targets: Targets, kind: Kind, path: Path | None = None
    ) -> Report:
        """`path` is the file that holds, or held, the source. Raises RefusedError past the limit of depth."""
        imports = self._imports_of(project)
        # Code that is in no file imports as one at the top of the project would.
        file = imports.file(os.path.normpath((path or (project.root or Path()) / "<code>").absolute()))
        requested = parse_release(self.requested) or ""
        micro_releases = (requested,) if requested.count(".") == 2 else project.oldest_releases()

        def check() -> Report:
            return self._checker(project, is_snippet=kind == "snippet").check(
                source,
                targets,
                is_snippet=kind == "snippet",
                is_stub=kind == "stub",
                is_notebook=kind == "notebook",
                own_modules=imports,
                micro_releases=micro_releases,
                file=file,
                checkpoint=self.session.checkpoint,
            )

        if not (self.kept_reports and path):
            return check()
        settings = (targets, micro_releases, str(project.environment), project.version, self._links_stamp)
        answers = cast(KeptAnswers | None, self._packages(project))
        return self.kept_reports.fetch(file, source, settings, answers, check)

    def check_names(
        self, project: Project, names: list[ListedName], targets: Targets
    ) -> tuple[Report, dict[str, str]]:
        return self._checker(project, is_snippet=True).check_names(names, targets)

    @cached_property
    def _links_stamp(self) -> int | None:
        """Findings point into Python's docs, if there are any."""
        index = self.session.index_if_any
        return index and files_stamp([str(index.path)])

    def _checker(self, project: Project, *, is_snippet: bool) -> Checker:
        if (key := (project.environment, is_snippet)) not in self._checkers:
            packages = self._packages(project)
            aliases = known_packages().sure_imports if packages and is_snippet else None
            self._checkers[key] = Checker(self.history, packages, aliases, self._upgrade(project))
        return self._checkers[key]

    def _upgrade(self, project: Project) -> Upgrade | None:
        """The step that led to the project's packages. Only a preview has one."""
        return None

    def _may_keep(self, report: Report) -> bool:
        return True

    def _imports_of(self, project: Project) -> Imports:
        key = (*project.source_folders, project.root, project.environment, project.script_requirements)
        if key not in self._imports:
            own_modules = _ProvidedModules(project, self.history, self._packages(project))
            self._imports[key] = Imports(project.source_folders, project.root, own_modules, self._outlines)
        return self._imports[key]

    def _packages(self, project: Project) -> "InstalledPackages | None":
        if project.environment not in self._environments:
            read = self._kept_answers if project.environment and self._keeps_answers else self.session.api_of
            self._environments[project.environment] = cast("InstalledPackages | None", read(project))
        return self._environments[project.environment]

    def _kept_answers(self, project: Project) -> "InstalledPackages | None":
        key = str(project.environment), project.version
        answers = KeptAnswers(self.session.cache.readings, key, lambda: self.session.packages_of(project).api)
        self._unsaved.append(answers)
        return cast("InstalledPackages", answers) if answers.is_readable else None


@dataclass(frozen=True)
class _ProvidedModules:
    """The modules that a project brings: its own, and those whose backport it declares."""

    project: Project
    history: History
    packages: "InstalledPackages | None"

    def __contains__(self, name: object) -> bool:
        if not isinstance(name, str):
            return False
        if name in self.project.own_modules:
            return True
        # Most imports end here, and so the dependencies are seldom read.
        if standard := self.history.symbol(name):
            if all(map(standard.exists, self.history.versions)):
                return False
            backports = python_backports()
            if any(name in backports.get(each.name, ()) for each in self.project.dependencies):
                return not (self.packages and self.packages.package(name))  # An installed one is read.
        is_installed = self.packages and self.packages.package(name)
        return not is_installed and self.project.has_namespace_package(name)
