"""Resolves the names in a query, and explains those that the docs lack."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from docs_index_core._history import History
from docs_index_core._history.records import Miss
from docs_index_core._locate import Location, Locator
from docs_index_core._search.query import Mention, Query
from docs_index_core._search.tables import ending_key
from docs_index_core._store import Store

_MAX_EXPLAINED = 3
_SHORT_QUERY = 5
"""In a longer query, a dotted name that nobody knows is more likely the user's own variable."""


@dataclass
class Naming:
    leading: list[Location] = field(default_factory=list)
    """What the query is plainly about. It comes first."""
    promised: list[Location] = field(default_factory=list)
    """Qualified names, each of which must be among the hits."""
    favoured: list[Location] = field(default_factory=list)
    misses: list[Miss] = field(default_factory=list)

    @property
    def entries(self) -> set[int]:
        return {location.entry.id for location in (*self.leading, *self.promised, *self.favoured)}


class NameResolver:
    def __init__(self, store: Store, locator: Locator, history: History, prefixes: Mapping[str, str]) -> None:
        self._store = store
        self._locator = locator
        self._history = history
        self._prefixes = prefixes

    def resolve(self, query: Query, releases: list[int]) -> Naming:
        """`releases` are those searched, the one asked for first."""
        naming = Naming()
        explained = 0
        for mention in query.mentions:
            name = self._expanded(mention.name)
            is_qualified = "." in mention.name
            found = self._locator.by_name(name, releases[0])
            is_complaint = mention.is_subject and query.is_error
            if (found is None or is_complaint) and explained < _MAX_EXPLAINED and not mention.may_be_file:
                explained += is_qualified or mention.is_subject
                if miss := self._miss(Mention(name, mention.is_subject), query, releases[0]):
                    naming.misses.append(miss)
                    found = found or self._stand_in(miss, releases)
                    mention = Mention(name, mention.is_subject and miss.kind != "misspelt")
                    is_qualified = is_qualified and miss.kind != "misspelt"
            if found is None and is_qualified:
                found = next(filter(None, (self._locator.by_name(name, each) for each in releases[1:])), None)
            if found is None:
                continue
            if mention.is_subject and _is_plainly(found, name):
                naming.leading.append(found)
            elif is_qualified:
                naming.promised.append(found)
            elif mention.is_subject or not query.is_error:
                naming.favoured.append(found)
        return naming

    def _expanded(self, name: str) -> str:
        head, dot, rest = name.partition(".")
        return f"{self._prefixes[head]}.{rest}".lstrip(".") if dot and head in self._prefixes else name

    def _miss(self, mention: Mention, query: Query, release: int) -> Miss | None:
        name = mention.name
        is_qualified = "." in name
        if not is_qualified and not mention.is_subject and name.islower():
            return None
        miss = self._history.explain(name, self._store.releases[release].version)
        if miss is None or miss.kind in ("added-later", "removed"):
            return miss
        if self._is_ending(name) and not (query.is_error and mention.is_subject and miss.kind == "foreign"):
            return None
        if query.is_error:
            return miss if mention.is_subject else None
        # One plain word is a word, and the lexicon deals with its typos.
        if not is_qualified:
            return miss if mention.is_subject and ("_" in name or miss.kind == "undocumented") else None
        return miss if miss.kind != "foreign" or len(query.words) <= _SHORT_QUERY else None

    def _is_ending(self, name: str) -> bool:
        """Whether it is the end of a real name, as `Path.walk` is."""
        rows = self._store.database.query(
            "SELECT name FROM endings JOIN topics ON id = topic WHERE ending = ?", [ending_key(name)]
        )
        return any(real.endswith(f".{name}") for (real,) in rows)

    def _stand_in(self, miss: Miss, releases: list[int]) -> Location | None:
        """What to show for a name that the release lacks: its entry in another, or what explains its absence."""
        if miss.kind == "misspelt":
            return self._locator.by_name(miss.near[0], releases[0]) if miss.near else None
        if miss.kind not in ("added-later", "removed"):
            return None
        return next(
            filter(None, (self._locator.by_name(miss.name, release) for release in releases[1:])), None
        )


def _is_plainly(found: Location, name: str) -> bool:
    """Whether a name leaves no doubt. A plain word that only ends a name does: `comprehension` is also in `ast`."""
    anchor = found.anchor or ""
    is_object = bool(found.entry.signatures) or anchor.startswith("module-")
    return is_object and (not name.isalpha() or not name.islower() or anchor.removeprefix("module-") == name)
