"""`pyproject.toml`, with the tables that tools add to it, and a script's header (PEP 723)."""

import re
from dataclasses import replace
from itertools import takewhile
from pathlib import PurePosixPath

from ..files import NOTHING, Declaration
from .conda import read_pixi_table
from .documents import Table, find, get, grouped, load_toml, strings, supported_range, table_requirements

_RANGES = ("project.requires-python", "tool.poetry.dependencies.python")
_MANIFEST_TABLES = ("project", "tool.poetry", "tool.pixi", "tool.uv.workspace")
_GROUP_TABLES = ("project.optional-dependencies", "dependency-groups", "tool.pdm.dev-dependencies")
_DEV_LISTS = ("tool.uv.dev-dependencies", "tool.rye.dev-dependencies")
_WORKSPACES = ("tool.uv.workspace", "tool.rye.workspace", "tool.pdm.workspace")
_SOURCE_FOLDERS = (
    "tool.setuptools.package-dir.",
    "tool.setuptools.packages.find.where",
    "tool.pdm.build.package-dir",
    "tool.maturin.python-source",
    "tool.uv.build-backend.module-root",
    "tool.pytest.pythonpath",
    "tool.pytest.ini_options.pythonpath",
)
_SCRIPT_START = re.compile(r"^\ufeff?# /// script[ \t]*\r?$", re.MULTILINE)


def parse_pyproject(text: str) -> Declaration:
    document = load_toml(text)
    pixi = read_pixi_table(get(document, "tool.pixi", dict))
    ranges = (*(supported_range(find(document, key), key) for key in _RANGES), pixi)
    declared = next((each for each in ranges if each.supported or each.problem), NOTHING)
    # An extra may ask for the project's own other extras.
    itself = re.compile(rf"{re.escape(get(document, 'project.name', str))}\s*\[", re.IGNORECASE)
    requirements = (*_requirements(document), *_poetry_requirements(document), *pixi.requirements)
    return replace(
        declared,
        version=pixi.version,
        is_manifest=any(find(document, key) is not None for key in _MANIFEST_TABLES),
        requirements=tuple((group, item) for group, item in requirements if not itself.match(item)),
        includes=tuple(_includes(get(document, "tool.setuptools.dynamic", dict))),
        source_folders=tuple(_source_folders(document)),
        members=tuple(item for key in _WORKSPACES for item in strings(find(document, f"{key}.members"))),
        excluded_members=tuple(strings(find(document, "tool.uv.workspace.exclude"))),
    )


def _requirements(document: Table) -> list[tuple[str, str]]:
    found = grouped({"": find(document, "project.dependencies")})
    for key in _GROUP_TABLES:
        found += grouped(get(document, key, dict))
    for key in _DEV_LISTS:
        found += grouped({"dev": find(document, key)})
    for name, table in get(document, "tool.hatch.envs", dict).items():
        found += grouped({name: get(table, "dependencies", list) + get(table, "extra-dependencies", list)})
    return found


def _poetry_requirements(document: Table) -> list[tuple[str, str]]:
    poetry = get(document, "tool.poetry", dict)
    main = get(poetry, "dependencies", dict)
    optional = {name: value for name, value in main.items() if find(value, "optional")}
    tables = [
        ("", {name: value for name, value in main.items() if name not in optional}),
        ("optional", optional),
        ("dev", get(poetry, "dev-dependencies", dict)),
        *((name, get(group, "dependencies", dict)) for name, group in get(poetry, "group", dict).items()),
    ]
    return [(group, item) for group, table in tables for item in table_requirements(table)]


def _includes(dynamic: Table) -> list[tuple[str, str]]:
    tables = {"": find(dynamic, "dependencies"), **get(dynamic, "optional-dependencies", dict)}
    return grouped({group: find(table, "file") for group, table in tables.items()})


def _source_folders(document: Table) -> list[str]:
    hatch_packages = strings(find(document, "tool.hatch.build.targets.wheel.packages"))
    return [
        *(folder for key in _SOURCE_FOLDERS for folder in strings(find(document, key))),
        *(get(package, "from", str) for package in get(document, "tool.poetry.packages", list)),
        *(str(PurePosixPath(package).parent) for package in hatch_packages),
    ]


def parse_script(source: str) -> Declaration | None:
    """What the `# /// script` block of some code says, or None if it has none."""
    start = "# /// script" in source and _SCRIPT_START.search(source)
    if not start:
        return None
    following = source[start.end() + 1 :].split("\n")
    comments = [line.rstrip() for line in takewhile(lambda line: line.startswith("#"), following)]
    # "# ///" can occur inside a TOML string, so the last one closes the block.
    ends = [number for number, line in enumerate(comments) if line == "# ///"]
    if not ends:
        return Declaration(problem="it has no closing `# ///` line")
    try:
        document = load_toml("\n".join(line[1:].removeprefix(" ") for line in comments[: ends[-1]]))
    except ValueError as error:
        return Declaration(problem=str(error))
    declared = supported_range(document.get("requires-python"), "requires-python")
    return replace(declared, requirements=tuple(grouped({"": document.get("dependencies")})))
