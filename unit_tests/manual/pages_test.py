"""pages.py on a small manual, whole and then broken in each way that it should notice; and the
site's generator on a broken copy of the real one."""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECKER = Path(__file__).with_name("pages.py")

MANUAL = {
    "README.md": """# Top

See [the `f` call](docs/page.md#the-f-call-1), [above](#top) and `[](int x)`.

<!-- snippet: call -->
```cpp
f(a, "b c", [](int x) { return x; });  // why
g();
```
""",
    "docs/page.md": """# The `f` call

```sh
# Not a heading
```

## The f call

![A drawing](../README.md)
""",
    "example/small/main.cpp": """int main() {
  // snippet: call
  f(a, "b c",
    [](int x) { return x; }); // why
  g();
  // end snippet
}
""",
}
SOURCE = "example/small/main.cpp"


class Pages(unittest.TestCase):
    def check(self, files: dict[str, str]) -> tuple[int, str]:
        with tempfile.TemporaryDirectory() as folder:
            for name, text in files.items():
                path = Path(folder, name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text)
            command = [sys.executable, str(CHECKER), folder]
            result = subprocess.run(command, capture_output=True, text=True, check=False)
        return result.returncode, result.stderr

    def expect(self, name: str, old: str, new: str, message: str) -> None:
        with self.subTest(new):
            self.assertIn(old, MANUAL[name])
            status, text = self.check(MANUAL | {name: MANUAL[name].replace(old, new)})
            self.assertEqual(status, 1)
            self.assertIn(message, text)

    def test_accepts_another_layout(self) -> None:
        self.assertEqual(self.check(MANUAL), (0, ""))

    def test_finds_drift(self) -> None:
        message = "README.md:5: 'call' differs from"
        self.expect("README.md", "f(a,", "f(b,", message)
        self.expect("README.md", "why\ng();", "why g();", message)
        self.expect(SOURCE, '"b c"', '"b  c"', message)
        self.expect(SOURCE, "  g();\n", "  g();\n  h();\n", message)

    def test_finds_a_snippet_with_no_source(self) -> None:
        self.expect("docs/page.md", "```sh", "```C++", "page.md:3: this C++ has no source")
        self.expect("docs/page.md", "```sh", "```\nf();", "page.md:3: this C++ has no source")
        self.expect("README.md", "snippet: call", "snippet: other", "no snippet 'other'")

    def test_finds_bad_marks_in_a_source(self) -> None:
        self.expect(SOURCE, "// end snippet", "// end", "has no '// end snippet'")
        self.expect(SOURCE, "}\n", "// snippet: call\n// end snippet\n", "is also at")
        self.expect(SOURCE, "}\n", "// snippet: old\n// end snippet\n", "no page shows")

    def test_finds_broken_links(self) -> None:
        self.expect("README.md", "docs/page", "docs/gone", "README.md:3: there is no file")
        self.expect("README.md", "call-1", "call-2", "page.md has no heading for '#the-f-call-2'")
        self.expect("README.md", "the-f-call-1", "not-a-heading", "has no heading")
        self.expect("README.md", "#top", "#bottom", "README.md has no heading")
        self.expect("docs/page.md", "../README.md", "a.svg", "page.md:9: there is no file 'a.svg'")

    def test_refuses_a_folder_with_no_manual(self) -> None:
        status, text = self.check({})
        self.assertEqual(status, 2)
        self.assertIn("there is no README.md", text)


HEADER = """#pragma once

// Planted.

namespace Kohort::inline KOHORT_MODE {
namespace Impl {
void fine_inside() {}
}

template <class T>
concept Bare = requires { typename T::type; };

/// Commented.
template <Impl::Unexplained T, class U = Less>
  requires(sizeof(T) > 1)
KOHORT_IMPL_FUNCTION auto fine(const T& value, U = {}) { return [&] { return value; }; }

// Not a comment for the reference.
template <class T>
KOHORT_IMPL_FUNCTION Tile<T, int> bare(const T& value = {}) { return {"}"}; }

struct Plain : Impl::Base<int> {
  explicit Plain(int) : m_fine{1} {}
  void impl_fine() {}

 private:
  void fine_private() {}
};
}
"""


@unittest.skipUnless(shutil.which("doxygen"), "there is no Doxygen")
class Site(unittest.TestCase):
    def test_finds_each_planted_fault(self) -> None:
        root = CHECKER.resolve().parents[2]
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder)
            for name in ("algorithms", "core", "docs", "scripts"):
                shutil.copytree(root / name, copy / name)
            (copy / "README.md").write_text("# Top\n\n[A](gone.md), [b](docs/tiles.md#gone)\n")
            (copy / "algorithms/include/Kohort/tile/planted.hpp").write_text(HEADER)
            command = [str(copy / "scripts/docs")]
            result = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(result.returncode, 1)
        for message in (
            "planted.hpp:10: the concept 'Bare' has no comment",
            "planted.hpp:14: explain 'Unexplained'",
            "planted.hpp:19: the function 'bare' has no comment",
            "planted.hpp:22: the class 'Plain' has no comment",
            "planted.hpp:23: the function 'Plain' has no comment",
            "README.md: there is no file 'gone.md'",
            "manual-tiles--gone",
        ):
            self.assertIn(message, result.stderr)
        self.assertNotRegex(result.stderr, r"'\w*fine\w*' has no comment")


if __name__ == "__main__":
    unittest.main()
