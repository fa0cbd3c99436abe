"""Runs on the interpreter under test, 3.9 or later: reads programs from stdin, and prints what each did.

    run_examples.py FOLDER python|package [MODULE_TO_PRELOAD]...

Each program gets a forked process and an empty folder, which costs far less than starting Python again.
"""

import contextlib
import importlib
import json
import os
import runpy
import signal
import sys
import tempfile
import traceback
import warnings
from pathlib import Path

_SECONDS_FOR_A_PROGRAM = 60
_IS_FOR_PACKAGE = sys.argv[2] == "package"
_WARNINGS = (DeprecationWarning, FutureWarning, SyntaxWarning, RuntimeWarning)
if _IS_FOR_PACKAGE:
    _WARNINGS += (PendingDeprecationWarning, UserWarning, Warning)


def run_in_child(source: str, folder: Path) -> None:
    signal.alarm(_SECONDS_FOR_A_PROGRAM)
    os.chdir(folder / "work")
    os.dup2(os.open(folder / "output", os.O_WRONLY | os.O_CREAT), 1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    script = folder / "example.py"
    script.write_text(source, encoding="utf-8")
    outcome = {}
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        warnings.simplefilter("ignore", ResourceWarning)
        try:
            runpy.run_path(str(script), run_name="__main__")
        except BaseException as error:
            lines = traceback.format_exception_only(type(error), error)
            outcome["raises"] = next(line for line in lines if not line.startswith(" ")).splitlines()[0]
    if drawn := [each.category for each in caught if issubclass(each.category, _WARNINGS)]:
        outcome["warns"] = next(kind.__name__ for kind in _WARNINGS if issubclass(drawn[0], kind))
    (folder / "outcome").write_text(json.dumps(outcome))
    if _IS_FOR_PACKAGE:  # Taking a large package apart takes longer than the example.
        sys.stdout.flush()
        os._exit(0)
    sys.exit()  # Some of Python's examples are about exit handlers.


def run(source: str) -> dict[str, str]:
    folder = Path(tempfile.mkdtemp(dir=sys.argv[1]))
    (folder / "work").mkdir()
    child = os.fork()
    if not child:
        run_in_child(source, folder)
    os.waitpid(child, 0)
    finished = folder / "outcome"
    outcome = json.loads(finished.read_text()) if finished.exists() else {"raises": "Crash: the process died"}
    if printed := (folder / "output").read_text(encoding="utf-8").strip():
        outcome["prints"] = printed
    return {
        key: text.replace(str(folder), ".").replace(sys.prefix, "PREFIX") for key, text in outcome.items()
    }


def main() -> None:
    programs = json.load(sys.stdin)
    for module in sys.argv[3:]:
        with contextlib.suppress(ImportError):
            importlib.import_module(module)
    json.dump([run(source) for source in programs], sys.stdout)


if __name__ == "__main__":
    main()
