import os

import pytest

TOOL_VARIABLES = (
    "VIRTUAL_ENV",
    "CONDA",
    "MAMBA",
    "PYENV",
    "POETRY",
    "PIPENV",
    "WORKON",
    "UV_",
    "XDG_",
    "PYTHON_DOCS",
)


@pytest.fixture
def write():
    def write_files(folder, files):
        for name, content in files.items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    return write_files


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A home folder, in an environment that offers no Python."""
    folder = tmp_path.resolve() / "home"
    folder.mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    for name in [name for name in os.environ if name.startswith(TOOL_VARIABLES)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", "")
    return folder


@pytest.fixture
def repo(home):
    (home / "repo/.git").mkdir(parents=True)
    return home / "repo"
