"""Posing a model: the frames of one animation, a batch at a time."""

import math
from array import array
from collections.abc import Iterator, Sequence

from bonesmith.base import limits
from bonesmith.base.codes import USAGE
from bonesmith.base.findings import Finding, Place
from bonesmith.base.names import listed, suggest
from bonesmith.base.usage import misuse
from bonesmith.engine.model import Model
from bonesmith.engine.pose.kernels._batch import Bench, frame_times
from bonesmith.engine.pose.kernels._rig import Tables
from bonesmith.engine.pose.plan import plan_for
from bonesmith.engine.pose.poses import Poses

# A batch this size stays in the processor's cache, and makes the cost of a call negligible.
BATCH_BYTES = 512 << 10
MOST_ROWS = 64


def frame_count(duration: float, fps: float) -> int:
    """Frames at t = i / fps from 0 to the duration, both ends included. Halves round up."""
    limits.FRAMES.check(duration * fps, Place(), "lower the frame rate")
    return math.floor(duration * fps + 0.5) + 1


def index_of(name: str, names: list[str], noun: str) -> int:
    """Raises `Misuse`, with the nearest real name, for an animation or skin that the rig lacks."""
    if name not in names:
        fix = suggest(name, names, noun)
        raise misuse(f'the rig has no {noun} "{name}"', fix, found=name)
    return names.index(name)


def inactive_bone(model: Model, bone: int) -> Finding:
    """For a caller who names a bone that the chosen skin leaves out."""
    name, skins = model.bones[bone].name, listed([skin.name for skin in model.skins if bone in skin.bones])
    message = f'the bone "{name}" is active only in a skin that lists it'
    return USAGE.fail(message, Place(), found=name, fix=f"give --skin {skins or 'for a skin that does'}")


class Poser:
    """A model in one skin, ready to pose. It holds no playing state, so threads can share it."""

    def __init__(self, model: Model, skin: str | None = None, *, tables: Tables | None = None) -> None:
        self.model = model
        self.skin = skin
        names = [each.name for each in model.skins]
        self.plan = plan_for(model, None if skin is None else index_of(skin, names, "skin"))
        self.tables = tables or Tables(model)

    def wearing(self, skin: str | None) -> "Poser":
        """A poser for another skin, which shares this one's baked curves."""
        return Poser(self.model, skin, tables=self.tables)

    def animation_index(self, animation: str | None) -> int:
        """-1 for None, the setup pose."""
        names = [each.name for each in self.model.animations]
        return -1 if animation is None else index_of(animation, names, "animation")

    def duration(self, animation: str | None) -> float:
        """Seconds."""
        index = self.animation_index(animation)
        return self.model.animations[index].duration if index >= 0 else 0.0

    def resting_state(self, instances: int) -> "array[float]":
        """The clocks and springs of instances that have not yet been posed."""
        length: int = self.tables.state_length
        return array("d", [0.0]) * (instances * length)

    def play(
        self,
        animation: str | None,
        fps: float,
        *,
        count: int | None = None,
        loop: bool = False,
        lead_in: float = 0.0,
        seek: bool = False,
        rows: int | None = None,
    ) -> Iterator[Poses]:
        """Yields the frames at t = i / fps, in batches of `rows`. Each batch overwrites the one before.

        `count` defaults to `frame_count`. Past its end the animation holds, or repeats if `loop`.
        Physics starts at rest `lead_in` seconds before frame 0, and steps by 1 / fps; until frame 0
        a loop is already cycling, and anything else holds its first pose.

        A physics `reset` key fires once, as it is passed. With `seek` it fires on every frame from then
        on, as it does in an official runtime whose track time is set instead of advanced.
        """
        duration = self.duration(animation)
        if not 0 < fps < math.inf:
            raise misuse(f"the frame rate is {fps:g}", "give a rate above 0")
        limits.DURATION.check(max(1 / fps, lead_in), Place(), "raise the frame rate, or shorten the lead-in")
        total = frame_count(duration, fps) if count is None else count
        start = 1 - frame_count(lead_in, fps) if self.model.spring_count and lead_in > 0 else 0
        playhead = _Playhead(self, animation, max(1, min(rows or self._rows(), max(total, -start))))
        poses = playhead.poses
        steps = array("d", [1 / fps]) * poses.capacity
        for frames in (range(start, 0), range(total)):
            for first in frames[:: poses.capacity]:
                steps[0] = 0 if first == start else 1 / fps
                times = frame_times(first, min(poses.capacity, frames.stop - first), fps, duration, loop)
                playhead.advance(times, steps, seek)
                poses.first_frame = first
                if first >= 0:
                    yield poses

    def at(self, animation: str | None, times: Sequence[float]) -> Iterator[Poses]:
        """Yields the poses at `times`, in batches. Each batch overwrites the one before.

        `times` are finite seconds, ascending; physics steps from each to the next.
        """
        for playhead in self._visit(animation, times):
            yield playhead.poses

    def faults(self, animation: str | None, times: Sequence[float]) -> Iterator[tuple[float, int]]:
        """Each of `times`, with its bone, at which the official runtimes would make NaN or overflow."""
        for playhead in self._visit(animation, times):
            for row in range(playhead.poses.count):
                if (bone := playhead.bench.unsound_bone(row)) >= 0:
                    yield times[playhead.poses.first_frame + row], bone

    def _visit(self, animation: str | None, times: Sequence[float]) -> Iterator["_Playhead"]:
        playhead = _Playhead(self, animation, max(1, min(self._rows(), len(times))))
        for first in range(0, len(times), playhead.poses.capacity):
            batch = array("d", times[first : first + playhead.poses.capacity])
            steps = array("d", [time - times[max(first + row - 1, 0)] for row, time in enumerate(batch)])
            playhead.advance(batch, steps)
            playhead.poses.first_frame = first
            yield playhead

    def _rows(self) -> int:
        model = self.model
        row_bytes = 8 * (len(model.setup) + 6 * len(model.bones) + 2 * model.vertex_count)
        return min(MOST_ROWS, BATCH_BYTES // row_bytes)


class _Playhead:
    """One instance moving through one animation."""

    def __init__(self, poser: Poser, animation: str | None, rows: int) -> None:
        self.poses = Poses(poser.model, rows)
        self.bench = Bench(poser.tables, poser.plan, self.poses)
        self._animation = poser.animation_index(animation)
        self._state = poser.resting_state(1)
        self._time = -1.0

    def advance(self, times: "array[float]", steps: "array[float]", seek: bool = False) -> None:
        self.bench.play(self._state, self._animation, times, steps, self._time, self.poses.count - 1, seek)
        self.poses.count, self._time = len(times), times[-1]
