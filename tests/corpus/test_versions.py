"""The history of names, on the real docs."""

import json

import pytest


@pytest.mark.parametrize(
    ("name", "status"),
    [
        ("tomllib.loads", "added in 3.11"),
        ("typing.NoReturn", None),
        ("pdb.set_trace", None),
        ("email.utils.localtime", None),
        ("ast.NodeVisitor", None),
        ("random.randrange", None),
        ("enum.Enum", None),
        ("_imp.acquire_lock", None),
        ("object.__release_buffer__", "added in 3.12"),
        ("datetime.datetime.utcnow", "deprecated in 3.12; use datetime.datetime.now(datetime.timezone.utc)"),
        ("locale.getdefaultlocale", "deprecated in 3.11, but no longer in 3.13"),
        ("os.popen", "soft-deprecated in 3.14; use subprocess.run()"),
        ("ast.Num", "deprecated in 3.8, removed in 3.14; use ast.Constant"),
        (
            "unittest.TestCase.assertEquals",
            "deprecated in 3.2, removed in 3.12; use unittest.TestCase.assertEqual()",
        ),
        ("fractions.gcd", "removed in 3.9; use math.gcd()"),
    ],
)
def test_status(corpus, name, status):
    found = corpus.history.status(name)
    assert found.startswith(status) if status else found is None


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("aifc.aifc.close", "3.11", "3.14", {"removed_in": "3.13", "deprecated_in": "3.11"}),
        ("_thread.lock.acquire", "3.11", "3.13", {"new_in": None}),
        ("imp.reload", "3.11", "3.14", {"change": "removed", "removed_in": "3.12"}),
        ("str.replace", "3.11", "3.13", {"change": "changed", "changed_in": "3.13"}),
        ("bytearray.append", "3.11", "3.15", {"change": "unchanged"}),
        ("zlib.Compress.flush", "3.11", "3.14", {"change": "unchanged"}),
        ("re.match", "3.14", "3.15", {"change": "changed", "deprecated_in": None}),
        ("PyLong_AsInt", "3.11", "3.13", {"change": "added", "new_in": "3.13"}),
        ("Py_DebugFlag", "3.14", "3.15", {"removed_in": None}),
    ],
)
def test_comparison(ask, name, old, new, expected):
    data = ask("compare_versions", symbol=name, v1=old, v2=new).data
    assert {field: data.get(field) for field in expected} == expected


@pytest.mark.parametrize(
    ("wrong", "meant"),
    [
        ("os.path.isfolder", "os.path.isdir"),
        ("json.parse", "json.loads"),
        ("list.push", "list.append"),
        ("math.mean", "statistics.mean"),
        ("math.round", "round"),
        ("datetime.strptime", "datetime.datetime.strptime"),
        ("datetime.datetime.UTC", "datetime.UTC"),
        ("os.path.exist", "os.path.exists"),
    ],
)
def test_the_nearest_name_is_the_one_that_was_meant(corpus, wrong, meant):
    assert corpus.history.near(wrong)[0] == meant


def test_a_removed_name_is_known_without_its_owner(corpus):
    assert "removed in 3.12" in corpus.history.explain("assertEquals", "3.13").message


@pytest.mark.parametrize(
    ("name", "version", "anchor"),
    [("re.error", "3.13", "re.PatternError"), ("set.update", "3.11", "frozenset.update")],
)
def test_a_name_leads_to_the_entry_that_one_version_has_under_another(ask, name, version, anchor):
    assert ask("get_docs", slug=name, version=version).data["anchor"] == anchor


@pytest.mark.parametrize("name", ["conn.commit", "cursor.execute", "logger.info", "model.fit"])
def test_a_variable_is_not_taken_for_an_attribute_of_the_same_name(corpus, name):
    assert corpus.history.explain(name, "3.13").kind == "foreign"


def test_syntax_under_a_heading_of_another_kind_is_pointed_to(ask):
    note = ask("whatsnew_for_version", version="3.14", kind="syntax").data["note"]
    assert "#pep-750-template-string-literals" in note


def test_every_documented_python_name_can_be_compared(corpus):
    entries = (entry for page in corpus.export("3.13").pages for entry in page.entries)
    names = [name.name for entry in entries for name in entry.names if name.domain == "py"]
    verdicts = [corpus.compare(name, "3.13", "3.14").change for name in names]
    assert verdicts.count("unknown") < len(names) / 100


@pytest.mark.parametrize("release", ["2.7", "3.10", "3.12", "3.14"])
def test_whats_new_pages_within_the_cap(ask, release):
    anchors, start = [], 0
    while start is not None:
        data = ask("whatsnew_for_version", version=release, start_index=start).data
        assert len(json.dumps(data, indent=2)) <= 20_000
        assert all(section["body"].strip() for section in data["sections"])
        anchors += [section["anchor"] for section in data["sections"]]
        start = data.get("next_start_index")
    assert len(set(anchors)) == data["total"]
