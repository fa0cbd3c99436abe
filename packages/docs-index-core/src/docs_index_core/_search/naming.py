"""Resolves the names in a query, and explains those that the docs lack."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from keyword import iskeyword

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
    suggested: list[Location] = field(default_factory=list)
    """What a misspelt name may stand for."""
    misses: list[Miss] = field(default_factory=list)

    @property
    def entries(self) -> set[int]:
        return {location.entry.id for location in (*self.leading, *self.promised)}


class NameResolver:
    def __init__(
        self,
        store: Store,
        locator: Locator,
        history: History,
        prefixes: Mapping[str, str],
        other_projects: Sequence[str],
    ) -> None:
        self._store = store
        self._locator = locator
        self._history = history
        self._prefixes = prefixes
        self._other_projects = frozenset(other_projects)

    def resolve(self, query: Query, releases: list[int]) -> Naming:
        """`releases` are those searched, the one asked for first."""
        naming = Naming()
        version = self._store.releases[releases[0]].version
        explained = 0
        for typed in query.mentions:
            mention = Mention(self._expanded(typed.name), typed.is_subject)
            found = self._locator.by_name(mention.name, releases[0])
            # A removed module keeps a page, but whoever pastes its ImportError needs the reason.
            is_wanting = found is None or mention.is_subject
            if is_wanting and mention.is_surely_a_name and explained < _MAX_EXPLAINED:
                explained += 1
                if miss := self._miss(mention, query, version, is_found=found is not None):
                    naming.misses.append(miss)
                    self._suggest(miss, mention, releases[0], naming)
            if found is None and mention.is_surely_a_name:
                elsewhere = (self._locator.by_name(mention.name, release) for release in releases[1:])
                found = next(filter(None, elsewhere), None)
            if found is None:
                continue
            if mention.is_subject and _is_plainly(found, mention.name):
                naming.leading.append(found)
            elif "." in typed.name:
                naming.promised.append(found)
        if not naming.misses and not self._other_projects.isdisjoint(query.words[:1]):
            miss = self._history.explain(query.words[0], version)
            naming.misses += [replace(miss, kind="foreign")] if miss else []
        return naming

    def _expanded(self, name: str) -> str:
        head, dot, rest = name.partition(".")
        return f"{self._prefixes[head]}.{rest}".lstrip(".") if dot and head in self._prefixes else name

    def _miss(self, mention: Mention, query: Query, version: str, *, is_found: bool) -> Miss | None:
        """Why the docs lack a name, where that is worth saying."""
        name = mention.name
        miss = self._history.explain(name, version)
        if miss is None or miss.kind in ("added-later", "removed"):
            return miss if query.is_error or len(self._history.candidates(name)) == 1 else None
        if is_found or query.is_error:
            return miss if mention.is_subject and not is_found else None
        if self._is_ending(name):
            return None
        if "." not in name:
            # One plain word is a word, and the lexicon deals with its typos.
            is_code = not name.isalpha() or name[1:] != name[1:].lower()
            return miss if mention.is_subject and is_code else None
        return miss if miss.kind != "foreign" or len(query.words) <= _SHORT_QUERY else None

    def _is_ending(self, name: str) -> bool:
        """Whether it is the end of a real name, as `datetime.now` is."""
        rows = self._store.database.query(
            "SELECT name FROM endings JOIN topics ON id = topic WHERE ending = ?", [ending_key(name)]
        )
        return any(real.endswith(f".{name}") for (real,) in rows)

    def _suggest(self, miss: Miss, mention: Mention, release: int, naming: Naming) -> None:
        for number, name in enumerate(miss.near if miss.kind == "misspelt" else ()):
            if found := self._locator.by_name(name, release):
                # With the right member under the wrong owner (collections.Mapping), there is little doubt.
                is_sure = mention.is_subject and not number and _member(name) == _member(mention.name)
                (naming.leading if is_sure else naming.suggested).append(found)


def _member(name: str) -> str:
    return ending_key(name.rpartition(".")[2])


def _is_plainly(found: Location, name: str) -> bool:
    """Whether a name leaves no doubt. The bare end of one does: `comprehension` is also in `ast`."""
    anchor = found.anchor or ""
    is_object = bool(found.entry.signatures) or anchor.startswith("module-")
    return iskeyword(name) or (
        is_object and ("." in name or name in (anchor.removeprefix("module-"), found.entry.title))
    )
