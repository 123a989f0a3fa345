"""The manual's performance page: a template whose tables and plot come from the results."""

from pathlib import Path
from string import Template

from . import heat_map, plots, summary, sweeps, tables
from .results import MACHINES, Machine, ReportError


def sweep_section(measured: dict[str, list[sweeps.Point]]) -> str:
    missing = " or ".join(f"the {kind.upper()}" for kind in MACHINES if kind not in measured)
    parts = [f"The sweep over types, sizes and data is not measured yet on {missing}."]
    if not missing:
        parts = []
    if measured:
        about = Path(__file__).with_name("sweep.md.in").read_text(encoding="utf-8")
        parts.insert(0, about.rstrip())
    for kind, points in measured.items():
        picture = f"![A heat map of the {kind.upper()}'s sweep](sweep-{kind}.svg)"
        parts += [f"### {kind.upper()}", sweeps.summary(points), picture]
    return "\n\n".join(parts)


def files(machines: dict[str, Machine]) -> dict[str, str]:
    """The page and its plots, and the README's chart, by their names in docs/."""
    plot = plots.by_size(machines)
    if plot is None or machines.keys() != set(MACHINES):
        raise ReportError("the page needs whole runs of both the GPU and the CPU")
    if wrong := sorted(name for machine in machines.values() for name in machine.wrong):
        raise ReportError(f"these cases gave wrong results: {', '.join(wrong)}")
    parts = {
        f"{kind}_{group}": tables.cases(kind, machine, group)
        for kind, machine in machines.items()
        for group in ("views", "kernels")
    }
    measured = {kind: found for kind, one in machines.items() if (found := sweeps.points(one))}
    template = Template(Path(__file__).with_name("performance.md.in").read_text(encoding="utf-8"))
    page = template.substitute(
        parts,
        row_lengths=tables.row_lengths(machines),
        least_by_size=tables.least_by_size(machines),
        growth=tables.growth(machines),
        variants=tables.variants(machines),
        standings=summary.table(machines),
        sweep=sweep_section(measured),
        sources=tables.sources(machines),
    )
    maps = {f"sweep-{kind}.svg": heat_map.draw(kind, found) for kind, found in measured.items()}
    return {
        "performance.md": page,
        "sizes.svg": plot,
        "summary.svg": summary.chart(machines),
    } | maps
