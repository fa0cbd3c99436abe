"""Dates a symbol's parameters from its signatures, its notes and what else is known."""

from collections.abc import Sequence
from dataclasses import replace

from docs_index_builder._notes import scope
from docs_index_builder._notes.advice import advice_in
from docs_index_builder._notes.occurrences import Occurrence
from docs_index_core import Version
from docs_index_core.history import (
    Lifespan,
    NoteKind,
    Parameter,
    Place,
    Replacement,
    VersionNote,
    parameter_names,
    strip_markup,
)


def documented_parameters(name: str, occurrences: Sequence[Occurrence]) -> dict[str, frozenset[str]]:
    """Each parameter in the docs' signatures, with the versions that show it."""
    found: dict[str, frozenset[str]] = {}
    called = f"{name.rpartition('.')[2]}("
    for occurrence in occurrences:
        for signature in occurrence.entry.signatures:
            for parameter in parameter_names(signature) if called in signature else ():
                found[parameter] = found.get(parameter, frozenset()) | {occurrence.place.version}
    return found


class Parameters:
    """The parameters of one symbol, to which its notes are applied one by one."""

    def __init__(
        self, known: Sequence[Parameter], documented: dict[str, frozenset[str]], life: Lifespan
    ) -> None:
        self._life = life
        self._documented = documented
        self._found = {parameter.name: parameter for parameter in known}
        if not known:
            self._found = {name: Parameter(name, Lifespan(versions)) for name, versions in documented.items()}

    def result(self) -> tuple[Parameter, ...]:
        return tuple(self._found.values())

    def apply(self, note: VersionNote, place: Place) -> tuple[str, ...]:
        """Returns the parameters that the note concerns."""
        names = scope.parameters_in(scope.body(note), self._found.keys() | self._documented.keys())
        events = list(scope.parameter_events(note, names)) if names else []
        for kind, name in events:
            if name not in self._found and (name in self._documented or kind == "removed"):
                self._found[name] = Parameter(name, Lifespan(self._documented.get(name, frozenset())))
            if parameter := self._found.get(name):
                parameter = replace(parameter, life=self._after(parameter.life, kind, note))
                if kind != "added" and not parameter.replacement:
                    parameter = replace(parameter, replacement=_advice(note, place, events))
                self._found[name] = parameter
        return names

    def _after(self, life: Lifespan, kind: NoteKind, note: VersionNote) -> Lifespan:
        since = frozenset(
            version for version in self._life.present if Version(version).includes(note.version)
        )
        before = self._life.present - since
        if kind == "added" and not life.present & before and life.added in (None, *since):
            # It may be known to have come later than the note says.
            added = life.added if life.added and life.absent & since else note.version
            known = since - life.absent if not life.removed else frozenset()
            return replace(life, present=life.present | known, absent=life.absent | before, added=added)
        # A signature may keep a removed parameter for a while, only to refuse it (`loop` of `asyncio.Lock`).
        if kind == "removed" and (life.removed or not life.present & since):
            removed = note.version if life.present & since else life.removed or note.version
            return replace(life, present=life.present - since, absent=life.absent | since, removed=removed)
        if kind == "deprecated" and not life.deprecated:
            return replace(life, deprecated=note.version, removal=note.removal)
        return life


def _advice(note: VersionNote, place: Place, events: list[tuple[NoteKind, str]]) -> Replacement | None:
    """A note that adds one parameter and deprecates one other is advice in itself."""
    is_swap = sorted(kind for kind, _ in events) == ["added", "deprecated"]
    text = scope.body(note)
    return advice_in(text, place) or (Replacement(strip_markup(text), place) if is_swap else None)
