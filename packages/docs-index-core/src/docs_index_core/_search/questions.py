"""Kinds of question whose best answers are not simply the topics that match best."""

from docs_index_core._search import tuning
from docs_index_core._search.naming import Names
from docs_index_core._search.query import Query
from docs_index_core._search.ranking import Ranked
from docs_index_core._search.words import whole_words


def without_lookalikes(ranked: list[Ranked], query: Query, names: Names) -> list[Ranked]:
    """Drops what only resembles the name that a query is about, where the docs do not have that name."""
    subject = next((each.name for each in query.mentions if each.is_subject), "")
    miss = next((each for each in names.misses if each.name == subject), None)
    if miss is None or names.entries:
        return ranked
    if query.is_error and miss.kind == "removed":
        # The miss tells the cause. Of the rest, only what speaks of the name is any help.
        member = set(whole_words(subject.rpartition(".")[2]))
        return [each for each in ranked if member.issubset(each.matched)]
    is_class_member = subject[0].isupper() and "." in subject and ".__" not in subject
    if miss.kind == "foreign" and is_class_member and not query.is_error:
        # `itertools.groupby` is no answer to `DataFrame.groupby`.
        return [each for each in ranked if each.name.lower().endswith(subject.lower())]
    return ranked


def with_cause_first(ranked: list[Ranked], query: Query) -> list[Ranked]:
    """A pasted error's own class always matches well, and seldom tells what went wrong."""
    if not ranked or ranked[0].name.rpartition(".")[2] != query.error_class:
        return ranked
    error_class, *others = ranked
    for each in others[: tuning.USUAL_RESULTS]:
        signals = each.signals
        is_cause = signals.coverage >= tuning.CAUSE_COVERAGE and signals.best_phrase >= tuning.CAUSE_PHRASE
        if is_cause and not each.is_exception:
            others.remove(each)
            return [each._replace(score=error_class.score + 1), error_class, *others]
    return ranked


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
