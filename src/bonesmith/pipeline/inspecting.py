"""From a build to the picture that `inspect` writes."""

import os
from pathlib import Path

from bonesmith.base.codes import USAGE
from bonesmith.base.files import shown
from bonesmith.base.findings import Finding, Misuse, Place
from bonesmith.base.output import staged
from bonesmith.engine.load import load
from bonesmith.formats.pictures.png import encode_png
from bonesmith.formats.pictures.seal import is_sealed
from bonesmith.judge.inspect.legend import Legend
from bonesmith.judge.inspect.options import Options
from bonesmith.judge.inspect.picture import inspect


def write_inspection(
    build: Path, atlas: Path | None, out: Path, options: Options
) -> tuple[Legend, list[Finding]]:
    """Writes the PNG `out`, or raises `Refused` and leaves it as it was."""
    if out.suffix.lower() != ".png" or os.path.isdir(out):  # noqa: PTH112 (Path's raises on a long name)
        fix = f"give a file such as {shown(out.parent / 'rig.png' if out.suffix else out / 'rig.png')}"
        raise Misuse(USAGE.fail("--out must name a .png file", Place(), found=shown(out), fix=fix))
    model, export = load(build, atlas)
    picture, legend, findings = inspect(model, export, options)
    with staged(out.parent, is_sealed) as stage:
        (stage / out.name).write_bytes(encode_png(picture))
    return legend, [*export.caveats, *findings]
