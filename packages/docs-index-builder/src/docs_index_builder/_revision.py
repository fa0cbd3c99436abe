"""Which code and data derive a package's indexes. `scripts/raise_revision.py` writes this file."""

PACKAGE_REVISION = 4
"""It is part of a distribution's fingerprint, so an index from another revision is built anew."""

SOURCES_DIGEST = "c42f068255fff7e9d32989f22e2ddd6858686b570cb763a92e62bcedf549c21d"
"""Of that code and data, so that a test fails when they change and the revision does not."""
