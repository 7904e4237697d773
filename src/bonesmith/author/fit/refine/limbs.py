"""Mending IK limbs from other frames.

A small limb that is mostly hidden is easily lost. But its target often keeps its place on whatever it
hangs from, as a hand does on a handle, so the limb's values in another frame are a very good guess.
"""

from collections.abc import Iterable
from itertools import product

import numpy as np

from bonesmith.author.fit.posing import copied, posed
from bonesmith.author.fit.refine.descent import LEVELS, SHARP, WIDE, Fit, Frame, box_around, refine
from bonesmith.author.fit.refine.unknowns import constraint_start
from bonesmith.author.fit.shot import Stance
from bonesmith.engine.layout import BLOCK, Step
from bonesmith.engine.model import Model

FEW = 3
"""Fewer bad pixels than this are not a lost limb."""
LOST = 0.35
"""With this share of the figure bad, more than a limb is wrong."""
RIGHT = 0.02
"""A slot with a smaller share of bad pixels is in its place."""
PLAY = 3.0
"""Pixels around a limb in which a bad pixel may be its doing."""
GAIN = 2.0
"""The energy that a mended limb must gain."""


def mended(frame: Frame, fit: Fit, chains: list[int], donors: Iterable[Stance]) -> Fit:
    """Tries each of the IK constraints `chains` as each donor has it, if bad pixels lie near it.

    That is with the donor's targets, and then with the fit's own, which smooths out a crumpled limb.
    """
    model = frame.subject.model
    targets = {each.source for each in model.constraints if each.kind == Step.IK}
    for donor, index, keeps_targets in product(donors, chains, (False, True)):
        if not FEW <= (fit.survey.errors > fit.survey.limit).sum() <= LOST * fit.survey.shown.sum():
            break
        bones, trial = _limb(model, index), copied(fit.stance)
        blocks = [each for each in bones if not (keeps_targets and each in targets)]
        blocks.append(constraint_start(model, index) // BLOCK)
        trial.values.reshape(-1, BLOCK)[blocks] = donor.values.reshape(-1, BLOCK)[blocks]
        if any(_bad_near(frame, fit, each, bones) >= FEW for each in (fit.stance, trial)):
            levels = (WIDE, *LEVELS) if keeps_targets else LEVELS
            found = refine(frame, trial, bones=bones, levels=levels, steps=6)
            fit = found if found.energy < fit.energy - GAIN else fit
    return fit


def clarities(model: Model, fit: Fit, chains: list[int]) -> list[float]:
    """For each IK constraint, how much of its limb is seen to be right, in whole slots."""
    marks = fit.survey.visibility * (fit.survey.bad < RIGHT)
    worn = [(slot, each) for slot, each in enumerate(fit.stance.attachments.tolist()) if each >= 0]
    bones = {slot: set(model.bones_of(slot, each)) for slot, each in worn}
    return [
        float(sum(marks[slot] for slot in bones if bones[slot].intersection(model.moved_by(index))))
        for index in chains
    ]


def _limb(model: Model, index: int) -> list[int]:
    """A constraint's bones and target, all that hangs from them, and the targets of those in turn."""
    bones = {*model.moved_by(index), model.constraints[index].source}
    for bone, each in enumerate(model.bones):
        if each.parent in bones:
            bones.add(bone)
    others = (each for at, each in enumerate(model.constraints) if bones.intersection(model.moved_by(at)))
    return sorted(bones | {each.source for each in others if each.kind == Step.IK})


def _bad_near(frame: Frame, fit: Fit, stance: Stance, bones: list[int]) -> int:
    poses, view, viewport = posed(frame.subject, [stance]), frame.at(SHARP), frame.viewport
    view.recast(poses)
    if not (box := box_around(view, poses, bones, PLAY / viewport.scale)):
        return 0
    rows, columns = np.nonzero(fit.survey.errors > fit.survey.limit)
    (left, top), (right, bottom) = (
        viewport.to_pixel(box.left, box.top),
        viewport.to_pixel(box.right, box.bottom),
    )
    return int(((left < columns) & (columns < right) & (top < rows) & (rows < bottom)).sum())
