"""How the ranks of a run under MPI differ."""

from collections import Counter
from statistics import median

from .results import Spread
from .tables import markdown, power


def spread(cases: dict[tuple[str, int], list[Spread]]) -> str:
    """Kohort's times, with the widest spread first. Each figure is the median of the rounds."""
    rows = []
    for (name, size), rounds in sorted(cases.items()):
        least = median(one.least for one in rounds)
        middle = median(one.median for one in rounds)
        most = median(one.most for one in rounds)
        ((host, rank), _), *_ = Counter((one.host, one.rank) for one in rounds).most_common()
        times = [f"{seconds * 1e3:.3g}" for seconds in (least, middle, most)]
        ratio = most / least
        row = [f"`{name}`", power(size), *times, f"{ratio:.2f}", f"{host} (rank {rank})"]
        rows.append((ratio, row))
    rows.sort(key=lambda row: -row[0])
    header = ["Case", "Items", "Min (ms)", "Median (ms)", "Max (ms)", "Max / min", "Slowest"]
    hosts = Counter(one.host for rounds in cases.values() for one in rounds)
    (host, count), *_ = hosts.most_common()
    summary = f"Slowest host: {host}, in {count} of {hosts.total()} rounds."
    return f"{summary}\n\n{markdown(header, (row for _, row in rows))}"
