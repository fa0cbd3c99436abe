"""The server as a process."""

import os
import signal
import sys

import pytest

pytestmark = pytest.mark.usefixtures("indexed")


def server_with(patch):
    return sys.executable, "-c", f"{patch}\nfrom python_docs_mcp_server.__main__ import main\nmain([])"


def replacing_list_versions(body):
    return server_with(
        "import os, time, python_docs_mcp_server._tools.versions as tool\n"
        f"real = tool.list_versions\ntool.list_versions = lambda session: ({body}, real(session))[-1]"
    )


def test_a_stray_print_never_reaches_stdout(launch):
    wire = launch(*replacing_list_versions("print('stray', flush=True), os.write(1, b'stray')"))
    assert wire.call("list_versions")[0]
    out, err = wire.process.communicate()
    assert (out, err.count(b"stray")) == (b"", 2)


@pytest.mark.parametrize(
    "environment",
    [{"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}, {"PYTHONIOENCODING": "cp1252"}],
)
def test_the_wire_is_utf8_in_any_locale(launch, environment):
    wire = launch(**environment)
    assert "“quoted”, naïve or 日本語" in wire.call("get_docs", slug="library/json")[1]
    assert "使い方" in wire.call("get_docs", slug="library/json", anchor="使い方")[1]


def test_a_slow_call_blocks_neither_a_ping_nor_another_call(launch):
    wire = launch(*replacing_list_versions("time.sleep(60)"))
    wire.send("tools/call", name="list_versions", arguments={})
    assert wire.send("ping") == wire.receive()["id"]
    assert wire.call("get_docs", slug="json.loads")[1].startswith("Source:")


@pytest.mark.parametrize("ending", ["stdin", "SIGINT", "SIGTERM"])
def test_the_process_ends_quietly_even_during_a_call(launch, ending):
    if os.name == "nt" and ending == "SIGINT":
        pytest.skip("Windows cannot send SIGINT to one process")
    wire = launch(*replacing_list_versions("time.sleep(600)"))
    wire.send("tools/call", name="list_versions", arguments={})
    wire.call("get_docs", slug="json")
    if ending == "stdin":
        wire.process.stdin.close()
    else:
        wire.process.send_signal(getattr(signal, ending))
    wire.process.wait(30)
    assert wire.process.stderr.read() == b""


def test_a_bug_is_an_error_for_one_call_and_not_a_traceback(launch):
    wire = launch(*replacing_list_versions("1 / 0"))
    succeeded, text = wire.call("list_versions")
    assert (succeeded, "Traceback" in text, "doctor" in text) == (False, False, True)
    assert wire.call("get_docs", slug="json")[0]


WATCH = """
import os, sys
def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "subprocess.Popen") and armed:
        os.write(2, event.encode())
armed = []
sys.addaudithook(watch)
import python_docs_mcp_server._service as service
real = service.Service.__init__
service.Service.__init__ = lambda *a, **k: (armed.append(1), real(*a, **k))[-1]
"""


def test_with_an_index_only_the_package_look_up_opens_a_connection(launch):
    settings = {"PYTHON_DOCS_OFFLINE": "", "PYTHON_DOCS_PYPI_URL": "http://127.0.0.1:1", "NO_PROXY": "*"}
    quiet, asking = launch(*server_with(WATCH), **settings), launch(*server_with(WATCH), **settings)
    quiet.call("search_docs", query="requests.get")
    quiet.call("get_docs", slug="https://docs.python.org/3.12/library/json.html")
    quiet.call("compare_versions", symbol="cgi", v1="3.11", v2="3.14")
    quiet.call("whatsnew_for_version", version="3.13")
    quiet.call("check_code", code="import cgi")
    quiet.call("list_versions")
    quiet.call("detect_python_version")
    asking.call("lookup_package_docs", package="requests")
    assert quiet.process.communicate()[1] == b""
    assert b"socket." in asking.process.communicate()[1]
