"""Where each tool keeps a project's environment.

Each function takes the file or folder that shows the tool to be in use, and yields the folders to try.
"""

import os
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from docs_index_core import Version

from ..files import expanded, names_in, read_file, read_text, real
from ..spelling import parse_version
from .conda import parse_environment_file
from .documents import Table, get, load_toml
from .version_managers import parse_mise, parse_path, parse_pdm_python, parse_python_version

_SIGNS_OF_CODE = (".py", ".ipynb", ".git", "pyproject.toml", "requirements.txt")
_CONDA_INSTALLS = (
    "~/.conda",
    "~/miniforge3",
    "~/miniconda3",
    "~/anaconda3",
    "~/mambaforge",
    "~/micromamba",
    "~/.local/share/mamba",
    "/opt/conda",
)


def itself(path: Path) -> Iterator[Path]:
    yield path


def other_name(path: Path) -> Iterator[Path]:
    """`myenv` or `.venv312`. In the home folder, or with no code beside it, it is some other project's."""
    has_code = any(name.endswith(_SIGNS_OF_CODE) for name in names_in(path.parent))
    if has_code and path.parent != real(expanded("~")):
        yield path


def dot_venv(path: Path) -> Iterator[Path]:
    """A folder, or a file with the environment's path (PEP 832) or its name in virtualenvwrapper's folder."""
    yield path
    if name := read_file(path, parse_path).environment:
        yield path.parent / expanded(name)
        yield _folder("WORKON_HOME", "~/.virtualenvs") / name
        yield _pipenv_home() / name


def uv(manifest: Path) -> Iterator[Path]:
    if setting := os.environ.get("UV_PROJECT_ENVIRONMENT"):
        yield manifest.parent / setting


def pixi(folder: Path) -> Iterator[Path]:
    yield folder / "envs/default"
    # In the home folder, `.pixi/envs` holds the tools of `pixi global`.
    if {"pixi.toml", "pyproject.toml"}.intersection(names_in(folder.parent)):
        yield from (folder / "envs" / name for name in sorted(names_in(folder / "envs")))


def by_version(folder: Path, mark: str = "") -> Iterator[Path]:
    """What `folder` holds whose name is `mark` and a version, newest first, as in `.direnv/python-3.13`."""
    names = (name for name in names_in(folder) if mark in name)
    versions = {name: parse_version(name.rpartition(mark)[2] if mark else name) for name in names}
    known = [(Version(version), name) for name, version in versions.items() if version]
    return (folder / name for _, name in sorted(known, reverse=True))


def pdm(path: Path) -> Iterator[Path]:
    declared = read_file(path, parse_pdm_python)
    if declared.environment:
        folder = (path.parent / expanded(declared.environment)).parent
        # The interpreter is in `bin` or `Scripts`, or at the top of a conda environment on Windows.
        yield from (folder.parent, folder)
    if version := parse_version(declared.version or ""):
        yield path.parent / "__pypackages__" / version


def mise(path: Path) -> Iterator[Path]:
    if name := read_file(path, parse_mise).environment:
        folders = (
            folder for folder in path.parents if folder.name not in ("conf.d", "mise", ".mise", ".config")
        )
        yield next(folders) / expanded(name)


def pyenv(path: Path) -> Iterator[Path]:
    if name := read_file(path, parse_python_version).environment:
        yield _folder("PYENV_ROOT", "~/.pyenv") / "versions" / name


def conda(path: Path) -> Iterator[Path]:
    name = read_file(path, parse_environment_file).environment
    if not name:
        return
    if Path(name).name != name:
        yield path.parent / expanded(name)
        return
    if (active := os.environ.get("CONDA_PREFIX")) and Path(active).name == name:
        yield Path(active)
    for variable in ("CONDA_ENVS_PATH", "CONDA_ENVS_DIRS"):
        folders = os.environ.get(variable, "").split(os.pathsep)
        yield from (expanded(folder) / name for folder in folders if folder)
    # conda and mamba list here each environment that they make.
    listed = _text(expanded("~/.conda/environments.txt")).splitlines()
    yield from (Path(folder) for folder in listed if Path(folder).name == name)
    installs = (os.environ.get("MAMBA_ROOT_PREFIX"), *_CONDA_INSTALLS)
    yield from (expanded(install) / "envs" / name for install in installs if install)


def pipenv(pipfile: Path) -> Iterator[Path]:
    home = _pipenv_home()
    if name := os.environ.get("PIPENV_CUSTOM_VENV_NAME"):
        yield home / name
    mark = f"-{_path_hash(str(pipfile))}"
    yield from (home / name for name in sorted(names_in(home)) if mark in name)


def poetry(lock: Path) -> Iterator[Path]:
    """`NAME-HASH-pyX.Y`: the one that `poetry env use` chose, or else the newest."""
    home = _poetry_home(lock.parent)
    mark = f"-{_path_hash(os.path.normcase(real(lock.parent)))}-py"
    choices = _settings(_text(home / "envs.toml")).items()
    chosen = (f"{name}-py{get(choice, 'minor', str)}" for name, choice in choices)
    yield from (home / name for name in chosen if mark in name)
    yield from by_version(home, mark)


def _poetry_home(project: Path) -> Path:
    import platformdirs

    folder = _folder("POETRY_CONFIG_DIR", platformdirs.user_config_dir("pypoetry", False, roaming=True))
    documents = [_settings(_text(file)) for file in (project / "poetry.toml", folder / "config.toml")]

    def configured(variable: str, key: str, default: str) -> str:
        values = (os.environ.get(variable), *(get(document, key, str) for document in documents))
        return next(filter(None, values), default)

    cache = configured("POETRY_CACHE_DIR", "cache-dir", platformdirs.user_cache_dir("pypoetry", False))
    home = configured("POETRY_VIRTUALENVS_PATH", "virtualenvs.path", "{cache-dir}/virtualenvs")
    return project / expanded(home.replace("{cache-dir}", cache))


def _pipenv_home() -> Path:
    default = (
        "~/.virtualenvs" if os.name == "nt" else f"{_folder('XDG_DATA_HOME', '~/.local/share')}/virtualenvs"
    )
    return _folder("WORKON_HOME", default)


def _path_hash(path: str) -> str:
    """What Poetry and Pipenv put in an environment's name to tell projects apart."""
    import base64
    import hashlib

    return base64.urlsafe_b64encode(hashlib.sha256(os.fsencode(path)).digest()).decode()[:8]


def _folder(variable: str, default: str) -> Path:
    return expanded(os.environ.get(variable) or default)


def _text(path: Path) -> str:
    """Of a tool's own file. If that is broken, the tool is the one to say so."""
    try:
        return read_text(path) or ""
    except ValueError:
        return ""


@lru_cache(maxsize=8)
def _settings(toml: str) -> Table:
    try:
        return load_toml(toml)
    except ValueError:
        return {}
