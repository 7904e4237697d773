"""Guesses at the pixels that a drawing hides and a pose uncovers.

Each function paints into `layer`, which is the size of the sprite, with colours that are already there,
and only where `hidden` is set: where another part is drawn over it.
"""

import numpy as np
from numpy.typing import NDArray

from bonesmith.formats.sprites.sprite import CLEAR, Indices

Mask = NDArray[np.bool_]


def touching(mask: Mask, outside: bool = False) -> Mask:
    """The pixels that share a side with one of `mask`. `outside` is the mask beyond the canvas."""
    around = np.pad(mask, 1, constant_values=outside)
    return np.asarray(around[:-2, 1:-1] | around[2:, 1:-1] | around[1:-1, :-2] | around[1:-1, 2:])


def between(mask: Mask, axis: int) -> Mask:
    """From the first pixel of `mask` to its last, along each column (axis 0) or row (axis 1)."""
    after = np.logical_or.accumulate(mask, axis)
    return np.asarray(after & np.flip(np.logical_or.accumulate(np.flip(mask, axis), axis), axis))


def fill_behind(layer: Indices, hidden: Mask, drawing: Indices) -> None:
    """Carries each row's commonest colour across, so that a belt goes on behind an arm.

    Outlines and the shadow beside the arm have no vote. On the figure's edge, its outline is kept.
    """
    own, edge = layer != CLEAR, touching(drawing == CLEAR, outside=True)
    inner = own & ~edge & ~touching(hidden)
    voters = inner if inner.any() else own
    rows = np.flatnonzero(voters.any(axis=1))
    for y in np.flatnonzero(hidden.any(axis=1)):
        nearest = rows[np.abs(rows - y).argmin()]
        columns = np.flatnonzero(voters[nearest])
        gap = np.flatnonzero(hidden[y])
        # The near side of the body counts for more than a quiver or a shield at the far one.
        distance = np.maximum(gap[0] - columns, columns - gap[-1]).clip(0)
        layer[y, gap] = np.bincount(layer[nearest, columns], 1024 // (distance + 4) + 1).argmax()
    layer[hidden & edge] = drawing[hidden & edge]


def thicken(layer: Indices, hidden: Mask, width: int) -> None:
    """Widens a limb that peeps out from behind the body towards `width`, by mirroring what shows of it.

    Every row gains the same, so that a hand stays a hand, and ends in its outer colour: the outline.
    """
    gain = width - int((layer != CLEAR).sum(axis=1).max())
    for y in np.flatnonzero((layer != CLEAR).any(axis=1)):
        for row, room in ((layer[y], hidden[y]), (layer[y, ::-1], hidden[y, ::-1])):
            shown = np.flatnonzero(row != CLEAR)
            start = shown[-1] + 1
            free = int(np.append(room[start:], False).argmin())
            count = min(free, gain, shown.size + 1)
            if count > 0:
                row[start : start + count] = row[shown[np.minimum(np.arange(count), shown.size - 1)][::-1]]


def round_joint(layer: Indices, seam: Mask, hidden: Mask, pivot: tuple[int, int], radius: int) -> None:
    """Sweeps the cut end of a part round the pivot, so that a bend shows a rounded joint, not a wedge of air.

    A pixel takes the colour of the `seam` at its own distance from the pivot, which carries an outline on.
    """
    ends = np.argwhere(seam) - pivot[::-1]
    spread = (ends**2).sum(axis=1)
    near = spread <= radius * (radius + 1)
    if not near.any():
        return
    ends, spread = ends[near], spread[near]
    colours = layer[tuple((ends + pivot[::-1]).T)]
    points = np.argwhere(hidden & (layer == CLEAR)) - pivot[::-1]
    points = points[(points**2).sum(axis=1) <= spread.max() + 1]
    reach = (points**2).sum(axis=1)
    least, chosen = np.full(len(points), np.iinfo(np.int64).max), np.zeros(len(points), np.uint8)
    for end, own_reach, colour in zip(ends, spread, colours, strict=True):
        cost = 2 * np.abs(reach - own_reach) + ((points - end) ** 2).sum(axis=1)
        chosen[cost < least] = colour
        least = np.minimum(least, cost)
    layer[tuple((points + pivot[::-1]).T)] = chosen
