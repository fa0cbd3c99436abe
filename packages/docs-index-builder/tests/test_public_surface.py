"""The export list and the README say what the package does."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import docs_index_builder

README = (Path(__file__).parents[1] / "README.md").read_text("utf-8")


def test_the_export_list_is_the_public_names_and_each_is_documented():
    assert docs_index_builder.__all__ == sorted(name for name in vars(docs_index_builder) if name[0] != "_")
    assert [name for name in docs_index_builder.__all__ if name not in README] == []


def test_the_readme_example_prints_what_it_shows(sphinx_html, tmp_path):
    (example,) = re.findall(r"```python\n(.*?)```", README, re.DOTALL)
    shutil.copytree(sphinx_html({}), tmp_path / "html")
    (tmp_path / "example.py").write_text(example)
    output = subprocess.check_output([sys.executable, "example.py"], cwd=tmp_path, text=True)
    assert output.splitlines() == re.findall(r"^# Prints: (.*)", example, re.MULTILINE)
