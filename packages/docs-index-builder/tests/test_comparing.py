"""What two releases of a package prove together. Each row is old code, new code, and what follows."""

import pytest

from docs_index_builder import ApiUpgrade, Environment, InstalledPackages
from docs_index_core.api import Instance

HOOK = "\ndef __getattr__(name): return getattr(_plugins(), name)\n"
METHOD = "class C(unknown()):\n    def f(self): ...\n"


@pytest.fixture
def upgrade(tmp_path):
    def side(version, files):
        files = {"p/__init__.py": files} if isinstance(files, str) else files
        info = f"p-{version}.dist-info"
        record = "".join(f"{name},,\n" for name in files)
        for name, text in (
            files | {f"{info}/METADATA": f"Name: p\nVersion: {version}", f"{info}/RECORD": record}
        ).items():
            (tmp_path / version / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / version / name).write_text(text)
        return InstalledPackages(Environment(tmp_path / version))

    return lambda old, new, versions=("1", "2"): ApiUpgrade(*map(side, versions, (old, new)))


@pytest.mark.parametrize(
    ("name", "old", "new", "is_removed"),
    [
        ("f", "def f(): ...", "", True),
        ("f", "", "", False),
        ("f", "def f(): ..." + HOOK, HOOK, True),
        ("f", "def f(): ..." + HOOK, "_LAZY = ['f']" + HOOK, False),
        ("f", "def f(): ...", HOOK, False),
        ("f", "def f(): ..." + HOOK, {"p/__init__.py": HOOK, "p/__init__.abi3.so": ""}, False),
        (
            "f",
            "def f(): ...",
            {"p/__init__.py": "", "p/a.py": "import p\nfor n in ['f']: setattr(p, n, 1)"},
            False,
        ),
        ("C.f", METHOD, "class C(unknown()): ...", True),
        ("C.f", METHOD, "class C(unknown()):\n    _made = ['f']", False),
        ("C.f", "class C(unknown()):\n    f = 1", "class C(unknown()): ...", False),
    ],
)
def test_a_missing_name_is_removed_unless_something_new_may_serve_it(upgrade, name, old, new, is_removed):
    assert getattr(upgrade(old, new).after.find(f"p.{name}"), "is_removed", False) is is_removed


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        ("a=True", "a=False", ["default"]),
        ("a='left'", "a='right'", ["default"]),
        ("a='utf8'", "a='UTF-8'", []),
        ("a=1", "a=1.0", []),
        ("a=None", "a='auto'", []),
        ("a='warn'", "a='mean'", []),
        ("a=TIMEOUT", "a=5", []),
        ("a, b", "a, *, b", ["keyword-only"]),
        ("a, b=1", "b=1", ["removed", "displaced"]),
        ("a, /", "b, /", ["added"]),
    ],
)
def test_changes_of_parameters(upgrade, old, new, changes):
    step = upgrade(f"def f({old}): ...", f"def f({new}): ...")
    found = step.parameter_changes(step.after.find("p.f"), None)
    assert [each.kind for each in found if each.kind != "default's text"] == changes


@pytest.mark.parametrize(
    ("old", "new", "fate"),
    [
        ("def f(key=1): ...", "@wrap\ndef f(): ...", "refused"),
        ("def f(key=1): ...", "@renamed('key')\ndef f(): ...", "kept"),
        ("def f(key=1): ...", "def f(**kwargs): ...", "doubtful"),
        ("def f(key=1): ...", "def f(**kwargs): g(**kwargs)\ndef g(key=1): ...", "kept"),
        ("def f(**kwargs): kwargs.pop('key')", "def f(**kwargs): ...", "doubtful"),
        ("def f(**kwargs): ...", "def f(**kwargs): ...", "kept"),
    ],
)
def test_the_fate_of_a_keyword(upgrade, old, new, fate):
    step = upgrade(old, new)
    assert step.fate_of_keyword(step.after.find("p.f"), None, "key") == fate


def test_a_member_counts_as_removed_only_if_no_class_has_it(upgrade):
    old = "class A:\n    def f(self): ...\n    def g(self): ...\n"
    doc = "        '''\n        A.f was renamed to A.h.\n        '''"
    new = f"class A:\n    def h(self):\n{doc}\nclass B:\n    def g(self): ...\n"
    step = upgrade(old, new)
    assert (step.removed_member("p", "f").owner.name, step.removed_member("p", "g")) == ("p.A", None)
    assert step.advice(step.after.find("p.A"), "f", False).text == "A.f was renamed to A.h."


@pytest.mark.parametrize("base", ["object", "ABC"])
@pytest.mark.parametrize("indent", ["    ", "  ", "\t"])
def test_a_method_that_went_to_a_subclass_is_not_removed_from_what_may_be_one(upgrade, base, indent):
    start, method = f"from abc import ABC\nclass A({base}):\n", f"{indent}def f(self): ...\n"
    step = upgrade(
        start + method, {"p/__init__.py": start + " pass", "p/b.py": f"import p\nclass B(p.A):\n{method}"}
    )
    cls = step.after.find("p.A")
    assert not step.after.member(Instance(cls), "f").is_removed
    assert step.after.member(Instance(cls, is_exact=True), "f").is_removed


def test_a_keyword_that_an_override_still_takes_is_kept(upgrade):
    heir = "import p\nclass B(p.A):\n    def f(self, key=1): ..."
    new = {"p/__init__.py": "class A:\n    def f(self): ...", "p/b.py": heir}
    step = upgrade("class A:\n    def f(self, key=1): ...", new)
    cls, method = step.after.find("p.A"), step.after.find("p.A.f")
    fates = [step.fate_of_keyword(method, Instance(cls, is_exact), "key") for is_exact in (False, True)]
    assert fates == ["kept", "refused"]


def test_a_step_back_names_the_release_to_require(upgrade):
    step = upgrade('def f():\n    """Do.\n\n    .. versionadded:: 1.5\n    """', "", ("2", "1"))
    assert "p>=1.5" in step.advice(step.after.find("p"), "f", False).text
