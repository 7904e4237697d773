"""Whether a rig fits a sprite: what it covers, and what is wrong with its skeleton."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from bonesmith.author.sprite import codes
from bonesmith.author.sprite.ground import ground_line
from bonesmith.base.findings import Finding, Place
from bonesmith.base.names import listed, nearest
from bonesmith.formats.sprites.parts import UPPER_OF, Part, PartRig, Role
from bonesmith.formats.sprites.sprite import Sprite

Mask = NDArray[np.bool_]
_ROLES = [role.prefix for role in Role if role]


class Coverage(Struct, frozen=True):
    """Counts of pixels. `roots` counts rigid parts with no parent; a flat rig's `depth` is 1."""

    opaque: int
    covered: int
    first_uncovered_row: int | None
    roots: int
    depth: int

    @property
    def uncovered(self) -> int:
        return self.opaque - self.covered


def coverage(sprite: Sprite, rig: PartRig) -> Coverage:
    missed = uncovered(sprite, rig)
    opaque, rows = int(sprite.opaque.sum()), np.flatnonzero(missed.any(1))
    roots = {_rigid(part) for part in rig.parts} - {_rigid(part) for part in _children(rig)}
    first = int(rows[0]) if rows.size else None
    return Coverage(opaque, opaque - int(missed.sum()), first, len(roots), _depth(rig))


def uncovered(sprite: Sprite, rig: PartRig) -> Mask:
    """The opaque pixels that are in no box."""
    missed = sprite.opaque.copy()
    for part in rig.parts:
        missed[area(part)] = False
    return missed


def area(part: Part) -> tuple[slice, slice]:
    """The box as an index into a sprite's pixels. It may reach past any edge."""
    rows, columns = (slice(max(0, first), max(0, last + 1)) for first, last in (part.y, part.x))
    return rows, columns


def owners(sprite: Sprite, rig: PartRig) -> NDArray[np.int16]:
    """The index of the part that owns each pixel; -1 where it is clear or in no box.

    Of the boxes that hold a pixel, the highest `z` owns it; then the smallest box; then the last.
    """

    def claim(index: int) -> tuple[int, int]:
        part = rig.parts[index]
        return part.z, -(part.x[1] - part.x[0] + 1) * (part.y[1] - part.y[0] + 1)

    owner = np.full(sprite.pixels.shape, -1, np.int16)
    for index in sorted(range(len(rig.parts)), key=claim):
        owner[area(rig.parts[index])] = index
    owner[~sprite.opaque] = -1
    return owner


def rig_findings(sprite: Sprite, rig: PartRig) -> list[Finding]:
    """Failures for lost pixels and loose shins; warnings for what is likely a slip."""
    findings = [*_uncovered(sprite, rig), *_loose_limbs(rig), *_flat(rig), *_still(rig), *_empty(sprite, rig)]
    return [*findings, *_ground_line(sprite, rig)]


def _ground_line(sprite: Sprite, rig: PartRig) -> Iterator[Finding]:
    if line := ground_line(owners(sprite, rig), rig):
        y, x0, x1 = line
        message = f"the line that joins the feet, x={x0},{x1} in row {y}, is left out of every pose"
        fix = "to have the still sprite match, replace those pixels with `.`"
        yield codes.SPRITE_GROUND_LINE.note(message, _at(rig), fix=fix, found=x1 - x0 + 1)


def _at(rig: PartRig, part: Part | None = None) -> Place:
    return Place(rig.file, line=part.line if part else None)


def _rigid(part: Part) -> tuple[Role | str, tuple[int, int]]:
    """The same for boxes that move as one."""
    return part.role or part.name, part.pivot


def _parent(rig: PartRig, part: Part) -> Part | None:
    """None for a root, and for a box that names another box of its own rigid part."""
    parent = next((each for each in rig.parts if each.name == part.parent), None)
    return None if parent is None or _rigid(parent) == _rigid(part) else parent


def _children(rig: PartRig) -> list[Part]:
    return [part for part in rig.parts if _parent(rig, part)]


def _depth(rig: PartRig) -> int:
    named = {part.name: part for part in reversed(rig.parts)}

    def depth(part: Part) -> int:
        levels = 1
        while part.parent is not None:
            parent = named[part.parent]
            levels, part = levels + (_rigid(parent) != _rigid(part)), parent
        return levels

    return max(map(depth, rig.parts), default=0)


def _uncovered(sprite: Sprite, rig: PartRig) -> Iterator[Finding]:
    """One finding for each box that is the nearest to a lost pixel. All their fixes leave none lost."""
    ys, xs = np.nonzero(uncovered(sprite, rig))
    if not ys.size or not rig.parts:
        return
    closest, least = np.zeros(ys.size, int), np.full(ys.size, np.iinfo(np.int64).max)
    for index, part in enumerate(rig.parts):
        distance = np.abs(xs - xs.clip(*part.x)) + np.abs(ys - ys.clip(*part.y))
        closest[distance < least] = index
        least = np.minimum(least, distance)
    for index in dict.fromkeys(closest.tolist()):
        part, columns, rows = rig.parts[index], xs[closest == index], ys[closest == index]
        x0, x1, y0, y1 = int(columns.min()), int(columns.max()), int(rows.min()), int(rows.max())
        what = "1 opaque pixel is" if rows.size == 1 else f"{rows.size} opaque pixels are"
        message = f"{what} in no box, and would vanish when posed: from row {y0}, in x={x0},{x1} y={y0},{y1}"
        wider = f"x={min(x0, part.x[0])},{max(x1, part.x[1])} y={min(y0, part.y[0])},{max(y1, part.y[1])}"
        fix = f'widen "{part.name}" to {wider}, or add a box with its role and pivot'
        yield codes.SPRITE_UNCOVERED.fail(message, _at(rig, part), fix=fix, found=rows.size, required=0)


def _loose_limbs(rig: PartRig) -> Iterator[Finding]:
    joined = {
        _rigid(part)
        for part in rig.parts
        if (parent := _parent(rig, part)) and parent.role == UPPER_OF.get(part.role)
    }
    for part in rig.parts:
        if (role := UPPER_OF.get(part.role)) is None or _rigid(part) in joined:
            continue
        upper = next((each.name for each in rig.parts if each.role == role), None)
        joint = "knee" if role in (Role.LEG_BACK, Role.LEG_FRONT) else "elbow"
        message = f'"{part.name}" is not the child of {role.prefix}, so it comes away at the {joint}'
        fix = f"write parent={upper or role.prefix}, with the pivot on the {joint}"
        if upper is None:
            fix = f"add a part {role.prefix} and {fix}; or rename this one {role.prefix}"
        yield codes.SPRITE_LOWER_LIMB.fail(
            message, _at(rig, part), fix=fix, found=part.parent, required=upper or role.prefix
        )


def _flat(rig: PartRig) -> Iterator[Finding]:
    if len({_rigid(part) for part in rig.parts}) > 1 and not _children(rig):
        torso = next((part.name for part in rig.parts if part.role == Role.TORSO), "torso")
        message = "the rig is flat (depth 1), so a recoil or a death pulls it apart"
        fix = f"write parent={torso} on the head and arms; leave the torso and the legs as roots"
        yield codes.SPRITE_RIG_FLAT.warn(message, _at(rig), fix=fix, found=1, required="a depth of 2 or more")


def _still(rig: PartRig) -> Iterator[Finding]:
    roles = {part.role.prefix for part in rig.parts}
    if roles == {Role.CARRIED.prefix}:
        fix = f"start names with {listed(_ROLES[:6])}"
        yield codes.SPRITE_RIG_STILL.warn("no part has a role, so no limb moves", _at(rig), fix=fix)
        return
    for part in rig.parts:
        if not part.role and (meant := _meant(part.name)) and meant not in roles:
            message = f'"{part.name}" has no role, so it is carried and never moved'
            fix = f"if it is the {meant}, start its name with that"
            yield codes.SPRITE_RIG_STILL.warn(message, _at(rig, part), fix=fix, found=part.name)


@cache
def _meant(name: str) -> str | None:
    """The limb that a name such as `front_leg` or `leg-back` was probably meant to be."""
    words = sorted(name.lower().replace("-", "_").split("_"))
    reordered = next((role for role in _ROLES if sorted(role.split("_")) == words), None)
    return reordered or (nearest(name, _ROLES) if name.lower().startswith(("arm_", "leg_")) else None)


def _empty(sprite: Sprite, rig: PartRig) -> Iterator[Finding]:
    opaque, extent = sprite.opaque, sprite.extent()
    for part in rig.parts:
        if extent and not opaque[area(part)].any():
            fix = "move it into the drawing, which is x={},{} y={},{}, or remove it".format(*extent)
            message = f'the box of "{part.name}" holds no opaque pixel'
            yield codes.SPRITE_PART_EMPTY.warn(message, _at(rig, part), fix=fix)
