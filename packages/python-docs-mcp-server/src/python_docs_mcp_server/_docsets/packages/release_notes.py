"""Finds the guides that hold a release's notes. Those of any later release hold them too."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from docs_index_core import Version, package_key
from python_docs_mcp_server._errors import PendingError, UserError

from ..docset import DocsIndex
from .docset import PackageDocset
from .docsets import PackageDocsets
from .guides import Occasion, downloaded_versions

if TYPE_CHECKING:
    import packaging.version

    from pypi_meta import File


def release_notes(docsets: PackageDocsets, name: str, version: str, seconds: float = math.inf) -> DocsIndex:
    """`version` may be `2.3` or `latest`. Raises PendingError while they download, and else UserError."""
    docset = docsets.find(name)
    if not docset or not (_reaches(docset.version, version) or _is_users_own(docsets, docset)):
        name = docset.name if docset else name
        release = _release(docsets, docset, name, version)
        if not docset or release != docset.version:
            docset = PackageDocset(docsets, name, release, None, None)
    guides = docset.guides
    if not (guides.are_added and guides.index and not guides.index.note):
        if progress := guides.download(Occasion.NOTES, seconds):
            raise PendingError(progress)
        if guides.downloaded:
            return guides.downloaded
    if not guides.index:
        raise UserError(guides.shortfall(Occasion.NOTES))
    return guides.index


def _is_users_own(docsets: PackageDocsets, docset: PackageDocset) -> bool:
    """Guides that were added for nothing from a package index, where that name could be a stranger's."""
    is_installed = docset.distribution and not docset.distribution.is_editable
    return docset.guides.are_added and not (
        is_installed or docsets.package_index.is_public(package_key(docset.name))
    )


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
