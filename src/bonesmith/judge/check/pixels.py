"""Measures of whole pictures. Every picture here is opaque, contiguous [y, x, RGBA]."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bonesmith.base.pixels import Pixels
from bonesmith.formats.frames import GREY
from bonesmith.formats.pictures.pixels import Colour, word, words
from bonesmith.judge.check.kernels import _pictures

LEVEL = 8
"""A pixel is drawn, or has changed, past this difference on a channel. Two renderers differ by less."""
SMALLEST_ISLAND = 6
"""Pixels. Anything smaller comes and goes with where the samples fall."""


class Difference(NamedTuple):
    """`total` sums red, green and blue over the `union` of the pixels that either side draws."""

    total: int
    union: int

    @property
    def mae(self) -> float:
        return self.total / (3 * max(self.union, 1))


class Island(NamedTuple):
    """Drawn pixels that touch: how many, their centroid, and how many the other side draws on."""

    area: int
    x: float
    y: float
    reached: int


class Changed(NamedTuple):
    """Pixels past `LEVEL`, and those among them that are past twice that."""

    pixels: int
    clearly: int


def difference(reference: Pixels, candidate: Pixels, background: Colour) -> Difference:
    return Difference(*_pictures.compare(*_pair(reference, candidate), word(background), LEVEL))


def changed(before: Pixels, after: Pixels) -> Changed:
    return Changed(*_pictures.changed(*_pair(before, after), LEVEL))


def errors_where_changed(reference: Pixels, before: Pixels, after: Pixels) -> tuple[int, int, int]:
    """How many pixels an edit changes, and their summed difference from the reference before and after.

    Unlike a frame's MAE, this owes nothing to faults elsewhere in the picture.
    """
    where = gaps(before, after) > LEVEL
    wanted = reference[where][:, :3].astype(int)
    first, second = (int(np.abs(each[where][:, :3] - wanted).sum()) for each in (before, after))
    return len(wanted), first, second


def islands(picture: Pixels, other: Pixels, background: Colour) -> list[Island]:
    found = _pictures.components(*_pair(picture, other), word(background), LEVEL, SMALLEST_ISLAND)
    return [Island(*each) for each in found]


def gaps(picture: Pixels, other: Pixels | Colour) -> Pixels:
    """[y, x]: the largest difference among red, green and blue."""
    second = np.asarray(other, np.uint8)
    apart = np.maximum(picture, second) - np.minimum(picture, second)
    return np.asarray(np.maximum(np.maximum(apart[..., 0], apart[..., 1]), apart[..., 2]))


def drawn(picture: Pixels, background: Colour) -> NDArray[np.bool_]:
    return gaps(picture, background) > LEVEL


def opaque(picture: Pixels) -> Pixels:
    """Any picture, over the grey that frames have by default."""
    if words(picture).min() >> 24 == 255:
        return picture
    image = Image.fromarray(picture)
    return np.array(Image.alpha_composite(Image.new("RGBA", image.size, GREY), image))


def opaque_colour(colour: Colour) -> Colour:
    red, green, blue, alpha = opaque(np.array([[colour]], np.uint8))[0, 0].tolist()
    return red, green, blue, alpha


def border_colour(picture: Pixels) -> Colour:
    """The commonest colour along the four sides."""
    pixels = words(picture)
    border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    colours, counts = np.unique(border, return_counts=True)
    red, green, blue, alpha = int(colours[counts.argmax()]).to_bytes(4, "little")
    return red, green, blue, alpha


def _pair(first: Pixels, second: Pixels) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    if first.shape != second.shape:
        raise ValueError(f"pictures of {first.shape} and {second.shape} do not compare")
    return words(first), words(second)
