"""Which code and data derive an index from its docs. `scripts/raise_revision.py` writes this file."""

REVISION = 4
"""An index of docs with a lower one is outdated. Format 1 counts as 0."""

SOURCES_DIGEST = "a1e7f4053eb6b7e8b186fc1839e5b4b206eefd522be0eccfdb3ee6db8b7c2ad8"
"""Of that code and data, so that a test fails when they change and the revision does not."""
