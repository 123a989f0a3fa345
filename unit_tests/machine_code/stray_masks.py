# SPDX-License-Identifier: Apache-2.0
"""Usage: stray_masks.py CUOBJDUMP OBJECT...

ptxas 13.0 turns `flag ? 0 : x` into an AND with a mask that it selects. It can then use the mask of
one block in another that does not always follow it. This fails if a kernel has such a use.
"""

import re
import subprocess
import sys
from collections.abc import Callable, Iterator


class Kernel:
    def __init__(self, text: str) -> None:
        rows = re.findall(r"/\*([0-9a-f]{4,6})\*/\s+(.*?) ?;", text)
        self.name = text.split()[0]
        self.code: list[str] = [instruction for _, instruction in rows]
        self.index = {int(address, 16): i for i, (address, _) in enumerate(rows)}

    def following(self, i: int) -> list[int]:
        if branch := re.search(r"\bBRA(?!\.DIV)\b.*0x([0-9a-f]+)$", self.code[i]):
            is_guarded = re.search(r"^@|BRA\S* !?U?P", self.code[i])
            return [self.index[int(branch[1], 16)]] + ([i + 1] if is_guarded else [])
        return [] if re.match("EXIT|RET|BPT", self.code[i]) else [i + 1]

    def reached(self, start: int, stops: Callable[[int], bool]) -> set[int]:
        """The instructions that may run from `start` on, up to and with those that stop."""
        seen: set[int] = set()
        waiting = [start]
        while waiting:
            i = waiting.pop()
            if i not in seen and i < len(self.code):
                seen.add(i)
                waiting += [] if stops(i) else self.following(i)
        return seen

    def writes(self, i: int, register: int) -> bool:
        written = re.match(r"(?:@\S+ )?(?!ST|RED\b)(\S+) (?:P\w, )?R(\d+)", self.code[i])
        if not written:
            return False
        width = (
            4 if ".128" in written[1] else 2 if re.search(r"\.64|WIDE|CS2R|^D", written[1]) else 1
        )
        return 0 <= register - int(written[2]) < width

    def stray_uses(self, select: int, register: int) -> Iterator[str]:
        alive = self.reached(select + 1, lambda i: self.writes(i, register))
        use = re.compile(rf"LOP3\S* (?:P\w, )?R\w+, .*\bR{register}\b")
        if uses := {i for i in alive if use.search(self.code[i])}:
            for i in uses & self.reached(0, lambda i: i == select) - {select}:
                yield f"{self.name}: `{self.code[i]}` may run without `{self.code[select]}`"

    def faults(self) -> Iterator[str]:
        for i, instruction in enumerate(self.code):
            if select := re.match(r"SEL R(\d+), RZ, 0xffffffff, ", instruction):
                yield from self.stray_uses(i, int(select[1]))


def main(cuobjdump: str, *objects: str) -> None:
    faults: list[str] = []
    for path in objects:
        listing = subprocess.check_output([cuobjdump, "-sass", path], text=True)
        kernels = [Kernel(text) for text in listing.split("Function : ")[1:]]
        if not kernels:
            sys.exit(f"{path} has no kernels")
        faults += [fault for kernel in kernels for fault in kernel.faults()]
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main(*sys.argv[1:])
