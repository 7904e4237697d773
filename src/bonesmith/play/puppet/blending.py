"""Blend modes over a picture that is already drawn. The rasteriser itself starts from a flat colour."""

import numpy as np
from PIL import Image, ImageChops

from bonesmith.base.pixels import Pixels

NEUTRAL = {"additive": (0, 0, 0), "screen": (0, 0, 0), "multiply": (255, 255, 255)}
"""The background on which a mode's triangles leave exactly what they add, screen or multiply by."""
_OPAQUE = {"additive": ImageChops.add, "screen": ImageChops.screen, "multiply": ImageChops.multiply}


def blended(under: Pixels, layer: Pixels, mode: str) -> Pixels:
    """`under`, with a layer that was drawn on `NEUTRAL[mode]`. All are [y, x, RGBA] with straight alpha.

    Where `under` is not opaque, it is the rasteriser's approximation: light gets the least alpha
    that can carry it, and a multiplied colour loses the white in it.
    """
    if under[..., 3].min() == 255:
        return np.asarray(_OPAQUE[mode](Image.fromarray(under), Image.fromarray(layer)))
    result = under.copy()
    # Only these change, so the rest keep their bytes.
    touched = layer.view(np.uint32)[..., 0] != np.array([*NEUTRAL[mode], 255], np.uint8).view(np.uint32)
    source = layer[touched][:, :3] / np.float32(255)
    straight = under[touched] / np.float32(255)
    alpha = straight[:, 3:]
    colour = straight[:, :3] * alpha
    if mode == "multiply":
        white = source.min(axis=1, keepdims=True)
        colour = colour * source + (1 - alpha) * (source - white)
        alpha = alpha + (1 - alpha) * (1 - white)
    else:
        colour = np.minimum(colour + source * (1 - colour if mode == "screen" else 1), 1)
        alpha = np.maximum(alpha, colour.max(axis=1, keepdims=True))
    result[touched] = np.hstack([colour / alpha, alpha]) * 255 + 0.5
    return result
