"""Putting frames in one box, so that a figure does not jitter against the ground."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bonesmith.base import limits
from bonesmith.base.findings import Place
from bonesmith.formats.sprites.sprite import CLEAR, Sprite, Strip


def pack(frames: Sequence[Sprite]) -> tuple[Sprite, ...]:
    """The frames, aligned by anchor, in the least box that holds the anchor and every opaque pixel."""
    extents = [frame.extent() for frame in frames]
    left = top = right = bottom = 0  # Edges, measured from the anchor.
    for frame, extent in zip(frames, extents, strict=True):
        if extent:
            x, y = frame.anchor
            left, right = min(left, extent[0] - x), max(right, extent[1] + 1 - x)
            top, bottom = min(top, extent[2] - y), max(bottom, extent[3] + 1 - y)
    width, height = max(right - left, 1), max(bottom - top, 1)
    fix = "put the anchor on the figure, or use fewer frames"
    limits.IMAGE_SIDE.check(max(width, height), Place(), fix)
    limits.IMAGE_PIXELS.check(width * height * len(frames), Place(), fix)
    packed = []
    for frame, extent in zip(frames, extents, strict=True):
        pixels = np.full((height, width), CLEAR, np.uint8)
        if extent:
            art = frame.pixels[extent[2] : extent[3] + 1, extent[0] : extent[1] + 1]
            x, y = extent[0] - frame.anchor[0] - left, extent[2] - frame.anchor[1] - top
            pixels[y : y + art.shape[0], x : x + art.shape[1]] = art
        packed.append(replace(frame, pixels=pixels, anchor=(-left, -top)))
    return tuple(packed)


def packed(strip: Strip) -> Strip:
    return replace(strip, frames=pack(strip.frames))
