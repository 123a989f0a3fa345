"""Makes Doxygen's input of the public headers: their public declarations, grouped by level.

docs/contributing.md has the rules for comments that this follows.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from .declarations import Declaration, declarations
from .levels import ANY_THREAD, Level, level_of_call

ROOTS = ("core/include/Kohort", "algorithms/include/Kohort")
FOLDERS = ("", "tile/", "team/", "device/")
# Types that users hold and cannot name.
HANDLES = ("Subgroup", "Team", "DecodedRuns", "DecodedTile")
HANDLE_NOTE = "The type has no public name: hold it with `auto`."
# What `@overload` says, by a part of the signature.
OVERLOADS = {
    "std::string& label": "The same with a label, which Kokkos Tools shows in the kernels' names.",
    " first, ": "The same with two iterators in place of the first View.",
    "Result& result": "The same with a workspace, leaving the result in a View of rank 0.",
    "": "Another form of the same call.",
}
EVERYONE = ("All threads call.", "All lanes call.")

SENTENCE = re.compile(r"(?<=\.)\s+(?=[A-Z`])")
CALLER = re.compile(r"((All|Any|Every|One) (thread|lane)s?|Threads|Host code)\b[^.]*\bcalls?\b")
SCRATCH = re.compile(
    r"(A team needs|Needs) (`|no scratch|the static buffer)"
    r"|Scratch: |Temporary memory is|A GPU needs no temporary memory"
)
FUNCTION_MACRO = re.compile(r"\b(KOHORT_IMPL|KOKKOS)_\w*FUNCTION\b ?")
OPERATOR_MACRO = re.compile(r"KOHORT_IMPL_OPERATOR\((\w+),")


@dataclass
class Header:
    path: Path
    name: str  # As in an #include, less Kohort/.
    comment: str
    entries: list[tuple[str, Declaration]]  # Each with its namespace.

    @property
    def group(self) -> str:
        return re.sub(r"[\W_]", "-", self.name)


def is_hidden(found: Declaration) -> bool:
    if found.name.startswith("impl_") or found.comment.startswith("@internal"):
        return True
    is_special = found.kind == "function" and re.search(r"= (default|delete)$", found.head)
    return not found.comment and (found.kind == "value" or bool(is_special))


def public(members: list[Declaration], scope: str = "") -> Iterator[tuple[str, Declaration]]:
    for found in members:
        if found.kind == "namespace":
            yield from public(found.members, f"{scope}::{found.name}")
            continue
        if operator := OPERATOR_MACRO.match(found.head):
            found = replace(found, kind="class", name=operator[1], head=f"struct {operator[1]}")
        found.members = [member for _, member in public(found.members)]
        if re.search(r"\bImpl\b", scope):
            if found.kind == "class" and found.name in HANDLES:
                comment = found.comment and f"{found.comment}\n\n{HANDLE_NOTE}"
                yield "Kohort", replace(found, head=f"class {found.name}", comment=comment)
        elif not is_hidden(found):
            yield scope.replace("::inline KOHORT_MODE", "").lstrip(":"), found


def read_headers(root: Path) -> list[Header]:
    headers = []
    for include in ROOTS:
        for folder in FOLDERS:
            for path in (root / include / folder).glob("*.hpp"):
                source = path.read_text(encoding="utf-8")
                top = re.search(r"#pragma once\n\n((?://.*\n)*)", source)
                comment = re.sub(r"^// ?", "", top[1], flags=re.MULTILINE) if top else ""
                entries = list(public(declarations(source)))
                headers.append(Header(path, folder + path.name, comment.strip(), entries))
    return sorted((header for header in headers if header.entries), key=lambda h: h.name)


def comment_faults(header: Header) -> Iterator[str]:
    if not header.comment:
        yield f"{header.path}:3: the header has no comment after #pragma once"
    for _, entry in header.entries:
        for found in (entry, *entry.members):
            if not found.comment:
                yield f"{header.path}:{found.line}: the {found.kind} '{found.name}' has no comment"


def signature_faults(header: Header, legend: Path) -> Iterator[str]:
    """A signature shows some internal names without their namespace, which `legend` explains."""
    known = {*HANDLES, *re.findall(r"`(\w+)", legend.read_text(encoding="utf-8"))}
    for _, entry in header.entries:
        for found in (entry, *entry.members):
            for name in sorted(set(re.findall(r"Impl::(\w+)", signature(found))) - known):
                yield f"{header.path}:{found.line}: explain '{name}' in {legend}"


def sentences(comment: str) -> list[str]:
    return SENTENCE.split(" ".join(comment.split()))


def matching(pattern: re.Pattern[str], *comments: str) -> str:
    """The sentences that match, in the first comment that has any."""
    found = (" ".join(filter(pattern.match, sentences(comment))) for comment in comments)
    return next(filter(None, found), "").replace("Scratch: ", "Needs ")


def caller(function: Declaration, first: Declaration, level: Level) -> str:
    stated = matching(CALLER, function.comment, first.comment)
    own = level_of_call(function.head)
    if stated in EVERYONE:
        return (level if own is ANY_THREAD else own).caller
    return stated or own.caller


def scratch(function: Declaration, first: Declaration, header: Header, level: Level) -> str:
    if stated := matching(SCRATCH, function.comment, first.comment):
        return stated
    for _, step in header.entries:
        if step.comment.startswith("The step for") and f"`{function.name}`" in step.comment:
            return f'Needs the step @ref Kohort::{step.name} "{step.name}" in the plan.'
    own = level_of_call(function.head)
    return matching(SCRATCH, header.comment) or (own if own is level else ANY_THREAD).scratch


def promises(function: Declaration) -> str:
    """The comment, less its words on callers and scratch."""
    form = next(text for part, text in OVERLOADS.items() if part in function.head)
    text = sentences(function.comment.replace("@overload", form))
    return " ".join(s for s in text if not CALLER.match(s) and not SCRATCH.match(s))


def described(function: Declaration, header: Header, level: Level) -> str:
    """The words of the first function of a name hold for the others, unless they have their own."""
    forms = [found for _, found in header.entries if found.name == function.name]
    first = forms[0]
    who = caller(function, first, level)
    if "@overload" in function.comment and any(caller(f, first, level) != who for f in forms):
        who = "As for the form that it stands for."
    rules = [s for s in sentences(header.comment) if s not in EVERYONE and not SCRATCH.match(s)]
    text = promises(function)
    if function is first and len(sentences(header.comment)) > 1:
        text += f"\n@par Rules\n{' '.join(rules)}"
    text += f"\n@par Who calls\n{who}"
    return f"{text}\n@par Scratch\n{scratch(function, first, header, level)}"


def described_member(member: Declaration, owner: Declaration, level: Level) -> str:
    if member.kind != "function":
        return member.comment
    text = f"{promises(member)}\n@par Who calls\n{caller(member, member, level)}"
    stated = matching(SCRATCH, member.comment, owner.comment)
    return f"{text}\n@par Scratch\n{stated}" if stated else text


def block(comment: str) -> str:
    # Outside backticks, Doxygen would take `Less<T>` for HTML.
    safe = re.sub(r"(`[^`]*`)|([<>&#%])", lambda match: match[1] or "\\" + match[2], comment)
    return "".join(f"/// {line}\n" for line in safe.split("\n"))


def signature(found: Declaration) -> str:
    head = FUNCTION_MACRO.sub("", found.head).replace("[[maybe_unused]] ", "")
    if found.kind == "concept":
        return head.partition(f"concept {found.name}")[0] + f"concept {found.name} = true"
    if found.kind == "value" and re.search(r"(?<!std)::", head.rpartition(" = ")[2]):
        head = head.rpartition(" = ")[0] + (" = unspecified" if "using " in head else "")
    return re.sub(rf"Impl::({'|'.join(HANDLES)})<(?:[^<>]|<[^<>]*>)*>", r"\1", head)


def declared(found: Declaration, comment: str, level: Level) -> str:
    head = signature(found).replace("Impl::", "")
    if found.kind != "class":
        return f"{block(comment)}{head};\n"
    members = "".join(
        declared(member, f"@details {described_member(member, found, level)}", level)
        for member in found.members
    )
    return f"{block(comment)}{head} {{\npublic:\n{members}}};\n"


def doxygen_input(header: Header, level: Level) -> str:
    brief, *rules = sentences(header.comment)
    include = f"`#include <Kohort/{header.name}>`"
    text = block(
        f"@defgroup {header.group} {header.name}\n@ingroup {level.group}\n"
        f"@brief {brief}\n\n{' '.join(rules)}\n\n{include}"
    )
    for namespace, found in header.entries:
        comment = found.comment
        if found.kind == "function":
            comment = described(found, header, level)
        # A concept has a page of its own, and only its brief shows on the header's.
        part = "@brief" if found.kind == "concept" else "@details"
        entry = declared(found, f"@ingroup {header.group}\n{part} {comment}", level)
        text += f"\nnamespace {namespace} {{\n{entry}}}\n"
    return text
