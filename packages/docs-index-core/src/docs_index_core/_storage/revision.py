"""Which code and data derive an index from its docs. `scripts/raise_revision.py` writes this file."""

REVISION = 2
"""An index of docs with a lower one is outdated. Format 1 counts as 0."""

SOURCES_DIGEST = "fe3381f25906595216a5c3298dee48815d2c72f0b23d5f9071c48f10a06f8c68"
"""Of that code and data, so that a test fails when they change and the revision does not."""
