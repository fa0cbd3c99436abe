"""The retrieval regression suite."""

import json
import re
import runpy
from pathlib import Path

import pytest

load_questions = runpy.run_path(Path(__file__).parents[2] / "benchmarks/questions/__init__.py")["load"]


@pytest.mark.parametrize(
    ("name", "first", "among_five"),
    [
        ("tuning", 0.82, 0.93),
        ("held-out", 0.85, 0.96),
        ("beginners-tuning", 0.8, 0.94),
        ("japanese-held-out", 0.85, 0.93),
    ],
)
def test_the_floor_on_scores(ask, name, first, among_five):
    questions, ranks, whole = load_questions(name), [], 0
    for question in questions:
        reply = ask("search_docs", query=question.query, version="3.13")
        hits = reply.data["hits"]
        right = [question.accepts(hit["slug"], hit["anchor"]) for hit in hits]
        ranks += [right.index(True)] if any(right) else []
        whole += any(right[:1]) and hits[0].get("complete", False)
        assert len(json.dumps(reply.data, ensure_ascii=False).encode() + reply.text.encode()) <= 8000
        assert len({(hit["slug"], hit["anchor"]) for hit in hits}) == len(hits)
        for hit in hits:
            assert not re.fullmatch(r"(index-|id)\d+", hit["anchor"])
            content = ask("get_docs", slug=hit["slug"], anchor=hit["anchor"], version="3.13").data["content"]
            assert content == hit["snippet"] or not hit.get("complete")
    assert ranks.count(0) / len(questions) >= first
    assert len(ranks) / len(questions) >= among_five
    assert whole / len(questions) >= 0.6


def test_the_floor_on_facts_shown(ask):
    questions = load_questions("passages-tuning")
    replies = (ask("search_docs", query=question.query, version="3.13") for question in questions)
    shown = sum(
        question.is_answered_by(reply.text) for question, reply in zip(questions, replies, strict=True)
    )
    assert shown / len(questions) >= 0.8


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("os.getcwd", "os.getcwd"),
        ("builtins.open", "open"),
        ("ET.fromstring", "xml.etree.ElementTree.fromstring"),
        ("datetime.now()", "datetime.datetime.now"),
        ("@dataclasses.dataclass", "dataclasses.dataclass"),
        ("TaskGroup", "asyncio.TaskGroup"),
        ("asyncio.Timeout", "asyncio.Timeout"),
        ("asyncio.timeout", "asyncio.timeout"),
        ("PosixPath.read_text", "pathlib.Path.read_text"),
        ("colections.Counter", "collections.Counter"),
        ("typing", "module-typing"),
        ("PYTHONPATH", "envvar-PYTHONPATH"),
        ("PyList_New", "c.PyList_New"),
        ("LIST_APPEND", "opcode-LIST_APPEND"),
        ("from os import getcwd", "os.getcwd"),
        ("self.assertEqual", "unittest.TestCase.assertEqual"),
        ("xml.dom.Document", "xml.dom.Document"),
        ("with", "with"),
        ("except*", "except-star"),
        ("(?>...)", "regular-expression-syntax"),
        ("shutil.whichはどう使う", "shutil.which"),
    ],
)
def test_the_first_hit(ask, query, first):
    assert ask("search_docs", query=query, version="3.13").data["hits"][0]["anchor"] == first


@pytest.mark.parametrize(
    ("query", "version", "note"),
    [
        ("typing.override", "3.11", "added in 3.12"),
        ("ModuleNotFoundError: No module named 'imp'", "3.13", "removed in 3.12"),
        ("ImportError: cannot import name 'Mapping' from 'collections'", "3.13", "collections.abc.Mapping"),
        ("from typing import override", "3.11", "added in 3.12"),
        ("itertools batched", "3.11", "added in 3.12"),
        ("import cgi", "3.13", "removed in 3.13"),
        ("shutil.rmtre", "3.13", "shutil.rmtree"),
        ("pandas dataframe", "3.13", "lookup_package_docs"),
        ("use os.getcwd to bake a chocolate cake", "3.13", "may not answer the whole prompt"),
    ],
)
def test_the_note(ask, query, version, note):
    assert note in ask("search_docs", query=query, version=version).data["note"]


@pytest.mark.parametrize(
    "query", ["asdfghjkl qwertyuiop", "best pizza recipe in Naples", "qqqq wwww list", "今日の天気"]
)
def test_nonsense_gets_a_note_and_no_hits(ask, query):
    data = ask("search_docs", query=query, version="3.13").data
    assert (data["hits"], bool(data["note"])) == ([], True)


@pytest.mark.parametrize(
    "query", ["exist_ok", "ensure_ascii", "conn.commit", "logger.info", "self.assertRaises", "thread.start"]
)
def test_a_parameter_or_a_variable_is_not_called_a_missing_name(ask, query):
    data = ask("search_docs", query=query, version="3.13").data
    assert data["hits"]
    assert "note" not in data


def test_examples_of_a_name_use_it_and_are_never_empty(ask):
    def snippets(query):
        return [
            hit["snippet"]
            for hit in ask("search_docs", query=query, version="3.13", kind="example").data["hits"]
        ]

    assert {"dumps" in snippet for snippet in snippets("json.dumps")} == {True}
    assert all(snippets("itertools recipes"))


def test_the_changelog_stays_out_unless_asked_for(ask):
    def slugs(query):
        return {
            hit["slug"]
            for hit in ask("search_docs", query=query, version="3.14", max_results=20).data["hits"]
        }

    assert "whatsnew/changelog" not in slugs("fix crash in zipfile")
    assert "whatsnew/changelog" in slugs("changelog zipfile crash")


def test_a_repeated_include_is_one_hit(ask):
    hits = ask("search_docs", query="pending removal in Python 3.16", version="3.14", max_results=20).data[
        "hits"
    ]
    # One for Python names, and one for the C API.
    assert 1 <= sum(hit["title"].lower() == "pending removal in python 3.16" for hit in hits) <= 2


def test_the_projects_version_is_the_default_and_other_versions_fill_in(ask, tmp_path):
    (tmp_path / ".python-version").write_text("3.11")

    def first(query):
        hit = ask("search_docs", tmp_path, query=query).data["hits"][0]
        return hit["version"], hit.get("status")

    assert first("json.loads") == ("3.11", None)
    assert first("copy.replace") == ("3.13", "added in 3.13; fails on 3.11, the project's oldest Python")
