"""Grading a task from the specs that were handed in."""

from pathlib import Path

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from bonesmith.base.files import shown
from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.base.names import listed
from bonesmith.base.output import staged
from bonesmith.base.pixels import Pixels
from bonesmith.base.scratch import temporary_folder
from bonesmith.base.text import aligned, number
from bonesmith.formats.pictures.png import encode_png
from bonesmith.formats.pictures.seal import is_sealed
from bonesmith.learn.bench.rung import BRIEF_FILE
from bonesmith.learn.exam.bars import Bar, Line, Reading, marked
from bonesmith.learn.exam.codes import EXAM_LINE_MISSED, EXAM_NOT_HANDED_IN
from bonesmith.learn.exam.figure import Figure, rebuilt
from bonesmith.learn.exam.paper import PICTURE_FILE
from bonesmith.learn.exam.picture import picture
from bonesmith.learn.exam.task import Task
from bonesmith.pipeline.importing import MOTION_FILE, RIG_FILE


class Graded(Struct, frozen=True):
    """A task passes if every line does. `picture` is None if there was nothing to draw."""

    task: str
    folder: Path
    passed: bool
    lines: list[Line]
    picture: Path | None = None


def grade(task: Task, folder: Path) -> tuple[Graded, list[Finding]]:
    """Reads only the two specs in `folder` and what they name, and writes only its picture."""
    readings: dict[Bar, Reading] = {}
    with temporary_folder() as scratch, np.errstate(all="ignore"):
        figure, findings = _handed_in(task, folder, scratch)
        if figure:
            readings = {each.bar: each for each in task.measure(figure)}
    lines = [marked(bar, readings.get(bar)) for bar in task.bars]
    for bar, line in zip(task.bars, lines, strict=True):
        if line.status == "FAIL":
            findings += [_missed(task, bar, line), *readings[bar].causes]
    findings = [
        replace(each, file=None, pointer=None, line=None) if _is_in(each, scratch) else each
        for each in findings
    ]
    pixels = picture(task, figure, lines) if figure else None
    path = None
    try:
        if folder.is_dir():
            path = _write(folder, pixels)
    except Refused as refusal:
        # The marks stand without their picture.
        findings += [replace(each, severity="warn") for each in refusal.findings]
    return Graded(task.name, folder, all(line.status == "PASS" for line in lines), lines, path), findings


def summary(graded: Graded) -> list[str]:
    """Every line with its value and bar, then the verdict."""
    lines = graded.lines
    if all(line.status == "SKIP" for line in lines):
        return [f"FAILED {graded.task}: none of its {len(lines)} lines can be measured yet"]
    rows = [(line.status, line.name, _measured(line), f"bar: {line.bar}", line.detail) for line in lines]
    passed = sum(line.status == "PASS" for line in lines)
    verdict = f"{'PASSED' if graded.passed else 'FAILED'} {graded.task}: {passed} of {len(lines)} lines"
    return [*aligned(rows), verdict + (f". Open: {shown(graded.picture)}" if graded.picture else "")]


def _measured(line: Line) -> str:
    return "-" if line.value is None else number(line.value) + line.unit


def _handed_in(task: Task, folder: Path, scratch: Path) -> tuple[Figure | None, list[Finding]]:
    if absent := [name for name in (RIG_FILE, MOTION_FILE) if not (folder / name).is_file()]:
        message = f'task "{task.name}" has no {" and no ".join(absent)}'
        fix = f"leave both specs in this folder, beside {BRIEF_FILE}"
        return None, [EXAM_NOT_HANDED_IN.fail(message, Place(shown(folder)), fix=fix)]
    try:
        figure, findings = rebuilt(folder, scratch)
    except Refused as refusal:
        return None, refusal.findings
    if figure is None:
        return None, findings
    names = [each.name for each in figure.model.animations]
    if task.animation in names:
        return figure, []
    message = f'there is no animation "{task.animation}"' + (f", only {listed(names)}" if names else "")
    at = Place(shown(folder / MOTION_FILE)) / "animations"
    return None, [EXAM_NOT_HANDED_IN.fail(message, at, fix=f'add "{task.animation}", as {BRIEF_FILE} asks')]


def _missed(task: Task, bar: Bar, line: Line) -> Finding:
    detail = f" ({line.detail})" if line.detail else ""
    message = f'task "{task.name}", line "{bar.name}": {_measured(line)}{detail}, but must be {bar}'
    return EXAM_LINE_MISSED.fail(message, Place(), found=line.value, required=str(bar), fix=bar.fix)


def _is_in(finding: Finding, scratch: Path) -> bool:
    """Whether it points into the build, which is gone by the time that anyone reads it."""
    return (finding.file or "").startswith(shown(scratch))


def _write(folder: Path, pixels: Pixels | None) -> Path | None:
    """With nothing to draw, an earlier picture is removed."""
    with staged(folder, is_sealed, [folder / PICTURE_FILE]) as stage:
        if pixels is not None:
            (stage / PICTURE_FILE).write_bytes(encode_png(pixels))
    return None if pixels is None else folder / PICTURE_FILE
