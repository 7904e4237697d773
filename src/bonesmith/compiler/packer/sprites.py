"""From loose images to the distinct pieces of them that go onto pages.

A packed page must give a bilinear sampler what the loose image would. A loose image is clamped at its
edges, so a sprite is cut from the image as if its outermost pixels went on for ever, and carries a
border of one pixel, which is as far as a sample reaches.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import reduce
from hashlib import sha256
from operator import or_

import numpy as np
from msgspec import Struct

from bonesmith.base.pixels import Pixels
from bonesmith.compiler.trim import NOWHERE, Box, kept, whole
from bonesmith.formats.spine.atlas import Region
from bonesmith.formats.spine.attachments import Entry, geometry_of

# A mesh's UV times its image's size is taken as whole if it is this close, in pixels.
_ROUNDING = 1e-3


class Artwork(Struct, frozen=True):
    """An image, with zeros wherever it is transparent. Equal images have equal keys."""

    pixels: Pixels
    art: Box
    key: bytes


class Sprite(Struct):
    """`pixels` has a border of one. `inner` is the part that its regions cover, not counting the border.

    `shows` holds each of those regions, with the part of its image that it keeps. `needs_border` says
    that the border is not what clamping at a page's edge would give.
    """

    pixels: Pixels
    inner: Box
    shows: list[tuple[Region, Box]]
    needs_border: bool

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1] - 2, self.pixels.shape[0] - 2


def artwork(pixels: Pixels) -> Artwork:
    """Takes over `pixels`."""
    visible = pixels[..., 3] != 0
    pixels.view(np.uint32)[..., 0] *= visible
    rows, columns = np.flatnonzero(visible.any(axis=1)), np.flatnonzero(visible.any(axis=0))
    art = NOWHERE
    if rows.size:
        art = Box(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1)
    return Artwork(pixels, art, _key(pixels))


def _key(pixels: Pixels) -> bytes:
    return sha256(pixels.data).digest() + repr(pixels.shape).encode()


def mesh_reach(entries: Iterable[Entry], regions: Mapping[str, Region]) -> dict[str, Box]:
    """For each region that meshes show, the pixels under their UVs, which may lie off the image."""
    among = {entry.address: entry for entry in entries}
    reach: dict[str, Box] = {}
    for entry in among.values():
        owner = geometry_of(entry, among) if entry.attachment.is_mesh else None
        if owner is None or not (uvs := owner.attachment.uvs):
            continue
        us, vs = (min(uvs[::2]), max(uvs[::2])), (min(uvs[1::2]), max(uvs[1::2]))
        for name in entry.region_names():
            left, right = _span(*us, regions[name].original_width)
            top, bottom = _span(*vs, regions[name].original_height)
            reach[name] = reach.get(name, NOWHERE) | Box(left, top, right, bottom)
    return reach


def _span(low: float, high: float, size: int) -> tuple[int, int]:
    """Whole pixels. UVs further than half an image outside it are a mistake, which the gate reports."""
    low, high = (min(max(each, -0.5), 1.5) * size for each in (low, high))
    return math.floor(low + _ROUNDING), math.ceil(high - _ROUNDING)


def cut_sprites(
    images: Iterable[tuple[Region, Artwork]], reach: Mapping[str, Box], fixed: Collection[str]
) -> list[Sprite]:
    """Regions named in `fixed` keep the rectangle that they have; the rest are trimmed."""
    twins: defaultdict[bytes, list[tuple[Region, Artwork]]] = defaultdict(list)
    for region, image in images:
        twins[image.key].append((region, image))
    sprites: dict[tuple[bytes, Box], Sprite] = {}
    for group in twins.values():
        regions, image = [region for region, _ in group], group[0][1]
        for box, sharers in _boxes(regions, image, reach, fixed).items():
            window = reduce(or_, (reach.get(region.name, NOWHERE) for region in sharers), box)
            pixels = _cut(image.pixels, window.grown(1))
            left, top = box.left - window.left, box.top - window.top
            inner = Box(left, top, left + box.width, top + box.height)
            is_tight = window | (_with_fade(image) & whole(regions[0])) != window
            sprite = sprites.setdefault((_key(pixels), inner), Sprite(pixels, inner, [], False))
            sprite.shows += [(region, box) for region in sharers]
            sprite.needs_border |= is_tight
    return list(sprites.values())


def _with_fade(image: Artwork) -> Box:
    """Art fades out over the next half pixel, and a quad that ended at the art would cut that off."""
    return NOWHERE if image.art.is_empty else image.art.grown(1)


def _boxes(
    regions: list[Region], image: Artwork, reach: Mapping[str, Box], fixed: Collection[str]
) -> dict[Box, list[Region]]:
    """What each region of one image keeps. Those that are free to agree do, so that it is stored once."""
    boxes: defaultdict[Box, list[Region]] = defaultdict(list)
    for region in regions:
        if region.name in fixed:
            boxes[kept(region)].append(region)
    if free := [region for region in regions if region.name not in fixed]:
        need = reduce(or_, (reach.get(region.name, NOWHERE) for region in free), _with_fade(image))
        need &= whole(free[0])
        need = Box(0, 0, 1, 1) if need.is_empty else need
        boxes[next((box for box in boxes if box | need == box), need)] += free
    return boxes


def _cut(pixels: Pixels, box: Box) -> Pixels:
    height, width = pixels.shape[:2]
    rows = pixels.take(np.arange(box.top, box.bottom).clip(0, height - 1), axis=0)
    return rows.take(np.arange(box.left, box.right).clip(0, width - 1), axis=1)
