"""Checks some code as a part of its project."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from docs_index_builder import python_backports
from docs_index_core.api import Packages
from docs_index_core.history import History
from docs_index_core.syntax import unwrap
from python_docs_mcp_server._check import Checker, ListedName, Report, Targets
from python_docs_mcp_server._known_packages import known_packages
from python_docs_mcp_server._project import Project
from python_docs_mcp_server._session import Session

from .source_files import Kind
from .targets import TargetChoice, default_targets, requested_targets

_MAX_NAMED_IMPORTS = 10


class ProjectChecker:
    """Serves one call or one command. Projects that share an environment share what has been looked up."""

    def __init__(self, session: Session, requested: str | None = None) -> None:
        """Raises UserError if `requested` names no versions that code can be checked for."""
        self.session = session
        self.history = session.history
        requested = (requested or "").strip()
        self._requested_targets = requested_targets(self.history, requested) if requested else None
        self._checkers: dict[Path | None, tuple[Checker, Packages | None]] = {}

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

    def check(self, project: Project, source: str, targets: Targets, kind: Kind) -> Report:
        """Raises RefusedError past the limit of depth."""
        checker, packages = self._checker(project)
        return checker.check(
            source,
            targets,
            is_snippet=kind == "snippet",
            is_stub=kind == "stub",
            is_notebook=kind == "notebook",
            own_modules=_ProvidedModules(project, self.history, packages),
            checkpoint=self.session.checkpoint,
        )

    def check_names(
        self, project: Project, names: list[ListedName], targets: Targets
    ) -> tuple[Report, dict[str, str]]:
        return self._checker(project)[0].check_names(names, targets)

    def _checker(self, project: Project) -> tuple[Checker, Packages | None]:
        if project.environment not in self._checkers:
            packages = self.session.api_of(project)
            aliases = known_packages().sure_imports if packages else None
            self._checkers[project.environment] = Checker(self.history, packages, aliases), packages
        return self._checkers[project.environment]


@dataclass(frozen=True)
class _ProvidedModules:
    """The modules that a project brings: its own, and those whose backport it declares."""

    project: Project
    history: History
    packages: Packages | None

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
                return True
        is_installed = self.packages and self.packages.package(name)
        return not is_installed and self.project.has_namespace_package(name)


def not_checked(versions: Iterable[str | None], imports: Iterable[str]) -> tuple[list[str], str | None]:
    """What a result says nothing about, as a list and as a sentence."""
    left_out, modules = list(dict.fromkeys(filter(None, versions))), sorted(set(imports))
    more = len(modules) - _MAX_NAMED_IMPORTS
    named = ", ".join(modules[:_MAX_NAMED_IMPORTS]) + (f" and {more} more" if more > 0 else "")
    parts = [*left_out, f"{named} (no installed package found)"] if modules else left_out
    return [*left_out, *modules], f"Not checked: {'; '.join(parts)}." if parts else None
