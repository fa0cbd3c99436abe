"""The standard library's table, in an index of one version's nearly empty docs."""

import importlib
import sys
from dataclasses import replace

import pytest

from docs_index_builder import python_history
from docs_index_builder._providers.cpython.standard_library import StandardLibrary
from docs_index_core.history import compare, enforced_signature

PAGES = {
    "library": """
        Library
        =======

        .. class:: pathlib.PurePath

           .. method:: relative_to(other)

           .. method:: as_uri()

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
def index(indexed):
    return indexed(PAGES, ["3.11.2"], project="Python")


@pytest.fixture(scope="module")
def history(index):
    return index.history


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
        ("argparse.ArgumentParser.add_argument", "deprecated", "3.12", False),
        ("argparse.ArgumentParser.add_argument", "deprecated", "3.13", True),
        ("asyncio.create_subprocess_exec", "process_group", "3.10", False),
        ("logging.basicConfig", "formatter", "3.14", False),
        ("tarfile.open", "compresslevel", "3.10", True),
        ("tarfile.open", "stream", "3.12", False),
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
    assert history.candidates(name)[0].documented_as[0] == documented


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
    assert False not in [history.symbol("threading.Lock.acquire").exists(v) for v in VERSIONS]


def test_an_override_does_not_share_the_deprecation_of_what_it_once_inherited(history):
    assert history.symbol("pathlib.PurePath.as_uri").life.deprecated == "3.14"
    assert history.symbol("pathlib.Path.as_uri").life.deprecated is None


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
    assert history.status(name).partition(";")[0] == status


@pytest.mark.parametrize(
    ("name", "version", "kind", "words"),
    [
        ("itertools.batched", "3.11", "added-later", "itertools.batched was added in 3.12."),
        ("PosixPath.walk", "3.11", "added-later", "added in 3.12"),
        ("binhex", "3.11", "removed", "removed in 3.11; Python no longer reads"),
        ("json.loads", "3.11", "undocumented", "exists in 3.11"),
        ("subproces.Popen", "3.11", "misspelt", "subprocess.Popen"),
        ("collections.Mapping", "3.11", "removed", "3.10; use collections.abc.Mapping"),
        ("requests.get", "3.11", "foreign", "not in the standard library"),
        ("httpx", "3.11", "foreign", "not in the standard library"),
    ],
)
def test_a_miss_explains_itself(history, name, version, kind, words):
    miss = history.explain(name, version)
    assert miss.kind == kind
    assert words in miss.message


@pytest.mark.parametrize(
    ("name", "version", "near"),
    [
        ("os.getcdw", None, "os.getcwd"),
        ("os.path.isfolder", None, "os.path.isdir"),
        ("random.randomint", None, "random.randint"),
        ("itertools.batchd", "3.12", "itertools.batched"),
        ("itertools.batchd", "3.11", None),
        ("types.SliceType", None, None),
        ("os.path.ispipe", None, None),
    ],
)
def test_a_near_name_is_one_that_could_be_meant(name, version, near):
    assert next(iter(python_history().near(name, version)), None) == near


def test_what_the_interpreters_show_of_calls_and_values():
    symbol = python_history().symbol
    byteorder = [enforced_signature(symbol("int.to_bytes"), v).parameters[1] for v in ("3.10", "3.11")]
    assert [each.default for each in byteorder] == [None, "..."]
    timeout = [enforced_signature(symbol("sqlite3.connect"), v).parameters[1] for v in ("3.14", "3.15")]
    assert [each.kind for each in timeout] == ["positional", "keyword-only"]
    assert symbol("tarfile.TarFile.extractall").parameter("filter").life.backport("3.11") == "3.11.4"
    assert len(enforced_signature(symbol("codecs.strict_errors"), "3.13").parameters) == 1
    assert symbol("slice").unhashable == {"3.10", "3.11"}
    assert symbol("threading.RLock").returns == "_thread.RLock"
    assert symbol("pathlib.PosixPath.iterdir").yields == "pathlib.PosixPath"
    assert symbol("tarfile.TarFile").yields == "tarfile.TarInfo"
    assert symbol("importlib.resources.as_file").enters == "pathlib.Path"
    assert symbol("pathlib.Path.__enter__").life.removed == "3.13"
    assert symbol("array.array.__class_getitem__").life.added == "3.12"
    assert symbol("utf_8", "encoding").life.present == set(VERSIONS)
    assert symbol("windows_31j", "encoding").life.added == "3.13"


def without_links(symbol):
    advice = symbol.replacement and replace(symbol.replacement, source=None, also_in=())
    return replace(symbol, places=(), replacement=advice)


def test_docs_add_links_and_change_no_verdict(index):
    alone, linked = python_history(), python_history(index)
    for row in list(StandardLibrary().names)[::23]:
        assert without_links(linked.symbol(row.name)) == alone.symbol(row.name)
    assert (alone.symbol("os.path.join").places, len(linked.symbol("os.path.join").places)) == ((), 1)


def test_reading_one_row_agrees_with_reading_all():
    table = StandardLibrary().names
    rows = list(table)
    assert [row.name for row in rows[::7] if table.symbol(row.name) != row] == []
    for member in ("walk", "Path", "close"):
        assert list(table.ending_in(member)) == [row for row in rows if row.name.endswith(f".{member}")]
    assert [table.symbol(name) for name in ("", ".os", "os.", "os..path", "os\tmodule")] == [None] * 5


@pytest.mark.parametrize(
    ("name", "old", "new", "change", "release"),
    [
        ("pipes.quote", "3.10", "3.14", "removed", "3.13"),
        ("collections.Mapping", "3.11", "3.14", "removed", "3.10"),
        ("urllib2", "3.11", "3.14", "removed", "3.0"),
        ("tomllib", "3.10", "3.12", "added", "3.11"),
    ],
)
def test_a_comparison_needs_no_docs(index, name, old, new, change, release):
    for found in (index.compare(name, old, new), compare(python_history(), name, old, new)):
        assert (found.change, found.removed_in or found.new_in) == (change, release)
