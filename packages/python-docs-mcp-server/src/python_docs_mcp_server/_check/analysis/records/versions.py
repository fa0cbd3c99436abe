"""Where code runs, as a set of bits: the walk intersects such sets at nearly every step.

There is one bit for each known version of Python, and one for each of two assumptions. A guard clears the
bits that it rules out: under `if sys.version_info >= (3, 12)` those of the older versions, and under
`if os.name == "nt"` the assumption that we know the platform.
"""

VersionSet = int

KNOWN_PLATFORM: VersionSet = 0b01
"""The code runs on a platform and an implementation whose names we have recorded."""
INSTALLED_PACKAGES: VersionSet = 0b10
"""The code is meant for the packages that are installed, and not for other versions of them."""
ASSUMPTIONS: VersionSet = KNOWN_PLATFORM | INSTALLED_PACKAGES
SOME_VERSION: VersionSet = 0b100
"""Counts as one more version. It alone gets past a test of the version that cannot be worked out: some known
version reaches the code, so what fails on all of them is still an error."""

ALL_VERSIONS: VersionSet = -1
NO_VERSIONS: VersionSet = 0


def version_bit(place: int) -> VersionSet:
    """The bit of the known version at `place`, counted from the oldest."""
    return SOME_VERSION << (place + 1)


def is_as_installed(reachable: VersionSet) -> bool:
    """False in code that may be meant for other platforms, or other versions of the packages."""
    return reachable & ASSUMPTIONS == ASSUMPTIONS
