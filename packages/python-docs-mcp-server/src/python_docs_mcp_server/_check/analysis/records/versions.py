"""Sets of Python versions, as bits: the walk intersects them at nearly every step."""

VersionSet = int
"""Where some code runs: one bit for each known version, and the two assumptions below."""

KNOWN_PLATFORM: VersionSet = 0b01
"""Cleared under a test of the platform or implementation, which may have names that we never saw."""
INSTALLED_PACKAGES: VersionSet = 0b10
"""Cleared in code that may be meant for other versions of the packages than those installed."""
ASSUMPTIONS: VersionSet = KNOWN_PLATFORM | INSTALLED_PACKAGES

ALL_VERSIONS: VersionSet = -1
NO_VERSIONS: VersionSet = 0


def version_bit(place: int) -> VersionSet:
    """The bit of the known version at `place`, counted from the oldest."""
    return (ASSUMPTIONS + 1) << place
