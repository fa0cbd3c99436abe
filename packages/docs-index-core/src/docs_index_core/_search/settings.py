"""What an index keeps of its hints, for reading queries."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class SearchSettings(NamedTuple):
    """See `Hints`. Each field that a released format lacks has a default."""

    topics: int
    synonyms: Mapping[str, Sequence[str]]
    """Each stem with the others of its groups."""
    filler_words: Sequence[str]
    request_words: Sequence[str]
    other_projects: Sequence[str]
    name_prefixes: Mapping[str, str]
    error_patterns: Mapping[str, str]
    error_line: str = ""
    traceback_frame: str = ""
    version_mention: str = ""
    version_words: Sequence[str] = ()
    equivalents: Sequence[Sequence[str]] = ()
    weights: Mapping[str, float] = {}
    is_prose: bool = False


def read_settings(stored: Mapping[str, Any]) -> SearchSettings:
    """A later release may have stored more than this one knows."""
    return SearchSettings(**{key: stored[key] for key in SearchSettings._fields if key in stored})
