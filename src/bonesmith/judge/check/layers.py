"""Each slot of a frame drawn alone, in a box of its own."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from bonesmith.engine.draw.painter import Painter
from bonesmith.engine.draw.raster import SUBSAMPLES, rasterise
from bonesmith.engine.draw.scene import Scene
from bonesmith.engine.pose.poses import Poses
from bonesmith.formats.pictures.pixels import words
from bonesmith.formats.viewport import Viewport

# A slot may slide in from this many pixels outside the picture.
_OUTSIDE = 16
_Texels = NDArray[np.uint32]


class Still(Struct, frozen=True):
    """One pose, ready to draw. For each of the scene's batches, its slot and how many vertices it has."""

    index: int
    scene: Scene
    slots: list[int]
    vertex_counts: list[int]


def still_of(painter: Painter, poses: Poses, row: int) -> Still:
    model = painter.model
    scene = painter.scene(poses, [row])
    firsts = [slot.first_vertex for slot in model.slots]
    slots = (np.searchsorted(firsts, scene.batches["first_vertex"], "right") - 1).tolist()
    shown = [poses.attachments[row * len(model.slots) + slot] for slot in slots]
    return Still(poses.first_frame + row, scene, slots, [model.attachments[at].vertex_count for at in shown])


class Cutter:
    """Draws a still's batches one to a picture. `boxes` is the left, top, width and height of each."""

    def __init__(self, still: Still, viewport: Viewport) -> None:
        self._scene = scene = still.scene
        self._counts = counts = np.array(still.vertex_counts, np.intp)
        self._starts = counts.cumsum() - counts
        self._points = _in_pixels(scene.vertices[runs(scene.batches["first_vertex"], counts)], viewport)
        self._outlines = _in_pixels(scene.outlines, viewport)
        limits = -_OUTSIDE, (viewport.pixel_width + _OUTSIDE, viewport.pixel_height + _OUTSIDE)
        inside = np.fmin(np.fmax(self._points, limits[0]), limits[1])
        self.boxes = np.zeros((len(counts), 4), np.intp)
        if (filled := np.flatnonzero(counts)).size:
            low = np.floor(np.minimum.reduceat(inside, self._starts[filled]))
            high = np.ceil(np.maximum.reduceat(inside, self._starts[filled]))
            self.boxes[filled] = np.hstack([low, high - low])
        self.boxes[:, 2:] += 1

    def all(self) -> list[_Texels]:
        """Every batch at the picture's own scale. Those of like size share one call of the rasteriser."""
        sizes = np.ceil(np.log2(np.maximum(self.boxes[:, 2:].max(axis=1, initial=1), 32)))
        layers: dict[int, _Texels] = {}
        for size in set(sizes.tolist()):
            chosen = np.flatnonzero(sizes == size)
            layers.update(zip(chosen.tolist(), self._draw(chosen, 1), strict=True))
        return [layers[batch] for batch in range(len(layers))]

    def finely(self, batch: int, fine: int) -> _Texels:
        """With `fine` samples along a pixel, the first at its centre.

        That holds the very pixels that the slot would have after any move by a multiple of 1 / `fine`.
        Interpolating cannot give those: art that is drawn small is sampled too sparsely.
        """
        return self._draw(np.array([batch]), fine)[0]

    def _draw(self, chosen: NDArray[np.intp], fine: int) -> list[_Texels]:
        scene, counts, boxes = self._scene, self._counts[chosen], self.boxes[chosen]

        def boxed(points: NDArray[np.float64], corners: NDArray[np.intp]) -> NDArray[np.float64]:
            return ((points - corners - 0.5) * fine + 0.5) * (1, -1)

        batches = scene.batches[chosen]
        batches["first_vertex"] = counts.cumsum() - counts
        batches["blend"] = 0
        clipped = np.flatnonzero(batches["clip"] >= 0)
        clips = scene.clips[batches["clip"][clipped]]
        sides = clips["vertex_count"]
        outlines = self._outlines[runs(clips["first_vertex"], sides)]
        clips["first_vertex"] = sides.cumsum() - sides
        batches["clip"][clipped] = np.arange(len(clipped))
        apart = replace(
            scene,
            starts=np.arange(len(chosen) + 1, dtype=np.int32),
            batches=batches,
            vertices=boxed(self._points[runs(self._starts[chosen], counts)], boxes[:, :2].repeat(counts, 0)),
            clips=clips,
            outlines=boxed(outlines, boxes[clipped, :2].repeat(sides, 0)),
        )
        sizes = (boxes[:, 2:] * fine).tolist()
        width, height = map(max, zip(*sizes, strict=True))
        pictures = words(rasterise(apart, Viewport(0, -height, width, height, 1, width, height), threads=1))
        return [
            np.ascontiguousarray(picture[:rows, :columns])
            for picture, (columns, rows) in zip(pictures, sizes, strict=True)
        ]


def runs(firsts: NDArray[np.integer], counts: NDArray[np.integer]) -> NDArray[np.intp]:
    """`counts[0]` numbers from `firsts[0]` up, then those of the next pair, and so on."""
    return np.asarray(np.repeat(firsts - (counts.cumsum() - counts), counts) + np.arange(counts.sum()))


def _in_pixels(world: NDArray[np.float64], viewport: Viewport) -> NDArray[np.float64]:
    """Snapped as the rasteriser snaps them for the whole picture."""
    with np.errstate(all="ignore"):
        return np.rint(viewport.to_pixels(world) * SUBSAMPLES) / SUBSAMPLES
