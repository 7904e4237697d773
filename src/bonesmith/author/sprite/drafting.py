"""A first rig from a sprite's silhouette: the regions of `anatomy`, each as a few boxes."""

import numpy as np
from numpy.typing import NDArray

from bonesmith.author.sprite import codes
from bonesmith.author.sprite.anatomy import Mask, regions
from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.formats.sprites.parts import UPPER_OF, Part, PartRig, Role
from bonesmith.formats.sprites.sprite import Sprite

Box = tuple[int, int, int, int]  # x0, x1, y0, y1, both ends included

_Z = {
    Role.ARM_BACK: 0,
    Role.LEG_BACK: 1,
    Role.LEG_BACK_LOWER: 1,
    Role.LEG_FRONT: 2,
    Role.LEG_FRONT_LOWER: 2,
    Role.TORSO: 3,
    Role.HEAD: 4,
    Role.ARM_FRONT: 5,
}
# The legs are roots: under the torso they would leave the ground whenever it leans.
_PARENT = {Role.HEAD: Role.TORSO, Role.ARM_BACK: Role.TORSO, Role.ARM_FRONT: Role.TORSO, **UPPER_OF}
# A draft is there to be edited, so a part stays short even if that leaves it a neighbour's pixel or two.
_MOST_BOXES = 6


def draft_rig(sprite: Sprite) -> PartRig:
    """Covers every opaque pixel. Raises `Refused` if there is none."""
    if (extent := sprite.extent()) is None:
        message = f'"{sprite.name}" has no opaque pixel to rig'
        raise Refused(codes.SPRITE_BLANK.fail(message, Place(), fix="draw the figure first"))
    left, right, top, bottom = extent
    found = regions(sprite.opaque[top : bottom + 1, left : right + 1])
    parts = []
    for region in found:
        role, (x, y) = region.role, region.pivot
        # A box may overlap a part in front of it, which keeps its own pixels.
        foreign = np.zeros_like(region.pixels)
        for other in found:
            if other is not region and _Z[other.role] <= _Z[role]:
                foreign |= other.pixels
        parent = _PARENT[role].prefix if role in _PARENT else None
        for number, (x0, x1, y0, y1) in enumerate(_boxes(region.pixels, foreign), 1):
            name = role.prefix if number == 1 else f"{role.prefix}_{number}"
            span = (x0 + left, x1 + left), (y0 + top, y1 + top)
            parts.append(Part(name, *span, (x + left, y + top), _Z[role], parent))
    return PartRig(tuple(parts))


def draft_findings(rig: PartRig) -> list[Finding]:
    """What a draft could not see, and is left to its author."""
    roles = {part.role for part in rig.parts}
    unseen = [role.prefix for role in (Role.ARM_FRONT, Role.ARM_BACK) if role not in roles]
    if not unseen:
        return []
    message = f"the silhouette shows no {' or '.join(unseen)}, so any that is drawn moves with the torso"
    fix = f"add `part {unseen[0]} x=X0,X1 y=Y0,Y1 pivot=PX,PY z=5 parent=torso`, pivot on the shoulder"
    return [codes.SPRITE_DRAFT_GUESS.note(message, Place(rig.file), fix=fix)]


def _boxes(own: Mask, foreign: Mask) -> list[Box]:
    """Boxes that hold all of `own`, largest first. One that holds `foreign` pixels is cut in two."""
    totals = np.pad(foreign.cumsum(0).cumsum(1), ((1, 0), (1, 0)))

    def taken(box: Box) -> int:
        x0, x1, y0, y1 = box
        return int(totals[y1 + 1, x1 + 1] - totals[y0, x1 + 1] - totals[y1 + 1, x0] + totals[y0, x0])

    ys, xs = np.nonzero(own)
    boxes = [(int(xs.min()), int(xs.max()), int(ys.min()), int(ys.max()))]
    while len(boxes) < _MOST_BOXES and taken(worst := max(boxes, key=taken)):
        boxes.remove(worst)
        boxes += min(_cuts(own, worst), key=lambda pair: (sum(map(taken, pair)), -max(map(_size, pair))))
    return sorted(boxes, key=_size, reverse=True)


def _size(box: Box) -> int:
    return (box[1] - box[0] + 1) * (box[3] - box[2] + 1)


def _cuts(own: Mask, box: Box) -> list[tuple[Box, Box]]:
    """Every way to cut the box between two rows or two columns, with each half shrunk to fit."""
    x0, x1, y0, y1 = box
    inside = own[y0 : y1 + 1, x0 : x1 + 1]
    across = _halves(inside) + np.array([x0, x0, y0, y0])
    down = _halves(inside.T)[..., [2, 3, 0, 1]] + np.array([x0, x0, y0, y0])
    return [(tuple(first), tuple(second)) for first, second in [*across.tolist(), *down.tolist()]]


def _halves(pixels: Mask) -> NDArray[np.intp]:
    """`[cut, half]` is a box, for each cut between two rows that have pixels."""
    rows = np.flatnonzero(pixels.any(1))
    first, last = pixels[rows].argmax(1), pixels.shape[1] - 1 - pixels[rows, ::-1].argmax(1)
    least, most = np.minimum.accumulate, np.maximum.accumulate
    upper = (least(first)[:-1], most(last)[:-1], np.full(len(rows) - 1, rows[0]), rows[:-1])
    lower = (least(first[::-1])[-2::-1], most(last[::-1])[-2::-1], rows[1:], np.full(len(rows) - 1, rows[-1]))
    return np.stack([np.stack(upper, -1), np.stack(lower, -1)], 1)
