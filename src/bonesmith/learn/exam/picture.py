"""The picture of a graded task: eight moments of the animation, under its marks."""

import numpy as np

from bonesmith.base.pixels import Pixels
from bonesmith.engine.draw.painter import drawn_bounds
from bonesmith.formats.viewport import framing
from bonesmith.judge.overlay import CYAN, GREEN, GREY, MAGENTA, RED, YELLOW, Overlay, captioned, side_by_side
from bonesmith.learn.exam.bars import Line
from bonesmith.learn.exam.figure import Figure
from bonesmith.learn.exam.task import Task

_MOMENTS, _COLUMNS = 8, 4  # The dance's moments are its beats.
_HEIGHT = 440
_WIDEST = 380
_GROUND = (112, 118, 130, 255)
_STATUS = {"PASS": GREEN, "FAIL": RED, "SKIP": GREY}
_TRACES = (CYAN, YELLOW, MAGENTA)


def picture(task: Task, figure: Figure, lines: list[Line]) -> Pixels | None:
    """None if the animation shows no art."""
    frames = figure.clip(task.animation, loop=task.loop).played
    if (box := drawn_bounds(frames.poses)) is None:
        return None
    view = framing(box, _HEIGHT)
    if view.pixel_width > _WIDEST:
        view = view.resized(_HEIGHT * _WIDEST // view.pixel_width)
    last = len(frames) - (not task.loop)
    rows = np.linspace(0, last, _MOMENTS, endpoint=not task.loop).astype(int).tolist()
    paths = {slot: figure.middle(slot, frames) for slot in task.traced if slot in figure.surfaces}
    panels = []
    drawn = figure.painter.draw(frames.poses, view, rows=rows, background=_GROUND, supersample=2)
    for row, pixels in zip(rows, drawn, strict=True):
        overlay = Overlay(pixels, view)
        for path, colour in zip(paths.values(), _TRACES, strict=False):
            overlay.line(path, colour, 1)
            overlay.dot(path[row], 2, colour)
        panels.append(overlay.finish())
    sheet = side_by_side(panels, [f"t = {frames.times[row]:.2f} s" for row in rows], _COLUMNS)
    marks = [(f"{line.status} {line.name}", _STATUS[line.status]) for line in lines]
    legend = [(f"path of {slot}", colour) for slot, colour in zip(paths, _TRACES, strict=False)]
    return captioned(sheet, f'{task.title}: "{task.animation}"', marks, *([legend] if legend else []))
