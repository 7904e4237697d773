"""`bonesmith parts`."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec

from bonesmith.base import limits
from bonesmith.base.files import shown
from bonesmith.base.findings import Finding
from bonesmith.cli.progress import progress
from bonesmith.cli.shell import PATH, force_option, json_option, printable, report

if TYPE_CHECKING:
    from bonesmith.author.parts.run import Assembled, Checked, Proposed

Decorator = Callable[[Callable[..., int]], Callable[..., int]]
LISTED_LAYERS = 6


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
def build(
    source: Path, out: Path, painting: Path | None, head: Path | None, as_json: bool, **flags: Any
) -> int:
    """Rig a figure, give it an idle, build it and draw it.

    SOURCE is a PSD, See-through's output, a folder of same-size or placed PNGs, or one flat
    picture with --keypoints.
    """
    from bonesmith.author.parts.run import Wishes, build_parts, check_parts

    with progress("rigging") as advance:
        assembled, proposed, findings = build_parts(source, out, painting, head, Wishes(**flags))
        advance(2, 3)
        checked, more = check_parts(out)
    lines = [*_assembled(assembled, out), *_proposed(proposed), *_checked(checked, out)]
    return _report(findings + more, [assembled, proposed, checked], lines, as_json)


@command.command("assemble", epilog="Example: bonesmith parts assemble art.psd --out hero")
@_source_options
@force_option
@json_option
def assemble(
    source: Path, out: Path, painting: Path | None, head: Path | None, force: bool, as_json: bool
) -> int:
    """Clean, merge and name the layers, into DIR/layers."""
    from bonesmith.author.parts.run import assemble_into

    assembled, findings = assemble_into(source, out, painting, head, force=force)
    return _report(findings, [assembled], _assembled(assembled, out), as_json)


@command.command("propose", epilog="Example: bonesmith parts propose hero --triangles 900")
@click.argument("folder", type=PATH, metavar="DIR")
@_rig_options
@force_option
@json_option
def propose(folder: Path, as_json: bool, **flags: Any) -> int:
    """Find the joints in DIR/layers, and draft the rig and its idle."""
    from bonesmith.author.parts import run

    proposed, findings = run.propose(folder, run.Wishes(**flags))
    return _report(findings, [proposed], _proposed(proposed), as_json)


@command.command("check", epilog="Example: bonesmith parts check hero")
@click.argument("folder", type=PATH, metavar="DIR")
@json_option
def check(folder: Path, as_json: bool) -> int:
    """Build DIR's specs as they stand, hold them to the bars and to lint, and draw them."""
    from bonesmith.author.parts.run import check_parts

    checked, findings = check_parts(folder)
    return _report(findings, [checked], _checked(checked, folder), as_json)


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
    return _report([], [made], lines, as_json)


def _report(findings: list[Finding], results: list[Any], lines: list[str], as_json: bool) -> int:
    fields = {
        name: value
        for each in results
        if each
        for name, value in msgspec.to_builtins(each, enc_hook=shown).items()
    }
    return report(findings, fields, "\n".join(map(printable, lines)), as_json=as_json)


def _assembled(assembled: "Assembled", out: Path) -> list[str]:
    counts = Counter(each.fate for each in assembled.layers)
    lines = [
        f"Layers: {counts['used']} used, {counts['merged']} merged, {counts['dropped']} dropped, making "
        f"{len(assembled.parts)} parts; they differ from the source by {assembled.recomposite:g} of 255. "
        f"All are in {shown(out / 'layers/layers.json')}."
    ]
    reasons: dict[str | None, list[str]] = {}
    for each in assembled.layers:
        if each.fate == "dropped":
            reasons.setdefault(each.why, []).append(each.layer.rpartition("/")[2])
    for why, names in list(reasons.items())[:LISTED_LAYERS]:
        more = f" and {len(names) - 3} more" * (len(names) > 3)
        lines.append(f"  dropped, as {why}: {', '.join(names[:3])}{more}")
    return lines


def _proposed(proposed: "Proposed") -> list[str]:
    slack = ", ".join(f"{name} {each:g}" for name, each in proposed.slack.items())
    reach = f" Units of slack in the legs: {slack}." if slack else ""
    return [
        f"Figure: faces {proposed.facing}, {len(proposed.joints)} joints, "
        f"{len(proposed.repairs)} repairs.{reach}"
    ]


def _checked(checked: "Checked | None", out: Path) -> list[str]:
    if checked is None:
        return []
    counts = Counter(each.status for each in checked.bars)
    has_feet = any(each.name == "FEET_STAY_LEVEL" and each.status != "SKIP" for each in checked.bars)
    preset = "walk" if has_feet else "dance"
    return [
        f"Built {shown(out / 'build')}: {checked.bones} bones, {checked.triangles} "
        f"triangles, {checked.springs} springs. "
        f"Bars: {counts['PASS']} passed, {counts['FAIL']} failed, {counts['SKIP']} skipped.",
        *(f"  SKIP  {each.name}: {each.detail}" for each in checked.bars if each.status == "SKIP"),
        *(f"Open: {shown(each)}" for each in checked.pictures),
        (
            f"Next: bonesmith animate {preset} --rig {shown(out / 'rig.json')} --out "
            f"{shown(out / 'motion.json')}"
        ),
    ]
