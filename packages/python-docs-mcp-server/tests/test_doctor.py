"""`doctor` on a sound machine, and on each fault."""

import re
import shutil
import sys
from types import SimpleNamespace

import pytest

from docs_index_core import FTS5UnavailableError
from python_docs_mcp_server.__main__ import main
from python_docs_mcp_server._settings import cache_dir


@pytest.fixture
def doctor(home, capsys):
    """Runs the command, and returns its exit code and each subject's `level finding`."""

    def run():
        code = main(["doctor"])
        lines = re.findall(r"^(\w+) +(Disk space|\w+) +(.*)", capsys.readouterr().out, re.MULTILINE)
        return code, {subject: f"{level} {finding}" for level, subject, finding in lines}

    return run


def test_a_sound_machine(doctor, indexed):
    before = sorted(indexed.parent.iterdir())
    code, report = doctor()
    assert code == 0
    assert {"Python", "SQLite", "Cache", "Disk space", "git", "venv", "ensurepip"} < report.keys()
    assert report["Index"] == f"ok {indexed} holds 3.11, 3.13, 3.14"
    assert report["Project"].endswith("The default is 3.13.")
    assert sorted(indexed.parent.iterdir()) == before


@pytest.mark.parametrize(("offline", "code", "level"), [("1", 1, "FAIL"), ("", 0, "warn")])
def test_no_index_is_a_failure_only_if_the_server_may_not_build_one(
    doctor, monkeypatch, offline, code, level
):
    monkeypatch.setenv("PYTHON_DOCS_OFFLINE", offline)
    exit_code, report = doctor()
    assert exit_code == code
    assert re.match(f"{level} .*build-index", report["Index"])
    assert not cache_dir().exists()


@pytest.mark.parametrize(
    "damage", [lambda data: data[:5000], lambda data: data[:4096].ljust(len(data), b"x")]
)
def test_a_damaged_index(doctor, indexed, damage):
    indexed.write_bytes(damage(indexed.read_bytes()))
    code, report = doctor()
    assert code == 1
    assert re.match("FAIL .*damaged.*build-index", report["Index"])


def test_a_file_in_place_of_the_cache_folder(doctor):
    cache_dir().parent.mkdir(parents=True)
    cache_dir().touch()
    code, report = doctor()
    assert code == 1
    assert re.match("FAIL .*cannot be written.*make it a writable folder", report["Cache"])


def test_a_full_disk_only_warns_while_an_index_serves(doctor, indexed, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=3_000_000))
    code, report = doctor()
    assert (code, report["Disk space"][:15]) == (0, "warn 3 MB free,")
    indexed.unlink()
    assert doctor()[1]["Disk space"].startswith("FAIL")


def test_no_fts5(doctor, indexed, monkeypatch):
    def lacking():
        raise FTS5UnavailableError("Install the `pysqlite3` extra.")

    monkeypatch.setattr("python_docs_mcp_server._cli.doctor.sqlite_version", lacking)
    code, report = doctor()
    assert (code, report["SQLite"]) == (1, "FAIL Install the `pysqlite3` extra.")


def test_what_a_source_build_lacks_is_named_with_its_fix(doctor, indexed, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setitem(sys.modules, "ensurepip", None)
    code, report = doctor()
    assert code == 0
    assert re.match("warn .*Guides from a repository.*apt install git", report["git"])
    assert re.match(r"warn .*python3\.\d+-venv", report["ensurepip"])


def test_a_bad_project_file_warns_and_a_bad_pin_fails(doctor, indexed, home, monkeypatch):
    (home / "project/pyproject.toml").write_text("[")
    assert re.match("warn .*not valid TOML", doctor()[1]["Project"])
    monkeypatch.setenv("PYTHON_DOCS_VERSION", "newest")
    assert re.match("FAIL PYTHON_DOCS_VERSION", doctor()[1]["Project"])


def test_the_environment_is_named(doctor, indexed, home):
    assert re.match("warn No environment .*PYTHON_DOCS_ENV", doctor()[1]["Packages"])
    (environment := home / "project/.venv").mkdir()
    (environment / "pyvenv.cfg").write_text("version = 3.13.1")
    assert doctor()[1]["Packages"] == f"ok Read from {environment.resolve()}."
    (home / "project/requirements.txt").write_text("flask", "utf-16")
    assert re.match("warn .*requirements.txt: not UTF-8", doctor()[1]["Packages"])
