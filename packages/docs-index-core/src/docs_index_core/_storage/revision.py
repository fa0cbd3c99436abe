"""Which code and data derive an index from its docs. `scripts/raise_revision.py` writes this file."""

REVISION = 2
"""An index with a lower one is outdated. Format 1 counts as 0."""

SOURCES_DIGEST = "f97bbfcd510333fcb5875a83f205c71dd57a1241c5f5f71226d1cb5ad69edc4d"
"""Of that code and data, so that a test fails when they change and the revision does not."""
