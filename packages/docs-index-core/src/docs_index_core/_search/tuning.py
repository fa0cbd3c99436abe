"""Every weight and threshold that decides what a search returns."""

from typing import NamedTuple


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
    name_match: float
    """How much of the query spells the end of the name; a little more in the right case."""
    named: float
    """Whether the query gives the entry's full name; more, the less else it says."""
    prior: float
    """How well known the entry is, and how authoritative its page."""
    unasked_exception: float
    """Whether it is an exception, whose phrases are error messages, though the query is about no error."""
    other_release: float
    """Whether only another release has it."""


WEIGHTS = Signals(
    labels=14.8,
    text=0.3,
    coverage=5.5,
    best_phrase=4.8,
    second_phrase=3.7,
    name_match=2.2,
    named=8.0,
    prior=0.9,
    unasked_exception=-2.0,
    other_release=-1.5,
)
"""From benchmarks/fit_ranker.py. Its questions say little of `text`, `named` and `other_release`,
so those three are chosen."""

SYNONYM_SHARE = 0.8
WRONG_CASE_SHARE = 0.7

GOOD_LABELS = 0.35
"""Once a topic's labels score this much, the full text is not searched."""
MIN_COVERAGE = 0.55
CLOSE_PHRASE = 0.4
"""A query is nonsense unless a topic holds that share of it, or has a phrase this close to it."""

USUAL_RESULTS = 5
"""Up to this many, unlikely hits are dropped. Whoever asks for more wants them too."""
MIN_ODDS = 0.007
"""A hit's least odds against a certain first one. The more doubt, the lower the bar."""
SPECIFIC_WORDS, SPECIFIC_DISCOUNT = 3, 0.3
"""An entry that holds every word of a query this long gets a lower bar."""
SAME_NAME, SAME_PHRASE = 0.7, 0.9
"""Beside an exact answer, other hits must match the query this well by name or by phrase."""
SUGGESTION_SCORE = 0.2
"""A near name yields to what the ranker is sure of, as `json.loads` is for `json.parse`."""

WEAK_SCORE = 0.2
"""A hit below this gets a shorter snippet."""
WHOLE_SCORE, SURE_SCORE, MAX_WHOLE_CHARS = 0.25, 0.8, 3000
"""A first hit is given whole from the first score on, and at the full length from the second."""
