"""Describes the standard library of the interpreter that runs it, which may be as old as 3.10.

    python -I -S probe.py CANDIDATES.json FACTS.json

The candidates are names to try in each module, since `dir` misses what a module's `__getattr__` serves.
"""

import ast
import contextlib
import encodings.aliases
import enum
import importlib
import inspect
import json
import pkgutil
import site
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any

# Isolated mode leaves a script's own folder off the path.
sys.path.append(str(Path(__file__).parent))
from probe_calls import describe_call

Fact = dict[str, Any]

# Importing these opens a browser, prints, or starts a program.
NEVER_IMPORTED = {"antigravity", "this", "idlelib", "turtledemo", "test", "__phello__"}
# Tables and plug-ins, whose members nobody names.
NOT_DESCRIBED = ("encodings.", "lib2to3.fixes.", "pydoc_data.", "_pyrepl.")
# These gain constants when `initscr` is called.
GROWING = {"curses", "_curses"}
TESTS = {"test", "tests", "__main__"}
# Functions that stand for a class, which stubs pass off as the class or leave vague. Each is safe to call.
FACTORIES = {
    **{f"threading.{name}": () for name in ("Lock", "RLock")},
    **{f"multiprocessing.{name}": () for name in ("Lock", "RLock", "Semaphore", "BoundedSemaphore")},
    **{
        f"multiprocessing.{name}": ()
        for name in ("Condition", "Event", "Queue", "JoinableQueue", "SimpleQueue")
    },
    "multiprocessing.Barrier": (1,),
    "multiprocessing.Pool": (1,),
    "contextvars.copy_context": (),
    "decimal.getcontext": (),
}
BOILERPLATE = {
    *("__module__", "__dict__", "__weakref__", "__slots__", "__firstlineno__", "__static_attributes__"),
    *("__abstractmethods__", "_abc_impl", "__annotations__", "__annotate_func__", "__annotations_cache__"),
    *("__orig_bases__", "__parameters__", "__match_args__", "__builtins__", "__cached__", "__file__"),
    *("__loader__", "__name__", "__package__", "__path__", "__spec__", "__all__", "__warningregistry__"),
    "__doc__",
}
INHERITED = BOILERPLATE | {*dir(object)}


def is_private(name: str) -> bool:
    return any(part.startswith("_") and not part.endswith("__") for part in name.split("."))


def import_tree(name: str, found: dict[str, ModuleType | None]) -> None:
    """Imports a module and those below it. One that this build cannot import is `None`."""
    found[name] = None
    if name in NEVER_IMPORTED or name.startswith(NOT_DESCRIBED):
        return
    try:
        found[name] = module = importlib.import_module(name)
    except Exception:  # Another platform's module fails in many ways.
        return
    for child in pkgutil.iter_modules(vars(module).get("__path__", [])):
        if child.name not in TESTS:
            import_tree(f"{name}.{child.name}", found)


def read_members(module: ModuleType, candidates: list[str]) -> dict[str, Any]:
    hook = vars(module).get("__getattr__")
    constants = hook.__code__.co_consts if inspect.isfunction(hook) else ()
    served = [constant for constant in constants if isinstance(constant, str) and constant.isidentifier()]
    members = {}
    for name in sorted({*dir(module), *getattr(module, "__all__", ()), *candidates, *served} - BOILERPLATE):
        with contextlib.suppress(AttributeError, ImportError):
            members[name] = getattr(module, name)
    return members


def assigned_attributes(module: ModuleType) -> dict[str, set[str]]:
    """What each class's methods assign on `self`. `*` stands for names that are computed."""
    file = vars(module).get("__file__") or ""
    assigned: dict[str, set[str]] = defaultdict(set)
    tree = ast.parse(Path(file).read_bytes() if file.endswith(".py") else "")
    for owner in (node for node in ast.walk(tree) if isinstance(node, ast.ClassDef)):
        for node in ast.walk(owner):
            match node:
                case ast.Attribute(value=ast.Name(id="self"), attr=attr, ctx=ast.Store()):
                    assigned[owner.name].add(attr)
                case (
                    ast.Call(func=ast.Name(id="setattr"), args=[ast.Name(id="self" | "cls"), *_])
                    | ast.Attribute(value=ast.Attribute(ast.Name(id="self"), "__dict__"), attr="update")
                    | ast.Subscript(value=ast.Attribute(ast.Name(id="self"), "__dict__"), ctx=ast.Store())
                ):
                    assigned[owner.name].add("*")
    return assigned


class Library:
    """Every name, with each class and function described once, at its home."""

    def __init__(self, candidates: dict[str, list[str]]) -> None:
        self.modules: dict[str, ModuleType | None] = {}
        for name in sorted(sys.stdlib_module_names | NEVER_IMPORTED):
            import_tree(name, self.modules)
        self.homes: dict[int, str] = {}
        self.members: dict[str, dict[str, Any]] = {}
        self.assigned: dict[tuple[str, str], set[str]] = {}
        for name, module in sorted(self.modules.items(), key=lambda item: is_private(item[0])):
            if module:
                self._read_module(name, module, candidates)
        for name, members in list(self.members.items()):
            for attr, value in members.items():
                if isinstance(value, ModuleType):  # Not always importable: `sys.monitoring`.
                    self._read_module(f"{name}.{attr}", value, candidates)
        self._choose_homes()

    def _read_module(self, name: str, module: ModuleType, candidates: dict[str, list[str]]) -> None:
        if id(module) in self.homes or module.__name__.startswith((*NOT_DESCRIBED, "__main__")):
            return
        self.homes[id(module)] = name
        self.members[name] = read_members(module, candidates.get(name, []))
        for owner, attributes in assigned_attributes(module).items():
            self.assigned[module.__name__, owner] = attributes

    def _choose_homes(self) -> None:
        ranked = defaultdict(list)
        for module, members in self.members.items():
            exported = getattr(sys.modules.get(module), "__all__", ())
            for attr, value in members.items():
                if isinstance(value, type | FunctionType | BuiltinFunctionType | MethodType):
                    name = f"{module}.{attr}".removeprefix("builtins.")
                    origin = getattr(value, "__module__", None) or ""
                    related = f"{origin.lstrip('_')}.".startswith(f"{module.lstrip('_')}.")
                    offered = module == "builtins" or attr in exported
                    rank = (not (related or offered), is_private(name), attr != value.__name__, not related)
                    ranked[id(value)].append((rank, name.count("."), name))
        self.homes |= {key: min(names)[-1] for key, names in ranked.items()}

    def facts(self) -> Iterator[tuple[str, Fact]]:
        for module, members in self.members.items():
            yield module, {"kind": "module", "closed": module not in GROWING}
            for attr, value in members.items():
                yield from self._describe(f"{module}.{attr}".removeprefix("builtins."), value)
        for name, module in self.modules.items():
            if module is None:
                yield name, {"kind": "module", "unread": True}
            else:
                yield from self._describe(name, module)
                package, _, attr = name.rpartition(".")
                namesake = self.members.get(package, {}).get(attr, module)
                if isinstance(namesake, type):  # `unittest.main` is a class that hides a module.
                    yield name, {"kind": "module", "hidden_by": self.homes[id(namesake)]}

    def made_by_factories(self) -> Iterator[tuple[str, str]]:
        """Each factory's name, and the class of what it returns."""
        for name, arguments in FACTORIES.items():
            with contextlib.suppress(AttributeError, ImportError):
                factory = pkgutil.resolve_name(name)
                made = type(factory(*arguments))
                if not isinstance(factory, type) and id(made) in self.homes:
                    yield self.homes.get(id(factory), name), self.homes[id(made)]

    def _describe(self, name: str, value: Any) -> Iterator[tuple[str, Fact]]:
        kind = "class" if isinstance(value, type) else "function" if inspect.isroutine(value) else "data"
        if isinstance(value, ModuleType):
            if self.homes.get(id(value)) != name:
                yield name, {"kind": "module", "alias": self.homes.get(id(value))}
        elif self.homes.get(id(value), name) != name:
            yield name, {"kind": kind, "alias": self.homes[id(value)]}
        elif isinstance(value, type):
            self.homes[id(value)] = name
            yield from self._describe_class(name, value)
        elif kind == "function":
            yield name, {"kind": kind, "native": not inspect.isfunction(value), **describe_call(value)}
        else:
            yield name, {"kind": kind, "native": isinstance(value, int)}
            if id(type(value)) not in self.homes and not is_private(name):  # Such as `sys.flags`.
                yield from ((f"{name}.{a}", {"kind": "attribute"}) for a in dir(value) if a[0] != "_")

    def _describe_class(self, name: str, cls: type) -> Iterator[tuple[str, Fact]]:
        metaclasses = [meta for meta in inspect.getmro(type(cls)) if meta not in (type, object)]
        bases = [self.homes[id(base)] for base in (*cls.__mro__[1:], *metaclasses) if id(base) in self.homes]
        dynamic = any("__getattr__" in vars(c) or "*" in self._assigned(c) for c in cls.__mro__)
        # A call of an enumeration goes to its metaclass, whatever its signature says.
        call = {"opaque": True} if isinstance(cls, enum.EnumMeta) else describe_call(cls)
        yield (
            name,
            {
                "kind": "class",
                "bases": bases,
                "closed": not dynamic,
                "unhashable": cls.__hash__ is None,
                **call,
            },
        )
        # A base without a name, such as an inline named tuple, gives its members to the class.
        # So does such a metaclass, to the first class that has it (`ctypes.c_int.from_address`).
        introduced = [
            meta for meta in metaclasses if not any(isinstance(base, meta) for base in cls.__bases__)
        ]
        for owner in reversed(
            [c for c in (*cls.__mro__, *introduced) if c is cls or id(c) not in self.homes]
        ):
            for attr in self._assigned(owner) - {"*"}:
                if not attr.startswith("_") and not hasattr(cls, attr):
                    yield f"{name}.{attr}", {"kind": "attribute", "instance": True}
            members = {**vars(owner), **vars(owner).get("_member_map_", {})}
            if owner is object:
                members["mro"] = type.mro
            for attr, value in members.items():
                wanted = attr not in INHERITED or cls in (object, type)
                if wanted and attr.isidentifier() and not (is_private(attr) and is_private(name)):
                    yield from self._describe_member(cls, f"{name}.{attr}", value)

    def _describe_member(self, cls: type, name: str, value: Any) -> Iterator[tuple[str, Fact]]:
        attr = name.rpartition(".")[2]
        if isinstance(value, type):
            yield from self._describe(name, value)
        elif isinstance(value, staticmethod | classmethod) or (inspect.isroutine(value) and callable(value)):
            bound = getattr(cls, attr, None)
            unbound = bound is value and not isinstance(value, BuiltinFunctionType | MethodType)
            yield name, {"kind": "method", **describe_call(bound, cls, drop_first=unbound)}
        else:
            yield name, {"kind": "attribute", "returns": self.homes[id(cls)] if type(value) is cls else None}

    def _assigned(self, cls: type) -> set[str]:
        return self.assigned.get((cls.__module__, cls.__name__), set())


def encoding_names() -> list[str]:
    """Those of all platforms, as `encodings.normalize_encoding` spells them."""
    modules = {module.name for module in pkgutil.iter_modules(encodings.__path__)} - {"aliases"}
    return sorted(name.lower() for name in modules.union(encodings.aliases.aliases) if name[0] != "_")


def main() -> None:
    candidates, output = map(Path, sys.argv[1:])
    warnings.simplefilter("ignore")
    # `-S` keeps site-packages out, where setuptools would revive distutils; these add `exit` and `help`.
    site.setquit()
    site.setcopyright()
    site.sethelper()
    library = Library(json.loads(candidates.read_bytes()))
    release = ".".join(map(str, sys.version_info[:3]))
    facts = dict(library.facts())
    for name, made in library.made_by_factories():
        facts[name]["makes"] = made
    report = {"release": release, "facts": facts, "encodings": encoding_names()}
    output.write_text(json.dumps(report), encoding="utf-8")


if __name__ == "__main__":
    main()
