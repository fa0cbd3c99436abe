"""Resolving and comparing symbols that are written by hand."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docs_index_core import (
    DocsIndexError,
    Hints,
    Index,
    IndexWriter,
    NotFoundError,
    Version,
    VersionNotIndexedError,
)
from docs_index_core.history import (
    Change,
    Lifespan,
    Parameter,
    Place,
    Relation,
    Replacement,
    Symbol,
    enforced_signature,
    parameter_names,
    strip_markup,
)

ALL = frozenset({"1.0", "1.5", "2.0"})
OLD, NEW = frozenset({"1.0"}), frozenset({"1.5", "2.0"})
ALWAYS = Lifespan(ALL)


def places(name, *versions):
    return tuple(Place(v, "api/kitchen" if v == "1.0" else "reference/kitchen", name) for v in versions)


RICH = Symbol(
    "kitchen.boil",
    "function",
    Lifespan(ALL, frozenset(), "0.9", None, "2.0", "1.5", "3.0", None, ("1.0.1",)),
    parameters=(
        Parameter("liquid", ALWAYS, OLD, Replacement("Use water.", is_quoted=False), "Melt ice."),
        Parameter(
            "lid", Lifespan(NEW, OLD, "1.5"), replacement=Replacement("Use a plate.", Place("2.0", "a", "b"))
        ),
    ),
    keywords_known=ALL,
    changes=(Change("changed", "1.5", "Added lid.", ("lid",)),),
    replacement=Replacement("Use steam() instead.", Place("2.0", "reference/kitchen", "kitchen.boil")),
    places=places("kitchen.boil", "1.0", "2.0"),
    documented_as=("kitchen.boil",),
    platforms=("linux",),
    returns="kitchen.Oven",
    verified=True,
    signatures=(Relation("liquid /", OLD), Relation("liquid * lid= **", NEW)),
    yields="kitchen.Box",
    enters="kitchen.Fridge",
    unhashable=OLD,
    fallback="Light a fire.",
)
SYMBOLS = [
    RICH,
    Symbol("kitchen", "module", ALWAYS, closed=True, places=places("module-kitchen", "1.0", "2.0")),
    Symbol("kitchen.steam", "function", Lifespan(NEW, OLD, "1.5"), places=places("kitchen.steam", "2.0")),
    Symbol("kitchen.microwave", "function", Lifespan(OLD), places=places("kitchen.microwave", "1.0")),
    Symbol("kitchen.Box", "class", ALWAYS, closed=True),
    Symbol("kitchen.Oven", "class", ALWAYS, closed=True, bases=(Relation("kitchen.Box", ALL),)),
    Symbol("kitchen.Oven.door", "attribute", Lifespan(OLD, NEW, removed="1.5")),
    Symbol("kitchen.Box.door", "attribute", Lifespan(NEW, OLD, "1.5")),
    Symbol(
        "kitchen.Fridge", "class", Lifespan(OLD, NEW, removed="1.5"), bases=(Relation("kitchen.Box", OLD),)
    ),
    Symbol("kitchen.Box.shelf", "attribute", ALWAYS),
    Symbol("galley", "module", Lifespan(NEW, OLD, "1.5"), aliases=(Relation("kitchen", NEW),)),
    Symbol("kitchen.ping", "data", ALWAYS, aliases=(Relation("kitchen.pong", ALL),)),
    Symbol("kitchen.pong", "data", ALWAYS, aliases=(Relation("kitchen.ping", ALL),)),
    Symbol("KITCHEN_HOME", "other", Lifespan(NEW, OLD, "1.5"), domain="envvar"),
]


@pytest.fixture(scope="module")
def index(docs, tmp_path_factory):
    path = tmp_path_factory.mktemp("history") / "index.db"
    with IndexWriter(path, Hints(subject="the kitchen")) as writer:
        for release in docs.values():
            writer.add_docs(release)
        writer.add_symbols(SYMBOLS)
    with Index.open(path) as opened:
        yield opened


def test_a_symbol_comes_back_as_it_was_written(index):
    assert index.history.versions == ("1.0", "1.5", "2.0")
    assert index.history.symbol("kitchen.boil") == RICH


@pytest.mark.parametrize(
    ("name", "exists", "added", "removed"),
    [
        ("kitchen.Oven.door", [True, True, True], None, None),
        ("kitchen.Fridge.shelf", [True, False, False], None, "1.5"),
        ("galley.Oven.shelf", [False, True, True], "1.5", None),
        ("kitchen.microwave", [True, None, None], None, None),
        ("kitchen.ping", [True, True, True], None, None),
    ],
)
def test_aliases_and_bases_count_version_by_version(index, name, exists, added, removed):
    life = index.history.symbol(name).life
    assert [life.exists(version) for version in index.history.versions] == exists
    assert (life.added, life.removed) == (added, removed)


def test_each_version_has_its_own_signature(index):
    old, new = (enforced_signature(index.history.symbol("galley.boil"), v) for v in ("1.0", "2.0"))
    assert old is None
    assert [(each.name, each.kind, each.default) for each in new.parameters] == [
        ("liquid", "positional", None),
        ("lid", "keyword-only", "..."),
        ("kwargs", "**kwargs", None),
    ]


def test_an_alias_has_the_docs_of_its_target(index):
    assert index.history.symbol("galley.boil").documented_as == ("kitchen.boil",)
    assert index.history.symbol("galley.boil").life.deprecated == "2.0"


@pytest.mark.parametrize(
    ("name", "domain", "status"),
    [
        ("kitchen", "py", None),
        ("kitchen.steam", "py", "added in 1.5"),
        ("kitchen.Fridge", "py", "removed in 1.5"),
        ("kitchen.boil", "py", "deprecated in 2.0, to be removed in 3.0; use steam() instead"),
        ("KITCHEN_HOME", "envvar", "added in 1.5"),
        ("KITCHEN_HOME", "py", None),
    ],
)
def test_status(index, name, domain, status):
    assert index.history.status(name, domain) == status


def test_a_comparison_names_releases_that_are_not_indexed(index):
    comparison = index.compare("`kitchen.boil()`", "2.0", "1.0")
    assert (comparison.old, comparison.change, comparison.deprecated_in) == ("1.0", "changed", "2.0")
    assert (comparison.signature_delta.added, comparison.signature_delta.now_keyword) == (
        ("lid",),
        ("liquid",),
    )
    assert index.compare("steam", "1.0", "2.0").new_in == "1.5"


def test_a_known_version_needs_no_docs_to_be_compared(index):
    comparison = index.compare("kitchen.Fridge", "1.0", "1.5")
    assert (comparison.change, comparison.removed_in) == ("removed", "1.5")


def test_leaving_the_docs_proves_no_removal(index):
    assert index.compare("kitchen.microwave", "1.0", "2.0").change == "unknown"


def test_a_module_lists_the_members_that_it_gained(index):
    assert "New members: steam." in index.compare("kitchen", "1.0", "2.0").note


def test_a_comparison_refuses_what_it_cannot_answer(index):
    with pytest.raises(VersionNotIndexedError):
        index.compare("kitchen.boil", "1.0", "1.7")
    with pytest.raises(NotFoundError, match=r"Near names: kitchen\.boil"):
        index.compare("kitchen.biol", "1.0", "2.0")
    with pytest.raises(NotFoundError, match="not in the kitchen"):
        index.compare("garage.door", "1.0", "2.0")


PARTS = st.sampled_from(["kitchen", "galley", "Oven", "builtins", "ping", "boil", "", "%", "\0", "é" * 90])


@given(st.text() | st.lists(PARTS, max_size=300).map(".".join) | st.just("." * 199))
def test_any_text_is_a_symbol_or_an_explained_miss(index, text):
    try:
        miss = index.history.explain(text, "2.0")
        assert miss.message if miss else index.history.candidates(text)
        assert index.compare(text, "1.0", "2.0").change
    except DocsIndexError as error:
        assert len(str(error)) < 1000


@pytest.mark.parametrize(
    ("release", "version", "expected"),
    [("3.9", "3.10", True), ("3.13.10", "3.13", True), ("3.14", "3.13", False), (None, "3.13", False)],
)
def test_releases_compare_as_numbers(release, version, expected):
    assert Version(version).includes(release) is expected


@pytest.mark.parametrize(
    ("signature", "names"),
    [
        ("f(a[, b[, c]])", ("a", "b", "c")),
        ("class m.C(a, /, b=(1, x), *args, c='p, q', **kwargs)", ("a", "b", "c")),
        ("f(a: dict[str, int] = {}, b=[x, y]) → None", ("a", "b")),
        ("constant", ()),
    ],
)
def test_parameter_names(signature, names):
    assert parameter_names(signature) == names


@pytest.mark.parametrize(
    ("markdown", "words"),
    [
        ("Use [`a.b()`](library/a#a.b) with *x*.", "Use a.b() with x."),
        ("**Note:** `**kwargs` and `a * b * c`", "Note: **kwargs and a * b * c"),
        ("2 * 3 * 4", "2 * 3 * 4"),
    ],
)
def test_strip_markup(markdown, words):
    assert strip_markup(markdown) == words
