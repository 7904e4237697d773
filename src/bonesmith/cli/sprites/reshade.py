"""`bonesmith sprite reshade`."""

from pathlib import Path
from typing import Any

import click

from bonesmith.cli.shell import NAME, PATH
from bonesmith.cli.sprites.delivery import deliver, delivery_options


@click.command("reshade", epilog="Example: bonesmith sprite reshade ranger --mat stone --sheet statue.png")
@click.argument("sprite", type=PATH)
@click.option(
    "--mat", type=NAME, default="steel", show_default=True, help="A material, or a base colour as rrggbb."
)
@delivery_options
def command(sprite: Path, mat: str, **flags: Any) -> int:
    """Flatten a sprite to its silhouette, and shade that in one material.

    SPRITE is a .spr or .sil file, or a name from `sprite list`. The light is the project's.
    """
    from bonesmith.author.sprite.loading import load_sprite
    from bonesmith.author.sprite.recolouring import material_named, reshade
    from bonesmith.formats.sprites.project_file import find_project

    material, project = material_named(mat), find_project(Path())
    return deliver(reshade(load_sprite(sprite), material, project.light if project else None), [], **flags)
