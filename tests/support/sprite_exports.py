"""Comparing a sprite's Spine build, as the rasteriser draws it, with the frames that the poser draws."""

from typing import NamedTuple

import numpy as np

from bonesmith.engine.draw.painter import Painter
from bonesmith.engine.load import load
from bonesmith.engine.pose.poser import Poser
from bonesmith.formats.viewport import Viewport


class Likeness(NamedTuple):
    """Shares of the pixels that either picture covers. `coloured` allows for a slight blend."""

    overlap: float
    coloured: float


def drawn(build, animation, times, like, scale=1):
    """[time, y, x, RGBA], framed as the sprite `like` is, at `scale` pixels to each of its own."""
    model, export = load(build)
    width, height, (x, y) = like.width, like.height, like.anchor
    viewport = Viewport(-x, y - height, width, height, scale, width * scale, height * scale)
    painter = Painter(model, export)
    return np.concatenate([painter.draw(poses, viewport) for poses in Poser(model).at(animation, times)])


def likeness(build, strip):
    times = [index / strip.fps for index in range(len(strip.frames))]
    built = drawn(build, strip.name, times, strip.frames[0]).astype(int)
    posed = np.stack([frame.rgba() for frame in strip.frames])
    ours, theirs = built[..., 3] >= 128, posed[..., 3] > 0
    near = np.abs(built[..., :3] - posed[..., :3]).max(axis=-1) <= 16
    either = (ours | theirs).sum()
    return Likeness((ours & theirs).sum() / either, (ours & theirs & near).sum() / either)
