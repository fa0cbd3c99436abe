"""Compares each release with the next, for the modules, names, members and keywords that went."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Literal

from snapshots import Facts, Snapshot

_DUNDERS_IN_USE = re.compile(
    r"__(version|fields|config|validators|private|exclude|include|custom|pre|post)\w*__"
)


@dataclass(slots=True)
class Removal:
    kind: Literal["module", "name", "member", "keyword"]
    owner: str
    name: str
    went: int
    """The place of the first release that lacks it."""
    is_proof: bool = False
    """Whether a use surely fails, in that release and all later ones."""
    replacement: str = ""

    @property
    def key(self) -> str:
        return f"{self.owner}({self.name}=)" if self.kind == "keyword" else f"{self.owner}.{self.name}"


@cache
def is_private(name: str) -> bool:
    """A top-level module such as `_pytest` is in everyday use, whatever it is called."""
    return any(part.startswith("_") and not part.endswith("__") for part in name.split(".")[1:])


def by_renown(name: str) -> tuple[bool, bool, int, int, str]:
    return is_private(name), name.startswith("_"), name.count("."), len(name), name


def keywords(facts: Facts) -> list[str]:
    return [*facts.get("keywords", ()), *facts.get("renames", ())]


class Comparison:
    def __init__(self, snapshots: Sequence[Snapshot]) -> None:
        self._snapshots = snapshots
        self._offered = {name for snapshot in snapshots for name in snapshot.offered}
        self._public = {name for name in self._offered if not is_private(name)}

    def removals(self) -> dict[str, Removal]:
        """What went twice has its later date."""
        found = [*self._modules_and_names()]
        for went, old in enumerate(self._snapshots[:-1], 1):
            for name in self._survivors(went):
                found += self._keywords(name, went)
                found += (
                    self._members(name, went)
                    if old.facts(name)["kind"] == "class" and name not in old.modules
                    else ()
                )
        return {each.key: each for each in found}

    def _modules_and_names(self) -> Iterator[Removal]:
        modules = {name for snapshot in self._snapshots for name in snapshot.modules if "." in name}
        for name in sorted(modules | {name for name in self._offered if _may_be_in_use(name)}):
            states = [each.has(name) for each in self._snapshots]
            falls = [place for place, pair in enumerate(pairwise(states), 1) if pair == (True, False)]
            is_gone = bool(falls) and all(each is False for each in states[falls[-1] :])
            if is_gone or (falls and name.count(".") == 1 and not is_private(name)):
                owner, _, last = name.rpartition(".")
                is_module = name in self._snapshots[falls[-1] - 1].modules
                yield Removal("module" if is_module else "name", owner, last, falls[-1], is_gone)

    def _survivors(self, went: int) -> Iterator[str]:
        """The most lasting name of each public class and function of the package that outlives a step."""
        old, *later = self._snapshots[went - 1 :]
        for number, names in old.names.items():
            facts = old.objects[number]
            if facts["kind"] in ("class", "function") and "notice" in facts:
                kept = [
                    name
                    for name in names
                    if name in self._public and later[0].facts(name).get("kind") == facts["kind"]
                ]
                kept.sort(key=lambda name: (last_part(name) != last_part(facts["home"]), by_renown(name)))
                yield from sorted(kept, key=lambda name: sum(not each.has(name) for each in later))[:1]

    def _members(self, owner: str, went: int) -> Iterator[Removal]:
        """A loss that the class shares with a public base is listed under that base alone."""
        old, new = self._snapshots[went - 1 : went + 1]
        was, now = old.members(owner), new.members(owner)
        later = [each for each in self._snapshots[went:] if each.facts(owner)]
        bases = self._lasting_bases(owner, went)
        family = [old.facts(owner), *(old.objects[each] for each in old.facts(owner).get("bases", ()))]
        for name in {name for each in family if "notice" in each for name in each["members"]}:
            kind = "data" if (number := was[name]) is None else old.objects[number]["kind"]
            if name in now:
                is_inherited = any(new.members(base).get(name) == now[name] for base in bases)
                if kind == "function" and name[0] != "_" and not is_inherited:
                    yield from self._keywords(f"{owner}.{name}", went)
            elif (
                (name[0] != "_" or (kind == "function" and name[1] != "_") or _DUNDERS_IN_USE.match(name))
                and not any(name in old.members(base) for base in bases)
                and not any(name in each.members(owner) for each in later)
            ):
                is_proof = kind != "data" and not any(self._may_serve(each, owner, name) for each in later)
                yield Removal("member", owner, name, went, is_proof)

    def _may_serve(self, snapshot: Snapshot, cls: str, name: str) -> bool:
        """Whether a value that is said to be of a class may be of a subclass that has the member."""
        family = [snapshot.facts(cls), *snapshot.subclasses.get(snapshot.number(cls), ())]
        related = (*family, *(snapshot.objects[base] for each in family for base in each.get("bases", ())))
        return any(name in each.get("members", ()) for each in related)

    def _lasting_bases(self, owner: str, went: int) -> list[str]:
        """Public names of the classes that it inherits from, before the step and ever after."""
        old = self._snapshots[went - 1]
        names = (name for base in old.facts(owner).get("bases", ()) for name in old.names.get(base, ()))
        later = [each for each in self._snapshots[went:] if each.facts(owner)]
        return [
            name
            for name in names
            if name in self._public
            and all(each.number(name) in each.facts(owner).get("bases", ()) for each in later)
        ]

    def _keywords(self, callee: str, went: int) -> Iterator[Removal]:
        was, now, *later = (each.facts(callee) for each in self._snapshots[went - 1 :])
        names = keywords(was) if "keywords" in now else []
        if was.get("kind") == "class" and (now.get("takes_any") or "_member_map_" in was["members"]):
            # It may hand them on to its base, and an enumeration's signature is Python's.
            said = " ".join([*was.get("keyword_notices", ()), *was.get("renames", ()), *was["warnings"]])
            names = [name for name in names if name in re.findall(r"\w+", said)]
        for name in names:
            if name[0] != "_" and not any(name in keywords(each) for each in (now, *later)):
                yield Removal("keyword", callee, name, went)


def last_part(name: str) -> str:
    return name.rpartition(".")[2]


def _may_be_in_use(name: str) -> bool:
    """Other libraries import private names too, but hardly from deep inside a private module."""
    return not is_private(name.rpartition(".")[0]) or name.count(".") <= 3
