"""How a caller names releases: as requirements, in a file, or by their versions alone."""

import re
from collections.abc import Iterator
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.version import InvalidVersion, Version

from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._project import read_text

MAX_RELEASES = 1000

_LATEST = re.compile(r"\s*@\s*latest$", re.IGNORECASE)
# A space ends a requirement unless an operator, a comma or a bracket carries it on.
_BETWEEN_RELEASES = re.compile(r"(?<![\s<>=~!,@\[])\s++(?![<>=~!,@\[\]])|,\s*+(?=[A-Za-z][^\[\]]*+(?:\[|$))")
_ARCHIVES = (".whl", ".tar.gz", ".zip")
_INCLUDE = re.compile(r"(?:-r|--requirement)[\s=]*+(?!\w+://)(.+)")
_HASH_OR_COMMENT = re.compile(r"\s--hash[=\s]\S+|(?:^|\s)#.*")


def named_release(text: str) -> Requirement:
    """`name@latest` becomes `name>=0`, so that only a bare name has no specifier."""
    try:
        requirement = Requirement(_LATEST.sub(">=0", text.strip()))
        if not requirement.url and not requirement.name.endswith(_ARCHIVES):
            return requirement
    except (InvalidRequirement, RecursionError):
        pass
    shown = re.sub(r"//[^/]*@", "//", text.strip())[:80]  # An address may hold a password.
    raise UserError(
        f"{shown!r} is not a release. Write a requirement, such as pandas==1.5.3, django<6 or httpx@latest; "
        "URLs, paths and installers' options are refused."
    )


def named_releases(text: str) -> list[Requirement]:
    return [named_release(each) for each in _BETWEEN_RELEASES.split(text.strip(), MAX_RELEASES) if each]


def read_releases(file: Path) -> list[Requirement]:
    """Those of a requirements file, and of the files that it includes."""
    return list(_read(file, set()))


def _read(file: Path, seen: set[Path]) -> Iterator[Requirement]:
    seen.add(file.resolve())
    try:
        if (text := read_text(file)) is None:
            raise ValueError("there is no such file")
    except ValueError as error:
        raise UserError(f"{file} cannot be read: {error}.") from None
    for line in text.replace("\\\n", " ").splitlines():
        if include := _INCLUDE.fullmatch(line := _HASH_OR_COMMENT.sub("", line).strip()):
            if (included := file.parent / include[1]).resolve() not in seen:
                yield from _read(included, seen)
        elif line:
            try:
                yield named_release(line)
            except UserError as error:
                raise UserError(f"{file}: {error}") from None


def release_of(name: str, version: str) -> Requirement:
    """Where only a version is given, `2.0` means the newest `2.0.x`."""
    if version.strip().lower() == "latest":
        return named_release(f"{name}@latest")
    try:
        parsed = Version(version)
    except InvalidVersion:
        raise UserError(
            f"{version[:40]!r} is no version of {name}. Write it as 2.0, 2.0.3 or latest."
        ) from None
    is_series = len(parsed.release) < 3 and str(parsed) == parsed.base_version
    return named_release(f"{name}=={parsed}{'.*' * is_series}")


def is_exact(requirement: Requirement) -> bool:
    return any(each.operator in ("==", "===") and "*" not in each.version for each in requirement.specifier)


def spelt(requirement: Requirement) -> str:
    """As a caller would write it."""
    return re.sub(r">=0$", "@latest", f"{requirement.name}{requirement.specifier}")
