"""How well a compiled animation follows its source. Points are complex, x + iy, in world units."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from bonesmith.author.animate.figure import Figure, Leg
from bonesmith.author.mocap.mapping import OWN_AXIS, PoseMap, setup_aim
from bonesmith.author.mocap.solve.result import Retargeted
from bonesmith.author.mocap.solve.signals import shake
from bonesmith.engine.pose.poser import Poser
from bonesmith.engine.take import Take
from bonesmith.formats.poses.clip import Clip
from bonesmith.geometry.arrays import Points
from bonesmith.judge.lint.frames import Frames
from bonesmith.judge.lint.rig import Rig

# In legs. A ratio to less than this would compare noise with noise.
_LEAST_MOVE = 0.05
_LEAST_JITTER = 1e-4
# A segment that is shorter than this share of its full length shows no reliable direction.
_FORESHORTENED = 0.5
_OUTLINE = np.exp(1j * np.radians(np.arange(0, 360, 3)))


class Measures(Struct, frozen=True):
    """None is what the clip does not show.

    `floor` is a planted sole's greatest distance from the floor, and `slide` the most that its lowest point
    moves in a frame, both in legs. `lift`, `travel` and `jitter` are ratios to the source's. In degrees:
    `key_error` is the furthest that a bone is from where it was aimed, `angle_error` the mean between a
    bone and the person's own segment, and `loop_gap` the most between the first and last poses.

    Jitter is the joints' mean second difference. A longer arm moves its hand further for the same turn, so
    `jitter` gives the person the rig's bone lengths; `plain_jitter` matches only the legs'.
    """

    floor: float | None
    slide: float | None
    lift: float | None
    travel: float | None
    jitter: float | None
    plain_jitter: float | None
    key_error: float | None
    angle_error: float | None
    loop_gap: float | None


class _Link(NamedTuple):
    """The paths of a bone's `end`, of the person's `joint`, and of that joint with the rig's bone lengths.

    `misses` are the degrees between the bone and its segment, in the frames in which that can be seen.
    """

    end: Points
    joint: Points
    rebuilt: Points
    misses: NDArray[np.float64]


def frames_of(poser: Poser, name: str, made: Retargeted) -> Frames:
    """The animation at the solver's times."""
    count = len(made.times)
    return Frames(poser, Take(name, (count - 1) / made.times[-1] if count > 1 else 1.0, count))


def joint_path(clip: Clip, joint: str) -> Points:
    return np.asarray(clip.joint(joint) @ (1, 1j))


def bone_path(frames: Frames, bone: int) -> Points:
    return np.asarray(frames.origins[:, bone] @ (1, 1j))


def measure(rig: Rig, frames: Frames, figure: Figure, mapping: PoseMap, made: Retargeted) -> Measures:
    names = [each.name for each in rig.model.bones]
    aims = {
        bone: _carried(rig, frames, names.index(bone), np.array([setup_aim(rig, chain, bone)]))[:, 0]
        for chain in mapping.chains
        for bone in chain.bones
    }
    links = list(_links(rig, frames, mapping, aims, made))
    misses = [each.misses for each in links]
    strays = [
        _between(aims[bone], np.exp(1j * np.radians(each)))
        for bone, each in made.angles.items()
        if bone in aims
    ]
    jitter, least = sum(shake(each.end) for each in links), _LEAST_JITTER * made.leg
    feet = [
        (leg, made.contacts[names[leg.bones[2]]])
        for leg in figure.legs
        if names[leg.bones[2]] in made.contacts
    ]
    treads = [_tread(rig, frames, leg, planted, made) for leg, planted in feet]
    # A bone that carries no art may well look at a target that the figure walks away from.
    seen = {bone for slot, attachment, _ in frames.shown() for bone in rig.model.bones_of(slot, attachment)}
    axes = frames.world[:, sorted(seen | {names.index(each) for each in aims}), :2] @ (1, 1j)
    return Measures(
        floor=_most([each[0] for each in treads]),
        slide=_most([each[1] for each in treads]),
        lift=_lift(frames, feet, mapping, made),
        travel=_travel(frames, figure, mapping, made),
        jitter=_ratio(jitter, sum(shake(each.rebuilt) for each in links), least),
        plain_jitter=_ratio(jitter, sum(shake(each.joint) for each in links), least),
        key_error=_most(strays),
        angle_error=round(float(np.concatenate(misses).mean()), 2) if any(map(len, misses)) else None,
        loop_gap=_most([_between(axes[0], axes[-1])]) if made.source.loop else None,
    )


def _links(
    rig: Rig, frames: Frames, mapping: PoseMap, aims: dict[str, Points], made: Retargeted
) -> Iterator[_Link]:
    names, source = [each.name for each in rig.model.bones], made.source
    hips, trunk = joint_path(source, "mid_hip"), 1.0
    for chain in (each for each in mapping.chains if not each.relative):
        rebuilt = joint_path(source, chain.joints[0])
        if chain.joints[0].endswith("shoulder") and np.isfinite(hips).all():
            rebuilt = hips + (rebuilt - hips) * trunk
        for bone, ends in zip(chain.bones, pairwise(chain.joints), strict=True):
            index, (start, end) = names.index(bone), (joint_path(source, each) for each in ends)
            if not (full := float(np.percentile(np.abs(end - start), 95))) > 0:
                break
            length = rig.model.bones[index].length if chain.aim.get(bone, OWN_AXIS) == OWN_AXIS else 1
            scale = abs(setup_aim(rig, chain, bone)) * length / full
            trunk = scale if ends[0] == "mid_hip" else trunk
            rebuilt = rebuilt + (end - start) * scale
            misses = _between(aims[bone], end - start)[np.abs(end - start) > _FORESHORTENED * full]
            yield _Link(bone_path(frames, index) + aims[bone] * length + _unslid(made), end, rebuilt, misses)


def _unslid(made: Retargeted) -> Points:
    """What puts an animation that is in place back on its travels."""
    return np.asarray(-made.ground + 0j)


def _carried(rig: Rig, frames: Frames, bone: int, vectors: Points) -> Points:
    """[frame, vector]: world vectors of the setup pose, as the bone has turned and scaled them."""
    x, y = np.linalg.pinv(rig.setup.world[0, bone, :4].reshape(2, 2).T) @ np.array(
        [vectors.real, vectors.imag]
    )
    world = frames.world[:, bone]
    return np.asarray(np.outer(world[:, :2] @ (1, 1j), x) + np.outer(world[:, 2:4] @ (1, 1j), y))


def _tread(
    rig: Rig, frames: Frames, leg: Leg, planted: NDArray[np.bool_], made: Retargeted
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """A planted sole's distances from the floor, and the moves of the point that it stands on, in legs."""
    outline = leg.sole[np.unique((leg.sole[:, None] * _OUTLINE).imag.argmin(axis=0))]
    ankle = bone_path(frames, leg.bones[2]) + _unslid(made)
    sole = ankle[:, None] + _carried(rig, frames, leg.bones[2], outline)
    heights = sole.imag.min(axis=1) - leg.floor
    lowest = (sole.imag[1:] + sole.imag[:-1]).argmin(axis=1)
    moves = np.diff(sole.real, axis=0)[np.arange(len(lowest)), lowest]
    return np.abs(heights[planted]) / made.leg, np.abs(moves[planted[1:] & planted[:-1]]) / made.leg


def _lift(
    frames: Frames, feet: list[tuple[Leg, NDArray[np.bool_]]], mapping: PoseMap, made: Retargeted
) -> float | None:
    """Over all steps: each ankle's rise above the line from where it leaves the floor to where it lands."""
    segments, ours, theirs = mapping.segments(), 0.0, 0.0
    for leg, planted in feet:
        if (segment := segments.get(frames.model.bones[leg.bones[1]].name)) is None:
            continue
        heights = bone_path(frames, leg.bones[2]).imag, joint_path(made.source, segment[1]).imag
        down = np.flatnonzero(planted)
        for gap in np.flatnonzero(np.diff(down) > 1):
            start, end = down[gap], down[gap + 1]
            rises = [
                float((each[start : end + 1] - np.linspace(each[start], each[end], end - start + 1)).max())
                for each in heights
            ]
            if max(rises) > _LEAST_MOVE * made.leg:
                ours, theirs = ours + rises[0], theirs + rises[1]
    return _ratio(ours, theirs, _LEAST_MOVE * made.leg)


def _travel(frames: Frames, figure: Figure, mapping: PoseMap, made: Retargeted) -> float | None:
    """The hips' span across and up, as one length."""
    if mapping.translate is None:
        return None
    names = [each.name for each in frames.model.bones]
    bones = [leg.bones[0] for leg in figure.legs] or [names.index(mapping.translate.bone)]
    paths = (
        np.mean([bone_path(frames, each) for each in bones], axis=0) + _unslid(made),
        joint_path(made.source, mapping.translate.joint),
    )
    ours, theirs = (float(np.hypot(np.ptp(each.real), np.ptp(each.imag))) for each in paths)
    return _ratio(ours, theirs, _LEAST_MOVE * made.leg)


def _between(one: Points, other: Points) -> NDArray[np.float64]:
    return np.asarray(np.abs(np.angle(one * np.conj(other), deg=True)))


def _ratio(ours: float, theirs: float, least: float) -> float | None:
    return round(ours / theirs, 3) if theirs > least else None


def _most(values: list[NDArray[np.float64]]) -> float | None:
    return max((round(float(each.max()), 4) for each in values if each.size), default=None)
