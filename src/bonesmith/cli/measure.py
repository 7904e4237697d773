"""`bonesmith measure`."""

import math
from collections.abc import Iterator
from pathlib import Path

import click

from bonesmith.cli.shell import NAME, PATH, json_option, printable, report, skin_option
from bonesmith.cli.tables import aligned, number
from bonesmith.engine.load import load_without_art
from bonesmith.engine.pose.poser import Poser
from bonesmith.judge.measure.counts import Counts
from bonesmith.judge.measure.motion import Series, Track
from bonesmith.judge.measure.run import Measured, Question, measure

SHOWN_MESHES = 12


@click.command(
    "measure", epilog="Example: bonesmith measure build foot_l --between foot_l foot_r --animation walk"
)
@click.argument("build", type=PATH)
@click.argument("points", type=NAME, nargs=-1, metavar="[POINT]...")
@click.option("--between", type=NAME, nargs=2, multiple=True, metavar="POINT POINT", help="Their distance.")
@click.option("--animation", type=NAME, help="[default: the setup pose; for counts, all of them]")
@click.option("--time", "times", type=float, multiple=True, metavar="SECONDS", help="A row; repeat for more.")
@click.option("--fps", type=float, help="Rows a second.  [default: nine rows]")
@skin_option
@json_option
def command(
    build: Path,
    points: tuple[str, ...],
    between: tuple[tuple[str, str], ...],
    animation: str | None,
    times: tuple[float, ...],
    fps: float | None,
    skin: str | None,
    as_json: bool,
) -> int:
    """Print where points are over time, their travel, speed and angles. With no point, print counts.

    \b
    A POINT is one of:
      BONE         its origin
      BONE:tip     the end of its length
      BONE:X,Y     a place in the bone's own space
      SLOT:center  the middle of what it shows, or its point attachment
      X,Y          a place in the world

    Numbers are world units with y up, seconds, and degrees anticlockwise.
    """
    model, export = load_without_art(build)
    question = Question(points=points, between=between, animation=animation, times=times, fps=fps)
    result = measure(Poser(model, skin), question)
    lines = _count_lines(result.counts) if result.counts else _motion_lines(result)
    return report(
        export.caveats, result, "" if as_json else "\n".join(map(printable, lines)), as_json=as_json
    )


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
