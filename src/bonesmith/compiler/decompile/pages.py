"""Cutting an atlas's pages into image files."""

from collections import defaultdict
from functools import cached_property
from pathlib import Path

import numpy as np
from msgspec import Struct

from bonesmith.base import limits
from bonesmith.base.files import read_bytes
from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.base.images import ImageInfo, image_info
from bonesmith.base.pixels import Pixels, read_pixels
from bonesmith.base.progress import Progress
from bonesmith.compiler.decompile.codes import IMPORT_IMAGE_CHANGED
from bonesmith.compiler.decompile.source import Source
from bonesmith.formats.pictures.png import colour_space, encode_asset, in_colour_space
from bonesmith.formats.spine import unpack
from bonesmith.formats.spine.atlas import Page, Region
from bonesmith.formats.spine.document import Attachment
from bonesmith.formats.spine.export import Export
from bonesmith.formats.spine.versions import line_of
from bonesmith.geometry.arrays import Mask

# Of 255. Resampling and palettes push premultiplied colours a little past their alpha, unseen.
_UNSEEN_OVERSHOOT = 24
_SHRINK = "correct its size in the atlas, or scale the art down"


class Cutout(Struct, frozen=True):
    """A region and the file that it becomes. `meshes` are all that show it, or None if it is seen whole."""

    region: Region
    file: str
    meshes: list[Attachment] | None


def whole_pages(export: Export) -> dict[int, Path]:
    """The pages that are one loose image each, by index. Raises `Refused` for those that cannot be read."""
    faults: list[Finding] = []
    whole = {}
    for index, regions in _by_page(export).items():
        try:
            path = export.page_file(index)
            info = image_info(path)
        except Refused as refusal:
            faults += refusal.findings
            continue
        if all(_is_whole(export.atlas.pages[index], region, info) for region in regions):
            whole[index] = path
    if faults:
        raise Refused(*faults)
    return whole


def cut_pages(
    source: Source, cutouts: list[Cutout], whole: dict[int, Path], progress: Progress | None
) -> tuple[dict[str, bytes], dict[str, Region]]:
    """By file: its bytes, and its region measured in that image's pixels."""
    files: dict[str, bytes] = {}
    held: dict[str, Region] = {}
    wanted: defaultdict[int, list[Cutout]] = defaultdict(list)
    for cutout in cutouts:
        wanted[cutout.region.page].append(cutout)
    neighbours, area = _by_page(source.export), 0
    for index, on_page in wanted.items():
        path = whole.get(index)
        # The frames of a sequence are always PNG files.
        if path and all(each.file.endswith(path.suffix.lower()) for each in on_page):
            data = read_bytes(path, limits.IMAGE_BYTES)
            files |= {cutout.file: data for cutout in on_page}
            held |= {cutout.file: cutout.region for cutout in on_page}
            continue
        sheet = _Sheet(source, index, neighbours[index])
        for cutout in on_page:
            held[cutout.file] = region = unpack.zoomed(cutout.region, sheet.zoom)
            at = Place(source.export.atlas.file, line=region.line)
            _check_size(region.width, region.height, at)
            _check_size(region.original_width, region.original_height, at)
            area += max(region.original_width * region.original_height, region.width * region.height)
            limits.ATLAS_PIXELS.check(area, at, _SHRINK)
        for cutout in on_page:
            png = encode_asset(sheet.image(held[cutout.file], cutout.meshes))
            files[cutout.file] = in_colour_space(png, sheet.colour_space)
            if progress:
                progress(len(files), len(cutouts))
    return files, held


class _Sheet:
    """One page's pixels, at `zoom` times its declared size."""

    def __init__(self, source: Source, index: int, regions: list[Region]) -> None:
        self._source = source
        self._page = page = source.export.atlas.pages[index]
        path = source.export.page_file(index)
        self._pixels, self.colour_space = read_pixels(path), colour_space(path)
        height, width = self._pixels.shape[:2]
        self.zoom = unpack.zoom(page, width, height)
        size = (page.width * self.zoom or width, page.height * self.zoom or height)
        at = Place(source.export.atlas.file, line=page.line)
        if size != (width, height):
            _check_size(*size, at)
            self._pixels = unpack.resized(self._pixels, *size, pma=page.pma)
        if self.zoom > 1 or size != (width, height):
            message = (
                f'page "{page.name}" is declared {page.width}x{page.height} and is {width}x{height}, '
                f"so its regions were cut from it at {size[0]}x{size[1]}"
            )
            source.add(IMPORT_IMAGE_CHANGED.note(message, at, fix="nothing; attachments keep their size"))
        # Its editor premultiplies by default, and its atlas has no field to say so.
        is_unsaid = line_of(source.export.version) == "3.8" and not page.pma
        if is_unsaid and unpack.looks_premultiplied(self._pixels):
            message = (
                f'page "{page.name}" looks premultiplied, which a 3.8 atlas cannot say; '
                "it was read as straight alpha, so the images have dark edges"
            )
            fix = 'add the line "pma: true" under the page\'s "filter" line, and import again'
            source.add(IMPORT_IMAGE_CHANGED.warn(message, at, fix=fix))
        self._regions = [unpack.zoomed(region, self.zoom) for region in regions]

    @cached_property
    def _contested(self) -> Mask:
        return unpack.contested(self._regions, self._pixels.shape[1], self._pixels.shape[0])

    def image(self, region: Region, meshes: list[Attachment] | None) -> Pixels:
        """`region` is already zoomed."""
        at = Place(self._source.export.atlas.file, line=region.line)
        pixels = unpack.upright(self._pixels, region)
        if meshes and (shared := unpack.upright(self._contested, region)).any():
            # Packed by outline: what the meshes do not reach there is a neighbour's.
            pixels[shared & ~unpack.sampled(meshes, pixels.shape[1], pixels.shape[0])] = 0
        if meshes is None and not _is_inside(region, self._pixels):
            message = f'region "{region.name}" lies partly off its page or its own size; that part is lost'
            self._source.add(IMPORT_IMAGE_CHANGED.warn(message, at, fix="export the atlas again"))
        if not self._page.pma:
            return pixels
        if (excess := unpack.overshoot(pixels)) > _UNSEEN_OVERSHOOT:
            message = (
                f'region "{region.name}" is premultiplied, yet up to {excess} of 255 brighter than its '
                "alpha; its loose image loses that light"
            )
            fix = 'if the page is not premultiplied, write "pma: false"; for a glow, use an additive slot'
            self._source.add(IMPORT_IMAGE_CHANGED.warn(message, at, found=excess, fix=fix))
        return unpack.straight(pixels)


def _by_page(export: Export) -> dict[int, list[Region]]:
    pages: defaultdict[int, list[Region]] = defaultdict(list)
    for region in export.atlas.regions:
        pages[region.page].append(region)
    return pages


def _is_whole(page: Page, region: Region, info: ImageInfo) -> bool:
    """Whether the page's file is the region's original image, even if only a window of it is shown."""
    size = (info.width, info.height)
    is_placed = not region.degrees and unpack.window(region)[:2] == (region.x, region.y)
    is_sized = (region.original_width, region.original_height) == size
    is_declared = (page.width or info.width, page.height or info.height) == size
    return is_placed and is_sized and is_declared and not page.pma


def _is_inside(region: Region, page: Pixels) -> bool:
    right, bottom = np.add((region.x, region.y), region.packed_size)
    is_on_page = min(region.x, region.y) >= 0 and right <= page.shape[1] and bottom <= page.shape[0]
    return bool(is_on_page) and unpack.shown_window(region) == unpack.window(region)


def _check_size(width: int, height: int, at: Place) -> None:
    limits.IMAGE_SIDE.check(max(width, height), at, _SHRINK)
    limits.IMAGE_PIXELS.check(width * height, at, _SHRINK)
