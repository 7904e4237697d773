"""Which clip applies to each slot of a pose."""

import numpy as np
from numpy.typing import NDArray

from bonesmith.engine.draw.scene import Clip
from bonesmith.engine.model import Attachment
from bonesmith.engine.pose.poses import Poses

_Point = tuple[float, float]


def clip_runs(poses: Poses, row: int, places: list[int]) -> list[tuple[int, int, Clip]]:
    """Each clip in force, after the range of places in the draw order that it applies to.

    `places` are those of the slots that show a clip attachment, ascending. Clips do not nest: one
    that starts inside another's range is ignored, unless it is in that one's end slot.
    """
    model = poses.model
    count = len(model.slots)
    order = poses.order[row * count : (row + 1) * count]
    place_of = {slot: place for place, slot in enumerate(order)}
    runs, last = [], 0
    for place in places:
        if place < last:
            continue
        attachment = model.attachments[poses.attachments[row * count + order[place]]]
        last = place_of.get(attachment.end_slot, count)
        if last <= place:
            # Its end slot has already gone by, so nothing ends it.
            last = count
        outline = np.asarray(poses.slot_vertices(row, order[place])).reshape(-1, 2)
        runs.append((place + 1, last + 1, _clip(attachment, outline)))
    return runs


def _clip(attachment: Attachment, outline: NDArray[np.float64]) -> Clip:
    # The official runtimes can only invert a convex shape, so they take the hull for that too.
    if (attachment.convex or attachment.inverse) and np.isfinite(outline).all():
        points = sorted((x, y) for x, y in outline.tolist())
        return Clip([*_hull_side(points), *_hull_side(points[::-1])], attachment.inverse)
    return Clip(outline, attachment.inverse)


def _hull_side(points: list[_Point]) -> list[_Point]:
    """Half of the convex hull of sorted points, less its last (Andrew's monotone chain)."""
    side: list[_Point] = []
    for point in points:
        while len(side) >= 2 and not _turns_left(side[-2], side[-1], point):
            side.pop()
        side.append(point)
    return side[:-1]


def _turns_left(a: _Point, b: _Point, c: _Point) -> bool:
    return (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0])
