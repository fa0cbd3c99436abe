"""The releases of a package on which its rows' examples run, each in an environment of its own."""

import re
import shutil
import subprocess
import tomllib
from dataclasses import dataclass
from pathlib import Path

from rows import Row

from docs_index_core import Version
from python_docs_mcp_server._check.rules.rule import includes

PACKAGES = Path(__file__).with_name("packages")


@dataclass(frozen=True, slots=True)
class Release:
    version: str
    python: str
    requirements: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Package:
    """A file of `packages/`. docs/contributing/rules.md describes it."""

    releases: list[Release]
    """Oldest first."""
    since: str
    notes: list[str]
    preload: list[str]
    headings: list[str]
    guides: dict[str, str]


def read_package(module: str) -> Package:
    table = tomllib.loads((PACKAGES / f"{module}.toml").read_text(encoding="utf-8"))
    releases = [
        Release(pin.partition("==")[2], python, (pin, *others))
        for python, pin, *others in map(str.split, table["releases"])
    ]
    releases.sort(key=lambda release: Version(release.version))
    return Package(
        releases,
        table["since"],
        table.get("notes", []),
        table.get("preload", [module]),
        table.get("headings", []),
        table.get("guides", {}),
    )


def releases_for(row: Row, package: Package) -> list[Release]:
    """The newest, and those on either side of each version at which the row says that something changes."""
    ranges = [row[field] for field in ("fails", "misbehaves", "warns", "deprecated") if field in row]
    ranges += [f"{row['changes']}+"] if "changes" in row else []
    usable = [each for each in package.releases if includes(row.get("examples_run_on", "0+"), each.version)]
    states = [[includes(versions, each.version) for versions in ranges] for each in usable]
    return [
        release
        for place, release in enumerate(usable)
        if release is usable[-1]
        or states[place] != states[place + 1]
        or states[place] != states[max(place - 1, 0)]
    ]


def interpreter_for(release: Release, environments: Path) -> Path:
    """Has uv make the environment, from wheels, unless it is there."""
    folder = environments / re.sub(r"[^\w.<>]+", "-", " ".join(release.requirements) + f" {release.python}")
    python = folder / "bin/python"
    if not folder.exists():
        try:
            subprocess.run(
                ["uv", "venv", "--quiet", "--no-project", "--python", release.python, folder], check=True
            )
            install = ["uv", "pip", "install", "--quiet", "--only-binary", ":all:", "--python", python]
            subprocess.run([*install, *release.requirements], check=True)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
    return python
