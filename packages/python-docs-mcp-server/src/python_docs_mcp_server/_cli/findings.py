"""A finding in a file, as a line for people, and as an annotation for GitHub Actions."""

import os
from pathlib import Path

from python_docs_mcp_server._check import Finding
from python_docs_mcp_server._cli.terminal import paint, printable


def as_line(finding: Finding) -> str:
    place = _one_line(f"{finding.place}:")
    severity = paint(f"{finding.severity}:", "bold", "red" if finding.severity == "error" else "yellow")
    reference = finding.reference and paint(_one_line(finding.reference), "dim")
    return f"{paint(place, 'bold')} {severity} {_one_line(finding.advice)} {reference}".rstrip()


def as_annotation(finding: Finding) -> str:
    # GitHub wants the path from the root of the checkout, whichever folder the step runs in.
    file, checkout = Path(os.path.abspath(finding.path or "")), os.environ.get("GITHUB_WORKSPACE", Path.cwd())  # noqa: PTH100
    name = _escaped((file.relative_to(checkout) if file.is_relative_to(checkout) else file).as_posix())
    properties = "file=" + name.replace(":", "%3A").replace(",", "%2C")
    message = f"{finding.advice} {finding.reference}".rstrip()
    if finding.cell:  # A cell's lines are not the file's.
        message = f"Cell {finding.cell}, line {finding.line}: {message}"
    else:
        properties += f",line={finding.line},col={finding.column}"
    return f"::{finding.severity} {properties}::{_escaped(message)}"


def _one_line(text: str) -> str:
    return printable(text).replace("\n", r"\n")


def _escaped(text: str) -> str:
    return printable(text).replace("%", "%25").replace("\n", "%0A")
