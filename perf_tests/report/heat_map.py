"""An SVG heat map of a sweep: a row for each algorithm and type, a column for each decade."""

import math
from xml.sax.saxutils import escape

from .plots import text
from .sweeps import Point
from .tables import power, ratio_text

LABELS, CELL, ROW = 230, 120, 17
TOP, FOOTER, MARGIN = 50, 52, 10
LEAST_WIDTH = 800
# Colours are full at half and at four times the peer's speed.
BEHIND, AHEAD = (0xE6, 0x7A, 0x2E), (0x4D, 0x9F, 0xD6)
KEY = (0.5, 0.7, 0.9, 1.0, 1.5, 2.0, 4.0)


def colour(ratio: float) -> str:
    """Any loss is tinted enough to stand out from a tie."""
    if ratio < 1:
        full, share = BEHIND, 0.15 - 0.85 * math.log2(ratio)
    else:
        full, share = AHEAD, math.log2(ratio) / 2
    return "#" + "".join(f"{round(247 + (part - 247) * min(share, 1)):02x}" for part in full)


def box(x: float, y: float, width: float, ratio: float, title: str = "") -> str:
    place = f'x="{x:g}" y="{y:g}" width="{width - 1:g}" height="{ROW - 1}"'
    return f'<rect {place} fill="{colour(ratio)}"><title>{escape(title)}</title></rect>'


def draw(kind: str, sweep: list[Point]) -> str:
    """A cell shows the worst of its points, and that one's data."""
    cells: dict[tuple[str, int], dict[int, Point]] = {}
    for point in sorted(sweep, key=lambda point: point.ratio):
        row = cells.setdefault((point.series, point.threads), {})
        row.setdefault(round(math.log10(max(point.size, 1))), point)
    decades = sorted({decade for row in cells.values() for decade in row})

    width = max(LABELS + len(decades) * CELL + MARGIN, LEAST_WIDTH)
    bottom = TOP + len(cells) * ROW
    height = bottom + FOOTER
    size = f'viewBox="0 0 {width} {height}" width="{width}" height="{height}"'
    title = (
        f"The fastest peer's time over Kohort's on the {kind.upper()}; above 1, Kohort is faster"
    )
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="11">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
        text(LABELS, 18, title, "start"),
        text(LABELS - 8, TOP - 7, "Items, about", "end", "#555"),
    ]
    for column, decade in enumerate(decades):
        parts.append(text(LABELS + (column + 0.5) * CELL, TOP - 7, f"10^{decade}", colour="#555"))
    for place, ((series, threads), row) in enumerate(sorted(cells.items())):
        y = TOP + place * ROW
        label = f"{series}, {threads} thread{'s' * (threads > 1)}" if threads else series
        parts.append(text(LABELS - 8, y + 12, label, "end"))
        for decade, point in sorted(row.items()):
            x = LABELS + decades.index(decade) * CELL
            parts += [
                box(x, y, CELL, point.ratio, f"{point.case} of {power(point.size)}"),
                text(x + 35, y + 12, ratio_text(point.ratio), "end"),
                text(x + 39, y + 12, point.data, "start", "#444"),
            ]
    for place, ratio in enumerate(KEY):
        x = LABELS + place * 40
        parts += [box(x, bottom + 10, 40, ratio), text(x + 20, bottom + 22, f"{ratio:g}")]
    note = "A cell shows the worst of its points, and that one's data."
    parts.append(text(LABELS, bottom + 43, note, "start", "#555"))
    return "\n".join([*parts, "</svg>", ""])
