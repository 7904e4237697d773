"""From drift to the edit that removes it.

Each bone that could move the drifting slots is nudged, to learn how it moves every slot. The bone whose
turn or move best explains all the drift is then tried for real, and kept only if the picture gets closer.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bonesmith.engine.layout import BLOCK, BoneField
from bonesmith.engine.pose.poses import Poses
from bonesmith.engine.take import without_physics
from bonesmith.formats.spine.timelines import Timeline
from bonesmith.judge.check.comparing import Compared
from bonesmith.judge.check.field import Field
from bonesmith.judge.check.keying import Keying
from bonesmith.judge.check.matching import Frame, Match
from bonesmith.judge.check.pairing import Pairing
from bonesmith.judge.check.pixels import difference
from bonesmith.judge.check.report import Framing, Remedy
from bonesmith.judge.lint.causes import drivers

_Floats = NDArray[np.float64]
Property = Literal["translate", "rotate"]

DRIFTS = 0.9
"""Pixels. A slot that is displaced this far is worth an edit."""
FIELDS: dict[Property, tuple[int, ...]] = {
    "rotate": (BoneField.ROTATION,),
    "translate": (BoneField.X, BoneField.Y),
}
MOST_REMEDIES = 4
_MOST_BONES = 80
_TRIED = 4
_SAMPLED_FRAMES = 8
# An edit is kept if it leaves at most this share of the frame's difference.
_HELPS = 0.95


class Edit(NamedTuple):
    bone: int
    property: Property
    change: _Floats


class Mender:
    """Tries edits by changing the setup pose in place, which a key's value is added to."""

    def __init__(
        self, pairing: Pairing, framing: Framing, frames: list[Compared], timelines: list[Timeline]
    ) -> None:
        self._pairing, self._framing, self._timelines = pairing, framing, timelines
        self._reference = cache(pairing.reference)
        self._frames = {each.frame: each for each in frames}
        self._model = pairing.poser.model
        self._keyed = without_physics(pairing.poser)
        self._setup = np.asarray(self._model.setup).reshape(-1, BLOCK)

    def remedies(self) -> list[Remedy]:
        """For the frame that drifts most; then for the worst frame in which other slots do."""
        found: list[Remedy] = []
        covered: set[int] = set()
        for _ in range(2):
            frame = max(self._frames.values(), key=lambda each: _burden(each.matched, covered))
            if not _burden(frame.matched, covered) or len(found) >= MOST_REMEDIES:
                break
            known = {(each.bone, each.property) for each in found}
            fresh = self._mend(frame.frame, frame.matched, MOST_REMEDIES - len(found))
            found += [each for each in fresh if (each.bone, each.property) not in known]
            covered |= {each.slot for each in frame.matched if each.displacement >= DRIFTS}
        return found

    def _mend(self, frame: int, matches: list[Match], most: int) -> list[Remedy]:
        """The best edit, then the best of what remains with that one made."""
        if not (most and _burden(matches, set())):
            return []
        before = self._mae(frame)
        trials = [(self._mae(frame, edit), at, edit) for at, edit in enumerate(self._edits(frame, matches))]
        # Where two do as well, the one that explained the drift better stands.
        least = min((mae for mae, _, _ in trials), default=before)
        if least > _HELPS * before - 0.02:
            return []
        edit = self._polished(frame, next(edit for mae, _, edit in trials if mae <= 1.03 * least + 0.02))
        remedy = self._remedy(frame, matches, edit, before)
        with self._edited(edit):
            return [remedy, *self._mend(frame, self._matches(frame), most - 1)]

    def _edits(self, frame: int, matches: list[Match]) -> list[Edit]:
        """The few that best explain the drift, best first."""
        drifting = sorted(
            (each for each in matches if each.displacement >= DRIFTS), key=lambda each: -each.area
        )
        poses = self._pose(frame)
        bones = drivers(
            self._model,
            [
                bone
                for each in drifting
                for bone in self._model.bones_of(each.slot, poses.attachments[each.slot])
            ],
        )[0]
        field = Field(poses, matches, self._framing)
        ranked: list[tuple[float, int, Edit]] = []
        for bone in bones[:_MOST_BONES]:
            for name in FIELDS:
                edit, left = self._solved(frame, field, Edit(bone, name, np.zeros(len(FIELDS[name]))))
                # A turn is the plainer explanation, having one number.
                ranked.append((left * (1.05 if name == "translate" else 1), len(ranked), edit))
        edits = [edit for _, _, edit in sorted(ranked)[:_TRIED]]
        return [self._solved(frame, field, self._solved(frame, field, edit)[0])[0] for edit in edits]

    def _solved(self, frame: int, field: Field, edit: Edit) -> tuple[Edit, float]:
        """One Gauss-Newton step from the edit, and the drift that it should leave."""

        def moves(change: _Floats) -> _Floats:
            with self._edited(edit._replace(change=change)):
                return field.moves(self._pose(frame))

        here = moves(edit.change) if edit.change.any() else np.zeros_like(field.wanted)
        nudge = 0.5 if edit.property == "rotate" else 0.5 / self._framing.viewport.scale
        slopes = np.stack(
            [(moves(edit.change + nudge * axis) - here) / nudge for axis in np.eye(len(edit.change))], 2
        )
        gaps, weights = field.wanted - here, field.weights
        for _ in range(4):
            terms, wanted = (
                (slopes * weights[:, None, None]).reshape(-1, len(edit.change)),
                gaps * weights[:, None],
            )
            step = np.linalg.lstsq(terms, wanted.ravel(), rcond=1e-4)[0]
            misses = np.linalg.norm(gaps - slopes @ step, axis=1)
            weights = field.weights / np.sqrt(np.maximum(misses, 0.3))
        # A bone that barely moves the art, such as a far IK target, would otherwise be flung away.
        limit = 45 if edit.property == "rotate" else 6 * nudge * np.abs(field.wanted).max()
        return edit._replace(change=edit.change + step.clip(-limit, limit)), float(field.weights**2 @ misses)

    def _polished(self, frame: int, edit: Edit) -> Edit:
        """By the picture itself, which knows a mesh's bend better than a slid and turned layer does."""
        size = float(np.linalg.norm(edit.change))
        least = self._mae(frame, edit)
        for step in (size / 5, size / 10, size / 20, size / 50):
            for axis in np.eye(len(edit.change)):
                for sign in (1, -1):
                    for _ in range(4):
                        trial = edit._replace(change=edit.change + sign * step * axis)
                        if (mae := self._mae(frame, trial)) >= least:
                            break
                        edit, least = trial, mae
        return edit

    def _remedy(self, frame: int, matches: list[Match], edit: Edit, before: float) -> Remedy:
        poses = self._pose(frame)
        field = Field(poses, matches, self._framing)
        bone, time = self._model.bones[edit.bone].name, self._time(frame)
        with self._edited(edit):
            moved = np.linalg.norm(field.moves(self._pose(frame)), axis=1)
        helped = [
            each for each, far in zip(matches, moved, strict=True) if far > DRIFTS / 2 < each.displacement
        ]
        helped.sort(key=lambda each: -each.displacement * each.area)
        keying = Keying(self._timelines, bone, edit.property)
        cause: Literal["setup", "key", "ease"] = "key"
        if self._helps_throughout(edit):
            cause, value = "setup", self._setup[edit.bone, list(FIELDS[edit.property])].tolist()
        elif (near := keying.key_near(time, 0.5 / self._pairing.take.fps)) is not None:
            time, value = near, keying.value_at(near)
        else:
            value = keying.value_at(time)
            cause = "ease" if self._are_right(keying.keys_around(time), helped) else "key"
        return Remedy(
            bone=bone,
            property=edit.property,
            frame=frame,
            time=round(time, 4),
            change=(np.round(edit.change, 2) + 0.0).tolist(),
            value=(np.round(value + edit.change, 2) + 0.0).tolist(),
            cause=cause,
            slots=[self._model.slots[each.slot].name for each in helped],
            drift=round(max((each.drift for each in helped), default=0.0), 2),
            mae=round(before, 2),
            mae_after=round(self._mae(frame, edit), 2),
        )

    def _helps_throughout(self, edit: Edit) -> bool:
        """Whether it helps wherever it shows, as a change to the setup pose should."""
        frames = {*self._pairing.spread(_SAMPLED_FRAMES), min(self._frames), max(self._frames)}
        gains = np.array([self._mae(each) - self._mae(each, edit) for each in frames])
        return len(frames) > 1 and bool(gains.min() > -0.02 and np.median(gains) > 0.4 * gains.max())

    def _are_right(self, times: list[float], drifting: list[Match]) -> bool:
        """Whether the slots drift much less in the frames nearest these two keys than between them."""
        slots = {each.slot for each in drifting}
        frames = [self._frames.get(round(time * self._pairing.take.fps)) for time in times]
        burdens = [
            _burden([match for match in each.matched if match.slot in slots], set())
            for each in frames
            if each
        ]
        return len(burdens) == 2 and max(burdens) < 0.6 * _burden(drifting, set())

    def _time(self, frame: int) -> float:
        take = self._pairing.take
        duration = self._keyed.duration(take.animation)
        return frame / take.fps % duration if take.loop and duration else frame / take.fps

    @contextmanager
    def _edited(self, edit: Edit | None) -> Iterator[None]:
        saved = self._setup.copy()
        if edit is not None:
            self._setup[edit.bone, list(FIELDS[edit.property])] += edit.change
        try:
            yield
        finally:
            self._setup[:] = saved

    def _pose(self, frame: int) -> Poses:
        """By its keys alone, in one row: cheap, and near enough to tell which way a bone moves things."""
        return next(self._keyed.at(self._pairing.take.animation, [self._time(frame)]))

    def _mae(self, frame: int, edit: Edit | None = None) -> float:
        pairing = self._pairing
        with self._edited(edit):
            still = next(pairing.stills([frame]))
        picture = pairing.draw(still, self._framing.viewport, self._framing.supersample)
        return difference(self._reference(frame), picture, pairing.background).mae

    def _matches(self, frame: int) -> list[Match]:
        pairing, view = self._pairing, self._framing.viewport
        still = next(pairing.stills([frame]))
        picture = pairing.draw(still, view, self._framing.supersample)
        matches = Frame(still, view, self._reference(frame), picture, pairing.background).match().matches
        return [each for each in matches if not each.blank]


def _burden(matches: list[Match], covered: set[int]) -> float:
    return sum(
        each.displacement * each.area**0.5
        for each in matches
        if each.displacement >= DRIFTS and each.slot not in covered
    )
