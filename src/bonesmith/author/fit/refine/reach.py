"""Fitting a rig whose limbs are driven by IK.

A limb on IK ignores its bones' rotations, bends one way only and locks when straight, all of which trap
a search. So the pictures are fitted with the IK taken off, and the targets are then put where they
give the same limbs:

    loose = without_ik(subject)        # the subject itself if it has none
    tracked = ...                      # any tracking of `loose`, as of a rig without constraints
    tracked = with_ik(subject, shot, tracked)
"""

import copy
from array import array

import numpy as np
from msgspec.structs import replace

from bonesmith.author.fit.posing import copied, posed, setup_stance
from bonesmith.author.fit.refine.descent import SHARP, SOFT, Fit, Frame, assess, descend
from bonesmith.author.fit.refine.limbs import clarities, mended
from bonesmith.author.fit.refine.unknowns import Unknowns, constraint_start, is_on, moment_blocks
from bonesmith.author.fit.shot import Shot, Stance, Subject, Tracked
from bonesmith.engine.arrays import world_transforms
from bonesmith.engine.layout import BLOCK, CONSTRAINT_FIELDS, BoneField, Step
from bonesmith.engine.pose.poser import Poser
from bonesmith.geometry.arrays import Floats, Indices

MIX, BEND = (CONSTRAINT_FIELDS["ik"].index(name) for name in ("mix", "bend"))
SCALES = slice(BoneField.SCALE_X, BoneField.SCALE_Y + 1)
PLACE = slice(BoneField.X, BoneField.Y + 1)
OVERRULE = 100.0
"""How much better a limb must fit to change the way that it bends, or to be scaled unevenly."""
UNEVEN = 0.01
"""Scales that differ by less than this are taken to be equal."""
STEPS = 12


def without_ik(subject: Subject) -> Subject:
    """The same rig, with the same setup pose, and every IK mix at 0."""
    if not (chains := _chains(subject)):
        return subject
    model, stance = subject.model, setup_stance(subject)
    solved = np.reshape(posed(subject, [stance]).values, (-1, BLOCK))
    for index in chains:
        stance.values.reshape(-1, BLOCK)[model.moved_by(index)] = solved[model.moved_by(index)]
        stance.values[constraint_start(model, index) + MIX] = 0
    loose = copy.copy(subject)
    loose.model = replace(model, setup=array("d", stance.values))
    loose.poser, loose.painter = (
        Poser(loose.model, subject.poser.skin),
        subject.painter.for_variant(loose.model),
    )
    return loose


def with_ik(subject: Subject, shot: Shot, tracked: Tracked) -> Tracked:
    """Turns a tracking of `without_ik(subject)` into one of `subject`."""
    if not (chains := _chains(subject)):
        return tracked
    setup, count = setup_stance(subject), len(tracked.stances)
    bends = [constraint_start(subject.model, index) + BEND for index in chains]
    stances: list[Stance] = []
    visibility, clarity = tracked.visibility.copy(), np.zeros((count, len(chains)))

    def framed(index: int) -> Frame:
        return Frame(subject, shot.pictures[index], shot.background, tracked.viewport)

    def solved(frame: Frame, index: int, like: Stance) -> Fit:
        loose = copied(tracked.stances[index])
        loose.values[bends] = like.values[bends]
        return assess(frame, retargeted(frame, loose))

    # Where a picture does not say which way a limb bends, it bends as in the one before, or else after.
    for index in range(count):
        frame, donors = framed(index), [*stances[-1:], setup]
        fit = mended(frame, solved(frame, index, donors[0]), chains, donors)
        stances.append(fit.stance)
        visibility[index], clarity[index] = fit.survey.visibility, clarities(subject.model, fit, chains)
    # Neighbours may all have lost a limb that is plain to see elsewhere.
    clearest = [stances[index] for index in clarity.argmax(axis=0)] if count else []
    for index in reversed(range(count)):
        frame, after = framed(index), stances[min(index + 1, count - 1)]
        fit = assess(frame, stances[index])
        if (fit.stance.values[bends] != after.values[bends]).any():
            steady = solved(frame, index, after)
            fit = steady if steady.energy < fit.energy + OVERRULE else fit
        fit = mended(frame, fit, chains, stances[index + 1 : index + 2])
        for chain, donor in zip(chains, clearest, strict=True):
            fit = mended(frame, fit, [chain], [donor])
        stances[index], visibility[index] = fit.stance, fit.survey.visibility
    return Tracked(stances, visibility, tracked.viewport)


def retargeted(frame: Frame, loose: Stance) -> Stance:
    """A stance with its IK mixed in again, that shows what `loose` shows in this frame."""
    subject, model = frame.subject, frame.subject.model
    poses, view = posed(subject, [loose]), frame.at(SOFT)
    view.draw(poses)
    bones, blocks = moment_blocks(view.arts, len(model.bones), frame.viewport.scale)
    # The picture says which misses would show, so the hidden ends of parts give way first.
    metric, _ = view.equations(bones)
    wanted = world_transforms(poses)[0]
    goal = _Goal(subject, bones, wanted[bones].ravel(), metric + _diagonal(blocks), frame.viewport.scale)
    stance = copied(loose)
    for index in _chains(subject):
        stance.values[constraint_start(model, index) + MIX] = model.setup[
            constraint_start(model, index) + MIX
        ]
    stance = goal.reach(_aimed(subject, stance, wanted, goal))
    return descend(frame, stance, SHARP, steps=4)


class _Goal:
    """World transforms for `bones`, and the quadratic form that prices a miss."""

    def __init__(
        self, subject: Subject, bones: Indices, wanted: Floats, metric: Floats, scale: float
    ) -> None:
        self._subject, self._bones, self._wanted, self._metric = subject, bones, wanted, metric
        self._scale = scale

    def miss(self, stance: Stance) -> float:
        gaps = world_transforms(posed(self._subject, [stance]))[0, self._bones].ravel() - self._wanted
        return float(gaps @ self._metric @ gaps)

    def reach(self, stance: Stance) -> Stance:
        unknowns = Unknowns(self._subject, stance, self._bones, self._scale)
        start, miss = stance.values, self.miss(stance)
        for _ in range(STEPS):
            world, slopes = unknowns.slopes(stance.values)
            pulled, strays = slopes @ self._metric, unknowns.strays(stance.values, start)
            weights = 1 / (1 + strays**2)
            downhill = pulled @ (self._wanted - world) - weights * strays
            step = np.linalg.solve(pulled @ slopes.T + np.diag(weights), downhill)
            trials = (
                replace(stance, values=unknowns.moved(stance.values, each * step)) for each in (1, 0.3, 0.1)
            )
            better = next((each for each in trials if self.miss(each) < miss), None)
            if better is None:
                break
            stance, before, miss = better, miss, self.miss(better)
            if before - miss < 1:
                break
        return stance


def _chains(subject: Subject) -> list[int]:
    """The IK constraints in force at setup."""
    stance = setup_stance(subject)
    return [
        index
        for index, each in enumerate(subject.model.constraints)
        if each.kind == Step.IK and is_on(subject, stance, index)
    ]


def _aimed(subject: Subject, stance: Stance, wanted: Floats, goal: _Goal) -> Stance:
    """With each IK target at the wanted tip of its limb, and each limb bending the wanted way."""
    model, stance, chains = subject.model, copied(stance), _chains(subject)
    blocks, origins = stance.values.reshape(-1, BLOCK), {}
    rest = world_transforms(posed(subject, [setup_stance(subject)]))[0]
    limbs = [index for index in chains if model.constraints[index].bone_count == 2]
    for index in sorted(chains, key=limbs.__contains__):
        target, last = model.constraints[index].source, model.moved_by(index)[-1]
        length = model.bones[last].length
        if index not in limbs:
            # Any point along the bone would do.
            length = np.hypot(*rest[target, 4:] - rest[last, 4:]) / (np.hypot(*rest[last, :2]) or 1)
        origins[target] = wanted[last, 4:] + length * wanted[last, :2]
    for bone, each in enumerate(model.bones):
        # What hangs from a target must not be carried off with it.
        if bone in origins or each.parent in origins:
            world = world_transforms(posed(subject, [stance]))[0]
            axes = world[each.parent, :4].reshape(2, 2).T if each.parent >= 0 else np.eye(2)
            gap = np.nan_to_num(origins.get(bone, wanted[bone, 4:]) - world[bone, 4:])
            blocks[bone, PLACE] += np.linalg.pinv(np.nan_to_num(axes)) @ gap
    uneven = {index: blocks[model.moved_by(index)[0], SCALES].copy() for index in limbs}
    for index, scales in uneven.items():
        # The slightest unevenness makes IK move the joint onto the upper bone's axis.
        blocks[model.moved_by(index)[0], SCALES] = np.copysign(np.abs(scales).mean(), scales)
    for index, scales in uneven.items():
        flipped = copied(stance)
        flipped.values[constraint_start(model, index) + BEND] *= -1
        stance = _better(goal, stance, flipped)
        if np.ptp(np.abs(scales)) > UNEVEN:
            stretched = copied(stance)
            stretched.values.reshape(-1, BLOCK)[model.moved_by(index)[0], SCALES] = scales
            stance = _better(goal, stance, stretched)
    return stance


def _better(goal: _Goal, plain: Stance, other: Stance) -> Stance:
    return other if goal.miss(other) + OVERRULE < goal.miss(plain) else plain


def _diagonal(blocks: Floats) -> Floats:
    count = len(blocks)
    matrix = np.zeros((count, 6, count, 6))
    matrix[np.arange(count), :, np.arange(count)] = blocks
    return matrix.reshape(6 * count, 6 * count)
