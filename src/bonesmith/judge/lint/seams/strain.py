"""How far each tie is pulled apart as an animation plays."""

import copy

import numpy as np

from bonesmith.geometry.arrays import Floats, lengths
from bonesmith.judge.lint.clip import Clip
from bonesmith.judge.lint.frames import Frames
from bonesmith.judge.lint.seams.body import Tie, body_of
from bonesmith.judge.lint.seams.stencils import gap, stencils


class Strain:
    """`on_child` and `on_host`, [frame, pin, 2], are points that coincide at setup.

    `apart` is their distance, [frame, pin]; it is 0 while either part is hidden.
    """

    def __init__(self, clip: Clip, tie: Tie) -> None:
        self._clip, self.tie = clip, tie
        frames = clip.played
        self.on_child, self.on_host = tie.follow(frames)
        is_shown = frames.solid[:, tie.child.slot] & frames.solid[:, tie.host.slot]
        self.apart: Floats = np.nan_to_num(lengths(self.on_child - self.on_host)) * is_shown[:, None]
        self.least: Floats = self.apart.min(axis=1)
        self.frame, self.gap = 0, 0.0
        self.ends: Floats = np.empty((0, 2))

    def measured(self, frame: int) -> "Strain":
        """A copy with `gap`, between the two parts' art in that frame, and its `ends`."""
        slots = self.tie.child.slot, self.tie.host.slot
        drawn, result = stencils(self._clip.rig, self._clip.played, frame, slots), copy.copy(self)
        result.frame = frame
        if len(drawn) == 2:
            result.gap, result.ends = gap([drawn[slots[0]]], [drawn[slots[1]]])
        return result

    def measure(self, frames: Frames) -> float:
        """How far apart the pins are at `frame` of some other playing."""
        on_child, on_host = self.tie.follow(frames)
        return float(np.nan_to_num(lengths(on_child - on_host)[self.frame].mean()))

    def bones(self) -> list[int]:
        """Those that move the pins on either side, the child's first."""
        pulls = [
            part.pulls(pins).sum(axis=0)
            for part, pins in zip((self.tie.child, self.tie.host), self.tie.pins, strict=True)
        ]
        return list(
            dict.fromkeys(int(bone) for each in pulls for bone in np.argsort(-each) if each[bone] > 0.01)
        )


def strains_of(clip: Clip) -> list[Strain]:
    return clip.remembered(_strains)


def _strains(clip: Clip) -> list[Strain]:
    return [Strain(clip, tie) for tie in body_of(clip.rig).ties]
