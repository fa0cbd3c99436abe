"""What a package's own source says of a member or a parameter that a release lacks."""

import re
from collections.abc import Iterator

from docs_index_builder._text import one_line
from docs_index_core.api import Advice, ApiObject

from .sides import UpgradeSide

_ROLE = re.compile(r":(?:\w+:)?\w+:`[~.]*")


def of_member(new: UpgradeSide, was: ApiObject, owner: ApiObject) -> Iterator[Advice]:
    """`was` is the member that `owner` has lost. The most trusted comes first."""
    name = was.name.rpartition(".")[2]
    if was.deprecation and was.deprecation.advice:
        yield Advice(f"{was.package.version} says: {was.deprecation.advice}")
    # A successor's docstring often tells of the old name.
    renamed = re.compile(
        rf"^ *(\S.*\b{name}\b[`() ]* (?:was|is|has been) [a-z ]*renamed to .*)", re.MULTILINE
    )
    if said := renamed.search(new.module_text(owner)):
        yield Advice(one_line(_ROLE.sub("`", said[1])))


def of_parameter(
    old: UpgradeSide, new: UpgradeSide, was: ApiObject, callee: ApiObject, name: str
) -> Iterator[Advice]:
    """`was` is what stood in the place of `callee`."""
    for note in new.version_notes(callee, name, since=was.package.version):
        yield Advice(one_line(note.text), note.version)
    call = old.packages.call(was)
    said = (
        [each.deprecation.advice for each in call.deprecated_arguments if each.name == name] if call else []
    )
    said += (each.text for each in old.version_notes(was, name) if each.kind == "deprecated")
    yield from (Advice(f"{was.package.version} says: {one_line(text)}") for text in said if text)


def of_addition(newer: UpgradeSide, was: ApiObject, parameter: str, since: str) -> Iterator[Advice]:
    """For a step back: the release that brought an object, or one of its parameters."""
    notes = (each for each in newer.version_notes(was, parameter, since=since) if each.kind == "added")
    for note in notes:
        if parameter or not re.search(r"`|parameter|argument", note.text):
            yield Advice(f"Require {was.package.name}>={note.version}, or do without it.", note.version)
