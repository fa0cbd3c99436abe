"""Follows names into the standard library, and records the uses that may give trouble."""

import ast
from collections.abc import Container

from . import guards
from .flow import Failure, Flow, Located, Use, position_of
from .stdlib import ALL_VERSIONS, KNOWN_PLATFORM, Availability, VersionSet
from .values import StdlibValue, SystemInfo, UserClass, Value

_MAX_BASE_CLASSES = 20

# A value that is declared as one of these is rarely of a subclass with members of its own.
_PLAIN_CLASSES = frozenset({
    "str", "bytes", "bytearray", "int", "float", "list", "dict", "set", "frozenset",
    "pathlib.Path", "datetime.datetime", "datetime.timedelta", "re.Pattern", "re.Match",
})  # fmt: skip
# Calling one of these gives a class or a proxy, and naming one in an annotation says nothing of members.
_NOT_EVIDENT = (
    "type",
    "super",
    "object",
    "enum.",
    "typing.",
    "abc.",
    "weakref.",
    "unittest.mock.",
)

_TOP_LEVEL = StdlibValue("builtins")


def instance_of(name: str, *, is_exact: bool, exists: VersionSet = ALL_VERSIONS) -> StdlibValue | None:
    if any(name == item or (item[-1] == "." and name.startswith(item)) for item in _NOT_EVIDENT):
        return None
    has_no_others = is_exact or name in _PLAIN_CLASSES
    return StdlibValue(
        name, True, is_exact, exists | KNOWN_PLATFORM if has_no_others else exists & ~KNOWN_PLATFORM
    )


def holder_of(owner: Value, name: str) -> Value:
    """The class of the code's own that defines `name`, or else the library's class that it derives from."""
    for _ in range(_MAX_BASE_CLASSES):
        if not isinstance(owner, UserClass) or name in owner.members:
            return owner
        owner = owner.base
    return None


def _is_public(name: str) -> bool:
    """Private modules differ between builds, so what we never saw in one may still exist."""
    return name.startswith("__future__.") or "._" not in f".{name}"


class Resolver:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self._library = flow.library
        self._traits = guards.traits(flow.library)
        self._star_imports: list[Value] = []
        self.narrowed_attributes: set[str] = set()
        """Those whose class the code has tested, and whose declaration may so be too wide."""

    def module(self, node: Located, name: str, local_modules: Container[str]) -> Value:
        """Imports `name`, one package after the other, as Python does."""
        top, *rest = name.split(".")
        fact = self._library.fact(top) if top else None
        if fact is None or fact.symbol.kind != "module" or top in local_modules:
            if attempt := self._flow.attempt_for("ModuleNotFoundError"):
                attempt.imports_other = True
            return None
        # What is wrong with a package is said of the module that was asked for.
        if rest and (whole := self._library.fact(name)):
            return self._use(node, name, whole, _TOP_LEVEL, "ModuleNotFoundError")
        value = self._use(node, top, fact, _TOP_LEVEL, "ModuleNotFoundError")
        for part in rest:
            value = self.member(node, value, part, "ModuleNotFoundError")
        return value

    def package_of(self, module: Value) -> Value:
        """What `import a.b` binds to `a`."""
        if not isinstance(module, StdlibValue):
            return None
        package = module.name.partition(".")[0]
        fact = self._library.fact(package)
        return StdlibValue(package, exists=~fact.absent, deprecated=fact.deprecated) if fact else None

    @property
    def has_star_imports(self) -> bool:
        return bool(self._star_imports)

    def import_all(self, module: Value) -> None:
        self._star_imports.append(module)
        # One that we know nothing of hides the earlier ones, and a repeat adds nothing.
        self._star_imports = list(dict.fromkeys(self._star_imports)) if module else [None]

    def unbound(self, node: ast.Name) -> Value:
        """A name that no scope has: one from a star import, a built-in, or a snippet's unimported module."""
        name = node.id
        for module in reversed(self._star_imports):
            if not isinstance(module, StdlibValue):
                return None
            if self._library.fact(f"{module.name}.{name}"):
                # Whether it hides a built-in of the same name depends on the module's `__all__`.
                return None if self._library.fact(name) else self.member(node, module, name, "NameError")
        fact = self._library.fact(name)
        if fact is None:
            return None
        if fact.symbol.kind == "module":
            # It may as well be a variable called `queue` or `code`, so unknown members are let through.
            return (
                StdlibValue(name, is_exact=False, exists=~KNOWN_PLATFORM) if self._flow.is_snippet else None
            )
        return self._use(node, name, fact, _TOP_LEVEL, "NameError", unless=name)

    def member(self, node: Located, owner: Value, name: str, how: Failure) -> Value:
        if isinstance(owner, SystemInfo):
            return guards.derived(owner, lambda sample: getattr(sample, name))
        owner = holder_of(owner, name)
        if isinstance(owner, UserClass):
            return None if name in self.narrowed_attributes else owner.members[name]
        if not isinstance(owner, StdlibValue) or (name[0] == "_" and not owner.is_exact):
            return None
        qualified = name if owner.name == "builtins" else f"{owner.name}.{name}"
        if qualified in self._traits:
            return self._traits[qualified]
        fact = self._library.fact(qualified)
        # A snippet without its imports may mean the class that is named as its module is: `datetime.now`.
        if not fact and not owner.is_exact and self._library.fact(inner := f"{owner.name}.{qualified}"):
            qualified, fact = inner, self._library.fact(inner)
        is_overridable = not owner.is_exact or (owner.is_instance and fact is None)
        unless = f".{name}" if is_overridable else qualified
        if fact:
            value = self._use(node, qualified, fact, owner, how, unless)
            return None if name in self.narrowed_attributes and fact.symbol.kind == "attribute" else value
        reach = self._flow.reach & owner.exists
        if (
            reach & KNOWN_PLATFORM
            and _is_public(qualified)
            and self._library.history.never_existed(qualified)
        ):
            excuse = self._flow.excuse
            self._flow.record(
                Use(position_of(node), qualified, None, how, reach, unless=unless, excuse=excuse)
            )
        elif attempt := self._flow.attempt_for(how):
            attempt.probes_library = True
        return None

    def called(self, function: StdlibValue, keywords: list[ast.keyword]) -> Value:
        """Checks the keywords of a call, and gives its result."""
        flow = self._flow
        fact = None if function.is_instance else self._library.fact(function.name)
        if fact is None:
            return None
        for keyword in keywords:
            passed = keyword.arg and self._library.fact(function.name, keyword.arg)
            reach = flow.reach & function.exists
            # A keyword that no version takes may belong to a subclass or to another platform.
            if (
                passed
                and passed.is_notable
                and (passed.life.present or (reach & KNOWN_PLATFORM and _is_public(function.name)))
            ):
                use = Use(
                    position_of(keyword),
                    function.name,
                    passed,
                    "TypeError",
                    reach,
                    keyword.arg,
                    warned=function.deprecated,
                    unless=function.name if function.is_exact else f".{function.name.rpartition('.')[2]}",
                    excuse=flow.excuse,
                )
                flow.record(use)
        if fact.symbol.kind == "class":
            return instance_of(function.name, is_exact=True, exists=function.exists)
        returns = fact.symbol.returns
        return instance_of(returns, is_exact=False, exists=function.exists) if returns else None

    def subscripted(self, node: ast.Subscript, class_: StdlibValue) -> Value:
        """`list[int]` is still `list`, while `Color["RED"]` is no class."""
        fact = self._library.fact(f"{class_.name}.__class_getitem__")
        # The forms of `typing` have been subscripted by other means.
        if fact and not fact.life.removed and not class_.name.startswith("typing."):
            self.member(node, class_, "__class_getitem__", "TypeError")
        return class_ if fact else None

    def result_of(self, value: Value, method: str) -> Value:
        """What a special method, such as `__enter__`, gives."""
        fact = (
            isinstance(value, StdlibValue)
            and value.is_instance
            and self._library.fact(f"{value.name}.{method}")
        )
        if not (isinstance(value, StdlibValue) and fact and fact.symbol.returns):
            return None
        returns = fact.symbol.returns
        return value if returns == value.name else instance_of(returns, is_exact=False, exists=value.exists)

    def declared(self, class_: Value) -> Value:
        """A value that is said to be of `class_`."""
        if isinstance(class_, StdlibValue) and not class_.is_instance:
            fact = self._library.fact(class_.name)
            if fact and fact.symbol.kind == "class":
                return instance_of(class_.name, is_exact=False, exists=class_.exists)
        return class_ if isinstance(class_, UserClass) else None

    def _use(
        self,
        node: Located,
        name: str,
        fact: Availability,
        owner: StdlibValue,
        how: Failure,
        unless: str = "",
    ) -> Value:
        flow = self._flow
        if flow.attempts and (attempt := flow.attempt_for(how)):
            attempt.probes_library = True
        if fact.is_notable:
            reach = flow.reach & owner.exists
            class_ = self._library.fact(owner.name) if owner.is_instance else None
            warned = class_.deprecated if class_ else owner.deprecated
            flow.record(Use(position_of(node), name, fact, how, reach, None, warned, unless, flow.excuse))
        symbol, exists = fact.symbol, owner.exists & ~fact.absent
        if symbol.kind in ("attribute", "data") and symbol.returns:
            return instance_of(symbol.returns, is_exact=False, exists=exists)
        if symbol.kind == "method":
            return StdlibValue(name, False, owner.is_exact, exists, fact.deprecated)
        return StdlibValue(name, False, True, exists | KNOWN_PLATFORM, fact.deprecated)
