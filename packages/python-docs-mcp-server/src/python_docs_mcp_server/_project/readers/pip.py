"""Requirements files, Pipenv's Pipfile, and `pylock.toml`."""

import re
from dataclasses import replace

from ..files import NOTHING, Declaration
from .documents import find, first_version, load_toml, requested_range, strings, table_requirements

_INCLUDE = re.compile(r"(?:-r|--requirement)[\s=]*(.+)")
_EGG = re.compile(r"[#&]egg=([\w.-]+)")
_COMMENT = re.compile(r"(?:^|\s)#")
# pip-compile and uv write under each pin what asked for it: a package, or one of the project's files.
_VIA = re.compile(r"#\s+via\b")
_VIA_PROJECT = re.compile(r"\s-r\s|(?:pyproject\.toml|setup\.py|setup\.cfg)\b")
_PIPFILE_SETTINGS = ("source", "requires", "pipenv", "scripts", "pipfile")
_PIPFILE_GROUPS = {"packages": "", "dev-packages": "dev"}


def parse_requirements(text: str) -> Declaration:
    requirements: list[tuple[str, str]] = []
    includes: list[tuple[str, str]] = []
    for line, comments in _entries(text):
        if include := _INCLUDE.fullmatch(line):
            includes.append(("", include[1].strip("'\"")))
        elif _VIA.search(comments) and not _VIA_PROJECT.search(comments):
            continue
        elif egg := _EGG.search(line):
            requirements.append(("", egg[1]))
        elif not line.startswith("-"):
            requirements.append(("", line.partition(" --")[0].strip()))
    return Declaration(requirements=tuple(requirements), includes=tuple(includes))


def _entries(text: str) -> list[tuple[str, str]]:
    """Each line that says something, with the comments at its end and indented below it."""
    entries: list[list[str]] = []
    for line in re.sub(r"\\\n", " ", text).splitlines():
        content = _COMMENT.split(line, maxsplit=1)[0]
        if content.strip():
            entries.append([content.strip(), line[len(content) :]])
        elif entries and line[:1].isspace():
            entries[-1].append(line)
    return [(content, " ".join(comments)) for content, *comments in entries]


def parse_pipfile(text: str) -> Declaration:
    document = load_toml(text)
    names = strings(
        [find(document, "requires.python_full_version"), find(document, "requires.python_version")]
    )
    if not names:
        declared = NOTHING
    elif names[0].lstrip().startswith(("<", ">", "=", "~", "!", "*")):
        declared = requested_range(names[0])
    else:
        declared = first_version(names)
    requirements = [
        (_PIPFILE_GROUPS.get(category, category), item)
        for category, table in document.items()
        if category not in _PIPFILE_SETTINGS and isinstance(table, dict)
        for item in table_requirements(table)
    ]
    return replace(declared, is_manifest=True, requirements=tuple(requirements))


def parse_pylock(text: str) -> Declaration:
    """Only the keys before the packages: a lock does not say which of those the project asked for."""
    head = re.split(
        r"""^[ \t]*+(?:\[\[? *["']?(?:packages|tool)\b|packages\s*=)""", text, maxsplit=1, flags=re.M
    )[0]
    return requested_range("".join(strings(load_toml(head).get("requires-python"))))
