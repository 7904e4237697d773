"""What every mesh generator returns."""

from msgspec import Struct

Point = tuple[float, float]
Shares = dict[int, float]
"""A vertex's weights, by handle. Handle 0 is the bone that the mesh is pinned to."""


class Generated(Struct, frozen=True):
    """`points` are part pixels, y down. The first `hull` of them are the outline, in order."""

    points: list[Point]
    shares: list[Shares]
    triangles: list[int]
    hull: int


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
