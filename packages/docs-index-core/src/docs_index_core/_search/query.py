"""Reads a query: the names in it, the error if it is a traceback, and its words."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from docs_index_core._search.tables import ending_key
from docs_index_core._search.words import STOP_WORDS, literals, words

_MAX_NAMES = 100
_MAX_ENDINGS = 60

# ASCII only, so that a name ends where Japanese or Chinese text begins.
_NAME = re.compile(r"(?<![A-Za-z0-9_])[A-Za-z_][A-Za-z0-9_]{0,80}(?:\.[A-Za-z_][A-Za-z0-9_]{0,80}){0,8}")
_ERROR_LINE = re.compile(
    r"^[ \t|]*(?:E {1,8})?([\w.]{0,80}(?:Error|Exception|Warning|Interrupt|Iteration|Exit)\b.*)", re.MULTILINE
)
_FRAME = re.compile(r'File "[^"\n]{0,500}", line \d+(?:, in \S+)?|Traceback \(most recent call last\):?')
_PATH_OR_URL = re.compile(r"(?<!\S)['\"]?(?:\w{1,8}://|[A-Za-z]:\\|~?/\w+/)\S*")
_NOT_A_NAME = re.compile(
    r"e\.g|i\.e|.*\.(?:py[ciwd]?|txt|toml|json|csv|cfg|ini|ya?ml|md|html?|xml|zip|gz|exe|so|dll|db|com|org|js)"
)
_SYNTAX_NOUNS = frozenset(
    {"statement", "loop", "keyword", "operator", "clause", "expression", "block", "builtin"}
)


@dataclass(frozen=True, slots=True)
class Mention:
    """Something in a query that may be a name."""

    name: str
    is_subject: bool = False
    """Whether the query is plainly about it: it is all there is, or an error complains of it."""

    @property
    def may_be_file(self) -> bool:
        return _NOT_A_NAME.fullmatch(self.name) is not None


@dataclass(frozen=True, slots=True)
class Query:
    words: tuple[str, ...]
    """Words and literals, each once, without the stop words."""
    mentions: tuple[Mention, ...]
    endings: Mapping[str, tuple[str, ...]]
    """What the end of a name might be (`lrucache`), with the words that each is made of."""
    identifiers: frozenset[str]
    """Every word as it was typed."""
    is_error: bool


class QueryParser:
    def __init__(self, filler_words: Sequence[str], error_patterns: Mapping[str, str]) -> None:
        self._ignored = STOP_WORDS.union(filler_words)
        self._error_patterns = error_patterns

    def parse(self, text: str) -> Query:
        is_traceback = _FRAME.search(text) is not None
        text = _PATH_OR_URL.sub(" ", _FRAME.sub(" ", text)) if is_traceback or " " in text.strip() else text
        errors = _ERROR_LINE.findall(text)
        # A traceback's frames are the user's own code; its last line says what went wrong.
        gist = errors[-1] if errors and is_traceback else text
        found = list(_NAME.finditer(gist))
        code = [match[0] for match in found if _looks_like_code(match)]
        kept = self._telling_words(gist, code)
        is_one_name = (
            len({match[0] for match in found if match[0].lower() not in self._ignored or len(found) == 1})
            == 1
        )
        subjects = self._complaints(errors[-1] if errors else text)
        if is_one_name:
            subjects += [m[0] for m in found if set(words(m[0])) >= set(kept) - set(literals("@a"))][:1]
        names = dict.fromkeys([*subjects, *code, *(name for name in _NAME.findall(text) if "." in name)])
        return Query(
            words=tuple(kept),
            mentions=tuple(Mention(name, name in subjects) for name in names)[:_MAX_NAMES],
            endings=_endings([match[0] for match in found], kept),
            identifiers=frozenset(part for match in found for part in match[0].split(".")),
            is_error=bool(errors) and ":" in errors[-1],
        )

    def _telling_words(self, text: str, code: list[str]) -> list[str]:
        every = words(text)
        # A stop word may be the subject: `with`, any(), "for loop".
        meant = {name.rpartition(".")[2] for name in code}
        meant.update(
            word
            for word, following in pairwise(every)
            if following in _SYNTAX_NOUNS and word not in ("a", "the")
        )
        kept = [word for word in every if word not in self._ignored or word in meant] + literals(text)
        return list(dict.fromkeys(kept or every))

    def _complaints(self, message: str) -> list[str]:
        """The names that an error message says are missing."""
        if "'" not in message and '"' not in message and "module named" not in message.lower():
            return []
        matches = (
            (re.search(pattern, message[:500]), name) for pattern, name in self._error_patterns.items()
        )
        return [match.expand(name) for match, name in matches if match][:1]


def _looks_like_code(match: re.Match[str]) -> bool:
    name, text = match[0], match.string
    before, after = text[match.start() - 1 : match.start()], text[match.end() : match.end() + 1]
    return "." in name or "_" in name or name[1:] != name[1:].lower() or before in ("`", "@") or after == "("


def _endings(names: list[str], kept: list[str]) -> dict[str, tuple[str, ...]]:
    candidates: list[str] = []
    for name in names:
        parts = name.split(".")
        candidates += [".".join(parts[i:]) for i in range(len(parts))]
    for first, second in pairwise(names):
        candidates += [f"{first}_{second}", f"{first}.{second}"]
    telling = set(kept)
    endings = {
        ending_key(each): tuple(word for word in words(each) if word in telling)
        for each in candidates[: 3 * _MAX_ENDINGS]
    }
    return dict([item for item in endings.items() if item[1]][:_MAX_ENDINGS])
