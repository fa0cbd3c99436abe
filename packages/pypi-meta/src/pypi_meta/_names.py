"""From a requirement to the name that an index is asked for."""

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from ._errors import InvalidNameError

_MAX_REQUIREMENT_CHARS = 300


def package_name(requirement: str) -> str:
    if len(requirement) > _MAX_REQUIREMENT_CHARS:
        raise InvalidNameError(
            f"A package's name or requirement has at most {_MAX_REQUIREMENT_CHARS} characters."
        )
    try:
        # Asking for the normalised name saves PyPI's redirect to it.
        return canonicalize_name(Requirement(requirement.strip()).name, validate=True)
    except ValueError:
        raise InvalidNameError(
            f"{requirement!r} is not a package's name or a requirement such as 'requests[socks]>=2'."
        ) from None
