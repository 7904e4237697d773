"""One frame, and the stack of loose images that is meant to look like it.

Loss is counted in pixels: one that is wholly wrong costs 1.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from bonesmith.author.fit.refine.frame import premultiplied
from bonesmith.author.fit.zero.art import BLUR, Art, Colours, scale_of
from bonesmith.author.fit.zero.kernels import _collage
from bonesmith.base.pixels import Pixels
from bonesmith.formats.pictures.pixels import Colour, box_of
from bonesmith.geometry.arrays import Floats

LOSS = 9
"""The channel of a ground that holds each pixel's loss."""
RIGID, SUPPLE = 30.0, 0.15
"""What stretching a layer by its own size costs, for each of its pixels."""
# A channel further than this from the background is part of the figure, and not a codec's noise.
_DRAWN = 0.04
_MARGIN = 8
_STEPS = 14

Box = tuple[int, int, int, int]


class Layer(NamedTuple):
    """`matrix` is 3 x 3, from the art's texels to the frame's pixels.

    `saved` is the loss that it removes, `shown` its pixels that show, and `left` the loss on those.
    """

    art: Art
    matrix: Floats
    saved: float = 0.0
    shown: float = 0.0
    left: float = 0.0

    @property
    def purity(self) -> float:
        """1 if all that shows of it matches the frame, and 0 if none does."""
        return 1 - self.left / (self.shown + 1e-6)

    @property
    def area(self) -> float:
        return self.art.area * scale_of(self.matrix) ** 2


class Frame:
    """A blurred picture, cropped to its figure. In the pixels of the whole, `corner` is the crop's and
    `foot` is under the middle of the figure."""

    def __init__(self, picture: Pixels, background: Colour, shrink: int = 1) -> None:
        self.background = premultiplied(np.array(background, np.uint8))
        colours = premultiplied(picture)
        colours += (1 - colours[..., 3:]) * self.background
        height, width = (max(1, size // shrink) for size in colours.shape[:2])
        if shrink > 1:
            colours = np.pad(colours, [(0, shrink), (0, shrink), (0, 0)], "edge")
            colours = colours[: height * shrink, : width * shrink]
            colours = colours.reshape(height, shrink, width, shrink, 4).mean(axis=(1, 3))
        drawn = np.abs(colours - self.background).max(axis=2) > _DRAWN
        self.area = int(drawn.sum())
        left, top, across, down = box_of(drawn)
        self.foot = np.array([left + across / 2, top + down])
        self.corner = np.array([max(left - _MARGIN, 0), max(top - _MARGIN, 0)])
        crop = colours[self.corner[1] : top + down + _MARGIN, self.corner[0] : left + across + _MARGIN]
        self.colours: Colours = ndimage.gaussian_filter(crop, (BLUR, BLUR, 0), mode="nearest")
        self.layers: list[Layer] = []


class Canvas:
    """A frame with `layers` laid on it, back to front."""

    def __init__(self, frame: Frame, layers: Iterable[Layer]) -> None:
        self.frame = frame
        self.height, self.width = frame.colours.shape[:2]
        self.layers = list(layers)
        self._painted = [self._paint(each) for each in self.layers]
        self._packed: tuple[Colours, np.typing.NDArray[np.int32]] | None = None
        self._ground = np.empty((self.height, self.width, 12), np.float32)

    def insert(self, depth: int, layer: Layer) -> None:
        self.layers.insert(depth, layer)
        self._painted.insert(depth, self._paint(layer))
        self._packed = None

    def lift(self, depth: int) -> Layer:
        del self._painted[depth]
        self._packed = None
        return self.layers.pop(depth)

    def ground(self, depth: int = -1) -> Colours:
        """What a new layer would meet at `depth`, or at any if that is -1. It lasts until the next fit."""
        self._split(depth, (0, 0, self.width, self.height))
        return self._ground

    def loss(self) -> float:
        return float(self.ground()[..., LOSS].sum(dtype=np.float64))

    def depths(self, layer: Layer) -> Floats:
        """[depth, 3]: the layer's `saved`, `shown` and `left`, were it laid at each depth."""
        box, own = self._paint(layer)
        out = np.zeros((len(self.layers) + 2, 3))
        _collage.weigh(self.frame.colours, self.frame.background, *self._pack(), own, box[0], box[1], out)
        return out[:-1]

    def weighed(self, layer: Layer, near: int | None = None) -> tuple[Layer, int]:
        """The layer with its figures at its best depth. Of depths that do as well, the nearest to `near`."""
        figures = self.depths(layer)
        steps = np.abs(np.arange(len(figures)) - (near or 0))
        depth = int(np.argmax(figures[:, 0] - 1e-4 * steps))
        return Layer(layer.art, layer.matrix, *figures[depth].tolist()), depth

    def fitted(self, layer: Layer, depth: int, scale: float, stiffness: float) -> Layer:
        """Moved to where it fits best at `depth`, or at any if that is -1. Only its `saved` is filled in.

        `stiffness` holds it to `scale` pixels a texel.
        """
        sprite, matrix = layer.art.sprite(scale_of(layer.matrix)), layer.matrix.copy()
        left, top, right, bottom = _collage.reach(matrix, sprite.grid, self.width, self.height)
        play = 3 + (right - left + bottom - top) // (30 if stiffness >= RIGID else 10)
        box = (
            max(left - play, 0),
            max(top - play, 0),
            min(right + play, self.width),
            min(bottom + play, self.height),
        )
        self._split(depth, box)
        weight = stiffness * layer.art.area * scale**2
        saved = _collage.fit(sprite.cells, sprite.grid, self._ground, box, matrix, scale, weight, _STEPS)
        return Layer(layer.art, matrix, saved)

    def _split(self, depth: int, box: Box) -> None:
        _collage.split(self.frame.colours, self.frame.background, *self._pack(), depth, box, self._ground)

    def _paint(self, layer: Layer) -> tuple[Box, Colours]:
        sprite = layer.art.sprite(scale_of(layer.matrix))
        left, top, right, bottom = box = _collage.reach(layer.matrix, sprite.grid, self.width, self.height)
        own = np.zeros((bottom - top, right - left, 4), np.float32)
        _collage.paint(sprite.cells, sprite.grid, layer.matrix, left, top, own)
        return box, own

    def _pack(self) -> tuple[Colours, np.typing.NDArray[np.int32]]:
        if self._packed is None:
            pool = np.concatenate([np.zeros(0, np.float32), *(own.ravel() for _, own in self._painted)])
            starts = np.cumsum([0, *(own.size for _, own in self._painted)])
            rows = [(*box, start) for (box, _), start in zip(self._painted, starts, strict=False)]
            self._packed = pool, np.array(rows, np.int32).reshape(-1, 5)
        return self._packed
