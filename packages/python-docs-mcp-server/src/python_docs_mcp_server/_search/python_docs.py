"""Searches Python's own docs."""

from dataclasses import replace

from docs_index_core import Hit, Index, Version, query_languages
from docs_index_core.history import Lifespan
from python_docs_mcp_server._project import Project
from python_docs_mcp_server._session import Session

from .answer import Answer, Question, reading_notes

_OTHER_PACKAGES = "For a third-party package, call lookup_package_docs."


def search_python(session: Session, question: Question) -> Answer:
    docset = session.python(question.python)
    result = session.index.search(
        question.text,
        docset.version,
        kind=question.kind,
        max_results=question.max_results,
        all_versions=not question.python,
    )
    notes = [miss.message for miss in result.misses]
    if any(miss.kind == "foreign" for miss in result.misses):
        notes.append(_OTHER_PACKAGES)
    if not result.hits and not result.misses:
        notes.append(_why_nothing(session.index, question, docset.version))
    return Answer(
        tuple(_with_warning(hit, session.project) for hit in result.hits),
        (*notes, *reading_notes(result)),
        (docset.note,) if docset.note else (),
        is_settled=any(miss.symbol for miss in result.misses),
    )


def _why_nothing(index: Index, question: Question, version: str) -> str:
    text, kind = question.text, question.kind
    if kind != "auto" and index.search(text, version).hits:
        return f"No {kind} matches, but other entries do: call again with kind=auto."
    if question.python and (hits := index.search(text, version, kind=kind, all_versions=True).hits):
        hit = hits[0]
        status = f" ({hit.status})" if hit.status else ""
        return f"Nothing in the {version} docs matches. {hit.version} has {hit.slug}#{hit.anchor}{status}."
    languages = " or ".join(query_languages())
    return f"Nothing in the Python docs matches. Try a name, or the task in {languages}. {_OTHER_PACKAGES}"


def _with_warning(hit: Hit, project: Project) -> Hit:
    """Says in the hit's status if the project's oldest Python lacks it."""
    if not hit.life or not (warning := _too_new(hit.life, project) or _too_new_a_micro(hit.life, project)):
        return hit
    return replace(hit, status=f"{hit.status}; {warning}" if hit.status else warning)


def _too_new(life: Lifespan, project: Project) -> str | None:
    if not (life.absent or life.added):
        return None
    oldest = next(iter(project.supported_versions()), None if project.is_from_path else project.version)
    is_too_old = oldest and life.added and not Version(oldest).includes(life.added)
    lacks_it = oldest and (is_too_old or life.exists(oldest) is False)
    return f"fails on {oldest}, the project's oldest Python" if lacks_it else None


def _too_new_a_micro(life: Lifespan, project: Project) -> str | None:
    for own in project.oldest_releases() if life.backports else ():
        if (came := life.backport(own.rpartition(".")[0])) and Version(own) < Version(came):
            return f"came in {came}, so the project's {own} lacks it"
    return None
