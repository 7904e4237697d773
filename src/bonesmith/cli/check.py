"""`bonesmith check`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bonesmith.base.files import shown
from bonesmith.base.findings import failed
from bonesmith.cli.progress import progress
from bonesmith.cli.shell import NAME, PATH, atlas_option, printable, report, skin_option
from bonesmith.judge.check.options import Options

if TYPE_CHECKING:
    from bonesmith.judge.check.report import FrameReport, Framing, SetReport

LISTED_FRAMES = 5
_PRINT = "-"
_HOW = {
    "declared": "in frames.json's own box",
    "fitted": "fitted to its drawn pixels",
    "pinned": "by --viewport",
}


def _box(context: click.Context, option: click.Parameter, text: str | None) -> tuple[float, ...] | None:
    if text is None:
        return None
    try:
        x, y, width, height = map(float, text.split(","))
    except ValueError:
        raise click.BadParameter("give four numbers: X,Y,WIDTH,HEIGHT") from None
    return x, y, width, height


@click.command(
    "check", epilog="Example: bonesmith check --candidate build --frames frames/walk.gif --out worst.png"
)
@click.option("--candidate", type=PATH, required=True, metavar="BUILD", help="The build to check.")
@click.option(
    "--frames",
    type=PATH,
    required=True,
    help="A folder of frames, one animation's folder, a contact sheet, or a GIF, APNG or WebP.",
)
@click.option("--as", "animation", type=NAME, help="Your animation, if it is not named as the frames are.")
@skin_option
@click.option("--fps", type=float, help="The frames' rate, if no frames.json gives it.  [default: 12]")
@click.option("--viewport", callback=_box, metavar="X,Y,W,H", help="Pin the candidate's world box.")
@click.option("--all-frames", is_flag=True, help="List every frame, not just the worst.")
@click.option(
    "--out", type=PATH, metavar="PNG", help="Draw the worst frames: reference, candidate, difference."
)
@atlas_option
@click.option(
    "--json",
    "to_json",
    is_flag=False,
    flag_value=_PRINT,
    metavar="[FILE]",
    help="Print one JSON object, or write it to FILE with every slot of every frame.",
)
def command(
    candidate: Path, frames: Path, all_frames: bool, out: Path | None, to_json: str | None, **flags: Any
) -> int:
    """Draw a build on the reference's own pixels, and say what differs and what to change.

    It reads only the pictures, never the reference's skeleton. A difference is a warning: `bench`
    holds the pass bar.
    """
    from bonesmith.pipeline.checking import check, write_report

    file = Path(to_json) if to_json not in (None, _PRINT) else None
    options = Options(slots=bool(file) or (all_frames and bool(to_json)), **flags)
    with progress("checking") as advance:
        result, findings = check(candidate, frames, options, out, advance)
    if file:
        write_report(file, {"ok": not failed(findings), "findings": findings, "result": result})
    lines = summary(result.sets, all_frames) + [f"Open: {shown(each)}" for each in (out, file) if each]
    return report(findings, result, "\n".join(map(printable, lines)), as_json=to_json == _PRINT)


def summary(sets: "list[SetReport]", all_frames: bool = False) -> list[str]:
    lines = []
    for at, each in enumerate(sets):
        if not at or each.framing != sets[at - 1].framing:
            lines.append(_framing(each.framing))
        lines += _numbers(each)
        is_clean = each.drift.worst < 0.5 and each.mae.worst < 1.5 and not each.change.disagreeing
        if all_frames or not is_clean:
            lines += _table(each.frames if all_frames else _worth_reading(each.frames))
    return lines


def _framing(framing: "Framing") -> str:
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


def _numbers(report: "SetReport") -> list[str]:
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


def _worth_reading(frames: "list[FrameReport]") -> "list[FrameReport]":
    worst = sorted(frames, key=lambda each: -each.mae)[:LISTED_FRAMES]
    odd = [each for each in frames if each.disagrees and each not in worst][:LISTED_FRAMES]
    return sorted(worst + odd, key=lambda each: each.index)


def _table(frames: "list[FrameReport]") -> list[str]:
    lines = ["  frame     MAE   union  moved    ref  slots  drift  worst slot"]
    for each in frames:
        moved = "".join(
            f"{'-' if count is None else count:>7}" for count in (each.change, each.reference_change)
        )
        worst = each.worst
        drift = (
            f"{worst.drift:7.1f}  {worst.slot} ({worst.how})"
            if worst and worst.drift
            else f"{0 if worst else '-':>7}"
        )
        note = "  <- one side moves, the other holds" * each.disagrees
        slots = f"{each.matched}/{each.drawn}"
        lines.append(f"  f{each.index:04d} {each.mae:7.2f} {each.union:7}{moved}{slots:>7}{drift}{note}")
    return lines
