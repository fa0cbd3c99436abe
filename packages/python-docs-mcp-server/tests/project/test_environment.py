"""Finding the environment whose packages a project uses."""

import base64
import hashlib
import os
import sys

import pytest

from python_docs_mcp_server._project import detect_project

VENV = "version_info = 3.13.1"
CONDA = "conda-meta/python-3.13.1-h1_0_cp313.json"
MANIFEST = '[project]\nrequires-python = ">=3.10"\n'


def python_and_environment(folder):
    project = detect_project(folder)
    assert project.problems == ()
    return project.version, project.environment and project.environment.resolve()


def path_hash(path):
    return base64.urlsafe_b64encode(hashlib.sha256(path.encode()).digest()).decode()[:8]


@pytest.mark.parametrize(
    ("files", "environment", "mark"),
    [
        ({}, "repo/myenv", "pyvenv.cfg"),
        ({}, "repo/.conda", CONDA),
        ({}, "repo/env", CONDA),
        ({}, "repo/.direnv/python-3.13.1", "pyvenv.cfg"),
        ({"__pypackages__/3.9/lib/a.py": ""}, "repo/__pypackages__/3.13", "lib/a.py"),
        ({".pixi/envs/ci/conda-meta/python-3.11.0-h_0.json": ""}, "repo/.pixi/envs/default", CONDA),
        ({}, "repo/.pixi/envs/gpu", CONDA),
        ({".venv": "../elsewhere\r\n"}, "elsewhere", "pyvenv.cfg"),
        ({".venv": "shop\n"}, ".virtualenvs/shop", "pyvenv.cfg"),
        ({".pdm-python": "{home}/pdm/shop-x/bin/python"}, "pdm/shop-x", "pyvenv.cfg"),
        ({".python-version": "shop"}, ".pyenv/versions/shop", "pyvenv.cfg"),
        ({".python-version": "3.13.1/envs/shop"}, ".pyenv/versions/3.13.1/envs/shop", "pyvenv.cfg"),
        ({"mise.toml": 'env._.python.venv = "~/envs/shop"'}, "envs/shop", "pyvenv.cfg"),
        ({".mise/config.toml": 'env._.python.venv.path = "{{config_root}}/py"'}, "repo/py", "pyvenv.cfg"),
        ({"environment.yml": "name: shop\ndependencies: [python]"}, "miniforge3/envs/shop", CONDA),
        ({"environment.yml": "prefix: ./envs/a\ndependencies: [python]"}, "repo/envs/a", CONDA),
        (
            {
                "environment.yml": "name: shop\ndependencies: [a]",
                "../.conda/environments.txt": "{home}/x/shop",
            },
            "x/shop",
            CONDA,
        ),
    ],
)
def test_each_tools_environment(write, home, repo, files, environment, mark):
    write(repo, {name: text.replace("{home}", str(home)) for name, text in files.items()})
    write(home, {"repo/pyproject.toml": MANIFEST, f"{environment}/{mark}": VENV})
    assert python_and_environment(repo) == ("3.13", home / environment)


def test_poetry_uses_the_chosen_environment_or_the_newest(write, home, repo):
    name = f"shop-{path_hash(os.path.normcase(repo))}"
    write(repo, {"pyproject.toml": MANIFEST, "poetry.lock": "", "poetry.toml": 'virtualenvs.path = "~/envs"'})
    for folder, version in [(name, "3.9"), (name, "3.12"), ("shop-AAAAAAAA", "3.14")]:
        write(home, {f"envs/{folder}-py{version}/pyvenv.cfg": f"version = {version}.0"})
    assert python_and_environment(repo) == ("3.12", home / f"envs/{name}-py3.12")
    write(home, {"envs/envs.toml": f'[{name}]\nminor = "3.9"'})
    assert detect_project(repo).version == "3.9"


def test_pipenv_names_its_environment_after_the_pipfile(write, home, repo, monkeypatch):
    monkeypatch.setenv("WORKON_HOME", "~/envs")
    environment = f"envs/repo-{path_hash(str(repo / 'Pipfile'))}"
    write(
        home, {"repo/Pipfile": "", f"{environment}/pyvenv.cfg": VENV, "envs/repo-AAAAAAAA/pyvenv.cfg": VENV}
    )
    assert python_and_environment(repo) == ("3.13", home / environment)


def test_uvs_setting_moves_the_environment(write, repo, monkeypatch):
    monkeypatch.setenv("UV_PROJECT_ENVIRONMENT", "build/py")
    write(
        repo, {"pyproject.toml": MANIFEST, "build/py/pyvenv.cfg": VENV, ".venv/pyvenv.cfg": "version = 3.11"}
    )
    assert python_and_environment(repo) == ("3.13", repo / "build/py")


@pytest.mark.parametrize(
    ("files", "given"),
    [
        ({"pyvenv.cfg": VENV}, ""),
        ({"pyvenv.cfg": VENV, "bin/python": ""}, "bin/python"),
        ({CONDA: ""}, ""),
        ({"lib/python3.13/site-packages/a.py": "", "lib/python3.9/a": "", "lib/python3/a": ""}, ""),
        ({"lib/python3.13/site-packages/a.py": "", "lib/python3.14/a": ""}, "lib/python3.13/site-packages"),
        ({"Lib/site-packages/a.py": "", "python3.dll": "", "python313.dll": ""}, ""),
    ],
)
def test_the_setting_comes_first(write, home, repo, monkeypatch, files, given):
    write(home / "prefix", files)
    write(repo, {".venv/pyvenv.cfg": "version = 3.11.0", ".python-version": "3.11"})
    for prefix in (home / "prefix", "~/prefix", "../prefix"):
        monkeypatch.setenv("PYTHON_DOCS_ENV", f"{prefix}/{given}")
        assert python_and_environment(repo) == ("3.13", home / "prefix")


@pytest.mark.parametrize(
    ("setting", "cause"), [("absent", "there is no folder"), (".git", "holds no Python")]
)
def test_a_setting_that_names_no_environment_is_reported(write, repo, monkeypatch, setting, cause):
    write(repo, {".venv/pyvenv.cfg": VENV})
    monkeypatch.setenv("PYTHON_DOCS_ENV", setting)
    project = detect_project(repo)
    assert project.environment == repo / ".venv"
    assert cause in project.problems[0]


def test_a_member_uses_its_workspaces_environment(write, repo):
    workspace = '[tool.uv.workspace]\nmembers = ["./libs/*"]\nexclude = ["libs/alone"]'
    write(repo, {"pyproject.toml": workspace, ".venv/pyvenv.cfg": VENV, "libs/a/.python-version": "3.11"})
    write(repo, {f"libs/{name}/pyproject.toml": MANIFEST for name in ("a", "alone")})
    assert python_and_environment(repo / "libs/a") == ("3.13", repo / ".venv")
    assert detect_project(repo / "libs/a").supported == ">=3.10"
    assert python_and_environment(repo / "libs/alone") == ("3.10", None)


@pytest.mark.parametrize(
    ("name", "content", "version", "shares"),
    [
        ("pyproject.toml", MANIFEST, "3.13", True),
        ("pyproject.toml", MANIFEST.replace("3.10", "3.14"), "3.14", False),
        (".python-version", "3.13", "3.13", True),
        (".python-version", "3.12", "3.12", False),
        ("Dockerfile", "FROM python:3.12", "3.13", True),
    ],
)
def test_an_environment_further_up_counts_if_it_suits(write, repo, name, content, version, shares):
    write(repo, {".venv/pyvenv.cfg": VENV, f"app/{name}": content})
    assert python_and_environment(repo / "app") == (version, repo / ".venv" if shares else None)


def test_what_lies_in_the_home_folder_is_not_a_projects(write, home):
    write(home, {".venv/pyvenv.cfg": VENV, ".python-version": "3.12", "shop/pyproject.toml": MANIFEST})
    assert python_and_environment(home / "shop") == ("3.10", None)


def test_an_environment_in_a_folder_of_projects_is_not_a_projects(write, home):
    write(home, {"work/oldenv/pyvenv.cfg": VENV, "work/shop/pyproject.toml": MANIFEST})
    assert python_and_environment(home / "work/shop") == ("3.10", None)


def test_the_active_environment_serves_a_project_that_has_none(write, home, repo, monkeypatch):
    write(home, {"active/pyvenv.cfg": VENV, "repo/pyproject.toml": MANIFEST})
    monkeypatch.setenv("VIRTUAL_ENV", str(home / "active"))
    assert python_and_environment(repo) == ("3.10", home / "active")


def test_the_active_environment_is_found_behind_pre_commits(write, home, repo, monkeypatch):
    write(home, {"active/pyvenv.cfg": VENV, "py_env-python3/pyvenv.cfg": "version = 3.11.0"})
    monkeypatch.setenv("VIRTUAL_ENV", str(home / "py_env-python3"))
    monkeypatch.setenv(
        "PATH", os.pathsep.join(str(home / name / "bin") for name in ("py_env-python3", "active"))
    )
    assert python_and_environment(repo) == ("3.13", home / "active")


def test_we_may_be_installed_in_the_projects_own_environment(write, repo, monkeypatch):
    write(repo, {".venv/pyvenv.cfg": VENV})
    monkeypatch.setattr(sys, "prefix", str(repo / ".venv"))
    assert python_and_environment(repo) == ("3.13", repo / ".venv")


def test_an_oddly_named_environment_beside_the_project_is_not_its_own(write, home):
    write(home, {"work/shop/pyproject.toml": MANIFEST, "work/otherenv/pyvenv.cfg": VENV})
    assert python_and_environment(home / "work/shop") == ("3.10", None)
