"""Derives what to write for a removed name. Where the evidence allows two answers, it gives none."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from notices import full_name, notices, pointer
from removals import Removal, by_renown, is_private, keywords, last_part
from snapshots import Facts, Snapshot

_MAX_NAMESAKES = 3
"""A name that more things have, as each of Django's commands is a `Command`, says nothing."""
_LOOP_VARIABLES = ("k", "v", "key", "value", "item", "obj", "cls")
"""A loop at the top of a module leaves its last object behind under such a name."""


class Replacements:
    def __init__(
        self, snapshots: Sequence[Snapshot], tops: Sequence[str], removals: dict[str, Removal]
    ) -> None:
        self._snapshots = snapshots
        self._newest = snapshots[-1]
        self._tops = tops
        self._removals = removals
        self._candidates: dict[str, list[str]] = {}
        self._by_word: dict[str, set[int]] = defaultdict(set)
        for number, names in self._newest.names.items():
            for name in names:
                self._by_word[name.rpartition(".")[2].strip("_")].add(number)

    def candidates(self, removal: Removal) -> list[str]:
        """Full names, or keywords, best first. Those of other packages are not verified yet."""
        if removal.key not in self._candidates:
            found = self._keyword(removal) if removal.kind == "keyword" else self._name(removal)
            self._candidates[removal.key] = list(dict.fromkeys(found))
        return self._candidates[removal.key]

    def _name(self, removal: Removal) -> Iterator[str]:
        leads = dict.fromkeys(
            [
                *self._pointed_to(removal),
                *self._aliases(removal),
                *self._renamed(removal),
                *self._moved(removal),
            ]
        )
        leads.pop(removal.key, None)
        for name in sorted(leads, key=is_private):
            if name.partition(".")[0] not in self._tops:
                yield name
            elif self._newest.reaches(name):
                yield from [*filter(self._is_current, self._offered_as(name, removal))][:1]
            elif name in self._removals and self._removals[name].went > removal.went:
                yield from self.candidates(self._removals[name])

    def _pointed_to(self, removal: Removal) -> Iterator[str]:
        for snapshot, text in notices(removal, self._snapshots) if removal.name[0] != "_" else ():
            if (word := pointer(text)) and (name := full_name(word, removal, snapshot)):
                yield name

    def _aliases(self, removal: Removal) -> Iterator[str]:
        """Other names that the very same object had."""
        for snapshot in reversed(self._snapshots[: removal.went]):
            if (number := snapshot.number(removal.key)) is None:
                continue
            facts = snapshot.objects[number]
            home = facts.get("home", "").removeprefix("builtins.")
            if removal.kind == "member":
                members = snapshot.members(removal.owner)
                same = [f"{removal.owner}.{name}" for name, each in members.items() if each == number]
                yield from same if len(same) == 2 and facts["kind"] in ("function", "property") else ()
            elif home and home.partition(".")[0] not in self._tops:
                yield from _foreign_names(home, removal.name)
            elif removal.name not in _LOOP_VARIABLES:
                names = (name for name in snapshot.names[number] if _is_true_alias(name, removal, snapshot))
                yield from sorted(names, key=lambda name: _preference(name, removal, home))
                yield from [home] if facts["kind"] == "module" else []

    def _renamed(self, removal: Removal) -> Iterator[str]:
        """Something new in its place that is like it."""
        old = self._snapshots[removal.went - 1]
        was = old.facts(removal.key)
        if removal.kind == "module" or not was:
            return
        siblings = self._newest.members(removal.owner)
        before = next(each for each in self._snapshots if each.reaches(removal.key)).members(removal.owner)
        renamed = [name for name in siblings if name not in before and _plain(name) == _plain(removal.name)]
        if was["kind"] == "value":
            renamed = [name for name in renamed if name.strip("_") == removal.name.strip("_")]
        renamed = [name for name in renamed if _is_alike(was, self._newest.facts(f"{removal.owner}.{name}"))]
        if not renamed and was.get("keywords") and was.get("digest"):
            new = (name for name in siblings if name not in old.members(removal.owner))
            traits = ("kind", "digest", "keywords")
            facts = {name: self._newest.facts(f"{removal.owner}.{name}") for name in new}
            renamed = [
                name for name, each in facts.items() if all(each.get(key) == was[key] for key in traits)
            ]
        if len(renamed) == 1:
            yield f"{removal.owner}.{renamed[0]}"

    def _moved(self, removal: Removal) -> Iterator[str]:
        """The one new thing of that name elsewhere, if it is alike. A method may have become a function."""
        old = self._snapshots[removal.went - 1]
        was = old.facts(removal.key)
        if (
            removal.kind == "module"
            or not was
            or (removal.kind == "member" and len(was.get("keywords", ())) < 2)
        ):
            return
        if len(self._by_word.get(removal.name.strip("_"), ())) > _MAX_NAMESAKES:
            return
        alike = [
            each
            for each in self._by_word.get(removal.name.strip("_"), ())
            if _is_alike(was, self._newest.objects[each], is_strict=True)
            and not self._was_another(each, removal)
        ]
        if len(alike) == 1:
            names = (
                each
                for each in self._newest.names[alike[0]]
                if last_part(each).strip("_") == removal.name.strip("_") and each in self._newest.offered
            )
            now = self._newest.objects[alike[0]]
            if not any(was.get(key) == now.get(key) for key in ("digest", "keywords") if was.get(key)):
                names = (each for each in names if last_part(each)[0] != "_" or removal.name[0] == "_")
            home = now.get("home", "")
            yield from sorted(names, key=lambda name: _preference(name, removal, home))

    def _was_another(self, number: int, removal: Removal) -> bool:
        """Whether a namesake stood beside the removed name from the start, as a thing of its own."""
        first = next(each for each in self._snapshots if each.reaches(removal.key))
        itself = first.number(removal.key)
        return any(first.number(name) not in (None, itself) for name in self._newest.names[number])

    def _keyword(self, removal: Removal) -> Iterator[str]:
        now = self._newest.facts(removal.owner)
        history = [each.facts(removal.owner) for each in self._snapshots]
        renames = {old: new for facts in history for old, new in facts.get("renames", {}).items()}
        names = [renames.get(removal.name), *(pointer(text) for _, text in notices(removal, self._snapshots))]
        was, then = (each.get("keywords", []) for each in history[removal.went - 1 : removal.went + 1])
        oldest = next(
            each["keywords"] for each in history if removal.name in keywords(each) and "keywords" in each
        )
        alike = [each for each in then if each not in oldest and _plain(each) == _plain(removal.name)]
        if removal.name in was and len(was) == len(then):
            place = was.index(removal.name)
            is_only_change = was[:place] == then[:place] and was[place + 1 :] == then[place + 1 :]
            if is_only_change and SequenceMatcher(None, removal.name, then[place]).ratio() >= 0.6:
                alike.append(then[place])
        for name in (each for each in (*names, *alike) if each and each[0] != "_"):
            name = name if name in now.get("keywords", ()) else renames.get(name)
            notice = now.get("keyword_notices", {}).get(name, "")
            if name in now.get("keywords", ()) and "deprecat" not in notice:
                yield f"{name}="

    def _is_current(self, name: str) -> bool:
        newest = self._newest
        is_retired = newest.warning(name) or "deprecat" in newest.facts(name).get("notice", "").lower()
        return newest.reaches(name) and not is_retired and not newest.warning(name.rpartition(".")[0])

    def _offered_as(self, name: str, removal: Removal) -> list[str]:
        """The names under which the package offers a thing, best first. A notice often gives an inner one."""
        newest, (owner, _, word) = self._newest, name.rpartition(".")
        if name in newest.modules:
            return [name]
        if owner not in newest.modules:
            classes = [owner] if owner == removal.owner else self._offered_as(owner, removal)
            return [f"{each}.{word}" for each in classes]
        if (
            name in newest.offered
            and self._is_current(name)
            and (owner == removal.owner or "home" not in newest.facts(name))
        ):
            return [name]
        same = (each for each in newest.names[newest.members(owner)[word]] if last_part(each) == word)
        offered = [each for each in same if each in newest.offered and self._is_current(each)]
        outer = [each for each in offered if name.startswith(each.removesuffix(word))]
        return sorted(outer or offered, key=by_renown)


def new_module(inside: Sequence[Removal], last: Snapshot) -> str:
    """Where most of a removed module's public classes and functions have gone, under their own names."""
    public = [each for each in inside if each.name[0] != "_" and "notice" in last.facts(each.key)]
    homes = Counter(
        each.replacement.rpartition(".")[0] for each in public if last_part(each.replacement) == each.name
    )
    return next((home for home, count in homes.items() if count >= 0.8 * len(public)), "")


def _is_true_alias(name: str, removal: Removal, snapshot: Snapshot) -> bool:
    """Whether another name of the same object is meant to be used for it."""
    owner, _, word = name.rpartition(".")
    module, facts = snapshot.modules[owner] or {}, snapshot.facts(name)
    if name not in snapshot.offered or is_private(name):
        return False
    if "home" in facts:
        # An alias such as `RemovedInNextVersionWarning` moves on to another object.
        return word in (removal.name, last_part(facts["home"])) or word in module["exported"]
    # Equal numbers and texts are often one object, and mean different things.
    if facts["kind"] == "constant" and not word.lower() == removal.name.lower() != "__version__":
        return False
    is_at_home = facts.get("type", "").startswith(f"{owner}.")
    return module["is_package"] or word in module["exported"] or is_at_home


def _foreign_names(home: str, alias: str) -> Iterator[str]:
    """What another library may call the object that it defines as `home`."""
    top, *modules, name = home.split(".") if "." in home else ("", home)
    if (
        top in ("typing", "posix")
        or home[0] == "_"
        or name[0] == "_"
        or any(each[0].isupper() for each in modules)
    ):
        return  # A type alias has the name of `Union` or the like, and a bound method that of its function.
    for word in (name,) if top in sys.stdlib_module_names or not top else (alias, name):
        yield from (".".join([top, *modules[:end], word]).lstrip(".") for end in range(len(modules) + 1))


def _preference(name: str, removal: Removal, home: str) -> tuple[object, ...]:
    """Under its own name, in a module that offers it and does not merely import it."""
    module = name.rpartition(".")[0]
    is_offered = home.startswith(f"{module}.") or removal.owner.startswith(module)
    return (
        is_private(name),
        not is_offered,
        last_part(name) not in (removal.name, last_part(home)),
        by_renown(name),
    )


def _is_alike(was: Facts, now: Facts, *, is_strict: bool = False) -> bool:
    """`is_strict` wants a sign of likeness, where it is otherwise enough that nothing differs."""
    if was["kind"] != now.get("kind"):
        return False
    if was.get("digest") and was["digest"] == now.get("digest"):
        return was["kind"] != "constant" or not is_strict
    old, new = (set(each.get("keywords", ())) | _own_members(each) for each in (was, now))
    if was["kind"] in ("class", "function") and old:
        return len(old & new) >= max(0.7 * len(old), 1 + is_strict)
    return not is_strict and was["kind"] != "constant" and old == new


def _own_members(facts: Facts) -> set[str]:
    return {name for name in facts.get("members", ()) if name[0] != "_"}


def _plain(name: str) -> str:
    return name.replace("_", "").lower()
