"""What is left between a frame and the picture of its fitted pose."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import uniform_filter

from bonesmith.base.pixels import Pixels
from bonesmith.formats.pictures.pixels import Colour
from bonesmith.geometry.arrays import Mask
from bonesmith.judge.check.pixels import difference, gaps, opaque, opaque_colour

# Of 255, on one channel, averaged over 3x3 pixels. JPEG, a GIF's palette and another renderer's
# filtering stay under it; a part that is a pixel or two out of place does not.
_UNLIKE = 28
# A JPEG rings by less than this around a figure.
_DRAWN = 20
# Art that differs from the background by no more than this has faded away, but for rounding.
_FADED = 2


class Mismatch(NamedTuple):
    """`error` is the mean difference, of 255, where either draws. `share` of that is `unexplained`."""

    error: float
    share: float
    unexplained: Mask


def mismatch(frame: Pixels, ours: Pixels, background: Colour) -> Mismatch:
    union = figure_of(frame, background) | figure_of(ours, background)
    frame, ours = opaque(frame), opaque(ours)
    apart = uniform_filter(frame[..., :3].astype(np.float32) - ours[..., :3], (3, 3, 1))
    unexplained = (np.abs(apart).max(axis=2) > _UNLIKE) & union
    error = difference(frame, ours, opaque_colour(background)).mae
    return Mismatch(error, float(unexplained.sum() / max(union.sum(), 1)), unexplained)


def is_blank(picture: Pixels, background: Colour) -> bool:
    return bool((picture[..., 3] if background[3] == 0 else gaps(picture, background)).max() <= _FADED)


def figure_of(picture: Pixels, background: Colour) -> Mask:
    return picture[..., 3] > 127 if background[3] == 0 else gaps(picture, background) > _DRAWN
