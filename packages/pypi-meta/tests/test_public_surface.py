"""The export list and the README say what the package does."""

import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

import pypi_meta

README = (Path(__file__).parents[1] / "README.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```python\n(.*?)```", README, re.DOTALL)


def test_the_export_list_is_the_public_names():
    loaded = {name for name in vars(pypi_meta) if not name.startswith("_")}
    assert pypi_meta.__all__ == sorted(loaded | set(pypi_meta._LAZY))
    assert all(getattr(pypi_meta, name) for name in pypi_meta.__all__)


def test_settings_are_read_without_the_libraries_of_a_request():
    code = "import sys, pypi_meta; pypi_meta.project_origins; print({'httpx', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_readme_draws_the_exception_tree():
    def branches(error, depth):
        yield depth, error.__name__
        for subclass in error.__subclasses__():
            yield from branches(subclass, depth + 1)

    drawn = [(len(indent) // 4, name) for indent, name in re.findall(r"^([│├└─ ]*)(\w+Error)", README, re.M)]
    assert drawn == list(branches(pypi_meta.PyPIMetaError, 0))


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_readme_examples_print_what_they_show(example, local_index, monkeypatch, capsys, tmp_path):
    links = {"Documentation": "https://requests.readthedocs.io"}
    local_index.publish("requests", summary="Python HTTP for Humans.", project_urls=links)
    local_index.publish("httpx")
    monkeypatch.setattr(pypi_meta, "lookup", partial(pypi_meta.lookup, base_url=local_index.url))
    local_index.list_files("idna", {"idna-3.7-py3-none-any.whl": b"a wheel", "idna-3.7.tar.gz": b"source"})
    monkeypatch.setenv("UV_DEFAULT_INDEX", f"{local_index.url}/simple")
    monkeypatch.chdir(tmp_path)
    exec(example, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^# Prints: (.*)", example, re.M)
