"""`bonesmith pose`."""

import click

from bonesmith.cli import pose_clean, pose_retarget


@click.group(
    "pose", epilog="Example: bonesmith pose clean --pose walk.bvh --out walk.json", no_args_is_help=False
)
def command() -> None:
    """Put a real person's motion on a rig.

    `clean` reads a detector's joints or a BVH file, and mends them. `retarget` turns what it wrote into keys.
    """


command.add_command(pose_clean.command, "clean")
command.add_command(pose_retarget.command, "retarget")
