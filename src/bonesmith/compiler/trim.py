"""The rig's `trim` table: the part of each listed image that its region keeps in every build.

A runtime shrinks a region attachment's quad to the trimmed rectangle, so the rectangle is part of the
rig's geometry, and cannot be left to the packer when a rig must pose exactly as it did before.
"""

from pathlib import Path
from typing import NamedTuple

from bonesmith.base import limits
from bonesmith.base.files import read_bytes
from bonesmith.base.findings import Finding, Place
from bonesmith.base.images import PNG_SIGNATURE, png_chunks, unreadable
from bonesmith.compiler.codes import CE_TRIM
from bonesmith.formats.spine.atlas import Region

# What follows the size in the header of an 8-bit RGBA PNG that is not interlaced.
_PLAIN_RGBA = b"\x08\x06\x00\x00\x00"


class Box(NamedTuple):
    """A rectangle of pixels, y down. `right` and `bottom` are just outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def is_empty(self) -> bool:
        return self.width <= 0 or self.height <= 0

    def __or__(self, other: "Box") -> "Box":
        if self.is_empty or other.is_empty:
            return other if self.is_empty else self
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def __and__(self, other: "Box") -> "Box":
        return Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def grown(self, margin: int) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)


NOWHERE = Box(0, 0, 0, 0)


def whole(region: Region) -> Box:
    return Box(0, 0, region.original_width, region.original_height)


def kept(region: Region) -> Box:
    """The part of its image that a region holds."""
    bottom = region.original_height - region.offset_y
    return Box(region.offset_x, bottom - region.height, region.offset_x + region.width, bottom)


def keep(region: Region, box: Box) -> None:
    """Makes a region hold only `box` of its image, and places it as if that image were its page."""
    region.x, region.y, region.width, region.height = box.left, box.top, box.width, box.height
    region.offset_x, region.offset_y = box.left, region.original_height - box.bottom


def fitted(region: Region, stated: Box, art: Box, at: Place) -> tuple[Box, Finding | None]:
    """The stated rectangle, changed as little as it takes to lie in the image and hold all of `art`."""
    inner = stated & whole(region)
    box = inner | art
    if box.is_empty:
        box = whole(region)
    if box == stated:
        return box, None
    size = f"{region.original_width}x{region.original_height}"
    why = "leaves out some of the art" if inner == stated else f"reaches outside the {size} image"
    found, used = ([each.left, each.top, each.width, each.height] for each in (stated, box))
    message = f'the trim of region "{region.name}" {why}, so {used} is used'
    return box, CE_TRIM.note(
        message, at, found=found, required=used, fix=f"write {used}, or remove the entry"
    )


def art_box(path: Path) -> Box:
    """The bounds of an image's pixels that are not wholly transparent. Raises `Refused`."""
    # Pillow alone reads the usual kind of PNG, and NumPy would double the time of a build.
    from PIL import Image

    data = read_bytes(path, limits.IMAGE_BYTES)
    if data.startswith(PNG_SIGNATURE) and data[24:29] == _PLAIN_RGBA:
        size = int.from_bytes(data[16:20]), int.from_bytes(data[20:24])
        try:
            stream = b"".join(body for kind, body in png_chunks(data) if kind == b"IDAT")
            image = Image.frombytes("RGBA", size, stream, "zip", "RGBA")
        except ValueError:
            raise unreadable(path, "the PNG's pixels are damaged") from None
    else:
        from bonesmith.base.pixels import read_pixels

        image = Image.fromarray(read_pixels(path))
    return Box(*(image.getbbox() or NOWHERE))
