"""Guessing, from a standing figure's silhouette alone, which pixels are its legs, arms and head."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import ndimage

from bonesmith.author.sprite.ground import bridges
from bonesmith.formats.sprites.parts import Role

Mask = NDArray[np.bool_]
Point = tuple[int, int]

_EIGHT = np.ones((3, 3), bool)
# Shares of the figure's height. They span big-headed sprites and lifelike ones.
_FEET, _LONGEST_LEGS, _JOINED_LEGS = 0.1, 0.55, 0.25
_HIGHEST_NECK, _USUAL_NECK, _LOWEST_NECK = 0.12, 0.36, 0.62
_SHORTEST_ARM = 0.14
# A row this much wider than any beneath it is a hem or a hand, and no longer the leg.
_FLARE, _JOINED_FLARE = 1.6, 1.2
# The trunk is where a disc fits whose radius is this share of the largest disc's.
_TRUNK = 0.55
_SHORTEST_TWO_BONE_LEG = 6  # pixels
_SMALLEST_FIGURE = 6  # pixels of height


@dataclass(frozen=True, eq=False)
class Region:
    role: Role
    pixels: Mask
    pivot: Point


def regions(figure: Mask) -> list[Region]:
    """Every pixel of a trimmed silhouette in exactly one region. The torso is always there, and first.

    Seen from the side and facing right, the near (front) limbs are those on the left.
    """
    legs = _legs(figure) if len(figure) >= _SMALLEST_FIGURE else []
    body = _without(figure, legs)
    if not legs or not body.any():
        return [Region(Role.TORSO, figure, (_middle(figure.any(0)), len(figure) - 1))]
    hips = (sum(leg.pivot[0] for leg in legs) // len(legs), min(leg.pivot[1] for leg in legs))
    trunk = _trunk(body)
    neck = _neck(body, trunk, hips[1])
    arms = _arms(body, trunk, neck, hips)
    head = _head(_without(body, arms), trunk, neck)
    torso = _without(body, [*arms, *head])
    if not torso.any():
        torso, arms, head = body, [], []
    return [Region(Role.TORSO, torso, hips), *head, *arms, *(bone for leg in legs for bone in _jointed(leg))]


def _without(pixels: Mask, taken: list[Region]) -> Mask:
    left = pixels.copy()
    for region in taken:
        left &= ~region.pixels
    return left


def _middle(line: ArrayLike) -> int:
    found = np.flatnonzero(line)
    return int(found[len(found) // 2])


def _rows_from(pixels: Mask, row: int) -> Mask:
    return np.asarray(pixels & (np.arange(len(pixels)) >= row)[:, None])


def _legs(figure: Mask) -> list[Region]:
    pair = _parted_legs(figure) or _bridged_legs(figure) or _joined_legs(figure)
    legs = []
    for role, leg in zip((Role.LEG_FRONT, Role.LEG_BACK), pair, strict=False):
        top = int(leg.any(1).argmax())
        legs.append(Region(role, leg, (_middle(leg[top]), max(top - 1, 0))))
    return legs


def _parted_legs(figure: Mask) -> list[Mask]:
    """The two largest things on the ground, followed up until they meet. The left one is first."""
    height = len(figure)
    for row in range(height - max(2, round(_FEET * height)), height):
        labels, count = ndimage.label(figure[row:])
        sizes = np.bincount(labels.ravel(), minlength=count + 1)[1:]
        feet = np.argsort(-sizes, kind="stable")[:2]
        if count >= 2 and 5 * sizes[feet[1]] >= sizes[feet[0]]:
            break
    else:
        return []
    pair = sorted((labels == foot + 1 for foot in feet), key=lambda foot: _middle(foot.any(0)))
    while row > height * (1 - _LONGEST_LEGS):
        labels, _ = ndimage.label(figure[row - 1 :])
        higher = [labels == labels[1:][leg][0] for leg in pair]
        flares = (
            new.sum() - old.sum() > _FLARE * old.sum(1).max() + 1
            for new, old in zip(higher, pair, strict=True)
        )
        if (higher[0] & higher[1]).any() or any(flares):
            break
        pair, row = higher, row - 1
    return [np.pad(leg, ((row, 0), (0, 0))) for leg in pair]


def _bridged_legs(figure: Mask) -> list[Mask]:
    """Legs that are parted but for a line along the ground, which goes to the left one."""
    for y, x0, x1 in bridges(figure):
        line = np.zeros_like(figure)
        line[y, x0 : x1 + 1] = True
        if (pair := _parted_legs(figure & ~line)) and pair[0][y, x0 - 1]:
            return [pair[0] | line, pair[1]]
    return []


def _joined_legs(figure: Mask) -> list[Mask]:
    """With no gap to follow, the bottom of the figure, halved."""
    height, widths = len(figure), figure.sum(1)
    top = height - max(1, round(_FEET * height))
    while top - 1 >= height * (1 - _JOINED_LEGS) and widths[top - 1] <= _JOINED_FLARE * widths[top:].max():
        top -= 1
    both = _rows_from(figure, top)
    left = np.arange(figure.shape[1]) < _middle(both.any(0))
    return [leg for leg in (both & left, both & ~left) if leg.any()]


def _jointed(leg: Region) -> list[Region]:
    rows = np.flatnonzero(leg.pixels.any(1))
    if len(rows) < _SHORTEST_TWO_BONE_LEG:
        return [leg]
    # The foot is part of the shin, so the knee is above the middle.
    knee = int(rows[len(rows) * 9 // 20])
    shin = _rows_from(leg.pixels, knee)
    lower = Region(Role[f"{leg.role.name}_LOWER"], shin, (_middle(shin[knee]), knee))
    return [Region(leg.role, leg.pixels & ~shin, leg.pivot), lower]


def _trunk(body: Mask) -> Mask:
    """The head and torso: the body without whatever is thin."""
    depth = ndimage.distance_transform_edt(np.pad(body, 1))[1:-1, 1:-1]
    radius = _TRUNK * depth.max()
    labels, _ = ndimage.label(depth > radius, _EIGHT)
    # A head on a thin neck is a core apart, above or below the thickest; a shield is one to the side.
    column = np.unravel_index(depth.argmax(), depth.shape)[1]
    core = np.isin(labels, labels[:, column]) & (labels > 0)
    return np.asarray(body & (ndimage.distance_transform_edt(~core) <= radius + 1))


def _neck(body: Mask, trunk: Mask, hips: int) -> int:
    """The torso's first row: the deepest pinch in the outline, or where a neck usually is."""
    height, axis = len(body), _middle(trunk.any(0))
    # The run of pixels through the axis, so that a staff held beside the head does not count.
    widths = np.logical_and.accumulate(body[:, axis:], 1).sum(1)
    widths += np.logical_and.accumulate(body[:, axis::-1], 1).sum(1)
    # Outstretched arms must not make a neck of the waist.
    widths = np.minimum(widths, trunk.sum(1).max())
    above, below = np.maximum.accumulate(widths), np.maximum.accumulate(widths[::-1])[::-1]
    pinch = 1 - widths / np.maximum(np.minimum(above, below), 1)
    first = max(1, round(_HIGHEST_NECK * height))
    rows = np.arange(first, max(first, min(round(_LOWEST_NECK * height), hips - 1)) + 1)
    return int(rows[np.argmax(pinch[rows] - 0.6 * np.abs(rows / height - _USUAL_NECK))])


def _arms(body: Mask, trunk: Mask, neck: int, hips: Point) -> list[Region]:
    """On each side, the largest thing that sticks well out of the torso from a narrow root."""
    labels, count = ndimage.label(body & ~trunk, _EIGHT)
    reach = ndimage.distance_transform_edt(~trunk)
    sizes = np.bincount(labels.ravel(), minlength=count + 1)[1:]
    axis = _middle(trunk.any(0))
    arms: dict[Role, Region] = {}
    # Only the largest few can be arms, and a speckled picture has thousands.
    for label in np.argsort(-sizes, kind="stable")[:8] + 1:
        limb = labels == label
        ys, xs = np.nonzero(limb & (reach < 1.5))
        if not ys.size or (length := reach[limb].max()) < max(3, _SHORTEST_ARM * len(body)):
            continue
        # A shoulder is near the top of the root, and to one side: what grows from the middle is a head.
        x, y = int(xs[len(xs) // 3]), int(ys[len(ys) // 3])
        aside = 4 * abs(xs.mean() - axis) > trunk.sum(1).max()
        if aside and neck <= ys[-1] and y < hips[1] and ys[-1] - ys[0] < 1.5 * length:
            role = Role.ARM_FRONT if xs.mean() < axis else Role.ARM_BACK
            arms.setdefault(role, Region(role, limb, (x, y)))
    return [arms[role] for role in sorted(arms)]


def _head(body: Mask, trunk: Mask, neck: int) -> list[Region]:
    """The largest thing above the neck. The tip of a spear beside it stays with the torso."""
    labels, count = ndimage.label(body & ~_rows_from(body, neck), _EIGHT)
    if not count:
        return []
    weight = np.bincount(labels.ravel(), 1 + 3 * trunk.ravel())[1:]
    head = labels == weight.argmax() + 1
    last = int(np.flatnonzero(head.any(1))[-1])
    return [Region(Role.HEAD, head, (_middle(head[last]), last + 1))]
