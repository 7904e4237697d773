"""Which of a stance's values are solved for, what they move, and what is expected of them."""

from collections.abc import Collection

import numpy as np

from bonesmith.author.fit.refine.art import Art
from bonesmith.author.fit.shot import Stance, Subject
from bonesmith.engine.arrays import world_transforms
from bonesmith.engine.layout import BLOCK, BoneField, Kind, Step
from bonesmith.engine.model import Model
from bonesmith.engine.pose.kernels._batch import Bench
from bonesmith.engine.pose.poses import Poses
from bonesmith.geometry.angles import shortest
from bonesmith.geometry.arrays import Floats, Indices

# How far a value usually strays from what is expected of it. Beyond that it costs only the logarithm.
TURN = 20.0  # degrees
SLIDE = 1.0  # pixels, for a bone that is jointed to its parent
ROAM = 15.0  # pixels, for one that is not
STRETCH = 0.03
SHEAR = 1.0  # degrees
SETTING = 0.2  # of a path's length, or seconds of a slider
STILL_ROOT = 0.2
"""The root strays this much as far as others: animators move the hip."""
NUDGE = 1e-5
"""The step of a finite difference, in those spreads."""
ROWS = 32
"""How many of those are posed at once, so as to stay in the cache."""


class Unknowns:
    """The values that move `carriers`, the bones that art hangs on, which are sorted.

    `indices` are into a stance's values, and `spreads` in their units. `fields` has each one's
    `BoneField`, or -1 for a constraint's setting. `scale` is pixels a unit. With `bones`, only those
    bones' values are unknown, and those of whatever steers them through a constraint.
    """

    def __init__(
        self,
        subject: Subject,
        stance: Stance,
        carriers: Indices,
        scale: float,
        bones: Collection[int] | None = None,
        *,
        shear: bool = False,
    ) -> None:
        model = subject.model
        # Of all attachments, only paths move bones; the rest need not be skinned.
        paths = [
            each >= 0 and model.attachments[each].kind == Kind.PATH for each in stance.attachments.tolist()
        ]
        self._paths = np.where(paths, stance.attachments, -1)
        self._poses = Poses(model, ROWS)
        np.asarray(self._poses.order).reshape(ROWS, -1)[:] = stance.order
        self._bench = Bench(subject.poser.tables, subject.poser.plan, self._poses)
        steering = steerers(subject, stance, carriers.tolist(), ancestors=True)
        chosen = steering if bones is None else steering & steerers(subject, stance, bones)
        spreads = _bone_spreads(model, scale)[:, : BoneField.SHEAR_Y + shear]
        rows = np.array(sorted(chosen), np.intp)
        settings = _settings(model, chosen)
        indices = np.r_[(rows[:, None] * BLOCK + np.arange(spreads.shape[1])).ravel(), settings]
        free = ~np.isin(indices, _even_scales(subject, stance))
        self.indices: Indices = indices[free]
        self.spreads: Floats = np.r_[spreads[rows].ravel(), _setting_spreads(model, settings, scale)][free]
        self.fields: Indices = np.where(self.indices < BLOCK * len(model.bones), self.indices % BLOCK, -1)
        self.carriers = carriers
        if bones is not None:
            moved = self.slopes(stance.values)[1].reshape(len(self.indices), len(carriers), 6)
            self.carriers = carriers[moved.any(axis=(0, 2))]

    def slopes(self, values: Floats) -> tuple[Floats, Floats]:
        """The carriers' world transforms, and [unknown, 6 * carrier]: their change for each spread."""
        poses, count = self._poses, len(self.indices)
        rows = np.asarray(poses.values).reshape(poses.capacity, -1)
        world = np.empty((count + 1, len(self.carriers), 6))
        for first in range(0, count + 1, poses.capacity):
            poses.count = min(poses.capacity, count + 1 - first)
            nudged = slice(first, first + poses.count)
            rows[:] = values
            np.asarray(poses.attachments).reshape(poses.capacity, -1)[:] = self._paths
            rows[np.arange(len(self.indices[nudged])), self.indices[nudged]] += NUDGE * self.spreads[nudged]
            self._bench.strike(poses.count)
            world[nudged] = world_transforms(poses)[:, self.carriers]
        flat = world.reshape(count + 1, 6 * len(self.carriers))
        flat[~np.isfinite(flat)] = 0
        return flat[-1], (flat[:-1] - flat[-1]) / NUDGE

    def moved(self, values: Floats, step: Floats) -> Floats:
        """`step` is in spreads."""
        values = values.copy()
        values[self.indices] += step * self.spreads
        return values

    def strays(self, values: Floats, expected: Floats) -> Floats:
        """In spreads, with angles taken the short way round."""
        gaps = values[self.indices] - expected[self.indices]
        strays: Floats = np.where(self.fields == BoneField.ROTATION, shortest(gaps), gaps) / self.spreads
        return strays


def moment_blocks(arts: list[Art], bone_count: int, scale: float) -> tuple[Indices, Floats]:
    """The bones that carry `arts`, and for each [6, 6]: the quadratic form that gives, for a change in its
    world transform, the mean squared movement of its art in pixels."""
    moments = np.zeros((bone_count, 3, 3))
    for art in arts:
        moments[art.bones] += art.moments
    bones = np.flatnonzero(moments[:, 2, 2])
    return bones, np.einsum("bij,xy->bixjy", moments[bones], scale**2 * np.eye(2)).reshape(-1, 6, 6)


def stray_cost(model: Model, values: Floats, expected: Floats, scale: float) -> float:
    """What it costs, in the units of a loss, for all bones to be so far from what is expected."""
    gaps = (values - expected)[: BLOCK * len(model.bones)].reshape(-1, BLOCK)[:, : BoneField.SHEAR_X]
    gaps[:, BoneField.ROTATION] = shortest(gaps[:, BoneField.ROTATION])
    return float(np.log1p((gaps / _bone_spreads(model, scale)) ** 2).sum())


def steerers(
    subject: Subject, stance: Stance, bones: Collection[int], *, ancestors: bool = False
) -> set[int]:
    """`bones`, and the bones that steer them through constraints. With `ancestors`, all that moves them."""
    model, found = subject.model, set[int]()
    sources: dict[int, list[int]] = {}
    for index, each in enumerate(model.constraints):
        if each.source < 0 or each.kind == Step.PHYSICS or not is_on(subject, stance, index):
            continue
        steering = [each.source]
        if each.kind == Step.PATH:
            path = int(stance.attachments[each.source])
            steering = model.bones_of(each.source, path) if path >= 0 else []
        for bone in model.moved_by(index):
            sources.setdefault(bone, []).extend(steering)
    waiting = list(bones)
    while waiting:
        if (bone := waiting.pop()) >= 0 and bone not in found:
            found.add(bone)
            waiting += sources.get(bone, [])
            if ancestors:
                waiting.append(model.bones[bone].parent)
    return found


def constraint_start(model: Model, index: int) -> int:
    """Where a constraint's block starts in the values."""
    return BLOCK * (len(model.bones) + len(model.slots) + index)


def is_on(subject: Subject, stance: Stance, index: int) -> bool:
    """Whether a constraint is in the skin, and mixed in at all."""
    model = subject.model
    mixes = {Step.IK: (0, 1), Step.TRANSFORM: (0, 6), Step.PATH: (2, 5), Step.SLIDER: (1, 2)}
    first, last = mixes.get(Step(model.constraints[index].kind), (0, 0))
    block = stance.values[constraint_start(model, index) :]
    return bool(subject.poser.plan.active[len(model.bones) + index] and block[first:last].any())


def _bone_spreads(model: Model, scale: float) -> Floats:
    """[bone, field]."""
    targets = {
        each.source for each in model.constraints if each.kind in (Step.IK, Step.TRANSFORM, Step.SLIDER)
    }
    spreads = np.tile([TURN, SLIDE / scale, SLIDE / scale, STRETCH, STRETCH, SHEAR], (len(model.bones), 1))
    for index, bone in enumerate(model.bones):
        if bone.parent < 0:
            spreads[index] *= STILL_ROOT
        elif index in targets or model.bones[bone.parent].parent < 0:
            spreads[index, BoneField.X : BoneField.Y + 1] = ROAM / scale
    return spreads


def _even_scales(subject: Subject, stance: Stance) -> list[int]:
    """The scales that must stay equal: IK moves a limb's joint as soon as its upper bone's differ."""
    model, held = subject.model, []
    for index, each in enumerate(model.constraints):
        if each.kind == Step.IK and each.bone_count == 2 and is_on(subject, stance, index):
            first = BLOCK * model.moved_by(index)[0] + BoneField.SCALE_X
            if abs(stance.values[first]) == abs(stance.values[first + 1]):
                held += [first, first + 1]
    return held


def _settings(model: Model, bones: set[int]) -> Indices:
    """The positions of paths and the times of sliders, which move bones as no bone's own values can."""
    return np.array(
        [
            constraint_start(model, index)
            for index, each in enumerate(model.constraints)
            if (each.kind == Step.PATH or (each.kind == Step.SLIDER and each.source < 0))
            and bones.intersection(model.moved_by(index))
        ],
        np.intp,
    )


def _setting_spreads(model: Model, settings: Indices, scale: float) -> list[float]:
    owners = (model.constraints[(each - constraint_start(model, 0)) // BLOCK] for each in settings.tolist())
    return [ROAM / scale if each.kind == Step.PATH and not each.position_mode else SETTING for each in owners]
