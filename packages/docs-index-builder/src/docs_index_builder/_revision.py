"""Which code and data derive a package's indexes. `scripts/raise_revision.py` writes this file."""

PACKAGE_REVISION = 1
"""It is part of a distribution's fingerprint, so an index from another revision is built anew."""

SOURCES_DIGEST = ""
"""Of that code and data, so that a test fails when they change and the revision does not."""
