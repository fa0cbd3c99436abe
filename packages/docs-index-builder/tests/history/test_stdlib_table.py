"""The standard library's table, in an index of one version's nearly empty docs."""

import importlib
import sys

import pytest

PAGES = {
    "library": """
        Library
        =======

        .. class:: pathlib.PurePath

           .. method:: relative_to(other)

        .. exception:: pickle.PicklingError

        .. function:: os.path.join(a, *p)

        .. method:: asyncio.loop.create_task(coro)

        .. method:: threading.Lock.acquire()

        .. method:: object.__enter__()

        .. method:: list.append(x)

        .. function:: traceback.print_exc()

        .. attribute:: traceback.tb_next
    """
}
VERSIONS = ("3.10", "3.11", "3.12", "3.13", "3.14", "3.15")


@pytest.fixture(scope="module")
def history(indexed):
    return indexed(PAGES, ["3.11.2"], project="Python").history


def test_every_version_is_known_whichever_is_indexed(history):
    assert history.versions == VERSIONS


@pytest.mark.parametrize(
    ("name", "first", "last"),
    [
        ("itertools.batched", "3.12", "3.15"),
        ("cgi.parse_header", "3.10", "3.12"),
        ("distutils.core", "3.10", "3.11"),
        ("list.append", "3.10", "3.15"),
        ("builtins.ExceptionGroup.split", "3.11", "3.15"),
        ("re.error", "3.10", "3.15"),
        ("pathlib.PosixPath.walk", "3.12", "3.15"),
        ("os.path.isjunction", "3.12", "3.15"),
        ("sys.monitoring.events", "3.12", "3.15"),
        ("sys.flags.safe_path", "3.11", "3.15"),
        ("os.environ.get", "3.10", "3.15"),
        ("ast.Num", "3.10", "3.13"),
        ("collections.abc.MutableSet.__or__", "3.10", "3.15"),
        ("ctypes.c_long.from_address", "3.10", "3.15"),
        ("traceback.print_exc", "3.10", "3.15"),
        ("traceback.tb_next", "3.10", "3.15"),
        ("os.startfile", "3.10", "3.15"),
        ("select.kqueue", "3.10", "3.15"),
        ("subprocess.Popen.pid", "3.10", "3.15"),
    ],
)
def test_existence(history, name, first, last):
    having = VERSIONS[VERSIONS.index(first) : VERSIONS.index(last) + 1]
    assert [history.symbol(name).exists(version) for version in VERSIONS] == [v in having for v in VERSIONS]


@pytest.mark.parametrize("module", ["asyncio", "datetime", "json", "pathlib", "re", "typing", "unittest"])
def test_it_agrees_with_this_interpreter(history, module):
    version = "{}.{}".format(*sys.version_info)
    names = [f"{module}.{name}" for name in getattr(importlib.import_module(module), "__all__", ())]
    assert names
    assert [name for name in names if history.symbol(name).exists(version) is False] == []


@pytest.mark.parametrize(
    ("name", "keyword", "version", "accepted"),
    [
        ("itertools.batched", "strict", "3.12", False),
        ("itertools.batched", "strict", "3.13", True),
        ("str.replace", "count", "3.12", False),
        ("str.replace", "count", "3.13", True),
        ("subprocess.run", "process_group", "3.10", False),
        ("pathlib.Path.relative_to", "walk_up", "3.11", False),
        ("pathlib.Path.relative_to", "walk_up", "3.12", True),
        ("tkinter.messagebox.showerror", "master", "3.13", None),
        ("unittest.main", "durations", "3.11", False),
        ("json.dumps", "anything", "3.13", None),
        ("datetime.date.strftime", "format", "3.11", None),
    ],
)
def test_keywords(history, name, keyword, version, accepted):
    assert history.symbol(name).accepts(keyword, version) is accepted


@pytest.mark.parametrize(
    ("name", "documented"),
    [
        ("pathlib.Path.relative_to", "pathlib.PurePath.relative_to"),
        ("PosixPath.relative_to", "pathlib.PurePath.relative_to"),
        ("pathlib._local.Path.relative_to", "pathlib.PurePath.relative_to"),
        ("_pickle.PicklingError", "pickle.PicklingError"),
        ("posixpath.join", "os.path.join"),
        ("asyncio.SelectorEventLoop.create_task", "asyncio.loop.create_task"),
        ("builtins.list.append", "list.append"),
    ],
)
def test_runtime_names_lead_to_documented_ones(history, name, documented):
    assert history.documented_names(name)[0] == documented


@pytest.mark.parametrize(
    ("name", "never"),
    [
        ("os.path.isfolder", True),
        ("str.contains", True),
        ("os._made_up", False),
        ("unittest.mock.Mock.anything", False),
        ("threading.local.anything", False),
        ("requests.get", False),
        ("os.sys", False),
    ],
)
def test_only_a_closed_owner_rules_a_member_out(history, name, never):
    assert history.never_existed(name) is never


def test_not_every_class_has_the_special_methods_that_the_docs_give_to_object(history):
    assert history.symbol("object.__enter__").places
    assert history.symbol("str.__enter__") is None


def test_members_of_a_class_that_was_once_a_factory_are_not_new(history):
    assert [history.symbol("threading.Lock.acquire").exists(v) for v in VERSIONS[:4]] == [
        None,
        True,
        None,
        True,
    ]


def test_platforms_and_results(history):
    assert history.symbol("winreg.OpenKey").platforms == ("win32",)
    assert history.symbol("re.compile").returns == "re.Pattern"
    assert history.symbol("pathlib.PosixPath.cwd").returns == "pathlib.PosixPath"
    assert history.symbol("tarfile.open").returns == "tarfile.TarFile"
    assert history.symbol("sqlite3.connect").returns == "sqlite3.Connection"
    assert history.symbol("asyncio.TaskGroup.__aenter__").returns == "asyncio.TaskGroup"


def test_a_new_keyword_was_not_positional_before(history):
    assert not history.symbol("map").parameter("strict").positional_only


@pytest.mark.parametrize(
    ("name", "status"),
    [
        ("datetime.datetime.utcnow", "deprecated in 3.12"),
        ("asyncio.iscoroutinefunction", "deprecated in 3.14, to be removed in 3.16"),
        ("importlib.resources.read_text", "deprecated in 3.11, but no longer in 3.13"),
    ],
)
def test_deprecations_are_dated_without_their_docs(history, name, status):
    assert history.status(name) == status


@pytest.mark.parametrize(
    ("name", "version", "kind", "words"),
    [
        ("itertools.batched", "3.11", "added-later", "itertools.batched was added in 3.12."),
        ("PosixPath.walk", "3.11", "added-later", "added in 3.12"),
        ("binhex", "3.11", "removed", "removed in 3.11; the indexed docs name no replacement"),
        ("json.loads", "3.11", "undocumented", "exists in 3.11"),
        ("subproces.Popen", "3.11", "misspelt", "subprocess.Popen"),
        ("collections.Mapping", "3.11", "misspelt", "collections.abc.Mapping"),
        ("requests.get", "3.11", "foreign", "not in the standard library"),
        ("httpx", "3.11", "foreign", "not in the standard library"),
    ],
)
def test_a_miss_explains_itself(history, name, version, kind, words):
    miss = history.explain(name, version)
    assert miss.kind == kind
    assert words in miss.message
