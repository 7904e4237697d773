"""Trying an image at every place and angle, wherever a frame is not yet explained."""

import math

import numpy as np
from scipy import ndimage

from bonesmith.author.fit.zero.art import Art, Colours, about, scale_of, turn
from bonesmith.author.fit.zero.canvas import LOSS, Canvas, Layer
from bonesmith.author.fit.zero.kernels import _collage, _scan
from bonesmith.geometry.arrays import Floats

# An image is looked for in the smallest halving of the frame where it still covers this many pixels.
_LEAST_AREA = 70
# A pixel with more loss than this is unexplained.
_WRONG = 0.35
_PEAKS = 5
_STEPS = 8


class Scanner:
    """It works on the canvas as it was when the scanner was made.

    It looks for art that shows plainly. Given a `depth`, it looks for art there, seen through what is above.
    """

    def __init__(self, canvas: Canvas, depth: int = -1) -> None:
        self._grounds = [canvas.ground(depth).copy()]
        self._wrong = _WRONG if depth < 0 else _WRONG / 2
        self.unexplained = int((self._grounds[0][..., LOSS] > self._wrong).sum())

    def find(
        self, art: Art, scale: float, stiffness: float, squash: float = 1.0, least: float = 0.0
    ) -> list[Layer]:
        """A few likely places, best first, at about `scale` pixels a texel and `squash` times as wide.

        Places with fewer than `least` unexplained pixels around them are passed over.
        """
        if self.unexplained <= least:
            return []
        area = art.area * scale**2
        level = max(0, math.floor(math.log(area / _LEAST_AREA, 4)))
        ground, shrink = self._ground(level), 2**level
        small = scale / shrink
        sprite, box = art.sprite(small), (0, 0, ground.shape[1], ground.shape[0])
        found: list[Layer] = []
        for matrix in self._peaks(art, ground, np.diag([small * squash, small / squash]), least / shrink**2):
            weight = stiffness * area / shrink**2
            saved = _collage.fit(sprite.cells, sprite.grid, ground, box, matrix, small, weight, _STEPS)
            matrix[:2] *= shrink
            layer = Layer(art, matrix, saved * shrink**2)
            if saved > 0 and not any(coincide(layer, other) for other in found):
                found.append(layer)
        return sorted(found, key=lambda layer: -layer.saved)

    def _ground(self, level: int) -> Colours:
        while len(self._grounds) <= level:
            height, width, channels = self._grounds[-1].shape
            half = np.empty(((height + 1) // 2, (width + 1) // 2, channels), np.float32)
            _scan.halve(self._grounds[-1], half)
            self._grounds.append(half)
        return self._grounds[level]

    def _peaks(self, art: Art, ground: Colours, shape: Floats, least: float) -> list[Floats]:
        sprite, radius = art.sprite(scale_of(shape)), art.radius * shape.max()
        points = (sprite.points - art.centre) @ shape
        pad = math.ceil(np.linalg.norm(points, axis=1).max()) + 1
        wrong = (ground[..., LOSS] > self._wrong).astype(np.float32)
        side = 2 * math.ceil(radius * 0.7) + 1
        near = ndimage.uniform_filter(wrong, side, mode="constant") * side**2
        wanted = near > max(least, 0.04 * art.area * scale_of(shape) ** 2)
        rows = np.flatnonzero(wanted.any(axis=1))
        if not len(rows):
            return []
        firsts, lasts = wanted[rows].argmax(axis=1), wanted.shape[1] - wanted[rows, ::-1].argmax(axis=1)
        top, left = max(rows[0] - pad, 0), max(firsts.min() - pad, 0)
        window = np.ascontiguousarray(ground[top : rows[-1] + pad + 1, left : lasts.max() + pad])
        maps = np.full((len(points), window.shape[0] + 2 * pad, window.shape[1] + 2 * pad), 64, np.uint8)
        _scan.score_samples(window, sprite.colours, pad, maps)
        stride = maps.shape[2]
        runs = np.column_stack([(rows - top + pad) * stride + firsts - left + pad, lasts - firsts])
        count = 4 * min(max(round(radius), 6), 18)
        angles = np.arange(count) * math.tau / count
        turned = np.exp(1j * angles)[:, None] * (points @ np.array([1, 1j]))
        offsets = np.rint(turned.imag) * stride + np.rint(turned.real) + np.arange(len(points)) * maps[0].size
        best = np.zeros((count, 2), np.int32)
        _scan.scan(maps, offsets.astype(np.int32), runs.astype(np.int32), best)
        scores = best[:, 0] - 128 * len(points)
        places = np.column_stack([best[:, 1] % stride + left, best[:, 1] // stride + top]) - pad + 0.5
        # An angle counts unless the next one does better at about the same place.
        beaten = scores <= max(scores.max() * 0.4, 0)
        for step in (1, -1):
            same = np.linalg.norm(np.roll(places, step, axis=0) - places, axis=1) < max(2.5, radius / 3)
            beaten |= same & (np.roll(scores, step) > scores)
        peaks = [index for index in np.argsort(-scores, kind="stable") if not beaten[index]][:_PEAKS]
        return [about(turn(angles[index]) @ shape, art.centre, places[index]) for index in peaks]


def coincide(one: Layer, other: Layer, pixels: float = 1.0) -> bool:
    """Whether they are the same image in the same place."""
    if one.art is not other.art:
        return False
    gaps = np.abs(one.matrix[:2] - other.matrix[:2])
    return bool((gaps[:, :2] @ one.art.half / 2 + gaps[:, 2]).max() < pixels)
