"""Which code and data derive an index from its docs. `scripts/raise_revision.py` writes this file."""

REVISION = 1
"""An index with a lower one is outdated. Format 1 counts as 0."""

SOURCES_DIGEST = "26a93ee20813624588c8aa501d4522d3acc8c6d4c9d4c360f371e2cc68dfcf8d"
"""Of that code and data, so that a test fails when they change and the revision does not."""
