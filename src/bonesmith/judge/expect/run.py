"""Holding each animation to what its motion spec expects of it."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from bonesmith.base.findings import Code, Place
from bonesmith.base.names import listed
from bonesmith.formats.meta import Expect, Joined, Planted, Range, Reach, Settle
from bonesmith.geometry.angles import shortest
from bonesmith.geometry.arrays import Floats, lengths
from bonesmith.judge.expect import codes
from bonesmith.judge.lint.causes import blame
from bonesmith.judge.lint.clip import Clip
from bonesmith.judge.lint.frames import Frames
from bonesmith.judge.lint.seams.gaps import gap_between
from bonesmith.judge.lint.sighting import Sighting, Skip, points_of
from bonesmith.judge.lint.timing import pops, springs

# The defaults of `within`, as shares of the figure's size.
_NEAR, _TOUCHING = 0.01, 0.005
_ROUNDING = 0.01  # degrees


def expectations_of(clip: Clip) -> Expect | None:
    meta = clip.rig.meta
    stated = meta.animations.get(clip.animation) if meta and clip.animation is not None else None
    return stated.expect if stated else None


def broken_expectations(clip: Clip) -> list[Sighting]:
    """Each points at its expectation. Raises `Refused` if the art is missing.

    An expectation that names what the skeleton no longer has is passed over.
    """
    expect = expectations_of(clip)
    if expect is None or clip.animation is None:
        return []
    judge, at = _Judge(clip), clip.rig.root / "animations" / clip.animation / "expect"
    with np.errstate(all="ignore"):
        found = list(judge.loops(at / "loops")) if expect.loops else []
        for index, planted in enumerate(expect.planted):
            found += judge.planted(planted, at / "planted" / index)
        for index, joined in enumerate(expect.joined):
            found += judge.joined(joined, at / "joined" / index)
        for index, reach in enumerate(expect.reaches):
            found += judge.reaches(reach, at / "reaches" / index)
        for index, limits in enumerate(expect.ranges):
            found += judge.ranges(limits, at / "ranges" / index)
        for index, settle in enumerate(expect.settles):
            found += judge.settles(settle, at / "settles" / index)
    return found


class _Judge:
    def __init__(self, clip: Clip) -> None:
        self._clip, self._model = clip, clip.model
        self._bones = {each.name: index for index, each in enumerate(clip.model.bones)}
        self._slots = {each.name: index for index, each in enumerate(clip.model.slots)}
        # A rig with no art has no size, and its bones are measured in plain units.
        self._size = clip.size or 100.0

    def loops(self, at: Place) -> Iterator[Sighting]:
        try:
            for seen in pops.look(Clip(self._clip.rig, self._clip.animation, loop=True)):
                yield replace(seen, code=codes.EXPECT_LOOPS, at=at, fix=seen.fix.partition(". If it")[0])
        except Skip:
            return

    def planted(self, planted: Planted, at: Place) -> Iterator[Sighting]:
        if (bone := self._bones.get(planted.bone)) is None:
            return
        clip = self._clip
        end = clip.duration if planted.end is None else planted.end
        end += clip.duration * (end < planted.start)
        times = np.linspace(planted.start, end, 2 + round((end - planted.start) * clip.fps))
        phases = np.where(times > clip.duration + 1e-6, times - clip.duration, times)

        def slips(places: Floats) -> Floats:
            return np.asarray(places - places[0] + np.outer(times - times[0], (planted.speed, 0)))

        def worst(frames: Frames) -> float:
            return float(lengths(slips(_sampled(frames.origins[:, bone], frames.times, phases))).max())

        places = self._points(bone, phases, 0)
        step = int(np.nan_to_num(lengths(slips(places))).argmax())
        dx, dy = slips(places)[step].tolist()
        within = planted.within or _NEAR * self._size
        if (slip := float(np.hypot(dx, dy))) > within:
            time = float(phases[step])
            cause = blame(clip, [bone], [], time, worst)
            what = (
                f'bone "{planted.bone}" is expected to stay planted from t={planted.start:g}, but has moved '
                f"({dx:+.4g}, {dy:+.4g}) against the ground; it is led by {cause.label}"
            )
            pace = float(places[0, 0] - places[-1, 0]) / max(end - planted.start, 1e-9)
            # Where it would be on a ground that kept its own pace.
            paced = places - places[0] + np.outer(times - times[0], (pace, 0))
            if lengths(paced).max() <= within:
                fix = f"as keyed, it matches a `speed` of {pace:.4g}: give that, or change how far it travels"
            elif (lifted := paced[:, 1] > within).any():
                fix = (
                    f"it is off the ground by {phases[lifted.argmax()]:.3g} s. If that is a step, give each "
                    "stance its own `from` and `to`, in beats if there is a `bpm`: `repeat` does not repeat "
                    "them. If not, hold it with an IK target that the leg can reach"
                )
            else:
                fix = f"hold it with an IK target, on linear keys; its mean `speed` is {pace:.4g}"
            yield self._sighting(
                codes.EXPECT_PLANTED, time, cause.bone, what, at, fix, slip, within, places[[0, step]]
            )

    def joined(self, joined: Joined, at: Place) -> Iterator[Sighting]:
        clip, within = self._clip, joined.within or _TOUCHING * self._size
        for names in pairwise(joined.slots):
            if not (clip.size and set(names) <= self._slots.keys()):
                continue
            gaps = np.nan_to_num(gap_between(clip, *map(self._slots.__getitem__, names)))
            if (gap := float(gaps.max())) > within:
                bone = self._model.bones[self._model.slots[self._slots[names[1]]].bone].name
                what = f"slots {listed(names)} are expected to stay joined, but are {gap:.4g} units apart"
                fix = f'move bone "{bone}" less against the other, or let the art overlap further'
                time = float(clip.played.times[gaps.argmax()])
                seen = self._sighting(
                    codes.EXPECT_JOINED, time, bone, what, at, fix, gap, within, np.empty(0)
                )
                yield replace(seen, slots=names)

    def reaches(self, reach: Reach, at: Place) -> Iterator[Sighting]:
        if (bone := self._bones.get(reach.bone)) is None:
            return
        place = self._points(bone, np.array([reach.t]), self._model.bones[bone].length * reach.tip)[0]
        dx, dy = np.subtract(reach.point, place).tolist()
        within = reach.within or _NEAR * self._size
        if (miss := float(np.hypot(dx, dy))) > within:
            what = (
                f'{"the tip of " * reach.tip}bone "{reach.bone}" is expected at ({reach.point[0]:g}, '
                f"{reach.point[1]:g}), but is at ({place[0]:.5g}, {place[1]:.5g})"
            )
            fix = f"move it by ({dx:+.4g}, {dy:+.4g}) in the world at that time"
            marks = np.array([place, reach.point])
            yield self._sighting(
                codes.EXPECT_REACHES, reach.t, reach.bone, what, at, fix, miss, within, marks
            )

    def ranges(self, limits: Range, at: Place) -> Iterator[Sighting]:
        if (bone := self._bones.get(limits.bone)) is None:
            return
        clip = self._clip
        frames = clip.played if self._model.spring_count else clip.keyed
        turns = np.unwrap(self._turns(frames, bone), period=360)
        for limit, sign, word in ((limits.min, -1, "least"), (limits.max, 1, "most")):
            frame = int(np.nan_to_num(turns * sign, nan=-np.inf).argmax())
            if limit is not None and (turns[frame] - limit) * sign > _ROUNDING:
                turn, time = float(turns[frame]), float(frames.times[frame])
                cause = blame(clip, [bone], [], time, partial(self._turn, bone, frame))
                what = (
                    f'bone "{limits.bone}" is expected to turn at {word} {limit:g} degrees, but turns '
                    f"{turn:.1f}; it is led by {cause.label}"
                )
                fix, marks = (
                    f"turn it {abs(turn - limit):.1f} degrees less there",
                    frames.origins[frame, bone],
                )
                seen = self._sighting(codes.EXPECT_RANGES, time, cause.bone, what, at, fix, turn, 0, marks)
                yield replace(seen, required=f"at {word} {limit:g}")

    def settles(self, settle: Settle, at: Place) -> Iterator[Sighting]:
        clip = self._clip
        for swing in springs.swings(clip, settle.after):
            is_named = self._model.constraints[swing.constraint].name == settle.physics
            if is_named and swing.width > springs.STILL * self._size:
                yield replace(springs.sighting(clip, swing, settle.after), code=codes.EXPECT_SETTLES, at=at)

    def _turns(self, frames: Frames, bone: int) -> Floats:
        """[frame]: degrees from the setup pose, the short way round."""
        return shortest(_angles(frames, bone) - _angles(self._clip.rig.setup, bone))

    def _turn(self, bone: int, frame: int, frames: Frames) -> float:
        return abs(float(self._turns(frames, bone)[frame]))

    def _points(self, bone: int, times: Floats, along: float) -> Floats:
        """[time, 2] of a point on a bone: exactly as keyed, plus what physics adds near then."""
        clip, order = self._clip, np.argsort(times)
        exact = np.empty((len(times), 2))
        exact[order] = [
            (x + a * along, y + c * along)
            for poses in clip.rig.keyed.at(clip.animation, times[order].tolist())
            for a, _, c, _, x, y in (poses.bone(row, bone) for row in range(poses.count))
        ]
        sprung = clip.played.world[:, bone] - clip.keyed.world[: len(clip.played), bone]
        sprung *= bool(self._model.spring_count)
        return exact + _sampled(sprung[:, 4:] + sprung[:, :2] * along, clip.played.times, times)

    def _sighting(
        self,
        code: Code,
        time: float,
        bone: str,
        what: str,
        at: Place,
        fix: str,
        found: float,
        within: float,
        marks: Floats,
    ) -> Sighting:
        clip = self._clip
        return Sighting(
            code=code,
            animation=clip.animation,
            time=time,
            frame=round(time * clip.fps),
            slots=(),
            bone=bone,
            message=f"{clip.when(time)}: {what}",
            at=at,
            fix=fix,
            found=round(found, 2),
            required=f"at most {within:.4g}",
            marks=points_of(marks),
        )


def _sampled(points: Floats, known: Floats, times: Floats) -> Floats:
    return np.column_stack([np.interp(times, known, axis) for axis in points.T])


def _angles(frames: Frames, bone: int) -> Floats:
    """[frame]: degrees from its parent's x axis."""
    world = frames.world[:, bone]
    ends = frames.in_parent(bone, np.stack([world[:, 4:], world[:, 4:] + world[:, :2]], axis=1))
    x, y = (ends[:, 1] - ends[:, 0]).T
    return np.asarray(np.degrees(np.arctan2(y, x)))
