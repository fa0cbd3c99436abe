"""The export list and the README say what the package does."""

import re
from functools import partial
from pathlib import Path

import pytest

import pypi_meta

README = (Path(__file__).parents[1] / "README.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```python\n(.*?)```", README, re.DOTALL)


def test_the_export_list_is_the_public_names():
    assert pypi_meta.__all__ == sorted(name for name in vars(pypi_meta) if not name.startswith("_"))


def test_the_readme_draws_the_exception_tree():
    def branches(error, depth):
        yield depth, error.__name__
        for subclass in error.__subclasses__():
            yield from branches(subclass, depth + 1)

    drawn = [(len(indent) // 4, name) for indent, name in re.findall(r"^([│├└─ ]*)(\w+Error)", README, re.M)]
    assert drawn == list(branches(pypi_meta.PyPIMetaError, 0))


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_readme_examples_print_what_they_show(example, local_index, monkeypatch, capsys):
    links = {"Documentation": "https://requests.readthedocs.io"}
    local_index.publish("requests", summary="Python HTTP for Humans.", project_urls=links)
    local_index.publish("httpx")
    monkeypatch.setattr(pypi_meta, "lookup", partial(pypi_meta.lookup, base_url=local_index.url))
    exec(example, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^# Prints: (.*)", example, re.M)
