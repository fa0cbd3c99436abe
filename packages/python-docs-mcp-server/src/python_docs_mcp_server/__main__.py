"""The `python-docs-mcp-server` command: picks a module of `_cli`, and turns errors into exit codes."""

import argparse
import gc
import importlib
import os
import sys

from python_docs_mcp_server import __version__
from python_docs_mcp_server._cli import terminal

# Only the chosen command's module is imported, so that a look-up loads neither the SDK nor the builder.
COMMANDS = {
    "serve": ("serve", "serve MCP on stdio (the default)"),
    "build-index": ("build", "download Python's docs or read any project's, and index them"),
    "guides": ("guides", "download and index the guides and release notes of installed packages"),
    "search": ("lookup", "search the docs by task, name, operator or error"),
    "show": ("lookup", "print an entry or a page"),
    "compare": ("lookup", "say what changed between two versions of Python or a package"),
    "whatsnew": ("lookup", "print Python's What's New, or a package's release notes"),
    "links": ("lookup", "print the documentation links that a package declares"),
    "check": ("check", "find what will not run on the target Pythons or the installed packages"),
    "hook": ("hook", "check the file that a coding agent has just edited"),
    "doctor": ("doctor", "check this machine, and give the fix for each failure"),
    "validate-corpus": ("validate", "check that the index is whole"),
}
_INTERRUPTED, _CLOSED_PIPE = 130, 141


def main(argv: list[str] | None = None) -> int:
    # Imports make many objects and no garbage; commands that run for long turn this back on.
    gc.disable()
    # Worker processes would otherwise import from the working folder, and so run a project's `signal.py`.
    is_unsafe = not os.environ.get("PYTHONSAFEPATH")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        return _run((sys.argv[1:] if argv is None else argv) or ["serve"])
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes stdout once more as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _CLOSED_PIPE
    finally:
        if argv is None:
            # The process is about to end, and one last collection would be a tenth of a look-up's time.
            gc.freeze()
        gc.enable()
        if is_unsafe:
            del os.environ["PYTHONSAFEPATH"]


def _run(argv: list[str]) -> int:
    terminal.set_encoding()
    parser = argparse.ArgumentParser(
        prog="python-docs-mcp-server",
        description="Docs for your project's exact Python and packages, and a check of what will break.",
        epilog="Exit codes: 0 success; 1 nothing found, errors found, or failure; 2 wrong usage.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name in [argv[0]] if argv[0] in COMMANDS else COMMANDS:
        module_name, summary = COMMANDS[name]
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if name == argv[0]:
            module = importlib.import_module(f"python_docs_mcp_server._cli.{module_name}")
            command.set_defaults(command=name, run=module.run)
            module.add_arguments(command)
    arguments = parser.parse_args(argv)
    if "paths" in arguments:
        arguments.paths = [path for name in arguments.paths for path in _matching(name)]

    from docs_index_core import DocsIndexError
    from python_docs_mcp_server._errors import UserError, explain

    try:
        return arguments.run(arguments)
    except (UserError, DocsIndexError) as error:
        terminal.say(f"error: {explain(error)}")
    except BrokenPipeError:
        raise
    except OSError as error:  # Such as a full disk under redirected output.
        terminal.say(f"error: {error}")
    return 1


def _matching(name: str) -> list[str]:
    """Windows' shells leave `*` and `?` to the program. Brackets mean nothing there."""
    if os.path.lexists(name) or not {"*", "?"}.intersection(name):
        return [name]
    import glob

    return sorted(glob.glob(name.replace("[", "[[]"), recursive=True)) or [name]  # noqa: PTH207


if __name__ == "__main__":
    sys.exit(main())
