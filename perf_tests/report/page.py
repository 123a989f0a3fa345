"""The manual's performance page: a template whose tables and plot come from the results."""

from pathlib import Path
from string import Template

from . import plots, summary, tables
from .results import MACHINES, Machine, ReportError


def files(machines: dict[str, Machine]) -> dict[str, str]:
    """The page and its plot, and the README's chart, by their names in docs/."""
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
    template = Template(Path(__file__).with_name("performance.md.in").read_text(encoding="utf-8"))
    page = template.substitute(
        parts,
        row_lengths=tables.row_lengths(machines),
        least_by_size=tables.least_by_size(machines),
        growth=tables.growth(machines),
        variants=tables.variants(machines),
        standings=summary.table(machines),
        sources=tables.sources(machines),
    )
    return {"performance.md": page, "sizes.svg": plot, "summary.svg": summary.chart(machines)}
