"""What a compared set means, as findings: one for each cause, at its worst frame."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from bonesmith.base.findings import Finding
from bonesmith.base.names import listed
from bonesmith.engine.layout import BLOCK, BoneField, Kind, Step
from bonesmith.formats.spine.attachments import Entry
from bonesmith.formats.spine.export import Export
from bonesmith.formats.spine.timelines import Timeline
from bonesmith.judge.check import codes
from bonesmith.judge.check.comparing import Compared
from bonesmith.judge.check.keying import Keying
from bonesmith.judge.check.matching import Match
from bonesmith.judge.check.pairing import Pairing
from bonesmith.judge.check.remedies import DRIFTS
from bonesmith.judge.check.report import Bend, Remedy, SetReport
from bonesmith.judge.lint.sighting import slots_named
from bonesmith.judge.stated import as_typed, entry_of

_UNSURE_RMS = 1.5  # pixels
_MOST_FRAMES_NAMED = 6
# Pixels that clearly differ in a frame, outright and as a share of what is drawn, before that is news.
_FEWEST_WRONG, _WRONG_SHARE = 12, 0.004
_MOSTLY_WRONG = 0.5


class Adviser:
    """`export` is the candidate, and `timelines` are its animation's.

    `remaining` are the `frames` once the report's edits to the rig are made.
    """

    def __init__(
        self,
        pairing: Pairing,
        report: SetReport,
        frames: list[Compared],
        remaining: list[Compared],
        export: Export,
        timelines: list[Timeline],
    ) -> None:
        self._pairing, self._report, self._frames = pairing, report, frames
        self._remaining = remaining
        root = export.source.root
        self._export, self._root, self._timelines = export, root, timelines
        self._model = pairing.poser.model
        self._animation = root if report.animation is None else root / "animations" / report.animation

    def findings(self) -> list[Finding]:
        misplaced = [*self._drifts(), *self._lost(), *self._unreached()]
        bends = map(self._bent, self._report.bends)
        return [*self._length(), *bends, *self._framing(), *misplaced, *self._changes(), *self._looks()]

    def _when(self, frame: int) -> str:
        return f'"{self._report.name}" f{frame:04d} (t={round(frame / self._report.fps, 3):g})'

    def _length(self) -> Iterator[Finding]:
        report, take = self._report, self._pairing.take
        # A loop leaves out its closing frame, and a file may hold several laps.
        lap = max(report.candidate_sampled - 1, 1)
        is_laps = (take.loop or report.source == "file") and report.sampled % lap == 0
        if report.sampled != report.candidate_sampled and not is_laps and report.sampled > 1:
            theirs = round((report.sampled - (not take.loop)) / report.fps, 3)
            ours = round(self._pairing.poser.duration(report.animation), 3)
            message = f'"{report.name}" lasts {theirs:g} s in the reference, and {ours:g} s in the candidate'
            fix = f"set the animation's duration to {theirs:g}, and move its keys to match"
            yield codes.CHECK_LENGTH_DIFFERS.warn(
                message, self._animation, found=ours, required=theirs, fix=fix
            )

    def _framing(self) -> Iterator[Finding]:
        framing = self._report.framing
        if framing.how == "fitted" and (framing.fit is None or framing.fit.rms > _UNSURE_RMS):
            miss = f"by {framing.fit.rms:g} px" if framing.fit else "at all"
            message = f'"{self._report.name}": the fitted outline does not meet the reference\'s {miss}'
            fix = "fix the largest drift first, or pin the framing with --viewport X,Y,W,H"
            found = framing.fit and framing.fit.rms
            yield codes.CHECK_FRAMING_UNSURE.warn(message, self._pairing.footage.place, found=found, fix=fix)

    def _bent(self, bend: Bend) -> Finding:
        model = self._model
        index = [(each.kind, each.name) for each in model.constraints].index((Step.IK, bend.constraint))
        upper, lower = (model.bones[each].name for each in model.moved_by(index))
        message = (
            f'{self._when(bend.frame)}: the reference bends IK "{bend.constraint}" the other way, '
            f'at the joint of bones "{upper}" and "{lower}"'
        )
        keyed = [each for each in self._timelines if (each.group, each.target) == ("ik", bend.constraint)]
        if bend.key is None:
            where = f'on constraint "{bend.constraint}"' + ", and in any of its keys that state it" * bool(
                keyed
            )
            at = self._root / "constraints" / index / "bendPositive"
        else:
            where = f"in the key of {keyed[0].label} at t={round(keyed[0].keys[bend.key].time, 3):g}"
            at = keyed[0].place / bend.key
        fix = f'set "bendPositive": {str(bend.value).lower()} {where}{_gain(bend)}'
        return codes.CHECK_BEND_FLIPPED.warn(message, at, found=not bend.value, required=bend.value, fix=fix)

    def _drifts(self) -> Iterator[Finding]:
        yield from map(self._remedied, self._report.remedies)
        cured = {name for each in self._report.remedies for name in each.slots}
        rest = [
            (match, frame.frame)
            for frame in self._remaining
            for match in frame.matched
            if match.drift >= DRIFTS and self._name(match) not in cured
        ]
        worst = max(rest, key=lambda pair: pair[0].drift, default=None)
        if worst and all(worst[0].drift > each.drift for each in self._report.remedies):
            match, frame = worst
            others = list(dict.fromkeys(self._name(each) for each, _ in rest if each.slot != match.slot))
            message = f'{self._when(frame)}: the reference has slot "{self._name(match)}" {self._way(match)}'
            message += f"; {listed(others)} also drift" if others else ""
            bone = self._model.bones[self._model.slots[match.slot].bone].name
            fix = (
                "no one edit to a bone explains it: look at the attachment's offset, "
                f'bone "{bone}" and its parents'
            )
            at = self._root / "slots" / match.slot
            yield codes.CHECK_SLOT_DRIFTS.warn(message, at, found=round(match.drift, 2), fix=fix)

    def _remedied(self, remedy: Remedy) -> Finding:
        frame = next(each for each in self._frames if each.frame == remedy.frame)
        named = [each for each in frame.matched if self._name(each) in remedy.slots[:1]]
        way = (
            f'slot "{remedy.slots[0]}" {self._way(named[0])}'
            if named
            else f'the art of bone "{remedy.bone}" elsewhere'
        )
        rest = f", and {listed(remedy.slots[1:])} with it" if remedy.slots[1:] else ""
        keying = Keying(self._timelines, remedy.bone, remedy.property)
        change, value = as_typed(remedy.change, "+g"), as_typed(remedy.value, "g")
        # From 0, the change is the value.
        by_to = f"to {value}" if remedy.change == remedy.value else f"by {change}, to {value}"
        aside = "" if remedy.change == remedy.value else f" (a change of {change})"
        subject, at = f'bone "{remedy.bone}" {remedy.property}', keying.place(remedy.time) or self._animation
        if remedy.cause == "attachment" and (region := self._region(remedy)):
            fix = (
                f'it is off by the same in every frame: change the x, y of attachment "{region.placeholder}" '
                f'in slot "{region.slot}" {by_to}'
            )
            at = region.place
        elif remedy.cause == "setup":
            field = "rotation" if remedy.property == "rotate" else "x, y"
            fix = f'it is off in every frame: change the {field} of bone "{remedy.bone}" {by_to}'
            at = self._root / "bones" / [each.name for each in self._model.bones].index(remedy.bone)
        elif remedy.cause == "ease":
            start, end = (round(each, 3) for each in keying.keys_around(remedy.time))
            fix = (
                f"the keys of {subject} at t={start:g} and {end:g} hold, but the "
                f"easing between them does not: at t={remedy.time:g} it must give {value}{aside}"
            )
        elif keying.key_near(remedy.time, 1e-3) is not None:
            fix = f"change the key of {subject} at t={remedy.time:g} {by_to}"
        else:
            fix = f"key {subject} at t={remedy.time:g} with {value}{aside}"
        fix += _gain(remedy)
        fix += self._other_cause(remedy)
        message = f"{self._when(remedy.frame)}: the reference has {way}{rest}"
        return codes.CHECK_SLOT_DRIFTS.warn(message, at, found=remedy.drift, required=remedy.value, fix=fix)

    def _other_cause(self, remedy: Remedy) -> str:
        """The same picture can come of a fault that is not a bone's."""
        if remedy.cause == "attachment":
            return ""
        model = self._model
        bone = [each.name for each in model.bones].index(remedy.bone)
        springs = [
            each.name for each in model.constraints if (each.kind, each.source) == (Step.PHYSICS, bone)
        ]
        if springs and remedy.cause != "setup":
            return f". But physics {listed(springs)} swings it too: try its settings first"
        if (remedy.cause, remedy.property, len(remedy.slots)) != ("setup", "translate", 1):
            return ""
        region = self._region(remedy)
        if region is None or model.slots[self._slot(region.slot)].bone != bone:
            return ""
        turn = model.setup[bone * BLOCK + BoneField.ROTATION]
        turn += Keying(self._timelines, remedy.bone, "rotate").value_at(remedy.time)[0]
        shift = complex(*remedy.change) * np.exp(-1j * np.radians(turn))
        value = [
            round(region.attachment.x + shift.real, 1) + 0.0,
            round(region.attachment.y + shift.imag, 1) + 0.0,
        ]
        is_same = np.allclose([shift.real, shift.imag], remedy.change, atol=0.1)
        how = "by as much" if is_same else f"to about {as_typed(value, 'g')}"
        art = f'attachment "{region.placeholder}"'
        return f". If the bone is on its joint, leave it, and change the x, y of {art} {how}"

    def _region(self, remedy: Remedy) -> Entry | None:
        """What the first of its slots shows in its frame, if that is a region."""
        poses, row = next(self._pairing.poses([remedy.frame]))
        model = self._model
        shown = poses.attachments[row * len(model.slots) + self._slot(remedy.slots[0])]
        is_region = shown >= 0 and model.attachments[shown].kind == Kind.REGION
        return entry_of(model, self._export, shown) if is_region else None

    def _slot(self, name: str) -> int:
        return [each.name for each in self._model.slots].index(name)

    def _way(self, match: Match) -> str:
        dx, dy, turn = match.move
        parts = [f"{abs(dx):.1f} px {'right' if dx > 0 else 'left'}"] * (abs(dx) >= 0.2)
        parts += [f"{abs(dy):.1f} px {'down' if dy > 0 else 'up'}"] * (abs(dy) >= 0.2)
        parts += [f"turned {-np.degrees(turn):+.0f} degrees"] * bool(abs(turn) >= 0.02)
        return ", ".join(parts) or "elsewhere"

    def _lost(self) -> Iterator[Finding]:
        lost = defaultdict(list)
        for frame in self._remaining:
            for match in frame.matches:
                if match.blank == "lost":
                    lost[match.slot].append(frame.frame)
        if lost:
            slots = sorted(lost, key=lambda slot: -len(lost[slot]))
            names = [self._model.slots[slot].name for slot in slots]
            message = (
                f'"{self._report.name}": nothing nearby in the reference looks like {slots_named(names)}; '
                f'for "{names[0]}", in {_frames_named(lost[slots[0]])}'
            )
            fix = (
                "it is far out of place, is in front of or behind the wrong slot (the draw order: see the "
                "rig's `slots`), shows the wrong art, or should be hidden: compare with --out PNG"
            )
            yield codes.CHECK_SLOT_LOST.warn(message, self._root / "slots" / slots[0], found=names, fix=fix)

    def _unreached(self) -> Iterator[Finding]:
        islands = [(island, frame.frame) for frame in self._frames for island in frame.unreached]
        if islands:
            island, frame = max(islands, key=lambda pair: pair[0].area)
            x, y = self._report.framing.viewport.to_world(island.x, island.y)
            message = (
                f"{self._when(frame)}: the reference has {island.area} px at ({x:.0f}, "
                f"{y:.0f}) in your units "
                "that no slot touches; there is such a part in "
                f"{_frames_named(sorted({at for _, at in islands}))}"
            )
            fix = "add the part, show its attachment at those times, or move it there"
            yield codes.CHECK_PART_UNREACHED.warn(message, self._animation, found=island.area, fix=fix)

    def _changes(self) -> Iterator[Finding]:
        kinds = (
            (codes.CHECK_HOLD_BROKEN, [each for each in self._frames if each.breaks_hold], 0,
             "give the hold two keys of one value, or make the key before it stepped"),
            (codes.CHECK_CHANGE_MISSING, [each for each in self._frames if each.misses_change], 1,
             "key the change on that frame; a stepped key that is a hair late fires on the next"),
        )  # fmt: skip
        for code, frames, mover, fix in kinds:
            counts = {each.frame: [side.pixels for side in each.changes] for each in frames if each.changes}
            if counts:
                worst = max(counts, key=lambda frame: counts[frame][mover])
                ours, theirs = counts[worst]
                message = (
                    f"{self._when(worst)}: since the frame before, {ours} px of the candidate changed and "
                    f"{theirs} px of the reference"
                    + f"; likewise in {_frames_named([*counts])}"
                    * (len(counts) > 1)
                )
                yield code.warn(message, self._animation, found=ours, required=theirs, fix=fix)

    def _looks(self) -> Iterator[Finding]:
        """Frames that differ though every slot is in its place."""
        placed = [
            each
            for each in self._frames
            if not each.unreached
            and all(
                match.blank != "lost" and (match.blank or match.displacement < DRIFTS / 2)
                for match in each.matches
            )
        ]
        # A palette, a lossy codec or a fitted framing leaves some difference in every frame.
        is_exact = self._report.source == "frames" and self._report.framing.how == "declared"
        floor = 0 if is_exact or not placed else 3 * np.quantile([each.wrong for each in placed], 0.25)
        wrong = [
            each
            for each in placed
            if each.wrong > floor + max(_FEWEST_WRONG, _WRONG_SHARE * each.difference.union)
            or any(not match.blank and match.wrong > _MOSTLY_WRONG * match.area for match in each.matches)
        ]
        if not wrong:
            return
        frame = max(wrong, key=lambda each: each.wrong)
        suspects = sorted(
            (each for each in frame.matches if each.wrong), key=lambda each: -(each.wrong**2) / each.area
        )
        suspects = [each for each in suspects if each.wrong >= 0.2 * suspects[0].wrong][:3]
        where = (
            f"most on {slots_named(map(self._name, suspects))}" if suspects else "beside the candidate's art"
        )
        message = (
            f"{self._when(frame.frame)}: every slot is in place, but {frame.wrong} px differ, {where}; "
            f"this shows in {_frames_named([each.frame for each in wrong])}"
        )
        fix = "check attachments, tints, scale and draw order at that time: compare with --out PNG"
        at = self._root / "slots" / suspects[0].slot if suspects else self._animation
        yield codes.CHECK_PIXELS_DIFFER.warn(message, at, found=frame.wrong, fix=fix)

    def _name(self, match: Match) -> str:
        return self._model.slots[match.slot].name


def _gain(edit: Remedy | Bend) -> str:
    return f"; the frame's MAE then falls from {edit.mae:g} to {edit.mae_after:g}"


def _frames_named(frames: list[int]) -> str:
    named = ", ".join(f"f{each:04d}" for each in frames[:_MOST_FRAMES_NAMED])
    return named + f" and {len(frames) - _MOST_FRAMES_NAMED} more" * (len(frames) > _MOST_FRAMES_NAMED)
