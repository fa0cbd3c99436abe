"""Imports modules, which the product never does, and writes down the names and signatures that they have.

`compare.py` runs it with an environment's own Python: `import_facts.py OUTPUT < MODULE_NAMES`.
"""

from __future__ import annotations

import gc
import importlib
import inspect
import json
import os
import re
import signal
import sys
import warnings
from contextlib import suppress
from pathlib import Path
from types import FunctionType, MethodType, ModuleType
from typing import Any

SECONDS_FOR_A_MODULE = 60
FORBIDDEN = re.compile(
    r"socket\.(?:bind|connect|get|send)|subprocess\.|webbrowser\.|os\.(?:exec|fork|kill|posix_spawn|system)"
)
CHANGES_FILES = re.compile(r"os\.(?:mkdir|remove|rename|rmdir|symlink)")
SPECIAL = re.compile(r"(?!__version__)__\w+__|_\w+__\w+|.*\W.*")
"""Python's own names, mangled ones, and what no attribute access can spell."""
NAMES_FROM_AN_ANCESTOR = 2


def keep_to_this_folder(event: str, arguments: tuple[Any, ...]) -> None:
    """Some modules are scripts. None may use the network, start a program or change the environment."""
    writes = CHANGES_FILES.match(event) or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
    path = os.fsdecode(arguments[0]) if writes and not isinstance(arguments[0], int) else os.devnull
    is_outside = path != os.devnull and not Path(path).absolute().is_relative_to(Path.cwd())
    if is_outside or FORBIDDEN.match(event):
        raise PermissionError(event)


def import_all(names: list[str]) -> None:
    signal.signal(signal.SIGALRM, lambda *_: sys.exit())
    with suppress(ImportError):  # Django's modules refuse to load without settings.
        apps = [f"django.contrib.{each}" for each in ("admin", "auth", "contenttypes", "sessions", "sites")]
        importlib.import_module("django.conf").settings.configure(INSTALLED_APPS=apps)
        importlib.import_module("django").setup()
    for name in names:
        signal.alarm(SECONDS_FOR_A_MODULE)
        with suppress(BaseException):
            importlib.import_module(name)
    signal.alarm(0)


def plain(names: Any) -> list[str]:
    return sorted(name for name in names if type(name) is str and name and not SPECIAL.fullmatch(name))


def is_standard(cls: type) -> bool:
    return str(cls.__module__).partition(".")[0] in sys.stdlib_module_names


def signature(callee: Any) -> list[tuple[str, int, bool]] | None:
    """Each parameter's name, kind, and whether it is required."""
    if isinstance(callee, FunctionType | MethodType | type):
        with suppress(Exception):
            found = inspect.signature(callee).parameters.values()
            return [(each.name, each.kind, each.default is each.empty) for each in found]
    return None


def instance_attributes() -> dict[int, set[str]]:
    """Those of the objects that importing has made, by the `id` of their class."""
    found: dict[int, set[str]] = {}
    for each in gc.get_objects():
        cls = type(each)
        if cls.__dictoffset__ and not issubclass(cls, type | ModuleType):
            with suppress(Exception):
                found.setdefault(id(cls), set()).update(object.__getattribute__(each, "__dict__"))
    return found


def class_names(cls: type) -> list[str]:
    """All of its own, and a few of each ancestor's, which show whether that ancestor was found."""
    ancestors = [each for each in cls.__mro__[1:] if not is_standard(each)]
    inherited = [name for each in ancestors for name in plain(vars(each))[-NAMES_FROM_AN_ANCESTOR:]]
    return plain({*vars(cls), *inherited})


def describe(module: ModuleType, instances: dict[int, set[str]]) -> dict[str, Any]:
    held = dict(vars(module))
    facts: dict[str, Any] = {"names": plain(held), "classes": {}, "values": {}, "signatures": {}}
    with suppress(Exception):
        facts["names"] += [name for name in plain({*dir(module)} - {*held}) if hasattr(module, name)]
    for name in plain(held):
        with suppress(Exception):
            value = held[name]
            if not isinstance(value, FunctionType | type | ModuleType):
                if not is_standard(type(value)):
                    own = getattr(value, "__dict__", ())
                    facts["values"][name] = plain({*class_names(type(value)), *own})
            elif not isinstance(value, ModuleType):
                facts["signatures"][name] = signature(value)
            if isinstance(value, type) and value.__module__ == module.__name__:
                facts["classes"][name] = [class_names(value), plain(instances.get(id(value), ()))]
                for member in plain(vars(value)):
                    facts["signatures"][f"{name}.{member}"] = signature(getattr(value, member, None))
    facts["signatures"] = {name: each for name, each in facts["signatures"].items() if each is not None}
    return facts


def main() -> None:
    names = sys.stdin.read().split()
    with Path(sys.argv.pop()).open("w", encoding="utf-8") as output:
        warnings.simplefilter("ignore")
        sys.addaudithook(keep_to_this_folder)
        import_all(names)
        instances, facts = instance_attributes(), {}
        for name, module in list(sys.modules.items()):
            if name.partition(".")[0] not in sys.stdlib_module_names and name != "__main__":
                with suppress(Exception):
                    facts[name] = describe(module, instances)
        json.dump(facts, output)
    os._exit(0)  # Threads that a module has started would keep the process alive.


if __name__ == "__main__":
    main()
