"""Builds the manual and the reference into a site, and checks both."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

from . import entries, site
from .levels import LEVELS, level_of_header
from .manual import Manual

REFERENCE = Path(__file__).resolve().parents[1]


def gather(manual: Manual, headers: list[entries.Header]) -> tuple[dict[str, str], list[str]]:
    """Doxygen's input files in order, and the faults in their sources."""
    inputs = {f"{manual.label(page)}.md": manual.convert(page) for page in manual.pages()}
    for level in LEVELS:
        title, _, text = manual.convert(REFERENCE / f"{level.group}.md").partition("\n")
        title = title[2:].partition(" {")[0]
        inputs[f"{level.group}.dox"] = f"/** @defgroup {level.group} {title}\n{text}*/\n"
    faults = list(manual.faults)
    for header in headers:
        faults += entries.comment_faults(header)
        faults += entries.signature_faults(header, REFERENCE / "README.md")
        if (own := level_of_header(header.name)) is None:
            faults.append(f"{header.path}: give it a level in {REFERENCE}/generator/levels.py")
        else:
            inputs[header.name.replace("/", "-")] = entries.doxygen_input(header, own)
    return inputs, faults


def run_doxygen(inputs: dict[str, str], build: Path) -> list[str]:
    (build / "input").mkdir(parents=True)
    for name, text in inputs.items():
        (build / "input" / name).write_text(text, encoding="utf-8")
    settings = (REFERENCE / "Doxyfile").read_text().replace("$(REFERENCE)", str(REFERENCE))
    settings += f"INPUT = {' '.join(f'input/{name}' for name in inputs)}\n"
    result = subprocess.run(
        ["doxygen", "-"], input=settings, cwd=build, capture_output=True, text=True, check=False
    )
    if result.returncode != 0:
        sys.exit(f"Doxygen failed:\n{result.stderr}")
    return result.stderr.splitlines()


def missing_entries(headers: list[entries.Header], pages: dict[str, str]) -> list[str]:
    """Doxygen drops or merges a declaration that it misreads, without a word."""
    faults = []
    for header in headers:
        wanted = sum(1 + len(found.members) for _, found in header.entries)
        page = pages.get(f"group__{header.group}.html", "")
        shown = page.count('class="memtitle"') + page.count('valign="top">concept')
        if shown != wanted:
            faults.append(f"{header.path}: the reference has {shown} of its {wanted} entries")
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="the top of the source tree")
    parser.add_argument("build", type=Path, help="the folder in which to replace input/ and html/")
    arguments = parser.parse_args()
    manual, build = Manual(arguments.root.resolve()), arguments.build.resolve()
    html = build / "html"
    for folder in (build / "input", html):
        shutil.rmtree(folder, ignore_errors=True)

    headers = entries.read_headers(manual.root)
    inputs, faults = gather(manual, headers)
    faults += run_doxygen(inputs, build)
    for figure in manual.figures:
        shutil.copy(figure, html)
    for path in manual.listings:
        text = site.listing(str(path.relative_to(manual.root)), path.read_text(encoding="utf-8"))
        (html / manual.listing_name(path)).write_text(text, encoding="utf-8")
    pages = site.read_pages(html)
    site.mend(html, pages)
    (html / "search-index.js").write_text(site.search_index(pages))
    faults += [*site.link_faults(html, pages), *site.leak_faults(html, pages)]
    # An entry that lacks a comment is missing too, which need not be said twice.
    faults = faults or missing_entries(headers, pages)

    if faults:
        print(*faults, sep="\n", file=sys.stderr)
        return 1
    print(html / "index.html")
    return 0


if __name__ == "__main__":
    sys.exit(main())
