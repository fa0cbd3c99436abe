"""Answers a checker's questions about the step from one environment to another."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, cast

from docs_index_builder._api.packages import InstalledPackages
from docs_index_builder._distributions.distribution import Distribution
from docs_index_builder._text import one_line
from docs_index_core import NotFoundError, Version
from docs_index_core.api import Advice, ApiObject, Instance, Missing, Packages, ParameterChange
from docs_index_core.history import VersionNote

from . import texts
from .parameters import parameter_changes

Owner = ApiObject | Instance
ReleaseNotes = Callable[[ApiObject, str, bool], Advice | None]
"""What the notes of an object's release and those before it say of one of its members or parameters."""

_NO_SUCH_NAME = "no_package_has_this_name"
_BINDS_ANY_NAME = re.compile(r"\b(?:[gs]etattr|globals|vars|exec|import_module)\(|import \*")
_MAX_CANDIDATES = 20


class UpgradeSide(NamedTuple):
    source: InstalledPackages
    packages: Packages
    """`source` itself, or something that remembers its answers."""

    def distribution(self, found: ApiObject) -> Distribution | None:
        return self.source.environment.distribution(found.package.name)


class ApiUpgrade:
    """Implements `docs_index_core.api.Upgrade`. `folder` keeps what is slow to find out about this pair."""

    def __init__(
        self,
        old: UpgradeSide,
        new: UpgradeSide,
        folder: Path | None = None,
        notes: ReleaseNotes = lambda *_: None,
    ) -> None:
        self.old, self.new = old, new
        self.before = old.packages
        self.after = cast(Packages, _WithProof(self))
        self._notes = notes
        self._member_names = cache(lambda distribution: texts.member_names(distribution, folder))
        self._removed_members = cache(self._removed_member)
        self._advices = cache(self._advice)

    def counterpart(self, found: ApiObject) -> ApiObject | None:
        """What stood in its place before, unless its package stays as it is."""
        if self.before.package(_module_of(found)) == found.package:
            return None
        old = self.before.find(found.name)
        if not isinstance(old, ApiObject):
            old = self.before.find(self.new.packages.public_name(found))
        return old if isinstance(old, ApiObject) else None

    def former_member(self, owner: Owner, name: str) -> ApiObject | None:
        old_owner = self._former(owner)
        old = old_owner and self.before.member(old_owner, name, is_thorough=False)
        return old if isinstance(old, ApiObject) else None

    def with_proof(self, missing: Missing, owner: Owner) -> Missing:
        old = self.former_member(owner, missing.name)
        if old and (missing.completeness == "complete" or self._settles_doubt(missing, owner, old)):
            return replace(missing, completeness="complete", is_removed=True)
        return missing

    def _settles_doubt(self, missing: Missing, owner: Owner, old: ApiObject) -> bool:
        """A name often leaves a module's text for a `__getattr__` or for compiled code, and still works."""
        if missing.completeness == "getattr" and old.kind == "method":
            return True
        distribution, module = self.new.distribution(missing.owner), _module_of(missing.owner)
        if not distribution or texts.is_compiled(distribution, module):
            return False
        text = texts.module_text(distribution, module)
        if (texts.spells if missing.owner.kind == "class" else texts.mentions)(text, missing.name):
            return False
        if missing.completeness == "getattr":
            return True
        # An open class may have a base that we cannot read, whose member the old one only overrode.
        if missing.owner.kind == "class" and (
            old.kind == "attribute" or old.package.name != distribution.name
        ):
            return False
        old_owner = self._former(owner)
        was = old_owner and self.before.member(old_owner, _NO_SUCH_NAME)
        # Whatever may serve unknown names did not serve this one before.
        if isinstance(was, Missing) and was.completeness == "open":
            return True
        return not _BINDS_ANY_NAME.search(text) and not self.is_mentioned(missing.owner, missing.name)

    def is_mentioned(self, found: ApiObject, name: str, *, nearby: bool = False) -> bool:
        if not (distribution := self.new.distribution(found)):
            return True
        if nearby:
            return texts.mentions(texts.module_text(distribution, _module_of(found)), name)
        return any(texts.mentions(text, name) for _, text in texts.modules_with(distribution, name))

    def parameter_changes(self, callee: ApiObject, receiver: Owner | None) -> Sequence[ParameterChange]:
        if not (old := self.counterpart(callee)):
            return ()
        old_receiver = Instance(old) if isinstance(receiver, Instance) else None
        was, now = self.before.call(old, old_receiver), self.new.packages.call(callee, receiver)
        changes = list(parameter_changes(was, now)) if was and now else []
        return [self._by_docstring(callee, old, each) for each in changes]

    def _by_docstring(self, callee: ApiObject, old: ApiObject, change: ParameterChange) -> ParameterChange:
        """Where the two defaults' texts leave it open, the package may say that the meaning changed."""
        if change.kind != "default's text":
            return change
        notes = version_notes(self.new, callee, since=old.package.version)
        said = (each for each in notes if each.kind == "changed" and _is_about(each, change.name))
        return (
            replace(change, kind="default")
            if any("default" in each.text.lower() for each in said)
            else change
        )

    def has_member(self, module: str, name: str) -> bool:
        return any(name in self._member_names(each) for each in self.new.source.environment.sharing(module))

    def removed_member(self, module: str, name: str) -> Missing | None:
        return self._removed_members(module, name)

    def advice(self, subject: ApiObject, name: str, is_parameter: bool) -> Advice:
        return self._advices(subject, name, is_parameter)

    def _removed_member(self, module: str, name: str) -> Missing | None:
        if self.before.package(module) == self.new.packages.package(module):
            return None
        having = [
            each for each in self.old.source.environment.sharing(module) if name in self._member_names(each)
        ]
        if not having or self.has_member(module, name):
            return None
        found: list[Missing] = []
        for class_name in list(texts.classes_with(having[0], name))[:_MAX_CANDIDATES]:
            old = self.before.find(class_name)
            public = self.before.public_name(old) if isinstance(old, ApiObject) else "._"
            if "._" not in public and isinstance(new := self.new.packages.find(public), ApiObject):
                missing = self.after.member(Instance(new, is_exact=True), name)
                found += [missing] if isinstance(missing, Missing) and self.former_member(new, name) else []
        return min(found, key=lambda each: each.owner.name.count("."), default=None)

    def _advice(self, subject: ApiObject, name: str, is_parameter: bool) -> Advice:
        said = self._of_parameter(subject, name) if is_parameter else self._of_member(subject, name)
        noted = self._notes(subject, name, is_parameter) or Advice()
        return Advice(said.text or noted.text, said.release or noted.release, noted.slug, noted.anchor)

    def _of_member(self, owner: ApiObject, name: str) -> Advice:
        old = self.former_member(Instance(owner, is_exact=True) if owner.kind == "class" else owner, name)
        if old and old.deprecation and old.deprecation.advice:
            return Advice(f"{old.package.version} says: {old.deprecation.advice}")
        moved = old and owner.kind == "module" and self._new_home(owner, old, name)
        return Advice(f"{moved} has the same name; it may have moved there.") if moved else Advice()

    def _new_home(self, owner: ApiObject, old: ApiObject, name: str) -> str | None:
        distribution = self.new.distribution(owner)
        defines = re.compile(rf"\n(?:(?:async def|def|class) {name}\b|{name}(?::.+)? = )")
        modules = (
            [each for each, text in texts.modules_with(distribution, name) if defines.search(text)]
            if distribution
            else []
        )
        found = (
            self.new.packages.find(f"{each}.{name}") for each in [_module_of(old), *modules][:_MAX_CANDIDATES]
        )
        same = (each for each in found if isinstance(each, ApiObject) and each.kind == old.kind)
        homes = (self.new.packages.public_name(each) for each in same if not each.deprecation)
        return min((each for each in homes if "._" not in each), key=len, default=None)

    def _of_parameter(self, callee: ApiObject, name: str) -> Advice:
        if not (old := self.counterpart(callee)):
            return Advice()
        for note in version_notes(self.new, callee, since=old.package.version):
            if _is_about(note, name):
                return Advice(one_line(note.text), note.version)
        call = self.before.call(old)
        said = (
            [each.deprecation.advice for each in call.deprecated_arguments if each.name == name]
            if call
            else []
        )
        said += (
            each.text
            for each in version_notes(self.old, old)
            if each.kind == "deprecated" and _is_about(each, name)
        )
        return (
            Advice(f"{old.package.version} says: {one_line(text)}")
            if (text := next(filter(None, said), ""))
            else Advice()
        )

    def _former(self, owner: Owner) -> Owner | None:
        if isinstance(owner, Instance):
            return (old := self.counterpart(owner.of)) and Instance(old, owner.is_exact)
        return self.counterpart(owner)


class _WithProof:
    """The new packages, whose answers about a missing name take the old ones into account."""

    def __init__(self, upgrade: ApiUpgrade) -> None:
        self._upgrade = upgrade
        self._packages = upgrade.new.packages

    def __getattr__(self, name: str) -> Any:
        return getattr(self._packages, name)

    def find(self, name: str) -> ApiObject | Missing | None:
        found = self._packages.find(name)
        if not isinstance(found, Missing):
            return found
        owner = Instance(found.owner, is_exact=True) if found.owner.kind == "class" else found.owner
        again = self.member(owner, found.name)
        return again if isinstance(again, Missing) and again.is_removed else found

    def member(self, owner: Owner, name: str, *, is_thorough: bool = True) -> ApiObject | Missing | None:
        found = self._packages.member(owner, name, is_thorough=is_thorough)
        return self._upgrade.with_proof(found, owner) if isinstance(found, Missing) else found


def version_notes(side: UpgradeSide, found: ApiObject, since: str = "") -> list[VersionNote]:
    """Those in its docstring, of the releases after `since`."""
    with suppress(NotFoundError):
        return [each for each in side.source.read(found.name).notes if Version(each.version) > Version(since)]
    return []


def _is_about(note: VersionNote, name: str) -> bool:
    return bool(re.search(rf"\b{re.escape(name)}\b", note.text))


def _module_of(found: ApiObject) -> str:
    return found.path.partition(":")[0]
