"""Answers a checker's questions about the step from one environment to another."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, cast

from docs_index_builder._api.packages import InstalledPackages
from docs_index_core import Version
from docs_index_core.api import Advice, ApiObject, Instance, KeywordFate, Missing, Packages, ParameterChange

from . import advice, parameters

Owner = ApiObject | Instance
ReleaseNotes = Callable[[ApiObject, str, bool], Advice | None]
"""What the notes of an object's release and those before it say of one of its members or parameters."""

_NO_SUCH_NAME = "no_package_has_this_name"
_MAX_CANDIDATES = 20

# What a release's text shows of a name, which `{0}` stands for.
_BINDS_ANY_NAME = r"\b(?:[gs]etattr|globals|vars|exec|import_module)\(|import \*"
_MENTIONS = r"{0}(?<![.\w`]{0})\b(?!\(self, )"
"""Code could bind or serve it. After a dot or a back quote, it is only used or cited. A method with
parameters is not what a `__getattr__` would call a property."""
_SPELLS = r"""["']{0}["']|(?:\n    |\.){0} = """
"""Code could give a class that member."""
_SETS_ON_MODULE = r"""(?<!self)\.{0} = |["']{0}["']"""
_SETS_ON_CLASS = r"""(?<!self)\.{0} = |setattr\([^)]*["']{0}["']"""
"""Modules are often filled from tables of names. For a class, a string alone says too little."""
_LOOKS_UP_KEYWORD = r"""\b(?:kw|opt)\w*\.(?:pop|get)\(\s*["']{0}["']"""
_TAKES_KEYWORD = r"""["']{0}["']|(?:\n +|\(|, ){0}[:=,)]"""


class ApiUpgrade:
    """Implements `docs_index_core.api.Upgrade`. It keeps nothing, as each side remembers its answers."""

    def __init__(
        self, before: InstalledPackages, after: InstalledPackages, notes: ReleaseNotes = lambda *_: None
    ) -> None:
        self.old, self.new = before, after
        self.before: Packages = before
        self.after = cast(Packages, _WithProof(self))
        self._notes = notes

    def counterpart(self, found: ApiObject) -> ApiObject | None:
        """What stood in its place before, unless its package stays as it is."""
        if not self._has_changed(found):
            return None
        old = self.old.find(found.name, is_thorough=False)
        if not isinstance(old, ApiObject):
            old = self.old.find(self.new.public_name(found), is_thorough=False)
        if isinstance(old, Missing) and found.kind == "class":
            # A class that has moved is still known by its own name.
            namesakes = self.old.namesakes(old.owner, re.split(r"[.:]", found.path)[-1])
            old = namesakes[0] if [each.kind for each in namesakes] == ["class"] else None
        return old if isinstance(old, ApiObject) else None

    def former_member(self, owner: Owner, name: str) -> ApiObject | None:
        old_owner = self._former(owner)
        old = old_owner and self.old.member(old_owner, name, is_thorough=False)
        return old if isinstance(old, ApiObject) else None

    def with_proof(self, missing: Missing, owner: Owner) -> Missing:
        old = self.former_member(owner, missing.name)
        if old and (missing.completeness == "complete" or self._settles_doubt(missing, owner, old)):
            return replace(missing, completeness="complete", is_removed=True)
        return missing

    def subclass_has(self, value: Instance, name: str) -> bool:
        """Whether the member has gone to a subclass. The text of most packages rules that out at once."""
        classes = (value.of, *value.alternatives)
        likely = (each for each in classes if self.has_member(_module_of(each).partition(".")[0], name))
        return any(self.new.subclass_has(each, name) for each in likely)

    def may_be_set(self, missing: Missing) -> bool:
        """Whether the rest of the package could set it."""
        pattern = _SETS_ON_MODULE if missing.owner.kind == "module" else _SETS_ON_CLASS
        return bool(self.new.search(missing.owner, missing.name, pattern, is_everywhere=True))

    def _settles_doubt(self, missing: Missing, owner: Owner, old: ApiObject) -> bool:
        """A name often leaves a module's text for a `__getattr__` or for compiled code, and still works."""
        if missing.completeness == "getattr" and old.kind == "method":
            return True
        holder, name = missing.owner, missing.name
        if self.new.is_compiled(holder) or self.new.search(
            holder, name, _SPELLS if holder.kind == "class" else _MENTIONS
        ):
            return False
        if missing.completeness == "getattr":
            return True
        # An open class may have a base that we cannot read, whose member the old one only overrode.
        is_own = old.package.name == holder.package.name and not self.old.is_compiled(old)
        may_be_inherited = old.kind == "attribute" or name.startswith("__") or not is_own
        if holder.kind == "class" and may_be_inherited:
            return False
        old_owner = self._former(owner)
        was = old_owner and self.old.member(old_owner, _NO_SUCH_NAME, is_thorough=False)
        # Whatever may serve unknown names did not serve this one before.
        if isinstance(was, Missing) and was.completeness == "open":
            return True
        binds_any = self.new.search(holder, "", _BINDS_ANY_NAME)
        return not (binds_any or self.new.search(holder, name, _MENTIONS, is_everywhere=True))

    def fate_of_keyword(self, callee: ApiObject, receiver: Owner | None, name: str) -> KeywordFate:
        old, call = self.counterpart(callee), self.new.call(callee, receiver)
        if not old or not call or name in parameters.taken_by(call):
            return "kept"
        was = self.old.call(old, Instance(old) if isinstance(receiver, Instance) else None)
        was_named = bool(was and name in parameters.taken_by(was))
        takes_any = any(each.kind == "**kwargs" for one in call.signatures for each in one.parameters)
        if self.new.search(callee, name, _SPELLS):  # A decorator or the body may still look for it.
            return "kept"
        if was_named and not takes_any:
            with_overrides = self.new.call(callee, receiver, is_thorough=True)
            if with_overrides and name in parameters.taken_by(with_overrides):
                return "kept"
            return "doubtful" if self.new.search(callee, name, _MENTIONS) else "refused"
        if not (was_named or self.old.search(old, name, _LOOKS_UP_KEYWORD)):
            return "kept"
        # What `**kwargs` takes is often passed on to another function of the package.
        was_deprecated = was and any(each.name == name for each in was.deprecated_arguments)
        is_handled = self.new.search(callee, name, _TAKES_KEYWORD, is_everywhere=True)
        return "doubtful" if was_deprecated or not is_handled else "kept"

    def parameter_changes(self, callee: ApiObject, receiver: Owner | None) -> Sequence[ParameterChange]:
        if not (old := self.counterpart(callee)):
            return ()
        old_receiver = Instance(old) if isinstance(receiver, Instance) else None
        was, now = self.old.call(old, old_receiver), self.new.call(callee, receiver)
        changes = list(parameters.changes(was, now)) if was and now else []
        return [self._by_docstring(callee, old, each) for each in changes]

    def _by_docstring(self, callee: ApiObject, old: ApiObject, change: ParameterChange) -> ParameterChange:
        """Where the two defaults' texts leave it open, the package may say that the meaning changed."""
        if change.kind != "default's text" or not all(map(parameters.is_plain, (change.old, change.new))):
            return change
        notes = advice.version_notes(self.new, callee, change.name, since=old.package.version)
        is_said = any(each.kind == "changed" and "default" in each.text.lower() for each in notes)
        return replace(change, kind="default") if is_said else change

    def has_member(self, module: str, name: str) -> bool:
        return name in self.new.all_members(module)

    def removed_member(self, module: str, name: str) -> Missing | None:
        if self.old.package(module) == self.new.package(module):
            return None
        if name not in self.old.all_members(module) or self.has_member(module, name):
            return None
        found: list[Missing] = []
        for class_name in self.old.classes_with(module, name)[:_MAX_CANDIDATES]:
            old = self.old.find(class_name, is_thorough=False)
            public = self.old.public_name(old) if isinstance(old, ApiObject) else "._"
            if "._" not in public and isinstance(new := self.new.find(public, is_thorough=False), ApiObject):
                missing = self.after.member(Instance(new, is_exact=True), name, is_thorough=False)
                found += [missing] if isinstance(missing, Missing) and self.former_member(new, name) else []
        return min(found, key=lambda each: each.owner.name.count("."), default=None)

    def advice(self, subject: ApiObject, name: str, is_parameter: bool) -> Advice:
        said = self._from_source(subject, name, is_parameter)
        noted = self._notes(subject, name, is_parameter) or Advice()
        # "It is deprecated" is less use than what tells the replacement.
        text = max((each.text for each in (*said, noted)), key=lambda each: (Advice.tells(each), bool(each)))
        release = next(filter(None, (each.release for each in (*said, noted))), "")
        return Advice(text, release, noted.slug, noted.anchor)

    def _from_source(self, subject: ApiObject, name: str, is_parameter: bool) -> list[Advice]:
        owner = Instance(subject, is_exact=True) if subject.kind == "class" else subject
        if not (was := self.counterpart(subject) if is_parameter else self.former_member(owner, name)):
            return []
        if Version(version := subject.package.version) < Version(was.package.version):
            return list(advice.of_addition(self.old, was, name if is_parameter else "", version))
        if is_parameter:
            return list(advice.of_parameter(self.old, self.new, was, subject, name))
        return list(advice.of_member(self.new, was, subject))

    def _former(self, owner: Owner) -> Owner | None:
        if isinstance(owner, Instance):
            return (old := self.counterpart(owner.of)) and Instance(old, owner.is_exact)
        return self.counterpart(owner)

    def _has_changed(self, found: ApiObject) -> bool:
        return self.old.package(_module_of(found)) not in (None, found.package)


def _module_of(found: ApiObject) -> str:
    return found.path.partition(":")[0]


class _WithProof:
    """The new packages, whose answers about a missing name take the old ones into account."""

    def __init__(self, upgrade: ApiUpgrade) -> None:
        self._upgrade = upgrade
        self._packages = upgrade.new

    def __getattr__(self, name: str) -> Any:
        return getattr(self._packages, name)

    def find(self, name: str) -> ApiObject | Missing | None:
        if not isinstance(found := self._packages.find(name, is_thorough=False), Missing):
            return found
        owner = Instance(found.owner, is_exact=True) if found.owner.kind == "class" else found.owner
        again = self.member(owner, found.name)
        return again if isinstance(again, Missing) and again.is_removed else self._packages.find(name)

    def module(self, name: str) -> ApiObject | Missing | None:
        found = self._packages.module(name)
        is_sure = isinstance(found, Missing) and found.completeness == "complete"
        return (
            self._upgrade.with_proof(found, found.owner) if isinstance(found, Missing) and is_sure else found
        )

    def member(self, owner: Owner, name: str, *, is_thorough: bool = True) -> ApiObject | Missing | None:
        if not isinstance(found := self._packages.member(owner, name, is_thorough=False), Missing):
            return found
        found = self._upgrade.with_proof(found, owner)
        if not is_thorough:
            return found
        if found.is_removed:
            if isinstance(owner, Instance) and not owner.is_exact and self._upgrade.subclass_has(owner, name):
                return replace(found, completeness="open", is_removed=False)
            if not self._upgrade.may_be_set(found):
                return found
        found = self._packages.member(owner, name)
        return self._upgrade.with_proof(found, owner) if isinstance(found, Missing) else found
