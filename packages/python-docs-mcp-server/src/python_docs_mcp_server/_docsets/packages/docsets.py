"""The packages of a project, as one call sees them: which docset a name means, and getting it ready."""

import math
import os
import re
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from docs_index_builder import Distribution, Environment, InstalledPackages, PackageEntry, SourceError
from docs_index_core import Index, IndexFileError, NotFoundError, listed, package_key
from python_docs_mcp_server._client import Waiter
from python_docs_mcp_server._errors import PendingError, UserError
from python_docs_mcp_server._known_packages import known_packages
from python_docs_mcp_server._project import Dependency, Project

from ..cache import Cache
from ..jobs import Job
from .docset import PackageDocset
from .environments import OpenEnvironment
from .guide_request import GUIDES_SECONDS, GuideRequest
from .guides import unusable_guides
from .store import Urgency

if TYPE_CHECKING:
    from .package_index import PackageIndex

_MAX_AT_ONCE = 64
_MAX_NAMED = 8


class Prepared(NamedTuple):
    docsets: Sequence[PackageDocset]
    note: str | None
    """Names those that are left out or not ready, and why."""


class PackageDocsets:
    def __init__(self, project: Project, cache: Cache, waiter: Waiter | None, borrowed: ExitStack) -> None:
        self.project = project
        self.cache = cache
        self.opened: OpenEnvironment | None = None
        self.waiter = waiter or Waiter(lambda _: None)
        self._borrowed = borrowed
        self._docsets: dict[tuple[Distribution | None, str | None], PackageDocset] = {}
        self._in_use: dict[Path, Index] = {}
        self._problem = "no environment was found (PYTHON_DOCS_ENV names one)"
        if project.environment:
            try:
                self.opened = cache.packages.environments.open(project.environment, project.version)
            except SourceError as error:
                self._problem = f"its environment cannot be read ({str(error).rstrip('.')})"

    @property
    def environment(self) -> Environment | None:
        return self.opened and self.opened.environment

    @property
    def api(self) -> InstalledPackages | None:
        """Reads names straight from the packages' source, with no need of an index."""
        return self.opened and self.opened.api

    @cached_property
    def package_index(self) -> "PackageIndex":
        from .package_index import package_index_for  # Late: most calls download nothing.

        return package_index_for(self.project.root, is_serving=self.cache.is_serving)

    def distribution(self, name: str) -> Distribution | None:
        """By a dotted name that it provides, or by its own name in any spelling."""
        if (environment := self.environment) is None:
            return None
        return environment.owner(name) or environment.distribution(name)

    def find(self, name: str) -> PackageDocset | None:
        """By any name of its distribution, or the one that its guides were added under."""
        return self._docset(self._as_it_is_now(name), name)

    def holding(self, slug: str) -> PackageDocset | None:
        """The docset that a dotted name, a guide's slug or a URL belongs to."""
        if "://" in slug:
            for key in self._added_keys:
                releases = index.releases if (index := self.open_added(key)) else ()
                if slug.startswith(tuple(each.base_url for each in releases if each.base_url)):
                    return self.find(key)
            return None
        first = re.split(r"[./]", slug)[0]
        docset = self._docset(self._as_it_is_now(first if "/" in slug else slug), first)
        if not docset and self.added_key(first):
            raise UserError(self.absence_note(first))
        return docset

    @cached_property
    def direct(self) -> list[PackageDocset]:
        """The installed direct dependencies or, with none declared, what nothing else requires."""
        if self.opened is None:
            return []
        if names := dict.fromkeys(each.name for each in self.project.dependencies):
            installed = {each.key: each for each in self.opened.environment.distributions()}
            found = [installed[name] for name in names if name in installed]
        else:
            own = self.project.own_modules
            found = [each for each in self.opened.top_level if own.isdisjoint(each.import_names)]
        return [docset for each in found if (docset := self._docset(each, each.key))]

    @property
    def added(self) -> list[PackageDocset]:
        """Those whose guides the user added."""
        return [docset for key in self._added_keys if (docset := self._docset(self.distribution(key), key))]

    def entry(self, name: str) -> PackageEntry:
        """Any dotted name's entry, with no wait for an index. Raises NotFoundError."""
        if docset := self.find(name):
            return docset.entry(name)
        if self.api is None:
            raise NotFoundError(self.absence_note(name))
        return self.api.read(name)

    def without_alias(self, name: str) -> str:
        """`pandas.merge` for `pd.merge`, if pandas is installed and nothing is called `pd`."""
        first, dot, rest = name.partition(".")
        if not dot or self.distribution(name):
            return name
        meant = (f"{meaning}.{rest}" for meaning in known_packages().meanings(first))
        return next(filter(self.distribution, meant), name)

    def declared(self, name: str) -> Dependency | None:
        """The dependency that an import or distribution name probably means."""
        wanted, import_name = package_key(name), known_packages().import_name
        spellings = (wanted, f"py{wanted}", f"python-{wanted}", f"{wanted}-python", f"{wanted}-binary")
        declared = self.project.dependencies
        return next(
            (each for each in declared if each.name in spellings or import_name(each.name) == name), None
        )

    def absence_note(self, name: str) -> str:
        """Says that the package of this import or distribution name is not installed."""
        if (key := self.added_key(name)) and not self.open_added(key):
            return unusable_guides(self.cache.added_guides_path(key))
        where = f"it is not installed in {self.project.environment}" if self.opened else self._problem
        if dependency := self.declared(name):
            absence = f"{dependency.source.name} declares {dependency.name}, but {where}."
        elif "-" in name and self.opened:
            absence = f"{name[:80]} is not installed in {self.project.environment}."
        else:
            absence = f"{name[:80]} is not in the standard library, and {where}."
        return f'{absence} To read it all the same, pass package="{self.release_for(name)}".'

    def release_for(self, name: str) -> str:
        """How to ask for a package that is not installed, by its import or distribution name."""
        if dependency := self.declared(name):
            return f"{dependency.name}{dependency.specifier or '@latest'}"
        # Anyone could have published something under a module's name, so that is not suggested.
        return f"{known_packages().distribution_of(name) or 'NAME'}@latest"

    def start_indexing(self, docsets: Sequence[PackageDocset]) -> None:
        """Has those that lack an index indexed in the background."""
        self._build([each for each in docsets[:_MAX_AT_ONCE] if each.needs_indexing], "background")

    def prepare(self, docsets: Sequence[PackageDocset], seconds: float = math.inf) -> Prepared:
        """Has their missing indexes built, and waits for those for at most `seconds`.

        With no limit the call cannot do without them, and so is pending if its own time runs out.
        """
        wanted, left_out = docsets[:_MAX_AT_ONCE], docsets[_MAX_AT_ONCE:]
        notes = [f"Not searched unless named: {_listed(left_out)}."] if left_out else []
        named = wanted if seconds == math.inf else ()
        guides_deadline = time.monotonic() + GUIDES_SECONDS
        for each in named:
            GuideRequest(each).download(0)
        if unbuilt := [each for each in wanted if each.distribution and not each.api_index]:
            notes += self._build_and_wait(unbuilt, seconds)
        for each in named:
            GuideRequest(each).download(guides_deadline - time.monotonic())
        return Prepared(wanted, " ".join(notes) or None)

    def open_derived(self, name: str) -> Index | None:
        """An index of the store, if it is there and sound."""
        path = self.cache.packages.find(name)
        return path and self._open(path)

    def open_added(self, key: str) -> Index | None:
        """The guides that the user added under a key, if their file is sound."""
        if index := self._open(self.cache.added_guides_path(key)):
            self.upgrade(index)
        return index

    def upgrade(self, guides: Index) -> None:
        if guides.is_outdated and os.access(guides.path.parent, os.W_OK):
            self.cache.jobs.ensure("packages.indexing:upgrade", path=guides.path)

    def reopen(self, name: str) -> None:
        """Lets this call see an index of the store that has just been replaced."""
        self._in_use = {path: index for path, index in self._in_use.items() if path.name != name}

    def discard_damaged(self) -> bool:
        """Gives up each damaged index that this call has used, and says whether there was one."""
        damaged = [path for path, index in self._in_use.items() if index.verify()]
        for path in damaged:
            self._discard(path)
        return bool(damaged)

    @cached_property
    def _added_keys(self) -> list[str]:
        return self.cache.added_guides()

    def _as_it_is_now(self, name: str) -> Distribution | None:
        """A hand edit shows in a package that a call names. Looking at all of them would take too long."""
        distribution = self.distribution(name)
        if self.api and distribution and distribution.import_names:
            self.api.notice_edits(distribution.import_names[0])
        return distribution

    def _docset(self, distribution: Distribution | None, name: str) -> PackageDocset | None:
        key = self.added_key(name, distribution)
        if (distribution, key) not in self._docsets:
            if distribution:
                docset = PackageDocset(self, distribution.name, distribution.version, distribution, key)
            elif key and (index := self.open_added(key)):
                docset = PackageDocset(self, key, index.versions[-1], None, key)
            else:
                return None
            self._docsets[distribution, key] = docset
        return self._docsets[distribution, key]

    def added_key(self, name: str, distribution: Distribution | None = None) -> str | None:
        if not self._added_keys:
            return None
        spellings = [name, *((distribution.key, *distribution.import_names) if distribution else ())]
        return next((each for each in map(package_key, spellings) if each in self._added_keys), None)

    def _open(self, path: Path) -> Index | None:
        if path not in self._in_use and not self.cache.files.is_damaged(path):
            try:
                self._in_use[path] = self._borrowed.enter_context(self.cache.files[path].borrow()).index
            except IndexFileError:
                self._discard(path)
        return self._in_use.get(path)

    def _discard(self, path: Path) -> None:
        """What the store holds is made again. What the user added is theirs to delete."""
        self.cache.files.mark_damaged(path)
        if path != self.cache.added_guides_path(path.stem):
            with suppress(OSError):
                path.unlink()

    def _build(self, docsets: list[PackageDocset], urgency: Urgency) -> dict[PackageDocset, Job]:
        if not self.opened:
            return {}
        by_key = {each.distribution.key: each for each in docsets if each.distribution}
        names = {key: each.index_name for key, each in by_key.items()}
        jobs = self.cache.packages.build(self.opened, names, urgency)
        return {each: jobs[key] for key, each in by_key.items()}

    def _build_and_wait(self, docsets: list[PackageDocset], seconds: float) -> list[str]:
        """Returns a sentence for those that are still being indexed, and one for those that failed."""
        jobs = self._build(
            docsets, "named" if seconds == math.inf else "guessed" if seconds else "background"
        )

        def in_progress() -> list[PackageDocset]:
            return [each for each, job in jobs.items() if job.is_running and each.needs_indexing]

        self.waiter.wait(lambda: f"Indexing {_listed(rest)}" if (rest := in_progress()) else None, seconds)
        notes: list[str] = []
        if (waiting := in_progress()) and seconds == math.inf:
            raise PendingError(f"Indexing {_listed(waiting)}")
        if waiting:
            notes.append(f"Still being indexed, and so left out: {_listed(waiting)}. Call again shortly.")
        if failed := [each for each in jobs if each not in waiting and each.needs_indexing]:
            job = jobs[failed[0]]
            if self.opened and not job.has_failed:
                self.opened.expire()
            cause = job.error_line[:200] if job.has_failed else "Files changed meanwhile; call again."
            notes.append(f"Could not be indexed, and so left out: {_listed(failed)}. {cause}")
        return notes


def _listed(docsets: Sequence[PackageDocset]) -> str:
    return listed([each.name for each in docsets], _MAX_NAMED)
