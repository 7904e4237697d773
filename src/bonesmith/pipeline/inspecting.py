"""From a build to the picture that `inspect` writes."""

from pathlib import Path

from bonesmith.base.findings import Finding
from bonesmith.engine.load import load
from bonesmith.judge.inspect.legend import Legend
from bonesmith.judge.inspect.options import Options
from bonesmith.judge.inspect.picture import inspect
from bonesmith.pipeline.pictures import check_png_path, write_picture


def write_inspection(
    build: Path, atlas: Path | None, out: Path, options: Options
) -> tuple[Legend, list[Finding]]:
    """Writes the PNG `out`, or raises `Refused` and leaves it as it was."""
    check_png_path(out, "rig.png")
    model, export = load(build, atlas)
    picture, legend, findings = inspect(model, export, options)
    write_picture(out, picture)
    return legend, [*export.caveats, *findings]
