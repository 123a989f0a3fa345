"""The levels by which the reference is grouped, and the rules that each level's calls share."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Level:
    group: str  # Its overview is docs/reference/GROUP.md.
    headers: str  # A folder, and headers that stand directly in Kohort/.
    handle: str  # A pattern for the type of its calls' first argument.
    caller: str
    scratch: str = "None."


ANY_THREAD = Level(
    "any-thread",
    "atomic merged ldg operators reducers bins located radix_order order_by"
    " sequences tuple moves_as_bytes",
    "",
    "Any thread, alone.",
)
SUBGROUP = Level(
    "subgroup",
    "subgroup subgroup_scan subgroup_sort reserve",
    "Group",
    "Every lane of the subgroup.",
)
TILE = Level(
    "tile",
    "tile/ plan shape arrangement options team tile load store exchange keyed append",
    "Team",
    "Every thread of a plan's team, outside any nested range.",
)
TEAM = Level(
    "team",
    "team/ scratch scratch_copy concepts",
    "Caller|Member",
    "Every thread of the team, in any `TeamPolicy` kernel and outside any nested range.",
)
WHOLE_VIEW = Level(
    "whole-view",
    "device/",
    "",
    "Host code.",
    '@ref manual-whole-view-calls--memory "Temporary memory", from the workspace if it gets one.',
)
LEVELS = (ANY_THREAD, SUBGROUP, TILE, TEAM, WHOLE_VIEW)


def level_of_header(name: str) -> Level | None:
    folder, slash, _ = name.partition("/")
    key = folder + slash if slash else name.removesuffix(".hpp")
    return next((level for level in LEVELS if key in level.headers.split()), None)


def level_of_call(head: str) -> Level:
    """Not always its header's: `transform` stands among the tile calls, and takes no team."""
    if not re.search(r"_FUNCTION\b", head):
        return WHOLE_VIEW
    takes = (level for level in LEVELS if re.search(rf"\(const ({level.handle})&", head))
    return next(takes, ANY_THREAD)
