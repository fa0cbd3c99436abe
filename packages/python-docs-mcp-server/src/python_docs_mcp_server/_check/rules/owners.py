"""Tells when what a rule watches is really something else: another library's member, or a mock."""

import ast
import sys
from collections.abc import Container

from docs_index_core.api import Packages
from docs_index_core.syntax import Function, last_name, parameters, string

from .code import Code
from .matchers.definitions import has_unseen_base, member
from .matchers.values import receiver, sources

_OWN_NAMES = ("self", "cls", "super")
_MODULE_NAMES = ("np", "numpy", "pd", "pandas")
"""A project may import these through a module of its own, as in `from .compat import np`."""
_PATCHERS = ("patch", "object", "setattr")
_PATCHING_FIXTURES = ("mocker", "monkeypatch")


def is_foreign(code: Code, modules: Container[str], packages: Packages | None) -> bool:
    """Whether the event's member is surely taken from something that none of these modules defines."""
    for owner in receiver(code, code.event.node):
        known = code.describe(owner)
        if isinstance(known.definition, Function) and known.definition.decorator_list:
            return False  # It is whatever its decorator returns.
        if known.definition:
            # A mixin's `self` may have any base.
            stands_alone = not (known.bases or has_unseen_base(code, owner) or last_name(owner) in _OWN_NAMES)
            return stands_alone or bool(member(code, owner, code.event.subject.lstrip(".")))
        if known.class_name:
            return known.class_name.partition(".")[0].lstrip("_") not in modules
        module = (known.name or "").partition(".")[0].lstrip("_")
        if last_name(owner) in _MODULE_NAMES and module not in modules:
            return True
        for source in map(code.describe, sources(code, owner)):
            if (source.class_name or source.name or "").startswith("unittest.mock."):
                return True
        return module not in modules and (
            module in sys.stdlib_module_names or _is_installed(module, packages)
        )
    return False


def is_of_a_package(code: Code, packages: Packages | None) -> bool:
    """Whether an installed package defines the event's member, and so the standard library does not."""
    node = code.event.node
    module = (code.describe(node.func if isinstance(node, ast.Call) else node).name or "").partition(".")[0]
    return module not in sys.stdlib_module_names and _is_installed(module, packages)


def _is_installed(module: str, packages: Packages | None) -> bool:
    return bool(module and packages and packages.package(module))


def is_patched(code: Code) -> bool:
    """Whether a test around the event replaces what it calls, as `mock.patch("random.sample")` does."""
    if code.event.action != "call" or not any(map(code.mentions, ("patch", "monkeypatch"))):
        return False
    for test in code.event.parents[-1:]:
        if (is_patched, test) not in code.remembered:
            calls = (each for each in code.descendants(test) if isinstance(each, ast.Call))
            patches = (call for call in calls if last_name(call) in _PATCHERS)
            code.remembered[is_patched, test] = [each for call in patches for each in call.args[:2]]
        replaced = (string(each).rpartition(".")[2] for each in code.remembered[is_patched, test])
        return last_name(code.event.node) in replaced
    return False


def may_be_patched(code: Code) -> bool:
    """A test that takes one of these fixtures may have a helper replace anything."""
    tests = (each for each in code.event.parents if isinstance(each, Function))
    return any(parameter.arg in _PATCHING_FIXTURES for test in tests for parameter, _ in parameters(test))
