import pytest
from hypothesis import settings

from docs_index_core import CHILD_MARK, Docs, Entry, Hints, Index, IndexWriter, Name, Page, Release

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

HINTS = Hints(
    phrases={"kitchen.boil": ["heat water for tea"], "guide#storage": ["where to keep leftovers"]},
    synonyms=[["chop", "slice"]],
    page_priors={"news/*": -1},
    requested_pages={"log": ["changelog"]},
    moved_pages={"api/kitchen": "reference/kitchen"},
    name_prefixes={"k": "kitchen"},
    other_projects=["garage"],
    error_patterns={r"no member '([\w.]+)'": r"\1"},
    error_line=r"^(\w+Error.*)",
    traceback_frame=r'File ".*", line \d+',
)
RECIPE = "```python\n" + "\n".join(f"step({number})" for number in range(60)) + "\n```"


def definition(name, arguments, *blocks, parent=0, role="function"):
    signature = f"{'class ' * (role == 'class')}{name}({arguments})"
    text = "\n\n".join([f"#### `{signature}`", *blocks])
    return Entry(
        name, "definition", name, text, parent, (signature,), blocks[0], names=(Name(name, "py", role, name),)
    )


def section(anchor, title, *blocks, parent=0, **fields):
    text = "\n\n".join([f"{'#' if parent is None else '##'} {title}", *blocks])
    return Entry(anchor, "section", title, text, parent, summary=blocks[0].strip(), **fields)


def kitchen_docs(version):
    """Two releases of a made-up project. The second moves a page, adds `steam` and drops `microwave`."""
    is_new = version == "2.0"
    members = [
        definition(
            "kitchen.boil", "liquid", "Bring *liquid* to its boiling point.", "```python\nboil(soup)\n```"
        ),
        definition("kitchen.chop", "food", "Cut *food* into pieces."),
        definition("kitchen.steam" if is_new else "kitchen.microwave", "food", "Cook *food* without fat."),
        definition("kitchen.Oven", "", "A box that bakes.", CHILD_MARK, role="class"),
    ]
    module = Name("kitchen", "py", "module", "module-kitchen")
    api = (
        section(
            "module-kitchen", "kitchen", "Tools for cooking.", *[CHILD_MARK] * 4, parent=None, names=(module,)
        ),
        *members,
        definition("kitchen.Oven.preheat", "degrees", "Warm up ahead of time.", parent=4, role="method"),
    )
    codes = "| Code | Meaning |\n|---|---|\n" + "".join(
        f"| `%{c}` | Dial setting {c * 60} |\n" for c in "abcdefghijklmnopqrstuvwxyABCDEFGHIJKLMNOPQRSTUVWXY"
    )
    shared = "Every utensil is washed in warm water, dried at once, and hung on its own hook."
    guide = (
        section("guide", "Guide", "How to cook.", *[CHILD_MARK] * 4, parent=None),
        section(
            "storage",
            "Storage",
            "Cold slows spoilage. 冷蔵庫",
            other_anchors=("fridge",),
            index_terms=(":= (label)",),
        ),
        section("codes", "Dial codes", "The dial takes these codes.", codes + "| `%z` | Defrost |"),
        section("recipe", "A long recipe", "Follow each step.", RECIPE),
        section("washing", "Washing up", shared),
    )
    news = (
        section("news", "News", "What changed.", CHILD_MARK, CHILD_MARK, parent=None),
        section("washing", "Washing up", shared),
        section("cold", "Storage", "Cold slows spoilage, we found."),
    )
    log = (
        section("log", "Changelog", "All fixes.", CHILD_MARK, parent=None),
        section("fixes", "Fixes", "- Mend the whistle."),
    )
    pages = {
        "reference/kitchen" if is_new else "api/kitchen": api,
        "guide": guide,
        "log": log,
        "news/old": news,
    }
    release = Release(version, f"{version}.1", "Kitchen", base_url=f"https://kitchen.example/{version}/")
    return Docs(release, tuple(Page(slug, entries) for slug, entries in pages.items()))


@pytest.fixture(scope="session")
def docs():
    return {version: kitchen_docs(version) for version in ("2.0", "1.0")}


@pytest.fixture(scope="session")
def index_path(docs, tmp_path_factory):
    path = tmp_path_factory.mktemp("core") / "index.db"
    with IndexWriter(path, HINTS) as writer:
        for release in docs.values():
            writer.add_docs(release)
    return path


@pytest.fixture(scope="session")
def index(index_path):
    with Index.open(index_path) as opened:
        yield opened
