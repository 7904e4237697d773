"""One palette for a whole animation, so that a colour never flickers between frames."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from bonesmith.base.pixels import Pixels
from bonesmith.formats.pictures.pixels import Colour, word, words

CLEAR = 255
"""The index kept for transparency. The colours come before it."""

_SAMPLED_PIXELS = 500_000
_FITTED_COLOURS = 24_000
_REFINEMENTS = 8
# A colour on this share of the figure is a flat fill, and is kept exactly.
_FLAT_SHARE = 0.01
# The eye minds an error in green most and in blue least. Whole weights keep float32 distances exact,
# so that every machine picks the same colours.
_CHANNEL_WEIGHTS = np.array([3, 4, 2], np.float32)
_OPAQUE_ENOUGH = 128 << 24
_RGB = 0xFFFFFF
# Few enough that BLAS keeps to the calling thread, where its own would spin against ours.
_MATCHED_AT_ONCE = 320

Points = NDArray[np.float32]


class Palette:
    """Up to 255 colours as [colour, RGB]. Threads may share one: they would all cache the same answers."""

    def __init__(self, colours: NDArray[np.uint8]) -> None:
        self.colours = colours
        self._points = colours * _CHANNEL_WEIGHTS
        # For each 24-bit colour, its index plus one, or 0 until it is first met.
        self._known = np.zeros(_RGB + 1, np.uint8)

    def indices(self, frame: Pixels) -> NDArray[np.uint8]:
        """Each pixel's nearest colour, or CLEAR where it is under half opaque."""
        pixels = words(frame)
        colours = pixels & _RGB
        found = self._known.take(colours)
        if not found.all():
            unmet = found == 0
            new = _distinct(colours[unmet])[0]
            self._known[new] = _nearest(_points(new), self._points) + 1
            found[unmet] = self._known.take(colours[unmet])
        found -= 1
        found[pixels < _OPAQUE_ENOUGH] = CLEAR
        return found


def choose_palette(frames: Iterable[Pixels], count: int, background: Colour) -> Palette:
    """Fitted to a sample of each of the `count` frames. The background is kept exactly."""
    chance = np.random.default_rng(0)
    quota = max(1, _SAMPLED_PIXELS // count)
    sample, filled = np.empty(quota * count, np.uint32), 0
    for frame in frames:
        pixels = words(frame)
        figure = pixels[(pixels != word(background)) & (pixels >= _OPAQUE_ENOUGH)]
        if figure.size > quota:
            figure = figure[chance.integers(figure.size, size=quota)]
        sample[filled : filled + figure.size] = figure
        filled += figure.size
    colours, uses = _distinct(sample[:filled] & np.uint32(_RGB))
    if len(colours) >= CLEAR:
        colours = _fitted(colours, uses, word(background) & _RGB)
    return Palette(_channels(np.append(np.uint32(word(background) & _RGB), colours)))


def _fitted(colours: NDArray[np.uint32], uses: NDArray[np.intp], background: int) -> NDArray[np.uint32]:
    """Weighted k-means: the 254 colours that, with the background, stand in best for `colours`."""
    fixed = np.append(np.uint32(background), colours[uses >= _FLAT_SHARE * uses.sum()])
    # Damping the counts stops large areas from taking the colours that eyes and trim need.
    points, weights = _thinned(_points(colours), np.sqrt(uses))
    centres = _spread(points, weights, _points(fixed))
    for _ in range(_REFINEMENTS):
        owners = _nearest(points, centres)
        mass = np.bincount(owners, weights, CLEAR)
        sums = np.stack([np.bincount(owners, weights * axis, CLEAR) for axis in points.T], axis=1)
        free = (mass > 0) & (np.arange(CLEAR) >= len(fixed))
        centres[free] = np.rint(sums[free] / mass[free, None] / _CHANNEL_WEIGHTS) * _CHANNEL_WEIGHTS
    red, green, blue = (centres[1:] / _CHANNEL_WEIGHTS).astype(np.uint32).T
    packed: NDArray[np.uint32] = red | green << 8 | blue << 16
    return packed


def _thinned(points: Points, weights: NDArray[np.float64]) -> tuple[Points, NDArray[np.float64]]:
    """A bounded number of points, drawn in proportion to weight, which stand for them all."""
    if len(points) <= _FITTED_COLOURS:
        return points, weights
    running = np.cumsum(weights)
    draws = np.diff(np.floor(running * (_FITTED_COLOURS / running[-1])), prepend=0)
    return points[draws > 0], draws[draws > 0]


def _spread(points: Points, weights: NDArray[np.float64], fixed: Points) -> Points:
    """Starting centres: after the fixed ones, always the point that is served worst."""
    centres = np.empty((CLEAR, 3), np.float32)
    axes = np.ascontiguousarray(points.T)
    error = np.full(len(points), np.inf, np.float32)
    for index in range(CLEAR):
        centres[index] = fixed[index] if index < len(fixed) else points[np.argmax(error * weights)]
        np.minimum(error, np.square(axes - centres[index, :, None]).sum(axis=0), out=error)
    return centres


def _nearest(points: Points, centres: Points) -> NDArray[np.intp]:
    # |p - c|² is |c|² - 2 p·c, plus a term that is the same for every c.
    lengths, doubled = np.square(centres).sum(axis=1), -2 * centres.T
    owners = np.empty(len(points), np.intp)
    for at in range(0, len(points), _MATCHED_AT_ONCE):
        distances = points[at : at + _MATCHED_AT_ONCE] @ doubled
        distances += lengths
        owners[at : at + _MATCHED_AT_ONCE] = distances.argmin(axis=1)
    return owners


def _distinct(colours: NDArray[np.uint32]) -> tuple[NDArray[np.uint32], NDArray[np.intp]]:
    return np.unique(colours, return_counts=True)


def _channels(colours: NDArray[np.uint32]) -> NDArray[np.uint8]:
    return colours.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3]


def _points(colours: NDArray[np.uint32]) -> Points:
    return _channels(colours) * _CHANNEL_WEIGHTS
