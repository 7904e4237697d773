"""`bonesmith sprite verify`."""

from pathlib import Path

import click

from bonesmith.base.files import shown
from bonesmith.base.text import printable
from bonesmith.cli.shell import EXIT_CHECK_FAILED, PATH, json_option, report


@click.command("verify", epilog="Example: bonesmith sprite verify walk.anm")
@click.argument("recipe", type=PATH)
@json_option
def command(recipe: Path, as_json: bool) -> int:
    """Pose RECIPE (a .anm) again, and compare each frame with its checksum.

    Exits 90 if the sprite, rig or motion no longer gives the same animation.
    """
    from bonesmith.author.sprite.recipes import verify

    result, findings = verify(recipe)
    text = f"{shown(recipe)}: {result.matched} of {result.frames} frames match"
    return report(findings, result, printable(text), as_json=as_json, failure=EXIT_CHECK_FAILED)
