"""`bonesmith sprite variant`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from bonesmith.cli.shell import NAME, PATH
from bonesmith.cli.sprites.delivery import deliver, delivery_options


@click.command("variant", epilog="Example: bonesmith sprite variant drone --from abc --to ghi --out blue.spr")
@click.argument("sprite", type=PATH)
@click.option("--from", "old", type=NAME, required=True, metavar="DIGITS", help="The colours to change.")
@click.option("--to", "new", type=NAME, metavar="DIGITS", help="The digit that each becomes.")
@click.option("--mat", type=NAME, help="In place of --to: a material, or a base colour as rrggbb.")
@click.option("--name", type=NAME, help="The variant's name.  [default: the sprite's]")
@delivery_options
def command(sprite: Path, old: str, new: str | None, mat: str | None, name: str | None, **flags: Any) -> int:
    """Swap some of a sprite's colours for others, or for a material's.

    SPRITE is a .spr or .sil file, or a name from `sprite list`. `sprite show` prints its digits.
    """
    from bonesmith.author.sprite.loading import load_sprite
    from bonesmith.author.sprite.recolouring import dyed, idle_digits, material_named, swapped

    if (new is None) == (mat is None):
        raise click.UsageError("give one of --to and --mat")
    source = load_sprite(sprite)
    made = swapped(source, old, new or "") if mat is None else dyed(source, old, material_named(mat))
    return deliver(replace(made, name=name or made.name), idle_digits(source, old), **flags)
