"""An index that keeps itself, through each fault, against a local mirror of the docs archives."""

import os
import signal
import sqlite3
import sys
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from docs_index_builder import IndexBuild
from docs_index_core import Index
from python_docs_mcp_server.__main__ import main
from python_docs_mcp_server._client import Client, Waiter
from python_docs_mcp_server._docsets import Cache, jobs
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._mcp.tools import TOOLS
from python_docs_mcp_server._service import Service


@pytest.fixture
def serve(mirror, started):
    """Launches a server in this process, waits for its builds, and gives a function that calls its tools."""
    services = []

    def launch(wait=True):
        service, client = Service(is_serving=True), Client()
        services.append(service)
        mirror.requests.clear()
        service.prepare(client)
        for each in started if wait else ():
            each.wait()
        return lambda tool, **given: service.call(TOOLS[tool].read(given).run, client, Waiter(print, 60))

    yield launch
    for service in services:
        service.close()


def held():
    with Index.open(Cache().python.path) as index:
        return " ".join(index.versions)


def asked_for(mirror):
    return {path.split("/")[1][:4] for path in mirror.requests if path.startswith("/3.")}


def take_down(mirror, *versions):
    mirror.files = {path: data for path, data in mirror.files.items() if path.split("/")[1] not in versions}


def use_python(version):
    Path(".python-version").write_text(f"{version}\n" + "\n" * int(version[-1]))


def test_the_projects_version_is_tried_at_each_launch_and_replies_say_why_it_is_missing(
    mirror, serve, archives, capsys
):
    take_down(mirror, "3.13")
    call = serve()
    note = call("get_docs", slug="json").data["note"]
    assert "3.14 serves instead. Fetching 3.13 failed" in note
    assert "404" in note
    with pytest.raises(UserError, match=r"Fetching 3\.13 failed"):
        call("get_docs", slug="json", version="3.13")
    assert "3.10, 3.11, 3.12" in call("list_versions").data["note"]
    assert main(["doctor"]) == 0
    assert "warn  Missing     Fetching 3.13 failed" in capsys.readouterr().out
    mirror.files = dict(archives)
    assert "note" not in serve(wait=False)("get_docs", slug="json").data
    assert asked_for(mirror) == {"3.13"}


def test_the_other_defaults_are_tried_at_most_daily(mirror, serve, archives):
    take_down(mirror, "3.14")
    serve()
    mirror.files = dict(archives)
    serve()
    assert (held(), mirror.requests) == ("3.13", [])
    record = Cache().python.record()
    record.failures = {name: replace(each, at=each.at - 25 * 3600) for name, each in record.failures.items()}
    record.save()
    serve()
    assert held() == "3.13 3.14"


def test_a_version_that_a_call_or_the_project_comes_to_need_is_fetched(mirror, serve, archives):
    take_down(mirror, "3.14")
    call = serve()
    mirror.files = dict(archives)
    assert call("get_docs", slug="json", version="3.14").data["version"] == "3.14"
    use_python("3.15")
    assert call("get_docs", slug="json").data["version"] == "3.15"
    assert held() == "3.13 3.14 3.15"


def test_a_bad_archive_costs_only_its_version(mirror, serve, archives):
    path = "/3.14/archives/python-3.14-docs-html.zip"
    mirror.files["/3.12/archives/python-3.12-docs-html.zip"] = archives[path][:5000]
    serve()
    assert held() == "3.13 3.14"


@pytest.mark.skipif(os.name == "nt", reason="kills a process group")
def test_a_killed_build_resumes(mirror, serve, started):
    assert main(["show", "json"]) == 0
    started[0].wait()
    mirror.is_open.clear()
    serve(wait=False)
    while not mirror.requests:
        time.sleep(0.01)
    os.killpg(started[-1].pid, signal.SIGKILL)
    mirror.is_open.set()
    serve()
    assert held() == "3.13 3.14"


@pytest.mark.skipif(os.name == "nt", reason="needs a limit on the size of files")
def test_a_build_resumes_after_a_full_disk(mirror, serve, started, monkeypatch):
    assert main(["show", "json"]) == 0
    limited = "import os, resource, sys; resource.setrlimit(resource.RLIMIT_FSIZE, (150_000,) * 2); "
    launcher = (sys.executable, "-c", f"{limited}os.execv(sys.executable, sys.argv[1:])", *jobs._PYTHON)
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "_PYTHON", launcher)
        serve()
    assert held() == "3.13"
    assert Cache().python.record().failures["3.14"].is_local
    serve()
    assert held() == "3.13 3.14"


def test_a_chosen_index_opens_no_connection_and_add_changes_neither_kind(mirror, serve, html_docs):
    assert main(["build-index", "--versions", "3.14"]) == 0
    assert main(["build-index", "--add", "--from", str(html_docs["3.11"])]) == 0
    with pytest.raises(UserError, match=r"--add --versions 3\.15"):
        serve()("get_docs", slug="json", version="3.15")
    assert mirror.requests == []
    assert main(["build-index"]) == 0
    assert main(["build-index", "--add", "--from", str(html_docs["3.11"])]) == 0
    assert serve()("get_docs", slug="json", version="3.15").data["version"] == "3.15"


def test_a_plain_build_keeps_every_version_and_named_versions_replace(indexed, mirror, capsys):
    assert main(["build-index", "--add", "--versions", "3.15"]) == 0
    take_down(mirror, "3.14", "3.15")
    assert main(["build-index"]) == 0
    assert held() == "3.11 3.13 3.14 3.15"
    assert "Not renewed 3.15" in capsys.readouterr().err
    assert main(["build-index", "--versions", "3.13"]) == 0
    assert held() == "3.13"
    assert "Dropped 3.11, 3.14, 3.15" in capsys.readouterr().err
    take_down(mirror, "3.13")
    assert (main(["build-index"]), held()) == (1, "3.13")


def test_a_repair_keeps_every_version_even_if_a_source_is_down_at_first(mirror, serve, archives):
    assert main(["build-index", "--versions", "3.13,3.15"]) == 0
    Cache().python.path.write_bytes(b"ruined")
    take_down(mirror, "3.15")
    call = serve()
    assert (held(), asked_for(mirror)) == ("3.13", {"3.13", "3.15"})
    mirror.files = dict(archives)
    assert call("get_docs", slug="json", version="3.15").data["version"] == "3.15"


def test_a_repair_keeps_the_text_that_can_still_be_read(indexed, capsys):
    with closing(sqlite3.connect(indexed)) as connection:
        connection.executescript("UPDATE postings SET topics = x'ffffff7f'")
    assert main(["doctor"]) == 1
    assert "damaged" in capsys.readouterr().out
    assert (main(["build-index"]), main(["doctor"]), held()) == (0, 0, "3.11 3.13 3.14")


def test_a_look_up_with_no_index_gets_the_nearest_version_and_no_more(mirror, started, capsys):
    use_python("3.9")
    assert main(["show", "asyncio.TaskGroup"]) == 0
    out, progress = capsys.readouterr()
    assert ("ExceptionGroup" in out, bool(progress)) == (True, True)
    started[0].wait()
    assert (main(["show", "json"]), len(started), held()) == (0, 1, "3.13")
    assert main(["whatsnew", "3.14"]) == 1  # The miniature docs have no such page.
    assert held() == "3.13 3.14"


@pytest.fixture
def outdated(home, built_index, monkeypatch):
    """An index that an older release derived."""
    path = Cache().python.path
    with monkeypatch.context() as patch, Index.open(built_index) as index, IndexBuild(path) as build:
        patch.setattr("docs_index_core._writer.REVISION", -1)
        build.write([], docs=[index.export(version) for version in index.versions])
    return path


def is_outdated(path):
    with Index.open(path) as index:
        return index.is_outdated


@pytest.mark.parametrize("command", [["show", "json"], ["check", "."]])
def test_a_command_answers_from_an_outdated_index_and_has_it_upgraded_offline(outdated, started, command):
    Path("app.py").write_text("import json")
    assert (is_outdated(outdated), main(command), started[0].wait()) == (True, 0, 0)
    assert (is_outdated(outdated), held()) == (False, "3.11 3.13 3.14")


def test_a_server_upgrades_a_chosen_index_without_a_connection(outdated, mirror, serve):
    serve()
    assert (is_outdated(outdated), mirror.requests) == (False, [])


@pytest.mark.skipif(os.name == "nt" or os.geteuid() == 0, reason="permissions do not bind this user")
def test_an_outdated_index_answers_from_a_read_only_folder(outdated, started):
    outdated.parent.chmod(0o555)
    try:
        assert (main(["show", "json"]), started) == (0, [])
    finally:
        outdated.parent.chmod(0o755)


def test_another_programs_index_is_set_aside_whole(home, html_docs, capsys):
    path = Cache().python.path
    path.parent.mkdir(parents=True)
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE sections (text)")
    before = path.read_bytes()
    assert main(["build-index", "--from", str(home / "absent")]) == 1
    assert [each.name for each in path.parent.glob("*.db")] == ["index.db"]
    assert main(["build-index", "--from", str(html_docs["3.13"])]) == 0
    aside = path.with_name("index.set-aside-1.db")
    assert aside.read_bytes() == before
    assert str(aside) in capsys.readouterr().err
    with Index.open(path) as index:
        assert index.versions == ("3.13",)
