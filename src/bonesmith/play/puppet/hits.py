"""Which parts of a pose are under a point."""

from collections.abc import Sequence

from bonesmith.engine.layout import Kind
from bonesmith.engine.model import Model
from bonesmith.engine.pose.poses import Poses


def hit_test(model: Model, poses: Poses, x: float, y: float, *, drawn: bool = False) -> list[str]:
    """The slots whose shown bounding box holds a world point in the first row of `poses`, front first.

    With `drawn`, the whole rectangle of a region counts too, transparent or not.
    """
    kinds = (Kind.BOX, Kind.REGION) if drawn else (Kind.BOX,)
    return [
        model.slots[slot].name
        for slot in reversed(poses.order[: len(model.slots)])
        if (shown := poses.attachments[slot]) >= 0
        and model.attachments[shown].kind in kinds
        and _holds(poses.slot_vertices(0, slot), x, y)
    ]


def _holds(outline: Sequence[float], x: float, y: float) -> bool:
    """By the even-odd rule. A point on an edge that two outlines share is in exactly one."""
    inside = False
    for at in range(0, len(outline), 2):
        x0, y0, x1, y1 = outline[at - 2], outline[at - 1], outline[at], outline[at + 1]
        if y1 < y0:
            x0, y0, x1, y1 = x1, y1, x0, y0
        if y0 <= y < y1 and x < x0 + (y - y0) * (x1 - x0) / (y1 - y0):
            inside = not inside
    return inside
