"""The command line of scripts/report."""

import argparse
import sys
from pathlib import Path

from . import compare, heat_map, page, plots, ranks, record, results, sweeps, tables

ROOT = Path(__file__).resolve().parents[2]
RECORDED = ROOT / "perf_tests" / "results"


def show(options: argparse.Namespace) -> bool:
    machines = results.read(options.results)
    for kind, machine in machines.items():
        print(f"## {kind.upper()}\n\n{tables.cases(kind, machine)}\n")
        for file, cases in machine.spreads.items():
            context = machine.contexts[file]
            print(f"### Over {context.get('ranks')} ranks: `{file}`\n\n{ranks.spread(cases)}\n")
            if "warning" in context:
                print(f"Warning: {context['warning']}.\n")
        if points := sweeps.points(machine):
            print(f"### Sweep\n\n{sweeps.summary(points)}\n")
        for name in sorted(machine.wrong):
            print(f"Wrong result: {name}")
    kinds = " / ".join(machines).upper()
    if any(tables.by_row_length(name) for one in machines.values() for name, _ in one.cases):
        title = "Kokkos's time over Kohort's by row length"
        print(f"## {title} ({kinds})\n\n{tables.row_lengths(machines)}\n")
    for prefix, title, table in (
        ("sizes_", "Kokkos's time over Kohort's by size", tables.least_by_size),
        ("growth_", "Picoseconds per item", tables.growth),
    ):
        if any(machine.family(prefix) for machine in machines.values()):
            print(f"## {title} ({kinds})\n\n{table(machines)}\n")
    if options.plot:
        plot = plots.by_size(machines)
        if plot is None:
            raise results.ReportError("nothing to plot: the results have no sizes_* cases")
        options.plot.write_text(plot, encoding="utf-8")
    return not any(machine.wrong for machine in machines.values())


def show_sweep(options: argparse.Namespace) -> bool:
    machines = results.read(options.results)
    if options.machine:
        machines = {kind: one for kind, one in machines.items() if kind == options.machine}
    wrong = sorted(
        name for one in machines.values() for name in one.wrong if name.startswith(options.prefix)
    )
    found = {
        k: points for k, one in machines.items() if (points := sweeps.points(one, options.prefix))
    }
    if not found and not wrong:
        raise results.ReportError(f"the results have no {options.prefix}* point with a peer")
    if options.plot and len(found) > 1:
        raise results.ReportError("a heat map shows one machine: choose it with --machine")
    for kind, points in found.items():
        print(f"## {kind.upper()}\n\n{sweeps.summary(points)}\n")
        if options.plot:
            options.plot.write_text(heat_map.draw(kind, points), encoding="utf-8")
    for name in wrong:
        print(f"Wrong result: {name}")
    return not wrong


def compare_runs(options: argparse.Namespace) -> bool:
    if not options.tolerance >= 0:
        raise results.ReportError("the tolerance is a percentage of at least 0")
    text, passed = compare.compare(
        results.read(options.old), results.read(options.new), options.tolerance / 100
    )
    print(text)
    return passed


def record_run(options: argparse.Namespace) -> bool:
    record.record(options.new, options.target)
    print(f"Recorded {options.target}")
    return True


def write_page(options: argparse.Namespace) -> bool:
    is_current = True
    for name, text in page.files(results.read(RECORDED)).items():
        path = ROOT / "docs" / name
        if not options.check:
            path.write_text(text, encoding="utf-8")
        elif not path.exists() or path.read_text(encoding="utf-8") != text:
            print(f"docs/{name} is out of date: run scripts/report page")
            is_current = False
    return is_current


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="scripts/report", description="Reports on benchmark results."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    where = "a file named gpu*.json or cpu*.json, or a folder of such files"

    command = commands.add_parser("show", help="print tables of ratios and bandwidths")
    command.add_argument("results", nargs="?", type=Path, default=RECORDED, help=where)
    command.add_argument("--plot", type=Path, metavar="FILE.svg", help="also plot ratios by size")
    command.set_defaults(run=show)

    command = commands.add_parser("sweep", help="print a sweep's geometric mean and worst points")
    command.add_argument("results", nargs="?", type=Path, default=RECORDED, help=where)
    command.add_argument(
        "--prefix", default=sweeps.PREFIX, help=f"of the cases' names; default: {sweeps.PREFIX}"
    )
    command.add_argument("--machine", choices=results.MACHINES, help="default: both")
    command.add_argument("--plot", type=Path, metavar="FILE.svg", help="also draw a heat map")
    command.set_defaults(run=show_sweep)

    command = commands.add_parser("compare", help="fail if Kohort became slower")
    command.add_argument("old", type=Path, help=where)
    command.add_argument("new", type=Path, help=where)
    command.add_argument(
        "--tolerance", type=float, default=10, metavar="PERCENT", help="default: 10"
    )
    command.set_defaults(run=compare_runs)

    command = commands.add_parser(
        "record", help="write a run's medians over a file, if that loses no case"
    )
    command.add_argument("new", type=Path, help="the result file of a run")
    command.add_argument("target", type=Path, help="the file to write")
    command.set_defaults(run=record_run)

    command = commands.add_parser(
        "page", help="write docs/performance.md from the recorded results"
    )
    command.add_argument("--check", action="store_true", help="only fail if it is out of date")
    command.set_defaults(run=write_page)

    options = parser.parse_args()
    try:
        return 0 if options.run(options) else 1
    except (results.ReportError, OSError) as error:
        print(f"scripts/report: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
