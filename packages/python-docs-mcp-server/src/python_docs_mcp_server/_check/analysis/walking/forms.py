"""What a node is by its form alone."""

import ast

from ..records.values import NONE, Flag, StdlibValue

LITERALS = {
    kind: StdlibValue(name, is_instance=True)
    for name, kinds in {
        "str": (str, ast.JoinedStr),
        "bytes": (bytes,),
        "int": (int,),
        "float": (float,),
        "complex": (complex,),
        "slice": (ast.Slice,),
        "tuple": (ast.Tuple,),
        "list": (ast.List, ast.ListComp),
        "set": (ast.Set, ast.SetComp),
        "dict": (ast.Dict, ast.DictComp),
    }.items()
    for kind in kinds
}
FLAGS = {True: Flag(True), False: Flag(False), None: NONE}


def tests_something(node: ast.BoolOp) -> bool:
    """False for `name or "default"`, which is always true but is no test."""
    return not any(
        isinstance(operand, ast.Constant) and operand.value not in (0, 1) for operand in node.values
    )


def is_bare_unpacking(index: ast.Tuple) -> bool:
    if not any(isinstance(item, ast.Starred) for item in index.elts):
        return False
    first, last = index.elts[0], index.elts[-1]
    starts_earlier = (index.lineno, index.col_offset) != (first.lineno, first.col_offset)
    ends_later = (index.end_lineno, index.end_col_offset) != (last.end_lineno, last.end_col_offset)
    return not (starts_earlier and ends_later)
