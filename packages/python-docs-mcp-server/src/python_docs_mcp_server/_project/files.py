"""What each kind of project file says about Python."""

import stat
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from .ranges import lowest_version
from .spelling import parse_version

MAX_FILE_BYTES = 1_000_000


@dataclass(frozen=True)
class Declaration:
    """What one file says. All fields are None when it is absent or silent about Python."""

    version: str | None = None
    supported: str | None = None
    problem: str | None = None


_NOTHING = Declaration()


def read_declaration(path: Path) -> Declaration:
    """Read one of the files in `_PARSERS`. A fault is returned as `problem`, never raised."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):  # Opening a named pipe would block.
            return _ignored(path, "not a regular file")
        if status.st_size > MAX_FILE_BYTES:
            return _ignored(path, f"larger than {MAX_FILE_BYTES:,} bytes")
        # The cache is keyed by content: an edit from 3.12 to 3.13 keeps the size, and can keep the time.
        return _parse(path, path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return _NOTHING
    except OSError as error:
        return _ignored(path, error.strerror)


@lru_cache(maxsize=16)
def _parse(path: Path, content: bytes) -> Declaration:
    try:
        return _PARSERS[path.name](content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        return _ignored(path, "not UTF-8 text; save it as UTF-8")
    except ValueError as error:
        return _ignored(path, error)


def _ignored(path: Path, cause: object) -> Declaration:
    return Declaration(problem=f"Ignored {path}: {cause}.")


def _parse_pyvenv_cfg(text: str) -> Declaration:
    pairs = (line.partition("=") for line in _lines(text))
    # venv writes `version`; uv and virtualenv write `version_info`.
    return _first_version(
        [value.strip() for key, _, value in pairs if key.strip().lower() in ("version", "version_info")]
    )


def _parse_python_version(text: str) -> Declaration:
    lines = list(_lines(text))
    if not lines:
        return _NOTHING
    if lines[0].startswith(("<", ">", "=", "~", "!")):  # uv takes a range here.
        return Declaration(lowest_version(lines[0]))
    # pyenv separates names by spaces and colons too.
    return _first_version([name for line in lines for name in line.replace(":", " ").split()])


def _parse_tool_versions(text: str) -> Declaration:
    for tool, *names in map(str.split, _lines(text)):
        if tool.lower() == "python":
            return _first_version([name.removeprefix("prefix:") for name in names])
    return _NOTHING


def _parse_pyproject(text: str) -> Declaration:
    import tomllib

    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"not valid TOML: {str(error)[:200]}") from None
    except RecursionError:
        raise ValueError("nested too deeply") from None
    for key in ("project.requires-python", "tool.poetry.dependencies.python"):
        value: object = document
        for part in key.split("."):
            value = value.get(part) if isinstance(value, dict) else None
        if isinstance(value, str):
            if value.strip():
                return Declaration(lowest_version(value), supported=" ".join(value.split()))
        elif value is not None:
            raise ValueError(f'{key} must be a string such as ">=3.11"')
    return _NOTHING


def _lines(text: str) -> Iterator[str]:
    """Yield the lines that say something, without their comments."""
    return filter(None, (line.partition("#")[0].strip() for line in text.splitlines()))


def _first_version(names: list[str]) -> Declaration:
    for name in names:
        if name == "system":  # To pyenv and asdf, whichever Python is on PATH.
            return _NOTHING
        if version := parse_version(name):
            return Declaration(version)
    raise ValueError(f"{names[0][:60]!r} is not a Python version" if names else "names no Python version")


_PARSERS: dict[str, Callable[[str], Declaration]] = {
    "pyvenv.cfg": _parse_pyvenv_cfg,
    ".python-version": _parse_python_version,
    ".tool-versions": _parse_tool_versions,
    "pyproject.toml": _parse_pyproject,
}
