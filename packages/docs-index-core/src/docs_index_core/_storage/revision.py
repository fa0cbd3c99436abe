"""Which code and data derive an index from its docs. `scripts/raise_revision.py` writes this file."""

REVISION = 1
"""An index of docs with a lower one is outdated. Format 1 counts as 0."""

SOURCES_DIGEST = "9b5460551dafea9671061f30b0130de3e7122847ac96e3b9f53dd9ba93aaaa1a"
"""Of that code and data, so that a test fails when they change and the revision does not."""
