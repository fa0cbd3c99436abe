"""Run Sphinx: on any project's source folder, or for the source pipeline."""

import importlib.util
import os
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from docs_index_builder._errors import NotSphinxDocsError, SourceError
from docs_index_builder._fetch.layout import docs_root, sphinx_source_folder
from docs_index_builder._fetch.process import run
from docs_index_builder._fetch.source import Report, file_errors, work_folder

# Enough for docs/source/conf.py to reach the repository's root, and one more for a monorepo.
_LINKED_LEVELS = 3
_TOO_BIG_TO_COPY = (".git", ".hg", ".tox", ".nox", "node_modules")


def build_sphinx_project(path: Path, scratch: Path, report: Report) -> Path:
    """Build a source folder with this environment's Sphinx, which runs its conf.py. Returns the HTML."""
    source = sphinx_source_folder(path)
    if source is None:
        raise NotSphinxDocsError(f"{path} is not a Sphinx source folder: it has no conf.py.")
    if importlib.util.find_spec("sphinx") is None:
        raise SourceError(
            f"{path} is a Sphinx source folder, and Sphinx is not installed. Install docs-index-builder "
            "with its `sphinx` extra (docs-index-builder[sphinx]), or build the HTML and give that folder."
        )
    report(f"Running Sphinx on {path}")
    with file_errors(f"copy {path}", scratch):
        folder = work_folder(scratch, "sphinx")
        copy = _stand_in(source.resolve(), folder / "tree", scratch.resolve())
    return run_sphinx([sys.executable], copy, folder, name=str(path))


def run_sphinx(
    python: Sequence[str | Path], source: Path, folder: Path, *, name: str, jobs: str = "1"
) -> Path:
    """Build `source` into `folder`, and return the HTML."""
    html = folder / "html"
    options = ["-b", "html", "-q", "--no-color", "-j", jobs, "-d", folder / "doctrees"]
    run(
        # -P keeps a docs folder's own sphinx.py or json.py from standing in for the real one.
        [*python, "-P", "-X", "utf8", "-m", "sphinx", *options, source, html],
        f"build {name} with Sphinx",
        cwd=source,
        timeout=None,
        env={"PYTHONDONTWRITEBYTECODE": "1", "GIT_OPTIONAL_LOCKS": "0"},
    )
    with file_errors(f"read Sphinx's output for {name}", folder):
        return docs_root(html, f"Sphinx's output for {name}")


def _stand_in(source: Path, top: Path, scratch: Path) -> Path:
    """A copy of `source` among links to its neighbours.

    Extensions such as autosummary write into the source folder, hence the copy. Projects read
    ../README.rst and import from .., hence the links.
    """
    levels = [source, *source.parents[:_LINKED_LEVELS]][::-1]
    copy = top
    for parent, child in pairwise(levels):
        copy.mkdir()
        with suppress(PermissionError):
            for neighbour in parent.iterdir():
                if neighbour != child:
                    _link(copy / neighbour.name, neighbour)
        copy /= child.name
    _copy(source, copy, scratch)
    return copy


def _copy(source: Path, copy: Path, scratch: Path) -> None:
    """Unlike copytree, this makes a read-only folder writable and leaves out `scratch`."""
    copy.mkdir()
    for entry in source.iterdir():
        target = copy / entry.name
        if entry == scratch:
            continue
        if entry.is_file():
            shutil.copyfile(entry, target)
        elif entry.is_symlink() or entry.name in _TOO_BIG_TO_COPY or (entry / "pyvenv.cfg").is_file():
            _link(target, entry)
        elif entry.is_dir():
            _copy(entry, target, scratch)


def _link(link: Path, original: Path) -> None:
    # Windows allows links only in Developer Mode. A project that needs one then fails in Sphinx's words.
    with suppress(OSError):
        link.symlink_to(original, target_is_directory=os.path.isdir(original))  # noqa: PTH112
