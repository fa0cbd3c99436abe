"""Leads a query to the docs that it is about."""

import re
from dataclasses import replace

from docs_index_core import check_query
from python_docs_mcp_server._known_packages import known_packages
from python_docs_mcp_server._pasted_errors import read_error, without_callers
from python_docs_mcp_server._session import Session

from .answer import Answer, Question
from .clues import read_clues
from .errors import answer_error
from .named import search_named
from .python_docs import search_python
from .unnamed import search_unnamed

_LINKS_HINT = "lookup_package_docs gives a package's links."
_PACKAGE_NAME = re.compile(r"\w[\w. -]*")
"""What a requirement such as `pandas[excel]>=2` starts with."""


def search(session: Session, question: Question, package: str | None = None) -> Answer:
    """With `package`, in that package alone. Otherwise the query decides."""
    check_query(question.text, question.kind, question.max_results)

    def search_docs() -> Answer:
        return _search_only_in(session, question, package) if package else _search_anywhere(session, question)

    error = read_error(question.text)
    return answer_error(session, question, error, package, search_docs) if error else search_docs()


def _search_anywhere(session: Session, question: Question) -> Answer:
    if not session.has_packages and not session.project.dependencies:
        return search_python(session, question)
    question = question._replace(text=without_callers(question.text))
    clues = read_clues(session, question.text)
    absences = [session.packages.absence_note(name) for name in clues.absent]
    if clues.named:
        return search_named(session, question, clues).with_notes(*absences)
    if absences and not clues.names_python:
        return Answer(notes=(*absences, _LINKS_HINT))
    return search_unnamed(session, question, clues).with_notes(*absences)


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
    return search_named(session, question, replace(clues, named=[name], dotted=dotted, names_python=False))
