"""The benchmarks' harness under a launcher. Arguments: PROGRAM MPIEXEC NUMPROC_FLAG."""

import json
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PROGRAM, MPIEXEC, NUMPROC_FLAG = sys.argv[1:4]
HOST = socket.gethostname()


class Cluster(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.file = Path(folder.name) / "cpu.json"

    def call(self, status: int, *command: str | Path) -> str:
        done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=120)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def launch(self, status: int, *ranks: str) -> str:
        """Each rank is given as its environment."""
        command = [MPIEXEC]
        for settings in ranks:
            command += [NUMPROC_FLAG, "1", "env", *settings.split(), PROGRAM]
            command += [f"--benchmark_out={self.file}", ":"]
        return self.call(status, *command[:-1])

    def results(self) -> Any:
        return json.loads(self.file.read_text())

    def test_one_file_has_the_spread_over_ranks(self) -> None:
        output = self.launch(0, "CASE_MILLISECONDS=1", "CASE_MILLISECONDS=40")
        self.assertEqual(output.count("pause/kohort/8"), 7)
        runs = self.results()["benchmarks"]
        self.assertEqual(len(runs), 14)
        for run in runs:
            self.assertGreaterEqual(run["rank_min"], 1)
            self.assertGreaterEqual(run["rank_max"], 40)
            self.assertAlmostEqual(run["rank_median"], (run["rank_min"] + run["rank_max"]) / 2)
            self.assertAlmostEqual(run["real_time"], run["rank_median"])
            self.assertEqual(run["label"], HOST)
        # A busy machine can hold up the quick rank now and then.
        self.assertLess(statistics.median(run["rank_min"] for run in runs), 40)
        self.assertEqual(statistics.mode(run["slowest_rank"] for run in runs), 1)
        report = self.call(0, ROOT / "scripts" / "report", "show", self.file)
        self.assertIn(f"| {HOST} (rank 1) |", report)

    def test_all_ranks_stop_after_three_rounds_if_one_is_slow(self) -> None:
        only = "BENCHMARK_FILTER=kohort"
        output = self.launch(0, f"CASE_MILLISECONDS=1 {only}", f"CASE_MILLISECONDS=510 {only}")
        self.assertEqual(output.count("pause/kohort/8"), 3)
        runs = self.results()["benchmarks"]
        self.assertEqual([run["rank_max"] >= 510 for run in runs], [True] * 3)

    def test_writes_no_other_format_than_json(self) -> None:
        self.assertIn("JSON only", self.call(1, PROGRAM, "--benchmark_out_format=csv"))

    def test_the_median_of_three_ranks_is_the_middle_one(self) -> None:
        self.launch(0, *(f"CASE_MILLISECONDS={n} BENCHMARK_FILTER=kohort" for n in (90, 1, 10)))
        runs = self.results()["benchmarks"]
        self.assertTrue(10 <= statistics.median(run["real_time"] for run in runs) < 33, runs)
        self.assertEqual(statistics.mode(run["slowest_rank"] for run in runs), 0)

    @unittest.skipUnless(sys.platform == "linux", "only Linux tells a process's CPUs")
    def test_ranks_take_cores_of_their_own_or_warn(self) -> None:
        self.launch(0, "CASE_MILLISECONDS=3", "CASE_MILLISECONDS=3")
        context = self.results()["context"]
        self.assertEqual(context["ranks"], "2")
        siblings = "/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list"
        files = {cpu: Path(siblings.format(cpu)) for cpu in os.sched_getaffinity(0)}
        cores = {file.read_text() if file.exists() else cpu for cpu, file in files.items()}
        self.assertEqual(context["rank_0"] != context["rank_1"], len(cores) > 1)
        self.assertEqual("warning" in context, len(cores) == 1)

    def test_a_direct_run_describes_itself(self) -> None:
        self.call(0, PROGRAM, f"--benchmark_out={self.file}")
        context = self.results()["context"]
        self.assertEqual((context["format_version"], context["ranks"]), ("1", "1"))
        self.assertIn(f"Kokkos Version: {context['kokkos']}", context["kokkos_configuration"])
        self.assertRegex(context["compiler"], r"\d+\.\d+")
        self.assertRegex(context["cpu_instructions"], r"^\S+ \(the CPU has \S+\)$")
        self.assertEqual(context["commit"] != "unknown", (ROOT / ".git").exists())
        self.assertNotIn("rank_max", self.results()["benchmarks"][0])

    def test_a_wrong_result_on_one_rank_fails_the_run(self) -> None:
        self.launch(1, "", "CASE_IS_WRONG=1")
        messages = {run["error_message"] for run in self.results()["benchmarks"]}
        self.assertEqual(messages, {f"wrong result on rank 1, {HOST}"})

    def test_an_error_on_one_rank_ends_all(self) -> None:
        self.assertIn(f"rank 1, {HOST}: the case has no data", self.launch(1, "", "CASE_THROWS=1"))

    def test_ranks_that_part_ways_end(self) -> None:
        self.assertIn("give all the same arguments", self.launch(1, "", "BENCHMARK_FILTER=kohort"))

    def test_refuses_processes_that_are_not_joined(self) -> None:
        output = self.call(1, "env", "MV2_COMM_WORLD_SIZE=2", PROGRAM)
        self.assertIn("does not match the launcher", output)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
