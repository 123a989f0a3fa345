"""Works on Doxygen's output: checks it, and indexes its text for search.js."""

import html
import json
import re
from collections.abc import Iterator
from pathlib import Path

from .entries import HANDLES

HIDDEN = re.compile(r"\bImpl\b|\bimpl_\w+|\bKOHORT_(MODE|IMPL_\w+)")
# A heading of the manual, or an entry of the reference.
PLACE = re.compile(
    r'<h\d><a class="anchor" id="([^"]+)"></a>(.*?)</h\d>'
    r'|<h2 class="memtitle"><span class="permalink"><a href="#([^"]+)">.*?</span>(.*?)</h2>',
    re.DOTALL,
)
# For the pages of the reference.
MENDS = (
    # Doxygen ignores the layout's title for these.
    (">Class Documentation<", ">Types<"),
    # It does not link the concepts that constrain a template's parameters.
    (r"(?<=[; ])Concepts::(\w+)", r'<a href="conceptKohort_1_1Concepts_1_1\1.html">\1</a>'),
    # These names are not in the namespace.
    (rf"Kohort::({'|'.join(HANDLES)})\b", r"\1"),
)


def plain(markup: str) -> str:
    spaced = re.sub(r"<(/t[dh]|/p|/dd|/div|br/?)>", " ", markup.replace("</dt>", ": "))
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", spaced)).split())


def read_pages(site: Path) -> dict[str, str]:
    return {path.name: path.read_text(encoding="utf-8") for path in sorted(site.glob("*.html"))}


def mend(site: Path, pages: dict[str, str]) -> None:
    for name, page in pages.items():
        # In a snippet, Doxygen links a call to any overload of its name, often another level's.
        text = re.sub(r'<a class="code[^>]*#ga[^>]*>(.*?)</a>', r"\1", page)
        if name.startswith("group__"):
            for pattern, replacement in MENDS:
                text = re.sub(pattern, replacement, text)
        pages[name] = text
        (site / name).write_text(text, encoding="utf-8")


def link_faults(site: Path, pages: dict[str, str]) -> Iterator[str]:
    anchors = {name: set(re.findall(r' (?:id|name)="([^"]+)"', pages[name])) for name in pages}
    for name, text in pages.items():
        for address in sorted(set(re.findall(r'<\w+ [^>]*?(?:href|src|data)="([^":]+)"', text))):
            path, _, anchor = address.partition("#")
            target = path or name
            if not (site / target).is_file() or (anchor and anchor not in anchors[target]):
                yield f"{site / name}: the link to '{address}' is broken"


def leak_faults(site: Path, pages: dict[str, str]) -> Iterator[str]:
    for name, text in pages.items():
        if name.startswith(("group__", "concept")) and (leak := HIDDEN.search(plain(text))):
            yield f"{site / name}: the reference shows the internal name '{leak[0]}'"


def search_index(pages: dict[str, str]) -> str:
    """Rows of a title, its page's title, an address and the text there."""
    rows: dict[tuple[str, str], list[str]] = {}
    for name, text in pages.items():
        if not name.startswith(("index", "manual-", "reference", "group__", "concept")):
            continue
        page = plain(re.findall(r'<div class="title">(.*?)</?div', text, re.DOTALL)[0])
        body = text.partition('<div class="contents">')[2].partition("<!-- contents -->")[0]
        body = re.sub(r'<table class="memberdecls">.*?</table>', "", body, flags=re.DOTALL)
        intro, *parts = PLACE.split(body)
        rows[name, page] = [page, "", name, plain(intro)]
        for i in range(0, len(parts), 5):
            title = re.sub(r"\s*\[\d+/\d+\]|^.*::", "", plain(parts[i + 1] or parts[i + 3]))
            address = f"{name}#{parts[i] or parts[i + 2]}"
            content = parts[i + 4]
            if "memdoc" in content:
                content = content.partition('<div class="memdoc">')[2]
            rows.setdefault((name, title), [title, page, address, ""])[3] += f" {plain(content)}"
    return f"const searchIndex = {json.dumps(list(rows.values()))};\n"


def listing(title: str, source: str) -> str:
    return (
        f'<!DOCTYPE html>\n<meta charset="utf-8">\n<title>{html.escape(title)}</title>\n'
        '<link href="site.css" rel="stylesheet">\n'
        f'<body class="listing"><h1>{html.escape(title)}</h1><pre>{html.escape(source)}</pre>\n'
    )
