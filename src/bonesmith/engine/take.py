"""Which moments of an animation to show, and how to make a loop of them that does not pop."""

import math
from collections.abc import Iterator

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from bonesmith.base import limits
from bonesmith.engine.layout import BLOCK, SlotField, Step
from bonesmith.engine.pose.poser import Poser, frame_count
from bonesmith.engine.pose.poses import Poses

# As fractions of the figure's size. Ends keyed to match can differ by an export's rounding.
SAME_POSE = 0.005
SETTLED = 0.0002
SAME_TINT = 0.02
INSTANT = 0.001
"""Seconds. An animation shorter than this is one pose."""
LONGEST_LEAD_IN = 30.0
"""Seconds; but a loop is always allowed one cycle."""


class Take(Struct, frozen=True):
    """`count` frames of an animation, or of the setup pose if that is None, at t = i / fps.

    Only every `stride`th is shown, and the last. `loop`, `lead_in` and `seek` are as for `Poser.play`.
    """

    animation: str | None
    fps: float
    count: int
    loop: bool = False
    lead_in: float = 0.0
    stride: int = 1
    seek: bool = False

    @property
    def shown(self) -> int:
        """How many frames are shown."""
        return math.ceil((self.count - 1) / self.stride) + 1

    def rows(self, poses: Poses) -> list[int]:
        """The rows of a batch that are shown."""
        indices = enumerate(range(poses.first_frame, poses.first_frame + poses.count))
        return [row for row, index in indices if index % self.stride == 0 or index == self.count - 1]

    def play(self, poser: Poser) -> Iterator[Poses]:
        return poser.play(
            self.animation, self.fps, count=self.count, loop=self.loop, lead_in=self.lead_in, seek=self.seek
        )


def plain_take(poser: Poser, animation: str | None, fps: float) -> Take:
    """At exactly `fps`, from rest, with both ends."""
    return Take(animation, fps, frame_count(poser.duration(animation), fps))


def fitted_take(poser: Poser, animation: str | None, fps: float, loop: bool, most: int | None = None) -> Take:
    """At the rate nearest `fps` that divides the duration evenly, in at most `most` frames.

    A loop leaves out its closing frame, which would show the first one twice.
    """
    duration = poser.duration(animation)
    closing = 0 if loop else 1
    steps = max(1, frame_count(duration, fps) - 1)
    if most is not None:
        steps = min(steps, most - closing)
    if steps < 1 or duration < INSTANT:
        return Take(animation, fps, 1)
    # Durations are float32, so one that is meant to be a whole number of frames is just off it.
    rate = fps if math.isclose(steps / duration, fps, rel_tol=1e-6) else steps / duration
    return Take(animation, rate, steps + closing, loop)


def without_physics(poser: Poser) -> Poser:
    """A poser whose springs move nothing, so that a pose depends on its keys alone."""
    if not poser.model.spring_count:
        return poser
    idle = [
        replace(each, x=0.0, y=0.0, rotate=0.0, scale_x=0.0, shear_x=0.0)
        if each.kind == Step.PHYSICS
        else each
        for each in poser.model.constraints
    ]
    return Poser(replace(poser.model, constraints=idle), poser.skin)


def ends_meet(poser: Poser, animation: str | None) -> bool:
    """Whether the first and last poses look the same. Give it a poser `without_physics`."""
    duration = poser.duration(animation)
    if duration < INSTANT:
        return True
    # Just past the end, so that a stepped key there has fired.
    step = min(duration + 1e-6, limits.DURATION.most - 1e-6)
    poses = next(poser.play(animation, 1 / step, count=2, rows=2))
    (first, start, start_tints), (last, end, end_tints) = _look(poses, 0), _look(poses, 1)
    return (
        first == last and _gap(start, end) <= SAME_POSE and np.allclose(start_tints, end_tints, 0, SAME_TINT)
    )


def settled(poser: Poser, take: Take) -> tuple[Take, float]:
    """A looping take with the lead-in, in whole cycles, after which its physics repeats best.

    Also returns the jump that remains at the seam, as a fraction of the figure's size.
    """
    if not (take.loop and poser.model.spring_count):
        return take, 0.0
    cycle = take.count / take.fps
    cycles = max(1, math.floor(LONGEST_LEAD_IN / cycle))
    best, least = 0, math.inf
    for index, gap in enumerate(_seam_gaps(poser, take, cycles + 1)):
        if gap < least:
            best, least = index, gap
        if gap <= SETTLED:
            break
    return replace(take, lead_in=best * cycle), least


def _seam_gaps(poser: Poser, take: Take, cycles: int) -> Iterator[float]:
    """For each cycle, how far the next one opens from where it did. Two frames compare speed as well."""
    openings: list[list[NDArray[np.float64]]] = []
    span = min(2, take.count)
    for poses in replace(take, count=cycles * take.count + span, lead_in=0.0).play(poser):
        for row in range(poses.count):
            phase = (poses.first_frame + row) % take.count
            if phase == 0:
                openings = [*openings[-1:], []]
            if phase < span:
                openings[-1].append(_look(poses, row)[1])
            if phase == span - 1 and len(openings) == 2:
                # Rounding can put a frame on either side of a key that swaps an attachment.
                yield max(
                    (_gap(a, b) for a, b in zip(*openings, strict=True) if a.shape == b.shape), default=0.0
                )


def _look(poses: Poses, row: int) -> tuple[list[int], NDArray[np.float64], NDArray[np.float64]]:
    """What can be seen, back to front: the attachments, their world vertices and their tints."""
    model = poses.model
    first = row * len(model.slots)
    values = np.asarray(poses.values).reshape(poses.capacity, -1)[row]
    tints = values[len(model.bones) * BLOCK :][: len(model.slots) * BLOCK].reshape(-1, BLOCK)
    slots = [
        slot
        for slot in poses.order[first : first + len(model.slots)]
        if poses.pictures[first + slot] >= 0 and tints[slot, SlotField.ALPHA] > SAME_TINT
    ]
    vertices = np.concatenate([np.empty(0), *(poses.slot_vertices(row, slot) for slot in slots)])
    return [poses.attachments[first + slot] for slot in slots], vertices.reshape(-1, 2), tints[slots]


def _gap(start: NDArray[np.float64], end: NDArray[np.float64]) -> float:
    """The furthest that a vertex moves along an axis, as a fraction of the figure's size."""
    finite = np.isfinite(start).all(axis=1) & np.isfinite(end).all(axis=1)
    if not finite.any():
        return 0.0
    size = max(np.ptp(start[finite], axis=0).max(), np.ptp(end[finite], axis=0).max(), 1e-9)
    return float(np.abs(end[finite] - start[finite]).max() / size)
