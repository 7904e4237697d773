"""`bonesmith import`."""

from typing import Any

import click

from bonesmith.cli.progress import progress
from bonesmith.cli.shell import PATH, atlas_option, json_option, show


@click.command("import", epilog="Example: bonesmith import export/hero.json --out hero")
@click.argument("build", type=PATH)
@click.option("--out", type=PATH, required=True, help="The folder for rig.json, motion.json and images/.")
@atlas_option
@click.option("--force", is_flag=True, help="Replace files that were edited, or that import did not write.")
@json_option
def command(as_json: bool, **flags: Any) -> int:
    """Turn a Spine export into specs and loose images that you can edit and build.

    BUILD is a skeleton or its folder: JSON from Spine 3.8 to 4.3, or binary from 4.2 or 4.3. With no
    atlas, its loose images are used. The specs are built and played beside the export before they are
    written, and whatever does not carry over gets a finding.
    """
    from bonesmith.jobs.importing import import_export

    with progress("cutting images") as advance:
        done = import_export(**flags, progress=advance)
    return show(done, as_json=as_json)
