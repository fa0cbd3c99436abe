"""The folders in which an environment's packages are installed."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from docs_index_core import Version

_SITE_DIRECTORY = re.compile(r"""addsitedir\(r?["']([^"']+)["']\)""")
_VERSIONED = ("lib/python3*/*-packages", "lib64/python3*/*-packages", "lib/pypy3*/*-packages")
_LAYOUTS = (
    *(f"local/{pattern}" for pattern in _VERSIONED),  # Debian's pip installs here, ahead of apt's folder.
    *_VERSIONED,
    "[Ll]ib/site-packages",
)


def site_folders(prefix: Path, python: str | None = None) -> tuple[Path, ...]:
    """In the order of import. Of several Pythons under one prefix, `python` counts, or else the newest."""
    settings = _venv_settings(prefix)
    found = _own_folders(prefix, python or settings.get("version_info") or settings.get("version"))
    if settings.get("include-system-site-packages", "").lower() == "true" and "home" in settings:
        home = Path(settings["home"])
        version = next(filter(None, map(_version_of, found)), python)
        found += _own_folders(home.parent if home.name == "bin" else home, version)
    # As when one environment is laid over another.
    added = (each for site in found for file in sorted(site.glob("*.pth")) for each in added_folders(file))
    found += [folder for folder in added if os.path.isdir(folder) and any(folder.glob("*.dist-info"))]  # noqa: PTH112
    # lib64 is often a link to lib.
    return tuple({folder.resolve(): None for folder in found})


def added_folders(path_file: Path) -> Iterator[Path]:
    """The folders that a `.pth` file puts on the import path. Its lines of code are read, never run."""
    for line in read_text(path_file).replace("\0", "").splitlines():
        if line.startswith(("import ", "import\t")):
            yield from map(Path, _SITE_DIRECTORY.findall(line))
        elif line.strip() and not line.startswith("#"):
            yield path_file.parent / line.rstrip().replace("\\", "/")


def _own_folders(prefix: Path, python: str | None) -> list[Path]:
    found = [folder for pattern in _LAYOUTS for folder in sorted(prefix.glob(pattern)) if folder.is_dir()]
    if not found:
        # PDM's __pypackages__/3.12/lib, or a folder of packages named directly.
        return [each for each in (prefix / "lib", prefix) if _holds_packages(each)][:1]
    versions = {version for version in map(_version_of, found) if version}
    wanted = ".".join((python or "").split(".")[:2])
    chosen = wanted if wanted in versions else max(versions, key=Version, default=None)
    return [folder for folder in found if _version_of(folder) in (None, chosen)]


def _holds_packages(folder: Path) -> bool:
    return (folder.is_dir() and folder.name.endswith("-packages")) or any(folder.glob("*.dist-info"))


def _version_of(site: Path) -> str | None:
    found = re.search(r"3\.\d+", site.parent.name)
    return found[0] if found else None


def _venv_settings(prefix: Path) -> dict[str, str]:
    lines = (line.partition("=") for line in read_text(prefix / "pyvenv.cfg").splitlines())
    return {key.strip().lower(): value.strip() for key, _, value in lines}


def read_text(path: Path, limit: int = 16 << 20) -> str:
    """A metadata file's text. Empty if it is absent, unreadable, too large or no ordinary file."""
    try:
        if not path.is_file() or path.stat().st_size > limit:
            return ""
        return path.read_text("utf-8-sig", "replace")
    except (OSError, ValueError):
        return ""
