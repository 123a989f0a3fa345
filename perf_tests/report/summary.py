"""The median and the worst of all cases against each peer, as a table and the README's chart."""

import math
from dataclasses import dataclass
from statistics import median

from . import peers
from .plots import COLOURS, text
from .results import Machine
from .tables import markdown, power, ratio_text

WIDTH, LABELS, BARS, TOP, ROW = 800, 160, 320, 36, 38
NOTES = (
    "Bars start at 1, on a logarithmic scale. A plain copy is a ceiling: it does less work.",
    "Sorts that a peer runs on one CPU thread are left out of the medians.",
)


@dataclass
class Standing:
    """Kohort against one peer on one machine."""

    kind: str
    peer: str
    cases: int
    median: float
    worst: float
    worst_case: str
    worst_size: int


def standings(machines: dict[str, Machine]) -> list[Standing]:
    """A peer on one thread would flatter the median, but it can still be the worst case."""
    found = []
    for kind, machine in machines.items():
        for peer in peers.in_order({p for case in machine.cases.values() for p in case.ratios}):
            points = [
                (case.ratios[peer], name, size)
                for (name, size), case in machine.cases.items()
                if peer in case.ratios
            ]
            fair = [
                ratio for ratio, name, _ in points if not peers.uses_one_thread(kind, name, peer)
            ]
            if fair:
                title = peers.NAMES.get(peer, peer)
                found.append(Standing(kind, title, len(fair), median(fair), *min(points)))
    return found


def table(machines: dict[str, Machine]) -> str:
    rows = [
        [
            one.kind.upper(),
            one.peer,
            str(one.cases),
            ratio_text(one.median),
            f"{ratio_text(one.worst)}: `{one.worst_case}` of {power(one.worst_size)}",
        ]
        for one in standings(machines)
    ]
    return markdown(["Machine", "Peer", "Cases", "Median", "Worst"], rows)


def chart(machines: dict[str, Machine]) -> str:
    rows = standings(machines)
    least = math.log(min([1.0, *(one.worst for one in rows)]))
    scale = BARS / (math.log(max([2.0, *(one.median for one in rows)])) - least)
    axis = LABELS - least * scale
    bottom = TOP + len(rows) * ROW
    height = bottom + 16 * len(NOTES) + 12

    def bar(y: int, ratio: float, kind: str, opacity: float, words: str) -> list[str]:
        length = scale * math.log(ratio)
        box = f'x="{axis + min(length, 0):.1f}" y="{y}" width="{abs(length):.1f}" height="13"'
        return [
            f'<rect {box} fill="{COLOURS[kind]}" opacity="{opacity}"/>',
            text(axis + max(length, 0) + 5, y + 11, f"{ratio_text(ratio)} {words}", "start"),
        ]

    size = f'viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" height="{height}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">',
        f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
        text(LABELS, 18, "The peer's time over Kohort's; above 1, Kohort is faster", "start"),
    ]
    for place, one in enumerate(rows):
        y = TOP + place * ROW
        worst = f"worst: {one.worst_case} of {power(one.worst_size)}"
        parts += [
            text(LABELS - 10, y + 11, f"{one.peer}, {one.kind.upper()}", "end", COLOURS[one.kind]),
            text(LABELS - 10, y + 25, f"{one.cases} case{'s' * (one.cases > 1)}", "end", "#555"),
            *bar(y, one.median, one.kind, 1, "median"),
            *bar(y + 14, one.worst, one.kind, 0.45, worst),
        ]
    parts.append(f'<path d="M{axis:.1f} {TOP - 6}V{bottom - 5}" stroke="#222"/>')
    parts += [
        text(LABELS, bottom + 14 + 16 * n, note, "start", "#555") for n, note in enumerate(NOTES)
    ]
    return "\n".join([*parts, "</svg>", ""])
