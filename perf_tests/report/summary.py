"""The README's chart: a bar for each of a few cases, on each machine."""

import math

from .plots import COLOURS, text
from .results import Machine, ReportError

# The label, the case, the machine and the peer of each bar.
AGAINST_KOKKOS = [
    (label, case, kind, peer)
    for label, case, peer in (
        ("exclusive_scan", "scan_u32", "kokkos"),
        ("copy_if", "copy_if_half_u32", "kokkos"),
        ("sort", "sort_u32", "kokkos"),
        ("sort rows of 256", "segmented_sort_256", "kokkoskernels"),
        ("sort_team", "team_sort_4096", "kokkos"),
        ("assemble a matrix", "assemble", "kokkos"),
        ("particle step", "particles_step", "kokkos"),
    )
    for kind in ("gpu", "cpu")
]
AGAINST_CUB = [
    (label, case, "gpu", "cub")
    for label, case in (
        ("reduce", "reduce_u32"),
        ("exclusive_scan", "scan_u32"),
        ("copy_if", "copy_if_half_u32"),
        ("reduce_by_key", "reduce_by_key_f64"),
        ("histogram", "histogram_256_uniform"),
        ("sort", "sort_u32"),
        ("sort rows of 32", "segmented_sort_32"),
    )
]
WIDTH, LABELS, BARS, TOP, ROW = 400, 125, 220, 34, 30


def ratio_of(machines: dict[str, Machine], case: str, kind: str, peer: str) -> float:
    for (name, _), measurement in machines[kind].cases.items():
        if name == case and peer in measurement.ratios:
            return measurement.ratios[peer]
    raise ReportError(f"the chart needs {case} against {peer} on the {kind.upper()}")


def panel(
    title: str, bars: list[tuple[str, str, str, str]], machines: dict[str, Machine]
) -> list[str]:
    """Bars start at 1, on a logarithmic scale."""
    ratios = [ratio_of(machines, *bar[1:]) for bar in bars]
    scale = BARS / math.log(max(*ratios, 2))
    labels = list(dict.fromkeys(bar[0] for bar in bars))
    each = len(bars) // len(labels)
    parts = [text(LABELS, 18, title, "start")]
    parts += [
        text(LABELS - 8, TOP + row * ROW + 15, label, "end") for row, label in enumerate(labels)
    ]
    for place, (bar, ratio) in enumerate(zip(bars, ratios, strict=True)):
        length = scale * math.log(ratio)
        y = TOP + place // each * ROW + (2 - each) * 6 + place % each * 12
        box = f'x="{LABELS + min(length, 0):.1f}" y="{y}" width="{abs(length):.1f}" height="11"'
        parts.append(f'<rect {box} fill="{COLOURS[bar[2]]}"/>')
        figure = f"{ratio:.0f}" if ratio >= 10 else f"{ratio:.{1 if ratio >= 3 else 2}f}"
        parts.append(text(LABELS + max(length, 0) + 4, y + 10, figure, "start"))
    parts.append(f'<path d="M{LABELS} {TOP - 4}v{len(labels) * ROW}" stroke="#222"/>')
    return parts


def chart(machines: dict[str, Machine]) -> str:
    height = TOP + len(AGAINST_CUB) * ROW + 22
    size = f'viewBox="0 0 {2 * WIDTH} {height}" width="{2 * WIDTH}" height="{height}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">',
        f'<rect width="{2 * WIDTH}" height="{height}" fill="white"/>',
        *panel("Times faster than Kokkos or Kokkos Kernels", AGAINST_KOKKOS, machines),
        f'<g transform="translate({WIDTH} 0)">',
        *panel("Times faster than CUB", AGAINST_CUB, machines),
        "</g>",
        text(LABELS, height - 8, "■ GPU", "start", COLOURS["gpu"]),
        text(LABELS + 60, height - 8, "■ CPU", "start", COLOURS["cpu"]),
        text(LABELS + 120, height - 8, "Bars start at 1, on logarithmic scales.", "start", "#555"),
    ]
    return "\n".join([*parts, "</svg>", ""])
