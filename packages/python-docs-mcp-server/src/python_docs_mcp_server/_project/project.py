"""What is known of a project."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from docs_index_core import Version

from .dependencies import Dependency, dependencies_in, read_dependencies
from .files import Grouped, ignored
from .folders import Folder, open_folder
from .modules import holds_modules, modules_in, source_folders
from .ranges import lowest_version, releases_named, versions_in
from .readers import parse_script
from .spelling import parse_version

_SCRIPT_SOURCE = "the script's header"


@dataclass(frozen=True)
class Project:
    """A project at one moment. What few calls need is read when it is first asked for."""

    version: str | None = None
    """As X.Y."""
    source: str = "none"
    """The file, environment or program that gave `version`."""
    supported: str | None = None
    """The nearest `requires-python` range, or its like, as written."""
    problems: tuple[str, ...] = ()
    """A sentence for each file that could not be read or understood, with the cause."""
    root: Path | None = None
    """The folder of the nearest manifest, or else of the repository."""
    environment: Path | None = None
    """The folder of the environment whose packages the project uses."""
    folders: tuple[Folder, ...] = field(default=(), compare=False, repr=False)
    """From where the search began up to `root`, and then the root of its workspace."""
    script_requirements: Grouped | None = None
    """Set when a script's header stands in for the project's files."""
    release: str | None = field(default=None, compare=False)
    """As X.Y.Z, if what gave `version` names a micro release."""

    @property
    def is_from_path(self) -> bool:
        """Whether nothing but the first Python on PATH gave `version`."""
        return self.source.startswith("PATH (")

    def supported_versions(self) -> tuple[str, ...]:
        """Each X.Y that `supported` allows; none when there is no range."""
        return versions_in(self.supported) if self.supported else ()

    def oldest_releases(self) -> tuple[str, ...]:
        """For each X.Y of which the project names micro releases, in a pin or its range, the oldest."""
        named = [self.release, *(releases_named(self.supported) if self.supported else ())]
        newest_first = sorted(filter(None, named), key=Version, reverse=True)
        return tuple({parse_version(release): release for release in newest_first}.values())

    def for_script(self, source: str) -> "Project":
        """The project of some code: this one, unless the code has a header of its own (PEP 723)."""
        if not (header := parse_script(source)):
            return self
        if header.problem:
            return replace(self, problems=(*self.problems, ignored(_SCRIPT_SOURCE, header.problem)))
        script = replace(self, script_requirements=header.requirements)
        if not header.supported:
            return script
        if self.version not in versions_in(header.supported):
            version = lowest_version(header.supported)
            script = replace(script, version=version, release=None, source=_SCRIPT_SOURCE)
        return replace(script, supported=header.supported, problems=())

    @property
    def dependencies(self) -> tuple[Dependency, ...]:
        """The direct ones, with what is always needed first. A name can occur more than once."""
        return self._dependencies[0]

    @property
    def dependency_problems(self) -> tuple[str, ...]:
        """Like `problems`, for the files that were read only for `dependencies`."""
        return tuple(each for each in self._dependencies[1] if each not in self.problems)

    def unmet_requirement(self, name: str, installed_version: str) -> Dependency | None:
        """The requirement that rules out this version of a distribution, whose `name` is normalised."""
        asked = [each for each in self.dependencies if each.name == name and each.applies_to(self.version)]
        unmet = [each for each in asked if not each.allows(installed_version)]
        # Groups need not be installed together, so a version that suits one of them is fair.
        return unmet[0] if unmet and (not unmet[0].group or len(unmet) == len(asked)) else None

    @cached_property
    def own_modules(self) -> frozenset[str]:
        """The top-level names of its modules and regular packages."""
        return frozenset().union(*map(modules_in, self.source_folders))

    def has_namespace_package(self, name: str) -> bool:
        """Python imports such a folder only if no module of that name is installed or standard."""
        return name.isidentifier() and any(holds_modules(folder / name) for folder in self.source_folders)

    @cached_property
    def _dependencies(self) -> tuple[tuple[Dependency, ...], tuple[str, ...]]:
        if self.script_requirements is not None:
            return dependencies_in(self.script_requirements, Path(_SCRIPT_SOURCE)), ()
        # Seen from the root of a workspace, the project is all of it; seen from a member, it is that member.
        is_workspace = any(folder.path == self.root and folder.workspace for folder in self.folders)
        return read_dependencies((*self.folders, *self._members) if is_workspace else self.folders)

    @cached_property
    def source_folders(self) -> list[Path]:
        """Where its absolute imports are looked for."""
        return source_folders(self.folders[0].path, (*self.folders, *self._members)) if self.folders else []

    @cached_property
    def _members(self) -> list[Folder]:
        return [open_folder(path) for path in self.folders[-1].members()] if self.folders else []
