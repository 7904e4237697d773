"""Where a picture looks: a box of the world on a grid of pixels, as `frames.json` stores it."""

import math
from typing import TYPE_CHECKING, Annotated, NamedTuple

from msgspec import Meta, Struct

if TYPE_CHECKING:
    from bonesmith.geometry.arrays import Floats

MARGIN = 0.04
"""The space left on every side of a framed box, as a fraction of its long side."""

_Positive = Annotated[float, Meta(gt=0)]
_Pixels = Annotated[int, Meta(ge=1)]


class Box(NamedTuple):
    """An upright box in world units, y up."""

    left: float
    bottom: float
    right: float
    top: float

    def union(self, other: "Box | None") -> "Box":
        if other is None:
            return self
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))


class Viewport(Struct, frozen=True, rename="camel"):
    """`x`, `y` is the bottom left corner in world units, y up; `scale` is pixels a unit.

    Pixels are counted from the top left corner, y down, and pixel (0, 0) has its centre at (0.5, 0.5).
    """

    x: float
    y: float
    width: _Positive
    height: _Positive
    scale: _Positive
    pixel_width: _Pixels
    pixel_height: _Pixels

    def to_pixel(self, x: float, y: float) -> tuple[float, float]:
        return (x - self.x) * self.scale, (self.y + self.height - y) * self.scale

    def to_pixels(self, points: "Floats") -> "Floats":
        """`to_pixel` for [..., 2] points."""
        return (points - (self.x, self.y + self.height)) * (self.scale, -self.scale)

    def to_world(self, column: float, row: float) -> tuple[float, float]:
        return self.x + column / self.scale, self.y + self.height - row / self.scale

    def resized(self, size: int) -> "Viewport":
        """The same box with `size` pixels along its long side."""
        scale = size / max(self.width, self.height)
        columns, rows = _pixels(self.width * scale), _pixels(self.height * scale)
        return Viewport(self.x, self.y, self.width, self.height, scale, columns, rows)


def framing(box: Box, size: int, margin: float = MARGIN) -> Viewport:
    """The viewport that shows `box` and a margin, with `size` pixels along its long side."""
    width, height = box.right - box.left, box.top - box.bottom
    if max(width, height) < 1e-9:
        # A point has no size to scale by: show the unit square around it.
        return framing(Box(box.left - 0.5, box.bottom - 0.5, box.left + 0.5, box.bottom + 0.5), size, margin)
    pad = margin * max(width, height)
    scale = size / (max(width, height) + 2 * pad)
    columns, rows = _pixels((width + 2 * pad) * scale), _pixels((height + 2 * pad) * scale)
    return Viewport(box.left - pad, box.bottom - pad, columns / scale, rows / scale, scale, columns, rows)


def _pixels(length: float) -> int:
    return max(1, math.floor(length + 0.5))
