"""The picture of a graded task: eight moments of the animation, under its marks."""

from collections.abc import Sequence

import numpy as np

from bonesmith.base.pixels import Pixels
from bonesmith.engine.draw.painter import drawn_bounds
from bonesmith.formats.viewport import Viewport, framing
from bonesmith.geometry.arrays import Floats
from bonesmith.judge.lint.frames import Frames
from bonesmith.judge.overlay import (
    CYAN,
    GREEN,
    GREY,
    INK,
    MAGENTA,
    PAPER,
    RED,
    YELLOW,
    Colour,
    Overlay,
    captioned,
    side_by_side,
)
from bonesmith.learn.exam.bars import Line
from bonesmith.learn.exam.figure import Figure, span, view_of
from bonesmith.learn.exam.task import Task
from bonesmith.learn.exam.wren import tip_of

_MOMENTS, _COLUMNS = 8, 4
_HEIGHT = 440
_WIDEST = 380
_CLOSE_MARGIN = 0.06
_CLOSE_UP = 0.08  # the width around a tip, as a share of the figure's height
_GROUND = (112, 118, 130, 255)
_STATUS = {"PASS": GREEN, "FAIL": RED, "SKIP": GREY}
_TRACES = (CYAN, YELLOW, MAGENTA)
_TIPS = (CYAN, MAGENTA)  # The scarf is yellow.


def picture(task: Task, figure: Figure, lines: list[Line]) -> Pixels | None:
    """None if the animation shows no art."""
    clip = figure.clip(task.animation, loop=task.loop)
    frames = clip.played
    if (box := drawn_bounds(frames.poses)) is None:
        return None
    swinging = [slot for slot in task.swinging if slot in figure.surfaces]
    if swinging:
        view = view_of(np.hstack([figure.paint(slot, frames) for slot in swinging]), _HEIGHT, _CLOSE_MARGIN)
    else:
        view = framing(box, _HEIGHT)
    if view.pixel_width > _WIDEST:
        view = view.resized(_HEIGHT * _WIDEST // view.pixel_width)
    paths = {slot: figure.middle(slot, frames) for slot in task.traced if slot in figure.surfaces}
    tips = {f"{slot}'s tip": _tip(figure, slot, frames) for slot in swinging}
    colours = dict(zip(paths, _TRACES, strict=False)) | dict(zip(tips, _TIPS, strict=False))
    paths |= tips
    traces = [(_tip(figure, slot, clip.keyed)[: len(frames)], INK) for slot in swinging]
    traces += [(paths[name], colour) for name, colour in colours.items()]
    rows = moments(task, len(frames))
    drawn = figure.painter.draw(frames.poses, view, rows=rows, background=_GROUND, supersample=2)
    panels = [_traced(pixels, view, traces, row, 1) for row, pixels in zip(rows, drawn, strict=True)]
    titles = [_title(task, frames.times[row]) for row in rows]
    # One close-up ends each row. Its scale is fixed while the path fits, so a small swing looks small.
    for index, (name, path) in enumerate(tips.items(), 1):
        width = max(_CLOSE_UP * figure.rig.size, (1 + 2 * _CLOSE_MARGIN) * span(path))
        close = _around((path.min(axis=0) + path.max(axis=0)) / 2, width, view)
        ground = np.full((view.pixel_height, view.pixel_width, 4), (*PAPER, 255), np.uint8)
        at = index * (_COLUMNS + 1) - 1
        panels.insert(at, _traced(ground, close, traces[index - 1 :: len(tips)], None, 2))
        titles.insert(at, f"{name}, enlarged")
    sheet = side_by_side(panels, titles, _COLUMNS + bool(tips))
    marks = [(f"{line.status} {line.name}", _STATUS[line.status]) for line in lines]
    legend = [(f"path of {name}", colour) for name, colour in colours.items()]
    legend += [("the same with no physics, hidden if nothing swings", INK)] if swinging else []
    return captioned(sheet, f'{task.title}: "{task.animation}"', marks, *([legend] if legend else []))


def moments(task: Task, count: int) -> list[int]:
    """Which of `count` frames are shown. A loop's frames stop short of its end, which is its start."""
    shares = task.moments or np.linspace(0, 1, _MOMENTS, endpoint=not task.loop).tolist()
    return [min(round(share * (count - (not task.loop))), count - 1) for share in shares]


def _traced(
    pixels: Pixels, view: Viewport, traces: Sequence[tuple[Floats, Colour]], row: int | None, width: int
) -> Pixels:
    """With a dot on each path at the frame `row`."""
    overlay = Overlay(pixels, view)
    for path, colour in traces:
        overlay.line(path, colour, width)
        if row is not None:
            overlay.dot(path[row], 2, colour)
    return overlay.finish()


def _around(centre: Floats, width: float, like: Viewport) -> Viewport:
    """So many world units wide, in as many pixels as `like`."""
    scale = like.pixel_width / width
    height = like.pixel_height / scale
    x, y = (centre - (width / 2, height / 2)).tolist()
    return Viewport(x, y, width, height, scale, like.pixel_width, like.pixel_height)


def _title(task: Task, time: float) -> str:
    return f"t = {time:.2f} s" + (f", beat {round(time / task.beat, 1):g}" if task.beat else "")


def _tip(figure: Figure, slot: str, frames: Frames) -> Floats:
    return np.asarray(figure.paint(slot, frames)[:, tip_of(figure, slot)].mean(axis=1))
