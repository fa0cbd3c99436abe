"""Tells when a member that a rule watches by its name alone, such as `.replace`, is someone else's."""

import ast
import sys
from collections.abc import Container

from docs_index_core.api import Packages

from .code import Code
from .matchers.definitions import member
from .matchers.values import receiver, sources


def is_foreign(code: Code, node: ast.AST, modules: Container[str], packages: Packages | None) -> bool:
    """Whether it is surely taken from something that none of these top-level modules defines."""
    for owner in receiver(code, node):
        known = code.describe(owner)
        if known.definition:
            return bool(member(code, owner, code.event.subject.lstrip(".")))
        if known.class_name:
            return known.class_name.partition(".")[0] not in modules
        for source in map(code.describe, sources(code, owner)):
            if (source.class_name or source.name or "").startswith("unittest.mock."):
                return True
        module = (known.name or "").partition(".")[0]
        is_library = module in sys.stdlib_module_names or (packages and module and packages.package(module))
        return bool(is_library) and module not in modules
    return False
