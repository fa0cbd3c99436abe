"""The lookup_package_docs tool, the only one that asks PyPI."""

import os
import re
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING

import pypi_meta
from python_docs_mcp_server._docsets.packages.package_index import URL_VARIABLE
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._session import Session
from python_docs_mcp_server._settings import is_offline
from python_docs_mcp_server._tools.base import Reply, joined, present

if TYPE_CHECKING:
    from docs_index_builder import Distribution

_TRUST_BOUNDARY = "pypi-declared-metadata"


def lookup_package_docs(session: Session, *, package: str) -> Reply:
    name = package.strip()
    # PyPI holds stale backports under such names (asyncio, typing), which would mislead.
    if re.fullmatch(r"[\w.]{1,200}", name, re.ASCII) and _is_standard_in_any_version(session, name):
        return _standard_library_reply(name)
    installed = _installed(session, name)
    try:
        # PyPI knows a package by its own name, and not by the one that is imported.
        found = _lookup(installed.name if installed else name)
    except UserError as error:
        if installed is None:
            raise
        cause = "PYTHON_DOCS_OFFLINE forbids asking PyPI." if is_offline() else str(error.__cause__)
        return _reply(_installed_copy(installed), "(installed), as its author declares it", installed, cause)
    name_clash = f"{found.name} is also a standard-library name; search_docs has those docs."
    note = name_clash if _is_standard_in_any_version(session, found.name) else None
    return _reply(found, "(latest), as its author declares it on PyPI", installed, note)


def _installed(session: Session, requirement: str) -> "Distribution | None":
    if not session.project.environment:
        return None
    name = re.split(r"[^\w.-]", requirement)[0]
    environment = session.packages.environment
    return environment.distribution(name) if environment and name else None


def _installed_copy(installed: "Distribution") -> pypi_meta.Package:
    sources = pypi_meta.documentation_sources(installed.links)
    return pypi_meta.Package(
        installed.name, installed.version, installed.summary, None, sources, "installed copy"
    )


def _reply(
    found: pypi_meta.Package, origin: str, installed: "Distribution | None", note: str | None
) -> Reply:
    only_page = all(source.kind == "pypi" for source in found.sources)
    note = joined(note, "It declares no documentation, home page or source link." if only_page else None)
    data = {
        "package": found.name,
        "version": found.version,
        **present(
            installed_version=installed and installed.version,
            summary=found.summary,
            requires_python=found.requires_python,
        ),
        "metadata_source": found.metadata_url,
        "trust_boundary": _TRUST_BOUNDARY,
        "sources": [asdict(source) for source in found.sources],
        **present(note=note),
    }
    lines = [
        f"{found.name} {found.version} {origin}; not verified:",
        found.summary and f"Summary: {found.summary}",
        found.requires_python and f"Requires Python {found.requires_python}",
        *(f"{source.label}: {source.url}" for source in found.sources),
        installed and f"Installed: {installed.version}, which search_docs and get_docs serve.",
        note,
    ]
    return Reply(data, "\n".join(filter(None, lines)))


def _is_standard_in_any_version(session: Session, name: str) -> bool:
    """Whether `name` is in a module of this Python, or of any that the history covers."""
    module = name.partition(".")[0]
    if {module, module.lower()} & sys.stdlib_module_names:
        return True
    symbol = session.history.symbol(module)
    return symbol is not None and symbol.kind == "module" and bool(symbol.life.present)


def _standard_library_reply(name: str) -> Reply:
    note = (
        f'{name.partition(".")[0]} is a standard-library name: call search_docs(query="{name}"). '
        f'PyPI was not asked; for a PyPI package of the same name, pass "{name}>=0".'
    )
    data = {
        "package": name,
        "version": "",
        "metadata_source": "standard library",
        "trust_boundary": _TRUST_BOUNDARY,
        "sources": [],
        "note": note,
    }
    return Reply(data, note)


def _lookup(requirement: str) -> pypi_meta.Package:
    if is_offline():
        raise UserError(
            "PYTHON_DOCS_OFFLINE forbids asking PyPI, and the package is not installed in the project's "
            "environment. Install it, or unset that in the server's environment."
        )
    base_url = os.environ.get(URL_VARIABLE, "").strip() or None
    try:
        return pypi_meta.lookup(requirement, base_url=base_url)
    except pypi_meta.PyPIMetaError as error:
        raise UserError(joined(str(error), _remedy(error))) from error


def _remedy(error: pypi_meta.PyPIMetaError) -> str | None:
    match error:
        case pypi_meta.PackageNotFoundError():
            return "Pass the name that pip installs, which may differ from the import (PyYAML, not yaml)."
        case pypi_meta.InvalidNameError():
            return "Pass one package's name."
        case pypi_meta.RateLimitedError():
            return None  # Its message says when to try again.
        case pypi_meta.UnavailableError():
            return "Try again; if it keeps failing, check the network and HTTPS_PROXY."
        case _:
            return f"Check {URL_VARIABLE}, HTTPS_PROXY and SSL_CERT_FILE in the server's environment."
