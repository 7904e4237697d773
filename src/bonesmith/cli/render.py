"""`bonesmith render`."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bonesmith.cli.progress import progress
from bonesmith.cli.shell import NAME, PATH, atlas_option, json_option, printable, report, skin_option
from bonesmith.pipeline.render.options import CLEAR, DEFAULT_FPS, DEFAULT_SIZE, FORMATS, Options

if TYPE_CHECKING:
    from bonesmith.pipeline.render.run import Rendered

LISTED_OUTPUTS = 12
_WIDEST_COLUMN = 60


def _colour(context: click.Context, option: click.Parameter, text: str | None) -> tuple[int, ...] | None:
    if text is None:
        return None
    if text.lower() == "transparent":
        return CLEAR
    if not re.fullmatch("#?[0-9a-fA-F]{6}", text):
        raise click.BadParameter(f"{text!r} is neither RRGGBB, such as ffffff, nor transparent")
    return (*bytes.fromhex(text.removeprefix("#")), 255)


@click.command("render", epilog="Example: bonesmith render build --out frames --animation walk --format gif")
@click.argument("build", type=PATH)
@click.option("--out", type=PATH, required=True, metavar="DIR", help="The folder to write into.")
@click.option("--animation", type=NAME, help="One animation, or `setup`.  [default: all]")
@skin_option
@click.option("--format", type=click.Choice(list(FORMATS)), default="png", show_default=True)
@click.option("--fps", type=float, help=f"Frames a second.  [default: {DEFAULT_FPS:g}]")
@click.option("--size", type=int, help=f"Pixels along the long side.  [default: {DEFAULT_SIZE}]")
@click.option("--tight", is_flag=True, help="Frame the chosen animation alone, not all of the rig's.")
@click.option("--like", type=PATH, help="Take viewport, background, rate and sets from a frames.json.")
@click.option(
    "--background",
    callback=_colour,
    metavar="RRGGBB|transparent",
    help="[default: e8e8e8; transparent for a sheet]",
)
@click.option(
    "--supersample", type=int, default=1, metavar="N", help="N x N samples a pixel; 4 suits small pictures."
)
@click.option("--loop/--no-loop", default=None, help="[default: as the build says, else if the ends meet]")
@click.option(
    "--lead-in",
    type=float,
    metavar="SECONDS",
    help="Physics to play before frame 0.  [default: until a loop settles; none for png]",
)
@click.option("--threads", type=int, help="Never changes the pictures.  [default: the cores, up to 8]")
@atlas_option
@json_option
def command(build: Path, out: Path, as_json: bool, **flags: Any) -> int:
    """Draw animations as frames, an animated file or a sprite sheet.

    \b
    png                   DIR/ANIMATION/f0000.png... and contact.png, and DIR/frames.json
    gif, apng, webp, mp4  DIR/ANIMATION.gif and so on, exactly as long as the animation
    sheet                 DIR/ANIMATION.png, and its .json in Aseprite's form
    """
    from bonesmith.pipeline.render.run import render

    with progress("drawing") as advance:
        rendered, findings = render(build, out, Options(**flags), advance)
    return report(findings, rendered, summary(rendered), as_json=as_json)


def summary(rendered: "Rendered") -> str:
    """What was drawn, and what to open."""
    outputs, view = rendered.outputs, rendered.viewport
    total = sum(output.frames for output in outputs)
    lines = [f"Drew {_frames(total)} of {view.pixel_width}x{view.pixel_height} px. Open:"]
    listed = outputs[:LISTED_OUTPUTS]
    width = min(max(len(output.open) for output in listed), _WIDEST_COLUMN)
    for output in listed:
        facts = [_frames(output.frames), f"{output.seconds:.4g} s"]
        if rendered.format != "png" or output.loop:
            facts.append("loops" if output.loop else "plays once")
        if output.lead_in:
            facts.append(f"after a lead-in of {output.lead_in:.4g} s")
        lines.append(printable(f"  {output.open:{width}}  {', '.join(facts)}"))
    if len(outputs) > len(listed):
        lines.append(f"  ... and {len(outputs) - len(listed)} more (--json lists them all)")
    return "\n".join(lines)


def _frames(count: int) -> str:
    return f"{count} frame{'s' * (count != 1)}"
