"""Puts a run among the recorded results, unless that would lose some."""

from pathlib import Path

from .results import Machine, ReportError


def read_file(path: Path) -> Machine:
    machine = Machine()
    machine.add_file(path)
    return machine


def record(new: Path, target: Path) -> None:
    run = read_file(new)
    if run.wrong:
        raise ReportError(f"{new} has wrong results: {', '.join(sorted(run.wrong))}")
    if not run.timed:
        raise ReportError(f"{new} has no timings")
    if target.exists() and (lost := sorted(read_file(target).timed - run.timed)):
        raise ReportError(
            f"{target} stays as it is: {new} lacks {len(lost)} of its benchmarks, such as "
            f"{lost[0]}. Record under another name (scripts/bench --record=NAME), or delete it first"
        )
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{target.name}.partial")
    partial.write_bytes(new.read_bytes())
    partial.replace(target)
