"""Which code and data derive a package's indexes. `scripts/raise_revision.py` writes this file."""

PACKAGE_REVISION = 2
"""It is part of a distribution's fingerprint, so an index from another revision is built anew."""

SOURCES_DIGEST = "e787ec97a8bd1a56da11368084d1f1828bce94edc6d14aa56554971514ef2d23"
"""Of that code and data, so that a test fails when they change and the revision does not."""
