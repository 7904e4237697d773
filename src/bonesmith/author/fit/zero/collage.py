"""Improving one frame's stack of layers: adding, moving, exchanging and dropping them."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from bonesmith.author.fit.zero.art import Art, about, moved, turn
from bonesmith.author.fit.zero.canvas import RIGID, SUPPLE, Canvas, Layer
from bonesmith.author.fit.zero.scanning import Scanner, coincide
from bonesmith.author.fit.zero.sizing import merit

STRAINED = 0.03
"""A layer with more `strain` than this is stretched."""
# What a layer must save, in pixels and as a share of its own area: little for an image known to be in
# these frames, and more for a stranger or a further copy, which can always find something to half match.
_REGULAR, _KNOWN, _STRANGE, _COPY = (1.5, 0.0), (6.0, 0.0), (6.0, 0.02), (10.0, 0.15)
# What a layer must save by stretching, likewise.
_STRETCHED = (3.0, 0.02)
# Layers are laid from the purest down, since what lies on top shows whole.
_PURITIES = (0.7, 0.55, 0.4)
_PUREST = 0.8
_ROUNDS = 4
_SWAP_ANGLES = 12
# Art that is this much longer than it is wide has ends.
_SLIM = 1.4


class Cast:
    """What is believed of the images in all the frames. Sizes are relative to a frame's common scale.

    `arts` are those still looked for; `copies` says how many of each a frame is known to hold.
    `regulars` are in most frames, and the `supple` often stretch. Costs in pixels are scaled by `fineness`.
    """

    def __init__(self, arts: list[Art], fineness: float) -> None:
        self.arts, self.fineness = list(arts), fineness
        self.copies: dict[Art, int] = {}
        self.regulars: set[Art] = set()
        self.sizes: dict[Art, float] = {}
        self.supple: set[Art] = set()

    def look_alikes(self, art: Art) -> list[Art]:
        """The images that might be taken for this one, itself among them."""
        return [
            other
            for other in self.arts
            if 0.6 < other.area / art.area < 1 / 0.6
            and 0.6 < other.slimness / art.slimness < 1 / 0.6
            and np.minimum(other.palette, art.palette).sum() > 0.6
        ]


class Collage:
    """`scale` is the frame's common one, in pixels a texel."""

    def __init__(self, canvas: Canvas, cast: Cast, scale: float) -> None:
        self.canvas, self.cast, self.scale = canvas, cast, scale

    def energy(self) -> float:
        """The loss, and what the layers cost."""
        layers = self.canvas.layers
        return self.canvas.loss() + sum(self._cost(each, layers[:depth]) for depth, each in enumerate(layers))

    def search(self) -> None:
        """Looks for the cast wherever the frame is unexplained, until no more are found."""
        for _ in range(_ROUNDS):
            before = list(self.canvas.layers)
            if not self.grow(self._scanned()):
                return
            self.settle(before)

    def grow(self, proposals: Iterable[Layer], *, purest: bool = False) -> bool:
        """Lays those that pay for themselves, or with `purest` only the clear matches. True if any did."""
        canvas, count = self.canvas, len(self.canvas.layers)
        waiting: list[Layer] = []
        for proposal in proposals:
            if not any(coincide(proposal, each, 0.5) for each in (*canvas.layers, *waiting)):
                # One that already matches at some depth stays there: it may be seen through another.
                layer, depth = canvas.weighed(proposal)
                depth = depth if layer.purity > _PUREST and layer.saved > 0 else -1
                waiting.append(canvas.weighed(self._fitted(proposal, depth, stretch=False))[0])
        for purity in (_PUREST, _PUREST) if purest else _PURITIES:
            queue, waiting = sorted(waiting, key=merit), []
            while queue:
                layer, depth = canvas.weighed(queue.pop())
                if layer.saved < self._cost(layer, canvas.layers) / 2:
                    continue
                if queue and merit(layer) < 0.9 * merit(queue[-1]):
                    queue = sorted([*queue, layer], key=merit)
                    continue
                if layer.purity > purity - 0.2:
                    layer, depth = canvas.weighed(self._fitted(layer, depth), depth)
                if layer.purity > purity and layer.saved > self._cost(layer, canvas.layers):
                    canvas.insert(depth, layer)
                else:
                    waiting.append(layer)
        return len(canvas.layers) > count

    def settle(self, settled: Sequence[Layer] = (), *, exchange: bool = False) -> None:
        """Refits each layer among the rest, and drops those that no longer pay.

        Those in `settled` are only weighed again. With `exchange`, each is also tried end for end,
        and as each image that is like it.
        """
        canvas = self.canvas
        for old in sorted(canvas.layers, key=lambda layer: layer.purity):
            depth = next(index for index, each in enumerate(canvas.layers) if each is old)
            canvas.lift(depth)
            layer, depth = canvas.weighed(old, depth)
            if any(old is each for each in settled) and layer.saved > 0.8 * old.saved:
                canvas.insert(depth, layer)
                continue
            layer = self._fitted(old, depth)
            if exchange:
                rivals = [self._fitted(each, depth, stretch=False) for each in self._stand_ins(layer)]
                rivals = [self._fitted(each, depth) for each in sorted(rivals, key=self._profit)[-2:]]
                layer = max([layer, *rivals], key=self._profit)
            layer, depth = canvas.weighed(layer, depth)
            if self._profit(layer) > 0:
                canvas.insert(depth, layer)

    def swap(self, one: Layer, other: Layer) -> None:
        """Tries two look-alikes in each other's places, which neither could reach alone."""
        before = self.canvas
        rest = [each for each in before.layers if each is not one and each is not other]
        if len(rest) != len(before.layers) - 2:
            return
        energy, self.canvas = self.energy(), Canvas(before.frame, rest)
        for art, place in (one.art, other), (other.art, one):
            centre, depth = moved(place.matrix, place.art.centre), self.canvas.weighed(place)[1]
            angles = np.arange(_SWAP_ANGLES) * math.tau / _SWAP_ANGLES
            starts = [
                Layer(art, about(place.matrix[:2, :2] @ turn(angle), art.centre, centre)) for angle in angles
            ]
            starts = sorted(starts, key=lambda each: -self.canvas.weighed(each)[0].saved)[:3]
            best = max((self._fitted(each, depth, stretch=False) for each in starts), key=self._profit)
            best, depth = self.canvas.weighed(best, depth)
            self.canvas.insert(depth, best)
        if self.energy() >= energy:
            self.canvas = before

    def rebuild(self, doubted: list[Layer], proposals: list[Layer]) -> None:
        """Lifts some layers and fills the gap afresh, if that ends better."""
        before, energy = self.canvas, self.energy()
        self.canvas = Canvas(before.frame, [a for a in before.layers if not any(a is b for b in doubted)])
        kept = list(self.canvas.layers)
        self.grow(proposals + self._scanned())
        self.grow(doubted)
        self.settle(kept)
        if self.energy() >= energy:
            self.canvas = before

    def _scanned(self) -> list[Layer]:
        scanner, found = Scanner(self.canvas), []
        for art in self.cast.arts:
            size = self._size(art)
            cost = self._cost(Layer(art, np.diag([size, size, 1])), self.canvas.layers)
            found += [
                each
                for each in scanner.find(art, size, self._give(art), least=cost)[:3]
                if each.saved > cost / 2
            ]
        return found

    def _stand_ins(self, layer: Layer) -> list[Layer]:
        art, found = layer.art, []
        centre = moved(layer.matrix, art.centre)
        for other in self.cast.look_alikes(art):
            lean = 0.0
            if min(art.slimness, other.slimness) > _SLIM:
                lean = math.atan2(*art.axis[::-1]) - math.atan2(*other.axis[::-1])
            linear = layer.matrix[:2, :2] * self._size(other) / self._size(art)
            for angle in (lean, lean + math.pi)[other is art : 1 + (art.slimness > _SLIM)]:
                found.append(Layer(other, about(linear @ turn(angle), other.centre, centre)))
        return found

    def _fitted(self, layer: Layer, depth: int, *, stretch: bool = True) -> Layer:
        """Rigid, unless stretching it pays."""
        size, canvas = self._size(layer.art), self.canvas
        if layer.art in self.cast.supple or (self._is_stretched(layer) and not stretch):
            return canvas.fitted(layer, depth, size, SUPPLE)
        (a, b), (c, d) = layer.matrix[:2, :2]
        centre = moved(layer.matrix, layer.art.centre)
        upright = about(size * turn(math.atan2(c - b, a + d)), layer.art.centre, centre)
        rigid = canvas.fitted(Layer(layer.art, upright), depth, size, RIGID)
        if not stretch:
            return rigid
        supple = canvas.fitted(layer if self._is_stretched(layer) else rigid, depth, size, SUPPLE)
        return supple if supple.saved > rigid.saved + _STRETCHED[0] + _STRETCHED[1] * rigid.area else rigid

    def _is_stretched(self, layer: Layer) -> bool:
        return strain(layer, self._size(layer.art)) > STRAINED

    def _profit(self, layer: Layer) -> float:
        return layer.saved - self._cost(layer, self.canvas.layers)

    def _cost(self, layer: Layer, others: list[Layer]) -> float:
        known = sum(each.art is layer.art for each in others) < self.cast.copies.get(layer.art, 0)
        pixels, share = _STRANGE
        if known:
            pixels, share = _REGULAR if layer.art in self.cast.regulars else _KNOWN
        is_copy = not known and any(each.art is layer.art for each in others)
        if is_copy or (layer.art.mirrored and layer.art not in self.cast.regulars):
            pixels, share = _COPY
        if layer.art not in self.cast.supple and self._is_stretched(layer):
            pixels, share = (
                pixels + _STRETCHED[0],
                share + _STRETCHED[1] + strain(layer, self._size(layer.art)) / 5,
            )
        return pixels * self.cast.fineness + share * layer.area

    def _size(self, art: Art) -> float:
        return self.scale * self.cast.sizes.get(art, 1.0)

    def _give(self, art: Art) -> float:
        return SUPPLE if art in self.cast.supple else RIGID


def strain(layer: Layer, scale: float) -> float:
    """How far it is from a plain turn at `scale`: 0.1 for a tenth longer, or shorter."""
    (a, b), (c, d) = layer.matrix[:2, :2].tolist()
    return (abs(math.hypot(a + d, c - b) / 2 - scale) + math.hypot(a - d, b + c) / 2) / scale
