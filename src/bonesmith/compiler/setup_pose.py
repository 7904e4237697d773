"""Where bones are in the setup pose, before constraints: the space in which art is bound to them.

The engine can say the same, but it needs a finished skeleton and NumPy.
"""

import math
from collections.abc import Mapping
from typing import Any

from msgspec import Struct

Point = tuple[float, float]

# Below this area scale, a bone's space cannot be inverted in float32.
_FLAT = 1e-12
# Past this one, a chain of scales is on its way to overflow.
_VAST = 1e30


class Frame(Struct, frozen=True):
    """A bone's space in the world: its x axis is (a, c), its y axis (b, d) and its origin (x, y)."""

    a: float = 1
    b: float = 0
    c: float = 0
    d: float = 1
    x: float = 0
    y: float = 0

    @property
    def area(self) -> float:
        """Negative if the space is mirrored."""
        return self.a * self.d - self.b * self.c

    @property
    def is_flat(self) -> bool:
        return not (abs(self.area) > _FLAT and all(abs(n) < _VAST for n in (self.area, self.x, self.y)))

    @property
    def degrees(self) -> float:
        return math.degrees(math.atan2(self.c, self.a))

    def turned(self, x: float, y: float) -> Point:
        """A local direction, in the world."""
        return self.a * x + self.b * y, self.c * x + self.d * y

    def unturned(self, x: float, y: float) -> Point:
        """A world direction, in this space."""
        return (self.d * x - self.b * y) / self.area, (self.a * y - self.c * x) / self.area

    def world(self, point: Point) -> Point:
        x, y = self.turned(*point)
        return x + self.x, y + self.y

    def local(self, point: Point) -> Point:
        return self.unturned(point[0] - self.x, point[1] - self.y)


def child_frame(parent: Frame, bone: Mapping[str, Any]) -> Frame:
    """`bone` is as emitted: Spine's keys, and its defaults for those that are absent."""
    rotation = bone.get("rotation", 0)
    inherit = bone.get("inherit", "normal")
    basis = _inherited(parent, inherit, math.radians(rotation))
    if inherit.startswith("noScale"):
        rotation = 0  # The basis has taken it.
    elif inherit == "noRotationOrReflection":
        rotation -= basis.degrees
    a, c = basis.turned(*_polar(bone.get("scaleX", 1), rotation + bone.get("shearX", 0)))
    b, d = basis.turned(*_polar(bone.get("scaleY", 1), rotation + 90 + bone.get("shearY", 0)))
    x, y = parent.turned(bone.get("x", 0), bone.get("y", 0))
    return Frame(a, b, c, d, parent.x + x, parent.y + y)


def _polar(length: float, degrees: float) -> Point:
    return length * math.cos(math.radians(degrees)), length * math.sin(math.radians(degrees))


def _inherited(parent: Frame, inherit: str, radians: float) -> Frame:
    """The part of the parent's axes that a child takes."""
    if inherit == "normal" or parent.is_flat:
        return Frame() if inherit == "onlyTranslation" else parent
    if inherit == "onlyTranslation":
        return Frame()
    if inherit == "noRotationOrReflection":
        # The parent's x axis, and a y axis square to it that keeps the area.
        ratio = abs(parent.area) / (parent.a * parent.a + parent.c * parent.c)
        return Frame(parent.a, -parent.c * ratio, parent.c, parent.a * ratio)
    x, y = parent.turned(math.cos(radians), math.sin(radians))
    x, y = x / math.hypot(x, y), y / math.hypot(x, y)
    hand = -1 if inherit == "noScale" and parent.area < 0 else 1
    return Frame(x, -y * hand, y, x * hand)
