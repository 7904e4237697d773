"""The picture under the marks: the art, dimmed, and which slot is on top at each pixel."""

import math
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from bonesmith.base.pixels import Pixels
from bonesmith.engine.pose.poses import Poses
from bonesmith.formats.viewport import Viewport
from bonesmith.geometry.arrays import Mask
from bonesmith.judge.inspect.subject import Subject
from bonesmith.judge.overlay import PAPER, Points

Rgbs = NDArray[np.float32]
"""[y, x, RGB] in 0..255."""

SOLID = 100  # the alpha from which a pixel belongs to its slot
_BRIGHT, _DIM, _FAINT = 0.8, 0.45, 0.16
_SUPERSAMPLE = 2
_LUMA = np.array([0.3, 0.59, 0.11], np.float32)


class Cutout(NamedTuple):
    """One slot's art alone, in the `window` of the picture that `viewport` shows."""

    slot: int
    window: tuple[slice, slice]
    viewport: Viewport
    pixels: Pixels


def dimmed_art(subject: Subject, viewport: Viewport) -> Rgbs:
    """Chosen slots are drawn over the rest, so that a hidden one can be seen."""
    picture = np.empty((viewport.pixel_height, viewport.pixel_width, 3), np.float32)
    picture[:] = PAPER
    art = drawn(subject, subject.pose, viewport)
    colours = art[..., :3].astype(np.float64)
    # Half way to grey, so that colour belongs to the marks.
    colours = (colours + (colours @ _LUMA)[..., None]) / 2
    strength = _FAINT if subject.slots else _BRIGHT if "onion" in subject.layers else _DIM
    blend(picture, colours, art[..., 3] * np.float32(strength / 255))
    if subject.slots:
        art = drawn(subject, subject.pose, viewport, subject.slots)
        blend(picture, art[..., :3], art[..., 3] * np.float32(0.6 / 255))
    return picture


def drawn(subject: Subject, pose: Poses, viewport: Viewport, slots: Collection[int] | None = None) -> Pixels:
    return np.asarray(subject.painter.draw(pose, viewport, slots=slots, supersample=_SUPERSAMPLE)[0])


def blend(
    picture: Rgbs, colours: NDArray[np.generic] | tuple[int, int, int], opacity: NDArray[np.floating]
) -> None:
    picture += (np.asarray(colours, np.float32) - picture) * opacity[..., None]


def cutouts(subject: Subject, view: Viewport) -> Iterator[Cutout]:
    """Each featured slot that has art in view, back to front."""
    pictured, size = set(subject.pictured), (view.pixel_width, view.pixel_height)
    for slot in subject.featured:
        if slot not in pictured or not len(vertices := subject.vertices(slot)):
            continue
        pixels = np.nan_to_num(view.to_pixels(vertices)).clip(0, size)
        (left, top), (right, bottom) = map(math.floor, pixels.min(axis=0)), map(math.ceil, pixels.max(axis=0))
        if right > left and bottom > top:
            x, y = view.to_world(left, bottom)
            columns, rows = right - left, bottom - top
            part = Viewport(x, y, columns / view.scale, rows / view.scale, view.scale, columns, rows)
            window = slice(top, bottom), slice(left, right)
            yield Cutout(slot, window, part, drawn(subject, subject.pose, part, [slot]))


def luma(pixels: Pixels) -> Rgbs:
    """[y, x] in 0..1."""
    return np.asarray(pixels[..., :3] @ _LUMA / 255, np.float32)


def rim(mask: Mask) -> Mask:
    """The outermost pixels of a shape."""
    padded = np.pad(mask, 1)
    return np.asarray(mask & ~(padded[:-2, 1:-1] & padded[2:, 1:-1] & padded[1:-1, :-2] & padded[1:-1, 2:]))


def heart(mask: Mask, view: Viewport) -> Points:
    """A world point well inside a shape that is not empty."""
    radius = math.sqrt(mask.sum()) / 4
    padded = np.pad(mask, 1).astype(np.uint8) * 255
    depth = np.asarray(Image.fromarray(padded).filter(ImageFilter.GaussianBlur(radius)))[1:-1, 1:-1]
    row, column = np.argwhere(mask)[depth[mask].argmax()]
    return np.array(view.to_world(column + 0.5, row + 0.5))
