"""`bonesmith inspect`."""

from typing import Any

import click

from bonesmith.cli.shell import NAME, PATH, atlas_option, json_option, show, skin_option
from bonesmith.judge.inspect.options import DEFAULT_SIZE


@click.command("inspect", epilog="Example: bonesmith inspect build --out arm.png --show weights --slot arm_l")
@click.argument("build", type=PATH)
@click.option("--out", type=PATH, required=True, metavar="PNG", help="The picture to write.")
@click.option(
    "--show",
    multiple=True,
    metavar="LAYER,...",
    help="[default: bones; trails for an --animation with no --time]",
)
@click.option("--animation", type=NAME, help="[default: the setup pose]")
@click.option("--time", type=float, metavar="SECONDS", help="The moment of the animation.  [default: 0]")
@skin_option
@click.option("--bone", "bones", type=NAME, multiple=True, help="Zoom to these bones: a,b or 'arm*'.")
@click.option("--slot", "slots", type=NAME, multiple=True, help="Zoom to these slots, and fade the rest.")
@click.option("--fps", type=float, help="Trail dots or onion skins a second.  [default: to suit]")
@click.option("--size", type=int, default=DEFAULT_SIZE, show_default=True, help="Pixels along the long side.")
@atlas_option
@json_option
def command(as_json: bool, **flags: Any) -> int:
    """Draw one labelled picture of a rig, on a grid in world units.

    \b
    Layers for --show:
      bones        every bone, its name and its parent
      slots        each piece of art, outlined and named
      meshes       triangles, paths, clips, boxes and points
      weights      the art in the colours of the bones that hold it
      constraints  each one's kind, target and chain
      trails       the paths of bones' tips, with spacing and direction
      onion        outlines of the art at five moments
    """
    from bonesmith.jobs.inspect import inspect

    return show(inspect(**flags), as_json=as_json)
