"""Choosing a sprite's colours. The arithmetic is in integers, so every machine chooses the same."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.cluster.vq import vq

from bonesmith.base.pixels import Pixels
from bonesmith.formats.sprites.sprite import CLEAR, MOST_COLOURS, Colour, Indices

Table = NDArray[np.int64]

_LUMA = np.array([299, 587, 114])
_MOST_MERGED = 256
_REFINEMENTS = 8


def indexed(pixels: Pixels) -> tuple[Indices, tuple[Colour, ...], int]:
    """Indices, a palette with the brightest first, and how many colours the opaque pixels had.

    Up to `MOST_COLOURS` are kept exactly. There is no dithering, which would crawl when a limb turns.
    """
    opaque = pixels[..., 3] > 0
    values = pixels[opaque][:, :3].astype(np.int64) @ (1 << 16, 1 << 8, 1)
    distinct, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    colours = distinct[:, None] >> (16, 8, 0) & 255
    palette = colours if len(colours) <= MOST_COLOURS else _reduced(colours, counts)
    palette = palette[np.unique(_nearest(colours, palette))]
    palette = palette[np.argsort(-palette @ _LUMA, kind="stable")]
    indices = np.full(opaque.shape, CLEAR, np.uint8)
    indices[opaque] = _nearest(colours, palette)[which]
    return indices, tuple((red, green, blue) for red, green, blue in palette.tolist()), len(colours)


def _reduced(colours: Table, counts: Table) -> Table:
    """Ward's merging, which keeps a rare but distinct colour such as an eye's, then k-means."""
    groups = np.arange(len(colours))
    if len(colours) > _MOST_MERGED:
        image = Image.fromarray(colours[None].astype(np.uint8))
        groups = np.asarray(
            image.quantize(_MOST_MERGED, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
        )[0]
    centres, weights = _means(colours, counts, groups)
    while len(centres) > MOST_COLOURS:
        apart = ((centres[:, None] - centres) ** 2).sum(-1)
        cost = apart * (16 * weights[:, None] * weights // (weights[:, None] + weights))
        np.fill_diagonal(cost, np.iinfo(np.int64).max)
        kept, merged = divmod(int(cost.argmin()), len(cost))
        groups = np.arange(len(centres))
        groups[merged] = kept
        centres, weights = _means(centres, weights, groups)
    for _ in range(_REFINEMENTS):
        centres, _ = _means(colours, counts, _nearest(colours, centres))
    return centres


def _means(colours: Table, counts: Table, groups: NDArray[np.intp]) -> tuple[Table, Table]:
    """The rounded mean and the weight of each group that has a member."""
    weights = np.bincount(groups, counts).astype(np.int64)
    sums = np.stack([np.bincount(groups, counts * channel) for channel in colours.T], 1).astype(np.int64)
    sums, weights = sums[weights > 0], weights[weights > 0]
    return (2 * sums + weights[:, None]) // (2 * weights[:, None]), weights


def _nearest(colours: Table, palette: Table) -> NDArray[np.intp]:
    # Doubles hold these sums exactly.
    return np.asarray(vq(colours.astype(np.float64), palette.astype(np.float64))[0], np.intp)
