"""Raises the revision of the index, if the code or data that derive an index have changed.

Installed programs then upgrade their indexes. With --check, it only fails if the revision must be raised.
"""

import hashlib
import re
import runpy
import sys
from pathlib import Path

PACKAGES = Path(__file__).parents[1] / "packages"
CORE = PACKAGES / "docs-index-core/src/docs_index_core"
BUILDER = PACKAGES / "docs-index-builder/src/docs_index_builder"
RECORD = CORE / "_storage/revision.py"

# What runs between a release's parsed pages and the finished index.
DERIVING = [
    *(CORE / name for name in ("_writer.py", "_model", "_storage", "_history", "_search")),
    *(
        BUILDER / name
        for name in (
            "_notes",
            "_providers/base.py",
            "_providers/cpython",
            "_providers/package",
            "_api",
            "_distributions",
            "_markup",
        )
    ),
    BUILDER / "_providers/common_hints.toml",
    BUILDER / "_providers/sphinx/provider.py",
]
NOT_DERIVING = [RECORD, BUILDER / "_providers/cpython/sources"]


def sources_digest() -> str:
    files = {
        file.relative_to(PACKAGES).as_posix(): file
        for top in DERIVING
        for file in (top, *top.rglob("*"))
        if file.suffix in (".py", ".toml", ".tsv", ".txt") and not any(map(file.is_relative_to, NOT_DERIVING))
    }
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(f"{name}\0{files[name].read_text('utf-8')}\0".encode())
    return digest.hexdigest()


def main() -> None:
    recorded, digest = runpy.run_path(str(RECORD)), sources_digest()
    if recorded["SOURCES_DIGEST"] == digest:
        return
    if "--check" in sys.argv:
        sys.exit("What derives an index has changed. Run `python scripts/raise_revision.py`.")
    revision = recorded["REVISION"] + 1
    text = re.sub(r"(?m)^REVISION = .*", f"REVISION = {revision}", RECORD.read_text("utf-8"))
    text = re.sub(r"(?m)^SOURCES_DIGEST = .*", f'SOURCES_DIGEST = "{digest}"', text)
    RECORD.write_text(text, encoding="utf-8", newline="\n")
    print(f"The revision is now {revision}.")


if __name__ == "__main__":
    main()
