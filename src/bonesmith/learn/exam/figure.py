"""A rebuilt rig, measured by its paint. Bones can be renamed, or moved with no art on them; paint cannot."""

from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from bonesmith.base.findings import Finding
from bonesmith.base.pixels import Pixels
from bonesmith.engine.load import load
from bonesmith.formats.spec.read import read_specs
from bonesmith.formats.spine.locating import find_skeleton
from bonesmith.formats.viewport import Box, Viewport, framing
from bonesmith.geometry.arrays import Floats
from bonesmith.judge.lint.clip import Clip
from bonesmith.judge.lint.frames import Frames
from bonesmith.judge.lint.meshes.surface import Surface
from bonesmith.judge.lint.rig import Rig
from bonesmith.pipeline.build import build
from bonesmith.pipeline.importing import MOTION_FILE, RIG_FILE

_FOLLOWED = 12  # specks; their mean is steadier than any one


class Figure:
    """World space is skeleton units, y up. The rig has no meta file, so lint sees no waiver."""

    def __init__(self, folder: Path) -> None:
        self.skeleton = find_skeleton(folder)
        self.rig = Rig(*load(self.skeleton), None, None)
        self.model, self.painter = self.rig.model, self.rig.painter
        self.bones = {bone.name: at for at, bone in enumerate(self.model.bones)}
        self.slots = {slot.name: at for at, slot in enumerate(self.model.slots)}
        self._clips: dict[tuple[str, bool], Clip] = {}

    @cached_property
    def surfaces(self) -> dict[str, Surface]:
        """By slot, the art that the setup pose shows."""
        setup = self.rig.setup
        shown = {
            self.model.slots[slot].name: self.rig.surface(slot, attachment)
            for slot, attachment, _ in setup.shown(setup.visible)
        }
        return {name: surface for name, surface in shown.items() if len(surface.owners)}

    def clip(self, animation: str, *, loop: bool) -> Clip:
        if (animation, loop) not in self._clips:
            self._clips[animation, loop] = Clip(self.rig, animation, loop)
        return self._clips[animation, loop]

    def joint(self, bone: str) -> Floats:
        """A bone's origin in the setup pose."""
        return np.asarray(self.rig.setup.origins[0, self.bones[bone]])

    def paint(self, slot: str, frames: Frames | None = None) -> Floats:
        """[frame, speck, 2]: points scattered over a slot's art, by default in the setup pose."""
        surface = self.surfaces[slot]
        return surface.specks((frames or self.rig.setup).points(surface.slot, surface.index))

    def middle(self, slot: str, frames: Frames | None = None) -> Floats:
        """[frame, 2]: the middle of a slot's art."""
        return np.asarray(self.paint(slot, frames).mean(axis=1))

    def follow(self, slot: str, point: ArrayLike, frames: Frames) -> Floats:
        """[frame, 2]: where a point of the setup pose goes, if it stays with the slot's paint around it."""
        rest = self.paint(slot)[0]
        near = np.argsort(lengths(rest - point), kind="stable")[:_FOLLOWED]
        return np.asarray((self.paint(slot, frames)[:, near] - rest[near]).mean(axis=1) + point)

    def still(self, view: Viewport, slot: str | None = None) -> Pixels:
        """The setup pose, or one slot of it, on a clear ground."""
        slots = None if slot is None else [self.slots[slot]]
        return np.asarray(self.painter.draw(self.rig.setup.poses, view, slots=slots, supersample=2)[0])

    def seen(self, slot: str, frames: Frames, row: int) -> float:
        """The percent of a slot's art that nothing covers, in one frame."""
        view = view_of(self.paint(slot, frames)[row], 48, 0.1)
        at, order = self.slots[slot], frames.order[row].tolist()
        own, cover = (
            self.painter.draw(frames.poses, view, rows=[row], slots=slots)[0, ..., 3] > 127
            for slots in ([at], order[order.index(at) + 1 :])
        )
        return float(100 * (own & ~cover).sum() / max(1, own.sum()))

    def percent(self, length: ArrayLike) -> Floats:
        """Of the figure's height."""
        return np.asarray(np.multiply(length, 100 / self.rig.size), float)


def rebuilt(folder: Path, out: Path) -> tuple[Figure | None, list[Finding]]:
    """Builds the two specs of `folder` into `out`. There is no figure if the build fails."""
    outcome = build(read_specs(folder / RIG_FILE, folder / MOTION_FILE), out)
    return Figure(out) if outcome.ok else None, outcome.findings


def view_of(paint: Floats, size: int, margin: float) -> Viewport:
    """The viewport around some points, [..., 2]."""
    points = paint.reshape(-1, 2)
    return framing(Box(*points.min(axis=0).tolist(), *points.max(axis=0).tolist()), size, margin)


def lengths(vectors: Floats) -> Floats:
    return np.asarray(np.hypot(vectors[..., 0], vectors[..., 1]))


def span(path: Floats) -> float:
    """How far apart the two furthest points of a path, [frame, 2], are."""
    return float(lengths(path[:, None] - path[None]).max())
