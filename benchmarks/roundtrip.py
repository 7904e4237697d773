"""Imports every real export, builds it again, and asks the official runtimes how far it has moved.

    python benchmarks/roundtrip.py [--pictures] [--only WORD]

Each row is the largest distance of any bone or vertex, over every animation and skin. It exits with 1 if
one is past its tolerance. Pictures need Chromium, and take several minutes.
"""

import argparse
import statistics
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from bonesmith.formats.spine.export import read_export
from support.needs import SHARED
from support.oracle import ask
from support.roundtrip import bonesmith, official_frames, picture_differences, playable, rebuild

DATA = SHARED / "data" / "spine"
BUILDS = (("--pack",), ("--binary",), ("--binary", "--pack"))
OLD_TARGET = ("--target", "4.2", "--pack")
PICTURE_TOLERANCE = 2
PICTURE_FPS = 3


def skeletons(word: str) -> Iterator[tuple[str, Path]]:
    for path in sorted(DATA.rglob("*")):
        line = path.relative_to(DATA).parts[0]
        is_read = path.suffix in (".json", ".spinejson") or (path.suffix == ".skel" and line >= "4.2")
        if is_read and word in str(path):
            yield line, path


def distance(original: Path, rebuilt: Path) -> float:
    worst = ask("compare", original, rebuilt)
    if worst["mismatches"] or worst["color"]["value"] > 1e-3:
        print("   ", worst)
        return float("inf")
    return max(worst["bone"]["value"], worst["vertex"]["value"])


def pictures(original: Path, rebuilt: Path, skin: str, scratch: Path) -> dict[str, float]:
    frames = [
        official_frames(skeleton, scratch / name, fps=PICTURE_FPS, skin=skin)
        for name, skeleton in (("theirs", original), ("ours", rebuilt))
    ]
    means = picture_differences(*frames).values()
    return {"pictures, mean": statistics.mean(means), "pictures, worst frame": max(means)}


def measure(line: str, path: Path, scratch: Path, *, with_pictures: bool) -> dict[str, float]:
    document = read_export(path).sound_document()
    has_old_physics = line == "4.2" and any(each.type == "physics" for each in document.constraints)
    specs, original = scratch / "specs", playable(path, scratch / "original")
    bonesmith("import", path, "--out", specs)
    figures = {}
    for index, flags in enumerate(BUILDS + (OLD_TARGET,) * (line == "4.2")):
        rebuilt = rebuild(specs, *flags, out=f"build{index}")
        if flags == OLD_TARGET or not has_old_physics:
            figures[" ".join(flags)] = distance(original, rebuilt)
    if with_pictures and line >= "4.2" and not has_old_physics and path.suffix != ".skel":
        skin = max(document.skins, key=lambda each: (each.name != "default", len(each.attachments))).name
        figures |= pictures(original, specs / "build0" / "skeleton.json", skin, scratch)
    return figures


def tolerance(line: str, column: str) -> float:
    return PICTURE_TOLERANCE if column.startswith("pictures") else 0.1 if line == "3.8" else 0.01


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", action="store_true")
    parser.add_argument("--only", default="", help="only skeletons with this in their path")
    options = parser.parse_args()
    table, failures = defaultdict(lambda: defaultdict(list)), 0
    for line, path in skeletons(options.only):
        with tempfile.TemporaryDirectory() as scratch:
            try:
                figures = measure(line, path, Path(scratch), with_pictures=options.pictures)
            except AssertionError as error:
                print(f"{path.relative_to(DATA)}: FAILED {str(error)[:600]}")
                failures += 1
                continue
        over = [column for column, value in figures.items() if value > tolerance(line, column)]
        failures += bool(over)
        cells = "  ".join(
            f"{column} {value:.2g}{'!' * (column in over)}" for column, value in figures.items()
        )
        print(f"{path.relative_to(DATA)!s:50} {cells}", flush=True)
        for column, value in figures.items():
            table[f"{line} {'binary' if path.suffix == '.skel' else 'JSON'}"][column].append(value)
    print()
    for row, columns in table.items():
        print(
            row, *(f"{column}: {max(each):.2g} ({len(each)})" for column, each in columns.items()), sep=" | "
        )
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
