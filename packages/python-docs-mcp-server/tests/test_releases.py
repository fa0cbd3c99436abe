"""Releases that are not installed, from a package index on this machine: reading, previewing, comparing."""

import base64
import hashlib
import io
import json
import random
import shutil
import tarfile
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

import pypi_meta
from python_docs_mcp_server.__main__ import main
from python_docs_mcp_server._client import Client, Waiter
from python_docs_mcp_server._docsets import Cache
from python_docs_mcp_server._docsets.packages import indexing
from python_docs_mcp_server._docsets.releases.naming import named_releases, read_releases, release_of
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._mcp.tools import TOOLS
from python_docs_mcp_server._service import Service

OLD = '''"""Sell things."""
import warnings

class Cart:
    def pay(self, amount, tip=0, receipt=True, currency="eur", via=None): "Settle the bill in cash."
    def add_all(self, goods):
        warnings.warn("add_all is deprecated; use extend.", DeprecationWarning)

def total(cart): ...
def old_helper(): ...
def lazy_helper(): ...
def __getattr__(name): return getattr(_plugins(), name)
'''
NEW = '''"""Sell things."""
class Cart:
    def pay(self, amount, receipt=False, currency="EUR", via="card"): "Settle the bill by card."
    def extend(self, goods): ...

_LAZY = ["lazy_helper"]
def __getattr__(name): return getattr(_plugins(), name)
'''


def files_of(name, version, files, requires=(), python=""):
    fields = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    fields += [f"Requires-Dist: {each}" for each in requires] + [f"Requires-Python: {python}"] * bool(python)
    info = f"{name}-{version}.dist-info"
    files = files | {f"{info}/METADATA": "\n".join(fields)}
    return files | {f"{info}/RECORD": "".join(f"{path},,\n" for path in files)}


class PackageServer:
    """Fills a local server with the pages and files of a package index."""

    def __init__(self, server):
        self.url, self.links = f"http://127.0.0.1:{server.server_port}", {}
        self.files, self.requests, self.is_open = server.files, server.requests, server.is_open
        self.authorizations, self.other_hosts = server.authorizations, server.other_hosts
        server.handle_error = lambda *_: None  # uv hangs up on a wheel once it has the metadata.

    def publish_notes(self, name, version, files):
        content = io.BytesIO()
        with tarfile.open(fileobj=content, mode="w:gz") as archive:
            for path, text in files.items():
                member = tarfile.TarInfo(f"{name}-{version}/{path}")
                member.size = len(text.encode())
                archive.addfile(member, io.BytesIO(text.encode()))
        self._list(name, f"{name}-{version}.tar.gz", content.getvalue())

    def publish(self, name, version, files=None, *, requires=(), tag="py3-none-any", python=""):
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as wheel:
            for path, text in files_of(name, version, files or {f"{name}.py": ""}, requires, python).items():
                wheel.writestr(path, text)
        filename = f"{name}-{version}-{tag}.whl" if tag else f"{name}-{version}.tar.gz"
        self._list(name, filename, content.getvalue(), python)

    def _list(self, name, filename, content, python=""):
        self.files[f"/files/{filename}"] = content
        href = f"/files/{filename}#sha256={hashlib.sha256(content).hexdigest()}"
        self.links.setdefault(name, []).append(
            f'<a href="{href}" data-requires-python="{python}">{filename}</a>'
        )
        self.files[f"/simple/{name}/"] = "".join(self.links[name]).encode()


def running_server(serving):
    with serving() as server:
        yield PackageServer(server)
        server.is_open.set()


@pytest.fixture
def elsewhere(serving):
    yield from running_server(serving)


@pytest.fixture
def server(serving):
    yield from running_server(serving)


@pytest.fixture
def index(indexed, server, monkeypatch, started):
    """The project has shop 1.0 and money 1.0, and the user's index has later ones too."""
    site = Path(".venv/lib/python3.13/site-packages")
    installed = files_of("shop", "1.0", {"shop/__init__.py": OLD}, ["money"])
    for path, text in (installed | files_of("money", "1.0", {"money.py": "def coin(): ..."})).items():
        (site / path).parent.mkdir(parents=True, exist_ok=True)
        (site / path).write_text(text)
    Path(".venv/pyvenv.cfg").write_text("version = 3.13.1\n")
    declare("shop>=1", "money")
    server.publish("shop", "1.0", {"shop/__init__.py": OLD}, requires=["money"])
    new = {"shop/__init__.py": NEW, "shop/sums.py": "def total(cart): ..."}
    server.publish("shop", "2.0", new, requires=["money", "tax"])
    server.publish("money", "1.0", {"money.py": "def coin(): ..."})
    server.publish("money", "2.0", {"money.py": "def coin(): ...\ndef note(): ..."})
    server.publish("tax", "1.0")
    monkeypatch.delenv("PYTHON_DOCS_OFFLINE")
    monkeypatch.setenv("PYTHON_DOCS_PYPI_URL", server.url)
    # A request for any other host would end here, and fail the test.
    for name in ("https_proxy", "HTTPS_PROXY"):
        monkeypatch.setenv(name, server.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.setenv(name, "127.0.0.1")
    yield server
    assert server.other_hosts == []


def declare(*requirements, more=""):
    Path("pyproject.toml").write_text(f'[project]\nname = "app"\ndependencies = {list(requirements)}\n{more}')


@pytest.fixture
def ask(index):
    with closing(Service(is_serving=True)) as service:
        yield lambda tool, seconds=120, **given: service.call(
            TOOLS[tool].read(given).run, Client(), Waiter(print, seconds)
        )


def wheels():
    return sorted(path.name.rsplit(".", 2)[0] for path in Cache().folder.glob("packages/*.wheel"))


def test_a_release_is_read_and_searched_with_what_it_needs_and_then_offline(ask, index, monkeypatch):
    before = sorted(Path().rglob("*"))
    read = ask("get_docs", slug="Cart.pay", package="shop@latest")
    assert "by card" in read.text and "shop 2.0 (from its wheel)" in read.text
    assert wheels() == ["shop-2.0", "tax-1.0"]
    assert sorted(Path().rglob("*")) == before
    assert "in cash" in ask("get_docs", slug="shop.Cart.pay").text

    monkeypatch.setenv("PYTHON_DOCS_OFFLINE", "1")
    index.requests.clear()
    [hit, *_] = ask("search_docs", query="settle the bill", package="shop==2.0").data["hits"]
    assert (hit["anchor"], hit["version"]) == ("shop.Cart.pay", "2.0")
    with pytest.raises(UserError, match=r"money==2\.0 has not been downloaded.*OFFLINE"):
        ask("get_docs", slug="money", package="money==2.0")
    assert index.requests == []


def test_an_old_release_is_read_from_any_wheel_and_so_is_what_it_needs(ask, index):
    index.publish(
        "fast", "1.0", {"fast.py": "from core import run"}, requires=["core==1"], tag="cp39-cp39-win32"
    )
    index.publish("core", "1", {"core.py": "def run(): 'Go.'"}, tag="cp311-none-any")
    assert "Go." in ask("get_docs", slug="fast.run", package="fast==1.0").text


def test_the_newest_release_is_one_for_the_projects_python(ask, index):
    index.publish("shop", "3.0", python=">=3.14")
    assert "Held back by Python 3.13" in ask("get_docs", slug="shop", package="shop@latest").data["note"]


@pytest.mark.parametrize(
    ("release", "error"),
    [
        ("shop==9", r"no release shop==9\. .* 1\.0, 2\.0"),
        ("absent@latest", "no package named 'absent'"),
        ("source==1.0", "no wheel for any Python"),
        ("picky==1.0", "conflict.*money"),
        ("broken==1.0", "does not have the sha256 hash"),
    ],
)
def test_a_release_that_cannot_be_had_gets_a_plain_error(ask, index, release, error):
    index.publish("source", "1.0", tag=None)
    index.publish("picky", "1.0", requires=["money>5"])
    index.publish("broken", "1.0")
    index.files["/files/broken-1.0-py3-none-any.whl"] += b"more"
    with pytest.raises(UserError, match=error):
        ask("get_docs", slug="anything", package=release)
    assert not [each for each in index.requests if each.endswith(".tar.gz")]
    assert not list(Cache().folder.glob("packages/.[rw]*-*"))


def test_a_dependency_with_no_wheel_is_never_built(ask, index):
    index.publish("source", "1.0", tag=None)
    index.publish("needy", "1.0", requires=["source"])
    assert "left as installed" in ask("get_docs", slug="needy", package="needy==1.0").data["note"]
    assert not [each for each in index.requests if each.endswith(".tar.gz")]


@pytest.mark.parametrize("release", ["linked==1.0", "indirect==1.0"])
def test_a_url_in_a_dependency_is_never_fetched(ask, index, elsewhere, release):
    elsewhere.publish("far", "1.0")
    index.publish("linked", "1.0", requires=[f"far @ {elsewhere.url}/files/far-1.0-py3-none-any.whl"])
    index.publish("indirect", "1.0", requires=["linked"])
    with pytest.raises(UserError, match="never fetched"):
        ask("get_docs", slug="anything", package=release)
    assert elsewhere.requests == []


def test_what_names_no_release_makes_no_request(ask, index):
    for text in (f"shop @ {index.url}/x.whl", "./shop", "-e .", "--index-url=x", "shop-2.0-py3-none-any.whl"):
        with pytest.raises(UserError, match="is not a release"):
            ask("get_docs", slug="shop", package=text)
    ask("get_docs", slug="Cart", package="shop")
    ask("get_docs", slug="Cart", package="shop==1.0")
    ask("check_code", code="import shop, tax")
    assert index.requests == []


def test_only_a_command_follows_the_projects_own_index(ask, index, elsewhere):
    elsewhere.publish("inner", "1.0", {"inner.py": "'Ours.'"}, requires=["tax"])
    source = f'[[tool.uv.index]]\nname = "own"\nurl = "{elsewhere.url}/simple"\nexplicit = true\n'
    declare("inner", more=f'[tool.uv.sources]\ninner = {{index = "own"}}\n{source}')
    with pytest.raises(UserError, match=r'never contacts. Run `.* show inner --package "inner@latest"`'):
        ask("get_docs", slug="inner", package="inner@latest")
    assert index.requests == elsewhere.requests == []

    assert main(["show", "inner", "--package", "inner@latest"]) == 0
    assert ("/simple/inner/" in index.requests, "/simple/tax/" in elsewhere.requests) == (False, False)
    index.requests.clear()
    elsewhere.requests.clear()
    assert "Ours." in ask("get_docs", slug="inner", package="inner@latest").text
    assert index.requests == elsewhere.requests == []


def test_credentials_reach_the_index_and_no_command_line(ask, index, monkeypatch, started):
    monkeypatch.setenv("PYTHON_DOCS_PYPI_URL", index.url.replace("//", "//me:secret@"))
    monkeypatch.setenv("UV_INDEX", f"{index.url}/never")
    reply = ask("get_docs", slug="shop", package="shop==2.0")
    assert index.authorizations == {f"Basic {base64.b64encode(b'me:secret').decode()}"}
    assert not [each for each in index.requests if "never" in each]
    written = (path.read_text() for path in Cache().folder.glob("packages/*.overlay/*.json"))
    assert "secret" not in json.dumps([reply, [each.args for each in started], *written])


def test_a_call_that_outlasts_its_wait_is_pending(ask, index):
    index.is_open.clear()
    assert ask("get_docs", seconds=0, slug="shop", package="shop==2.0").data["pending"]
    index.is_open.set()
    assert ask("get_docs", slug="shop", package="shop==2.0").data["version"] == "2.0"


def test_wheels_count_towards_the_limit_and_come_back_when_needed(ask, monkeypatch):
    ask("get_docs", slug="tax", package="tax==1.0")
    monkeypatch.setattr(indexing, "MAX_BYTES", 0)
    indexing.evict(Cache().packages.folder, keep={each.name for each in Cache().folder.glob("*/*.overlay")})
    assert wheels() == []
    assert ask("get_docs", slug="tax", package="tax==1.0").data["version"] == "1.0"


def test_releases_are_told_apart_however_they_are_spaced():
    choices = random.Random(0)
    parts = [["a", "==", "1.0"], ["B.c", "[x, y]", ">=", "1", ",", "<", "2"], ["d-e"], ["f", "@", "latest"]]
    expected = {"a": "==1.0", "B.c": "<2,>=1", "d-e": "", "f": ">=0"}
    for _ in range(200):
        chosen = choices.sample(parts, choices.randint(1, 4))
        written = ("".join(part + choices.choice(["", " "]) for part in each) for each in chosen)
        found = named_releases(choices.choice([" ", "\n", ", "]).join(written))
        assert [(each.name, str(each.specifier)) for each in found] == [(n, expected[n]) for n, *_ in chosen]


def test_a_version_alone_means_its_series():
    versions = ["2", "2.0", "v2.0.1", "2.0rc1", "Latest"]
    specifiers = [str(release_of("a", each).specifier) for each in versions]
    assert specifiers == ["==2.*", "==2.0.*", "==2.0.1", "==2.0rc1", ">=0"]


def test_a_requirements_file_as_tools_write_it(tmp_path):
    text = "# pins\n-r more.txt\na==1 \\\n    --hash=sha256:00 # via b\n\nb>=2 ; python_version < '3'\n"
    (tmp_path / "all.txt").write_text(text, encoding="utf-8-sig", newline="\r\n")
    (tmp_path / "more.txt").write_text("-r all.txt\nc")
    assert [each.name for each in read_releases(tmp_path / "all.txt")] == ["c", "a", "b"]
    for line in (
        "-e .",
        "-i https://me:secret@a.test",
        "-r https://a.test/r.txt",
        "a @ file:///a",
        "a --pre",
    ):
        (tmp_path / "more.txt").write_text(line)
        with pytest.raises(UserError, match=r"more\.txt: .* is not a release") as raised:
            read_releases(tmp_path / "all.txt")
        assert "secret" not in str(raised.value)


APP = """import shop
cart = shop.Cart()
cart.add_all([])
cart.pay(1, tip=2)
cart.pay(1)
cart.pay(1, receipt=True)
shop.total(cart)
shop.old_helper()
shop.lazy_helper()
cart.made_up()
def fill(basket, other):
    basket.add_all([])
    other.unheard_of()
HOOK = "shop.old_helper"
cart.pay(1, 2, receipt=True) if cart else cart.pay(1, 2)
"""


def test_a_preview_reports_what_the_change_brings_and_what_to_write(ask):
    reply = ask("check_code", code=APP, packages="shop==2.0 money@latest")
    found = {each["line"]: each for each in reply.data["findings"]}
    severities = {line: each["severity"] for line, each in found.items() if line != 15}
    assert severities == dict.fromkeys([3, 4, 7, 8], "error") | dict.fromkeys([5, 12, 14], "warning")
    assert "use extend" in found[3]["replacement"] and "use extend" in found[12]["replacement"]
    assert "receipt=False, not True" in found[5]["message"] and "currency=" not in reply.text
    assert "shop.sums.total" in found[7]["replacement"]
    assert "takes this argument as receipt, not tip" in reply.text
    assert [(each["package"], each["errors"]) for each in reply.data["packages"]] == [
        ("shop", 5),
        ("money", 0),
    ]
    assert "money 1.0 -> 2.0: no findings" in reply.text


CHANGELOG = """# Changelog

## 2.0

- Removed `shop.old_helper`.
- Removed `other.total`; use `other.sum` instead.

## 1.5

- Deprecated `old_helper()`. Use `shop.sums.total` instead.
"""


def test_release_notes_give_the_release_the_advice_and_the_place(ask, index):
    sources = {"shop/__init__.py": NEW, "shop/sums.py": "def total(cart): ..."}
    index.publish_notes("shop", "2.0", {"CHANGELOG.md": CHANGELOG, **sources})
    reply = ask("check_code", code="from shop import old_helper, total", packages="shop==2.0")
    helper, total = reply.data["findings"]
    assert "went in 2.0" in helper["message"] and "Use `shop.sums.total`" in helper["replacement"]
    assert (
        "Deprecated"
        in ask("get_docs", slug=helper["slug"], anchor=helper["anchor"], package="shop==2.0").text
    )
    assert "other.sum" not in total["replacement"]
    assert ask("compare_versions", symbol="shop.old_helper", v1="1.0", v2="2.0").data["removed_in"] == "2.0"


def test_a_finding_gains_its_advice_once_the_notes_can_be_had(index, capsys, monkeypatch):
    monkeypatch.setattr("docs_index_core.disk_cache._SETTLING_NANOSECONDS", 0)
    Path("app.py").write_text("from shop import old_helper")
    assert "went in" not in check(capsys, "--with", "shop==2.0")[1]
    sources = {"shop/__init__.py": NEW, "shop/sums.py": "def total(cart): ..."}
    index.publish_notes("shop", "2.0", {"CHANGELOG.md": CHANGELOG, **sources})
    assert "went in 2.0" in check(capsys, "--with", "shop==2.0")[1]


def test_an_installed_version_is_the_same_however_it_is_spelt(index, capsys):
    for path, text in files_of("tax", "2024.01", {"tax.py": ""}).items():
        (file := Path(".venv/lib/python3.13/site-packages", path)).parent.mkdir(exist_ok=True)
        file.write_text(text)
    Path("app.py").write_text("import tax")
    assert "No release differs" in check(capsys, "--with", "tax==2024.1")[1]


def test_a_plain_check_says_once_how_to_name_a_release(index):
    with closing(Service(is_serving=True)) as service:
        tool, client = TOOLS["check_code"].read({"code": "import shop\nshop.Cart().extend([])"}).run, Client()
        first, second = (service.call(tool, client, Waiter(print)).text for _ in range(2))
    assert 'packages="shop@latest"' in first and "packages=" not in second


def test_a_preview_needs_no_environment_and_hides_no_syntax_error(ask):
    shutil.rmtree(".venv")
    [finding] = ask("check_code", code="import money\nmoney.note()", packages="money==1.0").data["findings"]
    assert finding["symbol"] == "money.note"
    assert ask("check_code", code="import money\n(", packages="money==1.0").data["findings"]


def check(capsys, *options):
    code = main(["check", "app.py", *options])
    return code, "".join(capsys.readouterr())


def test_upgrade_and_a_bumped_pin_with_a_new_python(index, capsys):
    Path("app.py").write_text("import shop\nshop.old_helper()\nimport cgi\nfrom os import getcwdu")
    declare("shop>=1", "money", more='requires-python = "==3.12.*"')
    code, text = check(capsys, "--upgrade", "--target", "3.13")
    assert (code, "getcwdu" in text) == (1, False)
    assert "shop 1.0 -> 2.0: 1 error" in text and "Python: 1 error" in text

    Path("pins.txt").write_text("shop==1.0\nmoney==2.0")
    assert check(capsys, "--with-requirements", "pins.txt")[0] == 0
    code, text = check(capsys, "--with", "shop==1.0")
    assert code == 1 and "plain check" in text


def test_lowest_shows_that_a_minimum_is_untrue(index, capsys):
    index.publish("money", "0.5", tag="cp38-cp38-win32")
    declare("money>=0.5")
    Path("app.py").write_text("import money\nmoney.coin()")
    code, text = check(capsys, "--lowest")
    assert code == 1 and "money.coin does not exist in money 0.5" in text


def test_pypi_is_sent_no_name_that_may_be_private(ask, index, capsys, monkeypatch):
    monkeypatch.setattr(pypi_meta.Indexes, "is_pypi", True)
    Path("app.py").write_text("import shop")
    assert "Passed over, as not known to be public: shop, money" in check(capsys, "--upgrade")[1]
    with pytest.raises(UserError, match="not known to be public"):
        ask("compare_versions", symbol="shop.Cart", v1="1.0", v2="2.0")
    assert check(capsys)[0] == 0
    assert index.requests == []
    assert ask("compare_versions", symbol="shop.Cart", v1="shop==1.0", v2="2.0").data["change"] == "changed"


def test_one_name_in_two_releases(ask):
    def compare(name):
        return ask("compare_versions", symbol=name, v1="latest", v2="1").data

    removed = compare("shop.Cart.add_all")
    assert (removed["change"], removed["v1"], removed["v2"]) == ("removed", "1.0", "2.0")
    assert "use extend" in removed["replacement"]
    assert compare("shop.Cart.pay")["signature_delta"] == "removed: tip"
    assert [compare(each)["change"] for each in ("shop.Cart.extend", "shop.lazy_helper")] == [
        "added",
        "unknown",
    ]
    with pytest.raises(UserError, match=r"Neither shop 1\.0 nor 2\.0"):
        compare("shop.Cart.made_up")


def test_a_whole_package_in_two_releases(ask):
    found = ask("compare_versions", symbol="shop", v1="1.0", v2="2.0").data
    removed = {each.partition(":")[0] for each in found["removed"]}
    assert removed == {"shop.total", "shop.old_helper", "shop.Cart.add_all"}
    assert found["changed"] == ["shop.Cart.pay: tip removed, receipt=False (was True)"]
    assert "shop.Cart.extend" in found["added"]
