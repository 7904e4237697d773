"""`bonesmith sprite rig`."""

import os
from pathlib import Path

import click
import msgspec

from bonesmith.base.files import shown
from bonesmith.base.text import printable
from bonesmith.cli.shell import EXIT_CHECK_FAILED, PATH, force_option, json_option, report
from bonesmith.cli.sprites.delivery import ending_in


@click.command("rig", epilog="Example: bonesmith sprite rig ranger --sheet boxes.png")
@click.argument("sprite", type=PATH)
@click.option("--rig", type=PATH, help="The rig to check.  [default: the .rig of its name, beside it]")
@click.option("--draft", is_flag=True, help="Draft a rig from the silhouette, and print it.")
@click.option("--out", type=PATH, callback=ending_in(".rig"), help="Draft a rig, and write it here.")
@click.option("--sheet", type=PATH, callback=ending_in(".png"), help="Write a PNG of the boxes and pivots.")
@force_option
@json_option
def command(
    sprite: Path,
    rig: Path | None,
    draft: bool,
    out: Path | None,
    sheet: Path | None,
    force: bool,
    as_json: bool,
) -> int:
    """Check that a rig covers SPRITE (a .spr, a .sil or a name), or draft one.

    A rig has a box on each line. Both ends of x and y are included, and z and parent are optional:

    \b
      part NAME x=X0,X1 y=Y0,Y1 pivot=PX,PY z=ORDER parent=NAME

    A name that starts with head, torso, arm_back, arm_front, leg_back or leg_front is moved; a forearm
    or shin adds _lower. Exits 90 if a pixel is in no box, or a lower limb is not its upper's child.
    """
    from bonesmith.author.sprite.coverage import coverage, rig_findings
    from bonesmith.author.sprite.loading import load_sprite, sprite_path
    from bonesmith.formats.pictures.seal import sealed_text
    from bonesmith.formats.sprites.rig_file import read_rig, rig_text
    from bonesmith.pipeline.sealed import write_sealed

    if rig and (draft or out):
        raise click.UsageError("--rig checks a rig, and --draft and --out make one: give one or the other")
    figure = load_sprite(sprite)
    files, text, notes = {}, None, []
    if draft or out:
        from bonesmith.author.sprite.drafting import draft_findings, draft_rig

        parts = draft_rig(figure)
        text, notes = rig_text(parts), draft_findings(parts)
        files = {out: sealed_text(text)} if out else {}
    else:
        parts = read_rig(rig or _beside(sprite_path(sprite)))
    if sheet:
        from bonesmith.author.sprite.rig_picture import rig_png

        files[sheet] = rig_png(figure, parts)
    write_sealed(files, force=force)

    covered, findings = coverage(figure, parts), rig_findings(figure, parts) + notes
    result = {"name": figure.name, "parts": len(parts.parts), **msgspec.structs.asdict(covered)}
    lines = [
        "{name}  covered {covered}/{opaque}  parts {parts}  roots {roots}  depth {depth}".format_map(result)
    ]
    lines += [f"{'Open:' if path == sheet else 'Wrote'} {shown(path)}" for path in files]
    if text and not out and not as_json:
        # All else is a comment, so that what is printed can be redirected to a file.
        lines += [f"{finding.message}: {finding.fix}" for finding in findings]
        lines, findings = [*text.splitlines(), *(f"# {line}" for line in lines)], []
    result |= {"uncovered": covered.uncovered, "draft": text, "written": list(files)}
    return report(
        findings, result, "\n".join(map(printable, lines)), as_json=as_json, failure=EXIT_CHECK_FAILED
    )


def _beside(sprite: Path) -> Path:
    rig = sprite.with_suffix(".rig")
    if not os.path.exists(rig):  # noqa: PTH110 (Path.exists raises on an over-long name)
        raise click.UsageError(f'there is no "{shown(rig.name)}" beside the sprite: give --rig, or --draft')
    return rig
