"""Markdown tables of results."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from . import peers
from .results import Machine

SERIES = ("sweep_", "sizes_", "growth_")
UNRECORDED = "not recorded"


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = ["| " + " | ".join(row) + " |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def power(size: int) -> str:
    return f"2^{size.bit_length() - 1}" if size.bit_count() == 1 else f"{size:,}"


def by_row_length(name: str) -> bool:
    """Whether a case is of the team algorithms' sweep, whose names end in the length of a row."""
    return re.fullmatch(r"sweep_.+_\d+", name) is not None


def ratio_text(ratio: float | None) -> str:
    if ratio is None:
        return ""
    return f"{ratio:.2f}" if ratio < 9.995 else f"{ratio:.1f}"


def peer_text(kind: str, case: str, peer: str, ratio: float | None) -> str:
    is_serial = ratio is not None and peers.uses_one_thread(kind, case, peer)
    return ratio_text(ratio) + (" (1 thread)" if is_serial else "")


def described_cases() -> dict[str, dict[str, str]]:
    with Path(__file__).with_name("cases.csv").open(encoding="utf-8") as file:
        return {row["case"]: row for row in csv.DictReader(file)}


def cases(kind: str, machine: Machine, group: str | None = None) -> str:
    """The cases of one group of cases.csv, or all that belong to no series."""
    described = described_cases()
    order = {name: place for place, name in enumerate(described)}
    keys = [
        (name, size)
        for name, size in machine.cases
        if not name.startswith(SERIES) and group in (None, described.get(name, {}).get("group"))
    ]
    keys.sort(key=lambda key: (order.get(key[0], len(order)), key))
    present = peers.in_order({peer for key in keys for peer in machine.cases[key].ratios})
    copy = machine.copy_bandwidth()
    rows = []
    for name, size in keys:
        case = machine.cases[name, size]
        bandwidth = case.bytes_moved / case.seconds
        rows.append(
            [
                f"`{name}`",
                described.get(name, {}).get("work", ""),
                power(size),
                f"{case.seconds * 1e3:.3g}",
                f"{bandwidth / 1e9:,.0f}" if bandwidth else "",
                f"{bandwidth / copy:.0%}" if bandwidth and copy else "",
                *(peer_text(kind, name, peer, case.ratios.get(peer)) for peer in present),
            ]
        )
    header = ["Case", "Work", "Items", "Kohort (ms)", "GB/s", "Of copy"]
    return markdown(header + [peers.NAMES.get(peer, peer) for peer in present], rows)


def variants(machines: dict[str, Machine]) -> str:
    """Kohort's other ways to do a case, beside the one that the other tables show."""
    with Path(__file__).with_name("variants.csv").open(encoding="utf-8") as file:
        described = {(row["case"], row["variant"]): row["work"] for row in csv.DictReader(file)}
    sizes = Counter((kind, name) for kind, machine in machines.items() for name, _ in machine.cases)
    rows = [
        [
            kind.upper(),
            f"`{name}`" + (f" of {power(size)}" if sizes[kind, name] > 1 else ""),
            described.get((name, variant), f"`kohort_{variant}`"),
            f"{seconds * 1e3:.3g}",
            ratio_text(seconds / case.seconds),
        ]
        for kind, machine in machines.items()
        for (name, size), case in sorted(machine.cases.items())
        if not name.startswith(SERIES)
        for variant, seconds in case.variants.items()
    ]
    return markdown(["Machine", "Case", "Variant", "Time (ms)", "Over the case's"], rows)


def side_by_side(
    cells: dict[str, dict[int, dict[str, str]]], machines: Iterable[str]
) -> list[list[str]]:
    """A row for each name and a column for each number, with every machine's text in each cell."""
    columns = sorted({column for row in cells.values() for column in row})
    rows = [["Algorithm", *(power(c) if c >= 1 << 20 else f"{c:,}" for c in columns)]]
    for name, row in sorted(cells.items()):
        texts = [[row.get(column, {}).get(m, "–") for m in machines] for column in columns]
        rows.append([f"`{name}`", *(" / ".join(text) for text in texts)])
    return rows


def row_lengths(machines: dict[str, Machine]) -> str:
    """The team algorithms' sweep."""
    cells: dict[str, dict[int, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for kind, machine in machines.items():
        for title, sizes in machine.family("sweep_").items():
            if by_row_length(f"sweep_{title}"):
                name, length = title.rsplit("_", 1)
                cells[name][int(length)][kind] = ratio_text(sizes[max(sizes)].ratios.get("kokkos"))
    header, *rows = side_by_side(cells, machines)
    return markdown(header, rows)


def growth(machines: dict[str, Machine]) -> str:
    """Picoseconds per item."""
    cells: dict[str, dict[int, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for kind, machine in machines.items():
        for name, sizes in machine.family("growth_").items():
            for size, case in sizes.items():
                picoseconds = case.seconds / size * 1e12
                cells[name][size][kind] = f"{picoseconds:,.{1 if picoseconds < 100 else 0}f}"
    header, *rows = side_by_side(cells, machines)
    return markdown(header, rows)


def least_by_size(machines: dict[str, Machine]) -> str:
    """The worst point of each machine's sweep over sizes."""
    rows = []
    for kind, machine in machines.items():
        points = [
            (case.ratios["kokkos"], name, size)
            for name, sizes in machine.family("sizes_").items()
            for size, case in sizes.items()
            if "kokkos" in case.ratios
        ]
        if points:
            ratio, name, size = min(points)
            lowest = peer_text(kind, name, "kokkos", ratio)
            rows.append([kind.upper(), str(len(points)), f"{lowest}: `{name}` of {power(size)}"])
    return markdown(["Machine", "Points", "Lowest"], rows)


def target(context: dict[str, str]) -> str:
    """What the timed code was compiled for."""
    if "gpu" not in context:
        return context.get("cpu_instructions", UNRECORDED)
    found = re.search("GPU architecture: ([^;]+)", context.get("kokkos_configuration", ""))
    return found[1] if found else UNRECORDED


def compilers(context: dict[str, str]) -> str:
    cuda = context.get("cuda", "")
    toolkit = f", CUDA {int(cuda) // 1000}.{int(cuda) % 1000 // 10}" if cuda.isdigit() else ""
    return context.get("compiler", "") + toolkit


def vendor_library(context: dict[str, str]) -> str:
    for peer in ("cub", "rocprim", "onedpl"):
        if peer in context:
            return f"{peers.NAMES[peer]} {context[peer]}"
    return UNRECORDED if "cuda" in context else ""


def sources(machines: dict[str, Machine]) -> str:
    rows = [
        [
            f"`{name}`",
            context.get("gpu") or f"{context.get('concurrency')} threads of {context.get('cpu')}",
            target(context),
            f"{context.get('kokkos')}, {context.get('execution_space')}",
            vendor_library(context),
            compilers(context),
            context.get("commit", ""),
        ]
        for machine in machines.values()
        for name, context in machine.contexts.items()
    ]
    titles = ["File", "Hardware", "Built for", "Kokkos", "GPU peer", "Compilers", "Commit"]
    return markdown(titles, rows)
