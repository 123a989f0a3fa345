"""SVG plots of Kokkos's time over Kohort's, by size: one small panel for each algorithm."""

import math
from xml.sax.saxutils import escape

from .peers import uses_one_thread
from .results import Machine

COLOURS = {"gpu": "#0072b2", "cpu": "#d55e00"}
COLUMNS = 4
WIDTH, HEIGHT = 200, 140
LEFT, RIGHT, TOP, BOTTOM = 36, 14, 26, 24
HEADER, FOOTER = 30, 20

# Points are (log2 of the size, log2 of the ratio).
Curves = dict[str, list[tuple[float, float]]]


def text(x: float, y: float, words: str, anchor: str = "middle", colour: str = "#222") -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text {place} fill="{colour}">{escape(words)}</text>'


def panel(name: str, curves: Curves, sizes: range, ratios: range) -> list[str]:
    def x_of(size: float) -> float:
        return LEFT + (size - sizes[0]) / max(len(sizes) - 1, 1) * (WIDTH - LEFT - RIGHT)

    def y_of(ratio: float) -> float:
        return HEIGHT - BOTTOM - (ratio - ratios[0]) / (len(ratios) - 1) * (HEIGHT - TOP - BOTTOM)

    parts = [text((LEFT + WIDTH - RIGHT) / 2, TOP - 8, name)]
    for ratio in (r for r in ratios if r % 2 == 0):
        stroke = "#222" if ratio == 0 else "#ddd"
        parts.append(f'<path d="M{LEFT} {y_of(ratio):.1f}H{WIDTH - RIGHT}" stroke="{stroke}"/>')
        parts.append(text(LEFT - 5, y_of(ratio) + 4, f"{2.0**ratio:g}", "end", "#555"))
    parts += [text(x_of(s), HEIGHT - BOTTOM + 14, str(s), colour="#555") for s in sizes[::4]]
    for kind, points in curves.items():
        if uses_one_thread(kind, name, "kokkos"):
            note = "Kokkos on 1 CPU thread"
            parts.append(text(WIDTH - RIGHT, HEIGHT + 2, note, "end", COLOURS[kind]))
        line = " ".join(f"{x_of(size):.1f},{y_of(ratio):.1f}" for size, ratio in points)
        parts.append(
            f'<polyline points="{line}" fill="none" stroke="{COLOURS[kind]}" stroke-width="2"/>'
        )
    return parts


def by_size(machines: dict[str, Machine]) -> str | None:
    """None if the results have no sweep over sizes."""
    panels: dict[str, Curves] = {}
    for kind, machine in machines.items():
        for name, cases in machine.family("sizes_").items():
            panels.setdefault(name, {})[kind] = [
                (math.log2(size), math.log2(case.ratios["kokkos"]))
                for size, case in cases.items()
                if "kokkos" in case.ratios
            ]
    points = [point for curves in panels.values() for curve in curves.values() for point in curve]
    if not points:
        return None
    xs, ys = zip(*points, strict=True)
    sizes = range(math.floor(min(xs)), math.ceil(max(xs)) + 1)
    ratios = range(math.floor(min(*ys, -1)), math.ceil(max(*ys, 1)) + 1)

    width = COLUMNS * WIDTH
    height = HEADER + math.ceil(len(panels) / COLUMNS) * HEIGHT + FOOTER
    size = f'viewBox="0 0 {width} {height}" width="{width}" height="{height}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="11">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
        text(LEFT, 18, "Kokkos's time over Kohort's; above 1, Kohort is faster", "start"),
        text(width / 2, height - 6, "log2 of the number of items"),
    ]
    for place, kind in enumerate(reversed(machines)):
        parts.append(
            text(width - RIGHT - 60 * place, 18, f"━ {kind.upper()}", "end", COLOURS[kind])
        )
    for place, (name, curves) in enumerate(sorted(panels.items())):
        corner = f"{place % COLUMNS * WIDTH} {HEADER + place // COLUMNS * HEIGHT}"
        parts += [
            f'<g transform="translate({corner})">',
            *panel(name, curves, sizes, ratios),
            "</g>",
        ]
    return "\n".join([*parts, "</svg>", ""])
