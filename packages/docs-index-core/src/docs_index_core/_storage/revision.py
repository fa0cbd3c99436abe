"""Which code and data derive an index from its docs. `scripts/raise_revision.py` writes this file."""

REVISION = 3
"""An index of docs with a lower one is outdated. Format 1 counts as 0."""

SOURCES_DIGEST = "889c9037c6fdb6d316ddb4de574f33edff5f51d624ef42a0fbab6a4158ebb97d"
"""Of that code and data, so that a test fails when they change and the revision does not."""
