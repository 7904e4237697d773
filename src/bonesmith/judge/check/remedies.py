"""From drift to the edit that removes it.

Each bone that could move the drifting slots is nudged, to learn how it moves every slot. The bone whose
turn or move best explains all the drift is then tried for real, and kept only if the picture gets closer.
A region that is off by the same amount in every frame may be moved on its bone instead.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bonesmith.base.pixels import Pixels
from bonesmith.engine.layout import BLOCK, BoneField, Kind
from bonesmith.engine.pose.poses import Poses
from bonesmith.engine.take import without_physics
from bonesmith.formats.spine.export import Export
from bonesmith.formats.spine.timelines import Timeline
from bonesmith.judge.check.comparing import Compared, compare
from bonesmith.judge.check.field import Field
from bonesmith.judge.check.keying import Keying, is_on_the_tip
from bonesmith.judge.check.matching import FEWEST_PIXELS, Frame, Match
from bonesmith.judge.check.pairing import Pairing
from bonesmith.judge.check.pixels import Difference, difference, errors_where_changed
from bonesmith.judge.check.report import Framing, Remedy
from bonesmith.judge.lint.causes import drivers
from bonesmith.judge.stated import entry_of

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
# An edit to the rig may add this share to the difference that it touches, in a frame with other faults.
_HARMLESS = 0.15
# Pictures tell a region's offset from an edit to a bone if one gains this share more than the other.
_TELLS = 0.1


class Edit(NamedTuple):
    """With `region`, an index of `Model.attachments`, that moves in the bone's space and the bone stays."""

    bone: int
    property: Property
    change: _Floats
    region: int | None = None


class Mender:
    """Tries edits by changing the setup pose in place, which a key's value is added to, or a region."""

    def __init__(
        self,
        pairing: Pairing,
        framing: Framing,
        frames: list[Compared],
        timelines: list[Timeline],
        export: Export,
    ) -> None:
        self._export = export
        self._pairing, self._framing, self._timelines = pairing, framing, timelines
        self._reference = cache(pairing.reference)
        self._frames = {each.frame: each for each in frames}
        self._model = pairing.poser.model
        self._keyed = without_physics(pairing.poser)
        self._setup = np.asarray(self._model.setup).reshape(-1, BLOCK)
        self._in_rig: dict[tuple[str, ...], Edit] = {}
        self._points = np.asarray(self._model.points).reshape(-1, 2)
        self._sampled = sorted({*pairing.spread(_SAMPLED_FRAMES), min(self._frames), max(self._frames)})

    def remedies(self) -> list[Remedy]:
        """For the frame that drifts most; then for the worst frame in which other slots do."""
        found: list[Remedy] = []
        covered: set[int] = set()
        for _ in range(2):
            frame = max(self._frames.values(), key=lambda each: _burden(each.matched, covered))
            if not _burden(frame.matched, covered) or len(found) >= MOST_REMEDIES:
                break
            known = set(map(_subject, found))
            fresh = self._mend(frame.frame, frame.matched, MOST_REMEDIES - len(found))
            found += [each for each in fresh if _subject(each) not in known]
            covered |= {each.slot for each in frame.matched if each.displacement >= DRIFTS}
        return found

    def remaining(self) -> list[Compared]:
        """The frames, with those of `remedies` made that belong to the rig, and so hold in all of them.

        A part that is out of place hides and uncovers others, which then seem to drift or to be lost.
        """
        if not self._in_rig:
            return list(self._frames.values())
        with ExitStack() as stack:
            for edit in self._in_rig.values():
                stack.enter_context(self._edited(edit))
            return compare(self._pairing, self._framing, lambda: None)

    def _mend(self, frame: int, matches: list[Match], most: int) -> list[Remedy]:
        """The best edit, then the best of what remains with that one made."""
        if not (most and _burden(matches, set())):
            return []
        before = self._mae(frame)
        most_left = _HELPS * before - 0.02
        edit = self._best(frame, self._edits(frame, matches), most_left)
        offset = self._best(frame, self._offsets(frame, matches), most_left)
        if offset and self._helps_throughout(offset) and not (edit and self._beats(frame, edit, offset)):
            edit = offset
        if edit is None:
            return []
        remedy = self._remedy(frame, matches, edit, before)
        if remedy.cause in ("setup", "attachment"):
            self._in_rig.setdefault(_subject(remedy), edit)
        with self._edited(edit):
            return [remedy, *self._mend(frame, self._matches(frame), most - 1)]

    def _best(self, frame: int, edits: list[Edit], most_left: float) -> Edit | None:
        """Polished; None unless one brings the frame's MAE down to `most_left`."""
        maes = [self._mae(frame, edit) for edit in edits]
        if not maes or min(maes) > most_left:
            return None
        # Where two do as well, the one that explained the drift better stands.
        return self._polished(
            frame, edits[next(at for at, mae in enumerate(maes) if mae <= 1.03 * min(maes) + 0.02)]
        )

    def _beats(self, frame: int, edit: Edit, offset: Edit) -> bool:
        """Whether an edit to a bone is likelier than a region's offset that holds in every frame."""
        before = self._mae(frame)
        if before - self._mae(frame, offset) < (1 - _TELLS) * (before - self._mae(frame, edit)):
            return True
        as_it_is, by_bone, by_region = (
            sum(self._difference(each, trial).total for each in self._sampled)
            for trial in (None, edit, offset)
        )
        if abs(by_bone - by_region) > _TELLS * (as_it_is - min(by_bone, by_region)):
            return by_bone < by_region
        # A bone that hardly turns, and carries nothing else, gives the same pictures either way.
        is_its_own = (edit.bone, edit.property) == (offset.bone, "translate")
        return not (is_its_own and is_on_the_tip(self._model, self._timelines, edit.bone, self._time(frame)))

    def _offsets(self, frame: int, matches: list[Match]) -> list[Edit]:
        """For the few regions that drift most, the move on its bone that takes each to the reference's."""
        poses, model = self._pose(frame), self._model
        regions = [
            each
            for each in matches
            if each.drift >= DRIFTS
            and (shown := poses.attachments[each.slot]) >= 0
            and model.attachments[shown].kind == Kind.REGION
        ]
        edits = []
        for each in sorted(regions, key=lambda each: -_burden([each], set()))[:_TRIED]:
            edit = Edit(model.slots[each.slot].bone, "translate", np.zeros(2), poses.attachments[each.slot])
            edits.append(self._solved(frame, Field(poses, [each], self._framing), edit)[0])
        return edits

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
        cause: Literal["setup", "key", "ease", "attachment"] = "key"
        placeholder = None
        if edit.region is not None:
            entry = entry_of(self._model, self._export, edit.region)
            cause, placeholder = "attachment", entry.placeholder
            value = [entry.attachment.x, entry.attachment.y]
            helped = [each for each in matches if each.slot == self._model.attachments[edit.region].slot]
        elif self._helps_throughout(edit):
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
            attachment=placeholder,
        )

    def _helps_throughout(self, edit: Edit) -> bool:
        """Whether it helps wherever it shows, as a change to the rig should."""
        errors = [
            errors_where_changed(self._reference(each), self._picture(each), self._picture(each, edit))
            for each in self._sampled
        ]
        gains = [(old - new) / max(old, new) for pixels, old, new in errors if pixels >= FEWEST_PIXELS]
        # One frame of an animation cannot tell the rig from a key.
        if len(gains) < (1 if self._pairing.take.animation is None else 2):
            return False
        return bool(min(gains) > -_HARMLESS and np.median(gains) > 0.4 * max(gains))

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
        if edit is None:
            yield
            return
        if edit.region is None:
            table, rows, columns = self._setup, [edit.bone], list(FIELDS[edit.property])
        else:
            region = self._model.attachments[edit.region]
            pictures = self._model.pictures[region.first_picture :][: region.picture_count]
            rows = sorted({each.first_point + at for each in pictures for at in range(region.vertex_count)})
            table, columns = self._points, [0, 1]
        cells = np.ix_(rows, columns)
        saved = table[cells]
        table[cells] += edit.change
        try:
            yield
        finally:
            table[cells] = saved

    def _pose(self, frame: int) -> Poses:
        """By its keys alone, in one row: cheap, and near enough to tell which way a bone moves things."""
        return next(self._keyed.at(self._pairing.take.animation, [self._time(frame)]))

    def _picture(self, frame: int, edit: Edit | None = None) -> Pixels:
        with self._edited(edit):
            still = next(self._pairing.stills([frame]))
        return self._pairing.draw(still, self._framing.viewport, self._framing.supersample)

    def _difference(self, frame: int, edit: Edit | None) -> Difference:
        return difference(self._reference(frame), self._picture(frame, edit), self._pairing.background)

    def _mae(self, frame: int, edit: Edit | None = None) -> float:
        return self._difference(frame, edit).mae

    def _matches(self, frame: int) -> list[Match]:
        pairing, view = self._pairing, self._framing.viewport
        still = next(pairing.stills([frame]))
        picture = pairing.draw(still, view, self._framing.supersample)
        matches = Frame(still, view, self._reference(frame), picture, pairing.background).match().matches
        return [each for each in matches if not each.blank]


def _subject(remedy: Remedy) -> tuple[str, ...]:
    """What it changes."""
    if remedy.attachment is not None:
        return remedy.bone, remedy.slots[0], remedy.attachment
    return remedy.bone, remedy.property


def _burden(matches: list[Match], covered: set[int]) -> float:
    return sum(
        each.displacement * each.area**0.5
        for each in matches
        if each.displacement >= DRIFTS and each.slot not in covered
    )
