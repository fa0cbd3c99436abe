"""A project's dependencies and own modules, and a script's header."""

import pytest

from python_docs_mcp_server._project import detect_project


def listed(project):
    return [f"{each.group}:{each.name}{each.specifier}".lstrip(":") for each in project.dependencies]


PYPROJECT = """
[project]
name = "shop"
dependencies = ["Flask[async] >= 3", "tool @ git+https://example.org/tool"]
optional-dependencies = {pdf = ["py_pdf"], all = ["shop[pdf]"]}
[dependency-groups]
test = ["pytest", {include-group = "lint"}]
[tool]
uv.dev-dependencies = ["ruff"]
pdm.dev-dependencies.docs = ["sphinx"]
"""
POETRY = """
[tool.poetry.dependencies]
python = "^3.11"
pdf = {version = "~1.2", optional = true}
flask = "^3.0"
httpx = {version = "^0.27.1", extras = ["socks"]}
numpy = [{version = "<2", python = "<3.12"}, {version = ">=2", python = ">=3.12"}]
[tool.poetry.group.test.dependencies]
pytest = "*"
"""
COMPILED = """
flask==3.0.0 \\
    --hash=sha256:00
    # via -r requirements.in
jinja2==3.1.0
    # via
    #   flask
httpx==0.27.0  # via shop (pyproject.toml)
"""
SETUP_PY = """
from setuptools import setup
open("ran", "w")
BASE = ["flask>=3", helper()]
setup(install_requires=BASE + ["httpx"], extras_require={"pdf": ["pypdf"]})
"""


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"pyproject.toml": PYPROJECT}, "flask>=3 tool pdf:py-pdf test:pytest docs:sphinx dev:ruff"),
        (
            {"pyproject.toml": POETRY},
            "flask==3.*,>=3.0 httpx==0.27.*,>=0.27.1 numpy optional:pdf==1.2.*,>=1.2 test:pytest",
        ),
        ({"requirements.txt": COMPILED}, "flask==3.0.0 httpx==0.27.0"),
        (
            {
                "requirements.txt": "\ufeffflask # web\r\n-r lists/more.txt\r\n-c pins.txt\r\n-e .\r\n",
                "lists/more.txt": "--requirement=../requirements.txt\n-e git+https://example.org/a#egg=tool",
                "pins.txt": "idna==3",
                "requirements-dev.txt": "-r requirements.txt\n--pre\npytest>=8.x\nb-1-py3-none-any.whl",
            },
            "flask tool dev:pytest",
        ),
        ({"requirements/base.txt": "flask", "requirements/test.in": "-r base.txt\ntox"}, "flask test:tox"),
        (
            {"Pipfile": '[[source]]\n[packages]\nflask = "*"\n[dev-packages]\ntox = {version = ">=4"}'},
            "flask dev:tox>=4",
        ),
        (
            {"environment.yml": "dependencies: [python=3.12, pip, pytorch=2.3, {pip: ['httpx>=0.27']}]"},
            "torch==2.3.* httpx>=0.27",
        ),
        (
            {"pixi.toml": 'dependencies.numpy = ">=2"\nfeature.test.pypi-dependencies.tox = "*"'},
            "numpy>=2 test:tox",
        ),
        (
            {
                "setup.cfg": "[options]\ninstall_requires=\n flask\n[options.extras_require]\npdf=file: a.in",
                "a.in": "pypdf",
            },
            "flask pdf:pypdf",
        ),
        ({"setup.py": SETUP_PY}, "flask>=3 httpx pdf:pypdf"),
        ({"pyproject.toml": 'tool.setuptools.dynamic.dependencies.file = ["a.txt"]', "a.txt": "tox"}, "tox"),
    ],
)
def test_direct_dependencies(write, repo, monkeypatch, files, expected):
    monkeypatch.chdir(repo)
    write(repo, files | {"src/shop/a.py": ""})
    assert listed(detect_project(repo / "src/shop")) == expected.split()
    assert not (repo / "ran").exists()


def test_a_list_that_cannot_be_read_is_named(write, repo):
    write(repo, {"requirements.txt": "flask".encode("utf-16")})
    assert "requirements.txt: not UTF-8" in detect_project(repo).dependency_problems[0]


def test_a_workspace_has_its_members_dependencies_and_modules(write, repo):
    write(repo, {"pyproject.toml": 'tool.uv.workspace.members = ["*"]\ndependency-groups.dev = ["tox"]'})
    for name in "ab":
        write(
            repo / name, {"pyproject.toml": f'project.dependencies = ["for-{name}"]', f"src/{name}1.py": ""}
        )
    assert listed(detect_project(repo)) == ["for-a", "for-b", "dev:tox"]
    assert listed(detect_project(repo / "a")) == ["for-a", "dev:tox"]
    assert detect_project(repo / "a").own_modules == {"a1", "b1"}


@pytest.mark.parametrize(
    ("name", "installed", "unmet"),
    [
        ("flask", "2.3", ">=3"),
        ("flask", "3.1rc1", None),
        ("flask", "unknown", None),
        ("numpy", "2.0", None),
        ("numpy", "1.26", ">=2"),
        ("django", "5.0", None),
        ("django", "3.2", "==4.*"),
        ("other", "1", None),
    ],
)
def test_a_version_that_the_project_rules_out(write, repo, name, installed, unmet):
    main = "flask>=3\nnumpy<2; python_version < '3.12'\nnumpy>=2; python_version >= '3.12'"
    groups = {"requirements-a.txt": "django==4.*", "requirements-b.txt": "django==5.*"}
    write(repo, {".python-version": "3.13", "requirements.txt": main, **groups})
    requirement = detect_project(repo).unmet_requirement(name, installed)
    assert (requirement and requirement.specifier) == unmet


def test_own_modules(write, repo):
    names = "chunk.py src/parser/__init__.py lib/cgi.py tests/helper.py tests/unit/__init__.py docs/conf.py"
    write(repo, dict.fromkeys([*names.split(), "src/uu/codec/a.py", "redis/redis.conf"], ""))
    write(repo, {"pyproject.toml": '[project]\n[tool.setuptools]\npackage-dir = {"" = "lib"}'})
    project = detect_project(repo / "tests/unit")
    assert project.own_modules == {"chunk", "parser", "cgi", "helper", "unit"}
    assert [project.has_namespace_package(name) for name in ("uu", "redis", "imp")] == [True, False, False]


HEADER = (
    '#!/usr/bin/env python\n# /// script\n# requires-python = ">=3.13"\n#\n# dependencies = ["rich"]\n# ///\n'
)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_scripts_header_stands_in_for_the_project(write, repo, newline):
    write(repo, {"pyproject.toml": '[project]\nrequires-python = ">=3.10"\ndependencies = ["flask"]'})
    project = detect_project(repo)
    script = project.for_script(HEADER.replace("\n", newline))
    assert (script.version, script.supported, listed(script)) == ("3.13", ">=3.13", ["rich"])
    assert project.for_script("# /// script\n# ///").supported == ">=3.10"
    assert project.for_script("x = '# /// script'") is project


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (HEADER.replace('"]', '"'), "not valid TOML"),
        (HEADER.replace(">=3.13", "new"), "not a version range"),
        (HEADER.removesuffix("# ///\n"), "no closing"),
    ],
)
def test_a_bad_header_is_named(repo, source, cause):
    [problem] = detect_project(repo).for_script(source).problems
    assert cause in problem
