"""`bonesmith validate`."""

from pathlib import Path

import click

from bonesmith.base.files import shown
from bonesmith.cli.gate_report import gate_result, gate_text, profile_option, verbose_option
from bonesmith.cli.progress import progress
from bonesmith.cli.shell import PATH, atlas_option, json_option, printable, report
from bonesmith.pipeline.validate import validate


@click.command("validate", epilog="Example: bonesmith validate build -v")
@click.argument("build", type=PATH)
@profile_option
@atlas_option
@verbose_option
@json_option
def command(build: Path, profile: str, atlas: Path | None, verbose: bool, as_json: bool) -> int:
    """Run the gate on a Spine 4.3 export.

    BUILD is a skeleton file, or its folder. Anyone's export will do. Where `build` left a
    skeleton.meta.json beside it, the export is also held to what its specs declared.
    """
    with progress("validating") as advance:
        done = validate(build, profile, atlas, advance)
    files = {"skeleton": done.skeleton, "atlas": done.atlas, "meta": done.meta}
    read = ", ".join(shown(path) for path in files.values() if path is not None)
    text = printable(f"read {read}{'' if done.meta else ' (a bare export)'}")
    text += "\n" + gate_text(done.gate, verbose=verbose)
    return report(done.gate.findings, files | gate_result(done.gate), text, as_json=as_json)
