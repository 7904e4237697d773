"""A picture file as one still, of a size that a model takes in whole."""

import io
from pathlib import Path

import numpy as np
from PIL import Image

from bonesmith.base.files import shown
from bonesmith.base.pixels import Pixels, read_pixels
from bonesmith.formats.pictures.animated import Animated, read_animated
from bonesmith.formats.pictures.contact import contact_sheet, grid_for, stride_for

LONGEST_SIDE = 1568
MOST_BYTES = 180_000
"""Four of them in base64 stay under a megabyte, where some clients refuse a result."""
_GROUND = (232, 232, 232, 255)  # That of `render`. A client may show clear pixels as black, or as white.


def still(path: Path) -> tuple[str, bytes]:
    """The media type and the bytes. An animated file becomes a contact sheet. Raises `Refused`."""
    image = _opaque(_pixels(path))
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
    return _encoded(image.convert("RGB"))


def _pixels(path: Path) -> Pixels:
    if path.suffix.lower() in (".jpg", ".jpeg"):
        return read_pixels(path)
    reel = read_animated(path)
    return _sheet(shown(path.stem), reel) if len(reel.pictures) > 1 else reel.pictures[0]


def _sheet(name: str, reel: Animated) -> Pixels:
    count = reel.steps()
    frames = reel.evenly(count)
    chosen = sorted({*range(0, count, stride_for(count)), count - 1})
    height, width = frames[0].shape[:2]
    grid = grid_for(len(chosen), width, height)
    tiles = []
    for index in chosen:
        tile = _opaque(frames[index])
        tile.thumbnail((grid.tile, grid.tile), Image.Resampling.LANCZOS)
        tiles.append((index, np.asarray(tile)))
    return contact_sheet(name, reel.rate(count), count, tiles, grid.columns)


def _opaque(pixels: Pixels) -> Image.Image:
    image = Image.fromarray(pixels)
    return Image.alpha_composite(Image.new("RGBA", image.size, _GROUND), image)


def _encoded(image: Image.Image) -> tuple[str, bytes]:
    """Exact if that is small enough. A model reads labels better from a JPEG than from a smaller PNG."""
    if len(data := _saved(image, format="PNG")) <= MOST_BYTES:
        return "image/png", data
    while True:
        for quality, subsampling in ((88, "4:4:4"), (78, "4:2:0"), (60, "4:2:0")):
            data = _saved(image, format="JPEG", quality=quality, subsampling=subsampling, optimize=True)
            if len(data) <= MOST_BYTES:
                return "image/jpeg", data
        image.thumbnail((max(image.size) * 3 // 4,) * 2, Image.Resampling.LANCZOS)


def _saved(image: Image.Image, *, format: str, **options: object) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, format, **options)
    return buffer.getvalue()
