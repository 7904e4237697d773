"""Moves a stance until its drawing matches one picture: damped Gauss-Newton on the pixels, for any rig.

    frame = Frame(subject, picture, shot.background, viewport)    # keep it: it caches blurred pictures
    fit = refine(frame, stance)                                   # from up to about 4 px away
    fit = refine(frame, stance, bones=[3, 4], levels=[COARSE, SOFT], steps=4)    # a cheap trial
    fit.stance, fit.energy, fit.survey.bad[slot], fit.survey.visibility[slot], fit.survey.errors
    assess(frame, stance)                                         # the same, moving nothing

Levels are WIDE (reaches about 8 px), COARSE, SOFT and SHARP. `energy` is always that of the whole sharp
picture, so any two fits of one frame with one prior compare. `trials` tries draw
orders and fades; `reach` takes a rig's IK off for the search, and puts it back afterwards.

The kernel gives normal equations in the bones' world transforms, in which every vertex is linear. Finite
differences through the poser chain those to the keyed values, so constraints need no code here.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from bonesmith.author.fit.posing import posed, posed_rows
from bonesmith.author.fit.refine.frame import COARSE, SHARP, SOFT, WIDE, Frame, Level, Survey, View
from bonesmith.author.fit.refine.unknowns import Unknowns, moment_blocks, stray_cost
from bonesmith.author.fit.shot import Stance
from bonesmith.engine.arrays import world_vertices
from bonesmith.engine.pose.poses import Poses
from bonesmith.formats.viewport import Box
from bonesmith.geometry.arrays import Floats

__all__ = ["COARSE", "LEVELS", "SHARP", "SOFT", "WIDE", "Fit", "Frame", "Level", "assess", "refine"]

LEVELS = (COARSE, SOFT, SHARP)
DAMPING = 1.0
"""The cost of moving a part by one sample in one step, which keeps barely seen parts from flying off."""
SETTLED = 0.002
"""A step that gains less than this share of the loss ends a level."""
TETHERS = np.array([0.0, 0.2, 0.2, 3.0, 3.0, 0.0, 0.0])
"""By `BoneField`, the cost of a spread's drift in one level, for each squared pixel of blur. A blurred
picture would rather squash a part than find where it belongs. The last is for constraints' settings."""
STRIDES = (1.5, 0.6, 0.2)
"""The shares of a step to try, in turn. With a robust loss, the Gauss-Newton step falls short."""
ROOM = 4.0
"""How many blurs, and pixels, a subset of the bones may move its art by."""


class Fit(NamedTuple):
    """`energy` is the survey's loss, plus what it costs to stray from the prior."""

    stance: Stance
    energy: float
    survey: Survey


def assess(frame: Frame, stance: Stance, prior: Stance | None = None) -> Fit:
    """How well a stance fits as it is."""
    model = frame.subject.model
    survey = frame.survey(posed(frame.subject, [stance]))
    expected = prior.values if prior else np.asarray(model.setup)
    return Fit(stance, survey.loss + stray_cost(model, stance.values, expected, frame.viewport.scale), survey)


def refine(
    frame: Frame,
    stance: Stance,
    *,
    bones: Collection[int] | None = None,
    prior: Stance | None = None,
    levels: Sequence[Level] = LEVELS,
    steps: int = 10,
) -> Fit:
    """The nearest stance that fits best, after at most `steps` at each of `levels`. `stance` is not changed.

    With `bones`, only those and their constraints' targets change, and only their surroundings are drawn.
    Values are weakly drawn to `prior`, by default the setup pose; what nothing shows goes there.
    """
    for level in levels:
        stance = descend(frame, stance, level, bones=bones, prior=prior, steps=steps)
    return assess(frame, stance, prior)


def descend(
    frame: Frame,
    stance: Stance,
    level: Level,
    *,
    bones: Collection[int] | None = None,
    prior: Stance | None = None,
    steps: int = 10,
) -> Stance:
    """One level of `refine`, without the survey."""
    descent = _Descent(frame, stance, level, bones, prior)
    for _ in range(steps):
        if not descent.step():
            break
    return Stance(descent.values, stance.attachments.copy(), stance.order.copy())


class _Descent:
    """One level's walk downhill. The view always holds the drawing of `values` when a step starts."""

    def __init__(
        self, frame: Frame, stance: Stance, level: Level, bones: Collection[int] | None, prior: Stance | None
    ) -> None:
        self._subject, self._stance, self._view = frame.subject, stance, frame.at(level)
        self.values, scale = stance.values.copy(), frame.viewport.scale
        self._expected = prior.values if prior else np.asarray(frame.subject.model.setup)
        poses = self._posed(self.values)
        self._view.recast(poses)
        count = len(frame.subject.model.bones)
        carriers, blocks = moment_blocks(self._view.arts, count, scale)
        self._unknowns = Unknowns(frame.subject, stance, carriers, scale, bones, shear=not level.blur)
        self._damping = DAMPING * blocks[np.isin(carriers, self._unknowns.carriers)]
        carriers = self._unknowns.carriers
        self._box = (
            None
            if bones is None
            else box_around(self._view, poses, carriers, ROOM * (1 + level.blur) / scale)
        )
        self._tether = TETHERS[self._unknowns.fields] * level.blur**2
        self._weight = 1.0 + level.blur
        self._energy = self._energy_of(self.values)

    def step(self) -> bool:
        """Returns whether another is worth taking."""
        unknowns = self._unknowns
        if not len(unknowns.indices) or not len(unknowns.carriers):
            return False
        hessian, gradient = self._view.equations(unknowns.carriers)
        diagonal = np.arange(len(unknowns.carriers))
        hessian.reshape(len(diagonal), 6, -1, 6)[diagonal, :, diagonal] += self._damping
        _, slopes = unknowns.slopes(self.values)
        live = np.flatnonzero(slopes.any(axis=1))
        strays = unknowns.strays(self.values, self._expected)
        weights = self._weight / (1 + strays**2)
        pull = weights * strays + self._tether * unknowns.strays(self.values, self._stance.values)
        slopes = slopes[live]
        matrix = slopes @ hessian @ slopes.T + np.diag((weights + self._tether)[live])
        downhill = -(slopes @ gradient + pull[live])
        step = np.zeros(len(strays))
        step[live] = np.linalg.solve(matrix, downhill)
        before = self._energy
        for share in STRIDES:
            values = unknowns.moved(self.values, share * step)
            if (energy := self._energy_of(values)) < before:
                self.values, self._energy = values, energy
                return before - energy > SETTLED * self._loss
        return False

    def _posed(self, values: Floats) -> Poses:
        return posed_rows(self._subject, values[None], self._stance.attachments, self._stance.order)

    def _energy_of(self, values: Floats) -> float:
        strays = self._unknowns.strays(values, self._expected)
        drift = self._unknowns.strays(values, self._stance.values)
        loss = self._view.draw(self._posed(values), self._box)
        self._loss = self._view.drawn_loss
        return float(loss + self._weight * np.log1p(strays**2).sum() + self._tether @ drift**2)


def box_around(view: View, poses: Poses, bones: Collection[int], margin: float) -> Box | None:
    """The box around the vertices that these bones move."""
    moves = np.zeros(len(poses.model.bones))
    moves[list(bones)] = 1
    points = [np.empty((0, 2))]
    for slot, art in zip(view.slots, view.arts, strict=True):
        if (pulled := art.points[..., 2] @ moves[art.bones] > 0).any():
            points.append(
                world_vertices(poses)[0, poses.model.slots[slot].first_vertex :][: len(pulled)][pulled]
            )
    moved = np.concatenate(points)
    return Box(*(moved.min(axis=0) - margin), *(moved.max(axis=0) + margin)) if len(moved) else None
