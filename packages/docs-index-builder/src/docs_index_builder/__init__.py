"""Turn any project's docs into a searchable SQLite index."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from docs_index_builder._api.comparing.summary import api_changes as api_changes
    from docs_index_builder._api.comparing.summary import member_changes as member_changes
    from docs_index_builder._api.comparing.upgrade import ApiUpgrade as ApiUpgrade
    from docs_index_builder._api.packages import InstalledPackages as InstalledPackages
    from docs_index_builder._api.reading import PackageEntry as PackageEntry
    from docs_index_builder._build import IndexBuild as IndexBuild
    from docs_index_builder._build import build_index as build_index
    from docs_index_builder._distributions.distribution import Distribution as Distribution
    from docs_index_builder._distributions.environment import Environment as Environment
    from docs_index_builder._distributions.files import UnreadableError as UnreadableError
    from docs_index_builder._distributions.wheels import unpack_wheel as unpack_wheel
    from docs_index_builder._errors import BuildError as BuildError
    from docs_index_builder._errors import NoDocsError as NoDocsError
    from docs_index_builder._errors import NotSphinxDocsError as NotSphinxDocsError
    from docs_index_builder._errors import SourceError as SourceError
    from docs_index_builder._fetch.git import clone_docs as clone_docs
    from docs_index_builder._fetch.offline import is_offline as is_offline
    from docs_index_builder._fetch.source import DocsSource as DocsSource
    from docs_index_builder._providers.cpython.advice import python_backports as python_backports
    from docs_index_builder._providers.cpython.error_messages import (
        missing_name_messages as missing_name_messages,
    )
    from docs_index_builder._providers.cpython.provider import is_python as is_python
    from docs_index_builder._providers.cpython.sources.from_source import (
        source_build_problems as source_build_problems,
    )
    from docs_index_builder._providers.cpython.standard_library import python_history as python_history
    from docs_index_builder._providers.guides.source import GuideSource as GuideSource
    from docs_index_builder._providers.guides.source import is_guide_file as is_guide_file
    from docs_index_builder._providers.package.provider import (
        index_distribution as index_distribution,
    )

__version__ = "0.3.0"

# Each name is imported at its first use, so that a look-up does not pay for the libraries of a build.
_MODULES = {
    "ApiUpgrade": "_api.comparing.upgrade",
    "BuildError": "_errors",
    "Distribution": "_distributions.distribution",
    "DocsSource": "_fetch.source",
    "Environment": "_distributions.environment",
    "GuideSource": "_providers.guides.source",
    "IndexBuild": "_build",
    "InstalledPackages": "_api.packages",
    "missing_name_messages": "_providers.cpython.error_messages",
    "NoDocsError": "_errors",
    "NotSphinxDocsError": "_errors",
    "PackageEntry": "_api.reading",
    "SourceError": "_errors",
    "UnreadableError": "_distributions.files",
    "api_changes": "_api.comparing.summary",
    "build_index": "_build",
    "clone_docs": "_fetch.git",
    "index_distribution": "_providers.package.provider",
    "is_offline": "_fetch.offline",
    "is_guide_file": "_providers.guides.source",
    "is_python": "_providers.cpython.provider",
    "member_changes": "_api.comparing.summary",
    "python_backports": "_providers.cpython.advice",
    "python_history": "_providers.cpython.standard_library",
    "source_build_problems": "_providers.cpython.sources.from_source",
    "unpack_wheel": "_distributions.wheels",
}
__all__ = sorted(_MODULES)  # pyright: ignore[reportUnsupportedDunderAll]


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
