"""`setup.cfg`, and what can be read of `setup.py` without running it."""

import ast
from collections import Counter
from dataclasses import replace

from ..files import NOTHING, Declaration
from .documents import Table, get, grouped, lines, strings, supported_range

_KEYWORDS = ("python_requires", "install_requires", "extras_require", "package_dir")


def parse_setup_cfg(text: str) -> Declaration:
    import configparser

    parser = configparser.ConfigParser(interpolation=None, strict=False, inline_comment_prefixes=("#",))
    try:
        parser.read_string(text)
    except configparser.Error as error:
        raise ValueError(f"not a valid INI file: {' '.join(str(error).split())[:200]}") from None
    sections = {name.lower(): dict(section) for name, section in parser.items()}
    options = {key.replace("-", "_"): value for key, value in sections.get("options", {}).items()}
    lists = {"": options.get("install_requires", ""), **sections.get("options.extras_require", {})}
    files = {group: value for group, value in lists.items() if value.startswith("file:")}
    folders = (line.partition("=") for line in lines(options.get("package_dir", "")))
    return replace(
        supported_range(options.get("python_requires", "").strip("'\""), "python_requires"),
        is_manifest="options" in sections or "metadata" in sections,
        requirements=tuple(
            (group, line) for group, value in lists.items() if group not in files for line in lines(value)
        ),
        includes=tuple(
            (group, name.strip())
            for group, value in files.items()
            for name in value.removeprefix("file:").split(",")
        ),
        source_folders=tuple(folder.strip() for package, _, folder in folders if not package.strip()),
    )


def parse_setup_py(text: str) -> Declaration:
    if "setuptools" not in text and "setup(" not in text:  # An ordinary module of that name.
        return NOTHING
    from docs_index_core.syntax import RefusedError, parse

    try:
        arguments = _setup_arguments(parse(text, is_snippet=False).tree)
    except SyntaxError as error:
        raise ValueError(f"not valid Python: {error.msg} (line {error.lineno})") from None
    except RefusedError as error:
        raise ValueError(str(error)) from None
    lists = {"": arguments.get("install_requires"), **get(arguments, "extras_require", dict)}
    return replace(
        supported_range(get(arguments, "python_requires", str), "python_requires"),
        is_manifest="setuptools" in text or "distutils" in text or bool(arguments),
        requirements=tuple((group, line) for group, item in grouped(lists) for line in lines(item)),
        source_folders=tuple(strings(get(arguments, "package_dir", dict).get(""))),
    )


def _setup_arguments(tree: ast.AST) -> Table:
    """The `_KEYWORDS` of any call or dict, since `setup(**arguments)` is common."""
    nodes = list(ast.walk(tree))
    stores = Counter(
        node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    )
    constants: dict[str, ast.expr] = {}
    given: list[tuple[object, ast.expr]] = []
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                if stores[name] == 1:
                    constants[name] = value
            case ast.Assign([ast.Subscript(slice=ast.Constant(key))], value) | ast.keyword(key, value):
                given.append((key, value))
            case ast.Dict(keys, values):
                pairs = zip(keys, values, strict=True)
                given += [(key.value, value) for key, value in pairs if isinstance(key, ast.Constant)]
    return {str(key): _value(value, constants) for key, value in given if key in _KEYWORDS}


def _value(node: ast.expr | None, constants: dict[str, ast.expr]) -> object:
    """A literal's value, with None for each part that only running would tell.

    Each of `constants` is followed once, which ends cycles and keeps the value as small as the file.
    """
    match node:
        case ast.Constant(value):
            return value
        case ast.Name(name):
            return _value(constants.pop(name, None), constants)
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return [_value(item, constants) for item in items]
        case ast.Dict(keys, values):
            pairs = zip(keys, values, strict=True)
            return {str(_value(key, constants)): _value(value, constants) for key, value in pairs}
        case ast.BinOp(left, ast.Add(), right):
            parts = _value(left, constants), _value(right, constants)
            return [item for part in parts if isinstance(part, list) for item in part]
        case _:
            return None
