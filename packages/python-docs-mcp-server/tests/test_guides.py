"""Downloading packages' guides: from where, when, and when not."""

import hashlib
import io
import os
import shutil
import ssl
import subprocess
import tarfile
import time
from contextlib import closing
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest
import trustme

from docs_index_builder import IndexBuild
from docs_index_core import Index
from python_docs_mcp_server.__main__ import main
from python_docs_mcp_server._client import Client, Waiter
from python_docs_mcp_server._docsets import Cache
from python_docs_mcp_server._docsets.packages import guide_request
from python_docs_mcp_server._docsets.packages.guide_record import GuideRecord
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._known_packages import known_packages
from python_docs_mcp_server._mcp.tools import TOOLS
from python_docs_mcp_server._service import Service

CODE = {
    "__init__.py": '"""Retry things."""\nfrom ._stop import stop\ndef retry():\n    """Try again."""\n',
    "settings.py": "PATIENCE = 3\n",
    "_stop.py": "def stop():\n    pass\n",
}
DOCS = {
    "docs/index.rst": "Welcome\n=======\n\nStart here.\n",
    "docs/waiting.rst": (
        "Waiting\n=======\n\nDouble the pause between attempts with exponential backoff.\n\n"
        ".. setting:: PATIENCE\n\n``PATIENCE``\n------------\n\n"
        "How many failures are endured before giving up.\n"
        "\n.. function:: tenacity._stop.stop()\n\n   Ends every attempt that would otherwise follow.\n"
    ),
}


def install(name, version="1.0", code=CODE, line_end="\n"):
    site = Path(".venv/lib/python3.13/site-packages")
    info = f"{name}-{version}.dist-info"
    metadata = f"Name: {name}\nVersion: {version}\nProject-URL: Documentation, https://docs.example.test/\n"
    files = {f"{name}/{path}": text for path, text in code.items()} | {f"{info}/METADATA": metadata}
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in files)
    for path, text in files.items():
        (site / path).parent.mkdir(parents=True, exist_ok=True)
        (site / path).write_text(text, newline=line_end)
    Path(".venv/pyvenv.cfg").write_text("version = 3.13.1\n")


@pytest.fixture
def package_index(indexed, monkeypatch, serving):
    """The user's package index. Python's docs are as a server leaves them, and not chosen by the user."""
    with Index.open(indexed) as index:
        docs = [index.export("3.13")]
    with IndexBuild(indexed) as build:
        build.write([], docs=docs, labels={"completes_itself": "yes"})
    with serving() as server:
        monkeypatch.delenv("PYTHON_DOCS_OFFLINE")
        monkeypatch.setenv("PYTHON_DOCS_PYPI_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("NO_PROXY", "*")
        yield server


def publish(server, name, version="1.0", docs=DOCS):
    files = {f"src/{name}/{path}": text for path, text in CODE.items()} | docs
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as tar:
        for path, text in (files | {"PKG-INFO": f"Name: {name}\nVersion: {version}\n"}).items():
            member = tarfile.TarInfo(f"{name}-{version}/{path}")
            member.size = len(text)
            tar.addfile(member, io.BytesIO(text.encode()))
    address, data = f"/files/{name}-{version}.tar.gz", archive.getvalue()
    link = f'<a href="{address}#sha256={hashlib.sha256(data).hexdigest()}">file</a>'
    page = server.files.get(f"/simple/{name}/", b"") + link.encode()
    server.files |= {address: data, f"/simple/{name}/": page}
    return address


@pytest.fixture
def ask(indexed, started, monkeypatch):
    for module in ("docsets", "docset"):
        monkeypatch.setattr(f"python_docs_mcp_server._docsets.packages.{module}.GUIDES_SECONDS", 60)
    client = Client()
    with closing(Service(is_serving=True)) as service:
        yield lambda tool, **given: service.call(TOOLS[tool].read(given).run, client, Waiter(print, 60))


def test_a_search_in_a_public_package_gets_its_guides_at_the_first_call(package_index, ask, monkeypatch):
    install("tenacity")
    address = publish(package_index, "tenacity")
    reply = ask("search_docs", query="tenacity exponential backoff between attempts")
    assert (reply.data["hits"][0]["slug"], reply.data["hits"][0]["version"]) == ("tenacity/waiting", "1.0")
    assert "note" not in reply.data
    assert package_index.requests == ["/simple/tenacity/", address]

    monkeypatch.setenv("PYTHON_DOCS_OFFLINE", "1")
    page = ask("get_docs", slug="tenacity/waiting")
    assert page.text.startswith("tenacity 1.0 (guides, from tenacity-1.0.tar.gz).\n\n# Waiting")
    assert page.data["url"] == ""
    setting = ask("get_docs", slug="tenacity.settings.PATIENCE").text
    assert "= 3" in setting
    assert "failures are endured" in setting
    assert "failures are endured" in ask("get_docs", slug="tenacity.PATIENCE").text
    assert "Ends every attempt" in ask("get_docs", slug="tenacity.stop").text
    assert [path.suffix for path in Cache().folder.rglob("*.gz")] == []


def chosen_by_user(monkeypatch):
    with Index.open(Cache().python.path) as index:
        docs = [index.export("3.13")]
    with IndexBuild(Cache().python.path) as build:
        build.write([], docs=docs)


def from_own_index(monkeypatch):
    Path("pyproject.toml").write_text(
        '[project]\nname = "app"\n[[tool.uv.index]]\nname = "own"\nurl = "http://localhost:1/simple"\n'
    )


@pytest.mark.parametrize(
    ("name", "version", "arrange", "says"),
    [
        ("tenacity", "1.0", lambda patch: patch.setenv("PYTHON_DOCS_OFFLINE", "1"), "PYTHON_DOCS_OFFLINE"),
        ("tenacity", "1.0", chosen_by_user, "guides tenacity` gets them"),
        ("tenacity", "1.0", from_own_index, "guides tenacity` gets them"),
        ("tenacity", "1.0+acme", None, "not known to be public"),
        ("acme", "1.0", None, "guides acme` gets them"),
    ],
)
def test_no_request_leaves_where_none_is_allowed(
    package_index, ask, monkeypatch, name, version, arrange, says
):
    install(name, version)
    publish(package_index, name)
    if arrange:
        arrange(monkeypatch)
    note = ask("search_docs", query="try again", package=name).data["note"]
    assert says in note
    assert "https://docs.example.test/" in note
    assert "note" not in ask("search_docs", query="try again", package=name).data
    ask("get_docs", slug=f"{name}.retry")
    with pytest.raises(UserError, match="No guides"):
        ask("get_docs", slug=f"{name}/waiting")
    assert package_index.requests == []


def test_a_search_at_the_terminal_never_contacts_the_projects_own_index(package_index, monkeypatch, capsys):
    install("tenacity")
    monkeypatch.delenv("PYTHON_DOCS_PYPI_URL")
    address = f"http://127.0.0.1:{package_index.server_port}/simple"
    Path("requirements.txt").write_text(f"--index-url {address}\ntenacity\n")
    assert main(["search", "--package", "tenacity", "try again"]) == 0
    assert "guides tenacity` gets them" in capsys.readouterr().out
    assert package_index.requests == []


def test_a_check_downloads_nothing(package_index, ask):
    install("tenacity")
    publish(package_index, "tenacity")
    Path("app.py").write_text("import tenacity\ntenacity.gone()\n")
    assert ask("check_code", code=Path("app.py").read_text()).data["findings"]
    assert main(["check", "app.py"]) == 1
    assert package_index.requests == []


def test_the_command_passes_over_private_names_unless_they_are_given(package_index, capsys):
    for name in ("tenacity", "acme"):
        install(name, line_end="\r\n")
        publish(package_index, name)
    assert main(["guides"]) == 0
    out = capsys.readouterr().out
    assert "tenacity 1.0: 2 pages, from tenacity-1.0.tar.gz." in out
    assert "guides acme` gets them" in out
    assert not [path for path in package_index.requests if "acme" in path]
    assert main(["guides", "acme"]) == 0
    assert "acme 1.0: 2 pages" in capsys.readouterr().out
    assert main(["guides", "absent"]) == 1
    assert "not installed" in capsys.readouterr().err


def test_a_strangers_package_of_the_same_name_is_not_served(package_index, ask):
    install("tenacity", code={"__init__.py": 'def retry():\n    """Our own backoff."""'})
    publish(package_index, "tenacity")
    for _ in range(2):
        reply = ask("search_docs", query="exponential backoff", package="tenacity")
        assert "Double the pause" not in reply.text
    assert len(package_index.requests) == 2
    with pytest.raises(UserError, match="its files are not those"):
        ask("get_docs", slug="tenacity/waiting")


def test_a_bad_download_is_reported_and_tried_again_later(package_index, ask, capsys):
    install("tenacity")
    address = publish(package_index, "tenacity")
    whole, package_index.files[address] = package_index.files[address], package_index.files[address][:-9]
    reply = ask("search_docs", query="try again", package="tenacity")
    assert reply.data["hits"][0]["anchor"] == "tenacity.retry"
    assert "hash" in reply.data["note"]
    ask("search_docs", query="try again", package="tenacity")
    assert len(package_index.requests) == 2
    package_index.files[address] = whole
    assert main(["guides"]) == 0
    assert "Double the pause" in ask("get_docs", slug="tenacity/waiting").text


def test_guides_can_be_carried_to_a_machine_with_no_network(package_index, ask, home, monkeypatch):
    install("tenacity")
    publish(package_index, "tenacity")
    assert main(["guides", "--export", str(home / "stick")]) == 0
    monkeypatch.setenv("PYTHON_DOCS_OFFLINE", "1")
    shutil.rmtree(Cache().folder / "packages")
    (file,) = (home / "stick").iterdir()
    assert main(["build-index", "--add", "--from", str(file)]) == 0
    assert "Double the pause" in ask("get_docs", slug="tenacity/waiting").text


def changelog(text):
    return {"CHANGELOG.md": f"# Changes\n\n## 1.0\n\n- {text}\n"}


def test_notes_are_asked_for_by_a_packages_name_and_by_nothing_else(package_index, ask):
    address = publish(package_index, "acme", docs=changelog("Added anvils."))
    with pytest.raises(UserError, match="URLs, paths"):
        ask("whatsnew_for_version", version="1.0", package="https://me:secret@example.test/acme")
    assert "anvils" in ask("whatsnew_for_version", version="1.0", package="acme@latest").text
    assert set(package_index.requests) == {"/simple/acme/", address}
    package_index.shutdown()
    package_index.server_close()
    assert "anvils" in ask("whatsnew_for_version", version="latest", package="acme").text


def test_the_notes_of_the_users_own_guides_are_not_a_strangers(package_index, ask, capsys):
    publish(package_index, "handbook", "9.0", changelog("A stranger's."))
    Path("handbook").mkdir()
    Path("handbook/CHANGELOG.md").write_text(changelog("Our own.")["CHANGELOG.md"])
    assert main(["build-index", "--add", "--from", "handbook"]) == 0
    assert capsys.readouterr().err.count("Unpacking") == 1
    assert "Our own" in ask("whatsnew_for_version", version="latest", package="handbook").text
    assert package_index.requests == []


def publish_later_release(server):
    publish(server, "acme", "9.0", {"CHANGELOG.md": "# Changes\n\n## 9.0\n\n- Added anvils.\n"})


@pytest.mark.parametrize("has_same_version", [True, False])
@pytest.mark.parametrize("version", ["latest", "9.0"])
def test_a_private_package_gets_no_later_notes_of_its_namesake(package_index, ask, has_same_version, version):
    install("acme", code={"__init__.py": "OURS = True"})
    if has_same_version:
        publish(package_index, "acme", docs=changelog("A stranger's."))
    publish_later_release(package_index)
    with pytest.raises(UserError, match='package="acme@latest"'):
        ask("whatsnew_for_version", version=version, package="acme")
    assert "anvils" in ask("whatsnew_for_version", version=version, package="acme@latest").text
    with pytest.raises(UserError, match="No guides for acme"):
        ask("whatsnew_for_version", version=version, package="acme")


def test_a_package_with_the_indexes_files_gets_its_later_notes(package_index, ask):
    install("acme")
    publish(package_index, "acme", docs=changelog("The first."))
    publish_later_release(package_index)
    assert "anvils" in ask("whatsnew_for_version", version="latest", package="acme").text


def test_damaged_guides_fail_only_the_calls_that_need_them(ask):
    install("tenacity")
    for key in ("handbook", "tenacity"):
        Cache().added_guides_path(key).parent.mkdir(exist_ok=True)
        Cache().added_guides_path(key).write_bytes(b"junk")
    assert ask("list_versions").data["packages"] == [{"name": "tenacity", "version": "1.0"}]
    assert "Try again" in ask("get_docs", slug="tenacity.retry").text
    assert "damaged" in ask("search_docs", query="tenacity try again").data["note"]
    assert ask("search_docs", query="parse some json").data["hits"]
    with pytest.raises(UserError, match=r"handbook\.db is damaged"):
        ask("get_docs", slug="handbook/index")
    assert Cache().added_guides() == ["handbook", "tenacity"]


class Forge(BaseHTTPRequestHandler):
    """git's own CGI program, behind HTTPS."""

    def do_GET(self):
        self.server.requests.append(self.headers.get("Authorization"))
        path, _, query = self.path.partition("?")
        env = {
            "GIT_PROJECT_ROOT": str(self.server.root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
        }
        given = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        out = subprocess.run(["git", "http-backend"], input=given, env=os.environ | env, capture_output=True)
        head, _, body = out.stdout.partition(b"\r\n\r\n")
        self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: %d\r\n%s\r\n\r\n%s" % (len(body), head, body))

    do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def forge(home, monkeypatch, serving):
    """The address of a repository whose docs are left out of its archives, and changed after its tag."""
    if os.name == "nt":
        pytest.skip("git takes its certificates from Windows there")
    repository = home / "forge/tenacity"
    for path, text in (DOCS | {".gitattributes": "docs export-ignore\n", "setup.py": ""}).items():
        (repository / path).parent.mkdir(parents=True, exist_ok=True)
        (repository / path).write_text(text)
    git = ["git", "-C", repository, "-c", "user.name=Test", "-c", "user.email=test@example.test"]
    steps = ["init", "config uploadpack.allowFilter true", "add .", "commit -m one", "tag v1.0"]
    for step in [*steps, "rm docs/waiting.rst", "commit -m two", "tag rs-1.0"]:
        subprocess.run([*git, *step.split()], check=True, capture_output=True)
    (home / ".netrc").write_text("machine localhost login me password secret\n")
    (home / ".gitconfig").write_text("[http]\nextraHeader = Authorization: secret\n")
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("localhost").configure_cert(context)
    authority.cert_pem.write_to_path(home / "authority.pem")
    monkeypatch.setenv("GIT_SSL_CAINFO", str(home / "authority.pem"))
    with serving(Forge, context) as server:
        server.root, server.url = repository.parent, f"https://localhost:{server.server_port}/tenacity"
        monkeypatch.setitem(known_packages().repositories, "tenacity", server.url)
        yield server


def test_a_repository_is_read_at_the_tag_without_credentials(package_index, forge, ask, capsys):
    install("tenacity")
    publish(package_index, "tenacity", docs={})
    # The package index is not PyPI, so only the command with the package's name reaches the repository.
    assert "no guides" in ask("search_docs", query="try again", package="tenacity").data["note"]
    assert main(["guides"]) == 1
    assert forge.requests == []
    assert main(["guides", "tenacity"]) == 0
    assert f"from {forge.url} at v1.0." in capsys.readouterr().out
    assert set(forge.requests) == {None}
    assert "Double the pause" in ask("get_docs", slug="tenacity/waiting").text


def test_a_changelog_that_came_first_does_not_keep_the_repository_away(package_index, forge, ask, capsys):
    for name in ("acme", "tenacity"):
        install(name)
        publish(package_index, name, docs=changelog("Removed `wait`."))
    assert "looks in its repository" in ask("search_docs", query="try again", package="tenacity").data["note"]
    assert main(["guides", "acme", "tenacity"]) == 0
    assert f"from {forge.url} at v1.0." in capsys.readouterr().out


def test_without_the_tag_the_changelog_stands_in(package_index, forge, capsys):
    install("tenacity", "2.0")
    publish(package_index, "tenacity", "2.0", {"CHANGELOG.md": "# Changes\n\n## 2.0\n\n- Removed `wait`.\n"})
    assert main(["guides", "tenacity"]) == 0
    assert f"README and changelog are here. {forge.url} has no tag for 2.0." in capsys.readouterr().out
    record = GuideRecord.load(Cache().folder / "packages/tenacity.guides-2.0.db")
    assert record.retry_at > time.time() + 7 * 24 * 3600


@pytest.mark.parametrize(
    ("declared", "cloned"),
    [
        ("https://github.com/acme/tools/issues", "https://github.com/acme/tools"),
        ("https://gitlab.com/acme/tools.git", "https://gitlab.com/acme/tools.git"),
        ("http://github.com/acme/tools", None),
        ("https://github.com.example.test/acme/tools", None),
        ("https://me:secret@github.com/acme/tools", None),
        ("https://github.com/sponsors/acme", None),
    ],
)
def test_only_a_well_known_forge_is_taken_from_a_packages_links(declared, cloned):
    found = guide_request._FORGE.match(declared)
    assert (found and found[0]) == cloned
