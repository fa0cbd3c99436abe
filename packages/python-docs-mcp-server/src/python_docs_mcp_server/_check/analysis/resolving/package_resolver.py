"""Follows names into the installed packages, and records the uses that may give trouble."""

import ast
import re
from dataclasses import replace

from docs_index_core.api import ApiObject, Instance, Missing, Packages
from docs_index_core.history import spelt_like

from .. import guards
from ..flow import Flow
from ..records.observations import PackageCall
from ..records.uses import (
    DeprecatedInPackage,
    Failure,
    MissingFromPackage,
)
from ..records.values import MAX_NAME, PackageValue, StdlibValue, UserValue, Value
from ..records.versions import NO_VERSIONS, is_as_installed
from . import proof
from .overloads import chosen_result
from .package_arguments import PackageArguments
from .stdlib_resolver import StdlibResolver

_MIN_MEMBERS_OF_DECLARED = 10
"""A class with fewer is often only a mark for a framework, such as pydantic's `EmailStr` on a plain `str`."""
# With `axes_class=` or `projection=`, a factory gives a class from anywhere.
_CLASS_KEYWORD = re.compile(r"(^|_)(class|cls|klass|factory)_?$|Class$|^projection$|^subplot_kw$")
_NEARLY_EQUAL = 0.97


class PackageResolver:
    def __init__(self, flow: Flow, packages: Packages, stdlib: StdlibResolver) -> None:
        self._flow = flow
        self._stdlib = stdlib
        self.packages = packages
        self.arguments = PackageArguments(flow, packages)
        self._imported: dict[str, ApiObject] = {}

    def module(self, node: ast.AST, name: str) -> Value:
        """Imports `name`, one package after the other, as Python does."""
        parts = name.split(".") if len(name) <= MAX_NAME else []
        value = None
        for end in range(1, len(parts) + 1):
            found = self.packages.module(".".join(parts[:end]))
            if isinstance(found, Missing):
                self._missing(node, PackageValue(found.owner), found, "ModuleNotFoundError")
            if not isinstance(found, ApiObject):
                return None
            if end == 1:
                self._imported[found.name] = found
            value = self._value_of(node, found, None)
        return value

    def top_level_module(self, name: str, *, is_guessed: bool = False) -> Value:
        found = self.packages.module(name)
        return PackageValue(found, is_guessed=is_guessed) if isinstance(found, ApiObject) else None

    def member(
        self, node: ast.AST, owner: PackageValue, name: str, failure: Failure, *, is_called: bool
    ) -> Value:
        found = self._look_up(owner, name)
        if isinstance(found, StdlibValue):
            return self._stdlib.member(node, found, name, failure)
        if isinstance(found, Missing):
            self._missing(node, owner, found, failure, is_called=is_called)
        value = self._value_of(node, found, owner) if isinstance(found, ApiObject) else None
        if owner.definition.kind != "module" or "version" not in name.lower():
            return value
        if name == "__version__":
            return guards.package_version(owner.definition.package.version)
        # `VERSION` is a text in one package and a tuple in the next.
        return guards.ANY_PACKAGES if isinstance(found, ApiObject) and found.kind == "attribute" else value

    def inherited(self, node: ast.AST, owner: UserValue, name: str, *, is_called: bool) -> Value:
        """A member that the code's own class does not define."""
        present: list[tuple[PackageValue, ApiObject | StdlibValue]] = []
        lacking: list[tuple[PackageValue, Missing]] = []
        for base in owner.of.foreign_bases:
            if isinstance(base, StdlibValue) and not self._flow.stdlib.may_have(base.name, name):
                continue
            found = None
            if isinstance(base, PackageValue) and base.definition.kind == "class" and not base.is_guessed:
                target = Instance(base.definition, is_exact=True) if owner.is_instance else base.definition
                # What follows a mixin in the order of classes is up to those who mix it in.
                is_in_doubt = owner.is_super and "Mixin" in owner.of.node.name
                base = PackageValue(target, subclass=owner, is_declared=is_in_doubt)
                found = self._look_up(base, name)
                if isinstance(found, Missing):
                    lacking.append((base, found))
                elif found:
                    present.append((base, found))
            # A base that we know nothing of hides those after it.
            if found is None and not present:
                return None
        if not present:
            if is_called and lacking and owner.of.is_plain and not self._flow.sets_any_attribute:
                self._missing_from_subclass(node, owner, lacking)
            return None
        # Where two bases differ in it, only Python's full order of classes would tell which counts.
        if len({found.path if isinstance(found, ApiObject) else "" for _, found in present}) > 1:
            return None
        return self.member(node, present[0][0], name, "AttributeError", is_called=is_called)

    def _look_up(self, owner: PackageValue, name: str) -> ApiObject | StdlibValue | Missing | None:
        """The member, or else the standard class that it is inherited from. None if that is unknown."""
        if owner.definition.kind not in ("module", "class") or len(owner.definition.name) > MAX_NAME:
            return None
        found = self.packages.member(owner.target, name, is_thorough=False)
        if not isinstance(found, Missing):
            return found
        bases = [base.removeprefix("builtins.") for base in found.foreign_bases]
        for base in bases:
            if self._flow.stdlib.lookup(f"{base}.{name}"):
                return StdlibValue(base, is_exact=False, is_open=True)
        return None if any(self._flow.stdlib.may_have(base, name) for base in bases) else found

    def _value_of(self, node: ast.AST, found: ApiObject, owner: PackageValue | None) -> Value:
        """Reports a name that warns when it is merely read, and gives its value."""
        is_held = found.kind in ("property", "attribute")
        name = found.name.rpartition(".")[2]
        if found.deprecation and (is_held or found.kind == "module" or found.deprecation.when == "accessed"):
            self._warn(node, DeprecatedInPackage(found, found.deprecation))
            found = replace(found, deprecation=None)
        if owner is None:
            return PackageValue(found)
        value = PackageValue(found, owner.target, owner.subclass, owner.is_declared, owner.is_guessed)
        if not is_held:
            return value
        # What the code assigns to an attribute need not be of the class that the package gives it.
        held = None if self._flow.attribute_assignments[name] else self.packages.value(found, owner.target)
        if held is None:
            return value
        # A subclass gives such an attribute what it likes, and a module's may be a proxy: `current_app`.
        is_placeholder = found.kind == "attribute" and (owner.subclass or owner.definition.kind == "module")
        value.is_declared |= bool(is_placeholder) and not held.is_exact
        instance = self._instance(held, value)
        return replace(instance, is_shared=True) if isinstance(instance, PackageValue) else instance

    def _warn(self, node: ast.AST, problem: DeprecatedInPackage) -> None:
        self._flow.record_in_package(self._flow.use(node, problem.found.name, problem), "Warning")

    def _missing(
        self,
        node: ast.AST,
        owner: PackageValue,
        missing: Missing,
        failure: Failure,
        *,
        is_called: bool = False,
        excuse: str = "",
    ) -> None:
        if not (
            is_as_installed(self._flow.reachable)
            and proof.is_worth_reporting(owner, missing, is_called=is_called)
        ):
            return
        # Being sure can take reading the whole package, so it is left until something is to be reported.
        again = (
            missing if failure == "ModuleNotFoundError" else self.packages.member(owner.target, missing.name)
        )
        if not (isinstance(again, Missing) and proof.is_worth_reporting(owner, again, is_called=is_called)):
            return
        if self._is_mere_mark(owner) or self._is_extended(owner, again):
            return
        use = self._flow.use(
            node, f"{again.owner.name}.{again.name}", MissingFromPackage(again, owner.target)
        )
        proof.note_doubts(use, owner, again.name, is_called=is_called)
        use.excuse = "" if proof.is_settled(again) else excuse or use.excuse
        self._flow.record_in_package(use, failure)

    def _missing_from_subclass(
        self, node: ast.AST, owner: UserValue, lacking: list[tuple[PackageValue, Missing]]
    ) -> None:
        """For a method that is called, and that no base of the code's own class has."""
        answers = (self.packages.member(base.target, missing.name) for base, missing in lacking)
        if any(each.completeness == "open" for _, each in lacking) or not all(
            isinstance(each, Missing) and each.completeness != "open" for each in answers
        ):
            return None
        for base, missing in lacking:
            # `self` may be of a further subclass that has it, but hardly under so nearly a base's name.
            names = self.packages.member_names(base.target)
            if proof.is_settled(missing) or spelt_like(missing.name, names, _NEARLY_EQUAL):
                return self._missing(node, base, missing, "AttributeError", is_called=True)
        excuse = "" if owner.is_exact or owner.is_super else "A subclass outside the project may define it."
        return self._missing(node, *lacking[-1], "AttributeError", is_called=True, excuse=excuse)

    def call(self, node: ast.Call, function: PackageValue) -> Value:
        """Checks the arguments of a call, and gives its result."""
        if isinstance(function.target, Instance):
            method = self.packages.member(function.target, "__call__", is_thorough=False)
            if not isinstance(method, ApiObject):
                return None
            function = replace(function, target=method, receiver=function.target)
        callee = function.definition
        self.warn_of_call(node.func, function)
        if self._flow.options.records_all:
            self._flow.seen.package_calls.append(PackageCall(node, function, self._flow.guard))
        self.arguments.check(node, function)
        # Finding out what a function returns can take reading many more modules.
        is_needed = callee.kind == "class" or node is not self._flow.unused
        result = self.result(node, function) if is_needed else None
        if isinstance(result, PackageValue | StdlibValue) and callee.kind != "class" and _chooses_class(node):
            return replace(result, is_guessed=True) if isinstance(result, PackageValue) else None
        return self._as_given(node, callee, result) if isinstance(result, PackageValue) else result

    def _as_given(self, node: ast.Call, callee: ApiObject, result: PackageValue) -> PackageValue:
        """`pd.concat(frames)` and `np.cumsum(a)` give whatever kind of table or array they are given."""
        if callee.kind != "function" or not node.args:
            return result
        given = self._flow.seen.values.get(node.args[0])
        if isinstance(given, PackageValue) and given.definition.package == result.definition.package:
            return replace(result, is_guessed=result.is_guessed or given.is_guessed)
        overloads = self.packages.overloads(callee, None)
        firsts = " ".join(each.annotation for signature, _ in overloads for each in signature.parameters[:1])
        # Another library's array, such as a `Series`, has members of its own; a table's subclass seldom does.
        if "Array" in firsts and not isinstance(given, StdlibValue):
            return replace(result, is_guessed=True)
        is_kept = "Array" in firsts or result.definition.name.rpartition(".")[2] in firsts
        return replace(result, is_declared=True) if is_kept else result

    def warn_of_call(self, node: ast.AST, function: PackageValue) -> None:
        """For a call, and for a use as a decorator or a base class."""
        callee = function.target
        if isinstance(callee, ApiObject) and callee.deprecation:
            self._warn(node, DeprecatedInPackage(callee, callee.deprecation))

    def result(
        self, node: ast.Call | None, function: PackageValue, *, awaited: bool = False, entered: bool = False
    ) -> Value:
        callee, receiver = function.definition, function.receiver
        overloads = self.packages.overloads(callee, receiver) if node else ()
        result = node and chosen_result(overloads, node, self._flow.seen.describe)
        result = result or self.packages.result(callee, receiver, awaited=awaited, entered=entered)
        if isinstance(result, ApiObject):
            # It is said to give that class, and may give a subclass.
            return PackageValue(result, is_guessed=True)
        if isinstance(result, tuple):
            parts = tuple(part and PackageValue(part) for part in result)
            return StdlibValue("tuple", is_instance=True, is_exact=False, exists=NO_VERSIONS, parts=parts)
        return result and self._instance(result, function)

    def special_method(self, owner: PackageValue, name: str) -> Value:
        """What a method that Python calls, such as `__enter__`, gives."""
        method = self.packages.member(owner.target, name, is_thorough=False)
        if not isinstance(method, ApiObject):
            return None
        bound = replace(owner, target=method, receiver=owner.target)
        return self.result(None, bound, awaited=name == "__aenter__")

    def item(self, node: ast.Subscript, owner: PackageValue) -> Value:
        """What `owner[key]` gives."""
        if not isinstance(owner.target, Instance):
            return None
        method = self.packages.member(owner.target, "__getitem__", is_thorough=False)
        if not isinstance(method, ApiObject):
            return None
        return self.result(
            ast.Call(node, [node.slice], []), replace(owner, target=method, receiver=owner.target)
        )

    def declared(self, class_: PackageValue) -> Value:
        target = class_.target
        if not isinstance(target, ApiObject) or target.kind != "class":
            return None
        # In a class body, an annotation with a descriptor's class does not say what instances hold.
        if isinstance(self.packages.member(target, "__get__", is_thorough=False), ApiObject):
            return None
        return PackageValue(Instance(target), is_declared=True)

    def probed(self, owner: PackageValue | None, name: str) -> Value:
        """Whether `owner` has the member `name`; with no owner, whether there is such a module."""
        found = self._look_up(owner, name) if owner else self.packages.module(name)
        if isinstance(found, ApiObject):
            return guards.TRUE_AS_INSTALLED
        is_in_doubt = owner and not (isinstance(found, Missing) and found.completeness == "complete")
        return guards.ANY_PACKAGES if is_in_doubt else guards.TRUE_AS_INSTALLED.negated()

    def _instance(self, instance: Instance, source: PackageValue) -> Value:
        """Through the code's own subclass, what a method says is of its class is of that subclass."""
        if source.subclass and source.receiver:
            receiver = PackageValue(source.receiver).definition
            if instance.of.path == receiver.path:
                return UserValue(source.subclass.of, is_instance=True, is_exact=False)
        return PackageValue(instance, is_declared=source.is_declared, is_guessed=source.is_guessed)

    def _is_mere_mark(self, owner: PackageValue) -> bool:
        return owner.is_declared and len(self.packages.member_names(owner.target)) < _MIN_MEMBERS_OF_DECLARED

    def _is_extended(self, owner: PackageValue, missing: Missing) -> bool:
        """What pandas calls a `DataFrame` may be a `GeoDataFrame`, if the code imports geopandas too."""
        if not isinstance(owner.target, Instance) or owner.target.is_exact:
            return False
        class_name = missing.owner.name.rpartition(".")[2]
        others = (module for module in self._imported.values() if module.package != missing.owner.package)
        return any(
            isinstance(self.packages.find(f"{module.name}.{name}.{missing.name}"), ApiObject)
            for module in others
            for name in self.packages.member_names(module)
            if name.endswith(class_name) and name != class_name
        )


def _chooses_class(call: ast.Call) -> bool:
    return any(keyword.arg and _CLASS_KEYWORD.search(keyword.arg) for keyword in call.keywords)
