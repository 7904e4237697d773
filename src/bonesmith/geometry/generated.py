"""What every mesh generator returns."""

from msgspec import Struct

Point = tuple[float, float]
Segment = tuple[Point, Point]
Shares = dict[int, float]
"""A vertex's weights, by handle. Handle 0 is the bone that the mesh is pinned to."""

NO_ART = (
    "no pixel of its image is as opaque as its alpha threshold",
    'draw on the image, or lower "alpha"',
    "alpha",
)
"""The arguments of `Unmeshable` for an empty mask."""


class Generated(Struct, frozen=True):
    """`points` are part pixels, y down. The first `hull` of them are the outline, in order.

    If there are holes or more islands, their outlines follow, of `loops` points each.
    """

    points: list[Point]
    shares: list[Shares]
    triangles: list[int]
    hull: int
    loops: list[int] = []


class Unmeshable(ValueError):
    """The input describes no mesh. `field` names the argument at fault, and `index` its item."""

    def __init__(self, trouble: str, fix: str, field: str, index: int | None = None) -> None:
        super().__init__(trouble)
        self.fix = fix
        self.field = field
        self.index = index


def smoothstep(t: float) -> float:
    t = min(max(t, 0.0), 1.0)
    return t * t * (3 - 2 * t)
