"""Follows names into the standard library, and records the uses that may give trouble."""

import ast
from dataclasses import replace

from .. import guards
from ..flow import Flow
from ..records.arguments import Mismatch, bind_arguments
from ..records.stdlib import Availability
from ..records.uses import ONLY_DECLARED, Failure, NeverExisted, Suppliers, Use, WrongArguments, position_of
from ..records.values import MAX_NAME, StdlibValue, Value
from ..records.versions import ALL_VERSIONS, KNOWN_PLATFORM, VersionSet

# A value that is declared as one of these is rarely of a subclass with members of its own.
_PLAIN_CLASSES = frozenset({
    "str", "bytes", "bytearray", "int", "float", "list", "dict", "set", "frozenset",
    "pathlib.Path", "datetime.datetime", "datetime.timedelta", "re.Pattern", "re.Match",
})  # fmt: skip
# Calling one of these gives a class or a proxy, and naming one in an annotation says nothing of members.
_OPAQUE_CLASSES = ("type", "super", "object")
_OPAQUE_MODULES = ("enum.", "typing.", "abc.", "weakref.", "unittest.mock.")
_TYPE_PARAMETERS = ("typing.TypeVar", "typing.ParamSpec", "typing.TypeVarTuple")
# Python 2's built-ins that a snippet is more likely to have bound in the part that we do not see.
_EVERYDAY_WORDS = ("apply", "buffer", "cmp", "coerce", "file", "intern", "long", "reduce", "reload")
# Where an encoding's name stands when it is given by position.
_ENCODING_PLACES = {
    **dict.fromkeys(("str.encode", "bytes.decode", "bytearray.decode", "pathlib.Path.read_text"), 0),
    **dict.fromkeys(("codecs.lookup", "codecs.getreader", "codecs.getwriter"), 0),
    **dict.fromkeys(("str", "bytes", "bytearray", "codecs.encode", "codecs.decode", "io.TextIOWrapper"), 1),
    "codecs.open": 2,
    "open": 3,
}

_TOP_LEVEL = StdlibValue("builtins")
_SOME_ITERABLE = StdlibValue("collections.abc.Iterable", is_instance=True, is_exact=False, is_open=True)


def instance_of(name: str, *, is_exact: bool, exists: VersionSet = ALL_VERSIONS) -> StdlibValue | None:
    if name in _OPAQUE_CLASSES or (name.startswith(_OPAQUE_MODULES) and name not in _TYPE_PARAMETERS):
        return None
    is_open = not is_exact and name not in _PLAIN_CLASSES
    return StdlibValue(name, is_instance=True, is_exact=is_exact, is_open=is_open, exists=exists)


def _is_public(name: str) -> bool:
    """Private modules differ between builds, so what we never saw in one may still exist."""
    return name.startswith("__future__.") or "._" not in f".{name}"


class StdlibResolver:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self._stdlib = flow.stdlib
        self._system_names = guards.system_names(flow.stdlib.versions)

    def module(self, node: ast.AST, name: str) -> Value:
        """Imports `name`, one package after the other, as Python does."""
        # What is wrong with a package is said of the module that was asked for.
        if whole := self._stdlib.lookup(name):
            return self._use(node, name, whole, _TOP_LEVEL, "ModuleNotFoundError")
        if len(name) > MAX_NAME:
            return None
        package, _, last = name.rpartition(".")
        owner = self.module(node, package)
        return (
            self.member(node, owner, last, "ModuleNotFoundError") if isinstance(owner, StdlibValue) else None
        )

    def top_level_module(self, name: str) -> Value:
        """What `import a.b` binds to `a`."""
        found = self._stdlib.lookup(name)
        return found and StdlibValue(name, exists=~found.absent, deprecated=found.deprecated)

    def builtin(self, node: ast.Name) -> Value:
        """A name that no scope has: a built-in, or a module that a snippet does not import."""
        name, is_snippet = node.id, self._flow.options.is_snippet
        found = self._stdlib.lookup(name)
        if found is None or (is_snippet and name in _EVERYDAY_WORDS):
            return None
        if found.symbol.kind == "module":
            if found.is_python2:
                return None
            # It may as well be a variable called `queue` or `code`, so unknown members are let through.
            return StdlibValue(name, is_exact=False, is_open=True) if is_snippet else None
        return self._use(node, name, found, _TOP_LEVEL, "NameError", unless=name)

    def member(self, node: ast.AST, owner: StdlibValue, name: str, failure: Failure) -> Value:
        if name[0] == "_" and not owner.is_exact:
            return None
        qualified = name if owner.name == "builtins" else f"{owner.name}.{name}"
        if qualified in self._system_names:
            return self._system_names[qualified]
        found = self._stdlib.lookup(qualified)
        # A snippet without its imports may mean the class that is named as its module is: `datetime.now`.
        if not found and not owner.is_exact and (inner := self._stdlib.lookup(f"{owner.name}.{qualified}")):
            qualified, found = f"{owner.name}.{qualified}", inner
        is_overridable = not owner.is_exact or (owner.is_instance and found is None)
        unless = f".{name}" if is_overridable else qualified
        if found:
            return self._use(node, qualified, found, owner, failure, unless)
        if (
            self._knows_all_of(owner)
            and _is_public(qualified)
            and self._stdlib.history.never_existed(qualified)
        ):
            reachable = self._flow.reachable & owner.exists
            use = Use(position_of(node), qualified, NeverExisted(), reachable, unless=(unless,))
            if owner.is_declared:
                use.excuse, use.suppliers = ONLY_DECLARED, Suppliers.ANY_CLASS
            elif owner.is_instance:
                use.suppliers = Suppliers.ANY_ASSIGNMENT
            self._flow.record(use, failure, ALL_VERSIONS)
        elif block := self._flow.block_expecting(failure):
            block.probes_stdlib = True
        return None

    def call(self, node: ast.Call, function: StdlibValue, *, is_bound: bool) -> Value:
        """Checks the arguments of a call, and gives its result. `is_bound`: it is made on an instance."""
        found = None if function.is_instance else self._stdlib.lookup(function.name)
        if found is None:
            return None
        for keyword in node.keywords:
            self._keyword(keyword, function)
        if found.signatures:
            self._arguments(node, function, found, is_bound=is_bound)
        if node.keywords or function.name in _ENCODING_PLACES:
            self._encoding(node, found)
        symbol, exists = found.symbol, function.exists
        if symbol.kind == "class":
            return instance_of(function.name, is_exact=True, exists=exists)
        result = instance_of(symbol.returns, is_exact=False, exists=exists) if symbol.returns else None
        if symbol.yields:
            item = instance_of(symbol.yields, is_exact=False, exists=exists)
            return iterable_of(item, like=result)
        return result

    def item_of(self, node: ast.AST, iterable: StdlibValue) -> Value:
        """What a loop over it gives."""
        # Python iterates by index over what has no `__iter__`.
        indexing = self._stdlib.lookup(f"{iterable.name}.__getitem__")
        if indexing is None:
            self.special_method(node, iterable, "__iter__")
        elif indexing.absent:
            self.special_method(node, replace(iterable, exists=iterable.exists & indexing.absent), "__iter__")
        found = self._stdlib.lookup(iterable.name)
        if iterable.item or not (found and found.symbol.yields):
            return lenient(iterable.item)
        return instance_of(found.symbol.yields, is_exact=False, exists=iterable.exists)

    def entered_by(self, function: StdlibValue) -> Value:
        """What `with function() as target` binds, if that is known of the function itself."""
        found = self._stdlib.lookup(function.name)
        enters = found and found.symbol.enters
        return instance_of(enters, is_exact=False, exists=function.exists) if enters else None

    def hashed(self, node: ast.AST, value: StdlibValue) -> None:
        if found := self._stdlib.hashing(value.name):
            self._use(node, f"{value.name}.__hash__", found, value, "TypeError", ".__hash__()")

    def special_method(self, node: ast.AST, owner: StdlibValue, method: str) -> Value:
        """Checks a method that Python itself calls, such as `__enter__`, and gives its result."""
        name = f"{owner.name}.{method}"
        if not (found := self._stdlib.lookup(name)):
            return None
        if found.life.present:
            self._use(node, name, found, owner, "TypeError", f".{method}()")
        returns = found.symbol.returns
        if returns == owner.name:
            return owner
        return instance_of(returns, is_exact=False, exists=owner.exists) if returns else None

    def subscripted(self, node: ast.Subscript, owner: StdlibValue) -> Value:
        if not owner.is_instance:
            return self._generic_class(node, owner)
        self.special_method(node, owner, "__getitem__")
        is_one_item = owner.name in ("list", "tuple") and isinstance(node.slice, ast.Constant)
        return lenient(owner.item) if is_one_item else None

    def _generic_class(self, node: ast.Subscript, class_: StdlibValue) -> Value:
        """`list[int]` is still `list`, while `Color["RED"]` is no class."""
        found = self._stdlib.lookup(f"{class_.name}.__class_getitem__")
        # The forms of `typing` have been subscripted by other means.
        if found and not found.life.removed and not class_.name.startswith("typing."):
            self.member(node, class_, "__class_getitem__", "TypeError")
        return class_ if found else None

    def declared(self, class_: StdlibValue) -> StdlibValue | None:
        found = self._stdlib.lookup(class_.name)
        if class_.is_instance or not found or found.symbol.kind != "class":
            return None
        instance = instance_of(class_.name, is_exact=False, exists=class_.exists)
        return instance and replace(instance, is_declared=True)

    def _keyword(self, keyword: ast.keyword, function: StdlibValue) -> None:
        passed = keyword.arg and self._stdlib.lookup(function.name, keyword.arg)
        if not passed or not passed.is_notable:
            return
        reachable = self._flow.reachable & function.exists
        # A keyword that no version takes may belong to a subclass or to another platform.
        if passed.life.present or (self._knows_all_of(function) and _is_public(function.name)):
            use = Use(position_of(keyword), function.name, passed, reachable, function.deprecated)
            use.unless = (_replaced_by(function),)
            self._flow.record(use, "TypeError", passed.absent)

    def _arguments(
        self, node: ast.Call, function: StdlibValue, found: Availability, *, is_bound: bool
    ) -> None:
        """Finds the calls that some versions accept and others do not."""
        # Through its class a method is given `self`, which signatures leave out, unless it is a class method.
        readings = [node]
        if found.symbol.kind == "method" and not is_bound:
            readings.append(ast.Call(node.func, node.args[1:], node.keywords))
        mismatches: dict[str, Mismatch] = {}
        for versions, signature in found.signatures:
            first, *others = (bind_arguments(signature, call) for call in readings)
            if isinstance(first, Mismatch) and all(isinstance(each, Mismatch) for each in others):
                mismatches |= dict.fromkeys(self._stdlib.versions_in(versions), first)
        if found.life.present <= mismatches.keys():
            return
        # A keyword that a version does not take has been reported as such.
        mismatches = {
            version: mismatch
            for version, mismatch in mismatches.items()
            if mismatch.kind not in ("unknown keyword", "positional-only")
        }
        if mismatches:
            reachable = self._flow.reachable & function.exists
            use = Use(position_of(node), function.name, WrongArguments(found.symbol, mismatches), reachable)
            use.unless = (_replaced_by(function),)
            self._flow.record(use, "TypeError", self._stdlib.where(mismatches.__contains__))

    def _encoding(self, node: ast.Call, found: Availability) -> None:
        place = _ENCODING_PLACES.get(found.symbol.name)
        given = [keyword.value for keyword in node.keywords if keyword.arg == "encoding"]
        for argument in given or ([] if place is None else node.args[place : place + 1]):
            name = self._flow.seen.literal(argument)
            if isinstance(name, str) and (encoding := self._stdlib.encoding(name)) and encoding.is_notable:
                use = Use(position_of(argument), f"the encoding {name}", encoding, self._flow.reachable)
                self._flow.record(use, "LookupError", encoding.absent)

    def _use(
        self,
        node: ast.AST,
        name: str,
        found: Availability,
        owner: StdlibValue,
        failure: Failure,
        unless: str = "",
    ) -> Value:
        flow = self._flow
        if flow.try_blocks and (block := flow.block_expecting(failure)):
            block.probes_stdlib = True
        reachable = flow.reachable & owner.exists
        # Code for platforms that we do not know includes the fallbacks for Python 2.
        if found.is_notable and (self._knows_all_of(owner) or not found.is_python2):
            class_ = self._stdlib.lookup(owner.name) if owner.is_instance else None
            warned = class_.deprecated if class_ else owner.deprecated
            use = Use(position_of(node), name, found, reachable, warned, (unless,))
            if found.is_python2 and flow.supports_python2:
                use.excuse = "The file has code for Python 2, and this may be part of it."
            flow.record(use, failure, found.absent)
        if found.absent & ~owner.exists:
            flow.seen.members_of_absent[owner.name][name] = found.symbol
        symbol, exists = found.symbol, owner.exists & ~found.absent
        if symbol.kind in ("attribute", "data") and symbol.returns:
            held = instance_of(symbol.returns, is_exact=False, exists=exists)
            if held:
                held.held_by = name
                return held
        value = StdlibValue(name, exists=exists, deprecated=found.deprecated)
        if symbol.kind == "method":
            value.is_exact, value.is_open = owner.is_exact, owner.is_open
        return value

    def _knows_all_of(self, value: StdlibValue) -> bool:
        """Whether a name that we never saw on it surely does not exist here."""
        return bool(self._flow.reachable & value.exists & KNOWN_PLATFORM) and not value.is_open


def _replaced_by(function: StdlibValue) -> str:
    """What the code would have to assign, to put something else in the function's place."""
    return function.name if function.is_exact else f".{function.name.rpartition('.')[2]}"


def iterable_of(item: Value, *, like: StdlibValue | None = None) -> StdlibValue | None:
    """`like`, or else some iterable, with items that are known."""
    if item is None:
        return like
    if isinstance(item, StdlibValue) and item.item:
        item = replace(item, item=None)
    return replace(like or _SOME_ITERABLE, item=item)


def lenient(value: Value) -> Value:
    """The same value, but allowed members that its class never had."""
    if isinstance(value, StdlibValue):
        return replace(value, is_exact=False, is_open=True)
    return value
