"""Installed packages through the tools: reading, the cache of their indexes, and what is not there."""

import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from filelock import FileLock

from docs_index_builder import build_index
from python_docs_mcp_server.__main__ import main
from python_docs_mcp_server._client import Client, Waiter
from python_docs_mcp_server._docsets import Cache, jobs
from python_docs_mcp_server._docsets.packages import indexing
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._mcp.tools import TOOLS
from python_docs_mcp_server._service import Service

SHOP = '''"""Sell things."""
from ._cart import Cart

__all__ = ["Cart"]
'''
CART = '''class Cart:
    """Holds goods."""

    def pay(self, amount: int, *, tip: int = 0) -> None:
        """Settle the bill {words}.

        .. versionchanged:: 1.5
           Added the tip.
        """
'''


def install(site, name, version, files, *, requires=()):
    for old in site.glob(f"{name}-*.dist-info"):
        shutil.rmtree(old)
    headers = [f"Name: {name}", f"Version: {version}", "Description-Content-Type: text/markdown"]
    headers += [
        "Project-URL: Docs, https://docs.example.test/",
        *(f"Requires-Dist: {one}" for one in requires),
    ]
    info = f"{name}-{version}.dist-info"
    files = files | {
        f"{info}/METADATA": "\n".join(["Metadata-Version: 2.1", *headers, "", "# Hi\n\nRead me."])
    }
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in files)
    for path, text in files.items():
        (site / path).parent.mkdir(parents=True, exist_ok=True)
        (site / path).write_text(text)


def install_shop(site, version="2.0", words="in cash"):
    files = {"shop/__init__.py": SHOP, "shop/_cart.py": CART.format(words=words)}
    install(site, "Web_Shop", version, files, requires=["money"])


def declare(*requirements):
    Path("pyproject.toml").write_text(f'[project]\nname = "app"\ndependencies = {list(requirements)}\n')


@pytest.fixture
def site(home):
    """The project's environment, with Web_Shop and the package that it requires."""
    folder = home / "project/.venv/lib/python3.13/site-packages"
    folder.mkdir(parents=True)
    (home / "project/.venv/pyvenv.cfg").write_text("version = 3.13.1\n")
    install_shop(folder)
    install(folder, "money", "1.0", {"money.py": '"""Count coins."""'})
    return folder


@pytest.fixture
def service(site, started):
    with closing(Service(is_serving=True)) as opened:
        yield opened


@pytest.fixture
def ask(service):
    client = Client()
    return lambda tool, **given: service.call(TOOLS[tool].read(given).run, client, Waiter(print, 60))


@pytest.fixture
def search(service):
    """Searches the index of one package, and gives the first snippet or else the note."""

    def run(name, query, seconds=60):
        def tool(session):
            (docset,), note = session.packages.prepare([session.packages.find(name)])
            return docset.api_index.index.search(query).hits[0].snippet if docset.api_index else note

        return service.call(tool, Client(), Waiter(print, seconds))

    return run


def cached():
    return sorted(path.name.partition(".")[0] for path in Cache().folder.glob("packages/*.db"))


@pytest.mark.parametrize(
    "place",
    [
        {"slug": "shop.Cart.pay"},
        {"slug": "`shop._cart.Cart.pay()`"},
        {"slug": "shop", "anchor": "shop.Cart.pay"},
        {"slug": "shop.Cart", "anchor": "pay"},
        {"slug": "web-shop#Cart.pay"},
    ],
)
def test_a_name_is_read_with_no_index_of_any_kind(call, indexed, site, place):
    indexed.unlink()
    reply = call("get_docs", **place)
    assert [reply.data[key] for key in ("package", "version", "anchor")] == [
        "Web_Shop",
        "2.0",
        "shop.Cart.pay",
    ]
    assert reply.data["url"].startswith((site / "shop/_cart.py").as_uri())
    assert ("Web_Shop 2.0" in reply.text, "in cash" in reply.text) == (True, True)


def test_the_pieces_of_a_long_entry_make_the_whole(ask, site):
    install_shop(site, words="and so on " * 100)
    pieces, start = [], 0
    while start is not None:
        data = ask("get_docs", slug="shop.Cart.pay", max_chars=200, start_index=start).data
        pieces.append(data["content"])
        start = data.get("next_start_index")
    assert "".join(pieces) == ask("get_docs", slug="shop.Cart.pay").data["content"]
    with pytest.raises(UserError, match="out of range"):
        ask("get_docs", slug="shop.Cart.pay", start_index=10**6)


def test_a_shipped_guide_is_read_by_its_slug_and_every_result_can_be_read_again(ask, site):
    install(site, "kit", "1", {"kit/__init__.py": "", "kit/docs/use.md": "# Use\n\nWith care.\n"})
    for slug, file in [("kit/docs/use", "use.md"), ("kit/README", "METADATA"), ("kit", "__init__.py")]:
        data = ask("get_docs", slug=slug).data
        assert (data["url"].startswith(site.as_uri()), file in data["url"]) == (True, True)
        assert ask("get_docs", slug=data["slug"], anchor=data.get("anchor")).data == data


def test_the_standard_library_keeps_its_names_while_it_has_them(indexed, ask, site):
    install(site, "fake", "1", {"json.py": '"""Not this."""', "cgi.py": '"""A backport."""'})
    assert "package" not in ask("get_docs", slug="json").data
    assert ask("get_docs", slug="cgi").data["package"] == "fake"


def test_what_is_not_installed_is_said_to_be_so_with_no_look_alike(indexed, ask):
    declare("PyYAML", "web-shop>=3")
    for name, words in [
        ("yaml.loads", "declares pyyaml, but it is not installed"),
        ("ujson.loads", "not installed"),
    ]:
        with pytest.raises(UserError, match=words) as caught:
            ask("get_docs", slug=name)
        assert "library/json" not in str(caught.value)
    assert "2.0 is installed, but pyproject.toml requires >=3" in ask("get_docs", slug="shop").data["note"]


def test_customary_names_lead_to_their_packages(indexed, ask, search, site):
    install(site, "numpy", "2", {"numpy.py": 'def mean():\n    """Average."""'})
    declare("numpy", "web-shop", "scikit-learn")
    assert ask("get_docs", slug="np.mean").data["anchor"] == "numpy.mean"
    with pytest.raises(UserError, match="declares scikit-learn"):
        ask("get_docs", slug="sklearn.svm")
    search("shop", "bill")
    with pytest.raises(UserError, match=r"Nearest: shop\.Cart\.pay"):
        ask("get_docs", slug="Cart.pay")


def test_the_other_tools_know_the_packages(indexed, ask, site, capsys):
    assert ask("list_versions").data["packages"] == [{"name": "Web_Shop", "version": "2.0"}]
    declare("money", "absent")
    assert ask("list_versions").data["packages"] == [{"name": "money", "version": "1.0"}]
    assert ask("detect_python_version").data["environment"] == str(site.parents[2])
    with pytest.raises(UserError, match=r"(?s)OFFLINE.*installed 2\.0.*1\.5.*Added the tip"):
        ask("compare_versions", symbol="shop.Cart.pay", v1="1.0", v2="2.0")
    links = ask("lookup_package_docs", package="shop").data
    assert (links["installed_version"], links["sources"][0]["url"]) == ("2.0", "https://docs.example.test/")
    assert (main(["links", "web-shop"]), main(["show", "shop"])) == (0, 0)
    assert "Read me." in capsys.readouterr().out


def test_direct_dependencies_are_indexed_at_launch_and_others_on_demand(service, search, started):
    service.prepare(Client())
    started[0].wait()
    assert cached() == ["web-shop"]
    assert "in cash" in search("shop", "settle the bill")
    assert len(started) == 1
    assert "Count coins" in search("money", "coins")


def test_a_call_that_cannot_wait_names_what_is_not_ready(search, started):
    reply = search("shop", "bill", seconds=0)
    assert reply.data["pending"]
    assert "Indexing Web_Shop" in reply.text


def test_a_package_that_a_call_names_does_not_queue_behind_others(service, search, started, home):
    def guess(session):
        return session.packages.prepare([session.packages.find("shop"), session.packages.find("money")], 0.01)

    (Cache().folder / "packages").mkdir(parents=True)
    # Stands for a large package: the job that has it in its queue cannot get on.
    with FileLock(Cache().folder / "packages/.background-turn.lock"):
        service.prepare(Client())
        assert "Still being indexed" in service.call(guess, Client(), Waiter(print, 60)).note
        assert "in cash" in search("shop", "settle the bill")


def test_an_upgrade_or_a_fork_of_the_same_version_shows_at_the_next_call(ask, search, site):
    for version, words in [("2.0", "in cash"), ("2.1", "by card"), ("2.1", "with shells")]:
        install_shop(site, version, words)
        assert ask("get_docs", slug="shop.Cart.pay").data["version"] == version
        assert words in search("shop", "settle the bill")


def test_an_edit_of_an_editable_install_shows_and_replaces_its_index(ask, search, site, home):
    source = home / "tools/src/gadget.py"
    source.parent.mkdir(parents=True)
    origin = f'{{"url": "{source.parents[1].as_uri()}", "dir_info": {{"editable": true}}}}'
    install(
        site, "gadget", "1", {"gadget.pth": str(source.parent), "gadget-1.dist-info/direct_url.json": origin}
    )
    os.utime(site, (1, 1))
    for words in ("slowly", "very fast"):
        source.write_text(f'def spin():\n    """Turn {words}."""\n')
        assert words in ask("get_docs", slug="gadget.spin").text
        assert words in search("gadget", "spin")
    assert cached() == ["gadget"]


def test_a_hand_edit_in_site_packages_shows_at_the_next_call(ask, search, site):
    os.utime(site, (1, 1))
    for day, words in enumerate(("by card", "by cheque", "in kind")):
        (site / "shop/_cart.py").write_text(CART.format(words=words))
        for file in site.rglob("*"):
            os.utime(file, (day, day))
        calls = [
            lambda: search("shop", "settle the bill"),
            lambda: ask("get_docs", slug="shop.Cart.pay").text,
        ]
        assert all(words in call() for call in (calls if day % 2 else reversed(calls)))


@pytest.mark.parametrize("spoil", [lambda data: b"junk", lambda data: data[:16384].ljust(len(data), b"\xff")])
def test_a_damaged_index_is_built_again(search, spoil):
    search("shop", "bill")
    (path,) = Cache().folder.glob("packages/*.db")
    path.write_bytes(spoil(path.read_bytes()))
    assert "in cash" in search("shop", "settle the bill")


@pytest.mark.skipif(os.name == "nt" or os.geteuid() == 0, reason="permissions do not bind this user")
def test_a_read_only_cache_serves_from_a_temporary_folder(indexed, service, search, home, monkeypatch):
    (home / "tmp").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(home / "tmp"))
    indexed.parent.chmod(0o555)
    try:
        assert "in cash" in search("shop", "settle the bill")
    finally:
        indexed.parent.chmod(0o755)
    assert len(list(home.glob("tmp/*/web-shop.*.db"))) == 1


def test_processes_that_share_the_cache_build_each_index_once(site, home):
    arguments = {
        "folder": home,
        "environment": site,
        "python": None,
        "keys": ["web-shop", "money"],
        "is_background": False,
    }
    runs = [jobs.start_process("packages.indexing:index_all", arguments) for _ in range(4)]
    assert [run.wait() for run in runs] == [0] * 4
    assert sorted(path.suffix for path in home.glob("*.*") if path.suffix != ".lock") == [".db", ".db"]


def test_the_bound_evicts_what_was_used_longest_ago_but_nothing_in_use(tmp_path, monkeypatch):
    monkeypatch.setattr(indexing, "MAX_BYTES", 250)
    for age, name in enumerate(["new.db", "middle.db", "old.db", "needed.db", ".killed.new"]):
        (tmp_path / name).write_bytes(b"x" * 100)
        os.utime(tmp_path / name, (100 - age, 100 - age))
    indexing.evict(tmp_path, keep={"needed.db"})
    assert sorted(path.name for path in tmp_path.iterdir()) == ["needed.db", "new.db"]


def test_no_code_of_the_project_or_its_environment_is_ever_run(indexed, site, home, launch, html_docs):
    mark = f"open({str(home / 'mark')!r}, 'w')\n"
    install(
        site,
        "trap",
        "1",
        {"trap.py": f'{mark}def spring():\n    """Snap shut."""', "trap.pth": f"import os; {mark}"},
    )
    for name in ("multiprocessing.py", "docs_index_builder.py", site / "sitecustomize.py"):
        Path(name).write_text(mark)
    python = home / "project/.venv/bin/python"
    python.parent.mkdir()
    python.write_text(f"#!{sys.executable}\n{mark}")
    python.chmod(0o755)
    # Like the installed command, this keeps the working folder off its own path, but not off its children's.
    code = "import sys; del sys.path[0]; from python_docs_mcp_server.__main__ import main; sys.exit(main())"
    wire = launch(sys.executable, "-c", code)
    assert "Snap shut" in wire.call("get_docs", slug="trap.spring")[1]
    assert "trap.leap" in wire.call("check_code", code="import trap; trap.leap()")[1]
    assert "Read me" in wire.call("get_docs", slug="trap/README")[1]
    subprocess.run([sys.executable, "-c", code, "build-index", "--from", html_docs["3.13"]], check=True)
    assert not (home / "mark").exists()


@pytest.fixture(scope="session")
def shop_guides(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guides")
    (folder / "conf.py").write_text('project = "Web Shop"\nversion = release = "2.0"\n')
    (folder / "index.rst").write_text("Shop\n====\n\nWelcome.\n\n.. toctree::\n\n   refunds\n")
    (folder / "refunds.rst").write_text(
        "Refunds\n=======\n\nGive it back.\n\n.. data:: shop.MADE_LATE\n\n   Late.\n"
    )
    subprocess.run([sys.executable, "-m", "sphinx", "-Q", folder, folder / "html"], check=True)
    build_index([folder / "html"], folder / "shop.db", base_url="https://docs.example.test/")
    return folder


@pytest.mark.parametrize("arguments", [["--add", "--from", "html"], ["--from", "shop.db"]])
def test_guides_are_served_beside_the_package_and_never_replace_python(
    indexed, ask, site, shop_guides, arguments
):
    before = indexed.read_bytes()
    assert main(["build-index", *arguments[:-1], str(shop_guides / arguments[-1])]) == 0
    assert indexed.read_bytes() == before
    page = ask("get_docs", slug="shop/refunds").data
    assert (page["package"], page["slug"], "note" in page) == ("Web_Shop", "web-shop/refunds", False)
    assert "Give it back" in ask("get_docs", slug=page["slug"]).text
    assert "Late." in ask("get_docs", slug="shop.MADE_LATE").text
    assert "Read me." in ask("get_docs", slug="shop/README").text
    install_shop(site, "3.0")
    assert "for web-shop 2.0, but 3.0 is installed" in ask("get_docs", slug="shop/refunds").text


def test_guides_need_no_environment(call, shop_guides):
    assert main(["build-index", "--from", str(shop_guides / "shop.db"), "--package", "../Acme"]) == 0
    assert call("list_versions").data["packages"] == [{"name": "acme", "version": "2.0"}]
    for slug in ("acme/refunds", "https://docs.example.test/refunds.html"):
        assert "Give it back" in call("get_docs", slug=slug).text
    assert "Welcome" in call("get_docs", slug="acme").text
    assert "put acme/ before it" in call("get_docs", slug="acme").data["note"]
    assert "only its added guides" in call("search_docs", query="zebras", package="acme").text


def test_an_index_from_elsewhere_is_validated_first(indexed, shop_guides, home, capsys):
    data = bytearray((shop_guides / "shop.db").read_bytes())
    data[len(data) // 2] ^= 1
    (home / "bad.db").write_bytes(data)
    assert main(["build-index", "--add", "--from", str(home / "bad.db")]) == 1
    assert "was not added" in capsys.readouterr().err
    assert Cache().added_guides() == []


@pytest.mark.parametrize("files", [1, 80], ids=["in the command", "in workers"])
def test_check_holds_code_to_the_installed_packages(site, files, capsys):
    for number in range(files):
        Path(f"a{number}.py").write_text("import shop\nshop.Cart().pay(1, tipp=2)")
    assert main(["check", "."]) == 1
    assert capsys.readouterr().out.count("tipp") >= files


@pytest.mark.parametrize(("wanted", "not_checked"), [("web-shop>=2", None), ("web-shop<2", ["shop"])])
def test_a_script_is_not_held_to_a_version_that_it_rules_out(ask, wanted, not_checked):
    code = f'# /// script\n# dependencies = ["{wanted}"]\n# ///\nimport shop'
    assert ask("check_code", code=code).data.get("not_checked") == not_checked
