"""Which docs a query is led to, through a real client."""

import sys
from pathlib import Path

import anyio
import pytest
from mcp import Client

from docs_index_builder import Environment, index_distribution
from python_docs_mcp_server.__main__ import main
from python_docs_mcp_server._docsets.packages.store import index_name
from python_docs_mcp_server._mcp.server import create_server
from python_docs_mcp_server._settings import cache_dir

PANDAS = '''
class _Base:
    def head(self, n=5):
        """Return the first rows."""


class DataFrame(_Base):
    """A table."""

    def merge(self, right):
        """Combine with a database-style operation."""

    def groupby(self, by):
        """Split the rows into groups."""


def read_csv(path):
    """Read comma-separated values."""


def read_excel(path):
    """Read an Excel file."""


def read_fwf(path):
    """Read a table of fixed-width lines."""
'''
KILN = '''
class Oven:
    def preheat(self): ...


def fire_pottery(pots, glaze=None):
    """Bake glazed clay pots until they are hard."""


def bake_pottery(pots):
    """Bake glazed clay pots until they are hard.

    .. deprecated:: 1.0
       Use fire_pottery.
    """
'''
PACKAGES = {
    "pandas": {"pandas/__init__.py": PANDAS},
    "Clay_Kiln": {"kiln/__init__.py": KILN, "kiln/internals.py": KILN.replace("_pottery", "_ware")},
    "click": {"click.py": 'def confirm(text):\n    """Prompt for yes or no."""'},
    "json": {"json/__init__.py": 'def loads(text):\n    """A stale backport."""'},
    "acme_anvils": {"acme/anvils/__init__.py": 'def drop():\n    """Let an anvil fall."""'},
    "Acme.Rockets": {"acme/rockets/__init__.py": 'def launch():\n    """Light a rocket."""'},
    "pottery": {"pottery/__init__.py": 'class Oven:\n    """A small oven."""'},
    "broken": {"broken/__init__.py": 'def glue():\n    """Mend a vase."""', "broken/old.py": "print 'hi'"},
}


@pytest.fixture
def project(indexed, home, started):
    site = home / "project/.venv/lib/python3.13/site-packages"
    for name, files in PACKAGES.items():
        files = files | {f"{name}-2.0.dist-info/METADATA": f"Name: {name}\nVersion: 2.0\n"}
        files[f"{name}-2.0.dist-info/RECORD"] = "".join(f"{path},,\n" for path in files)
        for path, text in files.items():
            (site / path).parent.mkdir(parents=True, exist_ok=True)
            (site / path).write_text(text)
    Path(".venv/pyvenv.cfg").write_text("version = 3.13.1\n")
    Path("requirements.txt").write_text("pandas\nclay-kiln>=3\nclick\npottery\nlost-and-found\n")
    environment = Environment(".venv")
    for each in environment.distributions():
        index_distribution(environment, each, cache_dir() / "packages" / index_name(environment, each))


@pytest.fixture
def search(project):
    async def converse(arguments):
        async with Client(create_server()) as client:
            return await client.call_tool("search_docs", arguments)

    def run(query, **others):
        result = anyio.run(converse, {"query": query, **others})
        return result.structured_content | {"text": result.content[0].text}

    return run


@pytest.mark.parametrize(
    ("query", "anchor"),
    [
        ("pandas split rows into groups", "pandas.DataFrame.groupby"),
        ("How do I read fixed-width lines with Pandas?", "pandas.read_fwf"),
        ("dataframe first rows", "pandas.DataFrame.head"),
        ("pandas left join on a common key", "pandas.DataFrame.merge"),
        ("pd.read_fwf", "pandas.read_fwf"),
        ("df.groupby()", "pandas.DataFrame.groupby"),
        ("df.merge with two keys", "pandas.DataFrame.merge"),
        ("DataFrame.groupby", "pandas.DataFrame.groupby"),
        ("from pandas import read_fwf", "pandas.read_fwf"),
        ("read_csv from a file", "pandas.read_csv"),
        ("fire_pottery", "kiln.fire_pottery"),
        ("clay-kiln bake pots", "kiln.fire_pottery"),
        ("bake glazed clay pots", "kiln.fire_pottery"),
        ("click prompt for yes or no", "click.confirm"),
        (
            'File "/env/site-packages/kiln/a.py", line 1, in f\nValueError: pots not glazed',
            "kiln.fire_pottery",
        ),
        ("pandas", "pandas"),
        ("read excel file", "pandas.read_excel"),
        ("acme light a rocket", "acme.rockets.launch"),
        ("acme let an anvil fall", "acme.anvils.drop"),
        ("pandas-style first rows", "pandas.DataFrame.head"),
    ],
)
def test_the_query_decides_where_to_look(search, query, anchor):
    hit = search(query)["hits"][0]
    assert (hit["anchor"], hit["version"]) == (anchor, "2.0")
    assert hit["package"] in PACKAGES


@pytest.mark.parametrize("query", ["json.loads", "json parse a string", "json.loads without pandas"])
def test_questions_about_python_get_python(search, query):
    hit = search(query)["hits"][0]
    assert (hit["anchor"], hit.get("package")) == ("json.loads", None)


@pytest.mark.parametrize(
    ("query", "package", "note"),
    [
        ("polars batched groupby", None, "polars is not in the standard library, and it is not installed"),
        ("np.loads", None, "numpy is not in the standard library"),
        ("lost-and-found parse JSON", None, "requirements.txt declares lost-and-found, but"),
        ("pytest-asyncio run a test", None, "pytest-asyncio is not installed"),
        ("pandas-frills", None, "pandas-frills is not installed"),
        ("parse JSON", "ujson", "ujson is not in the standard library"),
    ],
)
def test_a_package_that_is_not_installed_gets_a_note_and_no_look_alike(search, query, package, note):
    reply = search(query, package=package)
    assert reply["hits"] == []
    assert note in reply["note"]


@pytest.mark.parametrize("package", ["kiln", "Clay_Kiln", "clay-kiln"])
def test_one_package_is_searched_alone_and_named_in_the_text(search, package):
    reply = search("bake pots", package=package)
    assert {hit["package"] for hit in reply["hits"]} == {"Clay_Kiln"}
    assert "(Clay_Kiln 2.0" in reply["text"]
    assert "requires >=3" in reply["note"]
    assert search("parse JSON", package=package)["hits"] == []


@pytest.mark.parametrize(
    ("package", "query", "anchor"),
    [
        ("acme.anvils", "let an anvil fall", "acme.anvils.drop"),
        ("acme.rockets", "light a rocket", "acme.rockets.launch"),
        ("Acme.Rockets", "light a rocket", "acme.rockets.launch"),
        ("json", "loads", "json.loads"),
        ("pd", "first rows", "pandas.DataFrame.head"),
        ("pandas[excel] >= 2.0", "first rows", "pandas.DataFrame.head"),
    ],
)
def test_a_package_is_found_as_people_write_it(search, package, query, anchor):
    assert search(query, package=package)["hits"][0]["anchor"] == anchor


@pytest.mark.parametrize(
    "frame",
    [
        '  File "{}", line 1, in f\n    f()\n',
        "File {}:1, in f()\n----> 1 f()\n",
        "{}:1: in f\n    f()\n",
    ],
)
def test_a_package_that_only_called_the_users_code_is_not_searched(search, frame):
    kiln, own = frame.format("/env/lib/python3.13/site-packages/kiln/a.py"), frame.format("/app/main.py")
    assert "kiln" not in search(f"{kiln}{own}JSONDecodeError: Expecting value")["text"].lower()
    raised_again = f"Traceback (most recent call last):\n{own}RuntimeError: pots not glazed"
    reply = search(f"{own}{kiln}ValueError: pots not glazed\n{raised_again}")
    assert reply["hits"][0]["package"] == "Clay_Kiln"


def test_a_missing_module_that_is_installed_points_to_the_environment(search):
    assert "by Clay_Kiln 2.0, so the code" in search("ModuleNotFoundError: No module named 'kiln'")["note"]
    assert "another Python" not in search("ModuleNotFoundError: No module named 'kiln.oven'")["text"]


def test_a_variables_name_is_only_a_guess_of_its_class(search):
    hit = search("oven.preheat()")["hits"][0]
    assert hit["anchor"] == "kiln.Oven.preheat"
    assert hit["score"] < 0.9


def test_a_package_from_another_environment_than_the_one_set_says_so(search, monkeypatch):
    monkeypatch.setenv("PYTHON_DOCS_ENV", "mistyped")
    assert "Ignored PYTHON_DOCS_ENV" in search("pandas first rows")["note"]


def test_a_missing_name_is_explained(search):
    assert "pandas.DataFrame.append" in search("df.append")["note"]
    assert "DataFrame.price" not in search("df.price split into groups")["text"]
    reply = search("AttributeError: 'DataFrame' object has no attribute 'groupbys'")
    assert "does not exist in pandas 2.0" in reply["note"]
    assert reply["hits"][0]["anchor"] == "pandas.DataFrame.groupby"


@pytest.mark.parametrize(
    ("query", "note"),
    [
        ("pandas 1.5 first rows", 'from pandas 2.0, not 1.5. For that release, pass package="pandas==1.5.*"'),
        ("pandas==1.x first rows", "from pandas 2.0, not 1."),
        ("pandas-frills first rows", "If pandas-frills is a package, it is not installed."),
        ("pandas 2.0 first rows", ""),
        ("pandas 5 first rows", ""),
    ],
)
def test_a_release_or_plug_in_that_the_hits_are_not_from_gets_a_note(search, query, note):
    reply = search(query)
    assert reply["hits"][0]["anchor"] == "pandas.DataFrame.head"
    assert note in reply["note"] if note else "These hits" not in reply["text"]


def test_an_error_that_two_packages_could_raise_names_both_unless_its_traceback_tells(search):
    error = "AttributeError: 'Oven' object has no attribute 'cool'"
    reply = search(error)
    assert "kiln.Oven.cool does not" in reply["note"] and "pottery.Oven.cool does not" in reply["note"]
    assert reply["hits"] == []
    traceback = f'File "/env/site-packages/pottery/a.py", line 1, in f\n{error}'
    assert (
        search(traceback)["note"]
        == "pottery.Oven.cool does not exist in pottery 2.0. No replacement is known."
    )


def test_a_known_cause_comes_without_unrelated_hits(search):
    assert search("use a JSON sequence")["hits"]
    reply = search("TypeError: Population must be a sequence.  For dicts or sets, use sorted(d). In my JSON")
    assert "A known cause" in reply["note"]
    assert [hit for hit in reply["hits"] if hit["score"] < 0.6] == []


def test_a_packages_known_cause_comes_without_pythons_docs(search):
    reply = search("ValueError: Invalid frequency: 3Q. Failed to parse with error message: in json.loads")
    assert '"QE"' in reply["note"]
    assert [hit for hit in reply["hits"] if "package" not in hit] == []


def test_a_file_that_does_not_parse_is_named(search):
    reply = search("mend a vase", package="broken")
    assert reply["hits"][0]["anchor"] == "broken.glue"
    assert "broken/old.py" in reply["note"]


def test_the_terminal_searches_packages(project, capsys):
    assert main(["search", "bake", "pots", "--package", "kiln"]) == 0
    assert "kiln.fire_pottery" in capsys.readouterr().out
    assert "kiln" not in sys.modules


@pytest.mark.parametrize(
    ("name", "module"), [("acme_anvils", "acme.anvils"), ("Acme.Rockets", "acme.rockets")]
)
def test_a_distribution_in_a_shared_namespace_shows_its_own_module(project, capsys, name, module):
    assert main(["show", name]) == 0
    shown = capsys.readouterr().out
    assert f"{name} 2.0" in shown
    assert f"# `{module}`" in shown
