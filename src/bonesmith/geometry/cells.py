"""Sets of square cells, such as pixels: their islands, and the line around them."""

import numpy as np
from scipy import ndimage

from bonesmith.geometry.arrays import Indices, Mask


def without_holes(cells: Mask) -> Mask:
    # Labelling takes one pass, where `binary_fill_holes` takes one for each cell of the longest detour.
    gaps, _ = ndimage.label(np.pad(~cells, 1, constant_values=True))
    filled: Mask = (gaps != gaps[0, 0])[1:-1, 1:-1]
    return filled


def pinches(cells: Mask) -> Mask:
    """[y, x]: whether two cells touch only at the corner below and right of cell x, y."""
    top_left, top_right, bottom_left = cells[:-1, :-1], cells[:-1, 1:], cells[1:, :-1]
    pinched: Mask = (top_left == cells[1:, 1:]) & (top_right == bottom_left) & (top_left != top_right)
    return pinched


def joined(cells: Mask) -> Mask:
    """The cells, and enough more to make one island of them with no hole and no pinch."""
    islands, count = ndimage.label(cells)
    cells = cells.copy()
    if count > 1:
        is_main = islands == np.bincount(islands[cells]).argmax()
        gaps, (rows, columns) = ndimage.distance_transform_edt(~is_main, return_indices=True)
        for row, column in ndimage.minimum_position(gaps, islands, np.arange(1, count + 1)):
            to_row, to_column = rows[row, column], columns[row, column]
            cells[row, min(column, to_column) : max(column, to_column) + 1] = True
            cells[min(row, to_row) : max(row, to_row) + 1, to_column] = True
    # In one island, the two sides of a pinch enclose a hole, so this fills both.
    return without_holes(cells)


def boundary(cells: Mask) -> Indices:
    """[corner, xy] around one island with no hole or pinch, clockwise on screen from its top left."""
    padded = np.pad(cells, 1)
    following: dict[tuple[int, int], tuple[int, int]] = {}
    # For each side of a cell: its neighbour there, the corner at which it starts, and its direction.
    for neighbours, (x, y), (across, down) in (
        (padded[:-2, 1:-1], (0, 0), (1, 0)),
        (padded[1:-1, 2:], (1, 0), (0, 1)),
        (padded[2:, 1:-1], (1, 1), (-1, 0)),
        (padded[1:-1, :-2], (0, 1), (0, -1)),
    ):
        for row, column in np.argwhere(cells & ~neighbours).tolist():
            following[column + x, row + y] = (column + x + across, row + y + down)
    corners = [next(iter(following))]
    while (corner := following[corners[-1]]) != corners[0]:
        corners.append(corner)
    return np.array(corners)
