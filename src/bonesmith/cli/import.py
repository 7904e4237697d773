"""`bonesmith import`."""

import shlex
from pathlib import Path

import click

from bonesmith.base.files import shown
from bonesmith.cli.progress import progress
from bonesmith.cli.shell import PATH, atlas_option, json_option, printable, report
from bonesmith.pipeline.importing import TOLERANCE, Imported, import_export


@click.command("import", epilog="Example: bonesmith import export/hero.json --out hero")
@click.argument("build", type=PATH)
@click.option("--out", type=PATH, required=True, help="The folder for rig.json, motion.json and images/.")
@atlas_option
@click.option("--force", is_flag=True, help="Replace files that were edited, or that import did not write.")
@json_option
def command(build: Path, out: Path, atlas: Path | None, force: bool, as_json: bool) -> int:
    """Turn a Spine export into specs and loose images that you can edit and build.

    BUILD is a skeleton or its folder: JSON from Spine 3.8 to 4.3, or binary from 4.2 or 4.3. With no
    atlas, its loose images are used. The specs are built and played beside the export before they are
    written, and whatever does not carry over gets a finding.
    """
    with progress("cutting images") as advance:
        imported = import_export(build, out, atlas, force=force, progress=advance)
    result = {
        "rig": imported.rig,
        "motion": imported.motion,
        "images": imported.images,
        "version": imported.version,
        "drift": imported.drift,
    }
    return report(
        imported.findings, result, "\n".join(map(printable, _lines(imported, out))), as_json=as_json
    )


def _lines(imported: Imported, out: Path) -> list[str]:
    document = imported.document
    counts = {
        "bone": len(document.bones),
        "slot": len(document.slots),
        "constraint": len(document.constraints),
        "animation": len(document.animations),
        "image": len(imported.images),
    }
    contents = ", ".join(f"{count} {noun}{'s' * (count != 1)}" for noun, count in counts.items() if count)
    lines = [f"wrote {shown(out)} from Spine {imported.version}: {contents}"]
    if imported.drift is not None and imported.drift <= TOLERANCE:
        lines.append(
            f"the specs build, and pose within {TOLERANCE} units of the export as Spine 4.3 plays it"
        )
    rig, motion, built = (shlex.quote(shown(path)) for path in (imported.rig, imported.motion, out / "build"))
    return [*lines, f"next: bonesmith build --rig {rig} --motion {motion} --out {built}"]
