"""A check against other releases, which reports only what they bring."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from packaging.requirements import Requirement

from docs_index_core import listed, package_key
from docs_index_core.api import Upgrade
from python_docs_mcp_server._check import Finding, ListedName, Report, Targets, tally
from python_docs_mcp_server._docsets.releases.naming import named_release
from python_docs_mcp_server._docsets.releases.overlay import Overlay, lay_over
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._project import Project
from python_docs_mcp_server._session import Session

from .project_checker import ProjectChecker, Recipe
from .source_files import Kind

if TYPE_CHECKING:
    from python_docs_mcp_server._docsets.packages.docsets import PackageDocsets
    from python_docs_mcp_server._docsets.releases.notes import Notes

Sweep = Literal["upgrade", "lowest"]
"""Every direct dependency, at its newest release or at the oldest that the project allows."""

_MAX_NAMED = 8


@dataclass(frozen=True)
class Preview:
    """The overlay of each project that is checked, by its root and its environment."""

    overlays: dict[tuple[Path | None, Path | None], Overlay]
    notes: tuple[str, ...]

    @classmethod
    def of(
        cls,
        session: Session,
        target: str | None,
        projects: Iterable[Project],
        named: Sequence[Requirement],
        sweep: Sweep | None = None,
    ) -> "Preview":
        """Waits for the releases, which are chosen for each project's newest target."""
        plain = ProjectChecker(session, target)
        overlays: dict[tuple[Path | None, Path | None], Overlay] = {}
        notes: list[str] = []
        for project in projects:
            if (project.root, project.environment) in overlays:
                continue
            installed, python = session.packages_of(project), plain.targets(project).targets[-1]
            wanted = [each for each in named if _is_wanted(each, installed, python)]
            if sweep:
                wanted += _swept(installed, python, sweep, {package_key(each.name) for each in named}, notes)
            if wanted:
                overlay = lay_over(
                    installed, wanted, python, "oldest" if sweep == "lowest" else "newest for Python"
                )
                overlays[project.root, project.environment] = overlay
                notes += overlay.notes
                if overlay.clashes:
                    notes.append(
                        f"These stay as installed, but ask for other releases: {_listed(overlay.clashes)}."
                    )
        return cls(overlays, tuple(dict.fromkeys(notes)))

    @property
    def changes_nothing(self) -> bool:
        """As in a pull request's job that has installed the new pins. Then a plain check is what tells."""
        return not any(each.changes for each in self.overlays.values())

    def counts(self, findings: Iterable[Finding]) -> tuple[list[dict[str, object]], list[str]]:
        """A count for each package that changes, as data and as lines of text."""
        if self.changes_nothing:
            return [], ["No release differs from what is installed, so this is a plain check."]
        changes = {key: each for overlay in self.overlays.values() for key, each in overlay.changes.items()}
        wanted = {key for overlay in self.overlays.values() for key in overlay.wanted}
        found: dict[str, list[Finding]] = {}
        for finding in findings:
            found.setdefault(finding.package or "", []).append(finding)
        rows, lines = [], []
        for key in sorted(
            {*found, *(wanted & changes.keys())}, key=lambda key: (-len(found.get(key, ())), key)
        ):
            old, new = changes.get(key, ("", ""))
            label = f"{key} {f'{old} -> ' if old else ''}{new}".strip() or "Python"
            lines.append(f"{label}: {tally(found.get(key, ())).lower()}")
            severities = [each.severity for each in found.get(key, ())]
            counts = {f"{each}s": severities.count(each) for each in ("error", "warning")}
            rows.append(
                {"package": key or "python", **({"installed": old, "version": new} if new else {}), **counts}
            )
        needed = [
            f"{key} {new}" for key, (_, new) in changes.items() if key not in wanted and key not in found
        ]
        lines += [f"Brought along, with no findings: {_listed(needed)}."] if needed else []
        return rows, ["Only what the change brings is counted:", *lines]


class PreviewChecker(ProjectChecker):
    """Checks code with a preview's releases, and leaves out what a plain check finds too."""

    is_preview = True

    def __init__(self, session: Session, requested: str | None, preview: Preview, *, is_batch: bool) -> None:
        super().__init__(session, requested, is_batch=is_batch)
        self._preview, self.notes = preview, preview.notes
        self._plain = ProjectChecker(session, is_batch=is_batch)
        self._installed: dict[Path | None, Project] = {}
        """The project as it is, by the environment that takes the place of its own."""
        self._notes: list[Notes] = []

    @property
    def recipe(self) -> Recipe:
        return partial(PreviewChecker, requested=self.requested, preview=self._preview)

    def counts(self, findings: Iterable[Finding]) -> tuple[list[dict[str, object]], list[str]]:
        return self._preview.counts(findings)

    def check(
        self, project: Project, source: str, targets: Targets, kind: Kind, path: Path | None = None
    ) -> Report:
        changed = self._changed(project)
        after = super().check(changed, source, targets, kind, path)
        if not after.findings or self._preview.changes_nothing:
            return after
        # Moving to the requested Python is part of the change.
        own_targets = self._plain.targets(project).targets if self.requested else targets
        known = set(map(_identity, self._plain.check(project, source, own_targets, kind, path).findings))
        # Code that does not parse has not been previewed, and must not pass for free.
        new = (
            each for each in after.findings if _identity(each) not in known or each.symbol == "SyntaxError"
        )
        return replace(after, findings=tuple(self._with_package(each, changed) for each in new))

    def check_names(
        self, project: Project, names: list[ListedName], targets: Targets
    ) -> tuple[Report, dict[str, str]]:
        changed = self._changed(project)
        report, availability = super().check_names(changed, names, targets)
        findings = tuple(self._with_package(each, changed) for each in report.findings)
        return replace(report, findings=findings), availability

    def _changed(self, project: Project) -> Project:
        overlay = self._preview.overlays.get((project.root, project.environment))
        if not overlay or self._preview.changes_nothing:
            return project
        self._installed[Path(overlay.environment)] = project
        return overlay.over(project)

    def _upgrade(self, project: Project) -> Upgrade | None:
        installed = self._installed.get(project.environment)
        before, after = installed and self._plain._packages(installed), self._packages(project)
        if not (installed and before and after):
            return None
        # Imported late: a report that was kept needs none of this.
        from docs_index_builder import ApiUpgrade
        from python_docs_mcp_server._docsets.releases.notes import Notes

        old, new = self.session.packages_of(installed), self.session.packages_of(project)
        self._notes.append(notes := Notes(old, new))
        return ApiUpgrade(before, after, notes.advice)

    def _may_keep(self, report: Report) -> bool:
        """Release notes that could not be had may add advice the next time."""
        return not (report.findings and any(each.are_lacking for each in self._notes))

    def _with_package(self, finding: Finding, project: Project) -> Finding:
        packages = self._packages(project)
        found = packages.package(finding.package or finding.symbol.partition("(")[0]) if packages else None
        return replace(finding, package=package_key(found.name if found else finding.package or ""))


def _identity(finding: Finding) -> tuple[int, str, str, bool]:
    """The start of a name may differ between releases, since objects move.

    A warning that code may fail is news, even where there was a warning of deprecation before.
    """
    return finding.line, finding.symbol.rpartition(".")[2], finding.severity, "deprecated" in finding.message


def _is_wanted(requirement: Requirement, installed: "PackageDocsets", python: str) -> bool:
    markers = {"python_version": python, "python_full_version": f"{python}.99", "extra": ""}
    try:
        if requirement.marker and not requirement.marker.evaluate(markers):
            return False
    except (ValueError, KeyError):
        raise UserError(f"The marker of {requirement.name} has no meaning here; leave it out.") from None
    # A bare name means what is installed.
    return bool(requirement.specifier) or not installed.distribution(requirement.name)


def _swept(
    installed: "PackageDocsets", python: str, sweep: Sweep, named: set[str], notes: list[str]
) -> list[Requirement]:
    """The direct dependencies whose names may be sent to the index. `notes` gets the others."""
    project, index = installed.project, installed.package_index
    ranges: dict[str, str] = {}
    # What is always needed comes first. Groups need not be installed together, so only the first counts.
    for each in project.dependencies:
        # A group's tool with no range claims no minimum, and its first release would only give noise.
        if each.applies_to(python) and (sweep == "upgrade" or each.specifier or not each.group):
            ranges.setdefault(each.name, str(each.specifier))
    if not ranges and sweep == "upgrade":
        ranges = {each.distribution.key: "" for each in installed.direct if each.distribution}
    if not ranges and not named:
        raise UserError(
            f"No dependencies were found in {project.root or 'this folder'}. Name releases with --with."
        )
    wanted, passed_over = [], []
    for key in (key for key in ranges if key not in named):
        copy = installed.environment and installed.environment.distribution(key)
        is_private = index.indexes.is_pypi and not index.is_public(key, copy.version if copy else "")
        if (
            (is_private and key not in index.indexes.pinned)
            or index.is_from_elsewhere(key)
            or (copy and copy.is_editable)
        ):
            passed_over.append(key)
        else:
            wanted.append(
                named_release(f"{key}{ranges[key] if sweep == 'lowest' and ranges[key] else '@latest'}")
            )
    if passed_over:
        how = f"--with {passed_over[0]}{'@latest' if sweep == 'upgrade' else '==VERSION'}"
        notes.append(f"Passed over, as not known to be public: {', '.join(passed_over)}. Ask with {how}.")
    return wanted


def _listed(items: Sequence[str]) -> str:
    return listed(items, _MAX_NAMED, "; ")
