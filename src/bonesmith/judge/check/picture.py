"""The picture of the worst frames: the reference, the candidate and their difference, side by side."""

from bonesmith.base.pixels import Pixels
from bonesmith.judge.check.pairing import Pairing
from bonesmith.judge.check.report import FrameReport, SetReport
from bonesmith.judge.comparison import compared, stacked
from bonesmith.judge.lint.sighting import slots_named

ROWS = 3


def worst_frames(sets: list[tuple[Pairing, SetReport]]) -> Pixels:
    """The worst frame of each of the worst sets, then their next worst, as far as there is room."""
    ranked = [
        (rank, -frame.mae, at, frame)
        for at, (_, report) in enumerate(sets)
        for rank, frame in enumerate(_distinct(report))
    ]
    ranked.sort(key=lambda each: (each[1] > -1, *each[:2]))
    return stacked([_row(*sets[at], frame) for _, _, at, frame in ranked[:ROWS]], "candidate")


def _distinct(report: SetReport) -> list[FrameReport]:
    """Worst first. A frame next to a chosen one would only show the same thing."""
    chosen: list[FrameReport] = []
    for frame in sorted(report.frames, key=lambda each: -each.mae):
        if len(chosen) < ROWS and all(abs(frame.index - each.index) > 1 for each in chosen):
            chosen.append(frame)
    return chosen


def _row(pairing: Pairing, report: SetReport, frame: FrameReport) -> Pixels:
    reference = pairing.reference(frame.index)
    candidate = pairing.draw(
        next(pairing.stills([frame.index])), report.framing.viewport, report.framing.supersample
    )
    worst = frame.worst
    drift = f'; worst drift {worst.drift:g} px, slot "{worst.slot}"' if worst and worst.drift else ""
    if frame.lost_slots:
        drift = f"; lost {slots_named(frame.lost_slots)}"
    caption = f"{report.name} f{frame.index:04d} (t={frame.time:g}): MAE {frame.mae:.1f}{drift}"
    return compared(reference, candidate, pairing.background, caption, "candidate")
