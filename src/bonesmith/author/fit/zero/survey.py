"""Placing the loose images in every frame, each frame learning from the others."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations

import numpy as np

from bonesmith.author.fit.zero.art import Art, moved, scale_of
from bonesmith.author.fit.zero.canvas import RIGID, Canvas, Frame, Layer
from bonesmith.author.fit.zero.collage import STRAINED, Cast, Collage, strain
from bonesmith.author.fit.zero.scanning import Scanner
from bonesmith.author.fit.zero.sizing import best_sizes
from bonesmith.author.fit.zero.threads import in_threads

PASSES = 4
"""Over all the frames."""
# About this many frames are searched first, with nothing to go on, and lend what they find to the rest.
_SCOUTS = 8
# A frame with no more than this share of its figure unexplained needs no further search.
_DONE = 0.002
# How many of the worst frames are searched for images that are mirrored, or of another size or shape.
_ODD_FRAMES = 2
_VEILS = 3
_ODD_SIZES = (0.5, 0.63, 0.8, 1.0, 1.25, 1.6, 2.0)
_ODD_SQUASHES = (1.0, 0.75, 1.33)
# In a figure of fewer pixels than this, less is asked of each layer.
_FULL_FIGURE = 7000
# A layer vouches for its image if it saves this many pixels, and is within this of the best purities.
_VOUCHING, _IMPURE = 10.0, 0.15


class Survey:
    """`shots` holds each shot's frames in order, and `scales` each shot's pixels a texel.

    Each pass reads the other frames as they were before it, so threads do not change the result.
    """

    def __init__(self, arts: list[Art], shots: list[list[Frame]], scales: list[float]) -> None:
        self.frames = [frame for frames in shots for frame in frames]
        fineness = min(max(max(frame.area for frame in self.frames) / _FULL_FIGURE, 0.4), 1.0)
        self.arts, self.cast = arts, Cast(arts, fineness)
        self.shot = [index for index, frames in enumerate(shots) for _ in frames]
        self.scales = [scales[index] for index in self.shot]
        self.pure = 0.8

    def run(self, tick: Callable[[], None]) -> None:
        """Fills in each frame's layers. `tick` is called `PASSES` times for each frame."""
        every = range(len(self.frames))
        scouts = every[:: max(2, len(every) // _SCOUTS)]
        self._each(self._first, scouts, tick)
        self._census(final=False)
        self._oddities(scouts)
        self._each(self._first, [index for index in every if index not in scouts], tick)
        for step in range(1, PASSES):
            self._census(final=step > 1)
            if step == 1:
                self._oddities(every)
                self._strangers()
            self._each(partial(self._again, margin=_IMPURE * 2 / 3 * (step % 2)), every, tick)
        self._census(final=True)

    def collage(self, index: int) -> Collage:
        frame = self.frames[index]
        layers = [each for each in frame.layers if each.art in self.cast.arts]
        return Collage(Canvas(frame, layers), self.cast, self.scales[index])

    def _each(
        self, improve: Callable[[int], list[Layer]], indices: Sequence[int], tick: Callable[[], None]
    ) -> None:
        for index, layers in zip(indices, in_threads(improve, indices, tick), strict=True):
            self.frames[index].layers = layers

    def _first(self, index: int) -> list[Layer]:
        collage = self.collage(index)
        collage.grow(self._borrowed(index, []), purest=True)
        collage.search()
        collage.settle(exchange=True)
        return collage.canvas.layers

    def _again(self, index: int, margin: float) -> list[Layer]:
        """Layers are doubted unless they are sure by `margin` of purity."""
        collage = self.collage(index)
        layers = collage.canvas.layers
        settled = [
            each
            for each in layers
            if self._is_sure(each, _IMPURE * 2 / 3) and len(self.cast.look_alikes(each.art)) == 1
        ]
        collage.grow(self._borrowed(index, layers))
        collage.settle(settled, exchange=True)
        if self._unexplained(collage) > _DONE:
            counts = Counter(each.art for each in layers)
            sure = [
                each
                for each in layers
                if self._is_sure(each, margin) and counts[each.art] <= self.cast.copies.get(each.art, 0)
            ]
            doubted = [each for each in layers if not any(each is other for other in sure)]
            collage.rebuild(doubted, self._borrowed(index, sure))
        for one, other in combinations(list(collage.canvas.layers), 2):
            doubtful = max(one.purity, other.purity) < self.pure + _IMPURE * 0.8
            if doubtful and one.art is not other.art and other.art in self.cast.look_alikes(one.art):
                collage.swap(one, other)
        return collage.canvas.layers

    def _unexplained(self, collage: Collage) -> float:
        return Scanner(collage.canvas).unexplained / max(collage.canvas.frame.area, 1)

    def _is_sure(self, layer: Layer, margin: float = 0.0) -> bool:
        telling = layer.saved > max(_VOUCHING * self.cast.fineness, min(0.1 * layer.area, 1.5 * layer.left))
        return telling and layer.purity > self.pure + margin

    def _census(self, *, final: bool) -> None:
        """Learns which images are there, how many of each, at what size, and which of them stretch."""
        layers = [each for frame in self.frames for each in frame.layers]
        if not layers:
            return
        purities, weights = [each.purity for each in layers], [each.saved for each in layers]
        self.pure = float(np.quantile(purities, 0.6, weights=weights, method="inverted_cdf")) - _IMPURE
        cast, sure = self.cast, dict[Art, list[tuple[Layer, float]]]()
        counts, surveyed = [], sum(bool(frame.layers) for frame in self.frames)
        for frame, scale in zip(self.frames, self.scales, strict=True):
            vouching = [each for each in frame.layers if self._is_sure(each)]
            # A second copy is a likely way to patch over a miss, so it must be surer than a first.
            clear = Counter(each.art for each in vouching if self._is_sure(each, _IMPURE / 2))
            counts.append(Counter({each.art for each in vouching}) | clear)
            for each in vouching:
                sure.setdefault(each.art, []).append((each, scale))
        cast.copies, cast.supple = {}, set()
        for art in [art for art in sure if final and art.mirrored]:
            # Art that is much like its mirror image is only mirrored if it is so in many frames.
            if len(sure[art]) < len(sure.get(art.original, ())) / 2:
                del sure[art]
        for art, seen in sure.items():
            # A further copy must be there in half of the frames that have the first.
            ranked = sorted((count[art] for count in counts if count[art]), reverse=True)
            cast.copies[art] = ranked[len(ranked) // 2]
            cast.sizes[art] = float(np.median([scale_of(each.matrix) / scale for each, scale in seen]))
            strains = [strain(each, scale * cast.sizes[art]) for each, scale in seen]
            if len(seen) > 2 and np.quantile(strains, 0.6) > STRAINED:
                cast.supple.add(art)
        cast.regulars = {art for art, seen in sure.items() if len(seen) > 0.6 * surveyed}
        # An image that is seldom seen is taken to stretch if those like it do.
        rare = [art for art in cast.arts if len(sure.get(art, ())) <= 2]
        cast.supple |= {art for art in rare if cast.supple.intersection(cast.look_alikes(art))}
        every = [*self.arts, *(art for art in sure if art.mirrored)]
        cast.arts = [art for art in every if art in sure or not final]

    def _oddities(self, indices: Sequence[int]) -> None:
        """Looks in the worst frames for images that are mirrored, or not at the common scale."""
        shares = {index: self._unexplained(self.collage(index)) for index in indices}
        for index in sorted(shares, key=lambda index: -shares[index])[:_ODD_FRAMES]:
            if shares[index] <= 5 * _DONE:
                return
            before = self.collage(index)
            sure = [each for each in before.canvas.layers if self._is_sure(each)]
            collage = Collage(Canvas(self.frames[index], sure), self.cast, self.scales[index])
            scanner, found = Scanner(collage.canvas), []
            for art in self.arts:
                found += best_sizes(collage.canvas, scanner, art.mirror, [collage.scale])[:1]
                if not any(each.art is art for each in sure):
                    scales = [collage.scale * size for size in _ODD_SIZES]
                    scales = [s for s in scales if 30 < art.area * s**2 < 3 * scanner.unexplained]
                    found += best_sizes(collage.canvas, scanner, art, scales, _ODD_SQUASHES)[:1]
            collage.grow([*found, *before.canvas.layers])
            collage.settle()
            if collage.energy() < before.energy():
                self.frames[index].layers = collage.canvas.layers
        self._census(final=False)

    def _strangers(self) -> None:
        """Looks for images not yet seen beneath the layers that match worst, which may be see-through."""
        for index in sorted(range(len(self.frames)), key=lambda index: -self.frames[index].area)[
            :_ODD_FRAMES
        ]:
            collage = self.collage(index)
            layers, found = collage.canvas.layers, []
            unseen = [art for art in self.arts if art not in self.cast.copies]
            for depth in np.argsort([-each.left for each in layers], kind="stable")[:_VEILS].tolist():
                scanner = Scanner(collage.canvas, depth)
                found += [each for art in unseen for each in scanner.find(art, collage.scale, RIGID)[:2]]
            collage.grow(found)
            self.frames[index].layers = collage.canvas.layers
        self._census(final=False)

    def _borrowed(self, index: int, present: list[Layer]) -> list[Layer]:
        """Where other frames suggest that the images missing from `present` are."""
        anchors = {each.art: each for each in present if self._is_sure(each)}
        counts = Counter(each.art for each in present if self._is_sure(each))
        found = []
        for art, copies in self.cast.copies.items():
            if counts[art] >= copies:
                continue
            sources = [
                (other, each)
                for other, frame in enumerate(self.frames)
                for each in frame.layers
                if other != index and each.art is art and self._is_sure(each)
            ]
            nearest = sorted(sources, key=lambda pair: abs(pair[0] - index))[: 2 * copies]
            clearest = sorted(sources, key=lambda pair: -pair[1].saved)[:1]
            for other, layer in nearest + clearest:
                source = self.frames[other]
                if self.shot[other] == self.shot[index]:
                    matrix = layer.matrix.copy()
                    matrix[:2, 2] += source.corner - self.frames[index].corner
                    found.append(Layer(art, matrix))
                shared = [each for each in source.layers if each.art in anchors and each.art is not art]
                for anchor in sorted(shared, key=lambda each: _gap(each, layer))[:2]:
                    carry = anchors[anchor.art].matrix @ np.linalg.inv(anchor.matrix)
                    found.append(Layer(art, carry @ layer.matrix))
        return found


def _gap(anchor: Layer, layer: Layer) -> float:
    """Pixels from the middle of `layer` to the art of `anchor`."""
    points = moved(anchor.matrix, anchor.art.points) - moved(layer.matrix, layer.art.centre)
    return float(np.linalg.norm(points, axis=1).min())
