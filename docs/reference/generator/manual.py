"""Turns the manual's Markdown, which is written for GitHub, into Doxygen's."""

import re
from pathlib import Path

FENCE = re.compile(r"^( *```.*?^ *``` *$)", re.MULTILINE | re.DOTALL)
SPAN_OR_LINK = re.compile(r"`[^`]*`|(!?)\[((?:`[^`]*`|[^][`])*)\]\(([^)\s]+)\)")
HEADING = re.compile(r"^(#+) +(.*?) *$", re.MULTILINE)


def slug(heading: str) -> str:
    """The anchor that GitHub gives to a heading."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


class Manual:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.figures: set[Path] = set()
        self.listings: set[Path] = set()
        self.faults: list[str] = []

    def pages(self) -> list[Path]:
        """The README, and the others in the order of its table."""
        readme = self.root / "README.md"
        rows = re.findall(r"^\| \[.*?\]\((.*?)\)", readme.read_text(encoding="utf-8"), re.MULTILINE)
        listed = [self.root / row for row in rows]
        unlisted = sorted(set(self.root.glob("docs/*.md")) - set(listed))
        return [readme, *(page for page in listed if page.is_file()), *unlisted]

    def label(self, page: Path) -> str:
        if page.parent.name == "reference":
            return "reference" if page.stem == "README" else page.stem
        return "index" if page.stem == "README" else f"manual-{page.stem.lower()}"

    def listing_name(self, path: Path) -> str:
        return re.sub(r"\W", "-", str(path.relative_to(self.root))) + ".html"

    def link(self, page: Path, match: re.Match[str]) -> str:
        figure, text, address = match.groups()
        if address is None or re.match(r"[a-z]+:", address):
            return match[0]
        path, _, anchor = address.partition("#")
        target = (page.parent / path).resolve() if path else page
        if not target.is_file():
            self.faults.append(f"{page}: there is no file '{path}'")
            return text
        if figure:
            self.figures.add(target)
            alt = re.sub(r'[<>"&]', " ", text)
            return f'<img src="{target.name}" alt="{alt}">'
        if target.suffix != ".md":
            self.listings.add(target)
            return f"[{text}]({self.listing_name(target)})"
        text = text.replace("`", "")
        return f"[{text}](@ref {self.label(target)}{'--' if anchor else ''}{anchor})"

    def convert(self, page: Path) -> str:
        seen: list[str] = []

        def heading(match: re.Match[str]) -> str:
            title = match[2].replace("`", "")
            anchor = slug(title)
            repeat = f"-{seen.count(anchor)}" if anchor in seen else ""
            seen.append(anchor)
            if match[1] == "#":
                return (
                    match[0]
                    if self.label(page) == "index"
                    else f"# {title} {{#{self.label(page)}}}"
                )
            return f"{match[1][1:]} {title} {{#{self.label(page)}--{anchor}{repeat}}}"

        parts = FENCE.split(page.read_text(encoding="utf-8"))
        for i, part in enumerate(parts):
            if i % 2 == 0:
                prose = HEADING.sub(heading, re.sub(r"<!--.*?-->\n", "", part))
                parts[i] = SPAN_OR_LINK.sub(lambda match: self.link(page, match), prose)
            else:
                language = "cpp" if part.lstrip().startswith("```cpp") else "unparsed"
                parts[i] = re.sub(r"```\w*", f"```{{.{language}}}", part, count=1)
        return "".join(parts)
