"""Finding how many pixels of a frame a texel covers."""

import math

import numpy as np

from bonesmith.author.fit.zero.art import Art, scale_of
from bonesmith.author.fit.zero.canvas import SUPPLE, Canvas, Frame, Layer
from bonesmith.author.fit.zero.scanning import Scanner

# From one tried scale to the next. A fit closes half of such a gap.
_STEP = 1.2
# Only the largest images vote, since small ones match something at any scale.
_VOTERS = 24
# Votes within about this ratio's logarithm agree.
_AGREEMENT = 0.04


def common_scale(arts: list[Art], frames: list[Frame]) -> float | None:
    """The scale at which images explain most of these frames, or None if none explains any."""
    voters = sorted(arts, key=lambda art: -art.area)[:_VOTERS]
    figure = max(frame.area for frame in frames)
    if not figure:
        return None
    # From where all the art would cover a third of the figure, to where the least would cover it twice.
    least = math.sqrt(figure / 3 / sum(art.area for art in arts))
    most = math.sqrt(2 * figure / min(art.area for art in voters))
    scales = least * _STEP ** np.arange(min(math.ceil(math.log(most / least, _STEP)) + 1, 16))
    votes = []
    for frame in frames:
        canvas = Canvas(frame, [])
        scanner = Scanner(canvas)
        for art in voters:
            fitting = [scale for scale in scales if 30 < art.area * scale**2 < 2 * figure]
            votes += best_sizes(canvas, scanner, art, fitting)[:1]
    if not votes:
        return None
    sizes = np.log([scale_of(each.matrix) for each in votes])
    weights = np.array([merit(each) for each in votes])
    support = np.exp(-(((sizes[:, None] - sizes) / _AGREEMENT) ** 2) / 2) * weights
    winner = support[np.argmax(support.sum(axis=1))]
    return math.exp(winner @ sizes / winner.sum())


def best_sizes(
    canvas: Canvas, scanner: Scanner, art: Art, scales: list[float], squashes: tuple[float, ...] = (1.0,)
) -> list[Layer]:
    """Where an image fits at any of these scales, best first."""
    found = []
    for scale in scales:
        for squash in squashes:
            for layer in scanner.find(art, scale, 4 * SUPPLE if squash == 1 else SUPPLE, squash)[:1]:
                found.append(canvas.weighed(layer)[0])
    best = sorted(found, key=lambda layer: -merit(layer))[:2]
    fits = [canvas.weighed(canvas.fitted(each, -1, scale_of(each.matrix), SUPPLE))[0] for each in best]
    return sorted((each for each in fits if merit(each) > 0), key=lambda layer: -merit(layer))


def merit(layer: Layer) -> float:
    """Loss saved, discounted steeply where the layer also paints much that is wrong."""
    return layer.saved * max(layer.purity, 0) ** 2
