"""Turning an export into specs."""

import shlex
from pathlib import Path

from bonesmith.base.files import shown
from bonesmith.base.progress import Progress
from bonesmith.base.text import counted
from bonesmith.jobs.arguments import FilePath, optional_path
from bonesmith.jobs.report import Report, job
from bonesmith.pipeline import importing
from bonesmith.pipeline.importing import TOLERANCE, Imported


@job
def import_export(
    build: FilePath,
    out: FilePath,
    *,
    atlas: FilePath | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Report:
    """Turns a Spine 3.8 to 4.3 export into rig.json, motion.json and images/, in the folder `out`."""
    imported = importing.import_export(
        Path(build), Path(out), optional_path(atlas), force=force, progress=progress
    )
    result = {name: getattr(imported, name) for name in ("rig", "motion", "images", "version", "drift")}
    return Report(imported.findings, result, _lines(imported, Path(out)))


def _lines(imported: Imported, out: Path) -> list[str]:
    document = imported.document
    counts = {
        "bone": len(document.bones),
        "slot": len(document.slots),
        "constraint": len(document.constraints),
        "animation": len(document.animations),
        "image": len(imported.images),
    }
    contents = ", ".join(counted(count, noun) for noun, count in counts.items() if count)
    lines = [f"wrote {shown(out)} from Spine {imported.version}: {contents}"]
    if imported.drift is not None and imported.drift <= TOLERANCE:
        lines.append(
            f"the specs build, and pose within {TOLERANCE} units of the export as Spine 4.3 plays it"
        )
    rig, motion, built = (shlex.quote(shown(path)) for path in (imported.rig, imported.motion, out / "build"))
    return [*lines, f"next: bonesmith build --rig {rig} --motion {motion} --out {built}"]
