"""Where each part is solid, as the rasteriser draws it alone, on one grid of cells over the world."""

import math
from collections.abc import Collection, Iterable
from functools import cached_property

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from bonesmith.engine.draw.raster import rasterise
from bonesmith.engine.draw.scene import Scene
from bonesmith.formats.viewport import Viewport
from bonesmith.geometry.arrays import Floats, Indices, Mask, lengths
from bonesmith.judge.lint.frames import Frames
from bonesmith.judge.lint.rig import Rig

CELLS = 256
"""Along the figure's size. A gap of one cell is a hairline."""
SOLID = 128
"""The least alpha of a cell that counts as matter, so that glows and soft shadows do not."""
MOST_CELLS = 4 * CELLS
"""A side of one drawing. What lies beyond is cut off."""
_FARTHEST = 1e9  # cells from the origin; what is further off, or not finite, is not drawn
_MOST_OUTLINE = 400
_BATCH_CELLS = 1 << 20
_WHITE = 0xFFFFFFFF


class Stencil:
    """`mask[y, x]` has an empty border, and y runs up from the cell `corner`. Points are in world units."""

    def __init__(self, mask: Mask, corner: tuple[int, int], cell: float) -> None:
        self.mask, self.corner, self.cell = mask, corner, cell
        self.area = int(np.count_nonzero(mask))
        """In cells."""

    @cached_property
    def grown(self) -> Mask:
        """One cell larger all round, so that parts which only abut overlap."""
        return _spread(self.mask)

    @cached_property
    def rim(self) -> Mask:
        return self.mask & _spread(~self.mask)

    @cached_property
    def outline(self) -> Floats:
        return thinned(self._points(self.rim, self.corner), _MOST_OUTLINE)

    @cached_property
    def girth(self) -> float:
        """Half the width of a long part; half the radius of a round one."""
        return self.cell * self.area / max(1, int(np.count_nonzero(self.rim)))

    def contact(self, other: "Stencil") -> Floats:
        """The cells that both cover, and those where they abut."""
        (x, y), (other_x, other_y) = self.corner, other.corner
        left, bottom = max(x, other_x), max(y, other_y)
        right = min(x + self.mask.shape[1], other_x + other.mask.shape[1])
        top = min(y + self.mask.shape[0], other_y + other.mask.shape[0])
        if left >= right or bottom >= top:
            return np.empty((0, 2))
        own = self.grown[bottom - y : top - y, left - x : right - x]
        theirs = other.mask[bottom - other_y : top - other_y, left - other_x : right - other_x]
        return self._points(own & theirs, (left, bottom))

    def distance(self, point: Floats) -> float:
        """0 if it covers the point."""
        x, y = (point / self.cell - self.corner).tolist()
        if 0 <= y < self.mask.shape[0] and 0 <= x < self.mask.shape[1] and self.mask[int(y), int(x)]:
            return 0.0
        return float(lengths(self.outline - point).min())

    def _points(self, mask: Mask, corner: tuple[int, int]) -> Floats:
        y, x = np.divmod(np.flatnonzero(mask), mask.shape[1])
        return np.column_stack((x + (corner[0] + 0.5), y + (corner[1] + 0.5))) * self.cell


def gap(these: Collection[Stencil], those: Collection[Stencil]) -> tuple[float, Floats]:
    """The least distance between two sets of parts, and the point of each where it is."""
    for one in these:
        for other in those:
            if len(shared := one.contact(other)):
                return 0.0, shared[[0, 0]]
    near, far = (
        thinned(np.concatenate([each.outline for each in side]), 2 * _MOST_OUTLINE) for side in (these, those)
    )
    squares = (near[:, 0, None] - far[:, 0]) ** 2 + (near[:, 1, None] - far[:, 1]) ** 2
    row, column = divmod(int(squares.argmin()), len(far))
    # Points are the centres of cells, each half a cell inside its edge.
    distance = math.sqrt(squares[row, column]) - next(iter(these)).cell
    return max(distance, 0.0), np.array([near[row], far[column]])


def stencils(rig: Rig, frames: Frames, frame: int, slots: Iterable[int]) -> dict[int, Stencil]:
    """By slot, for those that show matter in the frame. Tints and clips are left out."""
    shown = set(slots).intersection(np.flatnonzero(frames.solid[frame]).tolist())
    order = frames.order[frame].tolist()
    drawn = [slot for slot in order if slot in shown]
    scene, cell = _in_cells(rig, frames, frame, drawn), rig.size / CELLS
    by_side: dict[int, list[tuple[int, Indices, Indices]]] = {}
    for batch, slot in enumerate(drawn):
        first = rig.model.slots[slot].first_vertex
        points = scene.vertices[first:][: rig.model.attachments[frames.attachments[frame, slot]].vertex_count]
        if len(points) and np.abs(points).max() < _FARTHEST:
            corner = np.floor(points.min(axis=0)).astype(np.intp) - 1
            points -= corner
            extent = np.minimum(points.max(axis=0).astype(np.intp) + 2, MOST_CELLS)
            by_side.setdefault(int(extent.max()).bit_length(), []).append((batch, corner, extent))
    found = {}
    # Parts of about one size are drawn in one call, each as a picture of its own.
    for power, alike in by_side.items():
        helping = max(1, _BATCH_CELLS >> 2 * power)
        for some in (alike[start : start + helping] for start in range(0, len(alike), helping)):
            batches = scene.batches[[batch for batch, _, _ in some]]
            apart = replace(scene, starts=np.arange(len(some) + 1, dtype=np.int32), batches=batches)
            alphas = _alphas(apart, np.max([extent for _, _, extent in some], axis=0))
            for alpha, (batch, corner, (width, height)) in zip(alphas, some, strict=True):
                stencil = Stencil(alpha[:height, :width] >= SOLID, (int(corner[0]), int(corner[1])), cell)
                if stencil.area and len(stencil.outline):
                    found[drawn[batch]] = stencil
    return found


def alpha_at(
    rig: Rig, frames: Frames, frame: int, slots: Collection[int], points: Floats
) -> NDArray[np.uint8]:
    """The alpha of the slots together at world points, [..., 2].

    A point that is far from the rest is opaque.
    """
    cells = np.nan_to_num(points * (CELLS / rig.size)).clip(-_FARTHEST, _FARTHEST)
    flat = cells.reshape(-1, 2)
    corner = np.floor(np.maximum(flat.min(axis=0), np.median(flat, axis=0) - MOST_CELLS / 2))
    places = np.floor(cells - corner).astype(np.intp)
    extent = np.minimum(places.reshape(-1, 2).max(axis=0) + 1, MOST_CELLS)
    scene = _in_cells(rig, frames, frame, slots)
    scene.vertices -= corner
    inside = np.clip(places, 0, extent - 1)
    alpha = _alphas(scene, extent)[0][inside[..., 1], inside[..., 0]]
    return np.where((inside == places).all(axis=-1), alpha, np.uint8(255))


def thinned(points: Floats, most: int) -> Floats:
    """At most so many, spread evenly through the list."""
    return points if len(points) <= most else points[np.arange(most) * len(points) // most]


def _in_cells(rig: Rig, frames: Frames, frame: int, slots: Collection[int]) -> Scene:
    scene = rig.painter.scene(frames.poses, [frame], slots)
    scene.vertices *= CELLS / rig.size
    scene.batches["clip"], scene.batches["light"] = -1, _WHITE
    return scene


def _alphas(scene: Scene, extent: Indices) -> NDArray[np.uint8]:
    width, height = extent.tolist()
    view = Viewport(0, 0, width, height, 1, width, height)
    return rasterise(scene, view, threads=1)[:, ::-1, :, 3]


def _spread(mask: Mask) -> Mask:
    wider = mask.copy()
    wider[1:] |= mask[:-1]
    wider[:-1] |= mask[1:]
    wider[:, 1:] |= mask[:, :-1]
    wider[:, :-1] |= mask[:, 1:]
    return wider
