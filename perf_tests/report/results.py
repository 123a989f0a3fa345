"""Reads Google Benchmark's result files."""

import json
import statistics
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

SECONDS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}
MACHINES = ("gpu", "cpu")
FORMAT_VERSION = 1


class ReportError(Exception):
    """Input that the user can mend."""


@dataclass
class Measurement:
    """One case at one size. A ratio is a peer's fastest variant's time over Kohort's."""

    seconds: float
    bytes_moved: float
    ratios: dict[str, float] = field(default_factory=dict)
    date: str = ""
    # The seconds of Kohort's other variants, by what follows `kohort_` in their names.
    variants: dict[str, float] = field(default_factory=dict)


@dataclass
class Spread:
    """One round's seconds over the ranks of a run under MPI, and its slowest rank."""

    least: float
    median: float
    most: float
    rank: int
    host: str

    @staticmethod
    def of(run: dict[str, Any]) -> "Spread":
        unit = SECONDS[run["time_unit"]]
        least, median, most = (float(run[f"rank_{key}"]) * unit for key in ("min", "median", "max"))
        if not 0 < least <= median <= most:
            raise ValueError(f"{run['run_name']} has ranks of {least}, {median} and {most} s")
        return Spread(least, median, most, int(run["slowest_rank"]), str(run["label"]))


@dataclass
class Machine:
    """All results of the GPU, or of the CPU."""

    cases: dict[tuple[str, int], Measurement] = field(default_factory=dict)
    contexts: dict[str, dict[str, str]] = field(default_factory=dict)
    wrong: set[str] = field(default_factory=set)
    timed: set[str] = field(default_factory=set)
    # Kohort's rounds, by file and then by case and size.
    spreads: dict[str, dict[tuple[str, int], list[Spread]]] = field(default_factory=dict)

    def copy_bandwidth(self) -> float | None:
        """Bytes read and written per second by the fastest plain copy."""
        copies = [
            case.bytes_moved / (case.seconds * case.ratios["copy"])
            for case in self.cases.values()
            if "copy" in case.ratios
        ]
        return max(copies, default=None)

    def family(self, prefix: str) -> dict[str, dict[int, Measurement]]:
        """The cases whose names begin with `prefix`, by the rest of the name and by size."""
        found: dict[str, dict[int, Measurement]] = defaultdict(dict)
        for (name, size), case in sorted(self.cases.items()):
            if name.startswith(prefix):
                found[name.removeprefix(prefix)][size] = case
        return found

    def add_file(self, path: Path) -> None:
        """Ratios come from within one file. Where files overlap, the later run stands."""
        times: dict[tuple[str, int], dict[str, list[float]]] = defaultdict(dict)
        moved: dict[tuple[str, int], float] = {}
        try:
            document = json.loads(path.read_text(encoding="utf-8"))
            if (version := int(document["context"].get("format_version", 1))) > FORMAT_VERSION:
                raise ReportError(
                    f"{path} has format version {version}, but this Kohort reads only up to "
                    f"{FORMAT_VERSION}: use the scripts/report of the Kohort that wrote it"
                )
            self.contexts[path.name] = {k: str(v) for k, v in document["context"].items()}
            for run in document["benchmarks"]:
                name, side, size = run["run_name"].split("/")[:3]
                if run.get("error_occurred"):
                    self.wrong.add(f"{name}/{side}/{size}")
                elif run.get("run_type") != "aggregate":
                    seconds = float(run["real_time"]) * SECONDS[run["time_unit"]]
                    if not seconds > 0:
                        raise ValueError(f"{run['run_name']} took {seconds} s")
                    times[name, int(size)].setdefault(side, []).append(seconds)
                    moved[name, int(size)] = float(run.get("bytes_per_second", 0)) * seconds
                    self.timed.add(f"{name}/{side}/{size}")
                    if side == "kohort" and "rank_max" in run:
                        spreads = self.spreads.setdefault(path.name, {})
                        spreads.setdefault((name, int(size)), []).append(Spread.of(run))
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise ReportError(f"{path} is no result file of scripts/bench: {error!r}") from error

        for key, sides in times.items():
            if "kohort" not in sides:
                continue
            own = statistics.median(sides["kohort"])
            ratios: dict[str, float] = {}
            variants: dict[str, float] = {}
            for side, samples in sides.items():
                peer, _, variant = side.partition("_")
                if peer != "kohort":
                    ratio = statistics.median(samples) / own
                    ratios[peer] = min(ratio, ratios.get(peer, ratio))
                elif variant:
                    variants[variant] = statistics.median(samples)
            date = self.contexts[path.name].get("date", "")
            new = Measurement(own, moved[key], ratios, date, variants)
            earlier, later = sorted((self.cases.get(key, new), new), key=lambda case: case.date)
            later.ratios = earlier.ratios | later.ratios
            self.cases[key] = later


def read(path: Path) -> dict[str, Machine]:
    """Reads one file, or a folder's gpu*.json and cpu*.json."""
    machines: dict[str, Machine] = {}
    for name in MACHINES:
        files = sorted(path.glob(f"{name}*.json")) if path.is_dir() else [path]
        for file in files:
            if file.name.startswith(name):
                machines.setdefault(name, Machine()).add_file(file)
    if not machines:
        raise ReportError(f"{path} has no results: files are named gpu*.json or cpu*.json")
    return machines
