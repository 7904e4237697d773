"""Comparing one set, frame by frame."""

import math
from collections.abc import Callable
from typing import NamedTuple

from bonesmith.base.cores import usable_cores
from bonesmith.base.pixels import Pixels
from bonesmith.engine.pose.poser import frame_count
from bonesmith.formats.pictures.reel import in_order
from bonesmith.judge.check.layers import Still
from bonesmith.judge.check.matching import Frame, Match
from bonesmith.judge.check.pairing import Pairing
from bonesmith.judge.check.pixels import Changed, Difference, Island, changed, difference
from bonesmith.judge.check.report import Change, Drift, FrameReport, Framing, Mae, SetReport, SlotDrift

# One side moves this many times the pixels that the other does, and at least so many more.
_TIMES, _MORE = 4, 24
# Against a side that is wholly still, fewer pixels than this are the two renderers' last bits.
_STIRS = 3
_MOST_THREADS = 4


class Compared(NamedTuple):
    """One frame. `wrong` counts the pixels that clearly differ; `changes` are ours, then the reference's."""

    frame: int
    difference: Difference
    wrong: int
    matches: list[Match]
    unreached: list[Island]
    changes: tuple[Changed, Changed] | None

    @property
    def matched(self) -> list[Match]:
        return [each for each in self.matches if not each.blank]

    @property
    def breaks_hold(self) -> bool:
        return self.changes is not None and _outruns(*self.changes)

    @property
    def misses_change(self) -> bool:
        return self.changes is not None and _outruns(*self.changes[::-1])


def _outruns(mover: Changed, other: Changed) -> bool:
    return mover.clearly >= (max(_TIMES * other.pixels, other.pixels + _MORE) if other.pixels else _STIRS)


def compare(pairing: Pairing, framing: Framing, tick: Callable[[], None]) -> list[Compared]:
    view, background = framing.viewport, pairing.background

    def one(still: Still) -> tuple[Compared, Pixels, Pixels]:
        reference, candidate = pairing.reference(still.index), pairing.draw(still, view, framing.supersample)
        matched = Frame(still, view, reference, candidate, background).match()
        gap, wrong = difference(reference, candidate, background), changed(reference, candidate).clearly
        return Compared(still.index, gap, wrong, *matched, None), candidate, reference

    found: list[Compared] = []
    before: list[Pixels] = []
    stills = pairing.stills(pairing.footage.indices)
    for frame, *pictures in in_order(one, stills, min(usable_cores(), _MOST_THREADS)):
        if found and found[-1].frame == frame.frame - 1:
            frame = frame._replace(changes=(changed(before[0], pictures[0]), changed(before[1], pictures[1])))
        found.append(frame)
        before = pictures
        tick()
    return found


def set_report(pairing: Pairing, framing: Framing, frames: list[Compared], slots: bool) -> SetReport:
    """`slots` keeps every slot's drift in every frame."""
    footage, take = pairing.footage, pairing.take
    names = [slot.name for slot in pairing.poser.model.slots]
    pairs = [each for each in frames if each.changes]
    return SetReport(
        name=footage.name,
        source=footage.source,
        animation=take.animation,
        fps=round(take.fps, 6),
        sampled=footage.sampled,
        candidate_sampled=frame_count(pairing.poser.duration(take.animation), take.fps),
        compared=len(frames),
        framing=framing,
        mae=_mae(frames, pairing.width * pairing.height),
        drift=_drift(frames, names),
        change=Change(len(pairs), sum(each.breaks_hold or each.misses_change for each in pairs)),
        unreached=max(len(each.unreached) for each in frames),
        remedies=[],
        frames=[_frame_report(each, take.fps, names, slots) for each in frames],
    )


def _mae(frames: list[Compared], pixels: int) -> Mae:
    worst = max(frames, key=lambda each: each.difference.mae)
    mean = sum(each.difference.mae for each in frames) / len(frames)
    whole = sum(each.difference.total for each in frames) / (3 * pixels * len(frames))
    return Mae(round(mean, 3), round(worst.difference.mae, 3), worst.frame, round(whole, 3))


def _drift(frames: list[Compared], names: list[str]) -> Drift:
    matched = [(match, each.frame) for each in frames for match in each.matched]
    drawn = sum(len(each.matches) for each in frames)
    lost = sum(match.blank == "lost" for each in frames for match in each.matches)
    if not matched:
        return Drift(0.0, 0.0, None, None, 0, drawn, lost)
    worst, frame = max(matched, key=lambda pair: (round(pair[0].drift, 2), pair[0].area))
    mean = sum(match.drift for match, _ in matched) / len(matched)
    return Drift(round(worst.drift, 2), round(mean, 3), names[worst.slot], frame, len(matched), drawn, lost)


def _frame_report(frame: Compared, fps: float, names: list[str], slots: bool) -> FrameReport:
    worst = max(frame.matched, key=lambda each: (round(each.drift, 2), each.area), default=None)
    lost = sorted((each for each in frame.matches if each.blank == "lost"), key=lambda each: -each.wrong)
    return FrameReport(
        index=frame.frame,
        time=round(frame.frame / fps, 4),
        mae=round(frame.difference.mae, 3),
        union=frame.difference.union,
        matched=len(frame.matched),
        drawn=len(frame.matches),
        lost=len(lost),
        unreached=len(frame.unreached),
        worst=_slot_drift(worst, names) if worst else None,
        change=frame.changes and frame.changes[0].pixels,
        reference_change=frame.changes and frame.changes[1].pixels,
        disagrees=frame.breaks_hold or frame.misses_change,
        slots=[_slot_drift(each, names) for each in frame.matches] if slots else [],
        lost_slots=[names[each.slot] for each in lost],
    )


def _slot_drift(match: Match, names: list[str]) -> SlotDrift:
    if match.blank:
        return SlotDrift(names[match.slot], None, blank=match.blank)
    drift, dx, dy = (round(each, 2) + 0.0 for each in (match.drift, *match.move[:2]))
    turn = round(-math.degrees(match.move[2]), 1) + 0.0
    return SlotDrift(names[match.slot], drift, dx, dy, turn, match.how, round(match.confidence, 2))
