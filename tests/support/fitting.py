"""Scoring `fit` against the motion that made its frames, which the solver is never given."""

import json
import shutil
import subprocess
import sys
from typing import NamedTuple

import numpy as np

from bonesmith.engine.draw.painter import Painter
from bonesmith.engine.load import load
from bonesmith.engine.pose.poser import Poser
from bonesmith.formats.frames import read_frames
from support.needs import shared_data
from support.oracle import oracle

SEEN = 0.25
"""The share of a slot's art that must show for the slot to be scored."""
RIGS = {
    "spineboy-ess": ("4.2/spineboy/spineboy-ess.json", None),
    "spineboy-pro": ("4.3/spineboy/spineboy-pro.json", None),
    "speedy": ("4.3/speedy/speedy-ess.json", None),
    "alien": ("4.3/alien/alien-ess.json", None),
    "goblins-ess": ("4.3/goblins/goblins-ess.json", "goblin"),
    "raptor": ("4.3/raptor/raptor-pro.json", None),
    "powerup": ("4.3/powerup/powerup-ess.json", None),
}


class Case(NamedTuple):
    """`rig` is a spec with its `images` beside it, and no motion. `frames` holds a frames.json."""

    original: object
    skin: str | None
    animation: str
    rig: object
    frames: object


def case(rig, animation, folder, fps=12, size=256):
    """Prepares one of `RIGS` under `folder`, or finds it there."""
    name, skin = RIGS[rig]
    original, specs = shared_data(f"spine/{name}"), folder / rig / "specs"
    frames = folder / rig / f"{animation}-{fps}-{size}"
    if not specs.exists():
        command = [sys.executable, "-m", "bonesmith", "import", original, "--out", specs]
        subprocess.run(command, check=True, capture_output=True)
        (specs / "motion.json").unlink()
        shutil.rmtree(specs / "build", ignore_errors=True)
    if not (frames / "frames.json").exists():
        flags = ["--animation", animation, "--fps", fps, "--size", size, *(["--skin", skin] if skin else [])]
        oracle("render", original, "--out", frames, *flags)
    return Case(original, skin, animation, specs / "rig.json", frames)


class Seen(NamedTuple):
    """A slot in one frame. `vertices` are [vertex, 2] in pixels."""

    region: str
    vertices: np.ndarray
    visibility: float


def views(build, animation, skin, viewport, times, *, measure=True):
    """For each of `times`, what each drawn slot shows, by name. Without `measure`, visibility is 1."""
    model, export = load(build)
    poser, painter = Poser(model, skin), Painter(model, export)
    frames = []
    for poses in poser.at(animation, times):
        for row in range(poses.count):
            first, above = row * len(model.slots), 1.0
            frames.append({})
            for slot in reversed(poses.order[first : first + len(model.slots)]):
                if (picture := poses.pictures[first + slot]) < 0:
                    continue
                share = 1.0
                if measure:
                    alpha = painter.draw(poses, viewport, rows=[row], slots=[slot])[0, ..., 3] / 255
                    share = float((alpha * above).sum() / max(alpha.sum(), 1e-9))
                    above = above * (1 - alpha) if not model.slots[slot].blend else above
                points = np.reshape(poses.slot_vertices(row, slot), (-1, 2))
                pixels = np.column_stack(viewport.to_pixel(*points.T))
                frames[-1][model.slots[slot].name] = Seen(model.pictures[picture].region, pixels, share)
    return frames


class Score(NamedTuple):
    """Mean vertex distances in pixels, over each slot and frame. `wrong` lists visible attachments."""

    median: float
    worst: float
    worst_at: str
    wrong: list[str]


def score(truth, ours):
    """Both are from `views`. A slot that only we show is wrong if it is visible in ours."""
    errors, wrong = {}, []
    for index, (theirs, mine) in enumerate(zip(truth, ours, strict=True)):
        for slot, seen in theirs.items():
            if seen.visibility < SEEN:
                continue
            if slot not in mine or mine[slot].region != seen.region:
                wrong.append(f"{slot}@{index}")
            else:
                gaps = np.linalg.norm(mine[slot].vertices - seen.vertices, axis=1)
                errors[f"{slot}@{index}"] = float(gaps.mean())
        wrong += [
            f"{slot}@{index}" for slot, seen in mine.items() if slot not in theirs and seen.visibility >= SEEN
        ]
    worst = max(errors, key=errors.get)
    return Score(float(np.median(list(errors.values()))), errors[worst], worst, wrong)


def score_build(case, build, between=1):
    """Scores a build of fitted motion at the frames' times, or `between` times as often."""
    frames, _ = read_frames(case.frames)
    (shot,) = frames.sets
    times = [index / shot.fps / between for index in range((shot.sampled - 1) * between + 1)]
    both = (views(each, case.animation, case.skin, frames.viewport, times) for each in (case.original, build))
    return score(*both)


def original_keys(case):
    """The number of keys in the original's animation."""

    def count(node):
        return len(node) if isinstance(node, list) else sum(map(count, node.values()))

    return count(json.loads(case.original.read_text(encoding="utf-8"))["animations"][case.animation])
