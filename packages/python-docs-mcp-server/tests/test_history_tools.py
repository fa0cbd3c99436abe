"""compare_versions and whatsnew_for_version, on docs that are written straight into an index."""

import json
import re

import pytest

from docs_index_core import Docs, DocsIndexError, Entry, IndexWriter, Page, Release
from docs_index_core.history import Change, Lifespan, Place, Replacement, Symbol, WhatsNewHeading
from python_docs_mcp_server._docsets import Cache
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._mcp.tools import TOOLS
from python_docs_mcp_server._session import Session

CODE = "```python\n" + "\n".join(f'say("“line {number}”")' for number in range(1500)) + "\n```"
SECTIONS = [
    *((f"Feature {number}", "new_feature", f"Feature {number} is “new”. " * 60) for number in range(25)),
    ("Long", "removal", f"{CODE}\n\nIt ends."),
    ("T" * 21_000, "syntax", "Short."),
]


def docs(version, wording):
    root = Entry("top", "section", "News", "# News" + "\n\n\f" * len(SECTIONS))
    news = [
        Entry(f"s{number}", "section", title, f"## {title}\n\n{body}", 0)
        for number, (title, _, body) in enumerate(SECTIONS)
    ]
    api = Entry("m.f", "definition", "m.f", f"#### `m.f()`\n\n{wording}", signatures=("m.f()",))
    return Docs(
        Release(version, f"{version}.0", "Python"), (Page("whatsnew/3.12", (root, *news)), Page("m", (api,)))
    )


@pytest.fixture
def call(home):
    places = (Place("3.11", "m", "m.f"), Place("3.13", "m", "m.f"))
    symbol = Symbol(
        "m.f",
        "function",
        Lifespan(frozenset({"3.11", "3.12", "3.13"}), deprecated="3.12"),
        changes=(Change("changed", "3.12", "Added x.", ("x",)),),
        replacement=Replacement("Use g() instead.", places[1]),
        places=places,
    )
    with IndexWriter(Cache().python.path) as writer:
        writer.add_docs(docs("3.11", "Do it."))
        writer.add_docs(docs("3.13", "Do it well."))
        writer.add_symbols([symbol])
        writer.add_whats_new(
            WhatsNewHeading("3.12", title, kind, Place("3.13", "whatsnew/3.12", f"s{number}"))
            for number, (title, kind, _) in enumerate(SECTIONS)
        )

    def call_tool(name, **arguments):
        with Session() as session:
            return TOOLS[name].read(arguments).run(session)

    return call_tool


def test_a_comparison_stands_alone_as_data_and_as_text(call):
    reply = call("compare_versions", symbol="m.f", v1="latest", v2="python3.11")
    assert reply.data == {
        "symbol": "m.f",
        "v1": "3.11",
        "v2": "3.13",
        "change": "changed",
        "deprecated_in": "3.12",
        "changed_in": "3.12",
        "changes": [{"version": "3.12", "kind": "changed", "parameter": "x", "text": "Added x."}],
        "replacement": "Use g() instead. (Source: m#m.f, 3.13 docs)",
        "section_diff": "- Do it.\n+ Do it well.",
        "note": "Deprecated in 3.12.",
        "slug": "m",
        "anchor": "m.f",
    }
    for part in ("changed in 3.12", "Added x.", "Use g() instead.", "```diff\n- Do it.\n+ Do it well.\n```"):
        assert part in reply.text


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("compare_versions", {"symbol": "requests.get", "v1": "3.11", "v2": "3.13"}, "PYTHON_DOCS_OFFLINE"),
        ("compare_versions", {"symbol": "m.f", "v1": "3.9", "v2": "3.13"}, "Indexed: 3.11, 3.13"),
        ("compare_versions", {"symbol": "m.f", "v1": "3.11", "v2": "soon"}, "v2 'soon'"),
        ("whatsnew_for_version", {"version": "3.14"}, "build-index --add --versions 3.14"),
        ("whatsnew_for_version", {"version": "3.12", "start_index": 27}, "use 0 to 26"),
        ("whatsnew_for_version", {"version": "3.12", "kind": "syntax"}, "start_index=1"),
    ],
)
def test_an_error_says_what_to_do(call, tool, arguments, words):
    with pytest.raises((UserError, DocsIndexError), match=re.escape(words)) as raised:
        call(tool, **arguments)
    assert len(str(raised.value)) < 300


@pytest.mark.parametrize("max_sections", [3, 20, 1000])
def test_paging_gives_every_section_once_within_the_cap(call, max_sections):
    bodies, start = [], 0
    while start is not None:
        arguments = {"kind": "new_feature", "start_index": start, "max_sections": max_sections}
        data = call("whatsnew_for_version", version="3.12", **arguments).data
        assert len(json.dumps(data, indent=2)) <= 20_000
        assert len(data["sections"]) <= max_sections
        bodies += [section["body"] for section in data["sections"]]
        start = data.get("next_start_index")
    assert bodies == [body for _, kind, body in SECTIONS if kind == "new_feature"]


def test_a_cut_body_ends_with_the_call_that_continues_it(call):
    data = call("whatsnew_for_version", version="3.12", kind="removal").data
    assert 15_000 < len(json.dumps(data, indent=2)) <= 20_000
    body = data["sections"][0]["body"]
    assert body.count("```") % 2 == 0
    hint = re.search(r'get_docs\(slug="(.+)", anchor="(.+)", version="(.+)", start_index=(\d+)\)$', body)
    slug, anchor, version, start = hint.groups()
    rest = call(
        "get_docs", slug=slug, anchor=anchor, version=version, start_index=int(start), max_chars=50_000
    )
    assert re.findall(r"line (\d+)", body + rest.data["content"]) == [str(number) for number in range(1500)]


def test_a_release_that_is_not_indexed_says_where_its_page_comes_from(call):
    reply = call("whatsnew_for_version", version="3.12.4", kind="performance")
    assert reply.data["sections"] == []
    assert "from the 3.13 docs" in reply.data["note"]
    assert "This page has: new_feature, removal, syntax." in reply.text
