"""What steps of the bones cannot find: fades and the draw order.

Each takes a `Fit` of a frame and returns one that is no worse. They are for a pose that is already
about right, since a misplaced part fits better faded or put behind another.
"""

from collections.abc import Iterable

import numpy as np

from bonesmith.author.fit.posing import choices, copied, posed
from bonesmith.author.fit.refine.descent import SOFT, Fit, Frame, assess
from bonesmith.author.fit.shot import Stance
from bonesmith.engine.layout import BLOCK, SlotField
from bonesmith.geometry.arrays import Floats

WORTH = 15.0
"""The energy that a change must gain: that of about three wrong pixels."""
EXPLAINED = 0.05
"""A faded slot must be left with less than this share of bad pixels, or the fade only hides a mistake."""
NOTICEABLE = 0.04
"""A smaller change of tint is put down to the picture's compression."""
DOUBTFUL = 0.005
"""The share of bad pixels at which a slot is worth a trial."""
SURE = 50.0
"""A gain of this many times a pixel's mean loss is not chance."""
TINT_STEPS = 4


def faded(frame: Frame, fit: Fit, prior: Stance | None = None) -> Fit:
    """With each slot's alpha, and if need be its colour, as the picture shows them."""
    model = frame.subject.model
    rests = _tints(frame, np.asarray(model.setup))
    for slot in np.flatnonzero((_tints(frame, fit.stance.values) != rests).any(axis=1)).tolist():
        trial = _tinted(frame, fit.stance, slot, rests[slot], prior)
        fit = trial if trial.energy < fit.energy + WORTH else fit
    fit = _revealed(frame, fit, prior)
    for in_colour in (False, True):
        solved = _solved_tints(frame, fit.stance, in_colour)
        changes = np.abs(solved - _tints(frame, fit.stance.values)).max(axis=1)
        for slot in np.flatnonzero(changes > NOTICEABLE).tolist():
            trial = _tinted(frame, fit.stance, slot, solved[slot], prior)
            # Any part can be made to vanish, so that counts only where the rig hides it at rest too.
            shows = solved[slot, SlotField.ALPHA] > NOTICEABLE or not rests[slot, SlotField.ALPHA]
            if trial.energy < fit.energy - WORTH and trial.survey.bad[slot] < EXPLAINED and shows:
                fit = trial
    return fit


def dimmed(frame: Frame, stance: Stance) -> Stance:
    """With all the slots faded alike, by as much as the picture shows for a typical one."""
    rests = _tints(frame, np.asarray(frame.subject.model.setup))[:, SlotField.ALPHA]
    result, shown = copied(stance), (stance.attachments >= 0) & (rests > 0)
    if shown.any():
        solved = _solved_tints(frame, stance, False)[shown, SlotField.ALPHA]
        _tints(frame, result.values)[shown, SlotField.ALPHA] = rests[shown] * min(
            1, np.median(solved / rests[shown])
        )
    return result


def reordered(frame: Frame, fit: Fit, prior: Stance | None = None) -> Fit:
    """With slots moved in the draw order, wherever they overlap on bad pixels and that helps."""
    if not (fit.survey.bad > DOUBTFUL).any():
        return fit
    subject, poses = frame.subject, posed(frame.subject, [fit.stance])
    bad = fit.survey.errors > fit.survey.limit
    slots = [slot for slot in fit.stance.order.tolist() if poses.pictures[slot] >= 0]
    alphas = (
        subject.painter.draw(poses, frame.viewport, slots=[slot], threads=1)[0, ..., 3] for slot in slots
    )
    covers = np.array([alpha[bad] > 127 for alpha in alphas], np.float32).reshape(len(slots), -1)
    shared = np.triu(covers @ covers.T, 1)
    pairs = np.argwhere(shared >= 3)
    for one, other in pairs[np.argsort(-shared[*pairs.T], kind="stable")][: len(slots)].tolist():
        if fit.survey.bad[[slots[one], slots[other]]].max() <= DOUBTFUL:
            continue
        order = fit.stance.order.tolist()
        back, front = sorted(order.index(slots[each]) for each in (one, other))
        trials = []
        for source, place in (back, front), (front, back):
            trial = copied(fit.stance)
            trial.order[:] = np.insert(np.delete(order, source), place, order[source])
            trials.append(assess(frame, trial, prior))
        fit = _best(fit, trials)
    return fit


def _revealed(frame: Frame, fit: Fit, prior: Stance | None) -> Fit:
    """Tries the slots that show nothing, faded in: these may be too faint to leave any pixel bad."""
    options, rests = choices(frame.subject), _tints(frame, np.asarray(frame.subject.model.setup))
    noise = fit.survey.loss / max(fit.survey.shown.sum(), 1)
    for turn in range(max(map(len, options), default=0)):
        stance = copied(fit.stance)
        alphas = _tints(frame, stance.values)[:, SlotField.ALPHA]
        is_blank = (stance.attachments < 0) | (alphas == 0)
        slots = [slot for slot in np.flatnonzero(is_blank).tolist() if turn < len(options[slot])]
        if not slots:
            break
        stance.attachments[slots], alphas[slots] = [options[slot][turn] for slot in slots], 0
        solved = _solved_tints(frame, stance, False)
        for slot in slots:
            # A slot that is opaque at rest must be plain to see; for one that is not, any sure trace counts.
            fades_in = not rests[slot, SlotField.ALPHA]
            if solved[slot, SlotField.ALPHA] > (0 if fades_in else NOTICEABLE):
                trial = copied(fit.stance)
                trial.attachments[slot] = stance.attachments[slot]
                shown = _tinted(frame, trial, slot, solved[slot], prior)
                worth = min(WORTH, SURE * noise) if fades_in else WORTH
                if shown.energy < fit.energy - worth and shown.survey.bad[slot] < EXPLAINED:
                    fit = shown
    return fit


def _best(fit: Fit, trials: Iterable[Fit]) -> Fit:
    best = min(trials, key=lambda each: each.energy, default=fit)
    return best if best.energy < fit.energy - WORTH else fit


def _tints(frame: Frame, values: Floats) -> Floats:
    """[slot, RGBA], as a view."""
    model = frame.subject.model
    return values.reshape(-1, BLOCK)[len(model.bones) :][: len(model.slots), : SlotField.ALPHA + 1]


def _tinted(frame: Frame, stance: Stance, slot: int, tint: Floats, prior: Stance | None) -> Fit:
    trial = copied(stance)
    _tints(frame, trial.values)[slot] = tint
    return assess(frame, trial, prior)


def _solved_tints(frame: Frame, stance: Stance, in_colour: bool) -> Floats:
    """The tints that fit best, for all slots at once. Without `in_colour`, only alphas change."""
    model, view, stance = frame.subject.model, frame.at(SOFT), copied(stance)
    tints = _tints(frame, stance.values)
    for _ in range(TINT_STEPS):
        view.draw(posed(frame.subject, [stance]))
        hessians, gradients = view.tint_equations()
        now = tints[view.slots]
        # How the premultiplied tint changes with each of the slot's own numbers: [layer, channel, number].
        slopes = np.eye(4) * now[:, 3, None, None] * in_colour
        slopes[:, :3, 3], slopes[:, 3, 3] = now[:, :3], 1
        slopes *= np.reshape(
            [model.attachments[stance.attachments[each]].color for each in view.slots], (-1, 4, 1)
        )
        matrices = slopes.mT @ hessians @ slopes + WORTH * np.eye(4)
        steps = np.linalg.solve(matrices, slopes.mT @ gradients[..., None])[..., 0]
        tints[view.slots] = (now - steps).clip(0, 1)
    return tints
