"""Solving one picture: start from a guess or from a search, then mend whatever stays unexplained.

Every move proposes a stance, refines the bones that it changed, and is kept only if the whole picture
fits better. Work is counted in moves, never in seconds, so that the result is the same on any machine.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import combinations, islice

import numpy as np
from msgspec.structs import replace

from bonesmith.author.fit.posing import copied, posed
from bonesmith.author.fit.refine.descent import (
    COARSE,
    SHARP,
    SOFT,
    WIDE,
    Fit,
    Frame,
    Level,
    assess,
    descend,
    refine,
)
from bonesmith.author.fit.refine.trials import dimmed, faded, reordered
from bonesmith.author.fit.search.faults import Faults
from bonesmith.author.fit.search.limbs import Search
from bonesmith.author.fit.search.rig import Anatomy, borrowed, exchanged
from bonesmith.author.fit.shot import Stance
from bonesmith.base.pixels import Pixels
from bonesmith.engine.layout import BLOCK, BoneField
from bonesmith.formats.pictures.pixels import Colour
from bonesmith.formats.viewport import Viewport

_LOST = 0.06
"""With this share of the figure in blots, one search for the whole rig is cheaper than many for limbs."""
_HOPELESS = 0.5
"""With this share left after a search, the picture is of something else."""
_SPECKS = 8
"""So few blots can wait for the `repaint` that every picture ends with."""
_DRAGGED = 0.15
"""A parent with this share of bad pixels is lifted with its child, which it may be holding back."""
_SLIGHT = 0.02
"""With this share of bad pixels, a slot may be showing an attachment that only resembles the right one."""
_CHANGED = 0.25
"""A move is worth repeating once the blots within its reach have changed by this share."""
_GLOW_PATIENCE = 10
"""Added light has a soft rim and a burnt-out middle, so it settles this many times more slowly."""

# These bound the time that a hard picture takes.
_ROUNDS = 5
_SEARCHES = 3
_MOST_TRIALS = 150
_MOST_PAIRS = 3
_MOST_TWINS = 6

# These are in units of the loss, where one quite wrong pixel costs about 4.
_GAIN = 2.0
"""A round that gains less is the last."""
_STALLED = 1.0
"""A round that gains less than this for each blot left is not going to place what is missing."""
_PROMISING = 10.0
"""How much worse than the best a trial may look when blurred, and still be followed up."""
_SWAP_COST = 2.0
_HIDE_COST = 6.0

Moves = dict[tuple[object, ...], int]
"""The moves made on a picture, each with the number of blots that it was made among."""


class Solver:
    """One picture and the best `fit` so far. One thread at a time."""

    def __init__(
        self, anatomy: Anatomy, picture: Pixels, background: Colour, viewport: Viewport, start: Stance
    ) -> None:
        self._anatomy, self._scenery = anatomy, (picture, background, viewport)
        self._frame = Frame(anatomy.subject, picture, background, viewport)
        self.tried: Moves = {}
        self._trials = 0
        self._adopt(assess(self._frame, start))

    @cached_property
    def _search(self) -> Search:
        return Search(self._anatomy, *self._scenery)

    def solve(self, guesses: Sequence[Stance]) -> None:
        """Finds the figure, starting from the best of `guesses` if that is near enough."""
        frame, anatomy = self._frame, self._anatomy
        start = min([self.fit.stance, *guesses], key=lambda each: self._loss(each, WIDE))
        self._keep(refine(frame, start, levels=[WIDE, COARSE], steps=6))
        self._dim(start)
        if self.faults.share > _LOST:
            self._keep(refine(frame, self.fit.stance, levels=[SOFT], steps=4))
        if self.faults.share > _LOST and anatomy.bones:
            for each in islice(self._search.candidates(anatomy.setup, anatomy.bones), _SEARCHES):
                self._keep(refine(frame, each, levels=[COARSE, SOFT], steps=6))
                self._dim(each)
                if self.faults.share < 2 * _LOST:
                    break
        self._settle()
        self.mend(guesses)

    def mend(self, hints: Sequence[Stance]) -> None:
        """Tries limbs as `hints` have them, searches for limbs, and tries other attachments."""
        for hint in hints:
            self._dim(hint)
        for _ in range(_ROUNDS):
            before = self.fit.energy
            self._redress()
            if self.faults.share > _HOPELESS:
                self._keep(faded(self._frame, self.fit))
            if self.faults.share > _HOPELESS:
                return
            self._mend_limbs(hints)
            if before - self.fit.energy > _GAIN:
                self._settle()
            self._mend_pairs()
            self._hide()
            # Paint comes last, since a misplaced part fits better faded or put behind another.
            blots = len(self.faults.blots)
            if (
                before - self.fit.energy < _STALLED * blots
                and blots > _SPECKS
                and self._is_new(("paint",), blots)
            ):
                self.repaint()
            if before - self.fit.energy < _GAIN:
                return
            self._settle()

    def resume(self, tried: Moves) -> None:
        """Takes over from an earlier solver of this picture, which had other hints."""
        self.tried = {move: blots for move, blots in tried.items() if move[0] != "hint"}

    def repaint(self) -> None:
        """Solves the draw order and the fades. Where the picture does not say, they are the setup ones."""
        fit, usual = self.fit, self._anatomy.setup.order
        if not np.array_equal(fit.stance.order, usual):
            plain = assess(self._frame, replace(fit.stance, order=usual.copy()))
            fit = plain if plain.energy < fit.energy + _GAIN else fit
        before = self.fit.energy
        self._adopt(faded(self._frame, reordered(self._frame, fit)))
        if before - self.fit.energy > _GAIN:
            self._settle()

    def _dim(self, stance: Stance) -> None:
        """If the figure is lost, tries it fading as a whole, which no one slot's fade leads to.

        A misplaced figure fits better faded too, so this counts only if it leaves hardly anything.
        """
        if self.faults.share <= _LOST:
            return
        frame = self._frame
        for level in WIDE, COARSE, SOFT:
            stance = descend(frame, dimmed(frame, stance), level, steps=5)
        fit = assess(frame, dimmed(frame, stance))
        if Faults(self._anatomy, frame, fit).share < _LOST:
            self._keep(fit)

    def _mend_limbs(self, hints: Sequence[Stance]) -> None:
        anatomy, done = self._anatomy, set[int]()
        while waiting := {bone: bad for bone, bad in self.faults.blame.items() if bone not in done}:
            bone = worst = max(waiting, key=waiting.__getitem__)
            while waiting.get(anatomy.parents[bone], 0) > _DRAGGED:
                bone = anatomy.parents[bone]
            done.add(bone)
            for top in dict.fromkeys([bone, anatomy.limb_top(bone)]):
                limb = anatomy.limbs([top])
                if worst in self.faults.blame and self._is_fresh("hint", top):
                    self._try((self._with_limb(each, limb) for each in hints), limb)
                if worst in self.faults.blame and self._is_fresh("limb", top):
                    rest = self._with_limb(anatomy.setup, limb)
                    self._try(islice(self._search.candidates(rest, limb), 2), limb)

    def _mend_pairs(self) -> None:
        """Limbs that look alike may have taken each other's places, which neither can undo alone."""
        anatomy, blame = self._anatomy, self.faults.blame
        tops = dict.fromkeys(map(anatomy.limb_top, sorted(blame, key=blame.__getitem__, reverse=True)))
        pairs = [(a, b) for a, b in combinations(tops, 2) if anatomy.are_peers(a, b)]
        for pair in dict.fromkeys((min(each), max(each)) for each in pairs[:_MOST_PAIRS]):
            first, second = (anatomy.limbs([each]) for each in pair)
            if not self.faults.blame.keys().isdisjoint(first + second) and self._is_fresh("pair", *pair):
                self._lift_pair(first, second)
        for pair in anatomy.twins[:_MOST_TWINS]:
            first, second = (anatomy.limbs([each]) for each in pair)
            in_doubt = self.faults.is_noisy or not self.faults.blame.keys().isdisjoint(first + second)
            if in_doubt and self._is_fresh("twins", *pair):
                self._try([exchanged(anatomy.subject, self.fit.stance, first, second)], first + second)
                if self.faults.is_noisy:
                    self._lift_pair(first, second)

    def _lift_pair(self, first: list[int], second: list[int]) -> None:
        """Takes both out and puts them back one at a time, in both orders."""
        anatomy = self._anatomy
        for one, other in (first, second), (second, first):
            rest = self._with_limb(anatomy.setup, one + other)
            for half in islice(self._search.candidates(rest, one, anatomy.slots_of(other)), 2):
                self._try(islice(self._search.candidates(half, other), 1), one + other)

    def _redress(self) -> None:
        """Tries each other attachment that would cover blots."""
        anatomy = self._anatomy
        for slot, choices in enumerate(anatomy.choices):
            for attachment in choices:
                if attachment == self.fit.stance.attachments[slot]:
                    continue
                trial = _wearing(self.fit.stance, slot, attachment)
                blots = self.faults.on(slot, trial)
                survey = self.fit.survey
                in_doubt = survey.bad[slot] > _SLIGHT or (self.faults.is_noisy and survey.shown[slot] > 0)
                if (blots or in_doubt) and self._is_new(("wear", slot, attachment), blots):
                    bones = sorted(anatomy.carriers[slot])
                    if anatomy.slots_of(anatomy.limbs(bones)) == [slot]:
                        # The bone may have been stretched to make the wrong art fit.
                        shapes = (bones, slice(BoneField.SCALE_X, BoneField.INHERIT))
                        trial.values.reshape(-1, BLOCK)[shapes] = anatomy.setup.values.reshape(-1, BLOCK)[
                            shapes
                        ]
                    self._try([trial], bones)

    def _hide(self) -> None:
        """Tries without each slot that is in doubt."""
        survey = self.fit.survey
        for slot in np.flatnonzero(self.fit.stance.attachments >= 0).tolist():
            is_extra = self._anatomy.setup.attachments[slot] < 0
            if self._anatomy.choices[slot] and (is_extra or survey.bad[slot] > _DRAGGED):
                self._keep(assess(self._frame, _wearing(self.fit.stance, slot, -1)))

    def _with_limb(self, source: Stance, limb: list[int]) -> Stance:
        """The fit, with a limb posed as in `source`, and showing what either shows."""
        stance, slots = borrowed(self.fit.stance, source, limb), self._anatomy.slots_of(limb)
        theirs = source.attachments[slots]
        stance.attachments[slots] = np.where(theirs >= 0, theirs, stance.attachments[slots])
        return stance

    def _is_fresh(self, move: str, *tops: int) -> bool:
        return self._is_new((move, *tops), sum(map(self.faults.near, tops)))

    def _is_new(self, move: tuple[object, ...], blots: int) -> bool:
        """Whether a move may be made, among so many blots. It is then noted as made."""
        before = self.tried.get(move)
        if self._trials >= _MOST_TRIALS or (
            before is not None and abs(blots - before) <= _CHANGED * before + 2
        ):
            return False
        self.tried[move] = blots
        return True

    def _try(self, stances: Iterable[Stance], bones: list[int]) -> None:
        frame, slots = self._frame, self._anatomy.subject.model.slots
        glows = all(slots[slot].blend for slot in self._anatomy.slots_of(bones))
        patience = _GLOW_PATIENCE if glows else 1
        for start in stances:
            self._trials += 1
            stance = descend(frame, start, COARSE, bones=bones, steps=6 * patience)
            if not self._is_promising(stance, COARSE):
                continue
            stance = descend(frame, stance, SOFT, bones=bones, steps=4 * patience)
            if self._is_promising(stance, SOFT):
                self._keep(refine(frame, stance, bones=bones, levels=[SHARP], steps=3 * patience))

    def _loss(self, stance: Stance, level: Level) -> float:
        return self._frame.at(level).draw(posed(self._anatomy.subject, [stance]))

    def _is_promising(self, stance: Stance, level: Level) -> bool:
        if level not in self._losses:
            self._losses[level] = self._loss(self.fit.stance, level)
        return self._loss(stance, level) < self._losses[level] + _PROMISING * level.step**2

    def _settle(self) -> None:
        self._keep(refine(self._frame, self.fit.stance, levels=[SOFT, SHARP], steps=6))

    def _keep(self, fit: Fit) -> None:
        if self._cost(fit) < self._cost(self.fit):
            # A slot that has been redressed has moved too, and may suit what it did not suit before.
            if self.fit.energy - fit.energy > _PROMISING:
                for slot in np.flatnonzero(fit.stance.attachments != self.fit.stance.attachments).tolist():
                    for each in self._anatomy.choices[slot]:
                        self.tried.pop(("wear", slot, each), None)
            self._adopt(fit)

    def _adopt(self, fit: Fit) -> None:
        self.fit, self.faults = fit, Faults(self._anatomy, self._frame, fit)
        self._losses: dict[Level, float] = {}

    def _cost(self, fit: Fit) -> float:
        """The energy, and a little for each attachment that is not the setup one."""
        shown = fit.stance.attachments
        costs = np.where(shown < 0, _HIDE_COST, _SWAP_COST)
        return fit.energy + float(costs[shown != self._anatomy.setup.attachments].sum())


def _wearing(stance: Stance, slot: int, attachment: int) -> Stance:
    result = copied(stance)
    result.attachments[slot] = attachment
    return result
