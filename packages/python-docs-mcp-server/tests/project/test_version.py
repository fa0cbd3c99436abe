"""Finding a project's Python in real folders."""

import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from python_docs_mcp_server._project import Project, detect_project

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs shell scripts, links or named pipes")


def requires(versions):
    return f'[project]\nrequires-python = "{versions}"\n'


def found(folder):
    """What a project says of its Python, without where it lies."""
    return replace(detect_project(folder), root=None, environment=None)


def fake_python(path, version):
    """Write a program that reports `version`, and return the file that it leaves when it runs."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'#!/bin/sh\necho ran >> "$0.ran"\necho Python {version}\n')
    path.chmod(0o755)
    return path.with_name(f"{path.name}.ran")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (".python-version", "3.12"),
        (".python-version", "# was 3.13\n\n3.12.1  # not 3.11\n3.10\n"),
        (".python-version", "\ufeff3.12\r\n3.11\r\n"),
        (".python-version", "api-2.0\nminiconda3-4.7.12\n3.12t\n"),
        (".python-version", "3.12.1 3.11.4"),
        (".python-version", "3.12.1:3.11.4"),
        (".python-version", "Python 3.12.1"),
        (".python-version", ">=3.12,<3.14"),
        (".python-version", "cpython>=3.12,<3.14"),
        (".python-version", "cp@3.12"),
        (".python-version", "cpython-3.12.3-macos-aarch64-none"),
        (".python-version", "/opt/homebrew/bin/python3.12"),
        (".python-versions", "3.12\n3.11"),
        ("mise.toml", '[tools]\nnode = "3.9"\npython = "3.12"'),
        (".mise.toml", 'tools.python = ["prefix:3.12", "3.11"]'),
        ("mise.local.toml", '[tools]\npython = {version = "3.12.1", virtualenv = ".venv"}'),
        (".config/mise/config.toml", '[tools]\n"core:python" = "3.12"'),
        (".config/mise/conf.d/python.toml", '[tools]\npython = "3.12"'),
        ("mise/config.toml", """tools.python = "{{ get_env(name='PY', default='3.12') }}\""""),
        (".pdm-python", "/usr/bin/python3.12"),
        (".pdm-python", "C:\\Python312\\python.exe"),
        ("Pipfile", '[requires]\npython_version = "3.12"'),
        ("pipfile", '[requires]\npython_full_version = "3.12.4"'),
        ("Pipfile", '[requires]\npython_version = ">=3.12"'),
        ("environment.yml", "dependencies:\r\n  - python-dateutil=2.9\r\n  - python=3.12  # or 3.11\r\n"),
        ("environment.yaml", "dependencies: ['conda-forge::python==3.12.1']"),
        ("environment-dev.yml", "dependencies:\n- python=3.12.1=h1_0_cpython"),
        ("conda.yaml", "dependencies:\n- python 3.12.* *_cpython"),
        ("env.yml", "dependencies:\n- python >=3.12, <3.14"),
        ("environment.yml", "dependencies:\n- python[version='3.12*']"),
        ("pixi.toml", '[dependencies]\npython = ">=3.12.1,<3.13"'),
        (
            "pixi.toml",
            '[feature.old.dependencies]\npython = "3.10.*"\n[dependencies]\npython.version = "3.12.*"',
        ),
        ("pixi.toml", 'environments.default = ["new"]\nfeature.new.dependencies.python = "3.12.*"'),
        ("pyproject.toml", requires(">=3.10") + '[tool.pixi.dependencies]\npython = "3.12.*"'),
        ("pylock.toml", 'lock-version = "1.0"\nrequires-python = "==3.12.*"'),
        pytest.param(
            "pylock.dev.toml", "requires-python = '>=3.12'\n" + "[[packages]]\n" * 99_999, id="lock"
        ),
        ("setup.cfg", "[options]\npython_requires =\n    >=3.12, <4  # as CI\n"),
        ("setup.cfg", "[metadata]\nname = 100%\n[options]\npython-requires: >=3.12"),
        ("setup.cfg", "[options]\rpython_requires = >=3.12\r"),
        ("setup.py", "import setuptools\nsetuptools.setup(python_requires='>=3.12')"),
        ("setup.py", "NEEDS = '~=3.12'\nmeta = {'python_requires': NEEDS}\nsetup(**meta)"),
        ("Dockerfile", "# FROM python:3.9\nFROM python:3.12-slim"),
        (
            "Dockerfile",
            "FROM python:3.11 AS a\nfrom --platform=linux/amd64 \\\n library/python:3.12.1@sha256:0",
        ),
        ("Dockerfile", 'ARG V="3.12"\nFROM python:${V}-alpine3.20 AS base\nARG V\nFROM base'),
        ("Containerfile", "FROM ubi9/python-312:latest"),
        ("Dockerfile.prod", "FROM astral/uv:python3.12-bookworm-slim"),
        (".devcontainer/Dockerfile", "FROM devcontainers/python:1-${VARIANT:-3.12}-bookworm"),
        (".venv312/pyvenv.cfg", "version = 3.12.1"),
        (".tool-versions", "nodejs 3.9.0\n# python 3.13\npython\t3.12.1 3.11.4 # both\n"),
        (".tool-versions", "python-launcher 3.1\npython prefix:3.12"),
        (".venv/pyvenv.cfg", "home = /opt/python3.13/bin\nversion = 3.12.1\n"),
        ("venv/pyvenv.cfg", "uv = 0.9.0\r\nversion_info = 3.12\r\n"),
        ("env/pyvenv.cfg", "virtualenv = 20.26.3\nversion_info = 3.12.1.final.0\n"),
        ("pyproject.toml", "\ufeff" + requires(">=3.12").replace("\n", "\r\n")),
        ("pyproject.toml", '# requires-python = ">=3.9"\n' + requires("~=3.12")),
        ("pyproject.toml", '[project]\nname = "x"\n[tool.poetry.dependencies]\npython = "^3.12"\n'),
    ],
)
def test_real_forms(write, repo, name, content):
    write(repo, {name: content})
    project = detect_project(repo)
    assert (project.version, project.source, project.problems) == ("3.12", str(repo / name), ())


def test_precedence_within_a_folder(write, repo):
    files = {
        ".venv/pyvenv.cfg": "version = 3.15.0",
        "venv/pyvenv.cfg": "version = 3.14.0",
        "env/pyvenv.cfg": "version = 3.13.0",
        ".python-version": "3.12",
        ".tool-versions": "python 3.11.0",
        "pyproject.toml": requires(">=3.10"),
    }
    write(repo, files)
    for name, minor in zip(files, range(15, 9, -1), strict=True):
        assert found(repo) == Project(f"3.{minor}", str(repo / name), ">=3.10")
        (repo / name).unlink()
    assert found(repo) == Project()


def test_the_nearest_folder_wins_and_the_range_may_lie_further_up(write, repo):
    write(repo, {".venv/pyvenv.cfg": "version = 3.14.0", "pyproject.toml": requires(">=3.10")})
    write(
        repo, {"app/.tool-versions": "python 3.12.1", "app/pyproject.toml": "[tool.ruff]", "app/src/x.py": ""}
    )
    assert found(repo / "app/src") == Project("3.12", str(repo / "app/.tool-versions"), ">=3.10")


def test_the_walk_ends_at_the_repository_or_the_home_folder(write, home, repo):
    write(home.parent, {"pyproject.toml": requires(">=3.10")})
    write(home, {".python-version": "3.11", "notes/a.py": "", "worktree/.git": "gitdir: elsewhere"})
    assert found(repo) == found(home / "worktree") == Project()
    assert found(home / "notes") == Project("3.11", str(home / ".python-version"))


def test_an_edit_that_keeps_the_size_and_time_is_seen(write, repo):
    for version in ("3.12", "3.13"):
        write(repo, {".python-version": version})
        os.utime(repo / ".python-version", (0, 0))
        assert detect_project(repo).version == version


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (".python-version", "api-2.0", "'api-2.0' is not a Python version"),
        (".python-version", "3.12".encode("utf-16"), "not UTF-8"),
        (".python-version/x", "", "not a regular file"),
        (".tool-versions", "python miniconda3-4.7.12", "is not a Python version"),
        (".venv/pyvenv.cfg", "home = /usr/bin", "names no Python version"),
        ("mise.toml", "tools.python = 3.10", "must be a string"),
        ("environment.yml", "dependencies: [", "not valid YAML"),
        ("setup.cfg", "python_requires = >=3.12", "not a valid INI file"),
        ("setup.py", "import setuptools\nprint 'old'", "not valid Python"),
        pytest.param("environment.yml", "dependencies: " + "[" * 1000, "nested too deeply", id="deep-yaml"),
        ("pyproject.toml", "[project", "not valid TOML"),
        ("pyproject.toml", "[project]\nrequires-python = 3.10", "must be a string"),
        ("pyproject.toml", requires("newest"), "not a version range"),
        pytest.param("pyproject.toml", "a = " + "[" * 5000, "nested too deeply|not valid TOML", id="deep"),
        pytest.param("pyproject.toml", "#" * 1_000_001, "larger than 1,000,000 bytes", id="large"),
    ],
)
def test_a_bad_file_is_named_and_the_walk_goes_on(write, repo, name, content, cause):
    write(repo, {".python-version": "3.11", f"app/{name}": content})
    project = detect_project(repo / "app")
    [problem] = project.problems
    assert project.version == "3.11"
    assert problem.startswith(f"Ignored {repo / 'app' / name.removesuffix('/x')}: ")
    assert any(words in problem for words in cause.split("|"))


@pytest.mark.parametrize(
    "files",
    [
        {".python-version": "# none yet\n"},
        {".python-version": "system\n3.12\n"},
        {".tool-versions": "nodejs 20.1.0"},
        {"pyproject.toml": 'project = "x"'},
        {"env": "A=1"},
        {".python-version": "cpython"},
        {"mise.toml": 'tools.python = "latest"'},
        {"Pipfile": 'requires.python_version = "3"'},
        {"environment.yml": "dependencies: [python, python=3]", "env.yaml": "{{ if }}: ["},
        {"setup.py": "setup(python_requires=minimum())"},
        {"Dockerfile": "FROM alpine:3.12\nFROM python:3-alpine3.12\nFROM python:$UNSET"},
    ],
)
def test_a_file_that_is_silent_about_python_is_no_problem(write, repo, files):
    write(repo, files)
    assert found(repo) == Project()


@posix_only
def test_pipes_and_link_loops_are_named(repo):
    os.mkfifo(repo / ".python-version")
    (repo / ".tool-versions").symlink_to(".tool-versions")
    pipe, loop = detect_project(repo).problems
    assert pipe.endswith(".python-version: not a regular file.")
    assert loop.endswith(".tool-versions: Too many levels of symbolic links.")


KINDS = """.venv/pyvenv.cfg .python-version .pdm-python mise.toml pyproject.toml setup.cfg setup.py Pipfile
    pixi.toml environment.yml pylock.toml requirements.txt Dockerfile"""
SHAPES = ["{}", requires("{}"), "dependencies: ['python{0}', 'a{0}']", "packages.a = '{}'", "-r {}", "a{}"]


@settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.binary() | st.builds(str.format, st.sampled_from(SHAPES), st.text("3.1,<>=~^*|;[ \n#\0")))
def test_no_content_makes_detection_fail(write, repo, content):
    write(repo, dict.fromkeys(KINDS.split(), content))
    project = detect_project(repo)
    assert all(dependency.name for dependency in project.dependencies)
    assert (project.version is None) == (project.source == "none")
    assert bool(project.supported_versions()) == bool(project.supported)


def test_the_active_environment_comes_after_the_files(write, home, repo, monkeypatch):
    write(home, {"envs/api/pyvenv.cfg": "version = 3.13.1", "conda/conda-meta/python-3.10.4-h1_0.json": ""})
    monkeypatch.setenv("CONDA_PREFIX", str(home / "conda"))
    assert detect_project(repo).version == "3.10"
    monkeypatch.setenv("VIRTUAL_ENV", str(home / "envs/api"))
    assert found(repo) == Project("3.13", f"active environment ({home / 'envs/api'})")
    write(repo, {".python-version": "3.12"})
    assert detect_project(repo).version == "3.12"


@posix_only
@pytest.mark.parametrize(
    "launcher", ["uv/archive-v0/Xy1", "uv/builds-v0/.tmpXy1", "pre-commit/repo1/py_env-python3"]
)
def test_a_throwaway_environment_is_not_reported(write, home, repo, monkeypatch, launcher):
    write(home / launcher, {"pyvenv.cfg": "version_info = 3.14.0"})
    fake_python(home / launcher / "bin/python3", "3.14.0")
    fake_python(home / "bin/python3", "3.10.1")
    monkeypatch.setenv("VIRTUAL_ENV", str(home / launcher))
    monkeypatch.setenv("PATH", f"{home / launcher}/bin:{home}/bin")
    assert found(repo) == Project("3.10", f"PATH ({home}/bin/python3)")


@posix_only
def test_the_servers_own_environment_never_counts(write, home, repo, monkeypatch):
    write(home, {"tool/pyvenv.cfg": "version = 3.14.0"})
    fake_python(home / "tool/bin/python3", "3.14.0")
    monkeypatch.setattr(sys, "prefix", str(home / "tool"))
    monkeypatch.setenv("PATH", f"{home}/tool/bin")
    assert found(repo) == Project()
    monkeypatch.setenv("VIRTUAL_ENV", str(home / "tool"))
    assert detect_project(repo) == Project(root=repo)


@posix_only
def test_a_program_on_path_runs_once_and_only_when_its_name_does_not_tell(home, repo, monkeypatch):
    shim_ran = fake_python(home / "shims/python", "3.10.4")
    linked_ran = fake_python(home / "bin/python3.12", "3.12.0")
    (home / "bin/python3").symlink_to("python3.12")
    for folder, version in [("bin", "3.12"), ("shims", "3.10"), ("shims", "3.10")]:
        monkeypatch.setenv("PATH", str(home / folder))
        assert detect_project(repo).version == version
    assert shim_ran.read_text() == "ran\n"
    assert not list(linked_ran.parent.glob("*.ran"))


@posix_only
@pytest.mark.parametrize("entry", ["{repo}/bin", "{home}/linked", "{home}/alias", "bin", "."])
def test_a_program_inside_the_project_is_never_run(home, repo, monkeypatch, entry):
    fake_python(repo / "bin/python3", "3.9.0")
    fake_python(repo / "python3", "3.9.0")
    (home / "linked").mkdir()
    (home / "linked/python3").symlink_to(repo / "bin/python3")
    (home / "alias").symlink_to(repo / "bin")
    (repo / "src").mkdir()
    monkeypatch.chdir(repo)
    monkeypatch.setenv("PATH", entry.format(repo=repo, home=home))
    assert found(repo / "src") == Project()
    assert not list(home.rglob("*.ran"))


def test_a_version_file_needs_no_slow_import(write, tmp_path):
    write(tmp_path, {".python-version": "3.12", ".git/HEAD": ""})
    program = (
        "import sys, pathlib; from python_docs_mcp_server._project import detect_project\n"
        "version = detect_project(pathlib.Path()).version\n"
        "print(version, *{'tomllib', 'packaging', 'subprocess'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True) == "3.12\n"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_path_that_is_not_utf_8_is_still_reported(write, repo):
    folder = repo / os.fsdecode(b"caf\xe9")
    write(folder, {".python-version": "3.12", "pyproject.toml": "["})
    project = detect_project(folder)
    assert project.source.encode().endswith(b"/.python-version")
    assert b"not valid TOML" in project.problems[0].encode()


@pytest.mark.skipif(os.name == "nt", reason="links need Developer Mode")
def test_a_link_to_the_project_is_followed_anew(write, repo):
    write(repo, {"a/.python-version": "3.11", "b/.python-version": "3.12"})
    for name, version in [("a", "3.11"), ("b", "3.12")]:
        (repo / "current").unlink(missing_ok=True)
        (repo / "current").symlink_to(name)
        assert detect_project(repo / "current").version == version


def test_a_relative_folder_follows_the_working_folder(write, repo, monkeypatch):
    write(repo, {"a/.python-version": "3.11", "b/.python-version": "3.12"})
    for name, version in [("a", "3.11"), ("b", "3.12")]:
        monkeypatch.chdir(repo / name)
        assert detect_project(Path()).version == version


@pytest.mark.parametrize(
    ("files", "releases"),
    [
        ({".python-version": "3.11.2"}, "3.11.2"),
        ({".python-version": "3.11"}, ""),
        ({".venv/pyvenv.cfg": "version_info = 3.11.2.final.0", ".python-version": "3.11.9"}, "3.11.2"),
        ({".conda/conda-meta/python-3.11.2-h1_0.json": ""}, "3.11.2"),
        ({"environment.yml": "dependencies: [python=3.11.2=h1_0]"}, "3.11.2"),
        ({"Dockerfile": "FROM python:3.11.2-slim"}, "3.11.2"),
        ({"setup.cfg": "[options]\npython_requires = >=3.11.2,!=3.11.5,<=3.12.1"}, "3.11.2"),
        ({"setup.cfg": "[options]\npython_requires = >=3.11.2", ".python-version": "3.11.9"}, "3.11.2"),
        ({"setup.cfg": "[options]\npython_requires = ~=3.11.2", ".python-version": "3.11"}, "3.11.2"),
        (
            {"setup.cfg": "[options]\npython_requires = >=3.11.2", ".python-version": "3.12.1"},
            "3.11.2 3.12.1",
        ),
    ],
)
def test_the_oldest_micro_releases_that_a_project_names(write, repo, files, releases):
    write(repo, files)
    project = detect_project(repo)
    assert project.version in ("3.11", "3.12")
    assert sorted(project.oldest_releases()) == releases.split()
