import pytest

from docs_index_builder._notes import whats_new_headings
from docs_index_core import Docs, Entry, Page, Release


def kind_under(*titles):
    entries = [
        Entry(f"s{depth}", "section", title, f"# {title}\n\nText.", depth - 1 if depth else None)
        for depth, title in enumerate(["What's new: faster syntax", *titles])
    ]
    docs = Docs(Release("1.0", "1.0.0", "Widgets"), (Page("whatsnew/1.0", tuple(entries)),))
    return list(whats_new_headings([docs]))[-1].kind


@pytest.mark.parametrize(
    ("titles", "kind"),
    [
        ([], "other"),
        (["New Modules", "tomllib"], "new_module"),
        (["Improved Modules", "json"], "other"),
        (["New, Improved, and Deprecated Modules"], "other"),
        (["New Features", "Type parameter syntax"], "syntax"),
        (["New Features", "Better messages", "SyntaxErrors"], "new_feature"),
        (["New syntax features"], "syntax"),
        (["C API Changes", "New features in the C API"], "new_feature"),
        (["Optimizations", "asyncio"], "performance"),
        (["New Deprecations"], "deprecation"),
        (["Removed", "Pending Removal in Python 3.16"], "deprecation"),
        (["Removed Modules And APIs", "2to3"], "removal"),
        (["Deprecated and removed"], "other"),
    ],
)
def test_the_nearest_heading_that_plainly_names_a_kind_decides(titles, kind):
    assert kind_under(*titles) == kind
