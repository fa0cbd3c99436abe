"""What the running interpreter shows of how a function or class is called. Part of `probe.py`."""

import ast
import contextlib
import ctypes
import inspect
import pkgutil
import re
import sys
import textwrap
from inspect import Parameter
from types import BuiltinFunctionType, MethodDescriptorType
from typing import Any

METH_KEYWORDS, METH_NOARGS, METH_O = 2, 4, 8
MAX_FORWARDS = 4

# Where `**kwargs` end up, for functions whose source chooses the callee at run time.
FORWARDED_TO = {
    "argparse._ActionsContainer.add_argument": ["argparse.Action", "argparse._VersionAction"],
    "argparse._SubParsersAction.add_parser": ["argparse.ArgumentParser"],
    "asyncio.base_events.BaseEventLoop.create_task": ["asyncio.tasks._PyTask"],
    "asyncio.base_events.BaseEventLoop.subprocess_exec": ["subprocess.Popen"],
    "asyncio.base_events.BaseEventLoop.subprocess_shell": ["subprocess.Popen"],
    "logging.basicConfig": [],
    "tarfile.TarFile.open": ["tarfile.TarFile.gzopen", "tarfile.TarFile.xzopen"],
}
# The classes of variables that `**kwargs` are passed on through.
RECEIVERS = {"loop": "asyncio.BaseEventLoop", "self._loop": "asyncio.BaseEventLoop"}
# Wrappers from these modules pass their arguments on unchanged.
TRANSPARENT = ("contextlib", "functools", "warnings", "_py_warnings")


def describe_call(target: Any, owner: type | None = None, drop_first: bool = False) -> dict[str, Any]:
    """`call` lists the parameters' names, with `/` after the positional-only ones, `**` if it takes any
    keyword, and `...` if it passes other keywords on. `signature` is what a call is surely held to."""
    flags = c_flags(target)
    fact: dict[str, Any] = {"keywords": None if flags is None else bool(flags & METH_KEYWORDS)}
    if warns_at_once(target):
        fact["deprecated"] = "unstated"
    found = parameters(target, drop_first)
    count = None if flags is None else {METH_NOARGS: 0, METH_O: 1}.get(flags & (METH_NOARGS | METH_O))
    # A C function with no module shows a `self` that it does not take (`codecs.strict_errors`).
    if found is None or count not in (None, len(found)):
        if count is not None:
            fact["signature"] = "value /" if count else ""
        elif declared := declared_parameters(target):
            fact["signature"] = written(declared)
        return fact
    positional = [each.name for each in found if each.kind == each.POSITIONAL_ONLY]
    call = [*positional, *(["/"] if positional else []), *keyword_names(found)]
    if takes_any_keyword(found):
        passed_on = forwarded_keywords(target, owner, MAX_FORWARDS)
        fact["forwards"] = passed_on is not None
        call += ["**"] if passed_on is None else [*sorted(passed_on.difference(call)), "..."]
    return fact | {"call": call, "signature": written(found) if is_enforced(target) else None}


def parameters(target: Any, drop_first: bool = False) -> list[Parameter] | None:
    if isinstance(target, type):
        maker = next(c for c in target.__mro__ if {"__init__", "__new__"} & vars(c).keys())
        in_python = any(inspect.isfunction(getattr(maker, name)) for name in ("__init__", "__new__"))
        if not in_python and not getattr(maker, "__text_signature__", None):
            return None  # `inspect` would give a base class's signature.
    try:
        # A wrapper with parameters of its own may still take an old keyword (`importlib.resources.files`).
        forwards = not inspect.isfunction(target) or bool(target.__code__.co_flags & inspect.CO_VARARGS)
        found = list(inspect.signature(target, follow_wrapped=forwards).parameters.values())
    except (ValueError, TypeError, AttributeError, NameError, RuntimeError):
        return None
    return found[1:] if drop_first and found and found[0].kind != Parameter.VAR_POSITIONAL else found


def declared_parameters(target: Any) -> list[Parameter] | None:
    """A C function's signature where `inspect` gives up, as it does on a default that it cannot evaluate."""
    text = getattr(target, "__text_signature__", None) or ""
    text = re.sub(r"^\(\$\w+(?:, /)?,?", "(", text).replace("<unrepresentable>", "None")
    try:
        function: Any = ast.parse(f"def f{text}: pass").body[0]
    except SyntaxError:
        return None
    for defaults in (function.args.defaults, function.args.kw_defaults):
        defaults[:] = [default and ast.Constant(None) for default in defaults]
    namespace: dict[str, Any] = {}
    exec(ast.unparse(function), namespace)
    return parameters(namespace["f"])


def keyword_names(found: list[Parameter]) -> list[str]:
    return [each.name for each in found if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)]


def takes_any_keyword(found: list[Parameter]) -> bool:
    return any(each.kind == each.VAR_KEYWORD for each in found)


def written(found: list[Parameter]) -> str:
    """As `a b= / c *args d= **`."""
    words: dict[Any, list[str]] = {kind: [] for kind in type(Parameter.KEYWORD_ONLY)}
    for each in found:
        words[each.kind].append(each.name if each.default is each.empty else f"{each.name}=")
    only_positional, either, rest, only_keyword, any_keyword = words.values()
    star = ["*args"] if rest else ["*"] if only_keyword else []
    slash = ["/"] if only_positional else []
    return " ".join(
        [*only_positional, *slash, *either, *star, *only_keyword, *(["**"] if any_keyword else [])]
    )


def is_enforced(target: Any) -> bool:
    """A decorator or a metaclass may take other arguments than the signature shows."""
    if isinstance(target, type):
        is_plain = not inspect.isfunction(type(target).__call__) and "__signature__" not in dir(target)
        return is_plain and is_enforced(target.__init__) and is_enforced(target.__new__)
    function = getattr(target, "__func__", target)
    if not inspect.isfunction(function):
        return True
    if hasattr(function, "__wrapped__"):
        return function.__globals__["__name__"] in TRANSPARENT
    return not hasattr(function, "__signature__")


def warns_at_once(target: Any) -> bool:
    """Whether every call of a Python function draws a `DeprecationWarning`."""
    marks = {"_deprecated", "DeprecationWarning"}
    function = getattr(target, "__func__", target)
    if not inspect.isfunction(function) or marks.isdisjoint(function.__code__.co_names):
        return False
    definition = read_definition(function)
    calls = (each for each in (definition.body if definition else ()) if isinstance(each, ast.Expr))
    return any(
        not marks.isdisjoint(re.findall(r"\w+", ast.unparse(each)))
        for each in calls
        if isinstance(each.value, ast.Call)
    )


def read_definition(function: Any) -> ast.FunctionDef | ast.AsyncFunctionDef | None:
    try:
        node = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    except (OSError, TypeError, SyntaxError):
        return None
    return node if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) else None


def c_flags(function: Any) -> int | None:
    """A C function's calling convention. Stubs often get that wrong, and Python does not show it."""
    # Between the object's header and its `PyMethodDef`, a descriptor has three pointers.
    pointers = {BuiltinFunctionType: 0, MethodDescriptorType: 3}.get(type(function))
    if pointers is None:
        return None
    word = ctypes.sizeof(ctypes.c_void_p)
    definition = ctypes.c_size_t.from_address(id(function) + object.__basicsize__ + pointers * word).value
    return ctypes.c_int.from_address(definition + 2 * word).value


def forwarded_keywords(target: Any, owner: type | None, hops: int) -> set[str] | None:
    """The keywords that a function's `**kwargs` can hold, or `None` if its source does not tell."""
    if isinstance(target, type):
        owner, target = target, target.__init__
    elif inspect.ismethod(target) and isinstance(target.__self__, type):
        owner = target.__self__
    function = inspect.unwrap(getattr(target, "__func__", target))
    definition = read_definition(function)
    if definition is None or definition.args.kwarg is None:
        return None
    names, calls, is_traced = uses_of(definition.args.kwarg.arg, definition)
    if (listed := FORWARDED_TO.get(f"{function.__module__}.{function.__qualname__}")) is not None:
        callees = [(pkgutil.resolve_name(name), owner) for name in listed]
    elif calls and is_traced:
        callees = [resolve(call.func, function, owner) for call in calls]
    else:
        return None
    passed = [{keyword.arg for keyword in call.keywords} for call in calls]
    always_passed = set.intersection(*passed) if passed else set()
    for callee, its_owner in callees:
        if (found := parameters(callee, drop_first=bool(its_owner) and inspect.isfunction(callee))) is None:
            return None
        further = set()
        if takes_any_keyword(found):
            further = forwarded_keywords(callee, its_owner, hops - 1) if hops else None
        if further is None:
            return None
        names |= further.union(keyword_names(found)) - always_passed
    return names


def uses_of(variable: str, definition: ast.AST) -> tuple[set[str], list[ast.Call], bool]:
    """The keys that a function pops, the calls that get `**variable`, and whether that is all it does."""
    popped, calls, untraced = set(), [], 0
    for node in ast.walk(definition):
        match node:
            case ast.Name(id=name) if name == variable:
                untraced += 1
            case ast.Call(ast.Attribute(ast.Name(name), method), [ast.Constant(key), *_]) if name == variable:
                popped |= {key} if method == "pop" else set()
                untraced -= 1
            case ast.Compare(ast.Constant(), _, [ast.Name(name)]) if name == variable:
                untraced -= 1
            case ast.Subscript(ast.Name(name), ast.Constant(), ast.Load() | ast.Store()) if name == variable:
                untraced -= 1
            case ast.Call(keywords=[*_, ast.keyword(None, ast.Name(name))]) if name == variable:
                calls.append(node)
                untraced -= 1
    return popped, calls, untraced == 0


def resolve(callee: ast.expr, function: Any, owner: type | None) -> tuple[Any, type | None]:
    """What an expression in `function` calls, or `None`, and the class if that is a method."""
    receiver, _, attribute = ast.unparse(callee).rpartition(".")
    with contextlib.suppress(AttributeError, KeyError, ValueError, StopIteration):
        if owner and (receiver, attribute) == ("", "cls"):
            return owner, None
        if receiver in RECEIVERS:
            owner = pkgutil.resolve_name(RECEIVERS[receiver])
        if owner and receiver in ("self", "cls", *RECEIVERS):
            return getattr(owner, attribute), owner
        if owner and receiver == "super()":
            definer = getattr(sys.modules[function.__module__], function.__qualname__.rpartition(".")[0])
            above = owner.__mro__[owner.__mro__.index(definer) + 1 :]
            return next(getattr(base, attribute) for base in above if attribute in vars(base)), owner
        first, *rest = ast.unparse(callee).split(".")
        found = None if first in function.__code__.co_varnames else function.__globals__[first]
        for part in rest:
            owner, found = found, getattr(found, part)
        return found, owner if rest and isinstance(owner, type) else None
    return None, None
