"""Puts a run among the recorded results, unless that would lose some."""

import json
import statistics
from collections import defaultdict
from pathlib import Path
from typing import Any

from .results import SECONDS, Machine, ReportError


def read_file(path: Path) -> Machine:
    machine = Machine()
    machine.add_file(path)
    return machine


def median_row(rounds: list[dict[str, Any]]) -> dict[str, Any]:
    """The middle round, with the median's time. Its `rounds` says how many it stands for."""
    rounds = sorted(rounds, key=lambda run: float(run["real_time"]) * SECONDS[run["time_unit"]])
    row = dict(rounds[len(rounds) // 2])
    median = statistics.median(
        float(run["real_time"]) * (SECONDS[run["time_unit"]] / SECONDS[row["time_unit"]])
        for run in rounds
    )
    if "bytes_per_second" in row:
        row["bytes_per_second"] *= float(row["real_time"]) / median
    return row | {"real_time": median, "rounds": sum(run.get("rounds", 1) for run in rounds)}


def condensed(path: Path) -> str:
    """The same results with one row, on one line, for each benchmark."""
    document = json.loads(path.read_text(encoding="utf-8"))
    rounds: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for run in document["benchmarks"]:
        if run.get("run_type") != "aggregate":
            rounds[run["run_name"]].append(run)
    rows = ",\n".join(json.dumps(median_row(own)) for own in rounds.values())
    context = json.dumps(document["context"], indent=2)
    return f'{{"context": {context},\n"benchmarks": [\n{rows}\n]}}\n'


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
    partial.write_text(condensed(new), encoding="utf-8")
    partial.replace(target)
