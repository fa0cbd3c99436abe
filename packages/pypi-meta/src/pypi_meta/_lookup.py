"""From a requirement to an address, and from the answer to a `Package`."""

import threading
from functools import cache

import httpx
from packageurl.contrib.purl2url import get_repo_url
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from ._errors import InvalidNameError, InvalidSettingError, PackageNotFoundError
from ._fetch import fetch
from ._metadata import read_package
from ._package import Package

_MAX_REQUIREMENT_CHARS = 300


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
    name = _package_name(requirement)
    if not (0 < timeout <= threading.TIMEOUT_MAX and max_bytes > 0):
        raise InvalidSettingError("timeout and max_bytes must be positive and finite.")
    base = _checked_base(_pypi_url() if base_url is None else base_url)
    # Credentials travel in a header only, so that no message, log or result shows them.
    auth = httpx.BasicAuth(base.username, base.password) if base.userinfo else None
    root = str(base.copy_with(userinfo=b"")).rstrip("/")
    url = f"{root}/pypi/{name}/json"
    body = fetch(httpx.URL(url), auth=auth, timeout=timeout, max_bytes=max_bytes, transport=transport)
    if body is None:
        raise PackageNotFoundError(f"{base.host} has no package named {name!r}.")
    return read_package(body, metadata_url=url, page_url=f"{root}/project/{name}/")


def _package_name(requirement: str) -> str:
    if len(requirement) > _MAX_REQUIREMENT_CHARS:
        raise InvalidNameError(
            f"A package's name or requirement has at most {_MAX_REQUIREMENT_CHARS} characters."
        )
    try:
        # Asking for the normalised name saves PyPI's redirect to it.
        return canonicalize_name(Requirement(requirement.strip()).name, validate=True)
    except ValueError:
        raise InvalidNameError(
            f"{requirement!r} is not a package's name or a requirement such as 'requests[socks]>=2'."
        ) from None


def _checked_base(text: str) -> httpx.URL:
    try:
        url = httpx.URL(text)
        if url.scheme in ("http", "https") and url.host and (url.port or 0) < 2**16 and not {*"?#"} & {*text}:
            return url
    except (httpx.InvalidURL, UnicodeError):
        pass
    raise InvalidSettingError("The base URL must be an http(s) address with no query or fragment.")


@cache
def _pypi_url() -> str:
    return str(httpx.URL(get_repo_url("pkg:pypi/pip") or "").join("/"))
