"""Finds the cases in which Kohort became slower from one run to another."""

from .results import Machine, ReportError
from .tables import markdown, power


def compare(old: dict[str, Machine], new: dict[str, Machine], tolerance: float) -> tuple[str, bool]:
    """A report, and whether the new run is free of wrong results and of regressions."""
    changes = []
    unmatched = 0
    for kind, machine in new.items():
        before = old.get(kind, Machine()).cases
        unmatched += len(before.keys() ^ machine.cases.keys())
        for key in sorted(before.keys() & machine.cases.keys()):
            changes.append((machine.cases[key].seconds / before[key].seconds - 1, kind, key))
    wrong = sorted(name for machine in new.values() for name in machine.wrong)
    if not changes and not wrong:
        raise ReportError("the two runs have no case in common")

    slower = sorted((change for change in changes if change[0] > tolerance), reverse=True)
    summary = f"{len(slower)} of {len(changes)} cases are over {tolerance:.0%} slower"
    lines = [f"{summary}; {unmatched} more are in one run only."]
    if slower:
        rows = [
            [kind, f"`{name}`", power(size), f"{change:+.0%}"]
            for change, kind, (name, size) in slower
        ]
        lines += ["", markdown(["Machine", "Case", "Items", "Time"], rows)]
    lines += [f"Wrong result: {name}" for name in wrong]
    return "\n".join(lines), not slower and not wrong
