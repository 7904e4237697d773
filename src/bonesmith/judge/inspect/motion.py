"""The layers that show time: trails of bones' tips, and onion skins of the art."""

import math
from typing import NamedTuple

import numpy as np

from bonesmith.base.usage import misuse
from bonesmith.engine.pose.poses import Poses
from bonesmith.engine.take import INSTANT
from bonesmith.formats.viewport import Viewport
from bonesmith.judge.inspect.art import SOLID, Rgbs, blend, drawn, rim
from bonesmith.judge.inspect.board import Board, Phrases
from bonesmith.judge.inspect.palette import PALETTE, Rgb
from bonesmith.judge.inspect.subject import (
    MOST_STEPS,
    STEPS_A_SECOND,
    Subject,
    bone_ends,
    pictured_slots,
    slot_points,
)
from bonesmith.judge.overlay import INK, Points

_RATES = (60, 30, 20, 10, 5, 2, 1, 0.5, 0.2, 0.1, 0.01)
_USUAL_DOTS, _MOST_DOTS = 32, 1000
_USUAL_TRAILS, _MOST_TRAILS = 5, 40
_MOST_POINTS = 4_000_000
_ARROW_SPACING, _TIME_SPACING = 130, 55  # pixels
_GHOST_COLOURS: tuple[Rgb, ...] = (
    (125, 150, 255),
    (70, 220, 250),
    (100, 235, 100),
    (255, 222, 60),
    (255, 100, 100),
)


class Trails(NamedTuple):
    """`tips` is [sample, trail, 2] in the world. Every `stride`th sample is a dot, `1 / fps` apart."""

    bones: list[int]
    times: Points
    tips: Points
    stride: int
    fps: float


class Ghost(NamedTuple):
    time: float
    colour: Rgb
    pose: Poses
    slots: list[int]

    def points(self) -> Points:
        return np.vstack([np.empty((0, 2)), *(slot_points(self.pose, slot) for slot in self.slots)])


def trails(subject: Subject) -> Trails:
    duration = subject.duration
    fps = subject.options.fps or next((rate for rate in _RATES if duration * rate <= _USUAL_DOTS), _RATES[-1])
    if duration * fps > _MOST_DOTS:
        message = f"--fps {fps:g} would put over {_MOST_DOTS} dots on a trail"
        raise misuse(message, f"give at most {_MOST_DOTS / duration:.3g}", found=fps)
    bones = sorted(subject.focus)[:_MOST_TRAILS] or _art_bones(subject)
    steps = min(MOST_STEPS, _MOST_POINTS // max(1, len(bones)))
    stride = max(1, math.ceil(min(STEPS_A_SECOND, steps / max(duration, INSTANT)) / fps))
    times = np.arange(math.floor((duration + 1e-5) * fps * stride) + 1) / (fps * stride)
    if duration - times[-1] > 1e-5:
        times = np.append(times, duration)
    batches = subject.poser.at(subject.animation, times.tolist())
    tips = np.nan_to_num(np.concatenate([bone_ends(poses)[1][:, bones] for poses in batches]))
    kept = list(range(len(bones))) if subject.focus else _telling(tips)
    return Trails([bones[index] for index in kept], times, tips[:, kept], stride, fps)


def trail_colours(found: Trails) -> dict[int, Rgb]:
    return {bone: PALETTE[index % len(PALETTE)] for index, bone in enumerate(found.bones)}


def draw_trails(board: Board, subject: Subject, found: Trails, colours: dict[int, Rgb]) -> None:
    overlay, times = board.overlay, found.times[:: found.stride]
    for index, bone in enumerate(found.bones):
        path, colour = found.tips[:, index], colours[bone]
        dots = path[:: found.stride]
        overlay.line(path, colour, 1.4, halo=True)
        _draw_arrows(board, path, colour)
        for dot in dots:
            overlay.dot(dot, 2.8, colour)
        overlay.ring(path[0], 8, colour)
        _note_times(board, dots, times, colour)
        board.record("trails", subject.model.bones[bone].name, colour, dots, times=times.round(4).tolist())
    board.key.append(
        f"Trails of bone tips: a dot every {1 / found.fps:.3g} s, so close dots are slow. "
        "A ring marks the start; numbers are seconds."
    )


def ghosts(subject: Subject) -> list[Ghost]:
    """Poses across the animation, or on both sides of the chosen time. The pose itself is one of them."""
    count, duration = len(_GHOST_COLOURS), subject.duration
    if duration < INSTANT:
        return []
    if subject.options.time is None:
        step = (
            1 / subject.options.fps if subject.options.fps else duration / (count - (not _returns(subject)))
        )
        times = np.arange(count) * step
    else:
        times = subject.time + (np.arange(count) - count // 2) / (subject.options.fps or 12)
    among = set(subject.slots or subject.featured) if subject.focus else None
    found = []
    for time, colour in zip(times.tolist(), _GHOST_COLOURS, strict=True):
        if -1e-6 <= time <= max(duration, subject.time) + 1e-6:
            pose = subject.pose_at(max(0.0, time))
            found.append(Ghost(max(0.0, time), colour, pose, pictured_slots(pose, among)))
    return [ghost for ghost in found if ghost.slots]


def paint_ghosts(picture: Rgbs, subject: Subject, view: Viewport, found: list[Ghost]) -> list[Points | None]:
    """Returns a point on each outline, as far as can be from the others, or None if it is out of view."""
    shapes = [drawn(subject, ghost.pose, view, ghost.slots)[..., 3] > SOLID for ghost in found]
    layers = np.sum(shapes, axis=0)
    places: list[Points | None] = []
    for ghost, shape in zip(found, shapes, strict=True):
        edge = rim(shape)
        blend(picture, ghost.colour, np.float32(0.25) * (shape & (layers == 1)))
        picture[edge | rim(shape & ~edge)] = ghost.colour
        alone = shape & (layers == layers[edge].min(initial=len(found)))
        spots = np.argwhere(edge & alone)
        if not len(spots):
            places.append(None)
            continue
        row, column = spots[np.hypot(*(spots - np.array(shape.shape) / 2).T).argmax()] + 0.5
        places.append(np.array(view.to_world(column, row)))
    return places


def draw_ghosts(board: Board, found: list[Ghost], places: list[Points | None]) -> None:
    key: Phrases = [("Onion skins, outlined at:", INK)]
    for ghost, place in zip(found, places, strict=True):
        name, points = f"{ghost.time:.3f} s", ghost.points()
        box = points.min(axis=0), points.max(axis=0)
        mark = board.record("onion", name, ghost.colour, box, times=[round(ghost.time, 4)])
        key.append((name, ghost.colour))
        if place is not None:
            board.label(mark, place, ghost.colour)
    board.key.append(key)


def _returns(subject: Subject) -> bool:
    """Whether the animation ends about where it starts, so that its last pose would add nothing."""
    first, last = (bone_ends(subject.pose_at(time))[1][0] for time in (0, subject.duration))
    return bool(np.abs(last - first).mean() <= 0.01 * np.ptp(first, axis=0).max())


def _art_bones(subject: Subject) -> list[int]:
    """The bones that hold art, since a control's path says little about what is seen."""
    held = {bone for slot in subject.pictured for bone in subject.holders(slot)}
    return [bone for bone in subject.active if bone in held] or subject.active


def _telling(tips: Points) -> list[int]:
    """A few trails that range far and lie apart, as hands, feet and head do."""
    if not tips.size:
        return []
    reach = np.hypot(*np.ptp(tips, axis=0).T)
    size = float(np.hypot(*np.ptp(tips[0], axis=0)))
    apart = np.ones(len(reach))
    chosen: list[int] = []
    while len(chosen) < _USUAL_TRAILS and (score := np.sqrt(reach) * apart**2).max() > 0.02 * math.sqrt(size):
        chosen.append(best := int(score.argmax()))
        gap = np.linalg.norm(tips - tips[:, best : best + 1], axis=2).mean(axis=0)
        apart = np.minimum(apart, gap / (0.3 * size or 1))
    return chosen


def _draw_arrows(board: Board, path: Points, colour: Rgb) -> None:
    """Arrowheads beside the trail, so that they hide no dot and one that doubles back shows both ways."""
    pixel = 1 / board.viewport.scale
    steps = np.diff(path, axis=0)
    travelled = np.hypot(*steps.T).cumsum() / pixel
    if not len(steps) or not 20 < travelled[-1] < math.inf:
        return
    count = min(12, max(2, round(travelled[-1] / _ARROW_SPACING)))
    for at in np.searchsorted(travelled, (np.arange(count) + 0.5) / count * travelled[-1]):
        along = steps[at] / np.hypot(*steps[at]) * pixel
        middle = path[at] + steps[at] / 2 + 10 * np.array([-along[1], along[0]])
        board.overlay.arrow(middle - 10 * along, middle + 10 * along, colour, 1.3)


def _note_times(board: Board, dots: Points, times: Points, colour: Rgb) -> None:
    noted = np.full((1, 2), np.inf)
    for dot, time in zip(dots, times.tolist(), strict=True):
        if np.hypot(*(noted - dot).T).min() * board.viewport.scale >= _TIME_SPACING:
            noted = np.vstack([noted, dot])
            board.note(f"{round(time, 2):g}", dot, colour)
