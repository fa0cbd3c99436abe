"""One test for each trap in the docs' HTML, on the markup of both old and current Sphinx."""

import subprocess
import sys
from pathlib import Path

import pytest

from docs_index_builder import build_index
from docs_index_core import Index

HERE = Path(__file__).parent


@pytest.fixture(scope="module", params=["sphinx-3.4", "current"])
def index(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("markup")
    html = HERE / request.param
    if request.param == "current":
        html = folder / "html"
        subprocess.run([sys.executable, "-m", "sphinx", "-Q", HERE / "source", html], check=True)
    build_index([html], folder / "index.db")
    with Index.open(folder / "index.db") as opened:
        yield opened


@pytest.fixture(scope="module")
def entries(index):
    return {entry.anchor: entry for page in index.export().pages for entry in page.entries}


STRUCTURE = {
    "several terms share one body": ("garden.sow_all", ["garden.sow(seed)", "Put seeds in the ground."], []),
    "overloads lack ids": ("garden.water", ["water(bed)`", "water(bed, litres)`"], []),
    "an unindexed definition keeps its text": ("library/structure#func-bed", ["See the real entry"], []),
    "its name leads to the indexed one": ("garden.bed", ["A place to grow"], ["See the real entry"]),
    "a nested note stays with the member": ("garden.Shed.lock", ["in version 1.1"], ["Holds tools"]),
    "a class outlines members within and after it": (
        "garden.Shed",
        ["`garden.Shed.lock()`: Shut the door.", "`garden.Shed.paint(colour)`: Brighten it."],
        ["version 1.1"],
    ),
    "explaining prose follows its definition": ("garden.Shed.paint", ["dry weather"], ["old spellings"]),
    "an empty definition shows the text around it": ("garden.ThirstError", ["old spellings of"], []),
    "the glossary is split by term": ("glossary#term-cover", ["keeps the soil damp"], ["worked soil"]),
    "a field list stays in its symbol": ("prune", ["- Parameters: **branch**", "- Returns: The offcut."], []),
    "an empty label is its section": ("library/structure#sowing-label", ["## Sowing"], []),
    "a module label climbs to its section": ("garden", ["# The garden module", "- Plans (#plans"], ["Wet a"]),
    "a row comes with its headers": (
        "garden.late_kale",
        ["| Feature | Season |", "| `garden.late_kale` | w"],
        ["peas"],
    ),
    "a label on a paragraph is its owner": ("library/structure#shed-rate", ["garden.shed()", "wind"], []),
    "case tells names apart": ("garden.shed", ["Drop leaves"], ["Holds tools"]),
    "C objects": ("Garden_Dig", ["int Garden_Dig(int depth)"], []),
    "options": ("library/structure#cmdoption-depth", ["How far to dig"], []),
    "environment variables": ("GARDENPATH", ["Where the beds are"], []),
    "a description with no id stays in its section": ("library/structure#other-domains", ["`len(bed)`"], []),
}
RENDERING = {
    "admonitions": ("boxes", "> **Warning:** Thorns are sharp:\n>\n> ```python\n> wear(gloves)\n> ```"),
    "see also keeps its links": ("boxes", "> **See also:** [`garden.sow()`](library/structure#garden.sow)"),
    "external links": ("boxes", "[the almanac](https://almanac.example/)"),
    "sidebars": ("boxes", "> **First steps**\n>\n> ```python\n> import garden"),
    "availability as div and as p": (
        "prune",
        "Availability: not winter, not frost.\n\nAvailability: not rain.",
    ),
    "audit events": ("prune", "Raises an auditing event `garden.prune`."),
    "implementation details": ("prune", "**Implementation detail:** the blade"),
    "targets that the text names are dropped": ("links", "Use `garden.water()` on a bed, then"),
    "other targets are kept": ("links", "[`lock()`](library/structure#garden.Shed.lock). See [Sowing](lib"),
    "footnotes move to the citing section": ("citing", "seedlings. [1]\n\n[1] Except for kale."),
    "grammar is fenced without links": ("grammar", 'plant ("," plant)*\n          '),
    "pipes in cells": ("tables", r"| `a \| b` | both |"),
    "row spans, and code in cells": ("tables", "| clay | `dig()` <br> `drain()` |\n| clay | slow |"),
    "notes below a table": ("tables", "1. Notes stay below the table."),
    "doctests": ("code", "```pycon\n>>> for seed in packet:\n...     sow(seed)\n\n  3   sown\n```"),
    "doctests of class python3": ("code", "```pycon\n>>> 1 + 1"),
    "line numbers, and fences in code": ("code", "````\n```\na fence inside\n````"),
    "code that starts a list item": ("code", "-\n  ```python\n  first_in_item()\n  ```"),
    "backticks in code": ("code", "`` a`b ``"),
}


@pytest.mark.parametrize(("place", "has", "lacks"), STRUCTURE.values(), ids=STRUCTURE)
def test_structure(index, place, has, lacks):
    content = index.read(place).content
    assert [text for text in has if text not in content] == []
    assert [text for text in lacks if text in content] == []


@pytest.mark.parametrize(("anchor", "markdown"), RENDERING.values(), ids=RENDERING)
def test_rendering(index, anchor, markdown):
    assert markdown in index.read("library/rendering", anchor).content


def test_furniture_is_left_out_and_a_footnote_is_given_once(index):
    content = index.read("library/rendering").content
    assert content.startswith("# Rendering\n\n## Boxes")
    assert "¶" not in content
    assert "Navigation" not in content
    assert content.count("Except for kale") == 1


def test_a_summary_is_the_first_sentence_of_plain_prose(entries):
    assert entries["prune"].summary == "Cut a branch, e.g. A dead one."
    assert entries["sowing"].summary == ""


def test_a_counter_is_never_an_anchor_but_is_still_the_address(index):
    passage = index.read("library/structure", "other-domains-examples")
    assert passage.content == "### Examples\n\nAnother plan."
    assert passage.url == "library/structure.html#id1"


def test_index_terms_go_to_their_sections(index, entries):
    assert sorted(entries["plans"].index_terms) == ["**; in plans", ":= (colon equals)"]
    assert [index.search(query).hits[0].anchor for query in (":=", "**")] == ["plans", "plans"]


def test_generated_pages_are_not_indexed(index):
    assert [page.slug for page in index.export().pages] == [
        "glossary",
        "index",
        "library/rendering",
        "library/structure",
    ]


def test_every_name_resolves(index):
    places = [
        (page.slug, name.anchor) for page in index.export().pages for e in page.entries for name in e.names
    ]
    assert len(places) > 25
    assert all(index.read(slug, anchor).content for slug, anchor in places)
