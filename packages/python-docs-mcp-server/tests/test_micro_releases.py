"""A project that names a micro release is told of what came in later ones."""

import pytest

from docs_index_builder import python_history
from docs_index_core import Hit
from python_docs_mcp_server._check import Checker
from python_docs_mcp_server._project import Project
from python_docs_mcp_server._search.python_docs import _with_warning

FILTER = "import tarfile\ntarfile.open('a').extractall(filter='data')"
RECENT = "import os\nos.path.ALLOW_MISSING"


@pytest.mark.parametrize(
    ("code", "release", "says"),
    [
        (FILTER, "3.11.2", "before: 3.11.4. The project uses or allows 3.11.2."),
        (FILTER, "3.11.4", None),
        (FILTER, "3.11.10", None),
        (FILTER, None, None),
        (RECENT, None, "before: 3.11.13."),
        (RECENT, "3.11.13", None),
        (FILTER.replace("\n", "\nif hasattr(tarfile, 'data_filter'): "), "3.11.2", None),
        (FILTER.replace("\n", ", sys\nif sys.version_info >= (3, 11, 4): "), "3.11.2", None),
    ],
)
def test_a_check_warns(code, release, says):
    report = Checker(python_history()).check(code, ("3.11",), micro_releases=(release,) if release else ())
    assert [(each.severity, each.message.endswith(says or "")) for each in report.findings] == (
        [("warning", True)] if says else []
    )


@pytest.mark.parametrize(
    ("release", "status"), [("3.11.2", "came in 3.11.4, so the project's 3.11.2 lacks it"), ("3.11.4", None)]
)
def test_a_hit_says_so(release, status):
    life = python_history().symbol("tarfile.data_filter").life
    hit = Hit(slug="", anchor="", title="", kind="function", version="3.11", score=1, snippet="", life=life)
    assert _with_warning(hit, Project("3.11", release=release)).status == status
