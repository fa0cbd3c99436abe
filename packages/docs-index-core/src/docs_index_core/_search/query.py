"""Reads a query: the names in it, the error if it is a traceback, and its words."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from keyword import iskeyword

from docs_index_core._search import phrasing, tuning
from docs_index_core._search.direction import SOURCE, sides
from docs_index_core._search.equivalents import Equivalents
from docs_index_core._search.settings import SearchSettings
from docs_index_core._search.tables import ending_key
from docs_index_core._search.translation import translate
from docs_index_core._search.words import LITERAL_MARK, STOP_WORDS, case_parts, literals, whole_words

_MAX_NAMES = 100
_MAX_ENDINGS = 60
_PLACEHOLDERS = ("a", "x", "X", "foo", "module", "package")
_MAX_AROUND_NAME = 12
_MAX_AROUND_GUESS = 4

# ASCII only, so that a name ends where Japanese or Chinese text begins.
_NAME = re.compile(r"(?<![A-Za-z0-9_])[A-Za-z_][A-Za-z0-9_]{0,80}(?:\.[A-Za-z_][A-Za-z0-9_]{0,80}){0,8}")
_ERROR_WORD = re.compile(r"error|except|warning|raise|catch|throw|interrupt|exit$|iteration$")
_ARGUMENTS = re.compile(r"\([^()]*\)")
_IMPORT = re.compile(r"\bfrom ([\w.]{1,80}) import (\w+(?:, ?\w+){0,20})(?: as \w+)?")
_VERSION = re.compile(r"(?<![\w.])v?(\d{1,4}(?:\.\d{1,4}){0,2})(?!\w)")
_NOTHING = "(?!)"
_PATH_OR_URL = re.compile(r"(?<!\S)['\"]?(?:\w{1,8}://|[A-Za-z]:\\|~?/\w+/)\S*")
_NOT_A_NAME = re.compile(
    r"e\.g|i\.e|.*\.(?:py[ciwd]?|txt|toml|json|csv|cfg|ini|ya?ml|md|html?|xml|zip|gz|exe|so|dll|db|com|org|js)"
)
_ONLY_A_VALUE = re.compile(r"(?<=Error:) (?:'[^'\n]*'|\d+)\s*$")
_AFTER_KEYWORD = frozenset(
    {"vs", "statement", "loop", "keyword", "operator", "clause", "expression", "block", "builtin"}
)


@dataclass(frozen=True, slots=True)
class Mention:
    """A dotted name in a query, or the one name that it is about."""

    name: str
    is_subject: bool = False
    """Whether the query is plainly about it: it is all there is, or an error complains of it."""
    is_given: bool = False
    """Whether the asker has it already, and wants something else: "without os.system", "its output"."""

    @property
    def is_surely_a_name(self) -> bool:
        """Whether it is meant as a name, and not as a file or a site."""
        return not _NOT_A_NAME.fullmatch(self.name)


@dataclass(frozen=True, slots=True)
class Query:
    words: tuple[str, ...]
    """Words and literals, each once, without the stop words."""
    joined: Mapping[str, list[str]]
    """Each `snake_case` name as one word, which stands in for its parts if the docs have it."""
    parts: Mapping[str, list[str]]
    """The parts of each `CamelCase` word, which stand in for it if the docs lack it."""
    mentions: tuple[Mention, ...]
    guesses: tuple[str, ...]
    """What neighbouring words of a short query would name, with a dot between them."""
    endings: Mapping[str, tuple[str, ...]]
    """What the end of a name might be (`lrucache`), with the words that each is made of."""
    identifiers: frozenset[str]
    """Every word as it was typed."""
    code_words: frozenset[str]
    """As indexed, those that can only be names: `snake_case`, `CamelCase`, or amid another script."""
    incidental: frozenset[str]
    """The words that are probably the asker's own values and variables."""
    sides: Sequence[tuple[str, str]]
    """The words on each side of a conversion."""
    alternatives: tuple[str, ...]
    """The two names of "X or Y"."""
    error_class: str | None
    """As it was written, if the query is a pasted error message."""
    is_about_fact: bool
    """Whether it asks how something behaves, and not for something that does a task."""
    is_about_change: bool
    versions: tuple[str, ...]
    """The numbers in it that may be versions."""
    untranslated: tuple[str, ...]
    """The parts in another language that no glossary has."""

    @property
    def is_error(self) -> bool:
        return self.error_class is not None

    @property
    def is_about_error(self) -> bool:
        return self.is_error or any(_ERROR_WORD.search(word) for word in self.words)

    @property
    def budget(self) -> tuning.Budget:
        return tuning.FOR_FACT if self.is_about_fact else tuning.FOR_TASK

    def names_release(self, release: str) -> bool:
        """`2` names 2.0 and its patches, and not 2.3."""
        series = (each if "." in each else f"{each}.0" for each in self.versions)
        return any(f"{release}.".startswith(f"{each}.") for each in series)


class QueryParser:
    def __init__(self, settings: SearchSettings, equivalents: Equivalents) -> None:
        self._equivalents = equivalents
        self._version_mention = re.compile(settings.version_mention or _NOTHING)
        self._version_words = frozenset(settings.version_words)
        self._ignored = STOP_WORDS.union(settings.filler_words)
        self._error_patterns = settings.error_patterns
        self._error_line = re.compile(settings.error_line or _NOTHING, re.MULTILINE)
        self._frame = re.compile(settings.traceback_frame or _NOTHING)

    def parse(self, text: str) -> Query:
        translation = translate(text)
        text, frames = self._frame.subn(" ", self._without_version(translation.text))
        text = _IMPORT.sub(_imported_names, text)
        if " " in text.strip():
            text = _PATH_OR_URL.sub(" ", text)
        errors = self._error_line.findall(text)
        # A traceback's frames are the user's own code; its last line says what went wrong.
        question = errors[-1] if errors and frames else text
        is_error = bool(errors) and ":" in errors[-1]
        # In KeyError: 'name', the whole message is the asker's own value.
        question = _ONLY_A_VALUE.sub("", question) if is_error else question
        found = list(_NAME.finditer(question))
        typed = [match[0] for match in found]
        code = [match[0] for match in found if _looks_like_code(match)]
        worded = self._equivalents.in_single_words(question)
        kept = self._content_words(worded, code)
        subjects = self._missing_names(errors[-1] if errors else text)
        subjects = subjects or self._sole_name(question, typed, kept)
        names = dict.fromkeys([*subjects, *(name for name in _NAME.findall(text) if "." in name)])
        directed = sides(whole_words(worded)[:_MAX_NAMES], self._ignored)
        converted = {name for name in names if (SOURCE, name.rpartition(".")[2].lower()) in directed}
        given = phrasing.given_names(text) | converted
        identifiers = dict.fromkeys(part for name in typed for part in name.split("."))
        joined = {ending_key(name): whole_words(name) for name in identifiers if "_" in name.strip("_")}
        code_words = [name for name in identifiers if "_" in name or case_parts(name)]
        code_words += translation.latin_words
        incidental = phrasing.incidental_words(question, kept, is_translated=bool(translation.language))
        return Query(
            words=tuple(kept),
            joined={word: parts for word, parts in joined.items() if word.isalnum()},
            parts={name.lower(): parts for name in identifiers if (parts := case_parts(name))},
            guesses=tuple(map(".".join, pairwise(typed))) if len(typed) <= _MAX_AROUND_GUESS else (),
            mentions=tuple(
                Mention(name, name in subjects, name in given) for name in islice(names, _MAX_NAMES)
            ),
            # An error's class is seldom what its reader needs to look up.
            endings=_endings(typed[is_error:]),
            identifiers=frozenset(identifiers),
            code_words=frozenset(map(ending_key, code_words)),
            incidental=frozenset() if is_error else incidental,
            sides=directed,
            alternatives=() if is_error else phrasing.alternatives(question),
            error_class=errors[-1].partition(":")[0] if is_error else None,
            is_about_fact=is_error or phrasing.is_about_fact(question),
            is_about_change=phrasing.is_about_change(question),
            versions=tuple(_VERSION.findall(question)),
            untranslated=translation.unknown,
        )

    def _without_version(self, text: str) -> str:
        """Drops "Python 3.9" from a question that is not about versions."""
        if self._version_mention.search(text) and self._version_words.isdisjoint(whole_words(text)):
            return self._version_mention.sub(" ", text).strip() or text
        return text

    def _content_words(self, text: str, code: list[str]) -> list[str]:
        every = whole_words(text)
        # A stop word may be the subject: `with`, any(), "for loop", "is vs ==".
        meant = {name.rpartition(".")[2] for name in code}
        meant.update(word for word, following in pairwise(every) if following in _AFTER_KEYWORD)
        meant.update(every if all(map(iskeyword, every)) else ())
        meant -= {"a", "an", "the"}
        kept = [word for word in every if word not in self._ignored or word in meant] + literals(text)
        return list(dict.fromkeys(kept or every))

    def _sole_name(self, text: str, typed: list[str], kept: list[str]) -> list[str]:
        """The name, if the query holds nothing else but stop words, quotes, `@` and call arguments."""
        if len(typed) > _MAX_AROUND_NAME:
            return []
        for name in sorted(typed, key=lambda name: name.lower() in self._ignored)[:1]:
            arguments = _ARGUMENTS.match(text, text.index(name) + len(name))
            call = f"@{name}{arguments[0] if arguments else ''}"
            if set(kept) <= {*whole_words(call), *literals(call)}:
                return [name]
        return []

    def _missing_names(self, message: str) -> list[str]:
        """The names that an error message says are missing."""
        matches = (
            (re.search(pattern, message[:500]), name) for pattern, name in self._error_patterns.items()
        )
        return [match.expand(name) for match, name in matches if match][:1]


def _imported_names(statement: re.Match[str]) -> str:
    """`from a import b` as `a.b`, unless it has stand-ins for names and so is about the statement itself."""
    module, members = statement.groups()
    if module.startswith(".") or module in _PLACEHOLDERS:
        return statement[0]
    return " ".join(f"{module}.{each.strip()}" for each in members.split(","))


def _looks_like_code(match: re.Match[str]) -> bool:
    name, text = match[0], match.string
    before, after = text[match.start() - 1 : match.start()], text[match.end() : match.end() + 1]
    is_marked = before in ("`", "@") or after in ("(", "=")
    return is_marked or "." in name or "_" in name or name[1:] != name[1:].lower()


def _endings(names: list[str]) -> dict[str, tuple[str, ...]]:
    """A name may be given by its end (`Path.walk`), or as two words (`remove prefix`, `json loads`)."""
    names = names[:_MAX_ENDINGS]
    candidates = [name.split(".", skipped)[-1] for name in names for skipped in range(name.count(".") + 1)]
    candidates += [f"{first}{joint}{second}" for first, second in pairwise(names) for joint in "_."]
    keys = zip(map(ending_key, candidates), candidates, strict=True)
    return {
        key: (*each.lower().replace("_", ".").split("."), *key.split("."), LITERAL_MARK + each)
        for key, each in keys
    }
