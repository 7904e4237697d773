"""How well `check` sees, and how fast: python benchmarks/check.py [--speed] [NAME...]

Each example rig is checked against the official renderer's frames of itself: as it is, in other units,
with its easings reversed, with each part in turn moved by 3 px, and with one key of a bone changed.
--speed times `check` and `lint` of spineboy-pro beside `render` of the same 60 frames.
"""

import argparse
import copy
import json
import math
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bonesmith.engine.load import load
from bonesmith.engine.pose.poser import Poser
from bonesmith.formats.spine.locating import find_atlas
from bonesmith.judge.check.options import Options
from bonesmith.judge.check.report import SetReport
from bonesmith.pipeline.checking import check
from build import timed

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.mutations import reverse_easings
from support.oracle import oracle

RIGS = Path(__file__).parents[2] / "shared/data/spine/4.3"
SIZE, MOVE, WITHIN = 256, 3.0, 0.5
TRIALS = 6
LEAST_SHOWN = 0.9  # of the frames, for a part to be worth moving


class Case:
    """One rig, with the official frames of one animation."""

    def __init__(self, path: Path, folder: Path) -> None:
        self.path, self.folder, self.data = path, folder, json.loads(path.read_text())
        names = list(self.data["animations"])
        self.animation = next(
            (each for each in ("walk", "run", "sneak", "swing", "drive") if each in names), names[-1]
        )
        skins = [each["name"] for each in self.data["skins"]]
        self.skin = next((each for each in skins if each in ("goblin", "full-skins/girl")), None)
        flags = ["--animation", self.animation, "--size", SIZE, *(["--skin", self.skin] if self.skin else [])]
        self.scale = oracle("render", path, "--out", folder / "frames", *flags)["viewport"]["scale"]

    def check(self, data: Any) -> tuple[SetReport, list[str]]:
        (self.folder / "candidate.json").write_text(json.dumps(data))
        options = Options(atlas=find_atlas(self.path), skin=self.skin, slots=True)
        report, findings = check(self.folder / "candidate.json", self.folder / "frames", options)
        return report.sets[0], [each.code for each in findings if each.code.startswith("CHECK")]

    def in_other_units(self) -> SetReport:
        """The reference is restated, since scaling a root bone would change how paths and physics play."""
        index = self.folder / "frames/frames.json"
        text = index.read_text()
        frames = json.loads(text)
        view = frames["viewport"]
        view |= {
            name: 1.37 * view[name] + shift
            for name, shift in {"x": 211, "y": -83, "width": 0, "height": 0}.items()
        }
        view["scale"] /= 1.37
        index.write_text(json.dumps(frames))
        report = self.check(self.data)[0]
        index.write_text(text)
        return report

    def moved_parts(self, clean: SetReport) -> Iterator[tuple[str, Any]]:
        """Rigid parts that show throughout and are never scaled, so that the move is 3 px in each frame."""
        model, _ = load(self.path)
        poses = next(Poser(model, self.skin).play(self.animation, 12, rows=1000))
        for index, slot in enumerate(model.slots):
            seen = sum(
                each.slot == slot.name and not each.blank for frame in clean.frames for each in frame.slots
            )
            axes = [math.hypot(*poses.bone(row, slot.bone)[0:3:2]) for row in range(poses.count)]
            data = copy.deepcopy(self.data)
            held = [
                each for skin in data["skins"] for each in skin["attachments"].get(slot.name, {}).values()
            ]
            rigid = all(each.first_span < 0 for each in model.attachments if each.slot == index)
            if rigid and seen >= LEAST_SHOWN * len(clean.frames) and max(axes) < 1.03 * min(axes):
                step = MOVE / self.scale / axes[0]
                for each in held:
                    if "vertices" in each:
                        each["vertices"][::2] = [x + step for x in each["vertices"][::2]]
                    elif each.get("type", "region") == "region":
                        each["x"] = each.get("x", 0) + step
                yield slot.name, data

    def changed_keys(self) -> Iterator[tuple[str, Any]]:
        for bone, named in self.data["animations"][self.animation].get("bones", {}).items():
            if len(named.get("rotate", ())) > 2:
                data = copy.deepcopy(self.data)
                keys = data["animations"][self.animation]["bones"][bone]["rotate"]
                keys[len(keys) // 2]["value"] = keys[len(keys) // 2].get("value", 0) + 15
                yield bone, data


def some(trials: Iterator[tuple[str, Any]]) -> list[tuple[str, Any]]:
    found = list(trials)
    return random.Random(1).sample(found, min(TRIALS, len(found)))


def accuracy(path: Path, folder: Path) -> None:
    case = Case(path, folder)
    clean, alarms = case.check(case.data)
    scaled = case.in_other_units()
    backward, caught = case.check(reverse_easings(copy.deepcopy(case.data)))
    print(
        f"{path.stem} {case.animation}: MAE {clean.mae.mean:.2f}, drift {clean.drift.worst} {alarms}; "
        f"scaled: {scaled.mae.mean:.2f}, {scaled.drift.worst}; "
        f"reversed: {backward.mae.mean:.2f}, {backward.drift.worst}, {'caught' if caught else 'MISSED'}"
    )
    moves = [(slot, case.check(data)[0].drift) for slot, data in some(case.moved_parts(clean))]
    missed = [(slot, each) for slot, each in moves if each.slot != slot or abs(each.worst - MOVE) > WITHIN]
    print(f"  moved parts: {len(moves) - len(missed)} of {len(moves)}", *missed)
    keys = [(bone, case.check(data)[0]) for bone, data in some(case.changed_keys())]
    keys = [(bone, report) for bone, report in keys if report.drift.worst >= 1]
    missed = [
        (bone, each.remedies[:1]) for bone, each in keys if [one.bone for one in each.remedies[:1]] != [bone]
    ]
    print(f"  changed keys: {len(keys) - len(missed)} of {len(keys)}", *missed)


def speed(folder: Path) -> None:
    rig = str(RIGS / "spineboy/spineboy-pro.json")
    data = reverse_easings(json.loads(Path(rig).read_text()))
    (folder / "wrong.json").write_text(json.dumps(data))
    atlas = str(find_atlas(Path(rig)))
    commands = {
        "render": ["render", rig, "--animation", "walk", "--fps", "59", "--size", "256", "--out", "frames"],
        "check": ["check", "--candidate", rig, "--frames", "frames"],
        "check, easings reversed": [
            "check",
            "--candidate",
            "wrong.json",
            "--atlas",
            atlas,
            "--frames",
            "frames",
        ],
        "lint": ["lint", rig, "--animation", "walk"],
    }
    rounds = [
        {name: timed(["-m", "bonesmith", *each], folder)[0] for name, each in commands.items()}
        for _ in range(6)
    ]
    best = {name: min(each[name] for each in rounds) for name in commands}
    for name, wall in best.items():
        print(f"{name}: {wall:.0f} ms, {wall / best['render']:.2f} times render")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--speed", action="store_true")
    parser.add_argument("names", nargs="*")
    options = parser.parse_args()
    paths = [
        each for each in sorted(RIGS.glob("*/*.json")) if each.stem in options.names or not options.names
    ]
    for path in [None] if options.speed else paths:
        with tempfile.TemporaryDirectory() as name:
            accuracy(path, Path(name)) if path else speed(Path(name))


if __name__ == "__main__":
    main()
