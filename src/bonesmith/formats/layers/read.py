"""Finding what kind of layered art a path holds, and reading it."""

import os
import re
from pathlib import Path

from msgspec.structs import replace

from bonesmith.base import limits
from bonesmith.base.files import entry_names, missing, native, shown
from bonesmith.base.findings import Place, Refused
from bonesmith.base.images import IMAGE_SUFFIXES, image_info
from bonesmith.base.jsonfile import read_json
from bonesmith.base.names import listed
from bonesmith.base.pixels import read_pixels
from bonesmith.formats.layers.codes import LAYERS_UNREADABLE
from bonesmith.formats.layers.flat import figure_in
from bonesmith.formats.layers.layer import Fate, Layer, Stack
from bonesmith.formats.layers.listing import entries_of, read_listing
from bonesmith.formats.layers.psd import read_psd

_PSDS = (".psd", ".psb")
_USUAL_LISTS = ("layers.json", "info.json")
_MASK = "mask.png"
# Pictures that lie beside the layers and are none.
_OTHERS = re.compile(
    r"(.*_depth|painting|preview|composite|merged|reconstruction|src_img|src_head)\.\w+", re.IGNORECASE
)


def read_stack(source: Path) -> Stack:
    """`source` is a PSD, a list of layers, one picture, or a folder that holds any of those or loose
    layers.
    """
    if not os.path.exists(source):  # noqa: PTH110 (Path's raises on a long name)
        raise missing(source)
    if source.is_dir():
        return _read_folder(source)
    if source.suffix.lower() == ".json":
        file = read_json(source)
        if not entries_of(file):
            raise _unreadable(
                source,
                "this file lists no layers",
                'list them under "layers", each with "file", "left" and "top"',
            )
        return read_listing(file, source.parent)
    if source.suffix.lower() in IMAGE_SUFFIXES:
        return _read_flat(source)
    stack = read_psd(source)
    return replace(stack, is_generated=source.with_name(f"{source.name}.json").exists())


def _read_folder(folder: Path) -> Stack:
    files = [folder / native(name) for name in entry_names(folder) if not name.startswith(".")]
    psds = [each for each in files if each.suffix.lower() in _PSDS and not _OTHERS.fullmatch(each.name)]
    images = [each for each in files if each.suffix.lower() in IMAGE_SUFFIXES]
    lists = sorted(
        (each for each in files if _is_listing(each)), key=lambda each: each.name not in _USUAL_LISTS
    )
    if lists:
        return read_stack(lists[0])
    if (folder / "optimized").is_dir():
        return _read_folder(folder / "optimized")
    if len(psds) > 1:
        raise _unreadable(
            folder,
            f"this folder holds several PSDs: {listed([shown(each.name) for each in psds])}",
            "name one",
        )
    if psds:
        return read_stack(psds[0])
    kept = [each for each in images if not _OTHERS.fullmatch(each.name) and each.name != _MASK] or images
    if len(kept) == 1:
        return _read_flat(kept[0])
    if not kept:
        raise _unreadable(
            folder,
            "this folder holds no PSD, no list of layers and no images",
            "give the folder that holds the art",
        )
    stack = _read_loose(folder, kept)
    stack.fates += [
        Fate(shown(each.stem), "dropped", why="its name says that it is no layer")
        for each in images
        if each not in kept
    ]
    return stack


def _is_listing(path: Path) -> bool:
    if path.suffix.lower() != ".json" or path.name.lower().endswith(".psd.json"):
        return False
    try:
        return bool(entries_of(read_json(path)))
    except Refused:
        if path.name in _USUAL_LISTS:
            raise
        return False


def _read_loose(folder: Path, paths: list[Path]) -> Stack:
    sizes = {(info.width, info.height) for info in map(image_info, paths)}
    if len(sizes) > 1:
        fix = (
            'export each layer at the size of the canvas, or add a layers.json: {"layers": '
            '[{"file", "left", "top"}]}'
        )
        raise _unreadable(folder, "these images differ in size, and nothing says where each goes", fix)
    width, height = sizes.pop()
    limits.LAYER_PIXELS.check(width * height * len(paths) / 4, Place(shown(folder)), "scale the art down")
    numbers = [re.search(r"\d+", each.stem) for each in paths]
    is_ordered = all(numbers) and len({int(each[0]) for each in numbers if each}) == len(paths)
    if is_ordered:
        paths = [
            path for _, path in sorted(zip((int(each[0]) for each in numbers if each), paths, strict=True))
        ]
    layers = [Layer(shown(each.stem), read_pixels(each)).trimmed() for each in paths]
    return Stack(width, height, layers, is_ordered=is_ordered)


def _read_flat(path: Path) -> Stack:
    picture = read_pixels(path)
    mask = path.with_name(_MASK)
    cover = read_pixels(mask) if mask.is_file() and mask != path else None
    if cover is not None and cover.shape == picture.shape:
        figure = (cover[..., 0] > 127) & (cover[..., 3] > 127)
    else:
        figure = figure_in(picture)
    return Stack(picture.shape[1], picture.shape[0], [Layer(shown(path.stem), picture).only(figure)])


def _unreadable(path: Path, message: str, fix: str) -> Refused:
    return Refused(LAYERS_UNREADABLE.fail(message, Place(shown(path)), fix=fix))
