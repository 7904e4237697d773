"""One animation as a player would play it: what every rule reads."""

import math
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from bonesmith.engine.take import INSTANT, Take, fitted_take
from bonesmith.formats.spine.timelines import Timeline, timelines
from bonesmith.judge.lint.frames import Frames
from bonesmith.judge.lint.memory import Remembers
from bonesmith.judge.lint.rig import Rig

FPS = 60
"""What games show. A clip's own rate is the nearest that divides its duration evenly."""
MOST_FRAMES = 1800
MOST_NUMBERS = 16_000_000
"""A longer or heavier animation is played at a lower rate, so that its frames fit in memory."""
PRE_ROLL = 3.0
"""Seconds that a cycle's physics runs before frame 0, rounded up to whole laps."""


class Clip(Remembers):
    """`animation` is None for the setup pose. `loop` says whether it is a cycle."""

    def __init__(self, rig: Rig, animation: str | None, loop: bool = False) -> None:
        super().__init__()
        model = rig.model
        self.rig = rig
        self.model = model
        self.animation = animation
        self.loop = loop
        self.duration = rig.poser.duration(animation)
        numbers = len(model.setup) + 6 * len(model.bones) + 2 * model.vertex_count
        most = max(3, min(MOST_FRAMES, MOST_NUMBERS // max(1, numbers)))
        self._once = fitted_take(rig.poser, animation, FPS, False, most)
        self.fps = self._once.fps

    @property
    def size(self) -> float:
        return self.rig.size

    @property
    def title(self) -> str:
        """How a message names it."""
        return "the setup pose" if self.animation is None else f'animation "{self.animation}"'

    @property
    def take(self) -> Take:
        """The moments of `played`."""
        if not self.loop or self.duration < INSTANT:
            return self._once
        lead_in = math.ceil(PRE_ROLL / self.duration) * self.duration if self.model.spring_count else 0.0
        return replace(self._once, count=self._once.count - 1, loop=True, lead_in=lead_in)

    @cached_property
    def played(self) -> Frames:
        """With physics. A cycle is already under way, and leaves out its closing frame."""
        return Frames(self.rig.poser, self.take)

    @cached_property
    def keyed(self) -> Frames:
        """Without physics, once through with both ends. Its frames are at the same times as `played`."""
        return Frames(self.rig.keyed, self.keyed_take)

    @property
    def keyed_take(self) -> Take:
        # A hair slow, so that a stepped key on a frame has fired by that frame whatever the rounding.
        return replace(self._once, fps=self.fps * (1 - 1e-6))

    @cached_property
    def is_stepped(self) -> bool:
        """Whether it holds each of several poses and jumps to the next, as drawn animation does."""
        moving = np.abs(np.diff(self.keyed.world, axis=0)).max(axis=(1, 2)) > 1e-6
        return bool(moving.sum() >= 3 and not (moving[1:] & moving[:-1]).any())

    @cached_property
    def timelines(self) -> list[Timeline]:
        """Those that have keys, each with its place in the skeleton."""
        if self.animation is None:
            return []
        stated = self.rig.document.animations[self.animation]
        return [
            each for each in timelines(stated, self.rig.root / "animations" / self.animation) if each.keys
        ]

    def when(self, time: float) -> str:
        """How a message opens: `animation "walk" at t=0.5`."""
        return self.title if self.animation is None else f"{self.title} at t={round(time, 3):g}"


def nearest_key(timeline: Timeline, time: float) -> int:
    """The index of its key that is closest to a time. `timeline.place / index` is that key's place."""
    return min(range(len(timeline.keys)), key=lambda index: abs(timeline.keys[index].time - time))
