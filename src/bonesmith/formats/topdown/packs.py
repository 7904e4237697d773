"""Asset packs: a folder of images, an atlas or one image, each with optional anchors."""

import os
from abc import ABC, abstractmethod
from pathlib import Path

from bonesmith.base import limits
from bonesmith.base.files import entry_names, locate, missing, read_text, shown
from bonesmith.base.findings import Place, Refused
from bonesmith.base.images import IMAGE_SUFFIXES, image_info
from bonesmith.base.jsonfile import read_json
from bonesmith.base.pixels import Pixels, read_pixels
from bonesmith.formats.spec.fields import Point
from bonesmith.formats.spine import unpack
from bonesmith.formats.spine.atlas import ATLAS_SUFFIXES, parse_atlas
from bonesmith.formats.spine.codes import A07_ATLAS_TEXT_SHAPE
from bonesmith.formats.topdown.codes import TOPDOWN_TEXTURE_MISSING
from bonesmith.formats.topdown.reading import Reading
from bonesmith.formats.topdown.rig import Pair
from bonesmith.formats.topdown.variants import normalise_anchors


class Pack(ABC):
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._anchors: dict[str, Pair] = {}
        if path := locate(folder, "anchors.json"):
            self._anchors = Reading(read_json(path), dict[str, Point], normalise_anchors).settle()

    def anchor(self, name: str) -> Pair | None:
        return self._anchors.get(name) or self._anchors.get(_stem(name))

    @abstractmethod
    def names(self) -> list[str]:
        """Those to suggest for one that is missing."""

    @abstractmethod
    def size(self, name: str) -> tuple[int, int] | None:
        """Width and height, without decoding; None if it has no such texture."""

    @abstractmethod
    def pixels(self, name: str) -> Pixels:
        """[y, x, RGBA] with straight alpha, of a texture that has a `size`."""


def open_pack(path: Path) -> Pack:
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on an over-long name)
        return _Images(path)
    if not os.path.exists(path):  # noqa: PTH110
        raise missing(path, "folder or atlas")
    return _Atlas(path) if path.name.lower().endswith(ATLAS_SUFFIXES) else _Images(path.parent, only=path)


def _stem(name: str) -> str:
    return name.rpartition(".")[0] if name.lower().endswith(IMAGE_SUFFIXES) else name


class _Images(Pack):
    def __init__(self, folder: Path, only: Path | None = None) -> None:
        super().__init__(folder)
        self._only = only

    def names(self) -> list[str]:
        return [_stem(name) for name in entry_names(self._folder) if _stem(name) != name]

    def size(self, name: str) -> tuple[int, int] | None:
        if (path := self._file(name)) is None:
            return None
        info = image_info(path)
        return info.width, info.height

    def pixels(self, name: str) -> Pixels:
        return read_pixels(self._file(name) or self._folder / name)

    def _file(self, name: str) -> Path | None:
        suffixes = ("",) if _stem(name) != name else (*IMAGE_SUFFIXES, *map(str.upper, IMAGE_SUFFIXES))
        found = (locate(self._folder, name + suffix) for suffix in suffixes)
        return self._only or next((path for path in found if path and path.is_file()), None)


class _Atlas(Pack):
    def __init__(self, path: Path) -> None:
        super().__init__(path.parent)
        self._atlas = parse_atlas(read_text(path), shown(path))
        # Untidy text troubles only the official runtimes.
        if faults := [each for each in self._atlas.findings if each.code != A07_ATLAS_TEXT_SHAPE.name]:
            raise Refused(*faults)
        self._regions = {name: each for name, each in self._atlas.by_name().items() if each.page >= 0}
        self._pages: dict[int, Pixels] = {}

    def names(self) -> list[str]:
        return sorted(self._regions)

    def size(self, name: str) -> tuple[int, int] | None:
        region = self._regions.get(name) or self._regions.get(_stem(name))
        if region is None:
            return None
        # Both the packed and the untrimmed rectangle are allocated.
        return max(region.width, region.original_width), max(region.height, region.original_height)

    def pixels(self, name: str) -> Pixels:
        region = self._regions.get(name) or self._regions[_stem(name)]
        if region.page not in self._pages:
            self._pages[region.page] = self._page(region.page)
        pixels = unpack.upright(self._pages[region.page], region)
        return unpack.straight(pixels) if self._atlas.pages[region.page].pma else pixels

    def _page(self, index: int) -> Pixels:
        """At its declared size, which is what its regions are measured in."""
        page = self._atlas.pages[index]
        path, at = locate(self._folder, page.name), Place(self._atlas.file, line=page.line)
        if path is None or not path.is_file():
            fix = "put the image there, or correct the page's name in the atlas"
            message = f'page "{page.name}" is not a file'
            raise Refused(TOPDOWN_TEXTURE_MISSING.fail(message, at, found=page.name, fix=fix))
        pixels = read_pixels(path)
        if not page.width or not page.height or pixels.shape[:2] == (page.height, page.width):
            return pixels
        limits.IMAGE_PIXELS.check(page.width * page.height, at, "correct the page's size")
        return unpack.resized(pixels, page.width, page.height, pma=page.pma)
