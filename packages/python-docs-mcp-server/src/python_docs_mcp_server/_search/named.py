"""Searches the packages that a query names."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from docs_index_core import NotFoundError, is_about_change, query_stems
from python_docs_mcp_server._known_packages import known_packages
from python_docs_mcp_server._session import Session

from .answer import Answer, Question, merged
from .clues import Clues
from .guides import beside_guides, with_guides
from .names import MAX_NAMES, read_name, removal_of, sole_name
from .package_docs import docsets_of, indexes_of, search_package
from .python_docs import search_python

if TYPE_CHECKING:
    from python_docs_mcp_server._docsets.packages.docset import PackageDocset


def search_named(session: Session, question: Question, clues: Clues) -> Answer:
    if entry := _read_full_name(session, question, clues):
        return entry
    entry_names, notes, packages = _entry_names(session, clues)
    docsets = [each for name in clues.named for each in _meant_by(session, name, clues.text)]
    sources, not_ready_note = indexes_of(session, [*docsets, *map(session.packages.find, packages)], math.inf)
    notes += _about_other_releases(session, clues)
    asked = (
        beside_guides(question) if any(each.api_index and each.guides.index for each in docsets) else question
    )
    answers = [search_package(session, each, asked, clues, entry_names) for each in sources]
    if clues.names_python:
        answers.append(search_python(session, question))
    answer = merged(answers or [Answer()], question.max_results)
    best = answer.found[0].package if answer.found else None
    likeliest = min(docsets, key=lambda each: each.name != best, default=None)
    answer = with_guides(session, answer, likeliest, question, clues)
    if sources and not answer.found:
        searched = " or ".join(dict.fromkeys(f"{each.package} {each.version}" for each in sources))
        notes.append(f"Nothing in {searched} matches. Try other words, or get_docs with the package's name.")
        notes += filter(None, map(session.guides_note, clues.named))
        only_guides = (name for name in clues.named if not session.packages.distribution(name))
        notes += (f"{name} is not installed, so only its added guides were searched." for name in only_guides)
    return answer.with_notes(not_ready_note, *notes)


def _meant_by(session: Session, name: str, text: str) -> list["PackageDocset"]:
    """Its docset. Of the many in a namespace such as `azure`, those whose names the query shares most of."""
    sharing = docsets_of(session, name)
    if len(sharing) < 2:
        return sharing
    stems = set(query_stems(text))
    shared = {each: len(stems.intersection(query_stems(each.name))) for each in sharing}
    best = [each for each in sharing if shared[each] == max(shared.values())]
    return [each for each in best if each in session.packages.direct] or best


def _about_other_releases(session: Session, clues: Clues) -> Iterator[str]:
    """A note for each version or plug-in that the query names, where the hits may not serve."""
    for name, version in clues.versions.items():
        docset = session.packages.find(name)
        if docset and is_about_change(clues.text):
            yield f'whatsnew_for_version("{version}", package="{docset.name}") gives all its notes.'
        elif docset and not f"{docset.version}.".startswith(f"{version}."):
            yield (
                f"These hits are from {docset.name} {docset.version}, not {version}. "
                f'For that release, pass package="{docset.name}=={version}.*".'
            )
    for word, host in clues.extensions.items():
        yield f"If {word} is a package, it is not installed. These hits are from {host} itself."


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
    for typed, full in list(clues.dotted.items())[:MAX_NAMES]:
        if not session.packages.distribution(full):
            continue
        try:
            entry = session.packages.entry(full)
        except NotFoundError as error:
            # `df.price` may be the user's own column, but `df.append()` is meant as a method.
            is_variable = typed.partition(".")[0] in known_packages().variables
            names[typed] = " ".join(full.split(".")[1:])
            if not is_variable or sole_name(clues.text) or f"{typed}(" in clues.text:
                removal = removal_of(session, full)
                notes.append(removal.advice if removal else str(error))
                if removal and removal.slug and not full.startswith(f"{removal.slug}."):
                    names[typed] = removal.slug
        else:
            names[typed] = entry.name
            packages.append(entry.package.name)
    return names, notes, packages
