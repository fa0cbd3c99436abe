"""Holds the arguments of a call to what a package's function takes."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from docs_index_core.api import ArgumentDeprecation, Call, Packages, Signature

from ..flow import Flow
from ..records.arguments import Mismatch, bind_arguments, is_unpacking
from ..records.uses import DeprecatedInPackage, RefusedByPackage, Suppliers
from ..records.values import PackageValue
from ..records.versions import is_as_installed
from . import proof


class PackageArguments:
    def __init__(self, flow: Flow, packages: Packages) -> None:
        self._flow = flow
        self._packages = packages

    def check(self, node: ast.Call, function: PackageValue) -> None:
        callee = function.definition
        if not (call := self._packages.call(callee, function.receiver)):
            return
        given, mismatches = _bind_to_first_fitting(call.signatures, node)
        given |= {keyword.arg: keyword.value for keyword in node.keywords if keyword.arg}
        old_names = [each for each in call.deprecated_arguments if each.name in given]
        warned = [each for each in old_names if not self._is_default(given[each.name], each.name, call)]
        warned += (each for each in call.deprecated_ways if not old_names and _is_taken(each, call, node))
        for argument in warned:
            problem = DeprecatedInPackage(callee, argument.deprecation, argument.name, argument.how)
            use = self._flow.use(_keyword(node, argument.name), callee.name, problem)
            use.unless = (f".{callee.name.rpartition('.')[2]}",)
            self._flow.record_in_package(use, "Warning")
        # A decorator that takes an old keyword passes it on under a name that we do not know.
        is_renamed = any(each.name not in _parameter_names(call) for each in old_names)
        if removed := next((each for each in call.removed_arguments if each.name in given), None):
            mismatch = Mismatch("unknown keyword", removed.name)
            self._refuse(
                node, function, RefusedByPackage(callee, Signature(()), mismatch, removed.deprecation.advice)
            )
        elif mismatches and call.is_certain and not is_renamed and self._is_surely_refused(node, function):
            place = _most_telling(mismatches)
            self._refuse(node, function, RefusedByPackage(callee, call.signatures[place], mismatches[place]))

    def _is_surely_refused(self, node: ast.Call, function: PackageValue) -> bool:
        # `yaml.load(file)` is right if `yaml` is not the module, but some object of that name.
        if function.is_guessed or not is_as_installed(self._flow.reachable):
            return False
        call = self._packages.call(function.definition, function.receiver, is_thorough=True)
        return bool(call and call.is_certain and _bind_to_first_fitting(call.signatures, node)[1])

    def _refuse(self, node: ast.Call, function: PackageValue, problem: RefusedByPackage) -> None:
        name = problem.callee.name
        use = self._flow.use(_keyword(node, problem.mismatch.parameter), name, problem)
        receiver = replace(function, target=function.receiver or function.target)
        proof.note_doubts(use, receiver, name.rpartition(".")[2], is_called=True)
        # Many classes have a method of that name, and only a subclass's can stand in for it.
        use.suppliers = min(use.suppliers, Suppliers.SUBCLASSES)
        self._flow.record_in_package(use, "TypeError")

    def _is_default(self, argument: ast.expr, name: str, call: Call) -> bool:
        """A function cannot tell its default from no argument, so it does not warn of it."""
        defaults = {
            each.default
            for signature in call.signatures
            for each in signature.parameters
            if each.name == name
        }
        return repr(self._flow.seen.literal(argument)) in defaults


def _bind_to_first_fitting(
    signatures: Sequence[Signature], call: ast.Call
) -> tuple[dict[str, ast.expr], list[Mismatch]]:
    """The arguments by parameter if a signature fits, and else why each does not."""
    mismatches: list[Mismatch] = []
    for signature in signatures:
        bound = bind_arguments(signature, call)
        if not isinstance(bound, Mismatch):
            return bound, []
        mismatches.append(bound)
    return {}, mismatches


def _is_taken(way: ArgumentDeprecation, call: Call, node: ast.Call) -> bool:
    """Whether the call passes that argument by position, or omits it, whichever is deprecated."""
    parameters = call.signatures[0].parameters
    names = [each.name for each in takewhile(lambda each: each.kind != "*args", parameters)]
    is_by_position = way.name in names[: len(node.args)]
    if way.how == "by position":
        return is_by_position and not any(isinstance(each, ast.Starred) for each in node.args)
    return not (is_by_position or is_unpacking(node) or any(each.arg == way.name for each in node.keywords))


def _parameter_names(call: Call) -> set[str]:
    return {each.name for signature in call.signatures for each in signature.parameters}


def _keyword(call: ast.Call, name: str) -> ast.AST:
    """The keyword of that name, or else what is called."""
    return next((keyword for keyword in call.keywords if keyword.arg == name), call.func)


def _most_telling(mismatches: Sequence[Mismatch]) -> int:
    """Which overload's complaint to give: the last of those that most of them make."""
    return max(reversed(range(len(mismatches))), key=lambda place: mismatches.count(mismatches[place]))
