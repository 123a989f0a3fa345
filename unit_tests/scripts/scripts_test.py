"""Each script reaches its program, with a Kokkos of each vendor. CMake and the programs are fakes."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

PROGRAM = """#!/bin/sh
echo "${0##*/} $* layout=$CL_CONFIG_CPU_SUB_GROUP_CONSTRUCTION"
"""

CMAKE = """#!/bin/sh
echo "cmake $*"
[ "$1" = --build ] || exit 0
for program in perf_tests/tuner/kohort_tune perf_tests/kohort_bench_gpu \\
  perf_tests/kohort_bench_cpu example/assemble/assemble; do
  mkdir -p "$2/${program%/*}" && cp "${0%/*}/ctest" "$2/$program" && echo "${program##*/}:"
done
"""


class Scripts(unittest.TestCase):
    def output(self, device, script, *arguments, **variables):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            shutil.copytree(ROOT / "scripts", folder / "scripts")
            files = {
                "example/assemble/main.cpp": "",
                "kokkos/KokkosConfig.cmake": "",
                "kokkos/KokkosConfigVersion.cmake": 'set(PACKAGE_VERSION "5.0.2")\n',
                "kokkos/KokkosConfigCommon.cmake": f"set(Kokkos_DEVICES {device};SERIAL)\n",
                "bin/cmake": CMAKE,
                "bin/ctest": PROGRAM,
                "bin/ccache": PROGRAM,
                "bin/mpicxx": PROGRAM,
                "bin/dpkg-query": "#!/bin/sh\necho installed\n",
            }
            for path, text in files.items():
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_text(text, encoding="utf-8")
                (folder / path).chmod(0o755)
            variables["PATH"] = f"{folder / 'bin'}:{os.environ['PATH']}"
            variables |= {"Kokkos_ROOT": str(folder / "kokkos"), "KOHORT_CCCL_INCLUDE": ""}
            done = subprocess.run(
                [folder / "scripts" / script, *arguments],
                env=variables,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                check=False,
            )
        self.assertEqual(done.returncode, 0, done.stdout)
        return done.stdout

    def test_arguments_reach_the_program(self):
        for device in ("OPENMP", "CUDA", "HIP", "SYCL"):
            for script, argument, program in (
                ("tune", "tuned.hpp", "kohort_tune"),
                ("bench", "--benchmark_filter=scan", "kohort_bench_gpu"),
                ("run", "--help-me", "assemble"),
                ("test", "--rerun-failed", "ctest"),
            ):
                with self.subTest(device=device, script=script):
                    pattern = f"(?m)^{program} .*{argument}"
                    self.assertRegex(self.output(device, script, argument), pattern)

    def test_only_a_cpu_kokkos_is_built_with_ccache(self):
        for device in ("OPENMP", "CUDA", "HIP", "SYCL"):
            cached = "LAUNCHER=ccache" in self.output(device, "test")
            self.assertEqual(cached, device == "OPENMP", device)

    def test_sycl_gets_its_width_and_subgroups_of_consecutive_threads(self):
        output = self.output("SYCL", "test", KOHORT_SYCL_WIDTH="16")
        self.assertIn("-DKOHORT_SYCL_WIDTH=16", output)
        self.assertIn("layout=-1", output)


if __name__ == "__main__":
    unittest.main()
