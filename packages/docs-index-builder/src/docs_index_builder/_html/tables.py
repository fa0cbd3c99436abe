"""HTML tables to Markdown tables."""

from collections.abc import Callable

from docs_index_builder._html.dom import Element

_MAX_SPAN = 100


def write_table(table: Element, write_cell: Callable[[Element], str], only: Element | None = None) -> str:
    """The whole table, or its headers and the `only` row."""
    rows = [row for part in (table, *table) for row in part.iterchildren("tr")]
    grid = _grid(rows, write_cell)
    width = max(map(len, grid), default=0)
    if not width:
        return ""
    has_header = rows[0].find("td") is None
    header = grid[0] if has_header else []
    body = [
        cells for row, cells in zip(rows, grid, strict=True) if cells is not header and only in (None, row)
    ]
    lines = [f"| {' | '.join(cells + [''] * (width - len(cells)))} |" for cells in (header, *body)]
    lines.insert(1, "|---" * width + "|")
    return "\n".join(lines)


def _grid(rows: list[Element], write_cell: Callable[[Element], str]) -> list[list[str]]:
    """Markdown has no spans, so a cell that spans rows is repeated in each (library/venv#how-venvs-work)."""
    grid: list[dict[int, str]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in row.iterchildren("td", "th"):
            while column in grid[number]:
                column += 1
            text, columns = write_cell(cell).replace("|", r"\|"), _span(cell, "colspan")
            for cells in grid[number : number + _span(cell, "rowspan")]:
                cells[column] = text
                for covered in range(column + 1, column + columns):
                    cells[covered] = ""
    return [[cells.get(column, "") for column in range(max(cells, default=-1) + 1)] for cells in grid]


def _span(cell: Element, attribute: str) -> int:
    if (value := cell.get(attribute)) is None:
        return 1
    return min(max(int(value[:4]), 1), _MAX_SPAN) if value.isdecimal() else 1
