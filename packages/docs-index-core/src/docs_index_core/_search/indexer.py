"""Writes the search tables."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from fnmatch import fnmatchcase
from sqlite3 import Connection

from docs_index_core._model.docs import Entry, Name, Page
from docs_index_core._model.hints import Hints
from docs_index_core._search.equivalents import Equivalents
from docs_index_core._search.excerpts import ExcerptIndex
from docs_index_core._search.labels import LabelIndex, item_labels
from docs_index_core._search.settings import SearchSettings
from docs_index_core._search.tables import (
    EXCEPTION,
    HAS_CODE,
    SECTION,
    SYMBOL,
    TRAITS,
    arrays_checksum,
    ending_key,
    pack,
)
from docs_index_core._search.words import Stemmer

_LINK_TARGET = re.compile(r"\]\([^\s()]*\)")
_CONTENTS_LINE = re.compile(r"\n *- \[[^\n]*\](?=\n|$)")
_PAGE_PRIOR_WEIGHT = 4
"""The worst page costs an entry about as much as the greatest popularity earns."""
_PEAK_POPULARITY = 3.3
_MIN_INCLUDE, _SAME_START = 60, 300
"""The same title over a text of some length that starts the same is one file included twice."""


@dataclass(slots=True)
class _Topic:
    name: str
    kinds: int
    prior: float
    releases: int = 0


class SearchIndexer:
    """A topic takes its labels from the first release that has it, so add the newest first."""

    def __init__(self, connection: Connection, hints: Hints) -> None:
        # One segment, written once, is both the quickest to build and the quickest to search.
        for table in ("body_text", "requested_text"):
            connection.execute(f"INSERT INTO {table} ({table}, rank) VALUES ('hashsize', {2**26})")
        self._connection = connection
        self._hints = hints
        with closing(Stemmer()) as stemmer:
            self._equivalents = Equivalents(hints.equivalents, stemmer)
        self._labels = LabelIndex(hints.filler_words, self._equivalents)
        self._excerpts = ExcerptIndex(hints.changes, self._equivalents)
        self._topic_ids: dict[tuple[str, str], int] = {}
        self._topics: list[_Topic] = []
        self._placements: dict[tuple[int, int], tuple[int, str | None, int]] = {}
        self._body_ids: dict[str, int] = {}
        self._body_ids_by_source: dict[tuple[str, str], int] = {}
        self._bodies: list[list[int]] = []
        self._requested_ids: dict[str, int] = {}
        self._included: set[tuple[int, str, str]] = set()

    def add_page(self, page: Page, release: int, first_entry: int) -> None:
        slug = self._hints.moved_pages.get(page.slug, page.slug)
        priors = self._hints.page_priors.items()
        page_prior = next((prior for pattern, prior in priors if fnmatchcase(slug, pattern)), 0.0)
        topics: dict[int, int] = {}
        for entry_id, entry in enumerate(page.entries, first_entry):
            if slug in self._hints.requested_pages and entry.parent is not None:
                self._add_requested(entry, entry_id, release)
            elif not self._is_repeated(entry, release):
                for name in _topic_names(entry) or [None]:
                    topic = self._topic(name, entry, page, slug, page_prior)
                    self._topics[topic].releases |= 1 << release
                    own = name is None or name.anchor == entry.anchor or name.role == "module"
                    placement = (
                        entry_id,
                        None if own else name and name.anchor,
                        self._body(entry, topic, release),
                    )
                    # Of two entries with one name, the topic's excerpts are those of the one that is shown.
                    if self._placements.setdefault((topic, release), placement) is placement:
                        topics.setdefault(entry_id - first_entry, topic)
        if self._hints.is_prose:
            self._excerpts.add_page(page, topics, release)

    def end_release(self) -> None:
        with closing(Stemmer()) as stemmer:
            self._labels.score_pending(stemmer)

    def finish(self) -> dict[str, object]:
        """Writes what needs every release, and returns the settings that searching needs."""
        insert = self._connection.executemany
        insert(
            "INSERT INTO placements VALUES (?, ?, ?, ?, ?)",
            (key + placement for key, placement in sorted(self._placements.items())),
        )
        insert("INSERT INTO bodies VALUES (?, ?, ?)", self._bodies)
        insert("INSERT INTO words VALUES (?, ?)", self._labels.spellings())
        insert("INSERT INTO endings VALUES (?, ?)", self._endings())
        insert(
            "INSERT INTO traits VALUES (?, ?)",
            [
                ("releases", pack(TRAITS["releases"], (topic.releases for topic in self._topics))),
                ("kinds", pack(TRAITS["kinds"], (topic.kinds for topic in self._topics))),
                ("priors", pack(TRAITS["priors"], (topic.prior for topic in self._topics))),
            ],
        )
        rarities = self._write_terms()
        insert(
            "INSERT INTO topics VALUES (?, ?, ?)",
            (
                (id_, topic.name, self._labels.phrase_weights(id_, rarities))
                for id_, topic in enumerate(self._topics)
            ),
        )
        checksum = arrays_checksum(lambda sql: self._connection.execute(sql).fetchall())
        return {"search": self._settings(), "arrays_checksum": checksum}

    def _topic(self, name: Name | None, entry: Entry, page: Page, slug: str, page_prior: float) -> int:
        # Tables and option lists change between releases, and each form must be found by its own items.
        key = (name.domain, name.name) if name else (f"{slug}#{entry.anchor}", item_labels(entry.text))
        if (topic := self._topic_ids.get(key)) is not None:
            return topic
        topic = self._topic_ids[key] = len(self._topics)
        anchors = [name.anchor] if name and entry.kind != "section" else [entry.anchor, *entry.other_anchors]
        keys = [f"{slug}#{anchor}" for anchor in anchors] + (
            [name.name] if name and name.domain == "py" else []
        )
        phrases = [phrase for each in keys for phrase in self._hints.phrases.get(each, ())]
        self._labels.add(topic, name.name if name else "", entry, page, phrases)
        kinds = (SYMBOL if name or entry.signatures else 0) | (0 if entry.signatures else SECTION)
        kinds |= HAS_CODE if "```" in entry.text or "```" in entry.context else 0
        kinds |= EXCEPTION if name and name.role == "exception" else 0
        # Well-known entries have many phrases; without a vocabulary, links are the only sign of popularity.
        popularity = _popularity(len(phrases)) if self._hints.phrases else math.log1p(entry.inbound_links) / 2
        item = name or next(
            (each for each in entry.names if each.anchor == entry.anchor and entry.signatures), None
        )
        popularity = next(
            (self._hints.priors[each] for each in keys if each in self._hints.priors), popularity
        )
        self._topics.append(
            _Topic(item.name if item else "", kinds, popularity + _PAGE_PRIOR_WEIGHT * page_prior)
        )
        return topic

    def _body(self, entry: Entry, topic: int, release: int) -> int:
        if (body := self._body_ids_by_source.get((entry.text, entry.context))) is None:
            text = _CONTENTS_LINE.sub("", _LINK_TARGET.sub("]", f"{entry.text}\n{entry.context}"))
            if (body := self._body_ids.get(text)) is None:
                body = self._body_ids[text] = len(self._bodies)
                self._bodies.append([body, topic, 0])
                self._connection.execute("INSERT INTO body_text (rowid, text) VALUES (?, ?)", (body, text))
            self._body_ids_by_source[entry.text, entry.context] = body
        self._bodies[body][2] |= 1 << release
        return body

    def _is_repeated(self, entry: Entry, release: int) -> bool:
        if entry.kind != "section" or len(entry.text) < _MIN_INCLUDE:
            return False
        key = (
            release,
            entry.title.lower(),
            _LINK_TARGET.sub("]", entry.text.partition("\n")[2])[:_SAME_START],
        )
        repeated = key in self._included
        self._included.add(key)
        return repeated

    def _add_requested(self, entry: Entry, entry_id: int, release: int) -> None:
        if (id_ := self._requested_ids.get(entry.text)) is None:
            id_ = self._requested_ids[entry.text] = len(self._requested_ids)
            self._connection.execute(
                "INSERT INTO requested_text (rowid, text) VALUES (?, ?)", (id_, entry.text)
            )
        self._connection.execute("INSERT OR IGNORE INTO requested VALUES (?, ?, ?)", (id_, release, entry_id))

    def _endings(self) -> list[tuple[str, int]]:
        names = (
            (id_, ending_key(topic.name).split(".")) for id_, topic in enumerate(self._topics) if topic.name
        )
        return sorted({(".".join(parts[i:]), id_) for id_, parts in names for i in range(len(parts))})

    def _write_terms(self) -> dict[str, float]:
        connection = self._connection
        connection.execute("CREATE VIRTUAL TABLE temp.body_terms USING fts5vocab(main, body_text, row)")
        same = self._equivalents.stems
        body_counts: Counter[str] = Counter()
        for stem, count in connection.execute("SELECT term, doc FROM body_terms"):
            body_counts[same.get(stem) or stem] += count
        # Only excerpts have the parts of a `CamelCase` name, and a `snake_case` name as one word.
        for stem, count in self._excerpts.write(connection).items():
            body_counts.setdefault(stem, count)
        rarities = self._labels.rarities(body_counts, len(self._bodies))
        posting_ids: dict[str, int] = {}
        for id_, (stem, *arrays) in enumerate(self._labels.postings()):
            posting_ids[stem] = id_
            connection.execute("INSERT INTO postings VALUES (?, ?, ?, ?)", (id_, *arrays))
        rows = {stem: (rarity, body_counts[stem], posting_ids.get(stem)) for stem, rarity in rarities.items()}
        rows |= {stem: rows[first] for stem, first in same.items() if first in rows}
        connection.executemany(
            "INSERT INTO terms VALUES (?, ?, ?, ?)", ((stem, *row) for stem, row in rows.items())
        )
        return rarities

    def _settings(self) -> dict[str, object]:
        """The fields of `SearchSettings`."""
        hints = self._hints
        with closing(Stemmer()) as stemmer:
            stems = stemmer.stems(word for group in hints.synonyms for word in group)
        stems = {word: self._equivalents.stems.get(stem, stem) for word, stem in stems.items()}
        synonyms: dict[str, set[str]] = {}
        for group in hints.synonyms:
            for word in group:
                synonyms.setdefault(stems[word], set()).update(stems[other] for other in group)
        given = {name: value for name, value in vars(hints).items() if name in SearchSettings._fields}
        given |= {name: dict(value) for name, value in given.items() if isinstance(value, Mapping)}
        return given | {
            "topics": len(self._topics),
            "synonyms": {stem: sorted(others - {stem}) for stem, others in synonyms.items()},
            "request_words": [word for each in hints.requested_pages.values() for word in each],
        }


def _popularity(phrases: int) -> float:
    """Rises with the number of phrases, and then falls: among very many, one matches by chance."""
    return _PEAK_POPULARITY - abs(math.log1p(phrases) - _PEAK_POPULARITY)


def _topic_names(entry: Entry) -> list[Name]:
    """Names that share an entry are a topic each, so that a hit has the anchor of the one that matched."""
    return sorted(
        (name for name in entry.names if name.domain != "std" and not name.role.endswith("Param")),
        key=lambda name: (name.anchor != entry.anchor, name.name),
    )
