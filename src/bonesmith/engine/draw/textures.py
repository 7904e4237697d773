"""Images made ready to sample: premultiplied once, and halved for drawing small."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property

import numpy as np
from PIL import Image

from bonesmith.base import limits
from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.base.images import image_info
from bonesmith.base.pixels import Pixels, read_pixels
from bonesmith.engine.draw.kernels._raster import TextureTable
from bonesmith.formats.spine.export import Export


class Textures:
    """The images that batches choose from by index. UVs are fractions of one, whatever its size."""

    def __init__(self, images: Iterable[Pixels]) -> None:
        """Each image is [y, x, RGBA] with premultiplied alpha; see `premultiplied`."""
        self._padded = [_padded(image) for image in images]

    def __len__(self) -> int:
        return len(self._padded)

    def size(self, index: int) -> tuple[int, int]:
        """Width and height, in texels."""
        return _size(self._padded[index])

    def pixels(self, index: int) -> Pixels:
        """[y, x, RGBA]: a view of its texels, premultiplied."""
        return self._padded[index][:-1, :-1]

    def alpha(self, index: int) -> Pixels:
        """[y, x]: a view of its opacity."""
        return self._padded[index][:-1, :-1, 3]

    @cached_property
    def plain(self) -> TextureTable:
        return TextureTable([[image] for image in self._padded])

    @cached_property
    def halved(self) -> TextureTable:
        """With every halving of each image, down to one texel."""
        return TextureTable([[*_levels(image)] for image in self._padded])


def premultiplied(straight: Pixels) -> Pixels:
    """Filtering straight alpha would drag the colour of invisible texels into visible ones."""
    return np.asarray(Image.fromarray(straight).convert("RGBa"))


def page_textures(export: Export) -> Textures:
    """An atlas's pages, in order. Raises `Refused` with a finding for each that is missing or damaged."""
    limits.ATLAS_PIXELS.check(_area(export), Place(export.atlas.file), "use fewer or smaller pages")
    findings: list[Finding] = []

    def pages() -> Iterable[Pixels]:
        for index, page in enumerate(export.atlas.pages):
            try:
                pixels = read_pixels(export.page_file(index))
            except Refused as refusal:
                findings.extend(refusal.findings)
            else:
                yield pixels if page.pma else premultiplied(pixels)

    textures = Textures(pages())
    if findings:
        raise Refused(*findings)
    return textures


def _area(export: Export) -> int:
    """The pixels in all readable pages, by their headers. Decoding reports the rest."""
    area = 0
    for index in range(len(export.atlas.pages)):
        if path := export.page_path(index):
            with suppress(Refused):
                info = image_info(path)
                area += info.width * info.height
    return area


def _padded(image: Pixels) -> Pixels:
    """With its last column and row repeated, so that every texel has neighbours to its right and below."""
    if image.dtype != np.uint8 or image.ndim != 3 or image.shape[2] != 4 or not image.size:
        raise ValueError(f"a texture must be uint8 [y, x, 4], not {image.dtype} {list(image.shape)}")
    limits.IMAGE_SIDE.check(max(image.shape), Place(), "scale the image down, or split it")
    return np.ascontiguousarray(np.pad(image, ((0, 1), (0, 1), (0, 0)), mode="edge"))


def _size(padded: Pixels) -> tuple[int, int]:
    return padded.shape[1] - 1, padded.shape[0] - 1


def _levels(padded: Pixels) -> Iterator[Pixels]:
    yield padded
    image = Image.frombytes("RGBa", _size(padded), padded.data, "raw", "RGBa", padded.strides[0])
    while image.size != (1, 1):
        image = image.reduce(2)
        yield _padded(np.asarray(image))
