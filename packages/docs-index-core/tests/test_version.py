from itertools import pairwise

import pytest

from docs_index_core import Version

ASCENDING = """
    dev latest 0.9 2.0.0.dev1 2.0.0a1.dev2 2.0.0a1 2.0.0b2 2.0.0rc1 2.0.0rc10 2.0.0 2.0.0.post1 2.0.1
    3.9 3.10 3.10.1 2024.1 1!0.1
"""


@pytest.mark.parametrize(("older", "newer"), list(pairwise(ASCENDING.split())))
def test_order(older, newer):
    assert Version(older) < Version(newer)


@pytest.mark.parametrize("spelling", ["2", "2.0.0", "v2.0", "2.0+cpu"])
def test_spellings_of_one_version_are_equal(spelling):
    assert {Version(spelling)} == {Version("2.0")}


@pytest.mark.parametrize(
    ("release", "is_included"),
    [("3.9", True), ("3.13", True), ("3.13.2", True), ("3.14.0a1", False), ("3.14", False), (None, False)],
)
def test_a_series_includes_its_own_and_older_releases(release, is_included):
    assert Version("3.13").includes(release) is is_included
