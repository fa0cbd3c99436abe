"""Downloads python.org's archive of every known version into a folder, for PYTHON_DOCS_CORPUS."""

import argparse
import shutil
import tempfile
from pathlib import Path

from docs_index_builder._providers.cpython.sources.prebuilt import PrebuiltDocs
from python_docs_mcp_server._settings import KNOWN_VERSIONS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        official = PrebuiltDocs(Path(scratch), print, installed_folders=lambda _: (), use_apt=False)
        for version in KNOWN_VERSIONS:
            shutil.copy(official.obtain(version).path, folder)


if __name__ == "__main__":
    main()
