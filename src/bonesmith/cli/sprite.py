"""`bonesmith sprite`."""

import click

from bonesmith.cli.groups import LazyGroup

SECTIONS = {
    "Start from a sentence": {
        "init": "Write a project: the canvas, light, materials and skeleton.",
        "ask": "Print the task of drawing and rigging a sprite for the project.",
        "check": "Check a drawing and its rig, and write the sprite if both pass.",
        "status": "Give each asset's state, and the command that advances it.",
    },
    "Look": {
        "list": "List sprites with their size, colours and checksum.",
        "show": "Print a sprite as text, or draw it.",
        "compare": "Print sprites side by side, with their facts.",
        "critique": "Print a sprite for a reader who has not seen the request.",
        "sheet": "Draw sprites on one picture.",
    },
    "Make a sprite": {
        "mats": "List the materials and their ramps.",
        "shade": "Turn a flat drawing into a shaded sprite.",
        "reshade": "Flatten a sprite, and shade it again in one material.",
        "variant": "Swap a sprite's colours.",
        "import": "Turn a picture into a sprite.",
    },
    "Make it move": {
        "brief": "Print a sprite, and the task of rigging it.",
        "rig": "Check that a rig covers a sprite, or draft one from its outline.",
        "anim": "Pose a sprite, and write a sheet, GIF, recipe or source.",
        "verify": "Pose a recipe again, and compare every frame's checksum.",
        "export": "Write a rig spec and a motion spec, and build them to Spine.",
    },
}


@click.group(
    "sprite",
    cls=LazyGroup,
    package="bonesmith.cli.sprites",
    sections=SECTIONS,
    epilog="Example: bonesmith sprite mats",
    no_args_is_help=False,
)
def command() -> None:
    """Forge, import, rig and animate pixel sprites, all stored as text."""
