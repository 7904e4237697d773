"""`bonesmith sprite export`."""

from pathlib import Path

import click

from bonesmith.base.files import shown
from bonesmith.base.text import printable
from bonesmith.cli.shell import EXIT_CHECK_FAILED, NAME, PATH, force_option, json_option, report


@click.command("export", epilog="Example: bonesmith sprite export ranger --out ranger-spine")
@click.argument("sprite", type=PATH)
@click.option("--rig", type=PATH, help="Its parts.  [default: the .rig of its name, beside it]")
@click.option("--out", type=PATH, required=True, metavar="DIR", help="For the specs, images/ and build/.")
@click.option(
    "--kind",
    "kinds",
    type=NAME,
    multiple=True,
    help="walk, idle, aim, recoil or death; may be repeated.  [default: all]",
)
@click.option("--mot", "mots", type=PATH, multiple=True, help="A motion table to add; may be repeated.")
@click.option("--smooth", is_flag=True, help="Move between frames, in place of holding each one.")
@force_option
@json_option
def command(
    sprite: Path,
    rig: Path | None,
    out: Path,
    kinds: tuple[str, ...],
    mots: tuple[Path, ...],
    smooth: bool,
    force: bool,
    as_json: bool,
) -> int:
    """Turn SPRITE (a .spr, a .sil or a name) into a rig spec and a motion spec, and build them to Spine.

    Exits 90, and writes nothing, if the rig does not pass `sprite rig`.
    """
    from bonesmith.author.sprite.exporting import export

    result, findings = export(sprite, rig, out, kinds, mots, smooth=smooth, force=force)
    lines = ["Nothing was written."]
    if result:
        lines = [
            f"{result.name}: {result.bones} bones, {result.slots} slots; {', '.join(result.animations)}",
            f"Wrote {shown(result.rig)} and {shown(result.motion)}, and built {shown(result.build)}",
        ]
    text = "\n".join(map(printable, lines))
    return report(findings, result, text, as_json=as_json, failure=EXIT_CHECK_FAILED)
