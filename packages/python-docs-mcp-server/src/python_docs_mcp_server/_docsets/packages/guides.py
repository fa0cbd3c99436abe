"""A package's guides: those that the user added or those downloaded for its version, and when to get them."""

import math
import re
import time
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

from docs_index_builder import is_offline
from docs_index_core import Index, Version, package_key
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._known_packages import known_packages
from python_docs_mcp_server._settings import BUILD_COMMAND, GUIDES_COMMAND

from ..cache import Cache
from ..docset import DocsIndex
from .guide_record import GuideRecord

if TYPE_CHECKING:
    from .docset import PackageDocset
    from .docsets import PackageDocsets
    from .package_index import PackageIndex

_FORGE = re.compile(
    r"https://(?:github\.com|gitlab\.com|codeberg\.org)/(?!sponsors/|orgs/)\w[\w.-]*/\w[\w.-]*"
)
_INFIX = ".guides-"
_RETRY_SECONDS_WHEN_ASKED = 60
GUIDES_SECONDS = 8
"""How long a look-up that they may answer waits for them."""


class Occasion(Enum):
    """Why guides are wanted, which decides what may be downloaded."""

    LOOK_UP = auto()
    """A search or a read concerns the package. Nobody asked for a download."""
    DEPENDENCIES = auto()
    """The `guides` command, for all direct dependencies."""
    NOTES = auto()
    """A call asked for this package's release notes."""
    NAMED = auto()
    """The `guides` command, with this package's name."""


class Guides:
    """`added_key` is the name under which the user added guides for the docset, if they did."""

    def __init__(self, docsets: "PackageDocsets", docset: "PackageDocset", added_key: str | None) -> None:
        self._docsets = docsets
        self._docset = docset
        self._added_key = added_key
        self._key = docset.distribution.key if docset.distribution else package_key(docset.name)
        self._file_name = f"{self._key}{_INFIX}{quote(docset.version[:60], safe='')}.db"
        self._command = f"{GUIDES_COMMAND} {self._key}"

    @cached_property
    def index(self) -> DocsIndex | None:
        """Added guides for this version, or else downloaded ones, or else added ones for another."""
        if self._has_fitting_added:
            return self._added
        downloaded = self.downloaded
        return downloaded if downloaded and (self._has_manual or not self._added) else self._added

    @cached_property
    def downloaded(self) -> DocsIndex | None:
        if not (index := self._docsets.open_derived(self._file_name)) or not self._fits(index):
            return None
        self._docsets.upgrade(index)
        return DocsIndex(self._docset.name, index.versions[-1], index, f"{self._key}/")

    @property
    def are_added(self) -> bool:
        return self.index is not None and self.index is self._added

    def download(self, occasion: Occasion, seconds: float = math.inf) -> str | None:
        """Starts a download if one is due and allowed, and waits. Says how far it is if time runs out."""
        is_due, is_named = self._is_under_way or self._is_due(occasion), occasion is Occasion.NAMED
        if not (is_due or is_named) or self._refusal(occasion):
            return None
        repository = known_packages().repositories.get(self._key)
        if not is_named:
            is_pypi = self._package_index(occasion).indexes.is_pypi
            return self._run(occasion, repository if is_pypi else None, seconds)
        if not repository:
            if is_due and (progress := self._run(occasion, None, seconds)):
                return progress
            repository = None if self._is_a_strangers else self._declared_repository
        return self._run(occasion, repository, seconds) if repository and not self._has_manual else None

    def shortfall(self, occasion: Occasion) -> str | None:
        """Why there are no guides, or only a README and a changelog, and where the docs are published."""
        if self._added_key and not self._added:
            return unusable_guides(self._docsets.cache.added_guides_path(self._added_key))
        if self.are_added or self._has_manual:
            return None
        name, problem = self._docset.name, self._record().problem
        if self._is_under_way:
            cause = f"{name}'s guides are on their way; call again shortly."
        elif self._is_a_strangers:
            cause = f"No guides for {name}: its files are not those of the package index's {name}."
        elif self.downloaded:
            remedy = "" if occasion is Occasion.NAMED else f"`{self._command}` looks in its repository."
            cause = f"Only {name}'s README and changelog are here. {problem or remedy}".strip()
        else:
            reason = self._refusal(occasion) or problem or f"`{self._command}` gets them."
            cause = f"No guides for {name}. {reason}"
        links = (
            url for word in ("doc", "home") for label, url in self._links.items() if word in label.lower()
        )
        return f"{cause} Its docs: {url[:200]}" if (url := next(links, None)) else cause

    @cached_property
    def _added(self) -> DocsIndex | None:
        if not (key := self._added_key) or not (index := self._docsets.open_added(key)):
            return None
        name, numbers = self._docset.name, Version(self._docset.version).numbers
        for version in reversed(index.versions):
            if numbers[: len(series := Version(version).numbers)] == series:
                return DocsIndex(name, version, index, f"{key}/")
        note = f"These guides are for {key} {index.versions[-1]}, but {self._docset.version} is installed."
        return DocsIndex(name, index.versions[-1], index, f"{key}/", note)

    @property
    def _has_fitting_added(self) -> bool:
        """Whether the user added guides for this very version."""
        return self._added is not None and not self._added.note

    @property
    def _has_manual(self) -> bool:
        return self.downloaded is not None and "has_manual" in self.downloaded.index.labels

    def _fits(self, index: Index) -> bool:
        distribution, hashes = self._docset.distribution, index.labels.get("source_hashes")
        return not distribution or hashes is None or self._record().fit(distribution, hashes)

    @property
    def _is_a_strangers(self) -> bool:
        """Whether what was downloaded is another project's of the same name."""
        return not self.downloaded and self._docsets.cache.packages.find(self._file_name) is not None

    @property
    def _is_under_way(self) -> bool:
        job = self._docsets.cache.jobs.find(self._file_name)
        return job is not None and job.is_running

    def _is_due(self, occasion: Occasion) -> bool:
        record = self._record()
        if not record.problem and self._docsets.cache.packages.find(self._file_name):
            # The user's package index may have changed.
            return occasion is Occasion.NAMED and self._is_a_strangers
        if occasion is Occasion.LOOK_UP and self._has_fitting_added:
            return False
        if occasion is Occasion.LOOK_UP or (occasion is Occasion.NOTES and record.is_sdist_empty):
            return time.time() > record.retry_at
        return record.tried_at < max(self._docsets.cache.opened_at, time.time() - _RETRY_SECONDS_WHEN_ASKED)

    def _refusal(self, occasion: Occasion) -> str | None:
        """Why nothing may be downloaded."""
        if is_offline():
            return "PYTHON_DOCS_OFFLINE forbids downloads."
        if (distribution := self._docset.distribution) and distribution.is_editable:
            return f"It is installed from a folder; `{BUILD_COMMAND} --add --from FOLDER` indexes its docs."
        package_index, remedy = self._package_index(occasion), f"`{self._command}` gets them."
        is_named = occasion in (Occasion.NOTES, Occasion.NAMED)
        try:
            if refusal := package_index.refusal(self._key):
                return f"{refusal} {remedy}"
            if not is_named and not package_index.is_public(self._key, self._docset.version):
                return f"It is not known to be public, so its name was not sent. {remedy}"
            _ = package_index.indexes
        except UserError as error:
            return str(error)
        if occasion is Occasion.LOOK_UP and self._docsets.cache.python.is_chosen_by_user():
            return f"You chose what is indexed, so nothing is downloaded unasked. {remedy}"
        return None

    def _package_index(self, occasion: Occasion) -> "PackageIndex":
        from .package_index import package_index_for

        return package_index_for(
            self._docsets.project.root, is_serving=self._shuns_project_settings(occasion)
        )

    def _shuns_project_settings(self, occasion: Occasion) -> bool:
        """A search in a stranger's checkout must not send a variable's value to an address in its files."""
        return self._docsets.cache.is_serving or occasion is Occasion.LOOK_UP

    def _run(self, occasion: Occasion, repository: str | None, seconds: float) -> str | None:
        cache = self._docsets.cache
        with cache.jobs.lock:
            job = cache.jobs.find(self._file_name) or cache.jobs.start(
                [self._file_name],
                "packages.guide_download:download_guides",
                path=cache.packages.folder / self._file_name,
                key=self._key,
                version=self._docset.version,
                repository=repository,
                root=self._docsets.project.root,
                is_serving=self._shuns_project_settings(occasion),
            )

        latest = f"Asking for {self._key}'s guides"

        def progress() -> str | None:
            nonlocal latest
            latest = self._record().progress or latest
            return latest if job.is_running else None

        unfinished = self._docsets.waiter.wait(progress, seconds)
        if job.has_failed:
            self._record().end(f"Getting them failed: {job.error_line[:200]}", may_pass=True)
        for name in ("index", "downloaded"):
            vars(self).pop(name, None)
        self._docsets.reopen(self._file_name)
        return unfinished

    def _record(self) -> GuideRecord:
        return GuideRecord.load(self._docsets.cache.packages.folder / self._file_name)

    @property
    def _declared_repository(self) -> str | None:
        return next((found[0] for url in self._links.values() if (found := _FORGE.match(url))), None)

    @property
    def _links(self) -> dict[str, str]:
        return self._docset.distribution.links if self._docset.distribution else {}


def downloaded_versions(cache: Cache, key: str) -> list[str]:
    return [
        unquote(path.stem.partition(_INFIX)[2]) for path in cache.packages.folder.glob(f"{key}{_INFIX}*.db")
    ]


def unusable_guides(path: Path) -> str:
    return f"{path} is damaged. Delete it, or add those guides again with `{BUILD_COMMAND} --from PATH`."
