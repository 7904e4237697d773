"""The points that `measure` follows, and how the command line spells them."""

import math
from typing import NamedTuple

import numpy as np

from bonesmith.base.findings import Misuse
from bonesmith.base.names import suggest
from bonesmith.base.usage import misuse
from bonesmith.engine.arrays import world_transforms
from bonesmith.engine.layout import Kind
from bonesmith.engine.pose.poser import Poser, inactive_bone
from bonesmith.engine.pose.poses import Poses
from bonesmith.geometry.arrays import Floats

FORMS = "BONE, BONE:tip, BONE:X,Y in the bone's space, SLOT:center, or X,Y in the world"


class Point(NamedTuple):
    """`offset` in the space of `bone`, or of the world if that is -1; or else the middle of `slot`."""

    name: str
    bone: int = -1
    offset: tuple[float, float] = (0.0, 0.0)
    slot: int = -1


def parse_point(text: str, poser: Poser) -> Point:
    """A bone's real name means its origin, even if it holds a colon. Raises `Misuse`."""
    model = poser.model
    bones, slots = [each.name for each in model.bones], [each.name for each in model.slots]
    if text in bones:
        return Point(text, _active(bones.index(text), poser))
    if place := _pair(text):
        return Point(text, offset=place)
    owner, colon, part = text.rpartition(":")
    if not colon:
        owner = text
    elif part in ("center", "centre"):
        if owner not in slots:
            raise misuse(f'the rig has no slot "{owner}"', suggest(owner, slots, "slot"), found=text)
        return Point(text, slot=slots.index(owner))
    elif part != "tip" and not _pair(part):
        raise misuse(f'"{text}" is not a point', f"give {FORMS}", found=text)
    if owner not in bones:
        fix = f'for the slot, give "{owner}:center"' if owner in slots else suggest(owner, bones, "bone")
        raise misuse(f'the rig has no bone "{owner}"', fix, found=text)
    bone = _active(bones.index(owner), poser)
    return Point(text, bone, _pair(part) or (model.bones[bone].length, 0.0))


def places(point: Point, poses: Poses) -> Floats:
    """[row, 2] in the world. NaN while a slot shows nothing."""
    if point.slot >= 0:
        return np.array([_middle(poses, row, point.slot) for row in range(poses.count)])
    if point.bone < 0:
        return np.tile(point.offset, (poses.count, 1))
    world = world_transforms(poses)[:, point.bone]
    return np.asarray(world[:, 4:] + point.offset[0] * world[:, :2] + point.offset[1] * world[:, 2:4])


def _middle(poses: Poses, row: int, slot: int) -> Floats:
    shown = poses.attachments[row * len(poses.model.slots) + slot]
    vertices = np.array(poses.slot_vertices(row, slot) if shown >= 0 else []).reshape(-1, 2)
    if not len(vertices):
        return np.full(2, np.nan)
    # A point attachment's second vertex only gives its direction.
    return np.asarray(vertices[0] if poses.model.attachments[shown].kind == Kind.POINT else vertices.mean(0))


def _pair(text: str) -> tuple[float, float] | None:
    try:
        x, y = map(float, text.split(","))
    except ValueError:
        return None
    return (x, y) if math.isfinite(x + y) else None


def _active(bone: int, poser: Poser) -> int:
    if not poser.plan.active[bone]:
        raise Misuse(inactive_bone(poser.model, bone))
    return bone
