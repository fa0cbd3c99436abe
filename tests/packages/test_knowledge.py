"""Each table of the reader's `knowledge.toml` has a fact of a real package that is lost without it."""

import pytest

from docs_index_builder import Environment, InstalledPackages, index_distribution
from docs_index_builder._api.knowledge import knowledge
from docs_index_core import Index
from docs_index_core.api import ApiObject, Instance, Missing


class Reader:
    """Short questions to a reader that has read nothing yet."""

    def __init__(self, folder, index_path):
        self._index_path = index_path
        self.packages = InstalledPackages(Environment(folder))
        self.find = self.packages.find

    def text(self, name):
        return self.packages.read(name).text

    def call(self, name):
        return self.packages.call(self.find(name))

    def parameters(self, name):
        call = self.call(name)
        return [each.name for each in call.signatures[0].parameters] if call else []

    def result(self, cls, method):
        return self.packages.result(self.find(f"{cls}.{method}"), Instance(self.find(cls)))

    def member(self, cls, name):
        return self.packages.member(Instance(self.find(cls), is_exact=True), name)

    def has_entry(self, name):
        with self._index(name) as index:
            return any(entry.anchor == name for page in index.export().pages for entry in page.entries)

    def prior(self, name):
        """How likely a search takes the name to be wanted."""
        with self._index(name) as index:
            return dict(index.names_ending(name.rpartition(".")[2]))[name]

    def _index(self, name):
        environment = self.packages.environment
        index_distribution(environment, environment.owner(name), self._index_path)
        return Index.open(self._index_path)


@pytest.fixture
def reader(real_packages, tmp_path):
    return Reader(real_packages / "current", tmp_path / "index.db")


def is_found(found):
    return isinstance(found, ApiObject)


def completeness(found):
    return found.completeness if isinstance(found, Missing) else None


CASES = {
    "accessor_makers": lambda read: is_found(read.find("pandas.Series.str.contains")),
    "added_keywords": lambda read: "backend" in read.text("networkx.is_tree"),
    "argument_decorators": lambda read: read.call("matplotlib.font_manager.get_font").deprecated_arguments,
    "closed_classes": lambda read: completeness(read.member("PIL.Image.Image", "nope")) != "open",
    "combining_methods": lambda read: is_found(read.find("django.db.models.Manager.filter")),
    "complete_modules": lambda read: completeness(read.find("PIL.Image.ANTIALIAS")) == "complete",
    "complete_stubs": lambda read: completeness(read.find("orjson.load")) == "complete",
    "delegating_calls": lambda read: "tick locations" in read.text("matplotlib.axes.Axes.set_xticks"),
    "deprecating_decorators": lambda read: read.find("sqlalchemy.orm.Query.get").deprecation,
    "docstring_decorators": lambda read: "Plot y versus x" in read.text("matplotlib.pyplot.plot"),
    "documenting_calls": lambda read: "Create an array" in read.text("numpy.array"),
    "documenting_modules": lambda read: "Create an array" in read.text("numpy.array"),
    "empty_bases": lambda read: read.member("rich.layout.Splitter", "nope").foreign_bases == (),
    "enum_exporting_modules": lambda read: is_found(read.find("PIL.Image.LANCZOS")),
    "field_decorators": lambda read: "header" in read.parameters("rich.table.Column"),
    "internal_folders": lambda read: (
        read.prior("boto3.compat.rename_file") < read.prior("boto3.utils.lazy_call")
    ),
    "internal_modules": lambda read: not read.has_entry("pydantic.v1.AnyUrl.build"),
    "lazy_import_keywords": lambda read: is_found(read.find("celery.Signature")),
    "main_classes": lambda read: read.has_entry("pandas.DataFrame.asof"),
    "misannotated": lambda read: read.result("pandas.DataFrame", "xs") is None,
    "open_bases": lambda read: (
        completeness(read.member("rich.console.ConsoleThreadLocals", "nope")) == "open"
    ),
    "positional_decorators": lambda read: read.call("matplotlib.axes.Axes.hist").deprecated_ways,
    "property_decorators": lambda read: read.find("pandas.Index.is_unique").kind == "property",
    "results": lambda read: read.result("pandas.DataFrame", "__getitem__") is not None,
    "refusing_helpers": lambda read: (
        completeness(read.member("polars.series.datetime.DateTimeNameSpace", "nope")) == "complete"
    ),
    "transparent_decorators": lambda read: read.call("sklearn.metrics.accuracy_score").is_certain,
    "unlisted_folders": lambda read: not read.has_entry("joblib.externals.loky.ProcessPoolExecutor"),
    "unlisted_suffixes": lambda read: not read.has_entry("openai.resources.FilesWithRawResponse"),
    "wrapping_decorators": lambda read: read.call("click.core.augment_usage_errors").is_certain,
}


def test_every_table_has_a_case():
    assert CASES.keys() == vars(knowledge()).keys()


@pytest.mark.parametrize("table", CASES)
def test_the_fact_is_known(table, reader):
    assert CASES[table](reader)


@pytest.mark.parametrize("table", CASES)
def test_the_fact_is_lost_with_its_table(table, reader, monkeypatch):
    tables = vars(knowledge())
    monkeypatch.setitem(tables, table, type(tables[table])())
    assert not CASES[table](reader)
