"""Removing a background colour without taking the figure's own whites and blacks with it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from bonesmith.author.sprite.importing.grid import packed
from bonesmith.base.pixels import Pixels
from bonesmith.formats.sprites.sprite import Colour

Mask = NDArray[np.bool_]

TOLERANCE = 26
# Unasked, a colour is taken for a background when it fills this share of the border.
_BORDER_SHARE = 0.5
# A key whose channels are this close is a white, grey or black, which art is likely to use too.
_NEUTRAL = 16
# A ground is flat when one shade is this share of it at the border. The rest is art that reaches there.
_FLAT = 0.9
# A rim is an inked outline when this share of it is one colour.
_INKED = 0.8


def corner_key(pixels: Pixels) -> Colour | None:
    """The top-left pixel's colour; none if it is clear."""
    red, green, blue, alpha = pixels[0, 0].tolist()
    return (red, green, blue) if alpha else None


def evident_key(pixels: Pixels) -> Colour | None:
    """The background of a picture that has no transparency, and something drawn on one colour."""
    if not pixels[..., 3].all():
        return None
    border = _border(pixels)
    red, green, blue = np.sort(border, axis=0)[len(border) // 2, :3].tolist()
    key = red, green, blue
    surrounds = (_distance(border, key) <= TOLERANCE).mean() > _BORDER_SHARE
    return key if surrounds and _distance(pixels, key).max() > TOLERANCE else None


def background(pixels: Pixels, key: Colour, tolerance: int | None, *, crisp: bool) -> tuple[Mask, int]:
    """The pixels to remove, and the number of enclosed gaps among them that might have been art.

    A pixel is near the key when no channel differs by more than `tolerance`. Without one, crisp art on a
    flat ground loses that one colour only, so that an off-white boot survives a white page.
    """
    opaque = pixels[..., 3] > 0
    near = opaque & (_distance(pixels, key) <= (TOLERANCE if tolerance is None else tolerance))
    if not near.any():
        return near, 0
    at_border = _border(pixels)[_border(near)]
    shades, counts = np.unique(packed(at_border if at_border.size else pixels[near]), return_counts=True)
    red, green, blue, _ = int(shades[counts.argmax()]).to_bytes(4, "little")
    distance = _distance(pixels, (red, green, blue))
    if tolerance is None and crisp and (counts.max() > _FLAT * counts.sum() or not at_border.size):
        near &= distance == 0
    regions, count = ndimage.label(near | ~opaque)
    is_outer = np.zeros(count + 1, bool)
    is_outer[_border(regions)] = is_outer[regions[~opaque]] = True
    outer = is_outer[regions] & near

    # A gap is background when it is as close to the key as the outside is where it meets the figure.
    beside = outer & ndimage.binary_dilation(opaque & ~near, iterations=2)
    noise = int(np.percentile(distance[beside], 90, method="lower")) if beside.any() else 0
    alike = np.bincount(regions[near & (distance <= noise)], minlength=count + 1)
    is_gap = ~is_outer & (2 * alike > np.bincount(regions[near], minlength=count + 1))
    if max(key) - min(key) > _NEUTRAL:
        return outer | is_gap[regions] & near, 0
    if crisp and outer.any():
        is_gap &= _outlined(pixels, regions, count, outer, opaque & ~near)
    return outer | is_gap[regions] & near, int(is_gap.sum())


def _outlined(pixels: Pixels, regions: NDArray[Any], count: int, outer: Mask, art: Mask) -> Mask:
    """For each region, whether it is rimmed as the figure's outside is. A highlight on armour is not."""
    values = packed(pixels)
    colours, counts = np.unique(values[art & ndimage.binary_dilation(outer)], return_counts=True)
    inked = counts > _INKED * counts.sum()
    outline = np.isin(values, colours[inked] if inked.any() else colours)
    rim, matching = np.zeros((2, count + 1), np.int64)
    first, last, every = slice(None, -1), slice(1, None), slice(None)
    for here, there in ((first, last), (last, first)):
        for inside, beside in (((here, every), (there, every)), ((every, here), (every, there))):
            rim += np.bincount(regions[inside][art[beside]], minlength=count + 1)
            matching += np.bincount(regions[inside][art[beside] & outline[beside]], minlength=count + 1)
    return np.asarray(matching > (_INKED if inked.any() else 0.5) * rim)


def _distance(pixels: Pixels, key: Colour) -> NDArray[np.int16]:
    gaps = (np.abs(pixels[..., channel].astype(np.int16) - level) for channel, level in enumerate(key))
    return np.asarray(np.maximum.reduce(list(gaps)))


def _border(values: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([values[0], values[-1], values[1:-1, 0], values[1:-1, -1]])
