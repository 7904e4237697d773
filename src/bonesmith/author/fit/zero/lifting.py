"""From layers in the pixels of frames to parts in the world."""

import math
from typing import NamedTuple

import numpy as np

from bonesmith.author.fit.shot import Shot
from bonesmith.author.fit.zero.art import Art, moved
from bonesmith.author.fit.zero.canvas import Frame
from bonesmith.author.fit.zero.following import Trail, sizes_of
from bonesmith.author.fit.zero.parts import Look, Part
from bonesmith.author.fit.zero.survey import Survey
from bonesmith.formats.viewport import Viewport

# Frames are shrunk by a whole factor until the figure covers no more than about this many pixels.
_WORKING_AREA = 12_000
# Art is usually drawn at a simple ratio to the world's units, and is taken to be if it is this close.
_ROUND = 0.006
# A part is half trusted when it saves this many pixels of loss.
_HALF_TRUSTED = 25.0
_FLIP = np.diag([1.0, -1.0, 1.0])


class Reel(NamedTuple):
    """A shot's frames, each `shrink` times smaller than its picture."""

    shot: Shot
    frames: list[Frame]
    shrink: int


def reel_of(shot: Shot) -> Reel:
    area = Frame(shot.pictures[len(shot.pictures) // 2], shot.background).area
    shrink = max(1, round(math.sqrt(area / _WORKING_AREA)))
    return Reel(shot, [Frame(each, shot.background, shrink) for each in shot.pictures], shrink)


def lifted(survey: Survey, reels: list[Reel], trails: list[Trail]) -> tuple[list[Part], list[Viewport]]:
    """A part for each trail, and each shot's viewport."""
    sizes = sizes_of(survey, trails)
    common = max(sizes, key=sizes.count)
    texels = [
        survey.scales[survey.shot.index(index)] * common * reel.shrink for index, reel in enumerate(reels)
    ]
    stated = [
        texel / reel.shot.viewport.scale
        for texel, reel in zip(texels, reels, strict=True)
        if reel.shot.viewport
    ]
    unit = _rounded(stated[0]) if stated else 1.0
    viewports = [
        reel.shot.viewport or _chosen(reel, texel / unit) for texel, reel in zip(texels, reels, strict=True)
    ]
    to_world = []
    for frame, shot in zip(survey.frames, survey.shot, strict=True):
        view, shrink = viewports[shot], reels[shot].shrink
        (x, y), step = view.to_world(*(frame.corner * shrink)), shrink / view.scale
        to_world.append(np.array([[step, 0, x], [0, -step, y], [0, 0, 1]]))
    parts, count = [], len(survey.frames)
    for trail, size in zip(trails, sizes, strict=True):
        size = unit * size / common
        layers = {index: survey.frames[index].layers[depth] for index, depth in trail.items()}
        look = _look(next(iter(layers.values())).art, size)
        part = Part([look], np.full(count, -1), np.tile(np.eye(3), (count, 1, 1)), np.zeros(count))
        for index, layer in layers.items():
            part.shows[index], part.trust[index] = 0, trust_of(layer.saved)
            part.worlds[index] = to_world[index] @ layer.matrix @ np.diag([1 / size, -1 / size, 1])
        parts.append(part)
    return parts, viewports


def trust_of(pixels: float) -> float:
    """How far to believe where a part is, when it explains so many pixels."""
    return max(pixels, 1) / (max(pixels, 1) + _HALF_TRUSTED)


def _look(art: Art, size: float) -> Look:
    points = moved(_FLIP, art.points) * size
    return Look(art.file, (-size if art.mirrored else size, size), np.eye(3), points, art.area * size**2)


def _rounded(unit: float) -> float:
    simple = round(unit) if unit >= 1 else 1 / round(1 / unit)
    return simple if abs(unit / simple - 1) < _ROUND else unit


def _chosen(reel: Reel, scale: float) -> Viewport:
    """With the origin under the middle of the first frame's figure."""
    rows, columns = reel.shot.pictures[0].shape[:2]
    x, y = reel.frames[0].foot * reel.shrink
    return Viewport(
        float(-x / scale), float((y - rows) / scale), columns / scale, rows / scale, scale, columns, rows
    )
