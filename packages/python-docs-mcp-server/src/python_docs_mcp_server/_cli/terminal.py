"""Output for people: colour on a terminal, plain text in a pipe, and never a control code from the input."""

import io
import json
import os
import re
import sys

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_STYLES = {"bold": "1", "dim": "2", "italic": "3", "red": "31", "green": "32", "yellow": "33", "cyan": "36"}


def set_encoding() -> None:
    """Pipes and files get UTF-8 unless the user chose otherwise; Windows would give them a code page."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            # A legacy console cannot show every character of the docs, which is no reason to fail.
            stream.reconfigure(encoding=stream.encoding if is_chosen else "utf-8", errors="replace")


def printable(text: str) -> str:
    """`text` with what could steer a terminal spelt out."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def paint(text: str, *styles: str) -> str:
    """`text`, which must be `printable`, in the styles of `_STYLES` if the terminal wants colour."""
    codes = ";".join(_STYLES[style] for style in styles)
    return f"\x1b[{codes}m{text}\x1b[0m" if wants_colour() else text


def write(text: str) -> None:
    """Prints a line to stdout as it is."""
    print(text, flush=True)


def write_json(data: object) -> None:
    write(json.dumps(data, indent=2))


def write_markdown(text: str) -> None:
    text = printable(text)
    if wants_colour():
        from python_docs_mcp_server._cli.highlight import highlight_markdown

        text = highlight_markdown(text)
    write(text)


def say(line: str) -> None:
    """Prints progress or an error to stderr."""
    print(printable(line), file=sys.stderr, flush=True)
