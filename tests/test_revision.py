import runpy
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[1] / "scripts" / "raise_revision.py"


@pytest.fixture(scope="module")
def digests():
    script = runpy.run_path(str(SCRIPT))
    sources = script["Sources"](script["PACKAGES"])
    return lambda: {each.constant: sources.digest(each.providers) for each in script["REVISIONS"]}


@pytest.fixture(scope="module")
def unchanged(digests):
    return digests()


def test_the_revision_was_raised_after_the_last_change_to_what_derives_an_index():
    result = subprocess.run([sys.executable, SCRIPT, "--check"], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    ("file", "addition", "raised"),
    [
        ("docs_index_core/_search/labels.py", '# A comment.\n"""A docstring."""', []),
        ("docs_index_builder/_providers/common_hints.toml", "# A comment.", []),
        ("docs_index_core/_search/passages.py", "LIMIT = 1", []),
        ("docs_index_core/_search/languages/japanese.tsv", "茶\ttea", []),
        ("docs_index_builder/_providers/cpython/vocabulary/library/os.tsv", "#files\ttea", ["REVISION"]),
        ("docs_index_builder/_api/resolving/resolver.py", "LIMIT = 1", ["PACKAGE_REVISION"]),
        ("docs_index_core/_search/labels.py", "LIMIT = 1", ["REVISION", "PACKAGE_REVISION"]),
    ],
)
def test_a_change_raises_only_the_revisions_of_what_it_derives(
    digests, unchanged, monkeypatch, file, addition, raised
):
    read_text = Path.read_text

    def edited(path, *arguments):
        return read_text(path, *arguments) + (f"{addition}\n" if path.as_posix().endswith(file) else "")

    monkeypatch.setattr(Path, "read_text", edited)
    assert [name for name, digest in digests().items() if digest != unchanged[name]] == raised
