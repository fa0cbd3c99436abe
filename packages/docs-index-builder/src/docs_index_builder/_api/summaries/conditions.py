"""The conditions around definitions whose outcome is known without running anything."""

import ast

from docs_index_core.syntax import COMPARISONS, dotted, last_name

_OLDEST, _NEWEST = (3, 9, 0), (3, 99, 0)


def outcome(test: ast.expr) -> bool | None:
    """What a test gives on import, if that is the same under every supported Python."""
    match test:
        case ast.UnaryOp(ast.Not(), operand):
            inner = outcome(operand)
            return None if inner is None else not inner
        case ast.BoolOp(ast.And(), parts) if False in map(outcome, parts):
            return False
        case ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")]):
            return False
        case ast.Compare(left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE() as order], [ast.Tuple(parts)]):
            version = tuple(getattr(part, "value", None) for part in parts)
            if dotted(left) == "sys.version_info" and all(type(part) is int for part in version):
                oldest, newest = (COMPARISONS[type(order)](each, version) for each in (_OLDEST, _NEWEST))
                return oldest if oldest == newest else None
    return {"PY2": False, "PY3": True}.get(last_name(test))


def typing_branch(statement: ast.If) -> list[ast.stmt] | None:
    """The block that only type checkers enter."""
    test = statement.test
    if isinstance(test, ast.UnaryOp) and last_name(test.operand) == "TYPE_CHECKING":
        return statement.orelse
    return statement.body if last_name(test) == "TYPE_CHECKING" else None
