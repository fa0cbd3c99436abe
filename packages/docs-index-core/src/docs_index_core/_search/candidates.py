"""Finds the twenty or so topics that are worth ranking for a query."""

import json
from collections.abc import Collection, Iterable, Mapping
from itertools import compress, islice
from typing import NamedTuple

from docs_index_core._search.direction import SOURCE
from docs_index_core._search.lexicon import Term, Terms
from docs_index_core._search.query import Query
from docs_index_core._search.tables import HAS_CODE, MAX_SCORE, TRAITS, unpack
from docs_index_core._search.tuning import (
    COMMON_IN_LABELS,
    GOOD_LABELS,
    NAME_SHARE,
    PRIOR_SHARE,
    STRONG_LABEL,
)
from docs_index_core._storage.database import Database

_SPARE_CANDIDATES = 8
_TEXT_CANDIDATES = 8
_COMMON_IN_TEXT = 0.2
"""A word in this many texts for each topic says little by being in one, and is slow to look for."""
_TEXT_ROWS = 1200
"""FTS5 scores every row that matches, so it is given the rarest words that together match about this many."""
_IS_STRONG = bytes(score >= STRONG_LABEL for score in range(MAX_SCORE + 1))


class TopicFilter(NamedTuple):
    """Which topics may be hits."""

    release: int
    releases: int
    """A bit for each release that is searched."""
    kinds: int
    depth: int
    """How many hits are wanted."""


class Candidate(NamedTuple):
    topic: int
    release: int
    entry: int
    anchor: str | None
    name: str
    phrase_weights: bytes
    kinds: int
    prior: float
    text: float
    name_match: float
    in_text: Collection[str]
    """The words of the query that its full text holds."""


class CandidateFinder:
    def __init__(self, database: Database, nearness: Mapping[int, list[int]]) -> None:
        """`nearness` gives, for each release, all releases from the nearest to the farthest."""
        self._database = database
        self._nearness = nearness
        traits = {name: unpack(TRAITS[name], items) for name, items in database.query("SELECT * FROM traits")}
        self._releases, self._kinds, self.priors = traits["releases"], traits["kinds"], traits["priors"]

    def find(self, query: Query, terms: Terms, allowed: TopicFilter) -> list[Candidate]:
        """The best by their labels, by their names' spelling, and by their full text."""
        limit = _SPARE_CANDIDATES + 2 * allowed.depth
        names = self._name_scores(query, terms)
        rough = self._rough_scores(terms)
        by_labels = self._allowed(sorted(rough, key=rough.__getitem__, reverse=True), allowed, 4 * limit)
        labels = self._label_scores(by_labels + self._allowed(names, allowed, 8 * limit), rough, terms)
        # The full text only ever decides where no label fits well, so it is not searched otherwise.
        is_settled = (
            allowed.kinds != HAS_CODE and len(labels) >= limit and max(labels.values()) >= GOOD_LABELS
        )
        texts = {} if is_settled else self._text_scores(terms, allowed)
        estimates = {
            topic: score + names.get(topic, 0) * NAME_SHARE + self.priors[topic] * PRIOR_SHARE
            for topic, score in labels.items()
        }
        topics = {
            *sorted(estimates, key=estimates.__getitem__, reverse=True)[:limit],
            *self._allowed(texts, allowed, limit),
        }
        rows = self._placements(topics, allowed.release)
        in_text = self._words_in(terms.known, [body for *_, body in rows])
        return [
            Candidate(
                topic=topic,
                release=release,
                entry=entry,
                anchor=anchor,
                name=name,
                phrase_weights=phrase_weights,
                kinds=self._kinds[topic],
                prior=self.priors[topic],
                text=texts.get(topic, 0.0),
                name_match=names.get(topic, 0.0),
                in_text=in_text[body],
            )
            for topic, release, entry, anchor, name, phrase_weights, body in rows
        ]

    def by_labels(self, terms: Terms, allowed: TopicFilter) -> list[int]:
        rough = self._rough_scores(terms)
        return self._allowed(sorted(rough, key=rough.__getitem__, reverse=True), allowed, 2 * allowed.depth)

    def _allowed(self, topics: Iterable[int], allowed: TopicFilter, limit: int) -> list[int]:
        releases, kinds = self._releases, self._kinds
        wanted = (
            each for each in topics if releases[each] & allowed.releases and kinds[each] & allowed.kinds
        )
        return list(islice(wanted, limit))

    def _rough_scores(self, terms: Terms) -> dict[int, float]:
        """Labels and prior, without the many weak matches of common words, which take long to add up."""
        scores: dict[int, float] = {}
        priors = self.priors
        for term in terms.known:
            weight = term.rarity / terms.total / MAX_SCORE / PRIOR_SHARE
            matches = zip(term.postings.ids, term.postings.scores, strict=False)
            if len(term.postings.ids) > COMMON_IN_LABELS:
                matches = compress(matches, term.postings.scores.translate(_IS_STRONG))
            for topic, score in matches:
                scores[topic] = (scores.get(topic) or priors[topic]) + weight * score
        return scores

    def _label_scores(self, topics: list[int], rough: Mapping[int, float], terms: Terms) -> dict[int, float]:
        """The rough scores of a few topics, without the prior and with the weak matches."""
        priors = self.priors
        scores = {topic: (rough.get(topic, priors[topic]) - priors[topic]) * PRIOR_SHARE for topic in topics}
        for term in terms.known:
            if len(term.postings.ids) > COMMON_IN_LABELS:
                weight = term.rarity / terms.total / MAX_SCORE
                for topic, score in term.postings.scores_of(scores):
                    if score < STRONG_LABEL:
                        scores[topic] += weight * score
        return scores

    def _text_scores(self, terms: Terms, allowed: TopicFilter) -> dict[int, float]:
        chosen: list[str] = []
        matches = 0
        for term in terms.known:
            matches += term.body_count
            if term.body_count and matches <= _TEXT_ROWS:
                chosen.append(term.fts_query)
        if not chosen:
            return {}
        rows = self._database.query(
            """SELECT topic, -bm25(body_text) AS score
               FROM body_text CROSS JOIN bodies ON id = body_text.rowid
               WHERE body_text MATCH ? AND releases & ? ORDER BY score DESC LIMIT ?""",
            [" OR ".join(chosen), allowed.releases, _TEXT_CANDIDATES + allowed.depth],
        )
        return {topic: score / terms.total / 2 for topic, score in reversed(rows)}

    def _name_scores(self, query: Query, terms: Terms) -> dict[int, float]:
        endings = dict(query.endings) | {meant: (typed,) for typed, meant in terms.corrections.items()}
        # What is converted from is what the asker has, and not what they want.
        given = {word for side, word in query.sides if side == SOURCE}
        shares = {
            ending: sum(terms.rarities.get(word, 0) for word in set(words) - given) / terms.total
            for ending, words in endings.items()
        }
        rows = self._database.query(
            "SELECT ending, topic FROM json_each(?) CROSS JOIN endings ON ending = value",
            [json.dumps(sorted(shares, key=shares.__getitem__))],
        )
        return {topic: min(shares[ending], 1.0) for ending, topic in rows}

    def _placements(self, topics: Collection[int], release: int) -> list[tuple]:
        """Each topic in `release`, or else in the nearest release that has it."""
        order = self._nearness[release]
        keys = [
            topic * 64 + next(each for each in order if self._releases[topic] >> each & 1) for topic in topics
        ]
        return self._database.query(
            """SELECT topic, release, entry, anchor, name, phrase_weights, body
               FROM json_each(?) CROSS JOIN placements ON topic = value / 64 AND release = value % 64
               CROSS JOIN topics ON topics.id = topic""",
            [json.dumps(keys)],
        )

    def _words_in(self, terms: tuple[Term, ...], bodies: list[int]) -> dict[int, list[str]]:
        """For each of `bodies`, the words that it holds."""
        common = max(_COMMON_IN_TEXT * len(self._kinds), _TEXT_ROWS)
        found: dict[int, list[str]] = {body: [] for body in bodies}
        phrases = {term.word: term.fts_query for term in terms if 0 < term.body_count < common}
        rows = self._database.query(
            """SELECT phrase.key, body_text.rowid FROM json_each(?) AS phrase CROSS JOIN body_text
               WHERE body_text MATCH phrase.value AND +body_text.rowid IN (SELECT value FROM json_each(?))""",
            [json.dumps(phrases, ensure_ascii=False), json.dumps(bodies)],
        )
        for word, body in rows:
            found[body].append(word)
        return found
