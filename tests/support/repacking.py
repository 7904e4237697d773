"""Packing the images of an editor's atlas again, to compare the two."""

from itertools import combinations

from bonesmith.base.pixels import read_pixels
from bonesmith.formats.pictures.png import encode_png
from bonesmith.formats.spine.atlas import parse_atlas
from bonesmith.formats.spine.unpack import straight, upright, window
from support.specs import gallery


def read_atlas(path):
    return parse_atlas(path.read_text(encoding="utf-8"), str(path))


def rectangle(region):
    return region.x, region.y, region.x + region.packed_size[0], region.y + region.packed_size[1]


def used_area(atlas):
    """Of all its pages, each cropped to its regions."""
    area = 0
    for page in {region.page for region in atlas.regions}:
        boxes = [rectangle(region) for region in atlas.regions if region.page == page]
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        area += (max(rights) - min(lefts)) * (max(bottoms) - min(tops))
    return area


def is_polygon_packed(atlas):
    boxes = {(region.page, *rectangle(region)) for region in atlas.regions}
    return any(
        a[0] == b[0] and a[1] < b[3] and b[1] < a[3] and a[2] < b[4] and b[2] < a[4]
        for a, b in combinations(boxes, 2)
    )


def unpacked(path, folder, *, as_trimmed):
    """A project that shows every image of an atlas: trimmed as it was, or left for the packer to trim."""
    atlas = read_atlas(path)
    pages = [read_pixels(path.parent / page.name) for page in atlas.pages]
    project = gallery(folder, [str(index) for index in range(len(atlas.regions))])
    (folder / "images").mkdir(parents=True)
    for index, region in enumerate(atlas.regions):
        pixels = upright(pages[region.page], region)
        pixels = straight(pixels) if atlas.pages[region.page].pma else pixels
        (folder / f"images/{index}.png").write_bytes(encode_png(pixels))
    if as_trimmed:
        project.rig["trim"] = {str(index): window(region) for index, region in enumerate(atlas.regions)}
    return project
