"""The pixels of an atlas page."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from bonesmith.base.pixels import Pixels
from bonesmith.compiler.packer.sprites import Sprite
from bonesmith.geometry.packing_pages import Sheet

# Bilinear sampling needs one ring of colour, and the second serves a first mipmap. More only costs bytes.
_BLEED_RINGS = 2


def paint_page(sheet: Sheet, sprites: Sequence[Sprite], *, pma: bool) -> Pixels:
    canvas = np.zeros((sheet.height + 2, sheet.width + 2, 4), np.uint8)
    pieces = []
    for item, x, y, is_turned in sheet.spots:
        pixels = sprites[item].pixels
        pixels = np.asarray(Image.fromarray(pixels).convert("RGBa")) if pma else bled(pixels)
        pixels = np.rot90(pixels) if is_turned else pixels
        pieces.append((canvas[y : y + pixels.shape[0], x : x + pixels.shape[1]], pixels))
    for home, pixels in pieces:
        home[:] = pixels
    # With less than two pixels of padding, a border may have covered a neighbour.
    for home, pixels in pieces:
        home[1:-1, 1:-1] = pixels[1:-1, 1:-1]
    return np.ascontiguousarray(canvas[1:-1, 1:-1])


def bled(pixels: Pixels) -> Pixels:
    """With the colour of the art spread into the transparent pixels beside it, which must be zeros.

    A renderer that filters straight alpha would otherwise draw a dark fringe.
    """
    known = np.pad(pixels[..., 3] != 0, 1)
    padded = np.pad(pixels, ((1, 1), (1, 1), (0, 0)))
    flat, stride = padded.reshape(-1, 4), known.shape[1]
    around = np.array([down * stride + across for down in (-1, 0, 1) for across in (-1, 0, 1)])
    for _ in range(_BLEED_RINGS):
        rows = known[:-2] | known[1:-1] | known[2:]
        ring = np.zeros_like(known)
        ring[1:-1, 1:-1] = (rows[:, :-2] | rows[:, 1:-1] | rows[:, 2:]) & ~known[1:-1, 1:-1]
        spots = np.flatnonzero(ring)
        neighbours = around[:, None] + spots
        counts = known.ravel()[neighbours].sum(axis=0, dtype=np.uint16)
        flat[spots, :3] = flat[neighbours].sum(axis=0, dtype=np.uint16)[:, :3] // counts[:, None]
        known |= ring
    return padded[1:-1, 1:-1]
