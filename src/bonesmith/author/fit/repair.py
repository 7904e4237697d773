"""Solving one picture: start from a guess or from a search, then mend whatever stays unexplained."""

from collections.abc import Iterable, Sequence
from itertools import combinations, islice

import numpy as np

from bonesmith.author.fit.posing import copied
from bonesmith.author.fit.refine import COARSE, SHARP, SOFT, WIDE, Fit, Frame, assess, descend, refine
from bonesmith.author.fit.search import Search
from bonesmith.author.fit.search_rig import Anatomy, borrowed
from bonesmith.author.fit.shot import Stance
from bonesmith.base.pixels import Pixels
from bonesmith.formats.pictures.pixels import Colour
from bonesmith.formats.viewport import Viewport

_LOST = 0.12
_HOPELESS = 0.5
_DOUBTFUL = 0.03
_ROUNDS = 3
_GAIN = 1.0


class Solver:
    def __init__(self, anatomy: Anatomy, picture: Pixels, background: Colour, viewport: Viewport) -> None:
        self.anatomy = anatomy
        self.frame = Frame(anatomy.subject, picture, background, viewport)
        self.search = Search(anatomy, picture, background, viewport)
        self.fit = assess(self.frame, anatomy.setup)

    def solve(self, guesses: Sequence[Stance]) -> None:
        frame, anatomy = self.frame, self.anatomy
        start = min((assess(frame, each) for each in [*guesses, anatomy.setup]), key=lambda fit: fit.energy)
        self.fit = refine(frame, start.stance, levels=[WIDE, COARSE], steps=6)
        if self._unexplained() > _LOST:
            for each in islice(self.search.candidates(anatomy.setup, anatomy.bones), 2):
                self._keep(refine(frame, each, levels=[COARSE], steps=8))
                if self._unexplained() < _LOST:
                    break
        self.fit = refine(frame, self.fit.stance, levels=[SOFT, SHARP], steps=6)
        self.mend(guesses)

    def mend(self, hints: Sequence[Stance]) -> None:
        anatomy = self.anatomy
        for _ in range(_ROUNDS):
            before = self.fit.energy
            self._redress()
            for bone in anatomy.bones:
                if bone in self._suspects():
                    limb = anatomy.limbs([bone])
                    self._try((borrowed(self.fit.stance, each, limb) for each in hints), limb)
                if bone in self._suspects():
                    self._lift(anatomy.limbs([bone]))
            tops = [each for each in self._suspects() if anatomy.parents[each] not in self._suspects()]
            for pair in islice(combinations(tops, 2), 3):
                first, second = (anatomy.limbs([each]) for each in pair)
                for one, other in (first, second), (second, first):
                    rest = borrowed(self.fit.stance, anatomy.setup, one + other)
                    half = next(self.search.candidates(rest, one, anatomy.slots_of(other)))
                    self._try(islice(self.search.candidates(half, other), 1), one + other)
            if before - self.fit.energy < _GAIN:
                break
            self._keep(refine(self.frame, self.fit.stance, levels=[SOFT, SHARP], steps=6))
            if self._unexplained() > _HOPELESS:
                break

    def _unexplained(self) -> float:
        survey = self.fit.survey
        return float((survey.errors > survey.limit).sum() / max(survey.shown.sum(), 1))

    def _suspects(self) -> list[int]:
        survey = self.fit.survey
        slots = np.flatnonzero(survey.bad > _DOUBTFUL).tolist()
        if (survey.errors > survey.limit).sum() > (survey.bad * survey.shown).sum() + 4:
            slots += np.flatnonzero((survey.visibility < 0.25) & (self.fit.stance.attachments >= 0)).tolist()
        return sorted({bone for slot in slots for bone in self.anatomy.carriers[slot]})

    def _lift(self, bones: list[int]) -> None:
        rest = borrowed(self.fit.stance, self.anatomy.setup, bones)
        self._try(islice(self.search.candidates(rest, bones), 2), bones)

    def _redress(self) -> None:
        for slot, choices in enumerate(self.anatomy.choices):
            if choices and (self.fit.survey.bad[slot] > 0.005 or self.fit.stance.attachments[slot] < 0):
                for attachment in [*choices, -1]:
                    if attachment != self.fit.stance.attachments[slot] and (
                        attachment >= 0 or self.anatomy.setup.attachments[slot] < 0
                    ):
                        trial = copied(self.fit.stance)
                        trial.attachments[slot] = attachment
                        self._try([trial], sorted(self.anatomy.carriers[slot]))

    def _try(self, stances: Iterable[Stance], bones: list[int]) -> None:
        for stance in stances:
            stance = descend(self.frame, stance, COARSE, bones=bones, steps=5)
            self._keep(refine(self.frame, stance, bones=bones, levels=[SOFT, SHARP], steps=3))

    def _keep(self, fit: Fit) -> None:
        if fit.energy < self.fit.energy:
            self.fit = fit
