"""Roles for the parts whose names say nothing, from their shapes and what they touch.

The head is the thick part on top, and the body the one that it sits on. A limb is a run of pieces that
join end to end, and of all such runs the pair that is most alike is taken.
"""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np

from bonesmith.author.parts.cutting import by_islands, is_forked
from bonesmith.author.parts.naming import ARM_ROLES, FACE_ROLES, LEG_ROLES, Role
from bonesmith.author.parts.part import Part
from bonesmith.author.parts.sketch import Sketch
from bonesmith.geometry.arrays import Mask

_ITEMS: dict[Role | None, Role] = {
    **dict.fromkeys(("head", "front_hair", "back_hair", *FACE_ROLES), "head_item"),
    **dict.fromkeys(("pelvis", "hip_item", "skirt", "tail"), "hip_item"),
    **dict.fromkeys((*ARM_ROLES, *LEG_ROLES), "prop"),
}
# The largest so many parts are tried as limbs, and the best so many runs as pairs.
_MOST_PIECES, _MOST_RUNS = 30, 60
_LEAST_MERIT = 0.05


class _Piece(NamedTuple):
    """A part, run through from `start` to `end`."""

    part: Part
    start: complex
    end: complex
    length: float
    girth: float


class _Run(NamedTuple):
    """Pieces from the body outward. `merit` is at most 1."""

    pieces: tuple[_Piece, ...]
    merit: float

    @property
    def length(self) -> float:
        return sum(each.length for each in self.pieces) - sum(each.girth for each in self.pieces[1:])


def guess_roles(parts: list[Part], sketch: Sketch) -> None:
    """Fills in every role that is None, unless there is no head and body to relate the parts to."""
    guesser = _Guesser(parts, sketch)
    for part in guesser.unknown():
        part.is_stated = False
    if guesser.unknown() and not guesser.has("head"):
        guesser.find_head()
    if guesser.unknown() and guesser.has("head") and not guesser.has("torso", "dress"):
        guesser.find_torso()
    if guesser.unknown() and guesser.has("torso", "dress"):
        if not guesser.has(*LEG_ROLES):
            guesser.find_legs()
        if not guesser.has(*ARM_ROLES):
            guesser.find_arms()
        guesser.attach_the_rest()


def _near(value: float, usual: float, spread: float) -> float:
    return math.exp(-(((value - usual) / spread) ** 2))


class _Guesser:
    def __init__(self, parts: list[Part], sketch: Sketch) -> None:
        self._parts, self._sketch = parts, sketch
        self._top, self._floor = (each.imag for each in sketch.box(sketch.mask(*parts)))
        self._girths = {each: float(sketch.depth(sketch.mask(each)).max()) for each in parts}
        self._hands: list[_Piece] = []
        self._boxes = {each: sketch.box(sketch.mask(each)) for each in parts}

    def has(self, *roles: Role) -> bool:
        return any(each.role in roles for each in self._parts)

    def unknown(self) -> list[Part]:
        return [each for each in self._parts if each.role is None]

    def _mask(self, *roles: Role) -> Mask:
        return self._sketch.mask(*(each for each in self._parts if each.role in roles))

    def find_head(self) -> None:
        """Of the thick parts on top, the foremost: hair lies behind a face, or is thinner than it."""
        limit = self._top + 0.42 * (self._floor - self._top)
        high = [each for each in self.unknown() if sum(self._boxes[each]).imag / 2 < limit]
        if high:
            top = max(
                high,
                key=lambda each: (
                    self._girths[each]
                    * (1.3 - (sum(self._boxes[each]).imag / 2 - self._top) / (limit - self._top))
                ),
            )
            around = self._sketch.mask(top)
            alike = [
                each
                for each in high
                if self._girths[each] > 0.72 * self._girths[top]
                and (self._sketch.mask(each) & around).sum() > 0.5 * self._sketch.mask(each).sum()
            ]
            alike[-1].role = "head"

    def find_torso(self) -> None:
        sketch = self._sketch
        low, high = sketch.box(self._mask("head"))

        def merit(part: Part) -> float:
            start, end = self._boxes[part]
            drop = max(end.imag - high.imag, 0)
            gap = max(start.imag - high.imag, 0) / sketch.size
            aside = (start + end - low - high).real / 2 / (high - low).real
            return self._girths[part] * math.sqrt(drop) * _near(gap, 0, 0.1) * _near(aside, 0, 0.6)

        best = max(self.unknown(), key=merit)
        best.role = "torso" if merit(best) > 0 and sum(self._boxes[best]).imag / 2 > high.imag else None

    def find_legs(self) -> None:
        sketch = self._sketch
        low, high = sketch.box(self._mask("torso", "dress"))
        if high.imag > self._floor - 0.04 * sketch.size:
            return
        grounded = [
            each for each in self.unknown() if self._boxes[each][1].imag > self._floor - 0.04 * sketch.size
        ]
        if pairs := [each for each in grounded if self._is_pair(each)]:
            # Both legs are on one layer, perhaps under another that holds both shoes.
            reach = sketch.grown(sketch.mask(*pairs), 0.01 * sketch.size)
            for part in self.unknown():
                if (
                    (sketch.mask(part) & reach).any()
                    and self._is_pair(part)
                    and sum(self._boxes[part]).imag / 2 > high.imag
                ):
                    part.role = "leg"
            return
        runs = []
        for run in self._runs():
            start, last = run.pieces[0].start, run.pieces[-1]
            is_down = last.part in grounded and all(
                each.end.imag > each.start.imag - each.girth for each in run.pieces
            )
            seat = _near(min(start.imag - high.imag + 0.05 * sketch.size, 0), 0, 0.15 * sketch.size) * _near(
                max(start.imag - high.imag, 0), 0, 0.09 * sketch.size
            )
            upright = _near((last.start - start).real, 0, 0.2 * sketch.size) * _near(
                start.real, (low + high).real / 2, (high - low).real
            )
            runs.append(_Run(run.pieces, run.merit * is_down * seat * upright))
        self._take(runs, LEG_ROLES)

    def find_arms(self) -> None:
        sketch = self._sketch
        low, _ = sketch.box(self._mask("torso", "dress"))
        chin, reach = (
            sketch.box(self._mask("head"))[1].imag if self.has("head") else low.imag,
            sketch.depth(~self._mask("torso", "dress")),
        )
        top = max(low.imag, chin - 0.05 * sketch.size)
        stature, widest = self._floor - top, sketch.depth(self._mask("torso", "dress")).max()
        runs = []
        for run in self._runs():
            first = run.pieces[0]
            seat = _near(first.start.imag, top + 0.05 * stature, 0.17 * stature) * _near(
                float(reach[sketch.at(first.start)].min()), 0, 0.07 * sketch.size
            )
            slim = _near(max(max(each.girth for each in run.pieces) / widest, 0.6), 0.6, 0.3)
            slim *= run.length > 4 * first.girth
            runs.append(_Run(run.pieces, run.merit * seat * slim * _near(run.length / stature, 0.55, 0.25)))
        self._take(runs, ARM_ROLES)

    def _is_pair(self, part: Part) -> bool:
        return len(by_islands(part, self._sketch)) == 2 or is_forked(part, self._sketch)

    def _runs(self) -> list[_Run]:
        """Every way of joining up to three pieces end to end."""
        sketch, pieces = self._sketch, []
        for part in sorted(self.unknown(), key=lambda each: -int(sketch.mask(each).sum()))[:_MOST_PIECES]:
            mask, girth = sketch.bridged(sketch.mask(part)), self._girths[part]
            one, other, length = sketch.ends(mask)
            ends = [
                sketch.centre(mask & (np.abs(sketch.places - each) <= 1.5 * girth)) for each in (one, other)
            ]
            pieces += [_Piece(part, ends[way], ends[1 - way], length, girth) for way in (0, 1)]
        found = layer = [_Run((each,), 1.0) for each in pieces]
        for _ in range(2):
            longer = (
                _Run((*run.pieces, each), run.merit * self._join(run, each))
                for run in layer
                for each in pieces
            )
            layer = [each for each in longer if each.merit > _LEAST_MERIT]
            found = found + layer
        return found

    def _join(self, run: _Run, piece: _Piece) -> float:
        """How well a piece carries on from the end of a run."""
        last, sketch = run.pieces[-1], self._sketch
        girth = max(last.girth, piece.girth)
        if any(each.part is piece.part for each in run.pieces) or abs(last.end - piece.start) > 3.5 * girth:
            return 0.0
        own = sketch.mask(piece.part)
        overlap = (own & sketch.mask(last.part)).sum() / min(own.sum(), sketch.mask(last.part).sum())
        is_onward = (
            abs(piece.end - run.pieces[0].start) > abs(last.end - run.pieces[0].start)
            or piece.end.imag > last.end.imag
        )
        is_touching = overlap > 0 or abs(last.end - piece.start) < 1.5 * girth
        alike = _near(math.log(piece.girth / last.girth), 0, 1.3)
        return (
            is_onward
            * is_touching
            * alike
            * _near(max(overlap, 0.5), 0.5, 0.4)
            * _near(abs(last.end - piece.start), 0, 4 * girth)
        )

    def _take(self, runs: list[_Run], roles: tuple[Role, ...]) -> None:
        def merit(run: _Run) -> float:
            # Each piece that is explained counts for something.
            return run.merit * (1 + 0.35 * len(run.pieces))

        def together(pair: tuple[_Run, _Run]) -> float:
            one, other = pair
            is_apart = not {each.part for each in one.pieces} & {each.part for each in other.pieces}
            level = _near((one.pieces[0].start - other.pieces[0].start).imag, 0, 0.12 * self._sketch.size)
            girths = _near(math.log(one.pieces[0].girth / other.pieces[0].girth), 0, 0.6)
            return (
                is_apart
                * merit(one)
                * merit(other)
                * level
                * girths
                * _near(math.log(one.length / other.length), 0, 0.6)
            )

        best = sorted((each for each in runs if each.merit > _LEAST_MERIT), key=merit, reverse=True)[
            :_MOST_RUNS
        ]
        pair = max(combinations(best, 2), key=together, default=None)
        for run, hint in zip(
            pair if pair and together(pair) > _LEAST_MERIT**2 else best[:1], "ab", strict=False
        ):
            upper, whole, middle, end = roles
            self._hands += run.pieces[-1:] if whole == "arm" else ()
            is_stub = run.pieces[-1].length < 0.6 * run.pieces[0].length
            named = {
                1: (whole,),
                2: (whole, end if is_stub or whole == "leg" else middle),
                3: (upper, middle, end),
            }[len(run.pieces)]
            for piece, role in zip(run.pieces, named, strict=True):
                piece.part.role, piece.part.hint = role, hint if len(best) > 1 else None

    def _is_held(self, part: Part, hand: _Piece) -> bool:
        """At the end of an arm, and next to it in the stack."""
        is_next = abs(self._parts.index(part) - self._parts.index(hand.part)) == 1
        return (
            is_next and abs(self._sketch.nearest(self._sketch.mask(part), hand.end) - hand.end) < hand.girth
        )

    def attach_the_rest(self) -> None:
        """Each goes with the known part that it overlaps most, or is nearest to."""
        sketch = self._sketch
        known = [each for each in self._parts if each.role not in (None, "prop")]
        low, high = sketch.box(self._mask("torso", "dress"))
        for part in self.unknown():
            mask, (start, end) = sketch.mask(part), self._boxes[part]
            gaps = sketch.depth(~mask)
            host = max(
                known, key=lambda each: int((sketch.mask(each) & mask).sum()) - gaps[sketch.mask(each)].min()
            )
            is_low = (start + end).imag / 2 > high.imag - 0.2 * (high - low).imag
            is_astride = (
                start.real < (low + high).real / 2 < end.real and (mask & self._mask("torso", "dress")).any()
            )
            if any(self._is_held(part, each) for each in self._hands):
                part.role = "prop"
            elif (mask & self._mask("head")).any() and (start + end).imag / 2 < low.imag + 0.15 * (
                high - low
            ).imag:
                part.role = (
                    "head_item" if (mask & self._mask("head")).sum() > 0.15 * mask.sum() else "chest_item"
                )
            elif is_low and is_astride and (end - start).real > 0.6 * (high - low).real:
                part.role = "skirt" if (end - start).real > 1.3 * (high - low).real else "pelvis"
            elif is_astride and host.role in (*ARM_ROLES, *LEG_ROLES):
                part.role = "hip_item" if is_low else "chest_item"
            else:
                part.role = _ITEMS.get(host.role, "hip_item" if is_low else "chest_item")
