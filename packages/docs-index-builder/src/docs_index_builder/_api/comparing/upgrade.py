"""Answers a checker's questions about the step from one environment to another."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

from docs_index_core import Version
from docs_index_core.api import Advice, ApiObject, Instance, KeywordFate, Missing, Packages, ParameterChange

from . import advice, parameters, texts
from .sides import UpgradeSide, module_of

Owner = ApiObject | Instance
ReleaseNotes = Callable[[ApiObject, str, bool], Advice | None]
"""What the notes of an object's release and those before it say of one of its members or parameters."""

_NO_SUCH_NAME = "no_package_has_this_name"
_BINDS_ANY_NAME = re.compile(r"\b(?:[gs]etattr|globals|vars|exec|import_module)\(|import \*")
_MAX_CANDIDATES = 20
_MAX_ANSWERS = 10_000

Method = TypeVar("Method", bound=Callable[..., Any])


def _remembered(method: Method) -> Method:
    @wraps(method)
    def ask(self: "ApiUpgrade", *arguments: object) -> object:
        try:
            return self._answers[method, arguments]
        except KeyError:
            answer = self._answers[method, arguments] = method(self, *arguments)
            return answer

    return cast(Method, ask)


class ApiUpgrade:
    """Implements `docs_index_core.api.Upgrade`.

    What is slow to find out about this pair is kept in `folder` and `answers`, for the next one to use.
    """

    def __init__(
        self,
        old: UpgradeSide,
        new: UpgradeSide,
        folder: Path | None = None,
        notes: ReleaseNotes = lambda *_: None,
        answers: dict[object, Any] | None = None,
    ) -> None:
        self.old, self.new = old, new
        self.before = old.packages
        self.after = cast(Packages, _WithProof(self))
        self._notes = notes
        self._answers = {} if answers is None else answers
        if len(self._answers) > _MAX_ANSWERS:
            self._answers.clear()
        self._member_names = cache(lambda distribution: texts.member_names(distribution, folder))
        self._module_text = cache(UpgradeSide.module_text)

    @_remembered
    def counterpart(self, found: ApiObject) -> ApiObject | None:
        """What stood in its place before, unless its package stays as it is."""
        if not self._has_changed(found):
            return None
        old = self.old.find(found.name)
        if not isinstance(old, ApiObject):
            old = self.old.find(self.new.packages.public_name(found))
        if isinstance(old, Missing) and found.kind == "class":
            # A class that has moved is still known by its own name.
            namesakes = self.before.namesakes(old.owner, re.split(r"[.:]", found.path)[-1])
            old = namesakes[0] if [each.kind for each in namesakes] == ["class"] else None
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

    @_remembered
    def may_be_supplied(self, missing: Missing, owner: Owner) -> bool:
        """Whether the rest of the package could set it, or a subclass have it. This spares parsing it all."""
        name, is_inexact = missing.name, isinstance(owner, Instance) and not owner.is_exact
        if is_inexact and self.has_member(module_of(missing.owner).partition(".")[0], name):
            return True
        # Modules are often filled from tables of names. For a class, a string alone says too little.
        setter = "" if missing.owner.kind == "module" else r"setattr\([^)]*"
        sets = re.compile(rf"""(?<!self)\.{name} = |{setter}["']{name}["']""")
        return any(map(sets.search, self.new.texts_with(missing.owner, name).values()))

    @_remembered
    def _settles_doubt(self, missing: Missing, owner: Owner, old: ApiObject) -> bool:
        """A name often leaves a module's text for a `__getattr__` or for compiled code, and still works."""
        if missing.completeness == "getattr" and old.kind == "method":
            return True
        distribution, module = self.new.distribution(missing.owner), module_of(missing.owner)
        if not distribution or texts.is_compiled(distribution, module):
            return False
        text = self._module_text(self.new, missing.owner)
        if (texts.spells if missing.owner.kind == "class" else texts.mentions)(text, missing.name):
            return False
        if missing.completeness == "getattr":
            return True
        # An open class may have a base that we cannot read, whose member the old one only overrode.
        is_own = old.package.name == distribution.name and not texts.is_compiled(distribution, module_of(old))
        may_be_inherited = old.kind == "attribute" or missing.name.startswith("__") or not is_own
        if missing.owner.kind == "class" and may_be_inherited:
            return False
        old_owner = self._former(owner)
        was = old_owner and self.before.member(old_owner, _NO_SUCH_NAME, is_thorough=False)
        # Whatever may serve unknown names did not serve this one before.
        if isinstance(was, Missing) and was.completeness == "open":
            return True
        everywhere = self.new.texts_with(missing.owner, missing.name).values()
        return not _BINDS_ANY_NAME.search(text) and not any(
            texts.mentions(each, missing.name) for each in everywhere
        )

    @_remembered
    def fate_of_keyword(self, callee: ApiObject, receiver: Owner | None, name: str) -> KeywordFate:
        old, call = self.counterpart(callee), self.new.packages.call(callee, receiver)
        if not old or not call or name in parameters.taken_by(call):
            return "kept"
        was = self.before.call(old, Instance(old) if isinstance(receiver, Instance) else None)
        was_named = bool(was and name in parameters.taken_by(was))
        takes_any = any(each.kind == "**kwargs" for one in call.signatures for each in one.parameters)
        text = self._module_text(self.new, callee)
        if texts.spells(text, name):  # A decorator or the body may still look for it.
            return "kept"
        if was_named and not takes_any:
            return "doubtful" if texts.mentions(text, name) else "refused"
        if not (was_named or texts.looks_up(self._module_text(self.old, old), name)):
            return "kept"
        # What `**kwargs` takes is often passed on to another function of the package.
        was_deprecated = was and any(each.name == name for each in was.deprecated_arguments)
        is_handled = any(texts.takes(each, name) for each in self.new.texts_with(callee, name).values())
        return "doubtful" if was_deprecated or not is_handled else "kept"

    @_remembered
    def parameter_changes(self, callee: ApiObject, receiver: Owner | None) -> Sequence[ParameterChange]:
        if not (old := self.counterpart(callee)):
            return ()
        old_receiver = Instance(old) if isinstance(receiver, Instance) else None
        was, now = self.before.call(old, old_receiver), self.new.packages.call(callee, receiver)
        changes = list(parameters.changes(was, now)) if was and now else []
        return [self._by_docstring(callee, old, each) for each in changes]

    def _by_docstring(self, callee: ApiObject, old: ApiObject, change: ParameterChange) -> ParameterChange:
        """Where the two defaults' texts leave it open, the package may say that the meaning changed."""
        if change.kind != "default's text" or not all(map(parameters.is_plain, (change.old, change.new))):
            return change
        notes = self.new.version_notes(callee, change.name, since=old.package.version)
        is_said = any(each.kind == "changed" and "default" in each.text.lower() for each in notes)
        return replace(change, kind="default") if is_said else change

    @_remembered
    def has_member(self, module: str, name: str) -> bool:
        return any(name in self._member_names(each) for each in self.new.source.environment.sharing(module))

    @_remembered
    def removed_member(self, module: str, name: str) -> Missing | None:
        if self.before.package(module) == self.new.packages.package(module):
            return None
        having = [
            each for each in self.old.source.environment.sharing(module) if name in self._member_names(each)
        ]
        if not having or self.has_member(module, name):
            return None
        found: list[Missing] = []
        for class_name in list(texts.classes_with(having[0], name))[:_MAX_CANDIDATES]:
            old = self.old.find(class_name)
            public = self.before.public_name(old) if isinstance(old, ApiObject) else "._"
            if "._" not in public and isinstance(new := self.new.find(public), ApiObject):
                missing = self.after.member(Instance(new, is_exact=True), name, is_thorough=False)
                found += [missing] if isinstance(missing, Missing) and self.former_member(new, name) else []
        return min(found, key=lambda each: each.owner.name.count("."), default=None)

    def advice(self, subject: ApiObject, name: str, is_parameter: bool) -> Advice:
        said = self._from_source(subject, name, is_parameter)
        # Notes that were not there may have come since, so only what they said is kept.
        key = ("notes", subject, name, is_parameter)
        if noted := self._answers.get(key) or self._notes(subject, name, is_parameter):
            self._answers[key] = noted
        noted = noted or Advice()
        # "It is deprecated" is less use than what tells the replacement.
        text = max((each.text for each in (*said, noted)), key=lambda each: (Advice.tells(each), bool(each)))
        release = next(filter(None, (each.release for each in (*said, noted))), "")
        return Advice(text, release, noted.slug, noted.anchor)

    @_remembered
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
        return self.before.package(module_of(found)) not in (None, found.package)


class _WithProof:
    """The new packages, whose answers about a missing name take the old ones into account."""

    def __init__(self, upgrade: ApiUpgrade) -> None:
        self._upgrade = upgrade
        self._packages = upgrade.new.packages

    def __getattr__(self, name: str) -> Any:
        return getattr(self._packages, name)

    def find(self, name: str) -> ApiObject | Missing | None:
        if not isinstance(found := self._upgrade.new.find(name), Missing):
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
        if not is_thorough or (found.is_removed and not self._upgrade.may_be_supplied(found, owner)):
            return found
        found = self._packages.member(owner, name)
        return self._upgrade.with_proof(found, owner) if isinstance(found, Missing) else found
