"""`bonesmith sprite sheet`."""

from pathlib import Path

import click

from bonesmith.base.files import shown
from bonesmith.base.findings import Refused
from bonesmith.base.text import printable
from bonesmith.cli.shell import PATH, force_option, json_option, report
from bonesmith.cli.sprites.delivery import ending_in


@click.command("sheet", epilog="Example: bonesmith sprite sheet all.png")
@click.argument("out", type=PATH, callback=ending_in(".png"))
@click.argument("sprites", type=PATH, nargs=-1)
@click.option("--sil", type=PATH, multiple=True, help="A drawing to shade and show. May be repeated.")
@click.option("--scale", type=click.IntRange(1, 64), help="How much to enlarge.  [default: to fit a screen]")
@force_option
@json_option
def command(
    out: Path, sprites: tuple[Path, ...], sil: tuple[Path, ...], scale: int | None, force: bool, as_json: bool
) -> int:
    """Draw sprites on one labelled PNG, OUT, enlarged and standing on their anchors.

    SPRITES are files, folders or names. The default is all that `sprite list` shows.
    """
    from bonesmith.author.sprite.loading import survey
    from bonesmith.author.sprite.pictures import contact_png
    from bonesmith.pipeline.sealed import write_sealed

    found, findings = survey([*sprites, *sil])
    if findings:
        raise Refused(*findings)
    if not (drawn := [frame for _, frames in found for frame in frames]):
        raise click.UsageError("there is no .spr or .sil file in the folders given")
    write_sealed({out: contact_png(drawn, scale)}, force=force)
    result = {"sprites": [sprite.name for sprite in drawn], "written": [out]}
    text = f"Drew {len(drawn)} sprite{'s' * (len(drawn) != 1)} on {printable(shown(out))}"
    return report([], result, text, as_json=as_json)
