"""Imports one release of a package, which the product never does, and writes down what it has.

`snapshots.py` runs it on the release's own Python, 3.9 or later: `probe.py OUTPUT < REQUEST`.
"""

from __future__ import annotations

import dis
import importlib
import inspect
import json
import os
import pkgutil
import re
import sys
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

sys.path.append(str(Path(__file__).parents[1] / "reader_truth"))
from import_facts import keep_to_this_folder

NOT_API = re.compile(r"tests|conftest|setup|__main__|_*pyinstaller|_?vendor\w*|_build_utils|_examples")
PYTHONS_OWN = {*vars(ModuleType("")), "__all__", "__builtins__", "__cached__", "__file__", "__path__"}
RETIRES = re.compile(r"(?i)deprecat|renamed|will be removed|has (been )?moved|legacy function")
RENAMING_VARIABLES = [
    ("old", "new"),
    ("old_name", "new_name"),
    ("old_names", "new_names"),
    ("old_arg_name", "new_arg_name"),
]
"""What the decorators that take a keyword under its former name call the two."""
MAX_TEXT = 500
FAILED = object()


def watched(action: Callable[[], Any]) -> tuple[Any, str]:
    """The result or FAILED, and the first deprecation that was warned of."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = action()
        except BaseException:
            result = FAILED
    texts = (one_line(str(each.message)) for each in caught)
    return result, next(filter(RETIRES.search, texts), "")


def one_line(text: str) -> str:
    return " ".join(text.split())[:MAX_TEXT]


def module_names(name: str, folders: list[str]) -> Iterator[str]:
    yield name
    children = {each.name for each in pkgutil.iter_modules(folders)}
    children |= {
        each.parent.name for folder in folders for each in Path(folder).glob("*/*.py")
    }  # No __init__.
    for child in sorted(children):
        if child.isidentifier() and not NOT_API.fullmatch(child):
            yield from module_names(f"{name}.{child}", [str(Path(folder, child)) for folder in folders])


def layers(function: Any) -> list[Any]:
    """A function and those that it wraps."""
    found = [function]
    while len(found) < 10 and (inner := getattr(found[-1], "__dict__", {}).get("__wrapped__")):
        found.append(inner)
    return [each for each in found if isinstance(each, FunctionType)]


def closure(function: FunctionType) -> dict[str, Any]:
    found = {}
    for place, name in enumerate(function.__code__.co_freevars):
        with suppress(ValueError):
            found[name] = function.__closure__[place].cell_contents
    return found


def assigned_to_self(code: CodeType) -> Iterator[str]:
    if dis.opmap["STORE_ATTR"] in code.co_code[::2]:
        receiver = None
        for each in dis.get_instructions(code):
            if each.opname == "STORE_ATTR" and receiver == "self":
                yield each.argval
            receiver = each.argval[-1] if isinstance(each.argval, tuple) and each.argval else each.argval


def doc_notice(doc: str) -> str:
    """What a docstring says against the whole object. A parameter's notice is indented."""
    found = re.search(r"^\.\. (?:deprecated|legacy)::.*(?:\n+ +.*)*", doc, re.MULTILINE)
    opening = doc[:MAX_TEXT].partition("\n\n")[0]
    return one_line(found[0] if found else opening if "deprecated" in opening.lower() else "")


def parameter_doc(doc: str, name: str) -> str:
    found = re.search(rf"^(?:{name}(?: ?:.*)?|:param {name}:.*)(?:\n+ +.*)+", doc, re.MULTILINE)
    return " ".join(found[0].split()) if found else ""


class Survey:
    def __init__(self, tops: list[str]) -> None:
        self.tops = tops
        self.objects: list[dict[str, Any]] = []
        self._numbers: dict[int, tuple[int, Any]] = {}
        """It holds each object too, so that no other gets its `id`."""

    def module(self, module: ModuleType, former_names: list[str]) -> dict[str, Any]:
        held = dict(vars(module))
        exported = [each for each in held.get("__all__", ()) if isinstance(each, str)]
        listed, _ = watched(partial(dir, module))
        asked = {*held, *exported, *former_names, *(() if listed is FAILED else listed)} - PYTHONS_OWN
        names, warns, served = {}, {}, []
        for name in sorted(filter(str.isidentifier, asked)):
            value, warning = (held[name], "") if name in held else watched(partial(getattr, module, name))
            if value is not FAILED:
                names[name] = self.number(value)
                served += [name] * (name not in held)
                warns.update({name: warning} if warning else {})
        is_dynamic = "__getattr__" in held or type(module) is not ModuleType
        return {
            "names": names,
            "warns": warns,
            "exported": sorted({*exported, *served}),
            "is_package": "__path__" in held,
            "refused": sorted(set(former_names) - set(names)) if is_dynamic else None,
        }

    def number(self, value: Any) -> int:
        if id(value) not in self._numbers:
            self._numbers[id(value)] = len(self.objects), value
            self.objects.append(facts := {"kind": "value"})
            with suppress(Exception):  # Proxies raise whatever they like.
                self._describe(value, facts)
        return self._numbers[id(value)][0]

    def _describe(self, value: Any, facts: dict[str, Any]) -> None:
        kind = type(value)
        if issubclass(kind, ModuleType):
            facts.update(kind="module", home=vars(value)["__name__"])
        elif issubclass(kind, type):
            facts.update(kind="class", home=f"{value.__module__}.{value.__qualname__}")
            self._describe_class(value, facts)
        elif kind in (int, bool, str, bytes, float, tuple, frozenset, type(None)):
            facts.update(kind="constant", digest=zlib.crc32(ascii(value).encode()))
        elif callable(value) and hasattr(value, "__name__"):
            module = getattr(value, "__module__", None) or kind.__module__
            facts.update(kind="function", home=f"{module}.{getattr(value, '__qualname__', value.__name__)}")
            if self._is_own(facts["home"]):
                self._describe_call(value, value, facts)
        elif hasattr(kind, "__get__"):
            facts["kind"] = "property"
            self._describe_notices(value, getattr(value, "fget", None), facts)
        else:
            facts["type"] = f"{kind.__module__}.{kind.__qualname__}"

    def _describe_class(self, cls: type, facts: dict[str, Any]) -> None:
        held = {name: each for name, each in vars(cls).items() if isinstance(name, str)}
        held = {
            n: each.__func__ if type(each) in (classmethod, staticmethod) else each
            for n, each in held.items()
        }
        is_own = self._is_own(facts["home"])
        members = dict.fromkeys(held.get("__annotations__", ()) if cls is not type else ())
        for each in held.values():
            for function in layers(each) if type(each) is FunctionType else ():
                members.update(dict.fromkeys(assigned_to_self(function.__code__)))
        members.update({name: self.number(each) if is_own else None for name, each in held.items()})
        facts.update(members=members, bases=[self.number(each) for each in cls.__mro__[1:]])
        if is_own:
            self._describe_call(cls, cls.__init__, facts)

    def _describe_call(self, callee: Any, function: Any, facts: dict[str, Any]) -> None:
        self._describe_notices(callee, function, facts)
        parameters = inspect.signature(callee).parameters.values()
        named = (each for each in parameters if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY))
        facts["keywords"] = [each.name for each in named if each.name not in ("self", "cls")]
        facts["takes_any"] = any(each.kind == each.VAR_KEYWORD for each in parameters)
        doc = inspect.cleandoc(callee.__doc__ or "")
        if RETIRES.search(doc):
            docs = {name: parameter_doc(doc, name) for name in facts["keywords"]}
            found = {name: RETIRES.search(text) for name, text in docs.items()}
            facts["keyword_notices"] = {
                name: one_line(docs[name][max(each.start() - 60, 0) :])
                for name, each in found.items()
                if each
            }
        for variables in map(closure, layers(function)):
            for old, new in RENAMING_VARIABLES:
                olds, news = variables.get(old), variables.get(new)
                if isinstance(olds, str):
                    olds, news = [olds], [news]
                if isinstance(olds, list) and isinstance(news, list):
                    facts.setdefault("renames", {}).update(zip(olds, news))  # noqa: B905
        if facts["takes_any"]:
            constants = (each for layer in layers(function) for each in layer.__code__.co_consts)
            facts["words"] = [each for each in constants if isinstance(each, str) and each.isidentifier()]

    def _describe_notices(self, value: Any, function: Any, facts: dict[str, Any]) -> None:
        """`notice` is surely about the object. `warnings` are texts in its code, which may be about less."""
        doc = inspect.cleandoc(value.__doc__) if isinstance(value.__doc__, str) else ""
        if len(doc) > 30:
            facts["digest"] = zlib.crc32(ascii(doc.partition("\n\n")[0]).encode())
        marked = getattr(value, "__dict__", {}).get("__deprecated__") or getattr(
            function, "__deprecated__", ""
        )
        facts["notice"] = one_line(f"{marked} {doc_notice(doc)}")
        texts = []
        for layer in layers(function):
            code = layer.__code__
            pieces = [each for each in code.co_consts if isinstance(each, str) and each != layer.__doc__]
            texts += [
                each for each in closure(layer).values() if isinstance(each, str) and each != layer.__doc__
            ]
            texts += pieces if any("warn" in name or "deprec" in name for name in code.co_names) else ()
        facts["warnings"] = [one_line(each) for each in texts if RETIRES.search(each) or "instead" in each]

    def _is_own(self, name: str) -> bool:
        return name.partition(".")[0] in self.tops


def survey(request: dict[str, Any]) -> dict[str, Any]:
    tops, modules, import_warnings = request["tops"], {}, {}
    for top in tops:
        for name in module_names(top, list(getattr(importlib.import_module(top), "__path__", ()))):
            modules[name] = FAILED
            if not any(fnmatchcase(name, each) for each in request["skip"]):
                modules[name], import_warnings[name] = watched(partial(importlib.import_module, name))
    found = Survey(tops)
    described = {
        name: None if module is FAILED else found.module(module, request["former_names"].get(name, []))
        for name, module in modules.items()
    }
    return {"modules": described, "objects": found.objects, "import_warnings": import_warnings}


def usable(names: list[str]) -> list[str]:
    """Those that can be reached, with no warning."""
    outcomes = {
        name: watched(partial(pkgutil.resolve_name, name if "." in name else f"builtins.{name}"))
        for name in names
    }
    return [name for name, (value, warning) in outcomes.items() if value is not FAILED and not warning]


def main() -> None:
    request = json.load(sys.stdin)
    with Path(sys.argv.pop()).open("w", encoding="utf-8") as output:
        warnings.simplefilter("ignore")
        sys.addaudithook(keep_to_this_folder)
        exec(request["setup"], {})
        json.dump(usable(request["names"]) if "names" in request else survey(request), output)
    os._exit(0)  # Threads that a module has started would keep the process alive.


if __name__ == "__main__":
    main()
