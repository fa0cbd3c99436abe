"""Decides whether a package's guides may be downloaded, has that done, and says why there are none."""

import math
import re
import time
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING

from docs_index_builder import is_offline
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._known_packages import known_packages
from python_docs_mcp_server._settings import BUILD_COMMAND, GUIDES_COMMAND

from .guides import unusable_guides

if TYPE_CHECKING:
    from .docset import PackageDocset
    from .package_index import PackageIndex

_FORGE = re.compile(
    r"https://(?:github\.com|gitlab\.com|codeberg\.org)/(?!sponsors/|orgs/)\w[\w.-]*/\w[\w.-]*"
)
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


class GuideRequest:
    def __init__(self, docset: "PackageDocset", occasion: Occasion = Occasion.LOOK_UP) -> None:
        self._docset = docset
        self._occasion = occasion
        self._cache = docset.docsets.cache
        self._command = f"{GUIDES_COMMAND} {docset.key}"
        # A search in a stranger's checkout must not send a variable's value to an address in its files.
        self._shuns_project_settings = self._cache.is_serving or occasion is Occasion.LOOK_UP

    def download(self, seconds: float = math.inf) -> str | None:
        """Starts a download if one is due and allowed, and waits. Says how far it is if time runs out."""
        is_due, is_named = self._is_under_way or self._is_due(), self._occasion is Occasion.NAMED
        if not (is_due or is_named) or self._refusal():
            return None
        repository = known_packages().repositories.get(self._docset.key)
        if not is_named:
            return self._run(repository if self._package_index.indexes.is_pypi else None, seconds)
        if not repository and is_due and (progress := self._run(None, seconds)):
            return progress
        if not repository and not self._docset.guides.is_a_strangers:
            repository = next(
                (found[0] for url in self._links.values() if (found := _FORGE.match(url))), None
            )
        return self._run(repository, seconds) if repository and not self._docset.guides.has_manual else None

    def shortfall(self) -> str | None:
        """Why there are no guides, or only a README and a changelog, and where the docs are published."""
        name, guides = self._docset.name, self._docset.guides
        if self._docset.added_key and not guides.added:
            return unusable_guides(self._cache.added_guides_path(self._docset.added_key))
        if guides.added or guides.has_manual:
            return None
        if self._is_under_way:
            cause = f"{name}'s guides are on their way; call again shortly."
        elif guides.is_a_strangers:
            cause = f"No guides for {name}: its files are not those of the package index's {name}."
        elif guides.downloaded:
            remedy = "" if self._occasion is Occasion.NAMED else f"`{self._command}` looks in its repository."
            cause = f"Only {name}'s README and changelog are here. {guides.record.problem or remedy}".strip()
        else:
            reason = self._refusal() or guides.record.problem or f"`{self._command}` gets them."
            cause = f"No guides for {name}. {reason}"
        links = (
            url for word in ("doc", "home") for label, url in self._links.items() if word in label.lower()
        )
        return f"{cause} Its docs: {url[:200]}" if (url := next(links, None)) else cause

    @property
    def _is_under_way(self) -> bool:
        job = self._cache.jobs.find(self._docset.guides.file_name)
        return job is not None and job.is_running

    def _is_due(self) -> bool:
        guides, occasion = self._docset.guides, self._occasion
        if occasion is Occasion.LOOK_UP and guides.has_fitting_added:
            return False
        record = guides.record
        if not record.problem and self._cache.packages.find(guides.file_name):
            # The user's package index may have changed.
            return occasion is Occasion.NAMED and guides.is_a_strangers
        if occasion is Occasion.LOOK_UP or (occasion is Occasion.NOTES and record.is_sdist_empty):
            return time.time() > record.retry_at
        return record.tried_at < max(self._cache.opened_at, time.time() - _RETRY_SECONDS_WHEN_ASKED)

    def _refusal(self) -> str | None:
        """Why nothing may be downloaded."""
        docset, remedy = self._docset, f"`{self._command}` gets them."
        if is_offline():
            return "PYTHON_DOCS_OFFLINE forbids downloads."
        if docset.distribution and docset.distribution.is_editable:
            return f"It is installed from a folder; `{BUILD_COMMAND} --add --from FOLDER` indexes its docs."
        is_named = self._occasion in (Occasion.NOTES, Occasion.NAMED)
        try:
            if refusal := self._package_index.refusal(docset.key):
                return f"{refusal} {remedy}"
            if not is_named and not self._package_index.is_public(docset.key, docset.version):
                return f"It is not known to be public, so its name was not sent. {remedy}"
            _ = self._package_index.indexes
        except UserError as error:
            return str(error)
        if self._occasion is Occasion.LOOK_UP and self._cache.python.is_chosen_by_user():
            return f"You chose what is indexed, so nothing is downloaded unasked. {remedy}"
        return None

    @property
    def _links(self) -> dict[str, str]:
        return self._docset.distribution.links if self._docset.distribution else {}

    @cached_property
    def _package_index(self) -> "PackageIndex":
        from .package_index import package_index_for

        return package_index_for(self._docset.docsets.project.root, is_serving=self._shuns_project_settings)

    def _run(self, repository: str | None, seconds: float) -> str | None:
        docset, jobs, file_name = self._docset, self._cache.jobs, self._docset.guides.file_name
        with jobs.lock:
            job = jobs.find(file_name) or jobs.start(
                [file_name],
                "packages.guide_download:download_guides",
                path=self._cache.packages.folder / file_name,
                key=docset.key,
                version=docset.version,
                repository=repository,
                root=docset.docsets.project.root,
                is_serving=self._shuns_project_settings,
            )
        unfinished = job.wait(docset.docsets.waiter, f"Asking for {docset.key}'s guides", seconds)
        docset.docsets.reopen(file_name)
        del docset.guides
        if job.has_failed:
            docset.guides.record.end(f"Getting them failed: {job.error_line[:200]}", may_pass=True)
        return unfinished
