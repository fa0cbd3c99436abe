"""reST's four kinds of table, as rows of cells, each of which is lines of text."""

import csv
import re
from collections.abc import Callable
from itertools import pairwise

from docs_index_builder._markup.blocks import dedented

Rows = list[list[list[str]]]

_FENCED = re.compile(r"(?s)```\w*\n(.*?)\n *```")


def table(rows: Rows, read: Callable[[list[str]], list[str]]) -> list[str]:
    """As Markdown, in which a cell is one line and the first row is the head."""
    cells = [[_cell("\n".join(read(dedented(cell)))) for cell in row] for row in rows]
    lines = [f"| {' | '.join(row)} |" for row in cells]
    return ["\n".join([lines[0], "|---" * max(map(len, cells)) + "|", *lines[1:]])] if rows else []


def drawn_rows(lines: list[str]) -> Rows | None:
    """The rows of a grid or a simple table. None if a cell spans columns, which Markdown cannot show."""
    is_grid = lines[0][0] == "+"
    edges = [found.start() for found in re.finditer(r"\+" if is_grid else "=+", lines[0])]
    rows: Rows = []
    is_new = True
    for line in lines[1:]:
        if line and not line.strip("+-=: "):
            is_new = True
            continue
        if any(
            line[edge : edge + 1] != "|" if is_grid else line[edge - 1 : edge].strip() for edge in edges[1:]
        ):
            return None
        spans = pairwise(edges) if is_grid else pairwise([*edges, len(line)])
        cells = [line[start + is_grid : end].rstrip() for start, end in spans]
        if is_new or (not is_grid and cells[0]):
            rows.append([[] for _ in cells])
        for column, cell in zip(rows[-1], cells, strict=True):
            column.append(cell)
        is_new = False
    return rows


def listed_rows(lines: list[str]) -> Rows:
    return [_items(dedented(row)) for row in _items(lines)]


def csv_rows(lines: list[str], delimiter: str) -> Rows:
    delimiter = {"tab": "\t", "space": " "}.get(delimiter, delimiter[:1].strip('"') or ",")
    rows = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    try:
        return [[cell.split("\n") for cell in row] for row in rows if row]
    except (csv.Error, ValueError):
        return [[[line]] for line in lines]


def _items(lines: list[str]) -> list[list[str]]:
    items: list[list[str]] = []
    for line in lines:
        if line[:2] in ("* ", "- ", "*", "-"):
            items.append([f" {line[1:]}".rstrip()])
        elif items:
            items[-1].append(line)
        elif line:
            items.append([line])
    return items


def _cell(text: str) -> str:
    return " ".join(_FENCED.sub(r"`\1`", text).split()).replace("|", r"\|")
