"""M08: a bone that jumps within a frame or two, far faster than it moves before and after."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bonesmith.geometry.arrays import Floats, lengths
from bonesmith.judge.lint.causes import blame, drivers
from bonesmith.judge.lint.clip import Clip
from bonesmith.judge.lint.codes import M08_JOINT_SNAPS
from bonesmith.judge.lint.frames import Frames
from bonesmith.judge.lint.sighting import Sighting, Skip, points_of, slots_named, units

# In one frame: degrees about the joint, and the share of the figure's size that the art covers.
_TURNS, _MOVES, _SEEN = 20.0, 0.04, 0.012
# It is so many times as fast as in the frames on either side, of which so many are read.
# A turn of twice the least needs only half the contrast.
_TIMES, _CALM = 4.0, 3
# Half of that is enough if it is so many times as fast as the bone usually goes.
_OUT_OF_CALM = 20
# Frames that a jump out and back may take: a stray key at 30 frames a second, or a little more.
_LONGEST = 7
_MOST = 3


class Snap(NamedTuple):
    """From frame `start` to `stop`, a bone's art goes `reach` units and `turn` degrees at the most."""

    bone: int
    start: int
    peak: int
    stop: int
    reach: float
    turn: float
    returns: bool


class _Joint:
    """A bone against its parent: its axes' angles in degrees, and its origin and art in world units."""

    def __init__(self, frames: Frames, bone: int, radius: float) -> None:
        world = frames.world[:, bone]
        origin = world[:, 4:]
        local = frames.in_parent(bone, np.stack([origin, origin + world[:, :2], origin + world[:, 2:4]], 1))
        parent = frames.model.bones[bone].parent
        scale = np.median(lengths(frames.world[:, parent, :2])) if parent >= 0 else 1.0
        axes = local[:, 1:] - local[:, :1]
        self.origin: Floats = local[:, 0] * scale
        self.angles: Floats = np.degrees(np.unwrap(np.arctan2(axes[..., 1], axes[..., 0]), axis=0))
        self.is_mirrored = world[:, 0] * world[:, 3] < world[:, 1] * world[:, 2]
        self.radius = radius

    def apart(self, first: int | slice, second: int | slice) -> tuple[Floats, Floats]:
        """Degrees, and units at the origin."""
        turn = np.abs(self.angles[second] - self.angles[first]).max(axis=-1)
        return turn, lengths(self.origin[second] - self.origin[first])

    def reach(self, first: int | slice, second: int | slice) -> Floats:
        turn, move = self.apart(first, second)
        return np.asarray(move + 2 * self.radius * np.sin(np.radians(np.minimum(turn, 180)) / 2))


def look(clip: Clip) -> Iterator[Sighting]:
    frames = clip.keyed
    if len(frames) < 2 * _CALM:
        raise Skip("it is too short")
    carried = _carried(clip)
    if clip.is_stepped:
        raise Skip("it is stepped from pose to pose")
    snaps = []
    for bone, (radius, slots) in carried.items():
        found = [
            each for each in _snaps(clip, _Joint(frames, bone, radius), bone) if _is_seen(frames, each, slots)
        ]
        snaps += sorted(found, key=lambda each: -each.reach)[:1]
    told: list[Snap] = []
    for snap in sorted(snaps, key=lambda each: -each.reach):
        if len(told) < _MOST and not any(_share_a_cause(clip, snap, each) for each in told):
            told.append(snap)
            yield _sighting(clip, snap, *carried[snap.bone])


def _carried(clip: Clip) -> dict[int, tuple[float, list[int]]]:
    """For each bone that moves art, or whose children do: how far that art reaches, and its slots."""
    frames, found = clip.keyed, dict[int, tuple[float, list[int]]]()
    for slot, attachment, rows in frames.shown():
        surface = clip.rig.surface(slot, attachment)
        bones, weights = surface.pulls
        middles = frames.points(slot, attachment)[rows[0]][surface.triangles]
        for column, leader in enumerate(bones.tolist()):
            points = middles[weights[:, column] >= min(0.3, weights[:, column].max())].reshape(-1, 2)
            pull = min(1.0, 2 * float(weights[:, column].max(initial=0)))
            for bone in clip.rig.lineage(leader):
                radius, slots = found.get(bone, (0.0, []))
                far = pull * float(lengths(points - frames.origins[rows[0], bone]).max(initial=0))
                found[bone] = max(radius, far), [*slots, slot] if slot not in slots else slots
    return found


def _snaps(clip: Clip, joint: _Joint, bone: int) -> Iterator[Snap]:
    turns, moves = joint.apart(slice(None, -1), slice(1, None))
    speeds = np.nan_to_num(joint.reach(slice(None, -1), slice(1, None)))
    is_calm = speeds > _OUT_OF_CALM * np.quantile(speeds, 0.8)
    excess = np.maximum(turns / _TURNS, moves / (_MOVES * clip.size))
    is_fast = (excess > np.where(is_calm, 0.5, 1)) & (speeds > _SEEN * clip.size)
    if not clip.loop:
        is_fast[0] = False  # An action may start with a cut.
    around = np.pad(speeds, _CALM, "wrap" if clip.loop else "constant")
    for start in np.flatnonzero(is_fast).tolist():
        for stop in range(start + 1, min(start + _LONGEST, len(speeds)) + 1):
            # The step on either side may be the part of the jump that fell between two frames.
            calm = np.concatenate(
                [around[start : start + _CALM - 1], around[stop + _CALM + 1 : stop + 2 * _CALM]]
            )
            times = _TIMES if turns[start:stop].max() < 2 * _TURNS else _TIMES / 2
            if not is_fast[stop - 1] or min(speeds[start], speeds[stop - 1]) < times * np.median(calm):
                continue
            first, last = max(start - 1, 0), min(stop + 1, len(speeds))
            reaches = joint.reach(first, slice(first, last + 1))
            peak, path = first + int(np.nan_to_num(reaches).argmax()), speeds[first:last].sum()
            returns = bool(joint.reach(first, last) < 0.25 * path)
            is_instant = stop == start + 1 and speeds[start] > 0.7 * path
            # A mirror that stays is a figure turning round.
            if joint.is_mirrored[first] == joint.is_mirrored[last] and (returns or is_instant):
                turn = float(joint.apart(first, peak)[0])
                yield Snap(
                    bone, start, peak if returns else stop, stop, float(reaches[peak - first]), turn, returns
                )
                break


def _is_seen(frames: Frames, snap: Snap, slots: list[int]) -> bool:
    """Not if its art is hidden or swapped just then, which is how a cut is made."""
    span = slice(max(snap.start - 1, 0), snap.stop + 2)
    attachments = frames.attachments[span][:, slots]
    is_kept = (attachments == attachments[0]).all(axis=0)
    is_shown = frames.solid[span][:, slots]
    return bool((is_shown.all(axis=0) & is_kept).sum() > 0.5 * is_shown.any(axis=0).sum())


def _share_a_cause(clip: Clip, one: Snap, other: Snap) -> bool:
    if one.start > other.stop + 1 or other.start > one.stop + 1:
        return False
    (bones, constraints), (others, their_constraints) = (
        drivers(clip.model, [each.bone]) for each in (one, other)
    )
    return one.bone in others or other.bone in bones or bool({*constraints} & {*their_constraints})


def _sighting(clip: Clip, snap: Snap, radius: float, slots: list[int]) -> Sighting:
    def jump(frames: Frames) -> float:
        joint = _Joint(frames, snap.bone, radius)
        span = slice(snap.start, snap.stop), slice(snap.start + 1, snap.stop + 1)
        return float(np.nan_to_num(joint.reach(*span)).sum())

    time = float(clip.keyed.times[snap.peak])
    cause = blame(clip, [snap.bone], [], time, jump)
    name = clip.model.bones[snap.bone].name
    names = [clip.model.slots[slot].name for slot in slots]
    frames = snap.stop - snap.start
    how = (
        f"turns {snap.turn:.0f} degrees"
        if snap.turn > _TURNS / 2
        else f"moves {units(snap.reach, clip.size)}"
    )
    span = f"{frames} frames" if frames > 1 else "one frame"
    fix = (
        "delete the key or bring it in line with its neighbours"
        if snap.returns
        else "ease into the key over more time"
    )
    if cause.label.startswith("ik "):
        fix = (
            "keep `bendPositive` the same throughout, or change it while the limb is "
            "straight; `softness` eases a pop"
        )
    return Sighting(
        code=M08_JOINT_SNAPS,
        animation=clip.animation,
        time=time,
        frame=snap.peak,
        slots=tuple(names),
        bone=cause.bone,
        bones=(name,),
        message=(
            f'{clip.when(time)}: bone "{name}" {how}{" and back" * snap.returns} in '
            f"{span} at {clip.fps:.0f} fps, "
            f"with {slots_named(names)}; the cause is {cause.label}"
        ),
        at=cause.at,
        fix=fix,
        found=round(snap.reach, 2),
        marks=points_of(clip.keyed.origins[snap.peak, snap.bone]),
    )
