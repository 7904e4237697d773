"""`bonesmith parts`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from bonesmith.base import limits
from bonesmith.base.files import shown
from bonesmith.cli.progress import progress
from bonesmith.cli.shell import PATH, force_option, json_option, show
from bonesmith.jobs.report import Report

Decorator = Callable[[Callable[..., int]], Callable[..., int]]


def _together(*options: Decorator) -> Decorator:
    def decorate(function: Callable[..., int]) -> Callable[..., int]:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


_source_options = _together(
    click.argument("source", type=PATH),
    click.option("--out", type=PATH, required=True, metavar="DIR", help="The project's folder."),
    click.option("--painting", type=PATH, help="The picture that See-through was run on."),
    click.option("--head", type=PATH, help="See-through's run on the head crop."),
)
_rig_options = _together(
    click.option("--keypoints", type=PATH, help="Joints to use in place of those that are found."),
    click.option("--scale", type=click.FloatRange(0.01, 8), help="Units in a source pixel.  [default: 1]"),
    click.option("--triangles", type=click.IntRange(0, 100_000), help="The most in all meshes together."),
    click.option(
        "--facing", type=click.Choice(["left", "right", "front"]), help="[default: found from the art]"
    ),
)


@click.group("parts", epilog="Example: bonesmith parts build art.psd --out hero", no_args_is_help=False)
def command() -> None:
    """From layered art to a rigged, moving character.

    `build` runs `assemble`, `propose` and `check` in turn. Corrections go in DIR/parts.json.
    """


@command.command("build", epilog="Example: bonesmith parts build art.psd --out hero")
@_source_options
@_rig_options
@force_option
@json_option
def build(as_json: bool, **flags: Any) -> int:
    """Rig a figure, give it an idle, build it and draw it.

    SOURCE is a PSD, See-through's output, a folder of same-size or placed PNGs, or one flat
    picture with --keypoints.
    """
    from bonesmith.jobs.parts import build_parts

    with progress("rigging") as advance:
        done = build_parts(**flags, progress=advance)
    return show(done, as_json=as_json)


@command.command("assemble", epilog="Example: bonesmith parts assemble art.psd --out hero")
@_source_options
@force_option
@json_option
def assemble(as_json: bool, **flags: Any) -> int:
    """Clean, merge and name the layers, into DIR/layers."""
    from bonesmith.jobs.parts import assemble

    return show(assemble(**flags), as_json=as_json)


@command.command("propose", epilog="Example: bonesmith parts propose hero --triangles 900")
@click.argument("folder", type=PATH, metavar="DIR")
@_rig_options
@force_option
@json_option
def propose(as_json: bool, **flags: Any) -> int:
    """Find the joints in DIR/layers, and draft the rig and its idle."""
    from bonesmith.jobs.parts import propose

    return show(propose(**flags), as_json=as_json)


@command.command("check", epilog="Example: bonesmith parts check hero")
@click.argument("folder", type=PATH, metavar="DIR")
@json_option
def check(as_json: bool, **flags: Any) -> int:
    """Build DIR's specs as they stand, hold them to the bars and to lint, and draw them."""
    from bonesmith.jobs.parts import check_parts

    return show(check_parts(**flags), as_json=as_json)


def _square(context: click.Context, option: click.Parameter, text: str | None) -> tuple[int, ...] | None:
    if text is None:
        return None
    try:
        x, y, side = map(int, text.split(","))
    except ValueError:
        raise click.BadParameter("give three whole numbers: X,Y,SIDE") from None
    if not 0 < side <= 8192 or max(abs(x), abs(y)) > limits.IMAGE_SIDE.most:
        raise click.BadParameter("give a square of 1 to 8192 px, on the painting")
    return x, y, x + side, y + side


@command.command("inputs", epilog="Example: bonesmith parts inputs painting.png --out inputs")
@click.argument("painting", type=PATH)
@click.option("--out", type=PATH, required=True, metavar="DIR", help="Where square.png and head.png go.")
@click.option("--size", type=click.IntRange(64, 8192), default=1024, show_default=True, help="Their side.")
@click.option("--layers", type=PATH, help="See-through's run on the square, to find the head by.")
@click.option("--head-box", callback=_square, metavar="X,Y,SIDE", help="The head's square, in the painting.")
@json_option
def inputs(painting: Path, out: Path, size: int, layers: Path | None, head_box: Any, as_json: bool) -> int:
    """Prepare the square and the head crop that See-through takes."""
    from bonesmith.author.parts.inputs import write_inputs

    made = write_inputs(painting, out, size, layers, head_box)
    lines = [
        f"Run See-through on {shown(made.square)} and on {shown(made.head)}. Then:",
        f"  bonesmith parts build FULL_RUN --head HEAD_RUN --painting {shown(painting)} --out DIR",
    ]
    return show(Report([], made, lines), as_json=as_json)
