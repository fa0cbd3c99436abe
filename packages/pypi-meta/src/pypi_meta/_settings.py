"""Which indexes pip's and uv's settings name."""

import configparser
import os
import re
import sys
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import platformdirs
from packaging.utils import canonicalize_name

from ._errors import InvalidSettingError
from ._index import Index, Indexes, netrc_credentials, pypi_url

_WINDOWS = sys.platform == "win32"
_INDEX_OPTION = re.compile(r"^\s*(-i|--index-url|--extra-index-url)[\s=]+['\"]?([^\s'\"]+)", re.MULTILINE)
_TRUE = ("1", "true", "yes", "on")
_PIP_KEYS = ("index-url", "extra-index-url", "no-index")
_NAMED_URL = re.compile(r"(?:([\w.-]+)=)?(.*)", re.DOTALL)


@dataclass(frozen=True)
class Setting:
    """One mention of an index."""

    url: str
    is_default: bool
    name: str = ""
    is_explicit: bool = False
    """Whether it serves only the packages that are pinned to it."""


_NO_INDEX = Setting("", is_default=True)


def configured_indexes(url: str | None = None, *, project: Path | None = None) -> Indexes:
    """Return the indexes that the user's settings name, or else PyPI. It makes no request.

    Args:
        url: A simple API that takes the place of the user's settings.
        project: A folder whose own settings are followed too. Whoever wrote its files then chooses
            where requests go.

    Raises:
        InvalidSettingError: A file cannot be read, or an address cannot be used.
    """
    own, pins = project_settings(project) if project else ([], {})
    if url:
        settings = [Setting(url, is_default=True), *own]
    else:
        settings = [*_uv_variables(), *_pip_variables(), *own, *_uv_files(), *_pip_files()]
    default = next((each for each in settings if each.is_default), None) or Setting(
        f"{pypi_url()}simple", True
    )
    if default is _NO_INDEX:
        raise InvalidSettingError("The settings of pip or uv forbid asking an index (no-index).")
    # A folder of wheels beside the index, like find-links, only adds to what the index has.
    served = [each for each in settings if each.url.lower().startswith("http")]
    extra = [_index(each) for each in served if not (each.is_default or each.is_explicit)]
    named = {each.name: each for each in reversed(settings)}
    pinned = {package: _index(named[name]) for package, name in pins.items() if name in named}
    return Indexes(_index(default), tuple(dict.fromkeys(extra)), pinned)


def _index(setting: Setting) -> Index:
    prefix = f"UV_INDEX_{re.sub('[^A-Z0-9]', '_', setting.name.upper())}"
    user, password = (os.environ.get(f"{prefix}_{part}", "") for part in ("USERNAME", "PASSWORD"))
    return Index.at(setting.url, (user, password) if user or password else netrc_credentials(setting.url))


def project_settings(folder: Path) -> tuple[list[Setting], dict[str, str]]:
    """The indexes in a project's files, and the name of the index that each pinned package comes from."""
    tools = table(read_toml(folder / "pyproject.toml"), "tool")
    settings = list(_uv_settings(read_toml(folder / "uv.toml") or table(tools, "uv")))
    for source in tables(table(tools, "poetry").get("source")):
        if "url" in source:
            priority = source.get("priority", "primary")
            is_default = priority in ("primary", "default")
            settings.append(
                Setting(str(source["url"]), is_default, str(source.get("name", "")), priority == "explicit")
            )
    pipenv_sources = tables(read_toml(folder / "Pipfile").get("source"))
    settings += [Setting(os.path.expandvars(str(each.get("url", ""))), True) for each in pipenv_sources[:1]]
    for text in requirements_texts(folder):
        for option, url in _INDEX_OPTION.findall(text):
            settings.append(Setting(os.path.expandvars(url), is_default=option != "--extra-index-url"))
    pins = {name: each.get("index") or each.get("source") for name, each in declared_sources(tools)}
    return settings, {name: index for name, index in pins.items() if isinstance(index, str)}


def declared_sources(tools: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each package of which uv's or Poetry's table says more than a version, with what it says."""
    for packages in (table(table(tools, "uv"), "sources"), table(table(tools, "poetry"), "dependencies")):
        for name, sources in packages.items():
            yield from ((canonicalize_name(name), source) for source in tables(sources))


def requirements_texts(folder: Path) -> Iterator[str]:
    for pattern in ("requirements*.txt", "requirements*.in", "requirements/*.txt"):
        yield from map(read_text, sorted(folder.glob(pattern)))


def _uv_variables() -> Iterator[Setting]:
    for variable in ("UV_DEFAULT_INDEX", "UV_INDEX_URL", "UV_INDEX", "UV_EXTRA_INDEX_URL"):
        for value in os.environ.get(variable, "").split():
            name, url = _NAMED_URL.findall(value)[0]
            yield Setting(url, variable in ("UV_DEFAULT_INDEX", "UV_INDEX_URL"), name)


def _uv_files() -> Iterator[Setting]:
    if chosen := os.environ.get("UV_CONFIG_FILE"):
        files = [Path(chosen)]
    elif os.environ.get("UV_NO_CONFIG", "").lower() in _TRUE:
        files = []
    else:
        # uv follows XDG on macOS too, and reads only the first of the system's files.
        if _WINDOWS:
            user, system = os.environ.get("APPDATA", ""), [os.environ.get("PROGRAMDATA", "")]
        else:
            user = os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"
            system = [*(os.environ.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(":"), "/etc"]
        shared = [file for folder in system if folder and (file := Path(folder, "uv/uv.toml")).is_file()]
        files = [Path(user, "uv/uv.toml"), *shared[:1]] if user else shared[:1]
    for file in files:
        yield from _uv_settings(read_toml(file))


def _uv_settings(document: dict[str, Any]) -> Iterator[Setting]:
    for each in tables(document.get("index")):
        if "url" in each and each.get("format") != "flat":
            is_default, is_explicit = bool(each.get("default")), bool(each.get("explicit"))
            yield Setting(str(each["url"]), is_default, str(each.get("name", "")), is_explicit)
    for section in (table(document, "pip"), document):
        if section.get("no-index"):
            yield _NO_INDEX
        if url := section.get("index-url"):
            yield Setting(str(url), is_default=True)
        if isinstance(urls := section.get("extra-index-url"), list):
            yield from (Setting(str(url), is_default=False) for url in urls)


def _pip_variables() -> Iterator[Setting]:
    return _pip_settings(*(os.environ.get(f"PIP_{key.upper().replace('-', '_')}", "") for key in _PIP_KEYS))


def _pip_files() -> Iterator[Setting]:
    chosen = os.environ.get("PIP_CONFIG_FILE", "")
    if chosen == os.devnull:
        return
    system = platformdirs.site_config_dir("pip", appauthor=False, multipath=True).split(os.pathsep)
    folders = [*system] if _WINDOWS else [*system, "/etc"]
    if not Path(chosen).is_file():
        legacy = Path.home() / ("pip" if _WINDOWS else ".pip")
        user = platformdirs.user_config_path("pip", appauthor=False, roaming=True)
        folders += [
            legacy,
            Path.home() / ".config/pip" if sys.platform == "darwin" and not user.is_dir() else user,
        ]
    # A later file overrides an earlier one.
    parser = configparser.RawConfigParser()
    parser.optionxform = lambda optionstr: optionstr.lower().replace("_", "-").removeprefix("--")
    for file in [*(Path(folder, "pip.ini" if _WINDOWS else "pip.conf") for folder in folders), Path(chosen)]:
        try:
            parser.read_string(read_text(file))
        except configparser.Error:  # Its message quotes the line, which may hold a password.
            raise InvalidSettingError(f"{file} is not in the form of pip's settings.") from None
    values = (
        parser.get("install", key, fallback="") or parser.get("global", key, fallback="") for key in _PIP_KEYS
    )
    yield from _pip_settings(*values)


def _pip_settings(default: str, extra: str, no_index: str) -> Iterator[Setting]:
    if no_index.lower() in _TRUE:
        yield _NO_INDEX
    yield from (Setting(url, is_default=True) for url in default.split())
    yield from (Setting(url, is_default=False) for url in extra.split())


def read_text(file: Path) -> str:
    """Empty if there is no such file."""
    try:
        return file.read_text(encoding="utf-8-sig", errors="replace") if file.is_file() else ""
    except OSError as error:
        raise InvalidSettingError(f"{file} cannot be read: {error.strerror}.") from None


def read_toml(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(file))
    except (ValueError, RecursionError) as error:
        raise InvalidSettingError(f"{file} is not valid TOML: {error}.") from None


def table(document: dict[str, Any], key: str) -> dict[str, Any]:
    return value if isinstance(value := document.get(key), dict) else {}


def tables(value: object) -> list[dict[str, Any]]:
    """A table, or the tables of an array."""
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)]
