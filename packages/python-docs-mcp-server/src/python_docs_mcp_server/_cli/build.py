"""`build-index`: gets Python's docs and indexes them."""

import argparse
import time
from pathlib import Path

from docs_index_builder import BuildError, DocsSource, IndexBuild, SourceError
from python_docs_mcp_server._cli.terminal import say
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._project import parse_version
from python_docs_mcp_server._settings import DEFAULT_VERSIONS
from python_docs_mcp_server._shelf import Shelf
from python_docs_mcp_server._timestamps import timestamp


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        f"By default it takes those of {', '.join(DEFAULT_VERSIONS)} that it can get. "
        "A build that fails leaves the old index as it was."
    )
    parser.add_argument(
        "--versions",
        type=_versions,
        default=[],
        metavar="3.13,3.14",
        help="get these; fail if one cannot be had",
    )
    parser.add_argument(
        "--from",
        dest="paths",
        type=Path,
        action="append",
        default=[],
        metavar="PATH",
        help="read an archive or a folder of HTML docs; may be repeated",
    )
    parser.add_argument("--add", action="store_true", help="keep the other versions in the index")
    parser.add_argument(
        "--from-source", action="store_true", help="clone CPython and run Sphinx (minutes a version)"
    )


def run(arguments: argparse.Namespace) -> int:
    if arguments.from_source and arguments.paths and not arguments.versions:
        raise UserError(
            "--from reads finished HTML and --from-source builds it. Give one, or add --versions."
        )
    started, path = time.monotonic(), Shelf().python.path
    try:
        with IndexBuild(path, say) as build:
            sources = [build.local(each) for each in arguments.paths]
            given = build.versions_of(sources) if arguments.versions else ()
            wanted = [version for version in arguments.versions if version not in given]
            sources += [build.python_docs(version, from_source=arguments.from_source) for version in wanted]
            releases = build.write(
                sources or _default_sources(build, arguments.from_source),
                add=arguments.add,
                built_at=timestamp(time.time()),
            )
    except BuildError as error:
        raise UserError(str(error)) from error
    for release in releases:
        say(f"{release.label}: from {release.source}")
    say(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB) in {time.monotonic() - started:.1f} s")
    return 0


def _default_sources(build: IndexBuild, from_source: bool) -> list[DocsSource]:
    sources: list[DocsSource] = []
    for version in DEFAULT_VERSIONS:
        try:
            sources.append(build.python_docs(version, from_source=from_source))
        except SourceError as error:
            say(f"Skipped {version}: {error}")
    if not sources:
        raise UserError("No version's docs could be had. Download an HTML archive and pass it to --from.")
    return sources


def _versions(text: str) -> list[str]:
    versions: list[str] = []
    for name in text.replace(",", " ").split() or [text]:
        version = DEFAULT_VERSIONS[-1] if name == "latest" else parse_version(name)
        if version is None:
            raise argparse.ArgumentTypeError(f"{name!r} is not a Python version; write them as 3.13,3.14")
        versions.append(version)
    return list(dict.fromkeys(versions))
