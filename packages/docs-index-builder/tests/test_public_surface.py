"""The export list and the README say what the package does."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import docs_index_builder

README = (Path(__file__).parents[1] / "README.md").read_text("utf-8")


def test_the_export_list_is_the_public_names_and_each_is_documented():
    assert all(getattr(docs_index_builder, name).__name__ == name for name in docs_index_builder.__all__)
    assert [name for name in docs_index_builder.__all__ if name not in README] == []


def test_importing_the_package_loads_none_of_the_libraries_of_a_build():
    code = "import sys; from docs_index_builder import BuildError; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"lxml", "httpx", "sphobjinv", "filelock"}.intersection(loaded)


def test_the_readme_example_prints_what_it_shows(sphinx_html, tmp_path):
    (example,) = re.findall(r"```python\n(.*?)```", README, re.DOTALL)
    shutil.copytree(sphinx_html({}), tmp_path / "html")
    (tmp_path / "example.py").write_text(example)
    output = subprocess.check_output([sys.executable, "example.py"], cwd=tmp_path, text=True)
    assert output.splitlines() == re.findall(r"^# Prints: (.*)", example, re.MULTILINE)
