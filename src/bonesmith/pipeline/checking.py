"""Checking a build that is on disk against reference pictures."""

from pathlib import Path

import msgspec

from bonesmith.base.files import shown
from bonesmith.base.findings import Finding
from bonesmith.base.output import staged
from bonesmith.base.progress import Progress
from bonesmith.engine.load import load
from bonesmith.formats.footage import read_footage
from bonesmith.formats.pictures.seal import is_sealed, sealed_json
from bonesmith.formats.spine.locating import find_skeleton
from bonesmith.judge.check.options import Options
from bonesmith.judge.check.report import Report
from bonesmith.judge.check.run import Checker
from bonesmith.pipeline.pictures import check_png_path, write_picture
from bonesmith.pipeline.tracing import at_source


def check(
    candidate: Path,
    frames: Path,
    options: Options,
    out: Path | None = None,
    progress: Progress | None = None,
) -> tuple[Report, list[Finding]]:
    """Writes the worst frames to the PNG `out`, if given. Raises `Refused` if nothing can be compared."""
    options.check()
    if out:
        check_png_path(out, "worst.png")
    skeleton = find_skeleton(candidate)
    footage, caveats = read_footage(frames, options.fps)
    model, export = load(skeleton, options.atlas)
    checker = Checker(model, export, options)
    checked = checker.run(footage, progress)
    if out:
        from bonesmith.judge.check.picture import worst_frames

        write_picture(out, worst_frames(checked))
    findings = at_source(checker.findings, export, skeleton, options.atlas)
    return Report([report for _, report in checked], checker.skipped), [*caveats, *findings, *export.caveats]


def write_report(path: Path, outcome: dict[str, object]) -> None:
    """Raises `Refused` rather than replace a file that is not an earlier report."""
    text = msgspec.json.format(msgspec.json.encode(outcome, enc_hook=shown))
    with staged(path.parent, is_sealed) as stage:
        (stage / path.name).write_bytes(sealed_json(text))
