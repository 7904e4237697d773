"""`bonesmith sprite shade`."""

from pathlib import Path
from typing import Any

import click

from bonesmith.base.files import shown
from bonesmith.cli.shell import PATH
from bonesmith.cli.sprites.delivery import deliver, delivery_options


@click.command("shade", epilog="Example: bonesmith sprite shade drone --out drone.spr --sheet drone.png")
@click.argument("drawing", type=PATH)
@delivery_options
def command(drawing: Path, **flags: Any) -> int:
    """Turn a flat drawing into a shaded sprite, and print it or write it.

    DRAWING is a .sil file, or the name of one. Its lines are rows of art, but for these:

    \b
      name NAME
      anchor X Y         the point on the ground  [default: bottom centre]
      zone C MATERIAL    shade the character C; add dim=1, edge=1, edge=-1 or flat=1
      light -1|1         from the left or the right  [default: -1]
      mirror OVERLAP     the rows are the left half
      outline 0|1        [default: 1, unless the sprite is narrow]
      ramp NAME RRGGBB   a material of your own, from 1 to 5 colours
      colour D RRGGBB    the colour of the digit D

    In a row, `.` is empty, and a digit (0-9, a-v) that no zone claims passes through unshaded.
    """
    from bonesmith.author.sprite.loading import shade_file, sprite_path

    path = sprite_path(drawing)
    if path.suffix.lower() == ".spr":
        raise click.UsageError(f'"{shown(path)}" is shaded already; `sprite reshade` shades it again')
    return deliver(*shade_file(path), **flags)
