"""`bonesmith explain`."""

from pathlib import Path
from typing import Any

import click

from bonesmith.base.codes import USAGE
from bonesmith.base.findings import Place
from bonesmith.cli.shell import PATH, atlas_option, json_option, show


@click.command("explain", epilog="Example: bonesmith explain --rig rig.json --motion motion.json")
@click.argument("build", type=PATH, required=False)
@click.option("--rig", type=PATH, help="The rig spec, in place of BUILD.")
@click.option("--motion", type=PATH, help="The motion spec; it goes with --rig.")
@click.option("--images", type=PATH, help="The images folder, in place of the one that the rig names.")
@click.option("--manifest", type=PATH, help="The cut manifest, if the rig has one.")
@click.option("--out", type=PATH, hidden=True)  # So that a `build` line can be reused as it is.
@atlas_option
@json_option
def command(out: Path | None, as_json: bool, **flags: Any) -> int:
    """Print a rig's bones, slots and keys as tables.

    Give BUILD (an export from Spine 3.8 to 4.3), or --rig and --motion. It writes nothing and runs no gate.
    World positions are those of the setup pose, before constraints.
    """
    from bonesmith.jobs.explain import explain

    done = explain(**flags)
    if out is not None:
        done.findings.append(
            USAGE.note("explain writes nothing, so --out is not used", Place(), fix="leave it out")
        )
    return show(done, as_json=as_json)
