"""The address of a package index, and which of several is asked for a package."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

from ._errors import InvalidSettingError

_PORTS = {"http": 80, "https": 443}


class Origin(NamedTuple):
    scheme: str
    host: str
    port: int | None


def origin_of(url: str) -> Origin:
    """The host is empty if `url` is no http(s) address."""
    try:
        parts = urlsplit(url)
        return Origin(parts.scheme, parts.hostname or "", parts.port or _PORTS[parts.scheme])
    except (ValueError, KeyError):
        return Origin("", "", None)


@dataclass(frozen=True)
class Index:
    """One server that speaks the simple API."""

    url: str
    """Without credentials, and with a slash at its end."""
    credentials: tuple[str, str] | None = field(default=None, repr=False)

    @classmethod
    def at(cls, url: str, credentials: tuple[str, str] | None = None) -> "Index":
        """Takes any credentials out of `url`, so that no message, log or result shows them."""
        if not origin_of(url).host or {*"?#"} & {*url} or not url.isprintable():
            raise InvalidSettingError("An index's URL must be an http(s) address with no query or fragment.")
        parts = urlsplit(url)
        if parts.username is not None and (parts.password or not credentials):
            credentials = (unquote(parts.username), unquote(parts.password or ""))
        bare = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
        return cls(f"{bare.rstrip('/')}/", credentials)

    @property
    def origin(self) -> Origin:
        return origin_of(self.url)


@dataclass(frozen=True)
class Indexes:
    """Where an install would look. A package comes from the first index that has it, as with uv."""

    default: Index
    extra: tuple[Index, ...] = ()
    """Asked before the default."""
    pinned: Mapping[str, Index] = field(default_factory=dict)
    """The only index for a package, by its normalised name."""

    def asked_for(self, name: str) -> tuple[Index, ...]:
        return (self.pinned[name],) if name in self.pinned else (*self.extra, self.default)

    @property
    def is_pypi(self) -> bool:
        """Whether a name that is asked for can reach PyPI."""
        return any(is_pypi(each.url) for each in (*self.extra, self.default))


def is_pypi(url: str) -> bool:
    return origin_of(url).host == origin_of(pypi_url()).host


@cache
def pypi_url() -> str:
    from packageurl.contrib.purl2url import get_repo_url

    return urljoin(get_repo_url("pkg:pypi/pip") or "", "/")


def netrc_credentials(url: str) -> tuple[str, str] | None:
    """What the user's netrc file has for this very host; its `default` entry is not used."""
    import netrc

    try:
        login, _, password = netrc.netrc(os.environ.get("NETRC")).hosts[origin_of(url).host]
    except (OSError, ValueError, KeyError, netrc.NetrcParseError):
        return None
    return login, password
