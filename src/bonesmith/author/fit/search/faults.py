"""What a fit leaves unexplained, and which bones are to blame."""

import numpy as np
from numpy.typing import ArrayLike

from bonesmith.author.fit.posing import posed
from bonesmith.author.fit.refine.descent import Fit, Frame
from bonesmith.author.fit.search.rig import Anatomy
from bonesmith.author.fit.shot import Stance
from bonesmith.geometry.arrays import Floats

_BLOT = 0.07
"""The least colour distance that counts, in a picture without noise."""
_BLOT_NOISE = 7.0
"""How many times the figure's median error a pixel's must be as well."""
_NOISY = 0.02
"""Rounding leaves a smaller median than this, and lossy compression a larger one."""
_NOISIEST = 0.3
"""A pose that is mostly wrong has a large median too, and that is not noise."""
_DOUBTFUL = 0.02
"""The share of a slot's pixels that may be bad in a good fit."""
_WRONG = 0.3
"""With this share bad, a slot is blamed even if it is too thin to hold a blot."""
_HIDDEN = 0.25
_FEW = 3
"""Fewer blots than this are not a missing part."""
_PLAY = 4.0
"""Pixels around a slot in which a blot may be its doing."""


class Faults:
    """`blots` are the centres, [blot, xy], of squares of four pixels that are all wrong.

    Art that differs a little from the frames' own, at its edges, leaves thin lines of error. A part in the
    wrong place leaves blots. `share` is their number over the figure's pixels. If the picture `is_noisy`, a
    slight mistake may leave none.
    """

    def __init__(self, anatomy: Anatomy, frame: Frame, fit: Fit) -> None:
        self._anatomy, self._viewport, self._fit = anatomy, frame.viewport, fit
        errors = fit.survey.errors
        area = max(int(fit.survey.shown.sum()), 1)
        # The figure holds the largest errors, so this rank is its median.
        rank = max(errors.size - 1 - area // 2, 0)
        noise = float(np.sort(errors, axis=None)[rank])
        self.is_noisy = noise > _NOISY
        wrong = errors > np.clip(_BLOT_NOISE * noise, _BLOT, _NOISIEST)
        rows, columns = np.nonzero(wrong[1:, 1:] & wrong[:-1, 1:] & wrong[1:, :-1] & wrong[:-1, :-1])
        self.blots = np.column_stack([columns, rows]) + 1.0
        self.share = len(rows) / area
        self._poses = posed(anatomy.subject, [fit.stance])
        self.blame = self._blame()

    def on(self, slot: int, stance: Stance | None = None) -> int:
        """The blots in the box around a slot, in the fit's stance or another."""
        poses = self._poses if stance is None else posed(self._anatomy.subject, [stance])
        points = self._pixels(poses.slot_vertices(0, slot))
        if not len(points):
            return 0
        inside = (self.blots > points.min(axis=0) - _PLAY) & (self.blots < points.max(axis=0) + _PLAY)
        return int(inside.all(axis=1).sum())

    def near(self, bone: int) -> int:
        """The blots that a bone's limb could reach."""
        anatomy = self._anatomy
        parent = anatomy.parents[bone]
        if parent not in anatomy.dressed:
            return len(self.blots)
        a, b, c, d, x, y = self._poses.bone(0, parent)
        joint = self._pixels(np.array([[a, b], [c, d]]) @ anatomy.joint(bone) + (x, y))
        reach = anatomy.reach[bone] * self._viewport.scale + _PLAY
        return int((np.hypot(*(self.blots - joint).T) < reach).sum())

    def _blame(self) -> dict[int, float]:
        """The suspect bones, each with the share of its pixels that is bad."""
        anatomy, survey, blame = self._anatomy, self._fit.survey, dict[int, float]()
        for slot, carriers in enumerate(anatomy.carriers):
            if self._fit.stance.attachments[slot] < 0 and anatomy.setup.attachments[slot] < 0:
                continue
            bad = float(survey.bad[slot])
            for bone in carriers:
                if bad > _WRONG or (bad > _DOUBTFUL and self.on(slot) >= _FEW):
                    blame[bone] = max(blame.get(bone, 0), bad)
                elif self._is_hidden(bone) and self.near(bone) >= _FEW:
                    blame.setdefault(bone, _DOUBTFUL)
        return blame

    def _is_hidden(self, bone: int) -> bool:
        return bool(self._fit.survey.visibility[self._anatomy.slots_of([bone])].max() < _HIDDEN)

    def _pixels(self, points: ArrayLike) -> Floats:
        return self._viewport.to_pixels(np.asarray(points).reshape(-1, 2))
