"""detect_python_version: the project's version beside what the index holds."""

import pytest

from python_docs_mcp_server._errors import UserError


def test_the_projects_version_is_the_default(call, home):
    (home / "project/pyproject.toml").write_text('[project]\nrequires-python = ">=3.11"')
    reply = call("detect_python_version")
    source = str(home / "project/.python-version")
    assert reply.data == {
        "detected_version": "3.13",
        "source": source,
        "is_default": True,
        "matched_index_version": "3.13",
        "supported": ">=3.11",
    }
    assert (
        reply.text
        == f"Python 3.13, from {source}. Supports >=3.11. Its docs are indexed and are the default."
    )


@pytest.mark.parametrize(
    ("version", "pinned", "matched", "note"),
    [
        ("3.12", "", None, "3.12 is not indexed; 3.11 serves instead."),
        ("3.13", "3.14", "3.13", 'The default is 3.14; pass version="3.13"'),
        ("3.10", "3.14", None, 'the default is 3.14; pass version="3.11" for the nearest'),
        ("3.13", "newest", "3.13", "PYTHON_DOCS_VERSION 'newest' is not a Python version"),
    ],
)
def test_another_version_serves(call, home, monkeypatch, version, pinned, matched, note):
    (home / "project/.python-version").write_text(version)
    monkeypatch.setenv("PYTHON_DOCS_VERSION", pinned)
    data, text = call("detect_python_version")
    assert (data["detected_version"], data["is_default"]) == (version, False)
    assert data.get("matched_index_version") == matched
    assert note in data["note"]
    assert note in text


def test_with_no_version_found_the_bad_file_and_the_default_are_named(call, home, monkeypatch):
    (home / "project/.python-version").write_text("api-2.0")
    for name in ("PATH", "VIRTUAL_ENV", "CONDA_PREFIX"):
        monkeypatch.setenv(name, "")
    data, text = call("detect_python_version")
    assert (data["detected_version"], data["source"], data["is_default"]) == (None, "none", False)
    assert "The default is 3.14." in text
    assert ".python-version: 'api-2.0' is not a Python version." in data["note"]


@pytest.mark.parametrize("content", [None, b"not a database"])
def test_it_answers_without_a_usable_index(call, indexed, content):
    indexed.unlink()
    if content:
        indexed.write_bytes(content)
    data, text = call("detect_python_version")
    assert (data["detected_version"], data["is_default"]) == ("3.13", False)
    assert "build-index" in text


@pytest.mark.parametrize("project_dir", ["{home}/other", "../other", "~/other", "~/other/.python-version"])
def test_another_project(call, home, project_dir):
    (home / "other").mkdir()
    (home / "other/.python-version").write_text("3.11")
    data = call("detect_python_version", project_dir=project_dir.format(home=home)).data
    assert (data["detected_version"], data["matched_index_version"], data["is_default"]) == (
        "3.11",
        "3.11",
        False,
    )


@pytest.mark.parametrize("project_dir", ["missing", "a\0b", "~nobody-at-all/x", "x" * 400], ids=range(4))
def test_a_folder_that_is_not_there_is_an_error(call, project_dir):
    with pytest.raises(UserError, match=r"cannot be opened: .* Give the absolute path"):
        call("detect_python_version", project_dir=project_dir)
