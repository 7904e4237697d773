"""`fit` from zero: how close it comes to a rig and motion that it never sees, and how long it takes.

    python benchmarks/fit_zero.py [CASE ...] [--keep DIR]

The command gets loose images and frames. Its result is built and scored against the original, matching
slots by image. A slot's error is the mean distance of its whole image's corners, in pixels, where a quarter
of it shows. A joint's is the mean distance of its bone's origin, if it turns through 20 degrees or more.
Beside each joint that misses is how far the original's slides on its parent: parts that slide keep no point
in common, so pictures cannot show that joint. A slot is extra if no slot of the original needs it: it is
never matched, or it only takes turns with another at being the same one.
The rungs of the ladder are also put through `bench`.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from itertools import product
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from bonesmith.engine.load import load
from bonesmith.engine.pose.poser import Poser
from bonesmith.formats.frames import read_frames

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.fitting import RIGS, SEEN, Seen, case, views
from support.needs import shared_data
from support.oracle import oracle

RUNGS = ["ball", "pendulum", "lamp", "owl", "crane", "robot"]
EXPORTS = {
    "spineboy-ess": (["walk", "run", "jump"], "4.2/spineboy/images"),
    "speedy": (["run"], "4.2/speedy/images"),
    "powerup": (["bounce"], "4.2/powerup/images"),
    "alien": (["run"], None),
}
LEAST_TURN = 20


def bonesmith(*arguments: object) -> dict:
    command = [sys.executable, "-m", "bonesmith", *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)


class Side:
    """A build in some frames: what each slot shows, and where each bone is."""

    def __init__(self, build: Path, frames: Path, *, measure: bool) -> None:
        self.model, export = load(build)
        self.regions = {region.name: region for region in export.atlas.regions}
        self.frames, matrices = [], []
        index, _ = read_frames(frames)
        for shot in index.sets:
            times = [frame / shot.fps for frame in range(shot.sampled)]
            self.frames += views(build, shot.animation, None, index.viewport, times, measure=measure)
            for poses in Poser(self.model, None).at(shot.animation, times):
                for row in range(poses.count):
                    matrices.append([poses.bone(row, bone) for bone in range(len(self.model.bones))])
        a, b, c, d, x, y = np.moveaxis(np.array(matrices), 2, 0)
        self.origins, self.angles = np.stack(index.viewport.to_pixel(x, y), axis=2), np.arctan2(c, a)
        # From each bone's space to pixels, which run downwards.
        self.axes = np.stack([a, b, -c, -d], axis=2).reshape(*a.shape, 2, 2)
        self.bones = {slot.name: slot.bone for slot in self.model.slots}

    def slide(self, bone: int) -> float:
        """The mean distance in pixels of a bone's origin from its mean place on its parent."""
        parent = self.model.bones[bone].parent
        axes, offsets = self.axes[:, parent], (self.origins[:, bone] - self.origins[:, parent])[..., None]
        usual = (np.linalg.pinv(axes) @ offsets).mean(axis=0)
        return float(np.linalg.norm(offsets - axes @ usual, axis=1).mean())

    def corners(self, seen: Seen) -> np.ndarray:
        """Of the whole image, though the atlas may have trimmed it."""
        region, (corner, up, _, right) = self.regions[seen.region], seen.vertices
        left, bottom = -region.offset_x / region.width, -region.offset_y / region.height
        across, tall = region.original_width / region.width, region.original_height / region.height
        shares = np.array([[0, 0], [0, tall], [across, tall], [across, 0]]) + np.array([left, bottom])
        return corner + shares @ np.array([right - corner, up - corner])


def compare(truth: Side, ours: Side) -> str:
    errors, missed, paired = {}, defaultdict(int), defaultdict(list)
    matches = np.zeros((len(truth.bones), len(ours.bones)))
    for index, (theirs, mine) in enumerate(zip(truth.frames, ours.frames, strict=True)):
        for region in sorted({seen.region for seen in theirs.values()}):
            wanted = [
                slot for slot, seen in theirs.items() if seen.region == region and seen.visibility >= SEEN
            ]
            shown = [slot for slot, seen in mine.items() if seen.region == region]
            gaps = np.zeros((len(wanted), len(shown)))
            for row, column in np.ndindex(gaps.shape):
                apart = truth.corners(theirs[wanted[row]]) - ours.corners(mine[shown[column]])
                gaps[row, column] = np.linalg.norm(apart, axis=1).mean()
            for row, column in zip(*linear_sum_assignment(gaps), strict=True):
                errors[f"{wanted[row]}@{index}"] = gaps[row, column]
                paired[truth.bones[wanted[row]]].append((index, ours.bones[shown[column]]))
            missed[region] += max(len(wanted) - len(shown), 0)
        for (row, one), (column, other) in product(enumerate(truth.bones), enumerate(ours.bones)):
            if one in theirs and other in mine:
                matches[row, column] += theirs[one].region == mine[other].region
    needed = {
        column for row, column in zip(*linear_sum_assignment(-matches), strict=True) if matches[row, column]
    }
    extra = [slot for column, slot in enumerate(ours.bones) if column not in needed]
    joints = {}
    for bone, pairs in paired.items():
        parent = truth.model.bones[bone].parent
        turns = np.unwrap(truth.angles[:, bone] - truth.angles[:, parent])
        if parent > 0 and np.degrees(np.ptp(turns)) >= LEAST_TURN:
            frames, bones = np.transpose(pairs)
            apart = truth.origins[frames, bone] - ours.origins[frames, bones]
            joints[bone] = np.linalg.norm(apart, axis=1).mean()
    worst = max(errors, key=errors.get)
    text = f"median {np.median(list(errors.values())):.2f}, worst {errors[worst]:.2f} ({worst})"
    text += f", {sum(error > 6 for error in errors.values())} of {len(errors)} over 6"
    text += "".join(f", {region} missed {count} times" for region, count in missed.items() if count)
    text += f"; {len(extra)} extra slots" + (f" ({', '.join(extra)})" if extra else "")
    far = ", ".join(
        f"{truth.model.bones[bone].name} {gap:.1f} slides {truth.slide(bone):.1f}"
        for bone, gap in joints.items()
        if gap > 3
    )
    if joints:
        text += f"; {len(joints)} joints, worst {max(joints.values()):.1f}" + (f" ({far})" if far else "")
    return text


def prepared(name: str, work: Path) -> tuple[Path, Path, Path]:
    """An export's loose images, the frames of its animations in one viewport, and the export."""
    animations, loose = EXPORTS[name]
    original, frames = shared_data(f"spine/{RIGS[name][0]}"), work / name / "frames"
    if not frames.exists():
        few = shutil.copytree(original.parent, work / name / "original") / original.name
        data = json.loads(few.read_text(encoding="utf-8"))
        data["animations"] = {each: data["animations"][each] for each in animations}
        few.chmod(0o644)
        few.write_text(json.dumps(data), encoding="utf-8")
        oracle("render", few, "--out", frames, "--fps", 12, "--size", 256)
    if loose is None:
        return case(name, animations[0], work / "cases").rig.parent / "images", frames, original
    return shared_data(f"spine/{loose}"), frames, original


def measure(name: str, work: Path) -> str:
    if name in RUNGS:
        if not (work / "rungs").exists():
            bonesmith("bench", "ladder", work / "rungs")
        (rung,) = (work / "rungs").glob(f"*-{name}")
        images, frames, original = rung / "images", rung / "frames", rung / "reference"
    else:
        images, frames, original = prepared(name, work)
    out, start = work / name / "out", time.perf_counter()
    outcome = bonesmith("fit", "--images", images, "--frames", frames, "--out", out, "--force")
    seconds = time.perf_counter() - start
    if not outcome["ok"]:
        return f"refused: {outcome['findings'][-1]['message']}"
    bonesmith("build", "--rig", out / "rig.json", "--motion", out / "motion.json", "--out", out / "build")
    truth = Side(original, frames, measure=True)
    text = compare(truth, Side(out / "build", frames, measure=False))
    text += f"; {seconds / len(truth.frames):.1f} s a frame"
    if name in RUNGS:
        graded = bonesmith("bench", rung, "--candidate", out / "build")
        text += f"; bench {'passes' if graded['ok'] else 'fails'}, drift {graded['result']['drift']:.2f}"
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join([*RUNGS, *EXPORTS]))
    parser.add_argument("--keep", type=Path, help="work in this folder, and leave it")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.cases or [*RUNGS, *EXPORTS]:
            print(f"{name:14}{measure(name, arguments.keep or Path(scratch))}", flush=True)


if __name__ == "__main__":
    main()
