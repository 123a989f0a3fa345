"""The check of layers, on small made-up libraries."""

import tempfile
import unittest
from pathlib import Path

from layers import faults

# From the bottom up. Headers in one row are in layers that must not include each other.
ROWS = [
    ["core:backend/simd/a"],
    ["core:b"],
    ["algorithms:c"],
    ["algorithms:tile/impl/d"],
    ["algorithms:device/launch/e"],
    ["algorithms:device/impl/f"],
    ["algorithms:device/gpu/g", "algorithms:device/cpu/h"],
    ["algorithms:device/composed/i"],
]
HEADERS = [header for row in ROWS for header in row]
TEAM = "algorithms:team/impl/j"


def include(header: str) -> str:
    return f"#include <Kohort/{header.partition(':')[2]}.hpp>\n"


def faults_with(texts: dict[str, str]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        for header, text in (dict.fromkeys([*HEADERS, TEAM], "") | texts).items():
            half, name = header.split(":")
            path = Path(folder, half, "include/Kohort", f"{name}.hpp")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        umbrella = Path(folder, "algorithms/include/Kohort.hpp")
        umbrella.write_text(include("core:b") + include("algorithms:c"))
        return list(faults(Path(folder)))


class Layers(unittest.TestCase):
    def expect(self, texts: dict[str, str], part: str) -> None:
        found = faults_with(texts)
        self.assertEqual(len(found), 1, (texts, found))
        self.assertIn(part, found[0])

    def test_includes_point_only_downward(self) -> None:
        for height, row in enumerate(ROWS):
            beneath = [header for lower in ROWS[:height] for header in lower]
            for header in row:
                self.assertEqual(faults_with({header: "".join(map(include, beneath))}), [])
                for other in set(HEADERS) - {header, *beneath}:
                    self.expect({header: include(other)}, "may not include")

    def test_team_and_device_keep_apart(self) -> None:
        for header in HEADERS:
            self.expect({header: include(TEAM)}, "may not include")
            if "device" in header:
                self.expect({TEAM: include(header)}, "may not include")
            else:
                self.assertEqual(faults_with({TEAM: include(header)}), [])

    def test_nothing_includes_the_umbrella(self) -> None:
        self.expect({TEAM: "#  include <Kohort.hpp>\n"}, "may not include Kohort.hpp")

    def test_other_spellings_do_not_get_round_it(self) -> None:
        self.expect({"core:b": '#include "c.hpp"\n'}, "not the path")
        self.expect({"core:b": "#include <Kohort/impl/../c.hpp>\n"}, "not the path")

    def test_a_header_has_one_known_place(self) -> None:
        self.expect({"core:tile/k": ""}, "has no layer")
        self.expect({"algorithms:b": ""}, "both halves")

    def test_the_umbrella_has_every_public_header(self) -> None:
        self.expect({"algorithms:team/k": ""}, "Kohort.hpp does not include Kohort/team/k.hpp")


if __name__ == "__main__":
    unittest.main()
