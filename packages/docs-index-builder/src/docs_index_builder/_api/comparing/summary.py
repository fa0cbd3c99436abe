"""All that an upgrade does to one package's public names."""

import math
import re
from collections import Counter, deque
from collections.abc import Iterator
from typing import Literal, NamedTuple

from docs_index_builder._distributions.distribution import Distribution
from docs_index_core.api import ApiObject, Instance, Missing

from .upgrade import ApiUpgrade

_NOT_FOR_USERS = re.compile(r"^_|^(?:tests?|conftest|setup|locale|vendor\w*|externals?|migrations)$")
_IN_EXAMPLE_OR_REFERENCE = re.compile(r"(?:>>>|\.\.\.) .*|`[^`\n]+`")
_BREAKING = ("removed", "default", "keyword-only")
_MAX_OWNERS = 20_000


class ApiChange(NamedTuple):
    kind: Literal["removed", "deprecated", "changed", "added"]
    name: str
    detail: str = ""
    """For a change, what happened to its parameters; else the package's own advice."""


def api_changes(upgrade: ApiUpgrade, old: Distribution, new: Distribution) -> list[ApiChange]:
    """The most used first, going by the package's own examples and references. It reads the whole package."""
    uses = Counter[str]()
    for distribution in (old, new):
        sources = (
            distribution.files.source(each).decode(errors="replace") for each in distribution.files.modules
        )
        for text in (distribution.readme()[0], *sources):
            uses.update(re.findall(r"\w+", " ".join(_IN_EXAMPLE_OR_REFERENCE.findall(text))))

    def popularity(change: ApiChange) -> float:
        *modules, owner, name = ["", *change.name.split(".")]
        return math.log1p(uses[name]) + math.log1p(uses[owner]) / 2 - 2 * len(modules)

    # A name that is inherited or imported elsewhere counts once, where it is best known.
    best: dict[tuple[str, str], ApiChange] = {}
    for path, change in sorted(_walk(upgrade, old, new), key=lambda each: -popularity(each[1])):
        best.setdefault((change.kind, path), change)
    return list(best.values())


def _walk(upgrade: ApiUpgrade, old: Distribution, new: Distribution) -> Iterator[tuple[str, ApiChange]]:
    """Each change with the path of its object. Shallow names come first, so each object gets its shortest."""
    owners: deque[tuple[ApiObject, ApiObject]] = deque()
    for name in dict.fromkeys((*old.import_names, *new.import_names)):
        was, now = upgrade.before.module(name), upgrade.after.module(name)
        if isinstance(was, ApiObject) and isinstance(now, ApiObject):
            owners += [] if _NOT_FOR_USERS.search(name) else [(was, now)]
        elif name[0] != "_":
            yield name, ApiChange("added" if now else "removed", name)
    seen = {now.path for _, now in owners}
    while owners and len(seen) < _MAX_OWNERS:
        pair = owners.popleft()
        for name, was, now in _members(upgrade, *pair):
            known = now if isinstance(now, ApiObject) else was
            if not isinstance(known, ApiObject) or known.package.name not in (old.name, new.name):
                continue
            if change := _change_of(upgrade, f"{pair[1].name}.{name}", was, now):
                yield known.path, change
            holds_names = known.kind in ("module", "class") and pair[1].kind == "module"
            if holds_names and isinstance(was, ApiObject) and known is now and known.path not in seen:
                seen.add(known.path)
                owners.append((was, known))


Found = ApiObject | Missing | None


def member_changes(upgrade: ApiUpgrade, old: ApiObject, new: ApiObject) -> list[ApiChange]:
    """Of one module or class, by the members' own names."""
    members = _members(upgrade, old, new) if new.kind in ("module", "class") else ()
    return [change for each in members if (change := _change_of(upgrade, *each))]


def _members(upgrade: ApiUpgrade, old: ApiObject, new: ApiObject) -> Iterator[tuple[str, Found, Found]]:
    """Each public name of a module or class in either release, with what it is in both."""
    was, now = (Instance(each, is_exact=True) if each.kind == "class" else each for each in (old, new))
    names = (*upgrade.old.all_member_names(was), *upgrade.new.all_member_names(now))
    for name in dict.fromkeys(names):
        if not _NOT_FOR_USERS.search(name):
            yield name, upgrade.before.member(was, name), upgrade.after.member(now, name)


def _change_of(upgrade: ApiUpgrade, name: str, was: Found, now: Found) -> ApiChange | None:
    if isinstance(now, Missing):
        if not isinstance(was, ApiObject) or not (
            now.is_removed or now.explanation or now.completeness == "getattr"
        ):
            return None
        return ApiChange(
            "removed", name, now.explanation or (was.deprecation.advice if was.deprecation else "")
        )
    if now is None or was is None:
        return None
    if isinstance(was, Missing):
        return ApiChange("added", name) if was.completeness != "open" and not now.deprecation else None
    if now.deprecation and not was.deprecation:
        return ApiChange("deprecated", name, now.deprecation.advice)
    changes = upgrade.parameter_changes(now, None) if now.kind in ("class", "function", "method") else ()
    detail = ", ".join(str(each) for each in changes if each.kind in _BREAKING and each.name[0] != "_")
    return ApiChange("changed", name, detail) if detail else None
