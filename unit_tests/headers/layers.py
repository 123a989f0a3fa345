"""Checks that no include points upward, and that Kohort.hpp includes every public header.

Usage: layers.py ROOT
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

# Each layer, and those directly beneath it. A header may include its own layer and all beneath.
BENEATH: dict[str, list[str]] = {
    "backend": [],
    "core": ["backend"],
    "common": ["core"],
    "tile": ["common"],
    "team": ["tile"],
    "device/launch": ["tile"],
    "device/impl": ["device/launch"],
    "device/gpu": ["device/impl"],
    "device/cpu": ["device/impl"],
    "device": ["device/gpu", "device/cpu"],
    "umbrella": ["team", "device"],
}

# The layer of each folder, by the half of the library and the path under its include/.
LAYER_OF_FOLDER: dict[tuple[str, str], str] = {
    ("core", "Kohort/tuning"): "backend",
    ("core", "Kohort/backend"): "backend",
    ("core", "Kohort/backend/simd"): "backend",
    ("core", "Kohort/impl"): "core",
    ("core", "Kohort"): "core",
    ("algorithms", "Kohort/common"): "common",
    ("algorithms", "Kohort/thread"): "common",
    ("algorithms", "Kohort"): "common",
    ("algorithms", "Kohort/tile/impl"): "tile",
    ("algorithms", "Kohort/tile"): "tile",
    ("algorithms", "Kohort/team/impl"): "team",
    ("algorithms", "Kohort/team"): "team",
    ("algorithms", "Kohort/device/launch"): "device/launch",
    ("algorithms", "Kohort/device/impl"): "device/impl",
    ("algorithms", "Kohort/device/gpu"): "device/gpu",
    ("algorithms", "Kohort/device/cpu"): "device/cpu",
    ("algorithms", "Kohort/device/composed"): "device",
    ("algorithms", "Kohort/device"): "device",
    ("algorithms", "."): "umbrella",
}

PUBLIC_FOLDERS = {"Kohort", "Kohort/tile", "Kohort/team", "Kohort/device"}
UMBRELLA = "Kohort.hpp"

INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*(?:<(Kohort[/.][^>]*)>|("[^"]*"))', re.MULTILINE)


def folder_of(name: str) -> str:
    return str(PurePosixPath(name).parent)


def may_include(layer: str, other: str) -> bool:
    return layer == other or any(may_include(lower, other) for lower in BENEATH[layer])


def faults(root: Path) -> Iterator[str]:
    layers: dict[str, str] = {}
    includes: dict[str, list[str]] = {}
    for half in ("core", "algorithms"):
        top = root / half / "include"
        for path in sorted(top.rglob("*.hpp")):
            name = path.relative_to(top).as_posix()
            if name in layers:
                yield f"{name} is in both halves, which are installed into one folder"
            elif layer := LAYER_OF_FOLDER.get((half, folder_of(name))):
                layers[name] = layer
                text = path.read_text(encoding="utf-8")
                includes[name] = [angled or quoted for angled, quoted in INCLUDE.findall(text)]
            else:
                yield f"{name} is in a folder of {half} that has no layer"

    for name, layer in layers.items():
        for other in includes[name]:
            if other not in layers:
                yield f"{name} includes {other}, which is not the path of a header from include/"
            elif not may_include(layer, layers[other]):
                yield f"{name} ({layer}) may not include {other} ({layers[other]})"
        if folder_of(name) in PUBLIC_FOLDERS and name not in includes.get(UMBRELLA, []):
            yield f"{UMBRELLA} does not include {name}"
    if UMBRELLA not in layers:
        yield f"there is no {UMBRELLA}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]))) or 0)
