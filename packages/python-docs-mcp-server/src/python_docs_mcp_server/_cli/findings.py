"""A finding in a file, as a line for people, as JSON, and as an annotation for GitHub Actions."""

import os
from pathlib import Path

from python_docs_mcp_server._check.edge.notebooks import CellFinding
from python_docs_mcp_server._cli.terminal import paint, printable


def as_line(path: str, found: CellFinding) -> str:
    cell, finding = found
    place = _one_line(f"{path}:{f'cell {cell}:' if cell else ''}{finding.line}:{finding.column}:")
    severity = paint(f"{finding.severity}:", "bold", "red" if finding.severity == "error" else "yellow")
    reference = finding.reference and paint(_one_line(finding.reference), "dim")
    return f"{paint(place, 'bold')} {severity} {_one_line(finding.advice)} {reference}".rstrip()


def as_json(path: str, found: CellFinding) -> dict[str, object]:
    return {"path": path, **({"cell": found.cell} if found.cell else {}), **found.finding.as_json()}


def as_annotation(path: str, found: CellFinding) -> str:
    cell, finding = found
    # GitHub wants the path from the root of the checkout, whichever folder the step runs in.
    file, checkout = Path(os.path.abspath(path)), os.environ.get("GITHUB_WORKSPACE", Path.cwd())  # noqa: PTH100
    name = _escaped((file.relative_to(checkout) if file.is_relative_to(checkout) else file).as_posix())
    properties = "file=" + name.replace(":", "%3A").replace(",", "%2C")
    message = f"{finding.advice} {finding.reference}".rstrip()
    if cell:  # A cell's lines are not the file's.
        message = f"Cell {cell}, line {finding.line}: {message}"
    else:
        properties += f",line={finding.line},col={finding.column}"
    return f"::{finding.severity} {properties}::{_escaped(message)}"


def _one_line(text: str) -> str:
    return printable(text).replace("\n", r"\n")


def _escaped(text: str) -> str:
    return printable(text).replace("%", "%25").replace("\n", "%0A")
