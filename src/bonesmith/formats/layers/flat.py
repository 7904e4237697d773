"""Lifting a figure off the plain ground of a flat picture."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from bonesmith.base.pixels import Pixels
from bonesmith.formats.layers.layer import NEARLY_OPAQUE

# Levels on a channel. Paper and JPEG noise stay within this of the border's usual colour.
_GROUND = 24


def figure_in(picture: Pixels) -> NDArray[np.bool_]:
    """What is not clear; or in an opaque picture, what the border's colour cannot flood."""
    if picture[..., 3].min() < NEARLY_OPAQUE:
        return picture[..., 3] > 0
    border = np.concatenate([picture[0], picture[-1], picture[:, 0], picture[:, -1]])
    is_ground = (
        np.abs(picture.astype(np.int16) - np.median(border, axis=0).astype(np.int16)).max(axis=2) <= _GROUND
    )
    edge = np.pad(np.zeros(np.subtract(is_ground.shape, 2).clip(0), bool), 1, constant_values=True)
    flooded = ndimage.binary_propagation(edge[: len(picture), : picture.shape[1]] & is_ground, mask=is_ground)
    return np.asarray(~flooded)
