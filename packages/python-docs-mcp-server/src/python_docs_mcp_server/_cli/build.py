"""`build-index`: gets Python's docs, or reads any project's, and indexes them."""

import argparse
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from docs_index_builder import BuildError, DocsSource, IndexBuild, is_python
from docs_index_core import Docs, Index, IndexFileError, Release, Version, package_key
from python_docs_mcp_server._cli.terminal import say
from python_docs_mcp_server._docsets import Cache
from python_docs_mcp_server._docsets.python.build import PythonBuild, changing_python_index
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._project import parse_version
from python_docs_mcp_server._settings import DEFAULT_VERSIONS
from python_docs_mcp_server._timestamps import timestamp

_SQLITE_MAGIC = b"SQLite format 3\0"


@dataclass
class _Given:
    """One project's docs, from `--from`."""

    sources: list[DocsSource] = field(default_factory=list)
    docs: list[Docs] = field(default_factory=list)
    """Those that came as an index."""
    versions: set[str] = field(default_factory=set)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        f"By default it takes those of {', '.join(DEFAULT_VERSIONS)} that it can get, and keeps every "
        "version that the index has. A build that fails leaves the old index as it was."
    )
    parser.add_argument(
        "--versions",
        type=_versions,
        default=[],
        metavar="3.13,3.14",
        help="index exactly these; fail if one cannot be had",
    )
    parser.add_argument(
        "--from",
        dest="paths",
        action="append",
        default=[],
        metavar="PATH",
        help="read any project's docs: HTML, reST or Markdown, in a folder or an archive, or an index",
    )
    parser.add_argument("--add", action="store_true", help="keep the other versions in the index")
    parser.add_argument(
        "--package", metavar="NAME", help="the package that the --from docs are about; default: their title"
    )
    parser.add_argument(
        "--from-source", action="store_true", help="clone CPython and run Sphinx (minutes a version)"
    )


def run(arguments: argparse.Namespace) -> int:
    if arguments.from_source and arguments.paths and not arguments.versions:
        raise UserError("--from reads docs and --from-source builds them. Give one, or add --versions.")
    if arguments.package and not arguments.paths:
        raise UserError("--package names the docs that --from reads. Add --from PATH.")
    started, cache = time.monotonic(), Cache()
    written: list[tuple[Path, Sequence[Release]]] = []
    try:
        with changing_python_index(cache.python.path, say) as build:
            python, guides = _read_given(build.builder, list(map(Path, arguments.paths)), arguments.package)
            if python.versions or arguments.versions or not guides:
                written.append((cache.python.path, _build_python(build, python, arguments)))
            if build.set_aside:
                say(f"The index that was there is not this release's, and is kept as {build.set_aside}")
            for name, given in guides.items():
                path = cache.added_guides_path(name)
                with IndexBuild(path, say, unpacked_by=build.builder) as builder:
                    built_at = timestamp(time.time())
                    releases = builder.write(
                        given.sources, docs=given.docs, add=arguments.add, built_at=built_at
                    )
                written.append((path, releases))
    except BuildError as error:
        raise UserError(str(error)) from error
    for path, releases in written:
        for release in releases:
            say(f"{release.label}: from {release.source}")
        say(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB) in {time.monotonic() - started:.1f} s")
    return 0


def _read_given(
    builder: IndexBuild, paths: list[Path], package: str | None
) -> tuple[_Given, dict[str, _Given]]:
    """Python's docs among `paths`, and each other project's by the name of its guides."""
    python, guides = _Given(), defaultdict[str, _Given](_Given)

    def place_for(release: Release) -> _Given:
        key = package_key(package or release.project) or "docs"
        given = python if is_python(release) and not package else guides[key]
        given.versions.add(release.version)
        return given

    for path in filter(_is_index, paths):
        for docs in _validated_docs(path):
            place_for(docs.release).docs.append(docs)
    sources = list(dict.fromkeys(builder.local(path, package or "") for path in paths if not _is_index(path)))
    for source, release in zip(sources, builder.releases_of(sources), strict=True):
        place_for(release).sources.append(source)
    return python, guides


def _is_index(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(len(_SQLITE_MAGIC)) == _SQLITE_MAGIC
    except OSError:
        return False


def _validated_docs(path: Path) -> list[Docs]:
    """Only the text is taken from an index made elsewhere; all else is derived again here."""
    try:
        with Index.open(path) as index:
            index.validate()
            return [index.export(version) for version in index.versions]
    except (IndexFileError, LookupError, TypeError, ValueError) as error:
        raise UserError(f"{path} was not added. {error} Ask for a new copy, or give its HTML.") from error


def _build_python(build: PythonBuild, given: _Given, arguments: argparse.Namespace) -> Sequence[Release]:
    if arguments.add and build.obstacle:
        raise UserError(f"Cannot add to this index. {build.obstacle} Build without --add to replace it.")
    if not given.versions and not arguments.versions:
        return _refresh(build, from_source=arguments.from_source, keeps_kind=arguments.add)
    sources = given.sources + [
        build.builder.python_docs(version, from_source=arguments.from_source)
        for version in arguments.versions
        if version not in given.versions
    ]
    before = build.contents.versions
    if arguments.add and before:
        return build.add(sources, given.docs)
    releases = build.replace(sources, given.docs)
    if dropped := [version for version in before if version not in build.contents.versions]:
        say(f"Dropped {', '.join(dropped)}; --add keeps the other versions.")
    return releases


def _refresh(build: PythonBuild, *, from_source: bool, keeps_kind: bool) -> Sequence[Release]:
    """Fetches the default versions and the index's own anew, and keeps those that cannot be had."""
    before = build.contents
    versions = sorted({*DEFAULT_VERSIONS, *before.versions, *before.lost}, key=Version)
    sources = build.fetch(versions, from_source=from_source)
    for version in versions:
        if version not in sources:
            outcome = "Not renewed" if version in before.versions else "Skipped"
            say(f"{outcome} {version}: {build.record.failures[version].reason}")
    if not sources and not build.is_repairable():
        raise UserError("No version's docs could be had. Download an HTML archive and pass it to --from.")
    if not keeps_kind:
        build.contents = before._replace(completes_itself=True)
    releases = build.add(list(sources.values()))
    if build.contents.lost:
        say(f"Lost to damage, until they can be fetched again: {', '.join(build.contents.lost)}.")
    return releases


def _versions(text: str) -> list[str]:
    versions: list[str] = []
    for name in text.replace(",", " ").split() or [text]:
        version = DEFAULT_VERSIONS[-1] if name == "latest" else parse_version(name)
        if version is None:
            raise argparse.ArgumentTypeError(f"{name!r} is not a Python version; write them as 3.13,3.14")
        versions.append(version)
    return list(dict.fromkeys(versions))
