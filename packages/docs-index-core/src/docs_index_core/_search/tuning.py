"""Every weight and threshold that decides what a search returns."""

from typing import NamedTuple


class Signals(NamedTuple):
    """What the ranker knows of a topic. Most run from 0 to 1."""

    labels: float
    """BM25F over the name, title, first sentence, index terms and phrases."""
    text: float
    """BM25 over the whole text, for the query's rarer words."""
    coverage: float
    """How many of the query's words are found anywhere in the entry, synonyms included."""
    code_coverage: float
    """The same for the words that can only be names: `lru_cache`, `StreamHandler`."""
    best_phrase: float
    """How closely the best single phrase, or the title, matches the query."""
    second_phrase: float
    direction: float
    """From -1 to 1: whether its labels convert the same way as the query does, or the opposite way."""
    name_match: float
    """How much of the query spells the end of the name; a little more in the right case."""
    named: float
    """Whether the query gives the entry's full name; more, the less else it says."""
    prior: float
    """How well known the entry is, and how authoritative its page."""
    section: float
    module: float
    unasked_constant: float
    """Whether it is a constant that the query does not name. Its function is the likelier answer."""
    unasked_exception: float
    """Whether it is an exception, whose phrases are error messages, though the query is about no error."""
    other_release: float
    """Whether only another release has it."""


WEIGHTS = Signals(
    labels=11.18,
    text=2.84,
    coverage=6.1,
    code_coverage=1.59,
    best_phrase=5.51,
    second_phrase=3.53,
    direction=3.82,
    name_match=3.06,
    named=6.0,
    prior=0.47,
    section=0.86,
    module=-0.81,
    unasked_constant=-1.0,
    unasked_exception=-3.09,
    other_release=-1.5,
)
"""From benchmarks/fit_ranker.py, which also names those that are chosen and not fitted."""


class Evidence(NamedTuple):
    """What tells the chance that a hit is right. All but `lead` describe the best hit of its search."""

    lead: float
    """The logarithm of its odds against the other candidates."""
    understood: float
    """The share of the query that it holds, counting the words that the docs lack."""
    labels: float
    best_phrase: float
    constant: float


CALIBRATION = Evidence(lead=0.52, understood=1.05, labels=0.67, best_phrase=0.94, constant=-1.59)
"""The weights of a logistic regression, from benchmarks/fit_ranker.py."""

# Finding and ranking candidates

INCIDENTAL = 0.3
"""The importance of a word that is probably the asker's own: a number, a letter or quoted text."""
SYNONYM_SHARE, WRONG_CASE_SHARE = 0.8, 0.7
"""What a match is worth through a synonym, and to a name in another case."""
NAME_SHARE, PRIOR_SHARE = 0.25, 0.05
"""What the name and the prior count beside the labels, in picking the candidates."""
COMMON_IN_LABELS, STRONG_LABEL = 400, 128
"""A word in more labels than the first only brings in the topics in which it scores the second."""
GOOD_LABELS = 0.35
"""Once a topic's labels score this much, the full text is not searched."""

# Telling sense from nonsense

MIN_COVERAGE = 0.55
"""A query makes sense if a topic holds this share of it,"""
CLOSE_PHRASE = 0.4
"""or has a phrase this close to it,"""
RARE_NAME_SHARE, RARE_NAME = 0.25, 0.8
"""or has a name that is the first share of it, and has the second of a rare word's rarity."""

# Selecting hits

USUAL_RESULTS = 5
"""Up to this many, unlikely hits are dropped. Whoever asks for more wants them too."""
MIN_SCORE, BAR_POWER = 0.3, 1.5
"""The bar for a hit is the first number, times this power of the best hit's score: doubt lowers it."""
ERROR_DISCOUNT = 0.1
"""A factor in the bar after an exception, since another entry may tell its cause."""
SPARE_RESULTS = 8
"""Among so many, a hit under the bar is still shown if one of its passages answers."""
SAME_NAME, SAME_PHRASE, MIN_NAMESAKE_SCORE = 0.7, 0.9, 0.03
"""Beside an exact answer, other hits must match the query this well by name or phrase, and score this."""
CAUSE_COVERAGE, CAUSE_PHRASE = 0.7, 0.35
"""An entry that matches a pasted error this well is its cause, and comes before the error's class."""

# The scores of hits that the ranker does not decide

TITLE_SCORE = 0.9
"""For the term or page that the query is the name of."""
REQUESTED_SCORE = 0.8
"""For an entry of a page that is searched on request, if one of its blocks holds every word."""
SUGGESTION_SCORE = 0.2
"""A near name yields to what the ranker is sure of, as `json.loads` is for `json.parse`."""
COMPARED_SHARE = 0.4
"""Each side of "X or Y" gets at least this share of the first hit's score."""

# What a hit shows

REPLY_CHARS, HIT_CHARS = 3750, 220
"""The room in a reply of up to five hits, and what each hit takes of it before any passage."""
TIGHT_CHARS = 1500
"""In so little room, only the first hit gets passages."""
WHOLE_SCORE, SURE_SCORE = 0.25, 0.7
"""A first hit is given whole from the first score on, and may fill the reply from the second."""
WEAK_SCORE = 0.45
"""A hit below this shows no signature, unless it shows a passage."""
ITEM_LABEL, TITLE_WORD, PASSAGE_SYNONYM = 2.2, 0.2, 0.9
"""The worth of a word that starts a list item or row, that the title has too, and as a synonym."""
MAX_EXAMPLE_CHARS = 300
"""A block that ends in a colon brings the next with it, up to this size."""


class BlockSignals(NamedTuple):
    """What tells the odds that a block is the one that answers."""

    lead: float
    """Its entry's score, less the best entry's."""
    share: float
    """How much of the query it holds."""
    detail: float
    """The same, with less for the words that the title has too."""
    coverage: float
    """How much of the query it holds together with its title and its page's name."""
    named: float
    """How much of the query is its page's or its object's name."""
    first: float
    unasked_note: float
    """Whether it is a version note, though the query is about no change."""


BLOCK_WEIGHTS = BlockSignals(
    lead=0.53, share=-3.62, detail=6.51, coverage=5.3, named=4.38, first=-1.14, unasked_note=-3.81
)
"""From benchmarks/fit_ranker.py."""


class Budget(NamedTuple):
    """How freely a reply spends its room on passages."""

    bar: float
    """The chance to answer that a block needs for each of its characters."""
    whole_share: float
    """The most of the room that a first hit may take, if it is given whole."""
    lower_whole: int
    """Up to this size, a likely entry after the first is given whole."""
    spare_score: float
    """An entry under the bar for a hit must score this to be read for a passage, which takes time."""


FOR_FACT = Budget(bar=2e-5, whole_share=0.6, lower_whole=500, spare_score=0.03)
FOR_TASK = Budget(bar=12e-5, whole_share=1, lower_whole=0, spare_score=0.08)
"""Whoever asks what does a task needs the hits' names more than their details."""

# Ranking and showing the excerpts of prose


class ExcerptSignals(NamedTuple):
    """What the ranker knows of an excerpt. Those that `Signals` has too are its topic's."""

    text: float
    """BM25 over its words and the headings above it."""
    page: float
    """BM25 over its whole page."""
    coverage: float
    code_coverage: float
    labels: float
    best_phrase: float
    lead: float
    """How strongly it speaks of a name that another index takes for the answer."""
    phrases: float
    """How many its topic has, which tells how well known that is."""
    prior: float
    code: float
    """Whether it has an example, if the query is about a task."""
    size: float
    position: float
    """In its entry. This, the size and the age are logarithms."""
    asked_change: float
    """Whether it tells of a change, as the query does."""
    unasked_change: float
    age: float
    named_release: float


EXCERPT_WEIGHTS = ExcerptSignals(
    text=5.87,
    page=3.01,
    coverage=3.75,
    code_coverage=1.32,
    labels=3.35,
    best_phrase=1.19,
    lead=12.04,
    phrases=1.21,
    prior=0.64,
    code=1.82,
    size=1.0,
    position=-0.68,
    asked_change=2.93,
    unasked_change=-1.24,
    age=-0.88,
    named_release=2.0,
)
"""Fitted as benchmarks/fit_guides.py does, on guides both with their vocabulary and without.
`named_release` is chosen, so that the release in a query outweighs a newer one."""
PROSE_CHARS, EXCERPT_HIT_CHARS = 2550, 170
"""The usual room for the hits from prose, and what each takes of it beside its excerpts."""
MAX_EXCERPT_SCORE = 0.95
"""Only a name leaves no doubt."""
EXCERPT_BAR = 3e-5
"""The chance to answer that an excerpt needs for each of its characters, so a sure reply is a short one."""
