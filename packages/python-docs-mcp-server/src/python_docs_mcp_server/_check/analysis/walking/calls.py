"""Calls, among them the few functions whose meaning the analysis knows: `hasattr`, `isinstance`, `sorted`."""

import ast

from .. import guards
from ..flow import Flow
from ..records.values import (
    PackageValue,
    StdlibValue,
    SystemInfo,
    UserFunction,
    UserValue,
    Value,
    is_instance,
)
from ..records.versions import NO_VERSIONS
from ..resolving.resolver import Resolver
from ..resolving.stdlib_resolver import iterable_of
from .assignments import Assignments
from .keywords import UnpackedKeywords
from .narrowing import Narrowing

_CLASS_TESTS = ("isinstance", "type", "assertIsInstance")
_KEEP_ITEMS = ("frozenset", "iter", "list", "reversed", "set", "sorted", "tuple")
_VERSION_QUERY = "importlib.metadata.version"
_SPECIAL = frozenset({
    *_CLASS_TESTS, "getattr", "hasattr", "setattr", "hash", "super", "version", "partial",
    "find_spec", "importorskip", "dir", "vars", "signature", "getfullargspec",
})  # fmt: skip


class Calls:
    def __init__(
        self,
        flow: Flow,
        resolver: Resolver,
        assignments: Assignments,
        narrowing: Narrowing,
        keywords: UnpackedKeywords,
    ) -> None:
        self._flow = flow
        self._resolver = resolver
        self._assignments = assignments
        self._narrowing = narrowing
        self.unpacked_keywords = keywords

    def result(self, node: ast.Call, name: str, function: Value, arguments: list[Value]) -> Value:
        """Checks a call whose parts have been evaluated. `name` is the last part of what is called."""
        flow = self._flow
        if isinstance(node.func, ast.Attribute):
            owner = flow.seen.values.get(node.func.value)
            if not _is_given_its_receiver(owner, name, arguments):
                flow.notify_member("call", node, owner, name, member=function)
        elif function:
            flow.notify("call", node, function)
        # `register_dataframe_accessor("geo")` gives a package's class a member.
        if (
            name.startswith("register")
            and node.args
            and isinstance(member := flow.seen.literal(node.args[0]), str)
        ):
            flow.seen.provided.add(f".{member}")
        if name in _SPECIAL and (known := self._special(node, name, function, arguments)):
            return known
        for keyword in node.keywords:
            # A class that is handed over, as in `response_class=Old`, is there to be called.
            if isinstance(given := flow.seen.values.get(keyword.value), PackageValue):
                self._resolver.warn_of_call(keyword.value, given)
        call = node
        own = _own_function(function)
        if own:
            self.unpacked_keywords.note_caller(node, own)
        elif function and node.keywords:
            call = self.unpacked_keywords.spelt_out(node, function)
        result = function and self._resolver.call(call, function)
        if own and own.node in flow.returned_origins:
            flow.seen.origins[node] = flow.returned_origins[own.node]
        if function and node.keywords:
            self.unpacked_keywords.check_optional(call, function)
        if isinstance(function, SystemInfo):
            receiver = flow.seen.values.get(getattr(node.func, "value", node))
            return (
                guards.method_result(node, receiver)
                if isinstance(receiver, SystemInfo)
                else SystemInfo(function.unaffected)
            )
        for argument in arguments:
            if isinstance(argument, SystemInfo):
                return guards.function_result(node, argument)
        if arguments and arguments[0] and isinstance(function, StdlibValue):
            return self._with_items(node, function.name, arguments[0], result)
        return result

    def _special(self, node: ast.Call, name: str, function: Value, arguments: list[Value]) -> Value:
        flow, resolver = self._flow, self._resolver
        if name in _CLASS_TESTS and node.args:
            self._narrowing.forget(node.args[0])
        match name, arguments, node.args:
            case "isinstance", [_, class_], [subject, _]:
                self._narrowing.note_class_test(node, subject, class_)
            case "getattr", [StdlibValue() | PackageValue() as owner, _], [_, ast.Constant(str(member))]:
                return (
                    resolver.member(node, owner, member, "AttributeError") if member.isidentifier() else None
                )
            case "hasattr" | "getattr", [owner, *_], [_, ast.Constant(str(member)), *_]:
                return resolver.has_member(owner, member)
            case "setattr", [owner, *_], [_, ast.Constant(str(member)), *_]:
                self._assignments.provide(owner, member, None)
            case "hash", [value], [argument]:
                resolver.hashed(argument, value)
            case "super", _, []:
                classes = [each for each in flow.parents if isinstance(each, ast.ClassDef)]
                own = classes and flow.scope.find("self") and flow.seen.values.get(classes[-1])
                if isinstance(own, UserValue):
                    return UserValue(own.of, is_instance=True, is_exact=False, is_super=True)
            case "partial", [PackageValue() as given, *_], [callee, *_] if not is_instance(given):
                if isinstance(function, StdlibValue) and node.keywords:
                    # Its caller may pass anything more.
                    rest = ast.copy_location(ast.Starred(callee), callee)
                    earlier = len(flow.seen.uses)
                    resolver.call(ast.copy_location(ast.Call(callee, [rest], node.keywords), node), given)
                    for use in flow.seen.uses[earlier:]:
                        use.excuse = "It fails only once the result is called."
            case "find_spec", _, [ast.Constant(str(module))]:
                return resolver.has_module(module)
            case "importorskip", _, [ast.Constant(str(module)), *_] if found := flow.stdlib.lookup(module):
                flow.narrow(~found.absent)
            case "version", _, [ast.Constant(str(distribution))] if resolver.packages:
                if isinstance(function, StdlibValue) and function.name == _VERSION_QUERY:
                    package = resolver.packages.packages.package(distribution)
                    return guards.package_version(package.version) if package else guards.ANY_PACKAGES
            case "dir" | "vars" | "signature" | "getfullargspec", [
                StdlibValue() | PackageValue() as subject
            ], _ if not is_instance(subject):
                return guards.ANY_VERSION if isinstance(subject, StdlibValue) else guards.ANY_PACKAGES
            case _:
                pass
        return None

    def _with_items(self, node: ast.Call, function: str, first: Value, result: Value) -> Value:
        """The built-ins that pass on the items of their first argument."""
        if function not in (*_KEEP_ITEMS, "enumerate", "next"):
            return result
        item = self._resolver.item_of(node.args[0], first)
        if function == "next":
            return item if len(node.args) == 1 else None
        if function == "enumerate":
            item = item and StdlibValue("tuple", is_instance=True, exists=NO_VERSIONS, parts=(None, item))
        return iterable_of(item, like=result if isinstance(result, StdlibValue) else None)


def _own_function(callee: Value) -> UserFunction | None:
    """The function of this file that gets a call's arguments."""
    if isinstance(callee, UserValue) and not callee.is_instance and callee.of.is_plain:
        constructor = callee.own_member("__init__")
        callee = constructor and constructor.value
    return callee if isinstance(callee, UserFunction) and not callee.is_imported else None


def _is_given_its_receiver(owner: Value, method: str, arguments: list[Value]) -> bool:
    """In `str.splitlines(text)` each argument stands one place later than the rules expect it."""
    match owner, arguments:
        case StdlibValue(class_, is_instance=False), [StdlibValue(first, is_instance=True), *_]:
            return class_ == first and not method.startswith("from")  # Those are class methods.
        case _:
            return False
