"""Which code and data derive a package's indexes. `scripts/raise_revision.py` writes this file."""

PACKAGE_REVISION = 3
"""It is part of a distribution's fingerprint, so an index from another revision is built anew."""

SOURCES_DIGEST = "eef2185a16172cbcf4cf59229c1419089dbb500b3cfbef1c26512b03130aef09"
"""Of that code and data, so that a test fails when they change and the revision does not."""
