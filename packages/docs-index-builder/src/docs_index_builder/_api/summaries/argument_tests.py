"""Tells which argument a caller passed, from a test such as `if size is not None` in the function's body."""

import ast

from docs_index_core.syntax import Function, dotted, parameters


class ArgumentTests:
    """`outcome` is True for the body of an `if`, and False for its `else`."""

    def __init__(self, function: Function | None) -> None:
        self.defaults = {each.arg: default for each, default in parameters(function)} if function else {}
        self._keywords = function.args.kwarg.arg if function and function.args.kwarg else ""
        self._named = frozenset(self.defaults)

    def note(self, assignment: ast.Assign) -> None:
        """A variable stands for an argument no longer, unless it is `size = kwargs.pop("size", None)`."""
        for name in map(dotted, assignment.targets):
            self.defaults.pop(name, None)
            match assignment.value:
                case ast.Call(ast.Attribute(ast.Name(owner), "pop" | "get"), [ast.Constant(key), *default]):
                    if owner == self._keywords and key == name:
                        self.defaults[name] = default[0] if default else ast.Constant(None)

    def is_extra_keyword(self, name: str) -> bool:
        return name not in self._named

    def causes(self, test: ast.expr, outcome: bool) -> list[str]:
        """The arguments of which passing any one, and nothing else, gives the test this outcome."""
        parts = test.values if isinstance(test, ast.BoolOp) else [test]
        names = [name for each in parts if (name := self._cause(each, outcome))]
        if not isinstance(test, ast.BoolOp) or _one_part_decides(test, outcome):
            return names
        # In `string is None and "text" in kwargs`, the other parts must hold of themselves.
        others = [each for each in parts if set(names).isdisjoint(_names_in(each))]
        usual = sum(self.is_usual(each, outcome) for each in others)
        return names if len(names) == 1 and usual == len(parts) - 1 else []

    def is_usual(self, test: ast.expr, outcome: bool) -> bool:
        """Whether the test has this outcome when the arguments that it is about are left out."""
        match test:
            case ast.BoolOp(_, parts):
                combine = any if _one_part_decides(test, outcome) else all
                return combine(self.is_usual(each, outcome) for each in parts)
            case ast.Compare(ast.Name(name), [ast.Is()], [ast.Constant(None)]):
                if name in self.defaults and self.defaults[name] is None:
                    return outcome  # A private helper has no default, and is handed its caller's.
        return bool(self._cause(test, not outcome))

    def _cause(self, test: ast.expr, outcome: bool) -> str:
        """The argument whose being passed gives a simple test this outcome."""
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                return self._cause(operand, not outcome)
            case ast.Compare(ast.Constant(str(name)), [ast.In()], [ast.Name(container)]):  # "size" in kwargs
                return name if outcome and container == self._keywords else ""
            case ast.Compare(ast.Name(name), [operator], [other]) if default := self.defaults.get(name):
                differs = isinstance(operator, ast.IsNot | ast.NotEq if outcome else ast.Is | ast.Eq)
                return name if differs and ast.dump(other) == ast.dump(default) else ""
            case ast.Name(name) if isinstance(default := self.defaults.get(name), ast.Constant):  # A flag.
                is_flipped = not default.value if outcome else default.value is True
                return name if is_flipped else ""
        return ""


def _one_part_decides(test: ast.BoolOp, outcome: bool) -> bool:
    """One true part makes an `or` true, and one false part makes an `and` false."""
    return isinstance(test.op, ast.Or) == outcome


def _names_in(test: ast.expr) -> set[str]:
    return {node.id for node in ast.walk(test) if isinstance(node, ast.Name)}
