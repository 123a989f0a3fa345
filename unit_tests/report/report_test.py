"""scripts/report, as a user runs it."""

import json
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[2]
SCRIPT = ROOT / "scripts" / "report"


def entry(name, milliseconds, gigabytes=1):
    return {
        "run_name": f"{name}/iterations:1/manual_time",
        "real_time": milliseconds,
        "time_unit": "ms",
        "bytes_per_second": gigabytes * 1e12 / milliseconds,
    }


class Report(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, *entries, **context):
        path = self.folder / name
        path.write_text(json.dumps({"context": context, "benchmarks": entries}))
        return path

    def report(self, status, *arguments):
        done = subprocess.run([SCRIPT, *arguments], capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def test_takes_medians_and_the_fastest_variant_of_a_peer(self):
        own = [entry("job/kohort/1024", time) for time in (2, 9, 1)]
        peers = [entry("job/cub/1024", 8), entry("job/cub_wide/1024", 5), entry("job/copy/1024", 1)]
        self.write("gpu.json", *own, *peers, entry("job/kohort_other/1024", 0.1))
        self.assertIn(
            "| `job` |  | 2^10 | 2 | 500 | 50% | 2.50 | 0.50 |", self.report(0, "show", self.folder)
        )

    def test_takes_each_ratio_from_one_file(self):
        self.write("cpu.json", entry("job/kohort/8", 1), entry("job/kokkos/8", 3))
        self.write("cpu_more.json", entry("job/kohort/8", 2), entry("job/ips4o/8", 8))
        self.assertIn("| 3.00 | 4.00 |", self.report(0, "show", self.folder))

    def test_takes_a_repeated_case_from_the_later_run(self):
        self.write("cpu.json", entry("job/kohort/8", 1), entry("job/kokkos/8", 3), date="2026-02")
        again = entry("job/kohort/8", 2), entry("job/kokkos/8", 8)
        for date, seconds, ratio in (("2026-01", 1, "3.00"), ("2026-03", 2, "4.00")):
            self.write("cpu_again.json", *again, date=date)
            text = self.report(0, "show", self.folder)
            self.assertRegex(text, rf"\| 2\^3 \| {seconds} \|.* \| {ratio} \|")

    def test_plots_a_point_for_each_size(self):
        sides = (("kohort", 1), ("kokkos", 3))
        self.write(
            "cpu.json", *(entry(f"sizes_a/{s}/{n}", t) for s, t in sides for n in (4, 16, 64))
        )
        self.report(0, "show", self.folder, "--plot", self.folder / "plot.svg")
        (line,) = ElementTree.parse(self.folder / "plot.svg").findall(".//{*}polyline")
        self.assertEqual(len(line.get("points").split()), 3)

    def test_fails_on_a_regression_or_a_wrong_result(self):
        old = self.write("gpu_old.json", entry("a/kohort/8", 1), entry("b/kohort/8", 1))
        new = self.write("gpu_new.json", entry("a/kohort/8", 1.05), entry("b/kohort/8", 1.3))
        self.assertIn("| gpu | `b` | 2^3 | +30% |", self.report(1, "compare", old, new))
        self.assertIn("0 of 2", self.report(0, "compare", old, new, "--tolerance", "40"))
        wrong = self.write("gpu_wrong.json", {"run_name": "a/kohort/8", "error_occurred": True})
        self.assertIn("Wrong result: a/kohort/8", self.report(1, "compare", old, wrong))

    def test_names_bad_input(self):
        self.assertIn("has no results", self.report(2, "show", self.folder))
        self.assertIn("is no result file", self.report(2, "show", self.folder / "gpu.json"))
        for text in (
            "",
            "[]",
            '{"context": {}}',
            '{"context": {}, "benchmarks": [{"run_name": "a"}]}',
        ):
            (self.folder / "gpu.json").write_text(text)
            self.assertIn("gpu.json is no result file", self.report(2, "show", self.folder))
        old = self.write("cpu_old.json", entry("a/kohort/8", 1))
        new = self.write("cpu_new.json", entry("b/kohort/8", 1))
        self.assertIn("no case in common", self.report(2, "compare", old, new))

    def test_refuses_a_newer_format(self) -> None:
        self.write("cpu.json", entry("a/kohort/8", 1), format_version="1")
        self.report(0, "show", self.folder)
        self.write("cpu.json", {"renamed": 1}, format_version="2")
        self.assertIn("has format version 2, but", self.report(2, "show", self.folder))

    def test_shows_the_spread_over_ranks_and_the_slowest_host(self) -> None:
        rounds = [
            entry("a/kohort/8", 3)
            | {"rank_min": 2, "rank_median": 3, "rank_max": most}
            | {"slowest_rank": rank, "label": host}
            for most, rank, host in ((90, 0, "ash"), (5, 3, "elm"), (4, 3, "elm"))
        ]
        self.write("gpu.json", *rounds, ranks="4", warning="2 ranks share GPUs")
        text = self.report(0, "show", self.folder)
        self.assertIn("Over 4 ranks: `gpu.json`\n\nSlowest host: elm, in 2 of 3 rounds.", text)
        self.assertIn("| `a` | 2^3 | 2 | 3 | 5 | 2.50 | elm (rank 3) |", text)
        self.assertIn("Warning: 2 ranks share GPUs", text)

    def test_records_only_a_run_that_loses_nothing(self) -> None:
        own, peer = entry("a/kohort/8", 1), entry("a/kokkos/8", 2)
        target = self.write("cpu.json", own, peer)
        before = target.read_bytes()
        wrong = {"run_name": "b/kohort/8", "error_occurred": True}
        for entries, message in (
            ([own], "lacks 1 of its benchmarks, such as a/kokkos/8"),
            ([own, peer, wrong], "has wrong results: b/kohort/8"),
            ([], "has no timings"),
        ):
            self.assertIn(message, self.report(2, "record", self.write("new", *entries), target))
        (self.folder / "cut").write_bytes(before[:-9])
        self.assertIn("is no result file", self.report(2, "record", self.folder / "cut", target))
        self.assertEqual(target.read_bytes(), before)
        new = self.write("new", own, peer, entry("b/kohort/8", 3))
        self.report(0, "record", new, target)
        self.assertEqual(
            self.report(0, "show", target),
            self.report(0, "show", new.rename(self.folder / "cpu_new.json")),
        )

    def test_records_one_row_for_each_benchmark_with_the_same_figures(self):
        own = [entry("a/kohort/8", time) for time in (2, 9, 1, 4)]
        peer = [entry("a/kokkos/8", time) for time in (6, 7, 5)]
        rounds = self.write("cpu_rounds.json", *own, *peer, commit="abc")
        target = self.folder / "cpu.json"
        self.report(0, "record", rounds, target)
        document = json.loads(target.read_text())
        rows = [(row["real_time"], row["rounds"]) for row in document["benchmarks"]]
        self.assertEqual(rows, [(3, 4), (6, 3)])
        self.assertEqual(document["context"], {"commit": "abc"})
        self.assertEqual(self.report(0, "show", target), self.report(0, "show", rounds))

    def page_of(self, gpu, cpu):
        """The docs of a copy of the tool, whose recorded results are these entries and contexts."""
        for part in ("scripts", "perf_tests/report"):
            shutil.copytree(ROOT / part, self.folder / part)
        for part in ("docs", "perf_tests/results"):
            (self.folder / part).mkdir()
        for kind, (times, context) in (("gpu", gpu), ("cpu", cpu)):
            entries = [entry(name, time) for name, time in times.items()]
            self.write(f"perf_tests/results/{kind}.json", *entries, **context)
        subprocess.run([self.folder / "scripts" / "report", "page"], check=True)
        chart = ElementTree.parse(self.folder / "docs" / "summary.svg")
        page = (self.folder / "docs" / "performance.md").read_text(encoding="utf-8")
        return page, [text.text for text in chart.findall(".//{*}text")]

    def test_the_page_has_medians_worst_cases_variants_and_versions(self):
        gpu = {f"{case}/kohort/8": 1 for case in "abc"} | {"a/kohort_wide/8": 1.5}
        gpu |= {"a/cub/8": 9, "b/cub/8": 0.5, "c/cub/8": 2}
        cpu = {"sizes_scan/kohort/8": 1, "sizes_scan/kokkos/8": 3}
        cpu |= {"sort_u32/kohort/8": 1, "sort_u32/kokkos/8": 99, "sort_u32/ips4o/8": 4}
        page, chart = self.page_of(
            (gpu, {"gpu": "Card", "cuda": "12090", "cub": "3.6.0"}),
            (cpu, {"cpu_instructions": "AVX2 (the CPU has AVX-512)"}),
        )
        for words in ("2.00 median", "0.50 worst: b of 2^3", "3.00 median", "4.00 median"):
            self.assertIn(words, chart)
        for words in (
            "| CPU | Kokkos | 1 | 3.00 |",
            "| 99.0 (1 thread) | 4.00 |",
            "| `a` | `kohort_wide` | 1.5 | 1.50 |",
            "| CUB 3.6.0 |",
            "CUDA 12.9",
            "| AVX2 (the CPU has AVX-512) |",
        ):
            self.assertIn(words, page)

    def test_the_page_names_the_peer_of_other_vendors(self):
        gpu = {"scan/kohort/8": 1, "scan/rocprim/8": 2}
        cpu = {"sizes_scan/kohort/8": 1, "sizes_scan/kokkos/8": 3}
        page, _ = self.page_of((gpu, {"gpu": "Card", "rocprim": "3.4.0"}), (cpu, {}))
        self.assertIn("| GPU | rocPRIM | 1 | 2.00 |", page)
        self.assertIn("| rocPRIM 3.4.0 |", page)

    def write_sweep(self, name, ratios, peer="cub"):
        entries = []
        for (case, size), ratio in ratios.items():
            entries += [entry(f"{case}/kohort/{size}", 1), entry(f"{case}/{peer}/{size}", ratio)]
        return self.write(name, *entries)

    def test_a_sweep_has_its_geometric_mean_and_ten_worst_points(self):
        ratios = {("sweep_sort_u32_few", 1001 + n): 2.0 ** (n - 3) for n in range(13)}
        others = {("sweep_unique_8", 64): 0.01, ("sort_u32", 64): 0.01}
        text = self.report(0, "sweep", self.write_sweep("gpu.json", ratios | others))
        self.assertRegex(text, r"Over 13 points, .* is 8.00. The worst is 0.12, .* slower at 3\.")
        sizes = re.findall(r"\| `sweep_sort_u32_few` \| 1,0(\d\d) \| 1 \| CUB \|", text)
        self.assertEqual([int(size) for size in sizes], list(range(1, 11)))
        shown = self.report(0, "show", self.folder)
        self.assertIn(text.removeprefix("## GPU"), shown)
        self.assertIn("| Algorithm | 8 |\n|---|---|\n| `unique` |", shown)

    def test_a_sweep_sets_each_point_against_its_fastest_peer(self):
        times = {"kohort": 2, "kohort_other": 1, "copy": 1, "ips4o": 9, "vqsort": 8, "vqsort_b": 6}
        entries = [entry(f"sweep_sort_f64_few_t16/{side}/99", t) for side, t in times.items()]
        self.write("cpu.json", *entries, entry("sweep_sort_f64_alone_t16/kohort/99", 1))
        text = self.report(0, "sweep", self.folder)
        self.assertIn("Over 1 point,", text)
        self.assertIn("| `sweep_sort_f64_few_t16` | 99 | 2 | vqsort | 3.00 |", text)

    def test_a_sweep_is_chosen_by_prefix_and_machine(self):
        self.write_sweep("gpu.json", {("sweep_sort_u8_few", 9): 2, ("sweep_merge_u8_few", 9): 8})
        self.write_sweep("cpu.json", {("sweep_sort_u8_few_t1", 9): 5}, "ips4o")
        self.assertRegex(self.report(0, "sweep", self.folder), r"(?s)GPU.* is 4.00.*CPU.* is 5.00")
        text = self.report(0, "sweep", self.folder, "--machine", "gpu", "--prefix", "sweep_sort")
        self.assertIn("Kohort's is 2.00", text)
        self.assertNotIn("CPU", text)
        self.assertIn(
            "no other_* point", self.report(2, "sweep", self.folder, "--prefix", "other_")
        )
        plot = self.folder / "map.svg"
        self.assertIn("--machine", self.report(2, "sweep", self.folder, "--plot", plot))
        self.assertFalse(plot.exists())
        self.write("gpu_more.json", {"run_name": "sweep_a_u8_few/cub/9", "error_occurred": True})
        self.assertIn("Wrong result: sweep_a_u8_few/cub/9", self.report(1, "sweep", self.folder))

    def test_a_cell_of_the_heat_map_shows_its_worst_point(self):
        ratios = {
            ("sweep_sort_by_key_u64_u32_nearly_sorted", 2155): 0.5,
            ("sweep_sort_by_key_u64_u32_uniform", 1001): 3,
            ("sweep_sort_by_key_u64_u32_uniform", 46_400_001): 4,
            ("sweep_top_k_10_24byte_few_t16", 1024): 1,
            ("sweep_sort_text_few_t1", 1024): 1.5,
        }
        plot = self.folder / "map.svg"
        self.report(0, "sweep", self.write_sweep("cpu.json", ratios), "--plot", plot)
        picture = ElementTree.parse(plot)
        words = "|".join(text.text for text in picture.findall(".//{*}text"))
        self.assertIn(
            "|10^3|10^8|sort_by_key_u64_u32|0.50|nearly_sorted|4.00|uniform"
            "|sort_text, 1 thread|1.50|few|top_k_10_24byte, 16 threads|1.00|few|",
            words,
        )
        fills = {box.findtext("{*}title"): box.get("fill") for box in picture.findall(".//{*}rect")}
        self.assertEqual(fills["sweep_sort_by_key_u64_u32_nearly_sorted of 2,155"], "#e67a2e")
        self.assertEqual(fills["sweep_sort_by_key_u64_u32_uniform of 46,400,001"], "#4d9fd6")

    def test_the_page_says_that_a_sweep_is_not_measured(self):
        cpu = {"sizes_scan/kohort/8": 1, "sizes_scan/kokkos/8": 3}
        cpu |= {"sweep_unique_8/kohort/8": 1, "sweep_unique_8/kokkos/8": 3}
        page, _ = self.page_of(({"a/kohort/8": 1}, {}), (cpu, {}))
        self.assertIn("not measured yet on the GPU or the CPU.\n\n## Whole Views", page)
        self.assertNotIn("geometric", page)
        self.assertEqual(list((self.folder / "docs").glob("sweep*")), [])

    def test_the_page_shows_the_sweep_of_one_machine(self):
        cpu = {"sizes_scan/kohort/8": 1, "sizes_scan/kokkos/8": 3}
        for threads, serial in ((1, 5), (16, 80)):
            name = f"sweep_sort_f64_few_t{threads}"
            cpu |= {f"{name}/kohort/9": 1, f"{name}/ips4o/9": 2, f"{name}/kokkos/9": serial}
        page, _ = self.page_of(({"a/kohort/8": 1}, {}), (cpu, {}))
        for words in ("not measured yet on the GPU.", "Kohort's is 2.00", "](sweep-cpu.svg)"):
            self.assertIn(words, page)
        # Sixteen threads against one are left out of the median.
        self.assertIn("| CPU | Kokkos | 2 | 4.00 |", page)
        ElementTree.parse(self.folder / "docs" / "sweep-cpu.svg")

    def test_the_page_shows_a_case_at_both_its_sizes(self):
        gpu = {"sort_u32/kohort/1024": 4, "sort_u32/cub/1024": 6, "sort_u32/kohort_wide/1024": 8}
        gpu |= {"sort_u32/kohort/8": 1, "sort_u32/cub/8": 3}
        cpu = {"sizes_scan/kohort/8": 1, "sizes_scan/kokkos/8": 3}
        page, _ = self.page_of((gpu, {}), (cpu, {}))
        self.assertRegex(page, r"`sort_u32` .* 2\^3 .* 3.00 \|\n\| `sort_u32` .* 2\^10 .* 1.50 \|")
        self.assertIn("| GPU | `sort_u32` of 2^10 | `kohort_wide` | 8 | 2.00 |", page)

    def test_no_figure_is_typed_into_the_page(self):
        timing = r"\d\s*([mµun]?s|[MGT]B/s)\b"
        ratio = r"\d\.\d|\d\s*(%|percent|times (faster|slower|as))|\d[x×](?!\d)"
        build = r"nvcc \d|sm_\d|AVX|GCC \d"
        for name in ("performance.md.in", "sweep.md.in", "cases.csv", "variants.csv"):
            text = (ROOT / "perf_tests" / "report" / name).read_text(encoding="utf-8")
            self.assertNotRegex(text, f"{timing}|{ratio}|{build}", name)

    def test_the_manual_shows_the_recorded_results(self):
        self.assertEqual(self.report(0, "page", "--check"), "")


if __name__ == "__main__":
    unittest.main()
