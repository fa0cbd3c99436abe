import pytest

from docs_index_core import Version
from docs_index_core.syntax import Feature, features

FEATURES = [each for each in vars(features).values() if isinstance(each, Feature)]


@pytest.mark.parametrize("feature", FEATURES, ids=lambda feature: feature.name)
def test_each_piece_of_syntax_points_to_its_docs(corpus, ask, feature):
    for version in corpus.versions:
        if Version(version).includes(feature.added):
            assert ask("get_docs", slug=feature.slug, anchor=feature.anchor, version=version).data["content"]


@pytest.mark.parametrize(
    ("code", "version", "says"),
    [
        ("import cgi", "3.13", "legacy-cgi"),
        ("from datetime import datetime\ndatetime.utcnow()", "3.12", "now("),
        (
            "import http.client\nhttp.client.HTTPSConnection(a, key_file=b)",
            "3.11",
            "(key_file=) is deprecated",
        ),
        ("import http.client\nhttp.client.HTTPSConnection(a, key_file=b)", "3.13", "load_cert_chain"),
        ("import asyncio\nasyncio.Lock(loop=a)", "3.10", "Lock(loop=) was removed in 3.10"),
        ("import asyncio\nasyncio.sleep(1, loop=a)", "3.13", "sleep(loop=) was removed in 3.10"),
        ("import asyncio\nasyncio.get_event_loop()", "3.13-3.14", "RuntimeError"),
        ("import json\njson.loads(a, encoding=b)", "3.13", "was removed in 3.9"),
        ("import typing\ntyping.NamedTuple('A', b=int)", "3.14-3.15", "fails on 3.15"),
        ("import sqlite3\nsqlite3.connect(a).blobopen(b)", "3.10", "added in 3.11"),
        ("import distutils", "3.13", "whatsnew/3.12#distutils in 3.13"),
        ("now = datetime.utcnow()", "3.12", "deprecated since 3.12"),
        ("datetime.utcnow", "3.12", "deprecated since 3.12"),
        ("from collections import Mapping", "3.10", "collections.abc.Mapping"),
    ],
)
def test_findings_lead_to_the_docs(ask, code, version, says):
    reply = ask("check_code", code=code, version=version)
    assert says in reply.text
    (found,) = reply.data["findings"]
    assert ask("get_docs", slug=found["slug"], anchor=found["anchor"], version=found["docs_version"]).text


def test_everyday_code_draws_no_warning(ask):
    code = "import json, optparse, subprocess\nprint(json.load(open(a)), int(b), subprocess.run(c))"
    code += "\ntime.sleep(1), textwrap.dedent(a), asyncio.as_completed(a), math.pow(a, b), pprint.pp(a)"
    # Deprecated in the docs alone: it has no removal date, and draws no warning when it runs.
    code += "\nimport shutil\nshutil.rmtree(a, onerror=b)"
    assert ask("check_code", code=code, version="3.10-3.15").data["findings"] == []
