"""What a package's own source says of a member or a parameter that a release lacks."""

import re
from collections.abc import Iterator
from itertools import starmap

from docs_index_builder._api.packages import InstalledPackages
from docs_index_builder._text import one_line
from docs_index_core import Version
from docs_index_core.api import Advice, ApiObject
from docs_index_core.history import VersionNote

_ROLE = re.compile(r":(?:\w+:)?\w+:`[~.]*")
_RENAMED = r"(?m)^.*\b{0}\b[`() ]* (?:was|is|has been) [a-z ]*renamed to .*"


def version_notes(
    packages: InstalledPackages, found: ApiObject, word: str, since: str = ""
) -> list[VersionNote]:
    """Those in its docstring that have a word, of the releases after `since`."""
    has_word = re.compile(rf"\b{re.escape(word)}\b").search
    notes = starmap(VersionNote, packages.version_notes(found))
    return [each for each in notes if has_word(each.text) and Version(each.version) > Version(since)]


def of_member(new: InstalledPackages, was: ApiObject, owner: ApiObject) -> Iterator[Advice]:
    """`was` is the member that `owner` has lost. The most trusted comes first."""
    name = was.name.rpartition(".")[2]
    if was.deprecation and was.deprecation.advice:
        yield Advice(f"{was.package.version} says: {was.deprecation.advice}")
    # A successor's docstring often tells of the old name.
    if said := new.search(owner, name, _RENAMED):
        yield Advice(one_line(_ROLE.sub("`", said)))


def of_parameter(
    old: InstalledPackages, new: InstalledPackages, was: ApiObject, callee: ApiObject, name: str
) -> Iterator[Advice]:
    """`was` is what stood in the place of `callee`."""
    for note in version_notes(new, callee, name, since=was.package.version):
        yield Advice(one_line(note.text), note.version)
    call = old.call(was)
    said = (
        [each.deprecation.advice for each in call.deprecated_arguments if each.name == name] if call else []
    )
    said += (each.text for each in version_notes(old, was, name) if each.kind == "deprecated")
    yield from (Advice(f"{was.package.version} says: {one_line(text)}") for text in said if text)


def of_addition(newer: InstalledPackages, was: ApiObject, parameter: str, since: str) -> Iterator[Advice]:
    """For a step back: the release that brought an object, or one of its parameters."""
    notes = (each for each in version_notes(newer, was, parameter, since=since) if each.kind == "added")
    for note in notes:
        if parameter or not re.search(r"`|parameter|argument", note.text):
            yield Advice(f"Require {was.package.name}>={note.version}, or do without it.", note.version)
