"""What checks keep between runs saves the work, and never hides a change."""

import json
import os
import shutil
import sys
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from docs_index_builder import InstalledPackages
from docs_index_builder._api.summaries import module as summarising
from python_docs_mcp_server.__main__ import main
from python_docs_mcp_server._check import Checker
from python_docs_mcp_server._check.edge import workers
from python_docs_mcp_server._docsets import Cache, readings
from python_docs_mcp_server._session import Session
from python_docs_mcp_server._tools.check import check_code

SITE = ".venv/lib/python3.13/site-packages"


def write(files):
    """Dated back, since what changed in the last moments is never trusted."""
    for name, text in files.items():
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        for each in (path, *path.parents):
            os.utime(each, (time.time() - 60,) * 2) if time.time() - each.stat().st_mtime < 30 else None


def distribution(name, files, *fields, version="1.0"):
    metadata = "\n".join([f"Name: {name}", f"Version: {version}", *fields])
    record = "".join(f"{file},,\n" for file in files)
    info = {f"{name}-{version}.dist-info/METADATA": metadata, f"{name}-{version}.dist-info/RECORD": record}
    return {f"{SITE}/{file}": text for file, text in (files | info).items()}


@pytest.fixture(autouse=True)
def project(home):
    write({".venv/pyvenv.cfg": "version = 3.13.1", "a.py": "import shop\nshop.pay(1)", "b.py": "import cgi"})
    write(distribution("till", {"till.py": "def pay(a): ..."}))
    write(distribution("shop", {"shop/__init__.py": "from till import pay"}, "Requires-Dist: till"))


@pytest.fixture
def work(monkeypatch):
    """Counts the files that are checked and parsed, and the readers that are made."""
    counts = Counter()

    def count(owner, name, label):
        real = getattr(owner, name)
        monkeypatch.setattr(
            owner, name, lambda *args, **kwargs: counts.update([label]) or real(*args, **kwargs)
        )

    count(Checker, "check", "checked")
    count(summarising, "summarise", "parsed")
    count(InstalledPackages, "__init__", "readers")
    return counts


@pytest.fixture
def check(capsys):
    def symbols(*arguments):
        main(["check", "--json", *(arguments or ["."])])
        return [each["symbol"] for each in json.loads(capsys.readouterr().out)["findings"]]

    return symbols


def test_only_the_edited_file_is_checked_again_and_no_package_is_opened(check, work):
    assert check() == ["cgi"]
    assert work == {"checked": 2, "parsed": 2, "readers": 1}
    work.clear()
    write({"a.py": "import shop, os\nshop.pay(os.nope)"})
    assert check() == ["os.nope", "cgi"]
    assert work == {"checked": 1}


def test_a_new_question_parses_only_the_module_that_it_is_about(check, work):
    check("a.py")
    work.clear()
    write({"a.py": "import shop\nshop.refund"})
    assert check("a.py") == ["shop.refund"]
    assert work == {"checked": 1, "readers": 1, "parsed": 1}


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"b.py": "import imp"}, ["imp"]),
        ({"cgi.py": ""}, []),
        ({"requirements.txt": "legacy-cgi"}, []),
        ({"pyproject.toml": "[project]\nrequires-python = '==3.10.*'"}, []),
        ({f"{SITE}/shop/__init__.py": "from till import pay as buy"}, ["shop.pay", "cgi"]),
        ({f"{SITE}/till.py": "def pay( ): ..."}, ["till.pay()", "cgi"]),
        (distribution("cgi", {"cgi.py": ""}) | {"a.py": "import shop\nshop.pay()"}, ["till.pay()"]),
    ],
)
def test_a_change_shows_at_the_next_run(check, change, expected):
    assert check() == check() == ["cgi"]
    write(change)
    found = check()
    shutil.rmtree(Cache().folder)
    assert found == check() != ["cgi"]
    assert set(expected) <= set(found)


def test_an_edit_that_keeps_the_size_and_the_time_shows(check):
    till = Path(SITE, "till.py")
    before = till.stat()
    assert check() == ["cgi"]
    till.write_text("def pay( ): ...")
    os.utime(till, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert check() == ["till.pay()", "cgi"] or sys.platform == "win32"


def test_a_new_module_of_an_editable_install_shows(check, home):
    source = home / "library"
    origin = json.dumps({"url": source.as_uri(), "dir_info": {"editable": True}})
    write({os.path.relpath(source / "library/__init__.py"): "", "a.py": "import library.extra"})
    write(
        distribution("library", {"library.pth": str(source), "library-1.0.dist-info/direct_url.json": origin})
    )
    assert check() == check() == ["library.extra", "cgi"]
    write({os.path.relpath(source / "library/extra.py"): ""})
    assert check() == ["cgi"]


def test_other_targets_and_other_code_of_ours_start_afresh(check, work, monkeypatch):
    assert (check(), check(".", "--target", "3.10")) == (["cgi"], [])
    work.clear()
    monkeypatch.setattr(readings, "_code_stamp", lambda: 0)
    assert check() == ["cgi"]
    assert work == {"checked": 2, "parsed": 2, "readers": 1}


def test_a_server_sees_an_edit_in_a_package_that_another_one_uses():
    with closing(Cache(is_serving=True)) as cache:

        def findings():
            with Session(cache) as session:
                return check_code(session, path="a.py").data["findings"]

        assert not findings()
        write({f"{SITE}/till.py": "def pay(): ..."})
        assert findings()


@pytest.mark.parametrize(
    "damage",
    [lambda path: path.write_bytes(path.read_bytes()[:-3]), lambda path: path.unlink() or path.mkdir()],
)
def test_a_damaged_cache_steps_aside(check, damage):
    check()
    files = list((Cache().folder / "readings").iterdir())
    assert files
    for file in files:
        damage(file)
    assert check() == check() == ["cgi"]


def test_what_workers_found_is_kept(check, work, monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    monkeypatch.setattr(workers, "_FILES_PER_WORKER", 2)
    write(distribution("bank", {"bank.py": "def lend(): ..."}))
    write({f"more/m{number}.py": f"import bank\nbank.borrow{number}" for number in range(9)})
    first = check()
    assert (len(first), work["checked"]) == (10, 3)
    work.clear()
    assert (check(), work) == (first, {})


LIBRARY = {
    "app/__init__.py": "",
    "app/archives.py": "from .base import ZipFile\ndef other():\n    pass",
    "app/base.py": "from zipfile import ZipFile",
    "b.py": "import os\nfrom app.archives import ZipFile\nZipFile('a').nope()\nos.mine",
}


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"app/base.py": "from elsewhere import ZipFile"}, ["os.mine"]),
        ({"app/base/__init__.py": ""}, ["os.mine"]),
        ({"zipfile.py": ""}, ["os.mine"]),
        ({"app/patches.py": "import os\nos.mine = 1"}, ["zipfile.ZipFile.nope"]),
    ],
)
def test_a_change_to_what_a_file_uses_of_its_project_shows(check, change, expected):
    write(LIBRARY)
    assert check() == check() == ["zipfile.ZipFile.nope", "os.mine"]
    write(change)
    assert check() == check("b.py") == expected


def test_a_change_to_what_a_mixin_is_mixed_with_shows(check):
    mixed = "import bank\nfrom mixin import Kind\nclass Ours(Kind, {}): ..."
    write(distribution("bank", {"bank.py": "class Loan:\n    def pay(self): ...\ndef loan() -> Loan: ..."}))
    write({"mixin.py": "class Kind:\n    def pay(self, part): ...", "mixed.py": mixed.format("dict")})
    write({"b.py": "import bank\nbank.loan().pay(1)"})
    assert check() == check() == ["bank.Loan.pay()"]
    write({"mixed.py": mixed.format("bank.Loan")})
    assert check() == check("b.py") == []


def test_an_edit_to_what_no_other_file_uses_costs_that_file(check, work):
    write(LIBRARY)
    check()
    work.clear()
    write({"app/archives.py": LIBRARY["app/archives.py"].replace("pass", "return 1")})
    assert (check(), work) == (["zipfile.ZipFile.nope", "os.mine"], {"checked": 1})


def test_a_snippet_sees_the_project_and_names_the_code_that_it_passes_over():
    write(LIBRARY)
    code = "from app.archives import ZipFile\nZipFile('a').nope()\n"
    code += "from elsewhere import PY312\nif PY312: import cgi"
    with Session() as session:
        reply = check_code(session, code=code)
    assert [each["symbol"] for each in reply.data["findings"]] == ["zipfile.ZipFile.nope"]
    assert reply.data["not_checked"] == ["elsewhere", "code under `PY312`"]
