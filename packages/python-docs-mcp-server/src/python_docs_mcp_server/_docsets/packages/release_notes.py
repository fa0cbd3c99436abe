"""Finds the guides that hold a release's notes. Those of any later release hold them too."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from docs_index_core import Version, package_key
from python_docs_mcp_server._errors import PendingError, UserError

from ..docset import DocsIndex
from .docset import PackageDocset
from .docsets import PackageDocsets
from .guide_request import GuideRequest, Occasion
from .guides import downloaded_versions

if TYPE_CHECKING:
    import packaging.version

    from pypi_meta import File


def release_notes(
    docsets: PackageDocsets,
    name: str,
    version: str,
    seconds: float = math.inf,
    *,
    is_requirement: bool = False,
) -> DocsIndex:
    """`version` may be `2.3` or `latest`. Raises PendingError while they download, and else UserError.

    `is_requirement` says that the caller means the package index's package, whatever is installed.
    """
    docset = docsets.find(name)
    # A private package may share its name with a stranger's, whose releases are not its own.
    if docset and is_requirement and not docsets.package_index.is_public(docset.key):
        docset = None
    if docset and _reaches(docset.version, version):
        return _notes_of(docset, seconds)
    if docset and not docsets.package_index.is_public(docset.key):
        remedy = f'For the package index\'s {docset.key}, pass package="{docset.key}@latest".'
        own = _notes_of(docset, seconds, remedy)
        if not docset.guides.is_verified:
            return replace(own, note=f"{own.note or ''} {remedy}".lstrip())
    name = docset.name if docset else name
    release = _release(docsets, docset, name, version)
    if not docset or release != docset.version:
        docset = PackageDocset(docsets, name, release)
    return _notes_of(docset, seconds)


def _notes_of(docset: PackageDocset, seconds: float, remedy: str = "") -> DocsIndex:
    request = GuideRequest(docset, Occasion.NOTES)
    if not docset.guides.has_fitting_added:
        if progress := request.download(seconds):
            raise PendingError(progress)
        if docset.guides.downloaded:
            return docset.guides.downloaded
    if not docset.guides.added:
        raise UserError(f"{request.shortfall()} {remedy}".rstrip())
    return docset.guides.added


def _reaches(release: str, version: str) -> bool:
    return version != "latest" and Version(release).numbers >= Version(version).numbers


def _release(docsets: PackageDocsets, installed: PackageDocset | None, name: str, version: str) -> str:
    """One that is here already, if it will do, and else the newest that the package index has."""
    key = package_key(name)
    here = sorted(downloaded_versions(docsets.cache, key), key=Version)
    if reaching := [each for each in here if _reaches(each, version)]:
        return reaching[-1]
    if not (obstacle := docsets.package_index.refusal(key)):
        import pypi_meta

        try:
            return _newest(pypi_meta.releases(key, docsets.package_index.indexes), name, version)
        except pypi_meta.UnavailableError as error:
            obstacle = str(error)
        except pypi_meta.PyPIMetaError as error:
            raise UserError(str(error)) from error
    if version == "latest" and (known := [*here, *([installed.version] if installed else [])]):
        return max(known, key=Version)
    raise UserError(f"The notes of {name[:80]} {version[:40]} are not here. {obstacle}")


def _newest(releases: "Mapping[packaging.version.Version, Sequence[File]]", name: str, version: str) -> str:
    """A pre-release or a withdrawn one is taken only if no other reaches `version`."""
    usable = [each for each, files in releases.items() if not all(file.is_yanked for file in files)]
    best = max(usable or releases, key=lambda each: (not each.is_prerelease, each))
    for newest in map(str, (best, max(releases))):
        if version == "latest" or _reaches(newest, version):
            return newest
    raise UserError(f"{name} has no release {version[:40]}; its newest is {max(releases)}.")
