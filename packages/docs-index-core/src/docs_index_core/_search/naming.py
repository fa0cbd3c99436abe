"""Resolves the names in a query, and explains those that the docs lack."""

from dataclasses import dataclass, field, replace
from keyword import iskeyword

from docs_index_core._history import History
from docs_index_core._model.symbols import Miss
from docs_index_core._reading.locator import Location, Locator
from docs_index_core._search.query import Mention, Query
from docs_index_core._search.settings import SearchSettings
from docs_index_core._search.tables import ending_key
from docs_index_core._search.words import fts_phrase
from docs_index_core._storage.store import Store

_DATED = ("added-later", "removed")
_MAX_EXPLAINED = 3
_SHORT_QUERY = 5
"""In a longer query, a dotted name that nobody knows is more likely the user's own variable."""


@dataclass
class Names:
    exact: list[Location] = field(default_factory=list)
    """What the query is plainly about. It comes first."""
    titled: list[Location] = field(default_factory=list)
    """The glossary term or page that the query is the name of. It comes next."""
    required: list[Location] = field(default_factory=list)
    """Qualified names, each of which must be among the hits."""
    given: list[Location] = field(default_factory=list)
    """Those of them that the asker has, and does not ask for."""
    suggested: list[Location] = field(default_factory=list)
    """What a misspelt name may stand for."""
    misses: list[Miss] = field(default_factory=list)

    @property
    def entries(self) -> set[int]:
        return {location.entry.id for location in (*self.exact, *self.titled, *self.required)}

    @property
    def asked_for(self) -> set[int]:
        nearest = {location.entry.id for location in self.suggested[:1]}
        return (self.entries | nearest) - {location.entry.id for location in self.given}


class MentionResolver:
    def __init__(self, store: Store, locator: Locator, history: History, settings: SearchSettings) -> None:
        self._store = store
        self._locator = locator
        self._history = history
        self._prefixes = settings.name_prefixes
        self._other_projects = frozenset(settings.other_projects)

    def resolve(self, query: Query, releases: list[int]) -> Names:
        """`releases` are those searched, the one asked for first."""
        names = Names()
        version = self._store.releases[releases[0]].version
        explained = 0
        for typed in query.mentions:
            mention = Mention(self._expanded(typed.name), typed.is_subject)
            found = self._locator.by_name(mention.name, releases[0])
            # A removed module keeps a page, but whoever pastes its ImportError needs the reason.
            needs_reason = found is None or mention.is_subject
            if needs_reason and mention.is_surely_a_name and explained < _MAX_EXPLAINED:
                explained += 1
                if miss := self._miss(mention, query, version, is_found=found is not None):
                    names.misses.append(miss)
                    self._suggest(miss, mention, releases[0], names)
            if found is None and mention.is_surely_a_name:
                elsewhere = (self._locator.by_name(mention.name, release) for release in releases[1:])
                found = next(filter(None, elsewhere), None)
            if found is None:
                continue
            if mention.is_subject and _is_exact(found, mention.name):
                names.exact.append(found)
            elif "." in typed.name:
                names.required.append(found)
                names.given += [found] if typed.is_given else []
        names.misses = names.misses or self._misses_in_words(query, version)
        return names

    def _misses_in_words(self, query: Query, version: str) -> list[Miss]:
        """For words that are not written as a name: `numpy array`, `itertools batched`, `import tomllib`."""
        first = next(iter(query.words), "")
        if first in self._other_projects and (miss := self._history.explain(first, version)):
            return [replace(miss, kind="foreign")]
        for guess in query.guesses:
            symbol = self._history.symbol(guess.removeprefix("import."))
            if symbol and symbol.exists(version) is False:
                return list(filter(None, [self._history.explain(symbol.name, version)]))
        return []

    def _expanded(self, name: str) -> str:
        head, dot, rest = name.partition(".")
        return f"{self._prefixes[head]}.{rest}".lstrip(".") if dot and head in self._prefixes else name

    def _miss(self, mention: Mention, query: Query, version: str, *, is_found: bool) -> Miss | None:
        """Why the docs lack a name, where that is worth saying."""
        name = mention.name
        if (query.is_error and not mention.is_subject) or self._is_ambiguous(name):
            return None
        if (miss := self._history.explain(name, version)) is None:
            return None
        if is_found:
            return miss if miss.kind in _DATED else None
        if miss.kind in _DATED or query.is_error:
            return miss
        if self._is_ending(name) or self._starts_with_a_former_module(name):
            return None
        if "." in name:
            return miss if miss.kind != "foreign" or len(query.words) <= _SHORT_QUERY else None
        # One plain word is a word, and the lexicon deals with its typos. A parameter is in the text.
        is_code = not name.isalpha() or name[1:] != name[1:].lower()
        return miss if is_code and not self._is_in_text(name) else None

    def _is_ambiguous(self, name: str) -> bool:
        """Whether its start only ends real names, and so may be the user's own (conn.commit)."""
        head, dot, _ = name.partition(".")
        meanings = 0 if self._history.symbol(head) else len(self._history.candidates(head))
        return meanings > 1 or bool(meanings and dot and head.islower())

    def _starts_with_a_former_module(self, name: str) -> bool:
        """One that no known version has is more likely the user's variable (thread.start)."""
        head = self._history.symbol(name.partition(".")[0])
        return head is not None and not head.life.present

    def _is_in_text(self, name: str) -> bool:
        sql = "SELECT 1 FROM body_text WHERE body_text MATCH ? LIMIT 1"
        return bool(self._store.database.query(sql, [fts_phrase(name)]))

    def _is_ending(self, name: str) -> bool:
        """Whether it is the end of a real name, as `datetime.now` is."""
        rows = self._store.database.query(
            "SELECT name FROM endings JOIN topics ON id = topic WHERE ending = ?", [ending_key(name)]
        )
        return any(real.endswith(f".{name}") for (real,) in rows)

    def _suggest(self, miss: Miss, mention: Mention, release: int, names: Names) -> None:
        # A real name with no entry of its own is described by its owner's (HTTPStatus.NOT_FOUND).
        owner = miss.symbol.name.rpartition(".")[0] if miss.symbol and miss.kind == "undocumented" else ""
        for number, name in enumerate(miss.near if miss.kind == "misspelt" else filter(None, [owner])):
            if found := self._locator.by_name(name, release):
                # With the right member under the wrong owner (collections.Mapping), there is little doubt.
                is_sure = mention.is_subject and not number and _member(name) == _member(mention.name)
                (names.exact if is_sure else names.suggested).append(found)


def _member(name: str) -> str:
    return ending_key(name.rpartition(".")[2])


def _is_exact(found: Location, name: str) -> bool:
    """Whether a name leaves no doubt. The bare end of one does: `comprehension` is also in `ast`."""
    if iskeyword(name):
        return True
    anchor = found.anchor or ""
    is_object = bool(found.entry.signatures) or anchor.startswith("module-")
    # Guides give a setting or an option a section of its own.
    if name == found.entry.title and (name.isupper() or "_" in name):
        return True
    if "." in name:
        return is_object or anchor == name
    return is_object and (name.isupper() or name in (anchor.removeprefix("module-"), found.entry.title))
