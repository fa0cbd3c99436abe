"""Version ranges, as `requires-python`, Poetry and conda write them.

Ranges are read at the grain of the docs: X.Y is in a range when any X.Y.Z is.
"""

import re
from functools import lru_cache

MAX_RANGE_CHARS = 200

_CANDIDATES = ("2.6", "2.7", *(f"3.{minor}" for minor in range(40)))


@lru_cache(maxsize=64)
def versions_in(text: str) -> tuple[str, ...]:
    """Return each X.Y in the range, oldest first. Raises ValueError when there is none."""
    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    if len(text) > MAX_RANGE_CHARS:
        raise ValueError(f"the version range is longer than {MAX_RANGE_CHARS} characters")
    try:
        alternatives = [SpecifierSet(as_pep_440(part), prereleases=True) for part in re.split(r"\|\|?", text)]
    except InvalidSpecifier:
        raise ValueError(f"{text!r} is not a version range such as '>=3.11'") from None

    # Membership can change only at a release that the range names, so those and the next suffice.
    releases = {version: [f"{version}.0", f"{version}.1"] for version in _CANDIDATES}
    for version, micro, pre in re.findall(r"(\d+\.\d+)(?:\.(\d+))?((?:a|b|rc)\d+)?", text, re.ASCII):
        if version in releases:
            releases[version] += [f"{version}.{micro or 0}{pre}", f"{version}.{int(micro or 0) + 1}"]
    versions = tuple(
        version
        for version in _CANDIDATES
        if any(release in specifiers for specifiers in alternatives for release in releases[version])
    )
    if not versions:
        raise ValueError(f"no Python version satisfies {text!r}")
    return versions


def lowest_version(text: str) -> str | None:
    """Return the oldest X.Y in the range, or None when it has no lower bound, as `<3.13` has not."""
    lowest = versions_in(text)[0]
    return None if lowest == _CANDIDATES[0] and lowest not in text else lowest


def releases_named(text: str) -> list[str]:
    """The micro releases at which the range starts: `3.11.2` for `>=3.11.2`, `~3.11.2` and `==3.11.2`."""
    return re.findall(r"(?:^|>=|[=~]=|[~^])\s*(\d\.\d+\.\d+)", text, re.ASCII)


def as_pep_440(text: str) -> str:
    """Respell a range of Poetry's or conda's, of Python or of a package."""
    # Poetry separates clauses by spaces as well as commas.
    clauses = re.sub(r"(?<=[<>=~^])\s+", "", text).replace(",", " ").split()
    return ",".join(_clause_as_pep_440(clause) for clause in clauses if clause != "*")


def _clause_as_pep_440(clause: str) -> str:
    # PEP 440 forbids ">=3.6.*", but older projects have it and installers read it as ">=3.6".
    if clause.startswith(">="):
        return clause.removesuffix(".*")
    poetry = re.fullmatch(r"([~^=]?)((\d+)(\.\d+)?(\.[\w.*]+)?)", clause)
    if not poetry:
        return clause
    operator, version, major, minor, rest = poetry.groups("")
    if operator == "^":  # Below 1.0, each minor release may break.
        return f">={version},=={major}{minor if major == '0' else ''}.*"
    if operator == "~":
        return f">={version},=={major}{minor}.*"
    return f"=={version}" if rest else f"=={version}.*"
