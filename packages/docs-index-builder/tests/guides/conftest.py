import textwrap

import pytest

from docs_index_builder import GuideSource
from docs_index_core import CHILD_MARK


@pytest.fixture
def project(tmp_path):
    """Writes {path: text} into a project's folder, and returns the folder."""

    def write(files, name="shop-2.1.0"):
        for path, text in files.items():
            file = tmp_path / name / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode())
        return tmp_path / name

    return write


@pytest.fixture
def pages(project):
    """The entries of each page, by its slug."""

    def read(files):
        with GuideSource.open(project({"setup.py": "", **files})) as source:
            return {page.slug: page.entries for page in source.docs().pages}

    return read


@pytest.fixture
def shown(pages):
    """All the text of one page, below its title."""

    def read(suffix, text, others=None):
        title = "# T\n\n" if suffix == "md" else "T\n===\n\n"
        entries = pages({f"docs/a/page.{suffix}": title + textwrap.dedent(text), **(others or {})})["a/page"]
        whole = "\n\n".join(entry.text for entry in entries).replace(f"\n\n{CHILD_MARK}", "")
        return whole.removeprefix("# T").strip()

    return read
