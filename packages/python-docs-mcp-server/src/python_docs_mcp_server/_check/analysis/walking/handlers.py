"""Which versions reach the handlers of a `try`."""

import ast
from collections.abc import Iterator
from dataclasses import replace

from docs_index_core.syntax import last_name

from ..flow import IMPORT_FAILURES, Flow, TryBlock
from ..records.stdlib import Availability
from ..records.versions import ALL_VERSIONS, ASSUMPTIONS, INSTALLED_PACKAGES, VersionSet

CATCH_ALL = frozenset({"Exception", "BaseException"})
_PROBED_FOR = frozenset({*IMPORT_FAILURES, "AttributeError", "NameError"})
_MAY_MEAN_FALLBACK = frozenset({*_PROBED_FOR, *CATCH_ALL, "TypeError"})


def versions_reaching(caught: frozenset[str], block: TryBlock) -> VersionSet:
    """A fallback for a missing name runs only where the name is missing."""
    if not caught & _MAY_MEAN_FALLBACK or block.fails_in_package:
        return ALL_VERSIONS
    is_about_stdlib = not block.imports_package and not block.imports_unknown
    if is_about_stdlib and (block.failing or (block.probes_stdlib and caught <= _PROBED_FOR)):
        return block.failing | ASSUMPTIONS
    # It may be a fallback for other versions of a package or, after a missing name, for Python 2.
    return ~ASSUMPTIONS if caught & _PROBED_FOR else ~INSTALLED_PACKAGES


def report_missing_fallback(flow: Flow, block: TryBlock, handler: ast.ExceptHandler) -> None:
    """Guarding a removed module is no help if what is imported in its place is not installed."""
    match handler.body[0]:
        case ast.Import([ast.alias(module), *_]) | ast.ImportFrom(str(module), _, 0):
            fallback = module.partition(".")[0]
        case _:
            return
    if fallback not in flow.seen.unknown_imports or flow.block_expecting("ImportError"):
        return
    for use in block.expected_uses:
        problem = use.problem
        if isinstance(problem, Availability) and problem.life.removed and problem.symbol.kind == "module":
            excuse = f"Its fallback, {fallback}, is not installed."
            flow.seen.uses.append(replace(use, excuse=excuse, warned=ALL_VERSIONS))


def exception_names(node: ast.expr | None) -> frozenset[str]:
    return frozenset(map(last_name, listed_exceptions(node))) if node else frozenset({"BaseException"})


def listed_exceptions(node: ast.expr) -> Iterator[ast.expr]:
    """`A, B` without parentheses has been respelled as `A | B`."""
    pending = [node]
    while pending:
        match node := pending.pop():
            case ast.Tuple(items):
                pending += reversed(items)
            case ast.BinOp(left, _, right):
                pending += (right, left)
            case _:
                yield node


def late_global(node: ast.Try | ast.TryStar) -> ast.Global | None:
    """Before 3.13 the compiler read `else` before the handlers, and so met the use before the declaration."""
    declarations = [
        each for handler in node.handlers for each in handler.body if isinstance(each, ast.Global)
    ]
    if not declarations:
        return None
    used = {
        each.id for statement in node.orelse for each in ast.walk(statement) if isinstance(each, ast.Name)
    }
    return next((each for each in declarations if used.intersection(each.names)), None)


def expected_by(manager: ast.expr) -> set[str]:
    """The exceptions that `suppress`, `pytest.raises` and their like expect."""
    name = last_name(manager).lower()
    if not isinstance(manager, ast.Call):
        return set()
    if name == "suppress" or "raises" in name:
        return {each for argument in manager.args for each in exception_names(argument)}
    return {"Warning"} if "warn" in name or name == "deprecated_call" else set()
