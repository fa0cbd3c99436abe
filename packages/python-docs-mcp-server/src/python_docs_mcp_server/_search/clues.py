"""Reads which packages a query points to: by their names, by dotted names, or by a traceback's paths."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice

from docs_index_core import package_key
from docs_index_core.api import ApiObject
from python_docs_mcp_server._known_packages import known_packages
from python_docs_mcp_server._pasted_errors import INSTALLED_PATH
from python_docs_mcp_server._session import Session

_MAX_WORDS = 200
_MAX_PACKAGES = 3
_WORD = r"(?<![\w./\\-])[A-Za-z_]\w{0,80}(?:[.-]\w{1,80}){0,8}"
_FROM_IMPORT = re.compile(r"\bfrom ([\w.]{1,80}) import (\w+)")
_FILE_NAME = re.compile(r"\.(?:py[ciwd]?|txt|toml|json|csv|cfg|ini|ya?ml|md|html?|xml|log|com|org|js)$")
_NEGATION = re.compile(r"(?i)\b(?:without|instead of|no|not|non)(?: using| importing| use)?[ -]$")
_AS_A_TOOL = re.compile(r"(?i)(?:^|\b(?:in|with|using|use|via|python|import|from)) ?\W?$")
_STANDARD_LIBRARY = re.compile(r"(?i)\b(?:standard library|stdlib)\b")
# `numpy-style` is an adjective, and `django-admin` a command.
_NO_PLUG_INS = (
    "like",
    "style",
    "based",
    "compatible",
    "specific",
    "only",
    "free",
    "native",
    "related",
    "admin",
)
_VERSION = re.compile(
    r" ?(?:[=~]= ?|v|version )?(?<=[ =v])(\d{1,4}(?:\.\d{1,4}){1,2}|\d{1,2}(?=\.[x*]))(?:\.[x*])?(?![\w.]*\w)"
)
_TOOL_WORD = re.compile(r"(?i) (?:library|lib|package|module)\b")


@cache
def _word_pattern() -> re.Pattern[str]:
    """A word or dotted name, or one of the known names that have a space in them."""
    known = known_packages()
    phrases = "|".join(name for name in (*known.import_names, *known.subjects) if " " in name)
    return re.compile(rf"(?i:\b(?:{phrases})\b)|{_WORD}", re.ASCII)


@dataclass
class Clues:
    """Packages are given by a name that `PackageDocsets` knows them by."""

    text: str
    named: list[str] = field(default_factory=list[str])
    """The query is surely about these."""
    hinted: dict[str, bool] = field(default_factory=dict[str, bool])
    """Their names are in the query but may be plain words. True if used as a tool's: `with click`."""
    absent: list[str] = field(default_factory=list[str])
    """Named, but not installed."""
    dotted: dict[str, str] = field(default_factory=dict[str, str])
    """Each dotted name of a package as it was typed, with its full name."""
    words: dict[str, str] = field(default_factory=dict[str, str])
    """Each word that only names a package, with that package."""
    versions: dict[str, str] = field(default_factory=dict[str, str])
    """The version that follows a package's name, by that package."""
    extensions: dict[str, str] = field(default_factory=dict[str, str])
    """Each word like `flask-foo`, which may be a package that is not installed, with the one it extends."""
    names_python: bool = False
    """Whether it also speaks of the standard library, or has one of its dotted names."""

    @property
    def names_a_tool(self) -> bool:
        return any(self.hinted.values())


def read_clues(session: Session, text: str) -> Clues:
    return _ClueReader(session, _FROM_IMPORT.sub(r"\1.\2", text)).read()


class _ClueReader:
    def __init__(self, session: Session, text: str) -> None:
        self._session = session
        self._packages = session.packages
        self._known = known_packages()
        self._declared = {each.name for each in session.project.dependencies}
        self._clues = Clues(text)

    def read(self) -> Clues:
        clues = self._clues
        # The innermost frame comes last, and says most.
        clues.named += filter(self._has, INSTALLED_PATH.findall(clues.text)[-1:])
        clues.names_python = bool(_STANDARD_LIBRARY.search(clues.text))
        subjects: list[Sequence[str]] = []
        for word in self._words():
            lower = word[0].lower()
            if "." in lower and lower not in self._known.import_names:
                self._read_dotted(word[0])
            else:
                self._read_word(word)
            if packages := self._known.subjects.get(lower.partition(".")[0]):
                subjects.append(packages)
            for package in filter(self._has, self._known.topics.get(lower, ())):
                clues.hinted.setdefault(package, False)
        if subjects and not clues.named and not clues.absent:
            if installed := next(filter(self._has, subjects[0]), None):
                clues.named.append(installed)
            else:
                clues.absent.append(subjects[0][0])
        clues.named = list(dict.fromkeys(clues.named))[:_MAX_PACKAGES]
        clues.absent = list(dict.fromkeys(clues.absent))[:_MAX_PACKAGES]
        return clues

    def _words(self) -> Iterator[re.Match[str]]:
        text = self._clues.text
        for word in islice(_word_pattern().finditer(text), _MAX_WORDS):
            if not _NEGATION.search(text, max(word.start() - 30, 0), word.start()):
                yield word

    def _read_dotted(self, typed: str) -> None:
        clues = self._clues
        first, _, rest = typed.partition(".")
        meanings = [first] if self._has(first) else self._known.meanings(first)
        package = meanings[0].partition(".")[0]
        if owner := next((each for each in meanings if self._has(each.partition(".")[0])), None):
            # `numpy.txt` is a file, but `flask.json` is a module.
            if not _FILE_NAME.search(typed) or self._exists(f"{owner}.{rest}"):
                clues.named.append(owner.partition(".")[0])
                clues.dotted[typed] = f"{owner}.{rest}"
        elif self._session.is_standard_library(first):
            clues.names_python = True
        elif (
            first not in self._known.variables and self._is_expected(package) and not _FILE_NAME.search(typed)
        ):
            clues.absent.append(package)

    def _read_word(self, word: re.Match[str]) -> None:
        clues, lower = self._clues, word[0].lower()
        name = self._known.import_name(lower)
        has_it = self._has(name)
        if not has_it and not self._is_expected(name):
            self._read_hyphenated(lower)
            return
        before, after = clues.text[max(word.start() - 12, 0) : word.start()], clues.text[word.end() :][:10]
        is_called_a_tool = bool(_TOOL_WORD.match(after))
        is_plain = not is_called_a_tool and self._is_plain_word(lower)
        if has_it:
            clues.words[word[0]] = name
            if version := _VERSION.match(clues.text, word.end()):
                clues.versions[name] = version[1]
        if not is_plain:
            (clues.named if has_it else clues.absent).append(name if has_it or "-" not in lower else lower)
        elif has_it:
            is_tool = bool(_AS_A_TOOL.search(before)) or word[0].istitle()
            clues.hinted[name] = clues.hinted.get(name) or is_tool
        elif not word.start() and self._packages.declared(name):
            clues.absent.append(name)

    def _read_hyphenated(self, word: str) -> None:
        """Plug-ins are named for their host, but so are tags such as `pandas-groupby`."""
        first, hyphen, rest = word.partition("-")
        host = self._known.import_name(first)
        if not hyphen or not self._has(host) or self._is_plain_word(first):
            return
        if word == self._clues.text.strip().lower():
            self._clues.absent.append(word)
            return
        self._clues.named.append(host)
        if rest not in _NO_PLUG_INS and not self._exists(f"{host}.{rest}"):
            self._clues.extensions[word] = host

    def _is_plain_word(self, word: str) -> bool:
        """Any package can be named for a word, so Python's docs serve as the dictionary."""
        if word in self._known.plain_words or word in self._known.import_names:
            return word in self._known.plain_words
        index = self._session.index_if_any
        return word.isalpha() and index is not None and index.has_word(word)

    def _has(self, name: str) -> bool:
        """Whether there are docs under this name. The standard library keeps its own, as on import."""
        return self._packages.find(name) is not None and not self._session.is_standard_library(name)

    def _is_expected(self, name: str) -> bool:
        """Whether it is a well-known or declared package, whose absence is worth a note."""
        is_known = self._known.import_names.get(name.lower()) == name or package_key(name) in self._declared
        return is_known and not self._session.is_standard_library(name)

    def _exists(self, name: str) -> bool:
        api = self._packages.api
        return api is not None and isinstance(api.find(name), ApiObject)
