"""Parts that come off, and seams that open."""

import copy
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import ndimage

from bonesmith.engine.pose.poses import Poses
from faults.subject import PIXELS, Fault, Subject, bump

_LIMB = re.compile(r"head|arm|hand|fist|bracer|leg|shin|thigh|foot|tail|jaw")


def _limbs(rig: Subject, poses: Poses) -> Iterator[tuple[str, list[int], Any]]:
    """Bones with rigid art, each with all the slots that it carries and the way out from the body."""
    model = rig.model
    whole = np.argwhere(rig.picture(poses)[..., 3] > 127).mean(axis=0)
    for bone in rig.shuffled(filter(_LIMB.search, rig.free)):
        own = [poses.attachments[slot] for slot in rig.slots_on({bone}) if poses.pictures[slot] >= 0]
        slots = rig.slots_on(rig.below(bone))
        if own and all(model.attachments[each].first_span < 0 for each in own):
            paint = np.argwhere(rig.picture(poses, slots)[..., 3] > 127)
            if len(paint) > (0.04 * PIXELS) ** 2:
                down, right = paint.mean(axis=0) - whole
                yield bone, slots, np.array([right, -down]) / np.hypot(right, down)


def _gap(rig: Subject, poses: Poses, slots: list[int], like: Poses) -> float:
    """Between those slots and all the others, as a share of the figure's size."""
    part = rig.picture(poses, slots, like)[..., 3] > 127
    rest = rig.picture(poses, set(range(len(rig.model.slots))) - set(slots), like)[..., 3] > 127
    return float(ndimage.distance_transform_edt(~rest)[part].min(initial=PIXELS)) / PIXELS


def _is_attached(rig: Subject, animation: str, slots: list[int]) -> bool:
    """At setup and through the cycle. A hand that floats by design cannot come off."""
    times = np.linspace(0, rig.poser.duration(animation), 5)[1:]
    poses = [rig.pose(None, 0), *(rig.pose(animation, time) for time in times)]
    return all(_gap(rig, each, slots, each) < 0.005 for each in poses)


def detached_at_setup(rig: Subject, animation: str) -> Iterator[Fault]:
    poses = rig.pose(None, 0)
    for bone, slots, way in _limbs(rig, poses):
        data = copy.deepcopy(rig.data)
        stated = data["bones"][rig.bones[bone]]
        x, y = rig.in_parent(poses, bone, way * rig.random.uniform(0.15, 0.4) * rig.size)
        stated |= {"x": stated.get("x", 0) + x, "y": stated.get("y", 0) + y}
        if _is_attached(rig, animation, slots) and _gap(rig, rig.pose(None, 0, data), slots, poses) > 0.04:
            yield Fault("M01", f"{bone} moved at setup", data, animation, rig.names(bone))


def _pulled(rig: Subject, animation: str, code: str, low: float, high: float) -> Iterator[Fault]:
    """Pulls a part out, mid-cycle, until the gap between it and the rest is within the bounds."""
    duration = rig.poser.duration(animation)
    time = round(duration * rig.random.uniform(0.35, 0.65) * 60) / 60
    poses, ease = rig.pose(animation, time), bump(time, 0.33 * duration)
    for bone, slots, way in _limbs(rig, poses):
        near, far = 0.0, 0.5
        for _ in range(6 if _is_attached(rig, animation, slots) else 0):
            move = rig.in_parent(poses, bone, way * (near + far) / 2 * rig.size)
            data = rig.with_offset(animation, bone, "translate", lambda at, move=move: move * ease(at))
            gap = _gap(rig, rig.pose(animation, time, data), slots, poses)
            if low <= gap <= high:
                yield Fault(code, f"{bone} pulled {gap:.1%} clear", data, animation, rig.names(bone))
                break
            near, far = ((near + far) / 2, far) if gap < low else (near, (near + far) / 2)


def detached_in_motion(rig: Subject, animation: str) -> Iterator[Fault]:
    return _pulled(rig, animation, "M01", 0.05, 0.2)


def seam_opened(rig: Subject, animation: str) -> Iterator[Fault]:
    """The part may clear its own joint by more than it clears the rest, so M01 is a right answer too."""
    return _pulled(rig, animation, "M02|M01", 0.008, 0.018)
