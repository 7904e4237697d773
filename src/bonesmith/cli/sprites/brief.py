"""`bonesmith sprite brief`."""

from pathlib import Path

import click

from bonesmith.base.text import printable
from bonesmith.cli.shell import PATH, json_option, report


@click.command("brief", epilog="Example: bonesmith sprite brief ranger --for walk")
@click.argument("sprite", type=PATH)
@click.option(
    "--for",
    "kind",
    type=click.Choice(["walk", "idle", "aim", "recoil", "death"]),
    default="walk",
    show_default=True,
    help="The motion that the rig must serve.",
)
@json_option
def command(sprite: Path, kind: str, as_json: bool) -> int:
    """Print a sprite with its coordinates, and the task of rigging it.

    SPRITE is a name, or a .spr or .sil file. You answer by writing a .rig file.
    """
    from bonesmith.author.sprite.briefs import rigging_brief
    from bonesmith.author.sprite.loading import load_sprite
    from bonesmith.author.sprite.projects import find_asset

    asset, source = find_asset(sprite)
    rig, brief = rigging_brief(asset, source, load_sprite(source), kind)
    result = {"name": asset.name, "for": kind, "rig": rig, "brief": brief}
    return report([], result, "\n".join(map(printable, brief.split("\n"))), as_json=as_json)
