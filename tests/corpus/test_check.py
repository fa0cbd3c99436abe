import pytest

from docs_index_core.history import reached
from python_docs_mcp_server._check.syntax import Feature, features

FEATURES = [each for each in vars(features).values() if isinstance(each, Feature)]


@pytest.mark.parametrize("feature", FEATURES, ids=lambda feature: feature.name)
def test_each_piece_of_syntax_points_to_its_docs(corpus, ask, feature):
    for version in corpus.versions:
        if reached(feature.added, version):
            assert ask("get_docs", slug=feature.slug, anchor=feature.anchor, version=version).data["content"]


@pytest.mark.parametrize(
    ("code", "version", "says"),
    [
        ("import cgi", "3.13", "legacy-cgi"),
        ("from datetime import datetime\ndatetime.utcnow()", "3.12", "now("),
        ("from datetime import datetime\ndatetime.fromisoformat(a)", "3.10-3.11", "changed in 3.11"),
        ("import shutil\nshutil.rmtree(a, onerror=b)", "3.12", "rmtree(onerror=) is deprecated since 3.12"),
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
    assert ask("check_code", code=code, version="3.10-3.15").data["findings"] == []
