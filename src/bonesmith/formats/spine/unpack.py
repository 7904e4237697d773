"""Taking regions out of an atlas page: upright, at their full size, with straight alpha.

Pixels are [y, x, RGBA], y down.
"""

import math
from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

from bonesmith.base.pixels import Pixels
from bonesmith.formats.spine.atlas import Page, Region
from bonesmith.formats.spine.document import Attachment
from bonesmith.geometry.arrays import Mask

Item = TypeVar("Item", bound=np.generic)
Window = tuple[int, int, int, int]
"""Left, top, width and height."""

_LENGTHS = ("x", "y", "width", "height", "offset_x", "offset_y", "original_width", "original_height")


def window(region: Region) -> Window:
    """The part of the original image that the atlas kept."""
    top = region.original_height - region.offset_y - region.height
    return region.offset_x, top, region.width, region.height


def shown_window(region: Region) -> Window:
    """The `window`, less any of it that lies outside the original image."""
    left, top, width, height = window(region)
    right, bottom = min(left + width, region.original_width), min(top + height, region.original_height)
    left, top = max(0, left), max(0, top)
    return left, top, max(0, right - left), max(0, bottom - top)


def is_trimmed(region: Region) -> bool:
    return window(region) != (0, 0, region.original_width, region.original_height)


def zoom(page: Page, width: int, height: int) -> int:
    """The whole multiple of a page's declared size that holds all the detail of an image of this size.

    A fraction would put the edges of regions, and so the corners of their quads, between pixels.
    """
    return math.ceil(max(width / (page.width or width), height / (page.height or height)))


def zoomed(region: Region, factor: int) -> Region:
    return replace(region, **{name: getattr(region, name) * factor for name in _LENGTHS})


def resized(pixels: Pixels, width: int, height: int, *, pma: bool) -> Pixels:
    """Filtered as a renderer would have, which premultiplies first."""
    image = Image.frombytes("RGBa" if pma else "RGBA", (pixels.shape[1], pixels.shape[0]), pixels.tobytes())
    return np.asarray(image.resize((width, height), Image.Resampling.BILINEAR))


def upright(packed: NDArray[Item], region: Region) -> NDArray[Item]:
    """What a page-sized array holds for a region, turned back and with its trimmed margins as zeros."""
    width, height = region.packed_size
    cut = _framed(packed, -region.x, -region.y, width, height)
    left, top, _, _ = window(region)
    turned = np.rot90(cut, -(region.degrees // 90))
    return _framed(turned, left, top, max(1, region.original_width), max(1, region.original_height))


def _framed(source: NDArray[Item], left: int, top: int, width: int, height: int) -> NDArray[Item]:
    """An array of this size, with whatever of `source` falls in it when its corner is at left, top."""
    frame = np.zeros((height, width, *source.shape[2:]), source.dtype)
    x0, y0 = max(0, left), max(0, top)
    x1, y1 = min(width, left + source.shape[1]), min(height, top + source.shape[0])
    if x0 < x1 and y0 < y1:
        frame[y0:y1, x0:x1] = source[y0 - top : y1 - top, x0 - left : x1 - left]
    return frame


def contested(regions: Iterable[Region], width: int, height: int) -> Mask:
    """The pixels of a page that lie in the rectangles of two regions, which are not one image twice."""
    claimed, twice = np.zeros((2, height, width), np.bool_)
    for x, y, across, down in {(region.x, region.y, *region.packed_size) for region in regions}:
        area = slice(max(0, y), max(0, y + down)), slice(max(0, x), max(0, x + across))
        twice[area] |= claimed[area]
        claimed[area] = True
    return np.asarray(twice)


def sampled(meshes: Sequence[Attachment], width: int, height: int) -> Mask:
    """The pixels of an upright image that these meshes can show, with the rim that filtering reads."""
    canvas = Image.new("L", (width, height))
    pen = ImageDraw.Draw(canvas)
    for mesh in meshes:
        # Far outside the image, Pillow's whole-number coordinates would overflow.
        uvs = np.clip(np.reshape(mesh.uvs or [], (-1, 2)), -1, 2)
        points = np.floor(uvs * (width, height)).clip(None, (width - 1, height - 1))
        for corners in points[mesh.triangles or []].reshape(-1, 6).tolist():
            pen.polygon(corners, fill=1, outline=1)
    return np.asarray(canvas.filter(ImageFilter.MaxFilter(3)), np.bool_)


def straight(premultiplied: Pixels) -> Pixels:
    """The nearest colours that premultiply to these texels. That is exact unless one `overshoots`."""
    alpha = premultiplied[..., 3:].astype(np.uint32)
    colour = (premultiplied[..., :3] * np.uint32(255) + alpha // 2) // np.maximum(alpha, 1)
    result = premultiplied.copy()
    result[..., :3] = np.minimum(colour, 255) * (alpha > 0)
    return result


def looks_premultiplied(page: Pixels) -> bool:
    """Straight art is brighter than its alpha somewhere along a soft edge. Premultiplied art never is."""
    soft = page[(page[..., 3] > 0) & (page[..., 3] < 255)]
    is_tinted = soft[:, :3].max(axis=1) > soft[:, 3] // 2
    return bool(is_tinted.any()) and not overshoot(soft[None])


def overshoot(premultiplied: Pixels) -> int:
    """How far any texel is brighter than its alpha allows: added light, which straight alpha cannot hold."""
    return max(0, int((premultiplied[..., :3].max(axis=2).astype(np.int16) - premultiplied[..., 3]).max()))
