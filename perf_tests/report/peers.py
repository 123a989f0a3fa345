"""What Kohort is compared with."""

import re

NAMES = {
    "cub": "CUB",
    "rocprim": "rocPRIM",
    "onedpl": "oneDPL",
    "kokkos": "Kokkos",
    "binsort": "Kokkos BinSort",
    "kokkoskernels": "Kokkos Kernels",
    "ips4o": "IPS4o",
    "vqsort": "vqsort",
    "stdpar": "Parallel std::sort",
    "copy": "Copy",
}


def in_order(peers: set[str]) -> list[str]:
    return [peer for peer in NAMES if peer in peers] + sorted(peers - NAMES.keys())


def uses_one_thread(kind: str, case: str, peer: str) -> bool:
    """Kokkos's sorts of a whole View call std::sort on a CPU, and vqsort has no parallel form.

    A sweep's case names its threads. Where there is only one, Kohort has no more than the peer.
    """
    is_whole_sort = re.fullmatch(r"(sizes_)?sort(_.*)?|sweep_sort_.*_t(?!1$)\d+", case) is not None
    return kind == "cpu" and is_whole_sort and peer in ("kokkos", "vqsort")
