"""A strip that bends along a chain of bones and keeps its width."""

from bonesmith.geometry.generated import Generated, Point, Shares


def ribbon(size: Point, rows: int, links: int) -> Generated:
    """Vertices run down the left edge and up the right. Handles 1 to `links` are the chain."""
    width, height = size
    levels = [height * row / (rows - 1) for row in range(rows)]
    shares = [_row_shares(row, rows, links) for row in range(rows)]
    triangles = []
    for left in range(rows - 1):
        right = 2 * rows - 1 - left
        triangles += [left, left + 1, right - 1, left, right - 1, right]
    points = [(0.0, y) for y in levels] + [(width, y) for y in reversed(levels)]
    return Generated(points, shares + shares[::-1], triangles, hull=2 * rows)


def _row_shares(row: int, rows: int, links: int) -> Shares:
    # Whole numbers, so that a row on a knot gets exactly one bone.
    knot, beyond = divmod(links * row, rows - 1)
    along = beyond / (rows - 1)
    return {knot: 1 - along, knot + 1: along} if beyond else {knot: 1.0}
