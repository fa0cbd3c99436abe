"""Kinds of question whose best answers are not simply the topics that match best."""

from docs_index_core._search import tuning
from docs_index_core._search.lexicon import Terms
from docs_index_core._search.naming import Names
from docs_index_core._search.query import Query
from docs_index_core._search.ranking import Ranked
from docs_index_core._search.words import whole_words, words


def without_lookalikes(ranked: list[Ranked], query: Query, names: Names) -> list[Ranked]:
    """Drops what only resembles the name that a query is about, where the docs do not have that name."""
    subject = next((each.name for each in query.mentions if each.is_subject), "")
    miss = next((each for each in names.misses if each.name == subject), None)
    if miss is None or names.entries:
        return ranked
    if query.is_error and miss.kind == "removed":
        # The miss tells the cause. Of the rest, only what speaks of the name is any help.
        member = set(whole_words(_member(subject)))
        return [each for each in ranked if member.issubset(each.matched)]
    is_class_member = subject[0].isupper() and "." in subject and ".__" not in subject
    if miss.kind == "foreign" and is_class_member and not query.is_error:
        # `itertools.groupby` is no answer to `DataFrame.groupby`.
        return [each for each in ranked if each.name.lower().endswith(subject.lower())]
    return ranked


def with_cause_first(ranked: list[Ranked], query: Query, terms: Terms) -> list[Ranked]:
    """A pasted error's own class always matches well, and seldom tells what went wrong."""
    if not ranked or not query.error_class or _member(ranked[0].name) != _member(query.error_class):
        return ranked
    message = {term.word for term in terms.known}.difference(words(query.error_class))
    error_class, *others = ranked
    causes = [
        each
        for each in others[: tuning.USUAL_RESULTS]
        if len(message.intersection(each.matched)) >= tuning.CAUSE_COVERAGE * len(message)
        and each.signals.best_phrase >= tuning.CAUSE_PHRASE
        and not each.is_exception
    ]
    if not message or not causes:
        return ranked
    cause = max(causes, key=lambda each: each.signals.best_phrase)
    others.remove(cause)
    return [cause._replace(score=error_class.score), error_class, *others]


def compared(ranked: list[Ranked], query: Query) -> list[Ranked]:
    """For "X or Y": the best topic of each name, and the section that best speaks of both."""
    sides = [
        next((each for each in ranked if f".{each.name}".endswith(f".{name}")), None)
        for name in query.alternatives
    ]
    if not sides or not all(sides):
        return []
    sections = (each for each in ranked if each.signals.section and each.signals.coverage == 1)
    comparison = max(sections, key=lambda each: each.signals.best_phrase, default=None)
    return list(filter(None, [*sides, comparison]))


def _member(name: str) -> str:
    return name.rpartition(".")[2]
