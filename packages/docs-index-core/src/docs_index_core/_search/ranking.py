"""Scores topics against a query, as a weighted sum of a few signals."""

import json
import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Mapping
from operator import mul
from typing import NamedTuple

from docs_index_core._database import Database
from docs_index_core._search.lexicon import Term, Terms
from docs_index_core._search.query import Query
from docs_index_core._search.tables import EXCEPTION, MAX_PHRASES, MAX_SCORE, TRAITS, unpack


class Signals(NamedTuple):
    """Each is 0 to 1, but for `prior`."""

    labels: float
    """BM25F over the name, title, first sentence, index terms and phrases."""
    text: float
    """BM25 over the whole text, for the query's rarer words."""
    coverage: float
    """How many of the query's words are found anywhere in the entry, synonyms included."""
    best_phrase: float
    """How closely the best single phrase, or the title, matches the query."""
    second_phrase: float
    spelt: float
    """How much of the query spells the end of the name; a little more in the right case."""
    named: float
    """Whether the query gives the entry's full name; more, the less else it says."""
    prior: float
    """How well known the entry is, and how authoritative its page."""
    stray_exception: float
    """Whether it is an exception, whose phrases are error messages, though the query is about no error."""
    elsewhere: float
    """Whether only another release has it."""


WEIGHTS = Signals(
    labels=13.5,
    text=0.5,
    coverage=5.6,
    best_phrase=4.8,
    second_phrase=4.6,
    spelt=2.3,
    named=4.5,
    prior=0.35,
    stray_exception=-2.4,
    elsewhere=-1.5,
)
"""Fitted by benchmarks/fit_ranker.py, except `elsewhere`."""

_SYNONYM = 0.8
_LABEL_CANDIDATES = 18
_TEXT_CANDIDATES = 8
_TEXT_ROWS = 1200
"""FTS5 scores every row that matches, so it is given the rarest words that together match about this many."""


class Scope(NamedTuple):
    """Which topics may be hits."""

    release: int
    releases: int
    """A bit for each release that is searched."""
    kinds: int
    depth: int
    """How many hits are wanted."""


class Ranked(NamedTuple):
    score: float
    entry: int
    anchor: str | None
    signals: Signals
    matched: list[str]
    """The words of the query that it holds."""


class Ranker:
    def __init__(self, database: Database, nearness: Mapping[int, list[int]]) -> None:
        """`nearness` gives, for each release, all releases from the nearest to the farthest."""
        self._database = database
        self._nearness = nearness
        traits = {name: unpack(TRAITS[name], items) for name, items in database.query("SELECT * FROM traits")}
        self._releases, self._kinds, self._priors = traits["releases"], traits["kinds"], traits["priors"]

    def rank(self, query: Query, terms: Terms, named: Collection[int], scope: Scope) -> list[Ranked]:
        """The candidates, best first. `named` holds the entries that the query names."""
        total = sum(term.rarity for term in terms.known) or 1.0
        labels = self._label_scores(terms.known, total)
        texts = self._text_scores(terms.known, total, scope)
        spelt = self._spelt(query, terms, total)

        def promise(topic: int) -> float:
            return (
                WEIGHTS.labels * 1.6 * (labels.get(topic, 0) + spelt.get(topic, 0) / 4)
                + WEIGHTS.prior * self._priors[topic]
            )

        limit = _LABEL_CANDIDATES + 2 * scope.depth
        likely = self._in_scope(sorted(labels, key=labels.__getitem__, reverse=True), scope, 8 * limit)
        likely += self._in_scope(spelt, scope, 8 * limit)
        topics = {
            *sorted(set(likely), key=promise, reverse=True)[:limit],
            *self._in_scope(texts, scope, limit),
        }
        rows = self._placements(topics, scope.release)
        in_labels = {topic: _label_matches(topic, terms.known) for topic in topics}
        in_bodies = self._body_matches(terms.known, [row[4] for row in rows])
        ranked: list[Ranked] = []
        for topic, release, entry, anchor, body, name, phrase_weights in rows:
            shares, phrases = in_labels[topic]
            matched = {
                term.word: 1 if body in bodies else share
                for term, share, bodies in zip(terms.known, shares, in_bodies, strict=True)
                if share or body in bodies
            }
            likeness = sorted(
                [weight / math.sqrt(total * phrase_weights[n]) for n, weight in phrases.items()], reverse=True
            )
            best, second, *_ = *likeness, 0.0, 0.0
            case = 1.0 if name.rpartition(".")[2] in query.identifiers else 0.7
            signals = Signals(
                labels.get(topic, 0.0),
                texts.get(topic, 0.0),
                sum(matched.values()) / (len(terms.known) or 1),
                best,
                second,
                spelt.get(topic, 0.0) * case,
                (entry in named) * (1 + 3 * spelt.get(topic, 0.0)) / 4,
                self._priors[topic],
                bool(self._kinds[topic] & EXCEPTION) and not query.is_about_error,
                release != scope.release,
            )
            ranked.append(Ranked(sum(map(mul, WEIGHTS, signals)), entry, anchor, signals, list(matched)))
        return sorted(ranked, key=lambda each: (-each.score, each.entry))

    def _in_scope(self, topics: Collection[int], scope: Scope, limit: int) -> list[int]:
        found: list[int] = []
        for topic in topics:
            if self._releases[topic] & scope.releases and self._kinds[topic] & scope.kinds:
                found.append(topic)
                if len(found) == limit:
                    break
        return found

    @staticmethod
    def _label_scores(terms: tuple[Term, ...], total: float) -> dict[int, float]:
        scores: dict[int, float] = {}
        so_far = scores.get
        for term in terms:
            weight = term.rarity / total / MAX_SCORE
            for topic, score in zip(term.postings.topics, term.postings.scores, strict=False):
                scores[topic] = so_far(topic, 0.0) + weight * score
        return scores

    def _text_scores(self, terms: tuple[Term, ...], total: float, scope: Scope) -> dict[int, float]:
        chosen: list[str] = []
        matches = 0
        for term in terms:
            matches += term.body_count
            if term.body_count and matches <= _TEXT_ROWS:
                chosen.append(_quoted(term.word))
        if not chosen:
            return {}
        rows = self._database.query(
            """SELECT topic, -bm25(body_text) AS score FROM body_text CROSS JOIN bodies ON id = body_text.rowid
               WHERE body_text MATCH ? AND releases & ? ORDER BY score DESC LIMIT ?""",
            [" OR ".join(chosen), scope.releases, _TEXT_CANDIDATES + scope.depth],
        )
        return {topic: score / total / 2 for topic, score in reversed(rows)}

    def _spelt(self, query: Query, terms: Terms, total: float) -> dict[int, float]:
        endings = dict(query.endings) | {meant: (typed,) for typed, meant in terms.corrections.items()}
        shares = {
            ending: sum(terms.rarities.get(word, 0) for word in set(words)) / total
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
            """SELECT topic, release, entry, anchor, body, name, phrase_weights
               FROM json_each(?) CROSS JOIN placements ON topic = value / 64 AND release = value % 64
               CROSS JOIN topics ON topics.id = topic""",
            [json.dumps(keys)],
        )

    def _body_matches(self, terms: tuple[Term, ...], bodies: list[int]) -> list[set[int]]:
        """For each term, those of `bodies` that hold it."""
        found: list[set[int]] = [set() for _ in terms]
        phrases = {number: _quoted(term.word) for number, term in enumerate(terms) if term.body_count}
        rows = self._database.query(
            """SELECT phrase.key, body_text.rowid FROM json_each(?) AS phrase CROSS JOIN body_text
               WHERE body_text MATCH phrase.value AND +body_text.rowid IN (SELECT value FROM json_each(?))""",
            [json.dumps(phrases), json.dumps(bodies)],
        )
        for number, body in rows:
            found[int(number)].add(body)
        return found


def _label_matches(topic: int, terms: tuple[Term, ...]) -> tuple[list[float], dict[int, float]]:
    """How fully a topic's labels hold each term, and how much of the query each of its phrases holds."""
    shares: list[float] = []
    phrases: dict[int, float] = defaultdict(float)
    first = topic * MAX_PHRASES
    for term in terms:
        share = 0.0
        matched: dict[int, float] = {}
        for postings in (*term.synonyms, term.postings):
            position = bisect_left(postings.topics, topic)
            if position < len(postings.topics) and postings.topics[position] == topic:
                share = 1.0 if postings is term.postings else _SYNONYM
                start = bisect_left(postings.phrases, first)
                for key in postings.phrases[
                    start : bisect_left(postings.phrases, first + MAX_PHRASES, start)
                ]:
                    matched[key - first] = share
        shares.append(share)
        for number, share in matched.items():
            phrases[number] += share * term.rarity
    return shares, phrases


def _quoted(word: str) -> str:
    """A word holds only letters and digits, so within quotes it cannot be FTS5 syntax."""
    return f'"{word}"'
