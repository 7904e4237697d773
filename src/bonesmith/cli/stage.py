"""`bonesmith stage`."""

import click

from bonesmith.cli.groups import LazyGroup
from bonesmith.cli.shell import PATH

SECTIONS = {
    "With no window": {
        "scene": "Check a scene, and say what it holds.",
        "sim": "Play a scene from a bot or a script of keys, and record the run.",
        "verify": "Replay a recording, and say where it first differs.",
        "shot": "Draw a frame as a PNG, or a run as a GIF.",
    },
    "In a window": {"play": "Play a scene from the keyboard, and record it."},
}

game_option = click.option(
    "--game", "game_file", type=PATH, metavar="FILE.py", help="Run this file, and play by its `game`."
)


@click.group(
    "stage",
    cls=LazyGroup,
    package="bonesmith.cli.stages",
    sections=SECTIONS,
    epilog='Example: bonesmith stage sim --inputs "right:40 right+jump:20"',
    no_args_is_help=False,
)
def command() -> None:
    """Try characters in a deterministic platform game, with record, replay and verify."""
