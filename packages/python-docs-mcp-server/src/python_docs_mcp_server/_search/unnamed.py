"""Searches for a query that names no package: in Python's docs, and in the packages that it may be about."""

from python_docs_mcp_server._session import Session

from . import guessing
from .answer import Answer, Question, merged
from .clues import Clues
from .guides import with_guides
from .names import GUESS_SECONDS, MAX_NAMES, full_names, read_name, sole_name
from .package_docs import docsets_of, indexes_of, search_package
from .python_docs import search_python

_VARIABLE_CHANCE = 0.7
"""The score of a member that was found by taking a variable's name for its class's."""


def search_unnamed(session: Session, question: Question, clues: Clues) -> Answer:
    """Python's docs come first. Unless the query is surely theirs, a bare name or a guess may do better."""
    python = search_python(session, question)
    is_surely_pythons = (python.is_settled or clues.names_python) and not clues.names_a_tool
    if is_surely_pythons:
        return python
    entry = _read_bare_name(session, question, clues, python)
    return entry or _with_likely_packages(session, question, clues, python)


def _with_likely_packages(session: Session, question: Question, clues: Clues, python: Answer) -> Answer:
    """Merges Python's answer with the likeliest packages', each weighted by the chance that it is meant."""
    if guessing.leaves_no_doubt(python, question.text) and not clues.hinted:
        return python
    is_worth_waiting = python.score < guessing.FAIR_SCORE or clues.names_a_tool
    packages = session.packages
    hinted = {each: is_tool for name, is_tool in clues.hinted.items() for each in docsets_of(session, name)}
    docsets = [*hinted, *packages.direct, *packages.added]
    sources, not_ready_note = indexes_of(session, docsets, GUESS_SECONDS if is_worth_waiting else 0)
    hints = {each.name: is_tool for each, is_tool in hinted.items()}
    hints |= dict.fromkeys(guessing.owners_of_names(question.text, python, sources), True)
    likely = guessing.likeliest(question.text, session.index, python.score, sources, hints)
    answers = [python, *(search_package(session, each.source, question, clues, {}) for each in likely)]
    chances = guessing.chances(likely, [answer.score for answer in answers[1:]])
    weighted = (answer.weighted(chance) for answer, chance in zip(answers, chances, strict=True))
    answer = merged(weighted, question.max_results)
    best = answer.found[0].package if answer.found else None
    tools = (each for each, is_tool in hinted.items() if is_tool)
    answer = with_guides(session, answer, packages.find(best) if best else next(tools, None), question, clues)
    return answer.with_notes(not_ready_note)


def _read_bare_name(session: Session, question: Question, clues: Clues, python: Answer) -> Answer | None:
    """For a package's own name, or for a name without its module: `DataFrame.merge`, `mapped_column`."""
    if not (name := sole_name(question.text)):
        return None
    # `response.json` may be any class's `json`, so it is a guess, and Python's own come first.
    is_of_variable = "." in name and name[0].islower()
    ending = name.rpartition(".")[2] if is_of_variable else name
    if name in clues.words:
        names = [clues.words[name]]
    elif session.index.history.candidates(name) or python.has_name(ending):
        return python
    else:
        is_plain_word = name.isalpha() and name.islower()
        names = [] if is_plain_word else full_names(session, name, GUESS_SECONDS)
    entries = (entry for each in names[:MAX_NAMES] if (entry := read_name(session, each)).found)
    if not is_of_variable:
        return next(entries, None)
    distinct = {entry.found[0].anchor: entry.weighted(_VARIABLE_CHANCE) for entry in entries}
    return merged([*distinct.values(), python], question.max_results) if distinct else None
