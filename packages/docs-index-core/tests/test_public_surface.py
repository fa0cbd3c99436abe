"""The export lists and the README say what the package does."""

import inspect
import re
import shutil
from pathlib import Path

import pytest

import docs_index_core
from docs_index_core import history

README = (Path(__file__).parents[1] / "README.md").read_text("utf-8")
EXAMPLES = re.findall(r"```python\n(.*?)```", README, re.DOTALL)


@pytest.mark.parametrize("module", [docs_index_core, history])
def test_the_export_list_is_the_public_names(module):
    public = (name for name, value in vars(module).items() if name[0] != "_" and not inspect.ismodule(value))
    assert set(public) - {"TYPE_CHECKING", "on_first_use"} <= set(module.__all__)
    assert all(hasattr(module, name) for name in module.__all__)


def test_the_readme_names_every_method_and_error():
    methods = [
        name for name in vars(docs_index_core.Index) if name[0] != "_" and name not in ("path", "close")
    ]
    errors = [name for name in docs_index_core.__all__ if name.endswith("Error")]
    assert [name for name in methods + errors if name not in README] == []


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_readme_examples_print_what_they_show(example, index_path, tmp_path, monkeypatch, capsys):
    shutil.copy(index_path, tmp_path)
    monkeypatch.chdir(tmp_path)
    exec(example, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^# Prints: (.*)", example, re.MULTILINE)
