"""Sweeps over types, sizes and data: each point against its fastest peer, and their summary."""

import re
from dataclasses import dataclass
from statistics import geometric_mean

from . import peers
from .results import Machine
from .tables import by_row_length, markdown, power, ratio_text

PREFIX = "sweep_"
WORST = 10
# ALGORITHM_TYPE_DISTRIBUTION[_tTHREADS], where a type is like u32, 24byte or u64_u32.
NAME = re.compile(r"(?P<series>.*?(?:_(?:[uif]\d+|\d+byte))+)_(?P<data>.+)")
THREADS = re.compile(r"_t(\d+)$")


@dataclass(frozen=True)
class Point:
    """One case at one size. The ratio is its fastest peer's time over Kohort's."""

    case: str
    size: int
    seconds: float
    peer: str
    ratio: float
    # The algorithm and type, the distribution, and the CPU threads or else 0.
    series: str
    data: str
    threads: int


def parts_of(name: str) -> tuple[str, str, int]:
    """If no word is a known type, the last one is taken for the distribution."""
    threads = THREADS.search(name)
    name = THREADS.sub("", name)
    if found := NAME.fullmatch(name):
        series, data = found["series"], found["data"]
    else:
        series, _, data = name.rpartition("_")
    return series or data, data if series else "", int(threads[1]) if threads else 0


def points(machine: Machine, prefix: str = PREFIX) -> list[Point]:
    """Worst first. A plain copy is a ceiling and no peer, and a case without a peer is no point."""
    found = []
    for (name, size), case in machine.cases.items():
        rivals = [(ratio, peer) for peer, ratio in case.ratios.items() if peer != "copy"]
        if name.startswith(prefix) and rivals and not by_row_length(name):
            ratio, peer = min(rivals)
            parts = parts_of(name.removeprefix(PREFIX))
            found.append(Point(name, size, case.seconds, peer, ratio, *parts))
    return sorted(found, key=lambda point: (point.ratio, point.case, point.size))


def summary(sweep: list[Point]) -> str:
    """The geometric mean and the worst points of a sweep that has some."""
    mean = geometric_mean(point.ratio for point in sweep)
    behind = sum(point.ratio < 1 for point in sweep)
    rows = [
        [
            f"`{point.case}`",
            power(point.size),
            f"{point.seconds * 1e3:.3g}",
            peers.NAMES.get(point.peer, point.peer),
            ratio_text(point.ratio),
        ]
        for point in sweep[:WORST]
    ]
    header = ["Worst points", "Items", "Kohort (ms)", "Fastest peer", "Its time over Kohort's"]
    return (
        f"Over {len(sweep)} point{'s' * (len(sweep) > 1)}, the geometric mean of the fastest "
        f"peer's time over Kohort's is {ratio_text(mean)}. The worst is "
        f"{ratio_text(sweep[0].ratio)}, and Kohort is the slower at {behind}.\n\n"
        f"{markdown(header, rows)}"
    )
