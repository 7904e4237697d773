"""Grading a build against a rung: the gate, `diff`, and `check` held to a bar."""

import math
import os
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.lib.stride_tricks import sliding_window_view

from bonesmith.base.files import shown
from bonesmith.base.findings import Finding, Place, failed
from bonesmith.base.scratch import temporary_folder
from bonesmith.engine.load import load
from bonesmith.formats.footage import read_footage
from bonesmith.formats.spine.locating import find_skeleton
from bonesmith.judge.check.codes import CHECK_LENGTH_DIFFERS
from bonesmith.judge.check.options import Options
from bonesmith.judge.check.pairing import Pairing
from bonesmith.judge.check.pixels import drawn
from bonesmith.judge.check.report import Report, SetReport
from bonesmith.judge.check.run import Checker
from bonesmith.judge.diff.run import Diff, diff
from bonesmith.learn.bench import rung
from bonesmith.learn.bench.codes import BENCH_BELOW_BAR
from bonesmith.learn.bench.making import write_shipped
from bonesmith.learn.bench.names import shipped
from bonesmith.pipeline.tracing import at_source
from bonesmith.pipeline.validate import validate

# A blank has no drift, so blanks alone would pass. Of the slots that show, this share may match nothing;
# and of either side's pixels in a frame, this share may lie further than the bar from the other's.
MOST_LOST, MOST_ASTRAY = 0.1, 0.02


class Grade(Struct, frozen=True):
    """`drift` is the worst over all sets, and `bar` the most that passes, both in pixels."""

    rung: str
    passed: bool
    valid: bool
    bar: float
    drift: float
    check: Report
    diff: Diff


def grade(
    where: Path, candidate: Path, options: Options, progress: Callable[[int, int], None] | None = None
) -> tuple[Grade, list[Finding]]:
    """`where` is a rung's folder, or else the name of one that ships.

    Raises `Refused` if it cannot be posed.
    """
    skeleton = find_skeleton(candidate)
    name = None if os.path.isdir(where / rung.FRAMES) else shipped(shown(where))  # noqa: PTH112 (Path's raises)
    if name is None:
        return _grade(where, skeleton, options, progress)
    with temporary_folder() as scratch:
        write_shipped(name, scratch)
        graded, findings = _grade(scratch, skeleton, options, progress)
    lasting = [
        replace(each, file=None) if (each.file or "").startswith(shown(scratch)) else each
        for each in findings
    ]
    return replace(graded, diff=replace(graded.diff, b=replace(graded.diff.b, file=name))), lasting


def _grade(
    folder: Path, skeleton: Path, options: Options, progress: Callable[[int, int], None] | None
) -> tuple[Grade, list[Finding]]:
    stated = rung.read_rung(folder)
    gate = validate(skeleton, atlas=options.atlas).gate
    model, export = load(skeleton, options.atlas)
    footage, caveats = read_footage(folder / rung.FRAMES)
    checker = Checker(model, export, options)
    checked = checker.run(footage, progress)
    found = [
        replace(each, severity="fail") if each.code == CHECK_LENGTH_DIFFERS.name else each
        for each in checker.findings
    ]
    root = export.source.root
    found += [each for pair in checked for each in _shortfalls(*pair, stated.drift, root)]
    findings = [*gate.findings, *caveats, *at_source(found, export, skeleton, options.atlas)]
    report = Report([each for _, each in checked], checker.skipped)
    worst = max(each.drift.worst for each in report.sets)
    differences = diff(skeleton, folder / rung.REFERENCE)[0]
    return Grade(
        stated.name, not failed(findings), gate.ok, stated.drift, worst, report, differences
    ), findings


def _shortfalls(pairing: Pairing, report: SetReport, bar: float, root: Place) -> Iterator[Finding]:
    drift, name = report.drift, f'"{report.name}"'
    at = root if report.animation is None else root / "animations" / report.animation
    fix = "run `check` with --out, and make the edits that it gives"
    if drift.worst > bar:
        message = f'{name}: slot "{drift.slot}" drifts {drift.worst:g} px at f{drift.frame:04d}'
        yield BENCH_BELOW_BAR.fail(message, at, found=drift.worst, required=f"at most {bar:g}", fix=fix)
    elif drift.lost > MOST_LOST * (drift.lost + drift.matched):
        share = drift.lost / (drift.lost + drift.matched)
        message = f"{name}: {share:.0%} of the slots that show match nothing in the reference"
        yield BENCH_BELOW_BAR.fail(
            message, at, found=round(share, 3), required=f"at most {MOST_LOST}", fix=fix
        )
    else:
        share, frame = max(_astray(pairing, report, bar))
        if share > MOST_ASTRAY:
            message = (
                f"{name}: at f{frame:04d}, {share:.0%} of one side's art is over {bar:g} "
                "px from any of the other's"
            )
            yield BENCH_BELOW_BAR.fail(
                message, at, found=round(share, 3), required=f"at most {MOST_ASTRAY}", fix=fix
            )


def _astray(pairing: Pairing, report: SetReport, bar: float) -> Iterator[tuple[float, int]]:
    reach = math.ceil(bar)
    for still in pairing.stills(pairing.footage.indices):
        pictures = pairing.reference(still.index), pairing.draw(still, report.framing.viewport)
        masks = [drawn(each, pairing.background) for each in pictures]
        for mask, other in (masks, masks[::-1]):
            near = np.pad(other, reach)
            for axis in (0, 1):
                near = np.asarray(sliding_window_view(near, 2 * reach + 1, axis).any(axis=-1))
            yield int((mask & ~near).sum()) / max(1, int(mask.sum())), still.index
