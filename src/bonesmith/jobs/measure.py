"""Measuring a rig and its motion."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from bonesmith.base.text import aligned, number
from bonesmith.engine.load import load_without_art
from bonesmith.engine.pose.poser import Poser
from bonesmith.jobs.arguments import FilePath, several, typed
from bonesmith.jobs.report import Report, job
from bonesmith.judge.measure import run
from bonesmith.judge.measure.counts import Counts
from bonesmith.judge.measure.motion import Series, Track
from bonesmith.judge.measure.run import Measured, Question

SHOWN_MESHES = 12


@job
def measure(
    build: FilePath,
    points: Sequence[str] = (),
    *,
    between: Sequence[tuple[str, str]] = (),
    animation: str | None = None,
    times: Sequence[float] = (),
    fps: float | None = None,
    skin: str | None = None,
) -> Report:
    """Where points are over time, with their travel, speed and angles. With no point, what the rig holds.

    A point is "BONE", "BONE:tip", "BONE:X,Y", "SLOT:center" or "X,Y". Numbers are world units with y up,
    seconds, and degrees anticlockwise.
    """
    question = typed(
        Question, points=several(points), between=between, animation=animation, times=times, fps=fps
    )
    model, export = load_without_art(Path(build))
    result = run.measure(Poser(model, skin), question)
    lines = _count_lines(result.counts) if result.counts else _motion_lines(result)
    return Report(export.caveats, result, lines)


def _count_lines(counts: Counts) -> Iterator[str]:
    kinds = ("bones", "slots", "constraints", "skins", "attachments")
    yield ", ".join(f"{kind} {getattr(counts, kind)}" for kind in kinds)
    yield "the most drawn in one frame, and the box around all frames:"
    rows = [["animation", "seconds", "slots", "vertices", "triangles", "left", "bottom", "right", "top"]]
    for each in counts.drawn:
        figures = each.duration, each.slots, each.vertices, each.triangles
        edges = [_number(edge, 1) for edge in each.bounds or [math.nan] * 4]
        rows.append(["(setup)" if each.animation is None else each.animation, *map(_number, figures), *edges])
    yield from aligned(rows)
    if counts.meshes:
        yield f"meshes: {len(counts.meshes)}, of {sum(each.triangles for each in counts.meshes)} triangles"
        rows = [["slot", "attachment", "vertices", "triangles", "most bones on a vertex"]]
        for mesh in counts.meshes[:SHOWN_MESHES]:
            sizes = mesh.vertices, mesh.triangles, mesh.influences or math.nan
            rows.append([mesh.slot, mesh.attachment, *map(_number, sizes)])
        yield from aligned(rows)
        if (rest := len(counts.meshes) - SHOWN_MESHES) > 0:
            yield f"  ... and {rest} more (--json lists them all)"


def _motion_lines(result: Measured) -> Iterator[str]:
    moving = result.animation is not None
    for track in result.points:
        if math.isnan(track.x.min):
            yield f"{track.point}: nowhere, since it is never shown; try another --animation or --skin"
            continue
        yield track.point + (f": travels {_number(track.travel)}" if moving else "")
        yield from _table(result.times, _columns(track, moving), moving)
    for each in result.distances:
        yield " to ".join(each.between)
        yield from _table(result.times, {"distance": each.distance}, moving)


def _columns(track: Track, moving: bool) -> dict[str, Series]:
    names = ("x", "y", "speed", "angle", "bend") if moving else ("x", "y", "angle")
    return {name: series for name in names if (series := getattr(track, name))}


def _table(times: list[float], columns: dict[str, Series], moving: bool) -> list[str]:
    rows = [["t", *columns]]
    for row, time in enumerate(times):
        rows.append([_number(time, 3), *(_number(each.values[row]) for each in columns.values())])
    if moving:
        rows.append(["min", *(_extreme(each.min, each.min_time) for each in columns.values())])
        rows.append(["max", *(_extreme(each.max, each.max_time) for each in columns.values())])
        rows.append(["range", *(_number(each.max - each.min) for each in columns.values())])
    return aligned(rows)


def _extreme(value: float, time: float) -> str:
    return "-" if math.isnan(value) else f"{_number(value)} at {_number(time, 3)}"


def _number(value: float, decimals: int = 2) -> str:
    return number(None if math.isnan(value) else value, decimals)
