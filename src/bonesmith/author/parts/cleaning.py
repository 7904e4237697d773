"""Deciding which layers are the figure, and clearing the debris that a layer-splitting model leaves."""

import numpy as np
from msgspec.structs import replace
from scipy import ndimage

from bonesmith.author.parts.naming import is_ground, is_note, role_named
from bonesmith.formats.layers.layer import NEARLY_OPAQUE, PAINTED, Layer, Stack

# Shares of the canvas. At 1024 px square they are 40 and 150 pixels.
_SPECK, _CRUMB = 40 / 1024**2, 150 / 1024**2
_ISLAND_SHARE = 0.01
_TAGS = frozenset(["topwear", "bottomwear", "handwear", "legwear", "footwear", "eyewhite", "irides"])
# These are small by nature.
_FEATURES = ("eye", "eye_shut", "brow", "mouth")


def is_generated(stack: Stack) -> bool:
    return stack.is_generated or len(_TAGS & {each.name.split("-")[0] for each in stack.layers}) >= 3


def reason_to_drop(layer: Layer, stack: Stack) -> str | None:
    area = int(layer.painted.sum())
    if not area:
        return "it is empty"
    if layer.name.lower().endswith(":hidden"):
        return "it is art that another layer covers"
    if layer.hidden and role_named(layer.name) != "eye_shut":
        return "it is hidden"
    if is_note(layer.name):
        return "its name marks it as a guide, not art"
    if len(stack.layers) > 1 and (
        any(map(is_ground, (layer.name, *layer.groups))) or area > 0.98 * stack.width * stack.height
    ):
        return "it is the background"
    least = _SPECK / 4 if role_named(layer.name) in _FEATURES else _CRUMB
    if is_generated(stack) and area < least * stack.width * stack.height:
        return f"it is only a speck, of {area} px"
    return None


def cleaned(layer: Layer, stack: Stack) -> Layer:
    """Without specks and dust far from its art, and fully opaque where it is nearly so."""
    labels, _ = ndimage.label(layer.pixels[..., 3] > PAINTED, np.ones((3, 3)))
    areas = np.bincount(labels.ravel())
    largest = areas[1:].max(initial=0)
    is_kept = areas >= min(max(_SPECK * stack.width * stack.height, _ISLAND_SHARE * largest), largest / 4)
    is_kept[0] = False
    pixels = layer.pixels * ndimage.binary_dilation(is_kept[labels], iterations=3)[..., None]
    pixels[..., 3][pixels[..., 3] >= NEARLY_OPAQUE] = 255
    return replace(layer, pixels=pixels).trimmed()
