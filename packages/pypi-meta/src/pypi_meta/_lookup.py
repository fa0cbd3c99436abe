"""From a requirement to an address, and from the answer to a `Package`."""

import threading

import httpx

from ._errors import InvalidSettingError, PackageNotFoundError
from ._fetch import Get, fetch
from ._index import Index, pypi_url
from ._metadata import read_package
from ._names import package_name
from ._package import Package


def lookup(
    requirement: str,
    *,
    base_url: str | None = None,
    timeout: float = 10.0,
    max_bytes: int = 32_000_000,
    transport: httpx.BaseTransport | None = None,
) -> Package:
    """Return what a package's latest release declares, with one request. Safe to call from any thread.

    Args:
        requirement: A name, or a requirement such as `requests[socks]>=2`, of which the name is used.
        base_url: An index that answers `BASE_URL/pypi/NAME/json`, in place of PyPI.
        timeout: Seconds for the whole request, from name resolution to the last byte.
        max_bytes: The largest answer to accept, both as sent and once decompressed.
        transport: Sends the request in place of httpx's default. It is left open.

    Raises:
        PyPIMetaError: A subclass that names the cause.
    """
    name = package_name(requirement)
    if not (0 < timeout <= threading.TIMEOUT_MAX and max_bytes > 0):
        raise InvalidSettingError("timeout and max_bytes must be positive and finite.")
    site = Index.at(pypi_url() if base_url is None else base_url)
    url = f"{site.url}pypi/{name}/json"
    page = fetch(Get(url, [site], timeout, transport), max_bytes)
    if page is None:
        raise PackageNotFoundError(f"{site.origin.host} has no package named {name!r}.")
    return read_package(page.body, metadata_url=url, page_url=f"{site.url}project/{name}/")
