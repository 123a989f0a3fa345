"""What Kohort is compared with."""

NAMES = {
    "cub": "CUB",
    "rocprim": "rocPRIM",
    "onedpl": "oneDPL",
    "kokkos": "Kokkos",
    "binsort": "Kokkos BinSort",
    "kokkoskernels": "Kokkos Kernels",
    "ips4o": "IPS4o",
    "vqsort": "vqsort",
    "copy": "Copy",
}


def in_order(peers: set[str]) -> list[str]:
    return [peer for peer in NAMES if peer in peers] + sorted(peers - NAMES.keys())


def uses_one_thread(kind: str, case: str, peer: str) -> bool:
    """Kokkos's sorts of a whole View call std::sort on a CPU, and vqsort has no parallel form."""
    is_whole_sort = case.removeprefix("sizes_").split("_")[0] == "sort"
    return kind == "cpu" and is_whole_sort and peer in ("kokkos", "vqsort")
