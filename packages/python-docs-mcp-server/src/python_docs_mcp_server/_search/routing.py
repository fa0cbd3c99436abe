"""Leads a query to the docs that it is about."""

import math
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from docs_index_core import NotFoundError, check_query
from python_docs_mcp_server._docsets import DocsIndex
from python_docs_mcp_server._known_packages import known_packages
from python_docs_mcp_server._session import Session

from . import guessing
from .answer import Answer, Question, merged
from .clues import Clues, read_clues
from .known_errors import with_known_error
from .names import explain_error, full_names, read_name, sole_name
from .package_docs import rewritten, search_package
from .python_docs import search_python
from .tracebacks import without_callers

if TYPE_CHECKING:
    from python_docs_mcp_server._docsets.packages.docset import PackageDocset

_GUESS_SECONDS = 20
"""How long a query that names no package waits for the direct dependencies to be indexed."""
_MAX_DOTTED = 5
_VARIABLE_CHANCE = 0.7
"""The score of a member that was found by taking a variable's name for its class's."""
_LINKS_HINT = "lookup_package_docs gives a package's links."
_PACKAGE_NAME = re.compile(r"\w[\w. -]*")
"""What a requirement such as `pandas[excel]>=2` starts with."""


def search(session: Session, question: Question, package: str | None = None) -> Answer:
    """With `package`, in that package alone. Otherwise the query decides."""
    check_query(question.text, question.kind, question.max_results)
    answer = _search_only_in(session, question, package) if package else _search_anywhere(session, question)
    return with_known_error(session, question, answer)


def _search_anywhere(session: Session, question: Question) -> Answer:
    if not session.has_packages and not session.project.dependencies:
        return search_python(session, question)
    question = question._replace(text=without_callers(question.text))
    if explained := explain_error(session, question.text, _GUESS_SECONDS):
        return explained
    clues = read_clues(session, question.text)
    absences = [session.packages.absence_note(name) for name in clues.absent]
    if clues.named:
        return _search_named(session, question, clues).with_notes(*absences)
    if absences and not clues.names_python:
        return Answer(notes=(*absences, _LINKS_HINT))
    return _search_unnamed(session, question, clues).with_notes(*absences)


def _search_only_in(session: Session, question: Question, package: str) -> Answer:
    if typed := _PACKAGE_NAME.match(package):
        package = typed[0].strip()
    top = package.partition(".")[0] or package
    if top.lower() in ("python", "stdlib"):
        return search_python(session, question)
    if session.is_standard_library(top):
        text = question.text if top in question.text else f"{package} {question.text}"
        return search_python(session, question._replace(text=text))
    installed = session.packages
    # The whole name comes first: many distributions share a namespace such as `google`.
    spellings = (package, top, *known_packages().meanings(top))
    if not (name := next(filter(installed.find, spellings), None)):
        return Answer(notes=(installed.absence_note(top), _LINKS_HINT))
    clues = read_clues(session, question.text)
    distribution = installed.distribution(name)
    dotted = {
        typed: full for typed, full in clues.dotted.items() if installed.distribution(full) is distribution
    }
    return _search_named(session, question, replace(clues, named=[name], dotted=dotted, names_python=False))


def _search_named(session: Session, question: Question, clues: Clues) -> Answer:
    if entry := _read_full_name(session, question, clues):
        return entry
    entry_names, notes, packages = _entry_names(session, clues)
    sources, not_ready_note = _indexes_of(
        session, map(session.packages.find, [*clues.named, *packages]), math.inf
    )
    answers = [_search_one(session, each, question, clues, entry_names) for each in sources]
    if clues.names_python:
        answers.append(search_python(session, question))
    answer = merged(answers or [Answer()], question.max_results)
    if sources and not answer.found:
        searched = " or ".join(dict.fromkeys(f"{each.package} {each.version}" for each in sources))
        notes.append(f"Nothing in {searched} matches. Try other words, or get_docs with the package's name.")
        only_guides = (name for name in clues.named if not session.packages.distribution(name))
        notes += (f"{name} is not installed, so only its added guides were searched." for name in only_guides)
    return answer.with_notes(not_ready_note, *notes)


def _read_full_name(session: Session, question: Question, clues: Clues) -> Answer | None:
    """The entry, for a query that is only an installed package or one of its dotted names."""
    if question.kind not in ("auto", "symbol") or not (name := sole_name(clues.text)):
        return None
    full_name = clues.dotted.get(name) or clues.words.get(name)
    if not full_name or not session.packages.distribution(full_name):
        return None
    entry = read_name(session, full_name)
    return entry if entry.found else None


def _entry_names(session: Session, clues: Clues) -> tuple[dict[str, str], list[str], list[str]]:
    """The entry that each dotted name leads to, a note for each that has none, and the entries' packages."""
    names, notes, packages = dict(clues.dotted), [], []
    for typed, full in list(clues.dotted.items())[:_MAX_DOTTED]:
        if not session.packages.distribution(full):
            continue
        try:
            entry = session.packages.entry(full)
        except NotFoundError as error:
            # `df.price` may be the user's own column, but `df.append()` is meant as a method.
            is_variable = typed.partition(".")[0] in known_packages().variables
            if not is_variable or sole_name(clues.text) or f"{typed}(" in clues.text:
                notes.append(str(error))
            names[typed] = " ".join(full.split(".")[1:])
        else:
            names[typed] = entry.name
            packages.append(entry.package.name)
    return names, notes, packages


def _search_unnamed(session: Session, question: Question, clues: Clues) -> Answer:
    """Python's docs come first. Where they leave doubt, the likeliest direct dependencies are asked too."""
    python = search_python(session, question)
    names_a_tool = any(clues.hinted.values())
    if (python.is_settled or clues.names_python) and not names_a_tool:
        return python
    name = sole_name(question.text)
    if name and (entry := _read_bare_name(session, name, clues, python, question.max_results)):
        return entry
    if guessing.leaves_no_doubt(python, question.text) and not clues.hinted:
        return python
    seconds = _GUESS_SECONDS if python.score < guessing.FAIR_SCORE or names_a_tool else 0
    packages = session.packages
    docsets = [*map(packages.find, clues.hinted), *packages.direct, *packages.added]
    sources, not_ready_note = _indexes_of(session, docsets, seconds)
    hints = {_package_of(session, each): is_tool for each, is_tool in clues.hinted.items()}
    hints |= dict.fromkeys(guessing.owners_of_names(question.text, python, sources), True)
    likely = guessing.likeliest(question.text, session.index, python.score, sources, hints)
    answers = [python, *(_search_one(session, each.source, question, clues, {}) for each in likely)]
    chances = guessing.chances(likely, [answer.score for answer in answers[1:]])
    weighted = (answer.weighted(chance) for answer, chance in zip(answers, chances, strict=True))
    return merged(weighted, question.max_results).with_notes(not_ready_note)


def _read_bare_name(session: Session, name: str, clues: Clues, python: Answer, limit: int) -> Answer | None:
    """For a package's own name, or for a name without its module: `DataFrame.merge`, `mapped_column`."""
    # `response.json` may be any class's `json`, so it is a guess, and Python's own come first.
    is_of_variable = "." in name and name[0].islower()
    ending = name.rpartition(".")[2] if is_of_variable else name
    if name in clues.words:
        names = [clues.words[name]]
    elif session.index.history.candidates(name) or python.has_name(ending):
        return python
    else:
        is_plain_word = name.isalpha() and name.islower()
        names = [] if is_plain_word else full_names(session, name, _GUESS_SECONDS)
    entries = (entry for each in names[:_MAX_DOTTED] if (entry := read_name(session, each)).found)
    if not is_of_variable:
        return next(entries, None)
    distinct = {entry.found[0].hit.anchor: entry.weighted(_VARIABLE_CHANCE) for entry in entries}
    return merged([*distinct.values(), python], limit) if distinct else None


def _indexes_of(
    session: Session, docsets: Iterable["PackageDocset | None"], seconds: float
) -> tuple[list[DocsIndex], str | None]:
    """Their indexes, and a note that names those that are not ready."""
    ready, not_ready_note = session.packages.prepare(list(dict.fromkeys(filter(None, docsets))), seconds)
    return [index for each in ready for index in each.indexes], not_ready_note


def _search_one(
    session: Session, source: DocsIndex, question: Question, clues: Clues, entry_names: dict[str, str]
) -> Answer:
    """Drops the package's name from the query, since it does not tell its entries apart."""
    own = {word: "" for word, name in clues.words.items() if _package_of(session, name) == source.package}
    asked = question._replace(text=rewritten(clues.text, own | entry_names))
    return search_package(session, source, asked, is_named=bool(clues.named or own))


def _package_of(session: Session, name: str) -> str:
    distribution = session.packages.distribution(name)
    return distribution.name if distribution else name.lower()
