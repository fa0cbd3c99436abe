"""The `docs-index-builder` command."""

import argparse
import gc
import sys
from pathlib import Path

from docs_index_builder import BuildError, __version__, build_index


def main(argv: list[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    # A build makes millions of objects and almost no cycles.
    gc.disable()
    try:
        releases = build_index(
            arguments.sources, arguments.output, add=arguments.add, base_url=arguments.base_url, report=_say
        )
    except BuildError as error:
        _say(f"error: {error}")
        return 1
    except KeyboardInterrupt:
        return 130
    labels = ", ".join(release.label for release in releases)
    _say(f"Indexed {labels} in {arguments.output} ({arguments.output.stat().st_size / 1e6:.1f} MB)")
    return 0


def _say(line: str) -> None:
    """Project and file names come from the input, and must not steer the terminal."""
    print("".join(c if c.isprintable() or c == "\n" else "?" for c in line), file=sys.stderr, flush=True)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="docs-index-builder", description="Index Sphinx documentation for docs-index-core."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    build = parser.add_subparsers(required=True, metavar="COMMAND").add_parser(
        "build", help="build an index", description="Index one or more releases of a Sphinx project."
    )
    build.add_argument(
        "sources",
        nargs="+",
        type=Path,
        metavar="SOURCE",
        help="a folder of Sphinx HTML, a zip or tar of one, or a source folder (needs the `sphinx` extra)",
    )
    build.add_argument("-o", "--output", required=True, type=Path, metavar="FILE", help="the index to write")
    build.add_argument("--add", action="store_true", help="keep the other versions that FILE holds")
    build.add_argument("--base-url", metavar="URL", help="where the pages are published; may hold {version}")
    return parser


if __name__ == "__main__":
    sys.exit(main())
