"""Comparing a build with reference frames."""

from collections.abc import Sequence
from pathlib import Path

from bonesmith.base.files import shown
from bonesmith.base.progress import Progress
from bonesmith.jobs.arguments import FilePath, optional_path, typed
from bonesmith.jobs.report import Report, job
from bonesmith.judge.check.options import Options
from bonesmith.judge.check.report import FrameReport, Framing, SetReport
from bonesmith.pipeline import checking

LISTED_FRAMES = 5
_LISTED_LOST = 3
_HOW = {
    "declared": "in frames.json's own box",
    "fitted": "fitted to its drawn pixels",
    "pinned": "by --viewport",
}


@job
def check(
    candidate: FilePath,
    frames: FilePath,
    *,
    animation: str | None = None,
    skin: str | None = None,
    fps: float | None = None,
    viewport: Sequence[float] | None = None,
    all_frames: bool = False,
    every_slot: bool = False,
    out: FilePath | None = None,
    atlas: FilePath | None = None,
    progress: Progress | None = None,
) -> Report:
    """Draws a build on the pixels of `frames`, and warns of what differs and what to change.

    `frames` is a folder, a contact sheet or an animated file. `viewport` is x, y, width and height in the
    candidate's world. `every_slot` keeps each slot's drift in each frame in the result. The PNG `out`
    gets the worst frames.
    """
    options = typed(
        Options, animation=animation, skin=skin, atlas=atlas, fps=fps, viewport=viewport, slots=every_slot
    )
    picture = optional_path(out)
    result, findings = checking.check(Path(candidate), Path(frames), options, picture, progress)
    lines = summary(result.sets, all_frames) + ([f"Open: {shown(picture)}"] if picture else [])
    return Report(findings, result, lines, [picture])


def summary(sets: list[SetReport], all_frames: bool = False) -> list[str]:
    lines = []
    for at, each in enumerate(sets):
        if not at or each.framing != sets[at - 1].framing:
            lines.append(_framing(each.framing))
        lines += _numbers(each)
        is_clean = each.drift.worst < 0.5 and each.mae.worst < 1.5 and not each.change.disagreeing
        if all_frames or not is_clean:
            lines += _table(each.frames if all_frames else _worth_reading(each.frames))
    return lines


def _framing(framing: Framing) -> str:
    view, fit = framing.viewport, framing.fit
    text = (
        f"Framed {_HOW[framing.how]}: {view.pixel_width}x{view.pixel_height} px, {view.scale:.4g} px a unit, "
        f"viewport {view.x:.6g},{view.y:.6g},{view.width:.6g},{view.height:.6g}"
    )
    if framing.units and framing.how != "declared":
        text += f"; {framing.units:.4g} of your units to one of theirs"
    if fit and (fit.rms or fit.dx or fit.dy):
        text += f"; outlines x{fit.scale:.4f}, offset {fit.dx:+.2f}, {fit.dy:+.2f} px, rms {fit.rms:.2f} px"
    return text


def _numbers(report: SetReport) -> list[str]:
    mae, drift, change = report.mae, report.drift, report.change
    source = {"frames": "frames", "sheet": "tiles", "file": "frames"}[report.source]
    played = f' as "{report.animation}"' if report.animation not in (None, report.name) else ""
    where = f' ("{drift.slot}" at f{drift.frame:04d})' if drift.worst else ""
    pairs = (
        f"{change.disagreeing} of {change.pairs} changes disagree" if change.pairs else "no adjacent frames"
    )
    worst = f"{drift.worst:g} px{where}" if drift.matched else "unknown"
    return [
        f"{report.name}{played}: {report.compared} of {report.sampled} {source} at {report.fps:.4g} fps; "
        f"MAE {mae.mean:.2f} (worst {mae.worst:.2f} at f{mae.frame:04d}); drift {worst}, "
        f"{drift.matched} of {drift.drawn} slots matched, {drift.lost} lost; {pairs}"
    ]


def _worth_reading(frames: list[FrameReport]) -> list[FrameReport]:
    worst = sorted(frames, key=lambda each: -each.mae)[:LISTED_FRAMES]
    odd = [each for each in frames if each.disagrees and each not in worst][:LISTED_FRAMES]
    return sorted(worst + odd, key=lambda each: each.index)


def _table(frames: list[FrameReport]) -> list[str]:
    lines = ["  frame     MAE   union  moved    ref  slots  drift  worst slot"]
    for each in frames:
        moved = "".join(
            f"{'-' if count is None else count:>7}" for count in (each.change, each.reference_change)
        )
        note = "  <- one side moves, the other holds" * each.disagrees
        slots = f"{each.matched}/{each.drawn}"
        lines.append(
            f"  f{each.index:04d} {each.mae:7.2f} {each.union:7}{moved}{slots:>7}{_worst(each)}{note}"
        )
    return lines


def _worst(frame: FrameReport) -> str:
    """The last two columns. A slot that is lost is worse than any that drifts."""
    worst, lost = frame.worst, frame.lost_slots
    if lost:
        more = f" and {len(lost) - _LISTED_LOST} more" * (len(lost) > _LISTED_LOST)
        rest = f"; then {worst.slot}, {worst.drift:.1f} px" if worst and (worst.drift or 0) >= 1 else ""
        return f"{'lost':>7}  {', '.join(lost[:_LISTED_LOST])}{more}{rest}"
    if worst and worst.drift:
        return f"{worst.drift:7.1f}  {worst.slot} ({worst.how})"
    return f"{0 if worst else '-':>7}"
