"""`search`, `show`, `compare` and `whatsnew`: the tools' answers at a terminal."""

import argparse

from python_docs_mcp_server._cli import terminal
from python_docs_mcp_server._session import Session
from python_docs_mcp_server._tools.catalog import TOOLS

# Each command's tool, and an example.
_COMMANDS = {
    "search": ("search_docs", "free disk space"),
    "show": ("get_docs", "asyncio.TaskGroup --version 3.13"),
    "compare": ("compare_versions", "pathlib.Path.walk 3.11 3.14"),
    "whatsnew": ("whatsnew_for_version", "3.13 --kind removal"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    tool, example = _COMMANDS[parser.get_default("command")]
    parser.epilog = f"example: {parser.prog} {example}"
    for parameter in TOOLS[tool].parameters:
        name, text = parameter.name, parameter.help[:1].lower() + parameter.help[1:]
        if name == "query":
            parser.add_argument(
                name, nargs="+", help="words, a name or an error; put -- before one that starts with -"
            )
        elif parameter.required or name == "anchor":
            parser.add_argument(name, nargs=None if parameter.required else "?", help=text)
        else:
            parser.add_argument(
                f"--{name.replace('_', '-')}",
                type=int if parameter.is_integer else str,
                choices=parameter.choices or None,
                metavar="N" if parameter.is_integer else None,
                help=text or (f"default: {parameter.default}" if parameter.default else "default: all"),
            )
    parser.add_argument("--json", action="store_true", help="print the tool's result as JSON")


def run(arguments: argparse.Namespace) -> int:
    tool = TOOLS[_COMMANDS[arguments.command][0]]
    given = {parameter.name: getattr(arguments, parameter.name) for parameter in tool.parameters}
    if "query" in given:
        given["query"] = " ".join(given["query"])
    with Session() as session:
        reply = tool.call(session, given)
    if arguments.json:
        terminal.write_json(reply.data)
    else:
        terminal.write_markdown(reply.text)
    return 1 if reply.data.get("hits") == [] else 0
