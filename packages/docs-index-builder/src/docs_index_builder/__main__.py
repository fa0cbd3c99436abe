"""The `docs-index-builder` command."""

import argparse
import gc
import sys
from collections.abc import Sequence
from pathlib import Path

import docs_index_builder
from docs_index_builder import BuildError, __version__
from docs_index_core import Release


def main(argv: list[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    # A build makes millions of objects and almost no cycles.
    gc.disable()
    try:
        releases = arguments.run(arguments)
    except BuildError as error:
        _say(f"error: {error}")
        return 1
    except KeyboardInterrupt:
        return 130
    labels = ", ".join(release.label for release in releases)
    _say(f"Indexed {labels} in {arguments.output} ({arguments.output.stat().st_size / 1e6:.1f} MB)")
    return 0


def _build(arguments: argparse.Namespace) -> Sequence[Release]:
    return docs_index_builder.build_index(
        arguments.sources,
        arguments.output,
        add=arguments.add,
        base_url=arguments.base_url,
        project=arguments.project,
        version=arguments.release,
        run_sphinx=arguments.sphinx,
        report=_say,
    )


def _package(arguments: argparse.Namespace) -> Sequence[Release]:
    environment = docs_index_builder.Environment(arguments.env)
    distribution = environment.distribution(arguments.name)
    if distribution is None:
        raise BuildError(
            f"{arguments.name} is not installed in {environment.folder}. Install it, or name another --env."
        )
    release = docs_index_builder.index_distribution(environment, distribution, arguments.output)
    with docs_index_builder.InstalledPackages(environment, lambda _: arguments.output) as packages:
        for file, problem in packages.unread_files(distribution).items():
            _say(f"warning: {file} {problem}, and is left out")
    return [release]


def _say(line: str) -> None:
    """Project and file names come from the input, and must not steer the terminal."""
    print("".join(c if c.isprintable() or c == "\n" else "?" for c in line), file=sys.stderr, flush=True)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="docs-index-builder",
        description="Index a project's docs or an installed package for docs-index-core.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    build = commands.add_parser(
        "build", help="build an index", description="Index one or more releases of a project's docs."
    )
    build.add_argument(
        "sources",
        nargs="+",
        type=Path,
        metavar="SOURCE",
        help="Sphinx's HTML, a source distribution, a repository, or reST or Markdown; a folder, zip or tar",
    )
    build.add_argument("-o", "--output", required=True, type=Path, metavar="FILE", help="the index to write")
    build.add_argument("--add", action="store_true", help="keep the other versions that FILE holds")
    build.add_argument("--base-url", metavar="URL", help="where the pages are published; may hold {version}")
    build.add_argument("--project", default="", metavar="NAME", help="for a source that does not say")
    build.add_argument("--release", default="", metavar="VERSION", help="for a source that does not say")
    build.add_argument("--sphinx", action="store_true", help="run Sphinx, and so conf.py, on a source folder")
    build.set_defaults(run=_build)
    package = commands.add_parser(
        "package",
        help="index an installed package",
        description="Index an installed package without running it.",
    )
    package.add_argument("name", metavar="NAME", help="its distribution name or import name")
    package.add_argument(
        "-o", "--output", required=True, type=Path, metavar="FILE", help="the index to write"
    )
    package.add_argument(
        "--env",
        type=Path,
        default=Path(sys.prefix),
        metavar="FOLDER",
        help="the environment that has it (default: the one that runs this command)",
    )
    package.set_defaults(run=_package)
    return parser


if __name__ == "__main__":
    sys.exit(main())
