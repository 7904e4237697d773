"""Turning an atlas of loose images into one of packed pages."""

from collections.abc import Collection, Mapping
from hashlib import sha256
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from bonesmith.base import limits
from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.base.pixels import Pixels, read_pixels
from bonesmith.base.progress import Progress
from bonesmith.compiler.packer.codes import PACK_OVERSIZE
from bonesmith.compiler.packer.options import Packing
from bonesmith.compiler.packer.paint import paint_page
from bonesmith.compiler.packer.sprites import Artwork, Sprite, artwork, cut_sprites, mesh_reach
from bonesmith.compiler.trim import keep
from bonesmith.formats.pictures.png import colour_space, encode_asset, in_colour_space
from bonesmith.formats.spine.atlas import Page, Region
from bonesmith.formats.spine.attachments import entries
from bonesmith.formats.spine.export import Export
from bonesmith.geometry.packing_pages import Rules, Sheet, Spot, pack_pages

# The share of the time, in percent, that goes on decoding images.
_READING = 25


class Packed(Struct, frozen=True):
    """`files` holds each page's PNG by name. `findings` point into the loose atlas."""

    pages: list[Page]
    regions: list[Region]
    files: dict[str, bytes]
    findings: list[Finding]


class Packer:
    """Packing again repeats every choice, but decodes no image and compresses no page a second time."""

    def __init__(self, packing: Packing, *, may_turn: bool, advance: Progress) -> None:
        """`advance` is told the work done and the total."""
        self._packing = packing
        self._may_turn = may_turn
        self._advance = advance
        self._percent = 0
        self._images: dict[Path, Artwork] = {}
        self._colour_spaces: set[bytes] = set()
        self._pngs: dict[tuple[bytes, tuple[int, ...]], bytes] = {}

    def pack(self, export: Export, files: Mapping[str, Path], fixed: Collection[str]) -> Packed:
        """Packs a sound export. `files` holds each region's image; those in `fixed` are not trimmed anew.

        Raises `Refused` for damaged pixels, or too many.
        """
        atlas = export.atlas
        reach = mesh_reach(entries(export.sound_document(), export.source.root).values(), atlas.by_name())
        sprites = cut_sprites(self._read(export, files), reach, fixed)
        sheets = self._arrange(sprites)
        packed = Packed([], [], {}, [])
        for index, sheet in enumerate(sheets):
            self._check_size(sheet, sprites[sheet.spots[0].item], atlas.file, packed.findings)
            name = f"skeleton_{index + 1}.png" if index else "skeleton.png"
            packed.pages.append(Page(name, 0, sheet.width, sheet.height, self._packing.pma))
            packed.files[name] = self._encode(paint_page(sheet, sprites, pma=self._packing.pma))
            for spot in sheet.spots:
                packed.regions.extend(_placed(sprites[spot.item], spot, index))
            self._reach(_READING + (100 - _READING) * (index + 1) // len(sheets))
        packed.regions.sort(key=lambda region: region.name)
        return packed

    def _reach(self, percent: int) -> None:
        self._percent = max(self._percent, percent)
        self._advance(self._percent, 100)

    def _read(self, export: Export, files: Mapping[str, Path]) -> list[tuple[Region, Artwork]]:
        atlas, faults = export.atlas, []
        area = sum(page.width * page.height for page in atlas.pages)
        limits.ATLAS_PIXELS.check(area, Place(), "pack fewer or smaller images")
        for index, (path, region) in enumerate({files[each.name]: each for each in atlas.regions}.items()):
            if path not in self._images:
                try:
                    self._images[path] = artwork(read_pixels(path))
                    self._colour_spaces.add(colour_space(path))
                except Refused as refusal:
                    faults += [replace(each, file=atlas.file, line=region.line) for each in refusal.findings]
                self._reach(_READING * index // len(atlas.regions))
        if faults:
            raise Refused(*faults)
        return [(region, self._images[files[region.name]]) for region in atlas.regions]

    def _arrange(self, sprites: list[Sprite]) -> list[Sheet]:
        packing = self._packing
        # At a page's edge, clamping stands in for the border of every other sprite.
        margin = int(packing.padding >= 2 and any(sprite.needs_border for sprite in sprites))
        rules = Rules(packing.page_size, packing.padding, margin, self._may_turn, packing.power_of_two)
        sheets = pack_pages([sprite.size for sprite in sprites], rules)
        for index, sheet in enumerate(sheets):
            item = sheet.spots[0].item
            if margin and len(sheet.spots) == 1 and not sprites[item].needs_border:
                (alone,) = pack_pages([sprites[item].size], rules._replace(margin=0))
                sheets[index] = alone._replace(spots=[alone.spots[0]._replace(item=item)])
        return sheets

    def _check_size(self, sheet: Sheet, first: Sprite, file: str, findings: list[Finding]) -> None:
        side, most, region = max(sheet.width, sheet.height), self._packing.page_size, first.shows[0][0]
        if side > most:
            at = Place(file, line=region.line)
            limits.IMAGE_SIDE.check(side, at, "scale the image down, or split it")
            limits.IMAGE_PIXELS.check(sheet.width * sheet.height, at, "scale the image down, or split it")
            message = (
                f'region "{region.name}" does not fit a page of {most}, '
                f"so it has one of {sheet.width}x{sheet.height} to itself"
            )
            fix = f"scale the image down or split it, or pass --page-size {side}"
            findings.append(PACK_OVERSIZE.warn(message, at, found=side, required=f"at most {most}", fix=fix))

    def _encode(self, pixels: Pixels) -> bytes:
        key = sha256(pixels.data).digest(), pixels.shape
        if key not in self._pngs:
            # A page has one colour space, so it keeps the images' only if they agree.
            shared = next(iter(self._colour_spaces)) if len(self._colour_spaces) == 1 else b""
            self._pngs[key] = in_colour_space(encode_asset(pixels), b"" if self._packing.pma else shared)
        return self._pngs[key]


def _placed(sprite: Sprite, spot: Spot, page: int) -> list[Region]:
    inner = sprite.inner
    # A quarter turn counter-clockwise takes the right edge to the top.
    x, y = (inner.top, sprite.size[0] - inner.right) if spot.is_turned else (inner.left, inner.top)
    regions = []
    for loose, box in sprite.shows:
        region = replace(loose, page=page, degrees=90 if spot.is_turned else 0)
        keep(region, box)
        region.x, region.y = spot.x + x, spot.y + y
        regions.append(region)
    return regions
