"""The five manifests, the pins and the imports agree with each other."""

import ast
import importlib
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]


def manifest(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))


WORKSPACE = manifest(ROOT)
MEMBERS = {
    path.parent.name: manifest(path.parent)["project"] for path in ROOT.glob("packages/*/pyproject.toml")
}
MODULES = {name.replace("-", "_"): name for name in MEMBERS}
each_member = pytest.mark.parametrize("name", sorted(MEMBERS))


def requirements(project):
    """Everything that a project can require, extras included."""
    groups = [project["dependencies"], *project.get("optional-dependencies", {}).values()]
    return [Requirement(line) for group in groups for line in group]


def third_party(lines):
    return {str(requirement) for requirement in map(Requirement, lines) if requirement.name not in MEMBERS}


def imported_names(member):
    """Yield the dotted name of everything that a member's source imports from outside itself."""
    for path in (ROOT / "packages" / member / "src").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names = [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.level == 0:
                names = [f"{node.module}.{alias.name}" for alias in node.names]
            else:
                continue
            yield from (name for name in names if MODULES.get(name.partition(".")[0]) != member)


def imported_packages(member):
    return {name.partition(".")[0] for name in imported_names(member)} - sys.stdlib_module_names


def test_the_root_bundles_every_member():
    bundled = WORKSPACE["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    assert sorted(bundled) == sorted(f"packages/{name}/src/{module}" for module, name in MODULES.items())
    assert WORKSPACE["project"]["version"] == MEMBERS["python-docs-mcp-server"]["version"]


def test_the_root_repeats_the_members_dependencies():
    declared = third_party(line for member in MEMBERS.values() for line in member["dependencies"])
    declared |= third_party(MEMBERS["docs-index-core"]["optional-dependencies"]["syntax"])
    assert third_party(WORKSPACE["project"]["dependencies"]) == declared


def test_the_root_repeats_the_members_extras():
    declared = {}
    for member in MEMBERS.values():
        for extra, lines in member.get("optional-dependencies", {}).items():
            declared.setdefault(extra, set()).update(third_party(lines))
    del declared["syntax"]  # The server always needs it.
    extras = WORKSPACE["project"]["optional-dependencies"]
    assert {extra: third_party(lines) for extra, lines in extras.items()} == declared


def test_the_root_repeats_the_members_scripts():
    declared = {
        name: target for member in MEMBERS.values() for name, target in member.get("scripts", {}).items()
    }
    assert WORKSPACE["project"]["scripts"] == declared


@each_member
def test_members_pin_each_other_exactly(name):
    pins = {(each.name, str(each.specifier)) for each in requirements(MEMBERS[name]) if each.name in MEMBERS}
    assert pins == {(sibling, f"=={MEMBERS[sibling]['version']}") for sibling, _ in pins}


@each_member
def test_a_member_states_its_version_and_the_shared_terms(name):
    member = MEMBERS[name]
    assert importlib.import_module(name.replace("-", "_")).__version__ == member["version"]
    assert member["requires-python"] == WORKSPACE["project"]["requires-python"]
    assert (ROOT / "packages" / name / "LICENSE").read_bytes() == (ROOT / "LICENSE").read_bytes()


def test_core_needs_only_the_standard_library():
    assert MEMBERS["docs-index-core"]["dependencies"] == []
    assert imported_packages("docs-index-core") <= {"pysqlite3", "pytokens"}
    loads_parser = "import sys, docs_index_core.history; sys.exit('pytokens' in sys.modules)"
    assert subprocess.call([sys.executable, "-c", loads_parser]) == 0


@each_member
def test_a_member_declares_what_it_imports(name):
    declared = {canonicalize_name(requirement.name) for requirement in requirements(MEMBERS[name])}
    # An editable install does not list its modules, and an extra may not be installed.
    providers = packages_distributions() | {"pysqlite3": ["pysqlite3-binary"]}
    undeclared = {
        module
        for module in imported_packages(name)
        if declared.isdisjoint(map(canonicalize_name, providers.get(module, [module])))
    }
    assert undeclared == set()


@each_member
def test_members_import_only_each_others_public_names(name):
    parts = (imported.rpartition(".") for imported in imported_names(name))
    private = {
        f"{module}.{attribute}"
        for module, _, attribute in parts
        if module.partition(".")[0] in MODULES
        and ("._" in module or attribute not in ("__version__", *importlib.import_module(module).__all__))
    }
    assert private <= {"docs_index_core.api"}  # A public module, imported whole.


def test_the_pins_satisfy_the_manifests_and_hold_no_address():
    text = (ROOT / "requirements-dev.txt").read_text(encoding="utf-8")
    assert "://" not in text
    pins = [Requirement(line) for line in text.splitlines() if line and not line.startswith("#")]
    wanted = map(Requirement, WORKSPACE["project"]["dependencies"] + WORKSPACE["dependency-groups"]["dev"])
    for requirement in wanted:
        versions = [str(pin.specifier)[2:] for pin in pins if pin.name == canonicalize_name(requirement.name)]
        assert versions, f"{requirement} has no pin; see .github/RELEASE.md"
        # A requirement for one platform has a pin of its own, beside the one for the others.
        holds = any if requirement.marker else all
        assert holds(version in requirement.specifier for version in versions), requirement
