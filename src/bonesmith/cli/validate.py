"""`bonesmith validate`."""

from typing import Any

import click

from bonesmith.cli.gate_options import profile_option, verbose_option
from bonesmith.cli.progress import progress
from bonesmith.cli.shell import PATH, atlas_option, json_option, show


@click.command("validate", epilog="Example: bonesmith validate build -v")
@click.argument("build", type=PATH)
@profile_option
@atlas_option
@verbose_option
@json_option
def command(as_json: bool, **flags: Any) -> int:
    """Run the gate on a Spine 4.3 export.

    BUILD is a skeleton file, or its folder. Anyone's export will do. Where `build` left a
    skeleton.meta.json beside it, the export is also held to what its specs declared.
    """
    from bonesmith.jobs.validate import validate

    with progress("validating") as advance:
        done = validate(**flags, progress=advance)
    return show(done, as_json=as_json)
