"""`bonesmith sprite show`."""

from pathlib import Path
from typing import Any

import click

from bonesmith.cli.shell import PATH
from bonesmith.cli.sprites.delivery import deliver, delivery_options


@click.command("show", epilog="Example: bonesmith sprite show ranger --tone")
@click.argument("sprite", type=PATH)
@click.option("--tone", is_flag=True, help="Print its brightness alone, which is easier to read.")
@delivery_options
def command(sprite: Path, **flags: Any) -> int:
    """Print a sprite as text, or draw it.

    SPRITE is a .spr or .sil file, or a name from `sprite list`.
    """
    from bonesmith.author.sprite.loading import load_sprite

    return deliver(load_sprite(sprite), [], **flags)
