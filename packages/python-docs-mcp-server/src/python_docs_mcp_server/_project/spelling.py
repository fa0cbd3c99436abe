"""The ways in which people and version managers write one Python version."""

import re

# Suffixes are listed rather than left open, so that "3.10-3.14" and "3.0-api" are not versions.
_SPELLING = re.compile(
    r"""
    (?: v | (?: c?python | py | (?P<port> pypy | graalpy | pyodide ) ) [-@\ ]? )?
    (?P<major> [23] ) \. (?P<minor> 0 | [1-9]\d? )
    (?: \. (?: (?P<micro> \d{1,9} ) | [x*] ) )?
    (?: (?: a | b | rc ) \d+ | \. (?: alpha | beta | candidate | final ) \. \d+ )?
    t? [dm]? (?: \+ [a-z+]* )?                                # free-threaded and debug builds
    (?(port) (?: -v? \d+ (?: \.\d+ )+ )? )                    # the port's own release: pypy3.10-7.3.12
    (?: - (?: dev | debug | src | win32 | amd64 | arm | arm64 | 32 | 64 ) )*
    (?: - (?: linux | macos | windows | emscripten ) (?: -\w+ )* )?   # uv's platform
    (?: \.exe | :latest | /envs/ .+ )?
    """,
    re.VERBOSE | re.ASCII,
)
# Wheel tags, tox environments and uv requests: cp313, py313, 313.
_UNDOTTED = r"(?:cp|py|python)?(?P<major>3)(?P<minor>[6-9]|[1-9][0-9])t?"
# pyenv's miniconda3-3.11-23.5.0 names a Python and then conda; miniconda3-3.19.0 names conda alone.
_MINICONDA = r"miniconda[23]-(?P<major>[23])\.(?P<minor>[1-9][0-9]?)-[0-9][0-9.-]*"


def parse_version(text: str) -> str | None:
    """Return the `X.Y` that `text` names, or None when it is not one Python version."""
    release = parse_release(text)
    return release and ".".join(release.split(".")[:2])


def parse_release(text: str) -> str | None:
    """Like `parse_version`, but `X.Y.Z` if `text` names a micro release."""
    name = text.strip().lower()
    match = _SPELLING.fullmatch(name) or re.fullmatch(_UNDOTTED, name) or re.fullmatch(_MINICONDA, name)
    return match and ".".join(filter(None, map(match.groupdict().get, ("major", "minor", "micro"))))
