"""Figures as Markdown tables and as a chart."""

from typing import NamedTuple


class Row(NamedTuple):
    label: str
    unit: str
    ours: float | None
    large: float | None = None
    """Ours, on an index ten times the usual size."""
    peer: float | None = None


def table(title: str, rows: list[Row], peer: str = "Peer") -> str:
    columns = {
        "Measure": [row.label for row in rows],
        "Ours": [_shown(row.ours, row.unit) for row in rows],
        "Ours, 10× index": [_shown(row.large, row.unit) for row in rows],
        peer: [_shown(row.peer, row.unit) for row in rows],
        f"{peer} ÷ ours": [
            f"{row.peer / row.ours:.{1 if row.peer >= row.ours else 2}f}"
            if row.peer and row.ours and row.unit != "share"
            else ""
            for row in rows
        ],
    }
    filled = {heading: cells for heading, cells in columns.items() if any(cells)}
    lines = [list(filled), ["---", *["---:"] * (len(filled) - 1)], *zip(*filled.values(), strict=True)]
    return f"### {title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def chart(rows: list[Row]) -> str:
    """A pair of bars, as SVG, for each median time that the peer also has."""
    rows = [
        row
        for row in rows
        if row.unit == "ms" and row.peer and "p95" not in row.label and "characters" not in row.label
    ]
    scale = 380 / max(row.peer or 0 for row in rows)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="700" height="{len(rows) * 40 + 48}" '
        'font-family="sans-serif" font-size="13"><rect width="100%" height="100%" fill="white"/>',
        '<text x="10" y="22" font-weight="bold">Median time of a call over stdio: '
        '<tspan fill="#1f6feb">this server</tspan> and <tspan fill="#6e7781">the peer</tspan></text>',
    ]
    for number, row in enumerate(rows):
        top = 40 + number * 40
        parts.append(f'<text x="190" y="{top + 19}" text-anchor="end">{row.label}</text>')
        for y, value, colour in ((top, row.ours or 0, "#1f6feb"), (top + 15, row.peer or 0, "#afb8c1")):
            parts.append(
                f'<rect x="200" y="{y}" width="{value * scale:.0f}" height="13" fill="{colour}"/>'
                f'<text x="{205 + value * scale:.0f}" y="{y + 11}">{_shown(value, "ms")}</text>'
            )
    return "\n".join([*parts, "</svg>\n"])


def _shown(value: float | None, unit: str) -> str:
    if value is None:
        return ""
    if unit == "share":
        return f"{value:.2f}"
    if unit == "%":
        return f"{value:.2f}%"
    if unit == "count":
        return f"{value:,.0f}"
    return f"{value:,.{0 if value >= 100 else 1 if value >= 1 else 2}f} {unit}"
