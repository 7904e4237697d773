"""`bonesmith check`."""

from pathlib import Path
from typing import Any

import click

from bonesmith.base.files import shown
from bonesmith.base.text import printable
from bonesmith.cli.progress import progress
from bonesmith.cli.shell import NAME, PATH, atlas_option, report, show, skin_option

_PRINT = "-"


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
def command(to_json: str | None, **flags: Any) -> int:
    """Draw a build on the reference's own pixels, and say what differs and what to change.

    It reads only the pictures, never the reference's skeleton. A difference is a warning: `bench`
    holds the pass bar.
    """
    from bonesmith.jobs.check import check
    from bonesmith.pipeline.checking import write_report

    file = Path(to_json) if to_json not in (None, _PRINT) else None
    every_slot = bool(file or (flags["all_frames"] and to_json))
    with progress("checking") as advance:
        done = check(**flags, every_slot=every_slot, progress=advance)
    if file is None or done.result is None:
        return show(done, as_json=to_json == _PRINT)
    write_report(file, {"ok": done.ok, "findings": done.findings, "result": done.result})
    return report(done.findings, None, f"{done.text}\nOpen: {printable(shown(file))}", as_json=False)
