"""From each frame's layers to images followed through time, and the order in which they are drawn."""

import math
from collections import Counter

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from bonesmith.author.fit.zero.art import ROUND, Art, about, moved, scale_of, turn
from bonesmith.author.fit.zero.canvas import RIGID, SUPPLE, Canvas, Layer
from bonesmith.author.fit.zero.collage import STRAINED, strain
from bonesmith.author.fit.zero.parts import angles_of, mean_angle
from bonesmith.author.fit.zero.patches import without_patches
from bonesmith.author.fit.zero.survey import Survey
from bonesmith.geometry.angles import shortest_radians
from bonesmith.geometry.arrays import Floats

Trail = dict[int, int]
"""One copy of one image: for each frame that has it, its depth there."""

# In pixels of loss: a half turn from one frame to the next, and being upside down in one frame.
_SPIN, _UPENDED = 12.0, 1.0
# Two fits that are as good differ by up to this share of what they save.
_CHANCE = 0.025
# Sizes within this share of each other are the same size.
_SAME_SIZE = 0.015


def trails_of(survey: Survey) -> list[Trail]:
    """Copies of an image are told apart by where they were last seen, in the figure."""
    trails: dict[Art, list[Trail]] = {art: [] for art in survey.cast.arts}
    for frame in survey.frames:
        frame.layers = [each for each in frame.layers if each.art in trails]

    def place(index: int, depth: int) -> Floats:
        frame = survey.frames[index]
        layer = frame.layers[depth]
        middle = np.array(frame.colours.shape[1::-1]) / 2
        return np.asarray((moved(layer.matrix, layer.art.centre) - middle) / survey.scales[index])

    for index, frame in enumerate(survey.frames):
        for art in Counter(each.art for each in frame.layers):
            depths = [depth for depth, each in enumerate(frame.layers) if each.art is art]
            depths = sorted(depths, key=lambda depth: -frame.layers[depth].saved)[: survey.cast.copies[art]]
            known = trails[art]
            if known:
                last = [place(*next(reversed(trail.items()))) for trail in known]
                pairs = linear_sum_assignment(cdist(last, [place(index, depth) for depth in depths]))
                for row, column in zip(*pairs, strict=True):
                    known[row][index] = depths[column]
            known += [{index: depth} for depth in depths if all(trail.get(index) != depth for trail in known)]
    found = [trail for known in trails.values() for trail in known]
    layers = [{index: survey.frames[index].layers[depth] for index, depth in each.items()} for each in found]
    kept = without_patches(layers, len(survey.frames))
    return [{index: trail[index] for index in own} for trail, own in zip(found, kept, strict=True) if own]


def steady(survey: Survey, trails: list[Trail]) -> None:
    """Turns each layer that looks much the same either way round so that it does not spin between frames."""
    options: list[dict[int, list[Layer]]] = [{} for _ in trails]
    for index, frame in enumerate(survey.frames):
        canvas = Canvas(frame, frame.layers)
        for trail, found in zip(trails, options, strict=True):
            if index in trail:
                layer = canvas.lift(trail[index])
                found[index] = _ways_round(canvas, layer, survey.scales[index] * survey.cast.sizes[layer.art])
                canvas.insert(trail[index], layer)
    # The surest go first, and the rest lean towards lying the same way up as those that they touch.
    settled: list[Trail] = []
    for trail, found in sorted(zip(trails, options, strict=True), key=lambda pair: -_sureness(pair[1])):
        totals, paths, before, leant = np.zeros(1), [list[Layer]()], None, 0.0
        for index, layers in found.items():
            others = [survey.frames[index].layers[each[index]] for each in settled if index in each]
            lean = _lean(layers[0], others)
            if len(layers[0].art.symmetries) == ROUND:
                layers = [_turned_to(layers[0], lean)]
            angles = angles_of(np.array([each.matrix for each in layers]))
            own = _UPENDED * np.abs(shortest_radians(angles - lean)) / math.pi + _shortfalls(layers)
            steps = totals[:, None] + np.zeros(len(layers))
            if before is not None:
                # It may keep still in the world, or go round with what it touches.
                spins = np.abs(
                    shortest_radians(angles - before[:, None] - np.array([0, lean - leant])[:, None, None])
                )
                steps += _SPIN * (spins.min(axis=0) / math.pi) ** 2
            paths = [[*paths[row], layer] for layer, row in zip(layers, steps.argmin(axis=0), strict=True)]
            totals, before, leant = steps.min(axis=0) + own, angles, lean
        for index, layer in zip(found, paths[int(totals.argmin())], strict=True):
            survey.frames[index].layers[trail[index]] = layer
        settled.append(trail)


def sizes_of(survey: Survey, trails: list[Trail]) -> list[float]:
    """Each trail's size, relative to its shots' scales. Those that nearly agree are made to agree."""
    sizes, weights, slack = [], [], []
    for trail in trails:
        measured = []
        clearest = sorted(trail, key=lambda index: -survey.frames[index].layers[trail[index]].saved)
        art = survey.frames[clearest[0]].layers[trail[clearest[0]]].art
        for index in clearest if art in survey.cast.supple else clearest[:5]:
            canvas = Canvas(survey.frames[index], survey.frames[index].layers)
            layer = canvas.lift(trail[index])
            free = canvas.fitted(layer, trail[index], scale_of(layer.matrix), SUPPLE)
            measured.append(scale_of(free.matrix) / survey.scales[index])
        sizes.append(float(np.median(measured)))
        saved, supple = survey.frames[clearest[0]].layers[trail[clearest[0]]].saved, art in survey.cast.supple
        weights.append(saved * (0.1 if supple else 1))
        # A part's size is known to about a third of a pixel over its width, unless it keeps changing.
        slack.append(_SAME_SIZE * (5 if supple else 1) + 0.3 / math.sqrt(max(saved, 1)))
    common = float(np.quantile(sizes, 0.5, weights=weights, method="inverted_cdf"))
    return [
        common if abs(size / common - 1) < play else size for size, play in zip(sizes, slack, strict=True)
    ]


def stacking(survey: Survey, slots: list[Trail]) -> Floats:
    """[frame, a, b]: the loss saved by drawing slot a over slot b rather than under it."""
    evidence = np.zeros((len(survey.frames), len(slots), len(slots)))
    for index, frame in enumerate(survey.frames):
        present = sorted((trail[index], slot) for slot, trail in enumerate(slots) if index in trail)
        canvas = Canvas(frame, [frame.layers[depth] for depth, _ in present])
        for depth, (_, slot) in enumerate(present):
            layer = canvas.lift(depth)
            others = [other for _, other in present if other != slot]
            evidence[index, slot, others] = np.diff(canvas.depths(layer)[:, 0])
            canvas.insert(depth, layer)
    return (evidence - evidence.transpose(0, 2, 1)) / 2


def ordered(evidence: Floats, start: list[int], least: float) -> list[int]:
    """Back to front. Slots move from `start` one at a time, while a move saves more than `least`."""
    order = list(start)
    while True:
        best = least, 0, 0
        for depth, slot in enumerate(order):
            gains = np.cumsum([0, *(evidence[slot, other] for other in order if other != slot)])
            gains -= gains[depth] + 1e-6 * np.abs(np.arange(len(order)) - depth)
            best = max(best, (float(gains.max()), depth, int(gains.argmax())))
        if best[0] <= least:
            return order
        order.insert(best[2], order.pop(best[1]))


def _ways_round(canvas: Canvas, layer: Layer, scale: float) -> list[Layer]:
    art, ways = layer.art, [canvas.weighed(layer)[0]]
    if len(art.symmetries) % 2:
        flipped = Layer(art, layer.matrix @ about(turn(math.pi), art.centre, art.centre))
        flipped, depth = canvas.weighed(flipped)
        if flipped.saved > ways[0].saved / 3:
            stiffness = SUPPLE if strain(layer, scale) > STRAINED else RIGID
            flipped = canvas.weighed(canvas.fitted(flipped, depth, scale, stiffness))[0]
        ways.append(flipped)
    return [way._replace(matrix=way.matrix @ spin) for way in ways for spin in art.symmetries]


def _shortfalls(ways: list[Layer]) -> Floats:
    """How much less each saves than the best, beyond what chance would give."""
    saved = np.array([each.saved for each in ways])
    return np.asarray(np.maximum(saved.max() - saved - 1 - _CHANCE * saved.max(), 0))


def _sureness(found: dict[int, list[Layer]]) -> float:
    return float(np.mean([np.sort(_shortfalls(ways))[1] for ways in found.values()]))


def _lean(layer: Layer, others: list[Layer]) -> float:
    """The mean angle of the layers that this one overlaps, in radians. It is upright if there are none."""
    own = moved(layer.matrix, layer.art.points[::4])
    weights = [1.0]
    for other in others:
        spacing = math.sqrt(other.area / len(other.art.points))
        weights.append(
            float((cdist(own, moved(other.matrix, other.art.points)).min(axis=1) < spacing + 1).sum()) * 10
        )
    return mean_angle(angles_of(np.array([np.eye(3), *(each.matrix for each in others)])), np.array(weights))


def _turned_to(layer: Layer, angle: float) -> Layer:
    spin = turn(angle - float(angles_of(layer.matrix)))
    return layer._replace(matrix=layer.matrix @ about(spin, layer.art.centre, layer.art.centre))
