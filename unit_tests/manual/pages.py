"""Checks the manual's pages: C++ snippets against their compiled sources, links and anchors.

A source sets a snippet between the lines `// snippet: NAME` and `// end snippet`. A page puts
`<!-- snippet: NAME -->` on the line before its code block. The two may differ in layout alone.
"""

import argparse
import difflib
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent
from urllib.parse import unquote

PAGES = ("*.md", "docs/**/*.md")
SOURCES = ("example/**/*.[ch]pp", "unit_tests/manual/*_snippets.cpp")
CPP_LANGUAGES = {"c", "c++", "cc", "cpp", "cu", "cuda", "cxx", "hpp"}

BLOCK = re.compile(
    r"^(?: *<!-- snippet: (?P<name>\S+) -->\n)?"
    r" *(?P<fence>```+|~~~+) *(?P<language>\S*)[^\n]*\n(?P<code>.*?)^ *(?P=fence) *$",
    re.MULTILINE | re.DOTALL,
)
REGION = re.compile(
    r"^ *// snippet: (?P<name>\S+)\n(?P<code>.*?)(?:(?P<end>^ *// end snippet$)|\Z)",
    re.MULTILINE | re.DOTALL,
)
LINK = re.compile(r"\]\(([^)\s]+)[^)]*\)|^\[[^\]]+\]: +(\S+)", re.MULTILINE)


@dataclass(frozen=True)
class Snippet:
    name: str | None
    place: str
    code: str


def files(root: Path, patterns: tuple[str, ...]) -> list[Path]:
    return sorted(path for pattern in patterns for path in root.glob(pattern))


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def place(path: Path, match: re.Match[str]) -> str:
    line = match.string.count("\n", 0, match.start()) + 1
    return f"{path}:{line}"


def tokens(code: str) -> list[str]:
    """A comment is one token, since the line break that ends it is more than layout."""
    return re.findall(r'"(?:\\.|[^"\\\n])*"|//.*|\w+|\S', code)


def shown_snippets(page: Path) -> Iterator[Snippet]:
    for block in BLOCK.finditer(read(page)):
        language = block["language"].lower()
        looks_like_cpp = not language and re.search(r"[;{]$", block["code"], re.MULTILINE)
        if block["name"] or language in CPP_LANGUAGES or looks_like_cpp:
            yield Snippet(block["name"], place(page, block), dedent(block["code"]))


def snippet_faults(root: Path) -> Iterator[str]:
    sources: dict[str, Snippet] = {}
    for path in files(root, SOURCES):
        for region in REGION.finditer(read(path)):
            name, where = region["name"], place(path, region)
            if not region["end"] or "// snippet:" in region["code"]:
                yield f"{where}: snippet '{name}' has no '// end snippet'"
            if name in sources:
                yield f"{where}: snippet '{name}' is also at {sources[name].place}"
            sources[name] = Snippet(name, where, dedent(region["code"]))

    shown = [snippet for page in files(root, PAGES) for snippet in shown_snippets(page)]
    for snippet in shown:
        if snippet.name is None:
            yield f"{snippet.place}: this C++ has no source; put <!-- snippet: NAME --> before it"
        elif (source := sources.get(snippet.name)) is None:
            yield f"{snippet.place}: no snippet '{snippet.name}' in {' or '.join(SOURCES)}"
        elif tokens(snippet.code) != tokens(source.code):
            lines = difflib.ndiff(snippet.code.splitlines(True), source.code.splitlines(True))
            yield f"{snippet.place}: '{snippet.name}' differs from {source.place}\n{''.join(lines)}"
    for name in sorted(sources.keys() - {snippet.name for snippet in shown}):
        yield f"{sources[name].place}: no page shows snippet '{name}'"


def prose(page: Path) -> str:
    """The page with its code blocks blanked, so that lines keep their numbers."""
    return BLOCK.sub(lambda block: "\n" * block[0].count("\n"), read(page))


def anchors(page: Path) -> set[str]:
    """Those that GitHub gives to the headings."""
    found: set[str] = set()
    for heading in re.findall(r"^#+ +(.*?) *$", prose(page), re.MULTILINE):
        plain = re.sub(r"\]\([^)]*\)", "", heading).lower()
        anchor = stem = re.sub(r"[^\w -]", "", plain).replace(" ", "-")
        repeats = 0
        while anchor in found:
            repeats += 1
            anchor = f"{stem}-{repeats}"
        found.add(anchor)
    return found


def link_faults(page: Path) -> Iterator[str]:
    for link in LINK.finditer(re.sub(r"`[^`\n]*`", "", prose(page))):
        address = link[1] or link[2]
        if re.match(r"[a-z]+:", address):
            continue
        path, _, anchor = unquote(address).partition("#")
        target = page.parent / path if path else page
        if not target.exists():
            yield f"{place(page, link)}: there is no file '{path}'"
        elif anchor and target.suffix == ".md" and anchor not in anchors(target):
            yield f"{place(page, link)}: {target.name} has no heading for '#{anchor}'"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="the top of the source tree")
    root = parser.parse_args().root
    if not (root / "README.md").is_file():
        parser.error(f"there is no README.md in {root}")
    faults = list(snippet_faults(root))
    for page in files(root, PAGES):
        faults.extend(link_faults(page))
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
