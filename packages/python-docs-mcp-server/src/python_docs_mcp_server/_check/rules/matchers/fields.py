"""The fields of a model, and the data that the file gives them."""

import ast
import re

from ..code import Code, identifier
from .calls import argument, keyword, lacks
from .context import parent, references
from .definitions import classes, definition, lineage
from .registry import Nodes, step, test
from .values import entries, entry

_TAKES_NONE = re.compile(r"\b(Optional|None|Any)\b")


@test
def is_omitted(code: Code, node: ast.AST) -> bool:
    """It is a field, and the file calls its class without it, or has data for the class without it."""
    name = identifier(node)
    calls = (each for each in _uses_of_owners(code, node) if isinstance(each, ast.Call))
    return any(lacks(code, call, 0, name) for call in calls) or any(
        not entry(code, data, name) for data in _data_for_owners(code, node)
    )


@step
def given_values(code: Code, node: ast.AST) -> Nodes:
    """What the file gives a field: as a keyword of its class, or in a dict that is data for the class."""
    uses, name = _uses_of_owners(code, node), identifier(node)
    calls = (call for use in uses if isinstance(use, ast.Attribute) for call in parent(code, use))
    dicts = [*(data for call in calls for data in argument(code, call, 0)), *_data_for_owners(code, node)]
    return [
        *(given for use in uses for given in keyword(code, use, name)),
        *(given for data in dicts for given in entry(code, data, name)),
    ]


@step
def namesakes(code: Code, node: ast.AST) -> Nodes:
    """The values of the file's keywords that are spelled as a field is, as in `filter(title=...)`."""
    keywords = (each for each in code.descendants(code.tree) if isinstance(each, ast.keyword))
    return [each.value for each in keywords if each.arg == identifier(node)]


def _fields(code: Code, class_: ast.AST) -> dict[str, ast.AnnAssign]:
    statements = (each for owner in reversed(lineage(code, class_)) for each in owner.body)
    return {identifier(each): each for each in statements if isinstance(each, ast.AnnAssign)}


def _owners(code: Code, field: ast.AST) -> list[ast.AST]:
    """The field's class, and the subclasses that do not declare it again."""
    if (_owners, code.tree) not in code.remembered:
        code.remembered[_owners, code.tree] = ()
        for class_ in classes(code, field):
            for each in _fields(code, class_).values():
                code.remembered[_owners, each] = [*code.remembered.get((_owners, each), ()), class_]
    return list(code.remembered.get((_owners, field), ()))


def _uses_of_owners(code: Code, field: ast.AST) -> list[ast.AST]:
    owners = _owners(code, field)
    names = (name for each in owners for name in references(code, each) if each in definition(code, name))
    return [use for name in names for use in parent(code, name)]


def _data_for_owners(code: Code, field: ast.AST) -> list[ast.AST]:
    """Dicts such as a request's body or a route's result, whose keys suit no class but the field's owners."""
    if (_data_for_owners, code.tree) not in code.remembered:
        code.remembered[_data_for_owners, code.tree] = _match_dicts_with_classes(code)
    owners = set(_owners(code, field))
    dicts = code.remembered[_data_for_owners, code.tree]
    return [each for each in dicts if owners.issuperset(code.remembered[_data_for_owners, each])]


def _match_dicts_with_classes(code: Code) -> list[ast.AST]:
    """The dicts whose keys suit some class. Each one's classes are remembered."""
    shapes = {class_: _shape(code, class_) for class_ in classes(code, code.tree)}
    matched: list[ast.AST] = []
    for data in code.descendants(code.tree):
        if not isinstance(data, ast.Dict) or not data.keys or _is_expected_result(code, data):
            continue
        keys = {key for key, _ in entries(code, data)}
        suited = [class_ for class_, (needed, known) in shapes.items() if needed <= keys <= known]
        if suited and len(keys) == len(data.keys):
            code.remembered[_data_for_owners, data] = suited
            matched.append(data)
    return matched


def _shape(code: Code, class_: ast.AST) -> tuple[set[str], set[str]]:
    """The names of the fields that plainly need a value, and of all."""
    fields = _fields(code, class_)
    without_default = (name for name, each in fields.items() if _has_no_default(code, each))
    needed = {
        name for name in without_default if not _TAKES_NONE.search(ast.unparse(fields[name].annotation))
    }
    return needed, set(fields)


def _has_no_default(code: Code, field: ast.AnnAssign) -> bool:
    given = field.value
    if not isinstance(given, ast.Call) or identifier(given.func) != "Field":
        return given is None
    is_marked = any(code.describe(each).literal is ... for each in argument(code, given, 0, "default"))
    return is_marked or lacks(code, given, 0, "default", "default_factory")


def _is_expected_result(code: Code, data: ast.Dict) -> bool:
    return any(isinstance(each, ast.Assert | ast.Compare) for each in code.ancestors(data))
