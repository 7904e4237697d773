"""Comparing two rigs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from bonesmith.base.names import listed
from bonesmith.base.progress import Progress, unwatched
from bonesmith.base.text import aligned, counted, number
from bonesmith.jobs.arguments import FilePath
from bonesmith.jobs.report import Report, job
from bonesmith.judge.diff import run
from bonesmith.judge.diff.differences import Difference, is_number
from bonesmith.judge.diff.poses import PoseDistance
from bonesmith.judge.diff.ratios import Measure, Section
from bonesmith.judge.diff.run import Diff

SHOWN = 15
# Under this, in world units or degrees, two poses differ only by rounding.
_SAME_POSE = 0.005
_UNITS = {"units": " units", "degrees": " deg", "seconds": " s"}


@job
def diff(
    a: FilePath,
    b: FilePath,
    *,
    pairs: Sequence[tuple[str, str]] = (),
    skin: str | None = None,
    verbose: bool = False,
    progress: Progress | None = None,
) -> Report:
    """Compares the structure, values, curves and posed bones of two builds. Rigs that differ are still `ok`.

    Each of `pairs` names an animation of `a`, and the one of `b` to compare it with.
    """
    result, findings = run.diff(Path(a), Path(b), list(pairs), skin, progress or unwatched)
    return Report(findings, result, diff_lines(result, verbose=verbose))


def diff_lines(result: Diff, *, verbose: bool = False) -> Iterator[str]:
    yield f"A  {result.a.file}"
    yield f"B  {result.b.file}"
    if result.same and not verbose:
        yield "  ".join(f"{each.name} {_figure(each)}" for each in result.sections)
        yield "no difference in structure, values or curves"
    else:
        for each in result.sections:
            yield from _section(each, verbose)
    if header := [_row(each, "reported") for each in result.header if verbose or each.ratio < 1]:
        yield from ("header", *aligned(header))
    for lone in result.unmatched:
        sides = [
            f"only in {side}: {listed(names)}" for side, names in (("A", lone.a), ("B", lone.b)) if names
        ]
        yield f"{lone.type}s {'; '.join(sides)}"
    if result.differences:
        yield from _differences(result.differences, verbose)
    elif not result.same:
        yield "values and curves: no difference in what both rigs have"
    yield from _poses(result.poses, verbose)


def _ratio(ratio: float) -> str:
    """Never rounded up to a perfect match."""
    return f"{ratio if ratio == 1 else min(ratio, 0.999):.3f}"


def _figure(section: Section) -> str:
    return _ratio(section.ratio or 0) + (" (0/0)" if all(each.empty for each in section.measures) else "")


def _section(section: Section, verbose: bool) -> Iterator[str]:
    head = f"{section.name:<12} {_figure(section)}"
    if section.agnostic_ratio is not None:
        is_empty = all(each.empty for each in section.agnostic)
        head += f"  name-agnostic {_ratio(section.agnostic_ratio)}{' (0/0)' * is_empty}"
    empty = [each.name for each in section.measures if each.empty]
    if empty and len(empty) < len(section.measures) and not verbose:
        head += f"  0/0: {', '.join(empty)}"
    yield head
    groups = {"": section.measures, "name-agnostic": section.agnostic, "reported": section.reported}
    yield from aligned(
        [
            _row(each, group)
            for group, measures in groups.items()
            for each in measures
            if verbose or each.ratio < 1
        ]
    )


def _row(measure: Measure, group: str) -> list[str]:
    notes = filter(None, [group, "nothing to compare" if measure.empty else measure.note])
    counts = f"{number(measure.matched, 3)}/{number(measure.total, 3)}"
    return [_ratio(measure.ratio), measure.name, counts, "; ".join(notes)]


def _differences(differences: list[Difference], verbose: bool) -> Iterator[str]:
    yield f"values and curves: {counted(len(differences), 'difference')}, largest first"
    shown = differences if verbose else differences[:SHOWN]
    yield from (f"  {_described(each)}" for each in shown)
    if rest := Counter(each.kind for each in differences[len(shown) :]):
        kinds = ", ".join(f"{count} in {kind}s" for kind, count in rest.most_common())
        yield f"  ... and {rest.total()} more: {kinds} (-v lists them all)"


def _described(each: Difference) -> str:
    words = [f'"{each.animation}"'] if each.animation is not None else ["setup"]
    words += [f'{each.type} "{each.name}"'] if each.name else []
    words.append(each.field)
    if each.key is not None:
        words.append(f"key {each.key}" + ("" if each.kind == "time" else f" at {number(each.time, 4)} s"))
    words += [each.kind] if each.kind in ("time", "curve") else []
    notes = [] if each.size is None else [f"by {each.size:.4g}{_UNITS.get(each.unit or '', '')}"]
    notes += [each.note] if each.note else []
    return f"{' '.join(words)}: A {_value(each.a)}, B {_value(each.b)}" + (
        f" ({'; '.join(notes)})" if notes else ""
    )


def _value(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if is_number(value):
        return f"{value:.7g}"
    return value if isinstance(value, str) else str(value).lower()


def _poses(poses: list[PoseDistance], verbose: bool) -> Iterator[str]:
    if not poses:
        yield "posed bones: SKIP, since the rigs share no bone name"
        return
    apart = [each for each in poses if verbose or max(each.worst.value, each.angle.value) >= _SAME_POSE]
    if not apart:
        animations = counted(len(poses) - 1, "animation")
        yield f"posed bones: the same at setup and in {animations}, over {poses[0].bones} shared bones"
        return
    apart.sort(key=lambda each: -each.worst.value)
    shown = apart if verbose else apart[:SHOWN]
    yield f"posed bones: distance in world units, over {poses[0].bones} shared bones"
    yield from aligned([["animation", "mean", "worst", "", "worst angle", ""], *map(_pose_row, shown)])
    if len(apart) > len(shown):
        yield f"  ... and {len(apart) - len(shown)} more (-v lists them all)"
    if len(poses) > len(apart):
        yield f"  the same in the other {len(poses) - len(apart)}"


def _pose_row(pose: PoseDistance) -> list[str]:
    name = pose.animation if pose.animation == pose.other else f"{pose.animation}={pose.other}"
    row = ["(setup)" if name is None else name, number(pose.mean, 3)]
    for worst, unit in ((pose.worst, ""), (pose.angle, " deg")):
        where = f'"{worst.bone}"' + ("" if name is None else f" at {number(worst.time, 3)} s")
        row += [number(worst.value, 3) + unit, where if round(worst.value, 3) else ""]
    return row
