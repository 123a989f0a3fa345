"""Splits a header into its declarations, each with the `///` comment above it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

NOT_CODE = re.compile(
    r"//[^\n]*|/\*.*?\*/|\"(?:\\.|[^\"\\\n])*\"|(?<!\w)'(?:\\.|[^'\\\n])'"
    r"|^#(?:\\\n|[^\n])*|^KOHORT_IMPL_[A-Z_]+\(\w+\)$",
    re.MULTILINE | re.DOTALL,
)
ACCESS = re.compile(r"(public|protected|private) *:")
SCOPE = re.compile(r"\b(namespace|class|struct)\b\s*((?:\w|::| )*?)\s*(?:<\s*>)?\s*(?::(?!:)|$)")
CALL = re.compile(r"(?!(?:requires|decltype|alignas)\b)(operator\b.*?|~?\b\w+)\s*\(\s*\)(?!\()")
VALUE = re.compile(r"(\w+)\s*(?:<\s*>|\[\s*\])?\s*(?:=|$)")


@dataclass
class Declaration:
    kind: str  # namespace, class, concept, function or value
    name: str
    head: str  # Without a body, base classes or member initialisers.
    comment: str
    line: int
    members: list["Declaration"] = field(default_factory=list)


def spaces(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def outline(code: str) -> str:
    """The code with blanks for whatever stands between brackets, so that offsets hold."""
    result: list[str] = []
    depth = angles = 0
    for token in re.findall(r"operator\s*[<>=!]+|->|.", code, re.DOTALL):
        depth -= token in ")]}"
        angles -= token == ">" and depth == 0 and angles > 0
        result.append(spaces(token) if depth or angles else token)
        angles += token == "<" and depth == 0
        depth += token in "([{"
    return "".join(result)


def closing(code: str, start: int) -> int:
    """The offset of the bracket that closes the one at `start`."""
    depth = 0
    for at in range(start, len(code)):
        depth += (code[at] in "([{") - (code[at] in ")]}")
        if depth == 0:
            return at
    raise ValueError(f"the bracket in line {code.count(chr(10), 0, start) + 1} is not closed")


def classify(head: str) -> tuple[str, str, str]:
    """The kind and name of a declaration, and the part of it that the reference shows."""
    flat = outline(head)
    before_value = re.split(r"(?<![-+&|=!<>r])=|(?<!operato)(?<=r)=", flat)[0]
    if concept := re.search(r"\bconcept\s+(\w+)", flat):
        return "concept", concept[1], head
    if call := CALL.search(before_value):
        tail = re.search(r"(?<!:):(?!:)", flat[call.end() :])
        return "function", call[1], head[: call.end() + tail.start()] if tail else head
    if not re.search(r"\benum\b", flat) and (scope := SCOPE.search(before_value)):
        kind = "namespace" if scope[1] == "namespace" else "class"
        return kind, scope[2], head[: scope.end(2)]
    value = VALUE.search(flat)
    return "value", value[1] if value else "", head


def comment_above(source: str, offset: int) -> str:
    lines = source[:offset].split("\n")[:-1]
    comment: list[str] = []
    while lines and (line := lines.pop().strip()).startswith("//"):
        if line.startswith("///"):
            comment.insert(0, line[4:])
    return "\n".join(comment)


def extent(code: str, start: int) -> tuple[int, int]:
    """Where the declaration's head ends, and where all of it does."""
    at = start
    while code[at] != ";":
        if code[at] in "([{":
            end = closing(code, at)
            if code[at] == "{" and code[end + 1 :].lstrip()[:1] not in (",", "{", ">"):
                head = code[start:at]
                if classify(head)[0] in ("namespace", "class", "function"):
                    return at, end
            at = end
        at += 1
    return at, at


def scan(source: str, code: str, at: int, end: int, public: bool) -> Iterator[Declaration]:
    while (at := end - len(code[at:end].lstrip("; \n"))) < end:
        if access := ACCESS.match(code, at):
            public, at = access[1] == "public", access.end()
            continue
        body, last = extent(code, at)
        kind, name, head = classify(code[at:body])
        if public and name not in ("", "static_assert"):
            line = source.count("\n", 0, at) + 1
            found = Declaration(kind, name, " ".join(head.split()), comment_above(source, at), line)
            if kind in ("namespace", "class"):
                starts_public = not re.search(r"\bclass\b", outline(head))
                found.members = list(scan(source, code, body + 1, last, starts_public))
            if kind != "class" or body < last:
                yield found
        at = last + 1


def declarations(source: str) -> list[Declaration]:
    """Those that are not private."""
    code = NOT_CODE.sub(lambda match: spaces(match[0]), source)
    return list(scan(source, code, 0, len(code), True))
