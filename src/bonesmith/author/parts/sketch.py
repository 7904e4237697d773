"""The figure on a coarse grid, where its shapes are quick to measure.

A point is a complex number, x + iy, in source pixels with y down. So is every length.
"""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage, sparse
from scipy.sparse.csgraph import dijkstra

from bonesmith.author.parts.part import Part
from bonesmith.formats.layers.layer import Layer, window_of
from bonesmith.geometry.arrays import Floats, Mask, Points

_CELLS = 320
_BORDER = 8
EIGHT = np.ones((3, 3), bool)


class Sketch:
    """`size` is the figure's height, or its width if that is far greater. `places` is each cell's centre."""

    def __init__(self, parts: Iterable[Part]) -> None:
        left, top, right, bottom = window_of(each.art for each in parts)
        self.size = max(bottom - top, (right - left) / 2)
        self.cell = cell = max(1, round(max(bottom - top, right - left) / _CELLS))
        self._window = left - _BORDER * cell, top - _BORDER * cell
        rows, columns = (math.ceil(span / cell) + 2 * _BORDER for span in (bottom - top, right - left))
        y, x = np.mgrid[:rows, :columns]
        self.places: Points = complex(*self._window) + (x + 0.5 + 1j * (y + 0.5)) * cell
        self._masks: dict[Layer, Mask] = {}

    def mask(self, *parts: Part) -> Mask:
        """Where any of them is mostly opaque; or for a faint or thin one, where it is painted at all."""
        union = np.zeros(self.places.shape, bool)
        for part in parts:
            if part.art not in self._masks:
                self._masks[part.art] = self._reduced(part.art)
            union |= self._masks[part.art]
        return union

    def _reduced(self, art: Layer) -> Mask:
        rows, columns = self.places.shape
        x, y = self._window[0] - art.left, self._window[1] - art.top
        alpha = Image.fromarray(art.pixels[..., 3]).crop(
            (x, y, x + columns * self.cell, y + rows * self.cell)
        )
        cover = np.asarray(alpha.reduce(self.cell))
        return np.asarray(cover >= min(128, max(1, int(cover.max()) // 2)))

    def enlarged(self, cells: NDArray[Any], art: Layer) -> NDArray[Any]:
        """For each of a layer's pixels, the value of the cell that it lies in."""
        left, top, right, bottom = art.window
        rows = ((np.arange(top, bottom) - self._window[1]) // self.cell).clip(0, len(cells) - 1)
        columns = ((np.arange(left, right) - self._window[0]) // self.cell).clip(0, cells.shape[1] - 1)
        return np.asarray(cells[np.ix_(rows, columns)])

    def centre(self, weights: NDArray[Any]) -> complex:
        return complex(np.average(self.places, weights=weights))

    def nearest(self, mask: Mask, point: complex) -> complex:
        places = self.places[mask]
        return complex(places[np.abs(places - point).argmin()])

    def at(self, point: complex) -> Mask:
        gaps = np.abs(self.places - point)
        return np.asarray(gaps == gaps.min())

    def depth(self, mask: Mask) -> Floats:
        """How far inside the shape each cell is."""
        return np.asarray(ndimage.distance_transform_edt(mask) * self.cell)

    def grown(self, mask: Mask, reach: float) -> Mask:
        return self.depth(~mask) <= reach if mask.any() else mask

    def box(self, mask: Mask) -> tuple[complex, complex]:
        """The top left and bottom right corners."""
        places, half = self.places[mask], self.cell * (0.5 + 0.5j)
        low, high = (
            complex(places.real.min(), places.imag.min()),
            complex(places.real.max(), places.imag.max()),
        )
        return low - half, high + half

    def bridged(self, mask: Mask) -> Mask:
        """With the narrow gaps between its islands filled, so that a path can cross them."""
        for cells in (0, 1, 2, 4, 8):
            joined = self.grown(mask, cells * self.cell)
            if ndimage.label(joined, EIGHT)[1] == 1:
                return joined
        return islands(mask)[0]

    def along(self, mask: Mask, start: Mask) -> Floats:
        """The distance from `start` without leaving the shape; infinite outside it."""
        numbers = np.where(mask, np.cumsum(mask).reshape(mask.shape) - 1, -1)
        padded, count = np.pad(numbers, 1, constant_values=-1), int(mask.sum())
        froms, tos, lengths = [], [], []
        for down, across in ((0, 1), (1, -1), (1, 0), (1, 1)):
            beside = padded[1 + down :, 1 + across :][: len(mask), : mask.shape[1]]
            linked = mask & (beside >= 0)
            froms.append(numbers[linked])
            tos.append(beside[linked])
            lengths.append(np.full(int(linked.sum()), math.hypot(down, across) * self.cell))
        links = np.concatenate(lengths), (np.concatenate(froms), np.concatenate(tos))
        distances = np.full(mask.shape, np.inf)
        if (start & mask).any():
            graph = sparse.csr_array(links, shape=(count, count))
            distances[mask] = dijkstra(graph, directed=False, indices=numbers[start & mask], min_only=True)
        return distances

    def farthest(self, distances: Floats) -> tuple[complex, float]:
        known = np.where(np.isfinite(distances), distances, -1)
        return complex(self.places.flat[known.argmax()]), float(known.max())

    def ends(self, mask: Mask) -> tuple[complex, complex, float]:
        """The two cells that are furthest apart within the shape, and that distance."""
        one = self.farthest(self.along(mask, self.at(self.nearest(mask, self.centre(mask)))))[0]
        return one, *self.farthest(self.along(mask, self.at(one)))

    def nearer(self, one: Mask, other: Mask, art: Layer) -> Mask:
        """The layer's pixels that are no further from one shape than from the other."""
        return self.enlarged(self.depth(~one) <= self.depth(~other), art)

    def spine(self, mask: Mask, distances: Floats, end: complex, lengths: Iterable[float]) -> list[complex]:
        """The middle of the shape at each of these distances, on the way to `end`."""
        back, depth = self.along(mask, self.at(end)), self.depth(mask)
        middles = []
        for length in lengths:
            band = np.abs(distances - length) <= 1.5 * self.cell
            # Where the shape forks, only the branch that leads to the end counts.
            branch = min(islands(band), key=lambda each: float(back[each].min()), default=self.at(end))
            middles.append(self.centre(branch * (depth + 1e-3)))
        return middles


def islands(mask: Mask, least: float = 0.0) -> list[Mask]:
    """Largest first, down to a share of the largest."""
    labels, _ = ndimage.label(mask, EIGHT)
    areas = np.bincount(labels.ravel())[1:]
    order = [at for at in np.argsort(-areas, kind="stable").tolist() if areas[at] >= least * areas.max()]
    return [labels == at + 1 for at in order[:16]]


def to_segment(places: Points, start: complex, end: complex) -> Floats:
    """Each point's distance from a segment."""
    share = ((places - start) / (end - start)).real.clip(0, 1) if end != start else 0
    return np.asarray(np.abs(places - start - share * (end - start)))
