"""What users install: the built distributions, run outside the checkout. Nothing is downloaded."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tomllib
import venv
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
MEMBERS = sorted(path.parent.name for path in ROOT.glob("packages/*/pyproject.toml"))
THIRD_PARTY = sorted({sysconfig.get_path("purelib"), sysconfig.get_path("platlib")})


def module_of(member):
    return member.replace("-", "_")


def project_of(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def run(*command, cwd, **variables):
    # The caller's settings for pip, git and Python could point at an index or back at the checkout.
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("PIP_", "GIT_", "PYTHON"))
    }
    isolation = {"PIP_CONFIG_FILE": os.devnull, "GIT_CONFIG_GLOBAL": os.devnull, "PYTHON_DOCS_OFFLINE": "1"}
    done = subprocess.run(
        command,
        cwd=cwd,
        env=inherited | isolation | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build(folder, target, output):
    run(sys.executable, "-m", "hatchling", "build", "--target", target, "--directory", output, cwd=folder)
    [built] = output.iterdir()
    return built


class Environment:
    """A new virtual environment. Its pip and build backend are the test environment's."""

    def __init__(self, folder):
        venv.create(folder, symlinks=os.name != "nt")
        self.folder = folder
        paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
        self.scripts, self.packages = Path(paths["scripts"]), Path(paths["purelib"])

    def run(self, program, *arguments, **variables):
        return run(shutil.which(program, path=self.scripts), *arguments, cwd=self.folder, **variables)

    def install(self, *arguments):
        offline = ("--no-index", "--no-build-isolation", "--no-cache-dir", "--disable-pip-version-check")
        borrowed = os.pathsep.join(THIRD_PARTY)
        self.run("python", "-m", "pip", "install", "--no-compile", *offline, *arguments, PYTHONPATH=borrowed)

    def borrow_third_party_packages(self):
        # Python reads no .pth file in a folder added this way, so the editable installs stay out.
        (self.packages / "third-party.pth").write_text("\n".join(THIRD_PARTY), encoding="utf-8")

    def assert_holds(self, members):
        """Each member imports from this environment, with every name that it exports."""
        for module in map(module_of, members):
            program = f"from {module} import *; import json, {module}; print(json.dumps({module}.__file__))"
            assert Path(json.loads(self.run("python", "-c", program))).is_relative_to(self.folder)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of the files that a build reads, as they are now, committed or not."""
    folder = tmp_path_factory.mktemp("repository")
    shutil.copytree(
        ROOT / "packages", folder / "packages", ignore=shutil.ignore_patterns("__pycache__", ".*")
    )
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run(
        "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "Test", cwd=folder
    )
    return folder


@pytest.fixture(scope="module")
def wheels(repository, tmp_path_factory):
    """Each member's wheel, built from its sdist as in a release, so that both are checked."""
    built = {}
    for member in MEMBERS:
        work = tmp_path_factory.mktemp(member)
        with tarfile.open(build(repository / "packages" / member, "sdist", work / "sdist")) as sdist:
            # The `filter` argument is missing before Python 3.11.4.
            sdist.extraction_filter = getattr(tarfile, "data_filter", None)
            sdist.extractall(work / "unpacked")
        [source] = (work / "unpacked").iterdir()
        built[member] = build(source, "wheel", work / "wheel")
    return built


@pytest.fixture(scope="module")
def root_wheel(repository, tmp_path_factory):
    return build(repository, "wheel", tmp_path_factory.mktemp("root-wheel"))


@pytest.fixture
def environment(tmp_path):
    return Environment(tmp_path.resolve() / "venv")


def assert_contents(wheel, repository, members):
    """The wheel holds its licence and exactly the members' source trees, package data included."""
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    sources = [repository / "packages" / member / "src" for member in members]
    expected = {
        path.relative_to(src).as_posix() for src in sources for path in src.rglob("*") if path.is_file()
    }
    assert {name for name in names if ".dist-info/" not in name} == expected
    assert {f"{module_of(member)}/py.typed" for member in members} <= names
    assert any(name.endswith(".dist-info/licenses/LICENSE") for name in names)
    assert wheel.name.endswith("-py3-none-any.whl")


def assert_commands_run(environment, members):
    for member in members:
        project = project_of(ROOT / "packages" / member)
        for command in project.get("scripts", {}):
            assert project["version"] in environment.run(command, "--version").split()
            assert "usage:" in environment.run(command, "--help")


@pytest.mark.parametrize("member", MEMBERS)
def test_a_members_wheel_holds_its_source_and_data(member, wheels, repository):
    assert_contents(wheels[member], repository, [member])


def test_the_root_wheel_holds_all_four(root_wheel, repository):
    assert_contents(root_wheel, repository, MEMBERS)


@pytest.mark.parametrize("bundled", [False, True], ids=["four wheels", "root wheel"])
def test_every_entry_point_runs_outside_the_checkout(bundled, wheels, root_wheel, environment):
    environment.install("--no-deps", "--ignore-installed", *([root_wheel] if bundled else wheels.values()))
    environment.borrow_third_party_packages()
    environment.assert_holds(MEMBERS)
    assert_commands_run(environment, MEMBERS)


def git_url(repository, member):
    return f"git+{repository.as_uri()}#subdirectory=packages/{member}"


def test_core_installs_from_git_and_imports_with_nothing_else(repository, environment):
    # With installed packages ignored and no index, any dependency would fail the install.
    environment.install("--ignore-installed", git_url(repository, "docs-index-core"))
    environment.assert_holds(["docs-index-core"])
    assert {path.name.partition("-")[0] for path in environment.packages.iterdir()} == {"docs_index_core"}


def test_the_builder_installs_from_git_with_core_in_one_line(repository, environment):
    members = ["docs-index-core", "docs-index-builder"]
    environment.install(*(git_url(repository, member) for member in members))
    environment.borrow_third_party_packages()
    environment.assert_holds(members)
    assert_commands_run(environment, members)
