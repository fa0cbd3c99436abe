"""`guides`: downloads and indexes packages' guides, and says for each what it got or why not."""

import argparse
import shutil
from pathlib import Path

from python_docs_mcp_server._cli import terminal
from python_docs_mcp_server._client import Waiter
from python_docs_mcp_server._docsets.packages.docset import PackageDocset
from python_docs_mcp_server._docsets.packages.guide_request import GuideRequest, Occasion
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._session import Session


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = f"example: {parser.prog} django pandas"
    parser.add_argument(
        "packages", nargs="*", metavar="PACKAGE", help="installed packages; default: the direct dependencies"
    )
    parser.add_argument(
        "--export",
        type=Path,
        metavar="FOLDER",
        help="also copy each index there, for `build-index --add --from` on a machine with no network",
    )


def run(arguments: argparse.Namespace) -> int:
    occasion = Occasion.NAMED if arguments.packages else Occasion.DEPENDENCIES
    with Session(waiter=Waiter(terminal.say)) as session:
        packages = session.packages
        if absent := [name for name in arguments.packages if not packages.distribution(name)]:
            raise UserError(" ".join(map(packages.absence_note, absent)))
        docsets = list(dict.fromkeys(filter(None, map(packages.find, arguments.packages)))) or packages.direct
        if not docsets:
            raise UserError(
                "No installed dependency was found. Run this in a project that has an environment."
            )
        for docset, following in zip(docsets, [*docsets[1:], None], strict=True):
            if following and occasion is Occasion.DEPENDENCIES:  # Two at a time.
                GuideRequest(following, occasion).download(0)
            GuideRequest(docset, occasion).download()
            terminal.write_markdown(_outcome(docset, occasion))
            if arguments.export and (guides := docset.guides.index):
                _export(guides.index.path, arguments.export)
        has_guides = [docset.guides.index is not None for docset in docsets]
    return 0 if (all(has_guides) if arguments.packages else any(has_guides)) else 1


def _outcome(docset: PackageDocset, occasion: Occasion) -> str:
    parts = [f"{docset.name} {docset.version}:"]
    if guides := docset.guides.index:
        pages = guides.index.counts(guides.version)["pages"]
        parts += [f"{pages} page{'s' * (pages != 1)}, from {guides.source}.", guides.note]
    return " ".join(filter(None, [*parts, GuideRequest(docset, occasion).shortfall()]))


def _export(index: Path, folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(index, folder)
    except OSError as error:
        raise UserError(
            f"Cannot copy to {folder}: {error.strerror}. Name a folder that can be written."
        ) from error
