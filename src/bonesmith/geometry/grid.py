"""A lattice of rectangles over the whole of an image."""

from collections.abc import Sequence

from bonesmith.geometry.generated import Generated, Point


def grid(size: Point, us: Sequence[float], vs: Sequence[float]) -> Generated:
    """Columns at `us` and rows at `vs`, both ascending in 0..1, all pinned.

    The perimeter comes first, clockwise from the top left, and then the inside by rows.
    """
    right, bottom = len(us) - 1, len(vs) - 1
    perimeter = [(column, 0) for column in range(right)] + [(right, row) for row in range(bottom)]
    perimeter += [(right - column, bottom - row) for column, row in perimeter]
    nodes = perimeter + [(column, row) for row in range(1, bottom) for column in range(1, right)]
    numbers = {node: number for number, node in enumerate(nodes)}
    triangles = [
        numbers[column + across, row + down]
        for row in range(bottom)
        for column in range(right)
        for across, down in ((0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0))
    ]
    points = [(us[column] * size[0], vs[row] * size[1]) for column, row in nodes]
    return Generated(points, [{0: 1.0} for _ in nodes], triangles, hull=len(perimeter))
