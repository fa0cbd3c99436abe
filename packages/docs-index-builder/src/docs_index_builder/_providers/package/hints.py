"""What steers search in a package's index: priors, phrases and the ranker's weights."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from docs_index_builder._providers.common_hints import common_hints
from docs_index_builder._providers.package.priors import (
    Written,
    name_parts,
    priors,
    well_known_prior,
)
from docs_index_builder._providers.package.vocabulary import phrases_by_last_name
from docs_index_core import Hints
from docs_index_core.history import strip_markup

RANKER_WEIGHTS = {
    "labels": 5.6,
    "text": 0.8,
    "coverage": 2.6,
    "best_phrase": 4.8,
    "second_phrase": 1.0,
    "direction": 2.8,
    "name_match": 0.4,
    "prior": 0.36,
    "section": -0.8,
    "module": -0.8,
}
"""They began as the fit of benchmarks/fit_packages.py and were then adjusted by hand, the prior most of
all: people's titles are harder than its questions."""
WEIGHTS_WITHOUT_VOCABULARY = {
    "labels": 3.0,
    "text": 1.5,
    "coverage": 2.4,
    "best_phrase": 3.2,
    "second_phrase": 0.7,
    "direction": 1.7,
    "name_match": 0.7,
    "prior": 0.8,
    "section": -2.0,
    "module": -1.4,
    "unasked_exception": -1.5,
}
"""Fitted with the vocabulary left out. Smaller weights make hits less sure, and so more are shown."""

_OBSCURE = -2.5
"""An object with a lower prior gets no phrases, which keeps a large package quick to index."""
_MAX_REWORDINGS = 8
_MAX_BORROWED = 6


def package_hints(entries: Sequence[Written], readme: str, own_phrases: Mapping[str, Sequence[str]]) -> Hints:
    """`own_phrases` are the vocabulary's for this package, by entry."""
    common = common_hints()
    synonyms: dict[str, list[str]] = {}
    for group in common.synonyms:
        for word in group:
            synonyms.setdefault(word, []).extend(other for other in group if other != word)
    favour = priors(entries, readme)
    favour |= {name: well_known_prior(favour[name], len(phrases)) for name, phrases in own_phrases.items()}
    # What people ask of one package's `resize` or `get_or_create`, they ask of another's.
    borrowed = {} if own_phrases else phrases_by_last_name()
    phrases = {
        each.item.name: [
            *_described(each, synonyms),
            *own_phrases.get(each.item.name, ()),
            *borrowed.get(each.last_name, ())[:_MAX_BORROWED],
        ]
        for each in entries
        if favour[each.item.name] > _OBSCURE
    }
    weights = RANKER_WEIGHTS if own_phrases else WEIGHTS_WITHOUT_VOCABULARY
    return replace(common, priors=favour, phrases=phrases, weights=weights)


def _described(entry: Written, synonyms: Mapping[str, Sequence[str]]) -> list[str]:
    """The phrases that the object gives itself: its name, its name in other words, and its first sentence."""
    parts = name_parts(entry.last_name)
    reworded = [
        " ".join(other if each == part else each for each in parts)
        for part in parts
        for other in synonyms.get(part, ())
    ]
    return list(
        filter(None, [" ".join(parts), *reworded[:_MAX_REWORDINGS], strip_markup(entry.text.summary)])
    )
