"""Layers that a JSON file lists and places: See-through's two forms, COA Tools', and others like them."""

import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Final

from msgspec.structs import replace

from bonesmith.base import limits
from bonesmith.base.files import locate
from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.base.images import image_info
from bonesmith.base.jsonfile import JsonFile
from bonesmith.base.pixels import read_pixels
from bonesmith.base.tags import refuse_newer
from bonesmith.formats.layers.codes import LAYERS_UNREADABLE
from bonesmith.formats.layers.layer import Layer, Stack

LAYERS_SPEC: Final = "bonesmith-layers/1"
_LISTS = ("layers", "parts", "nodes", "sprites")
_FILES = ("filename", "file", "resource_path", "image", "path", "src")


def entries_of(file: JsonFile) -> list[tuple[str, dict[str, Any], Place]]:
    """Each layer's name, fields and place. Empty if the file lists none."""
    key = next((each for each in _LISTS if isinstance(file.data, dict) and file.data.get(each)), None)
    return list(
        _entries(file.data, file.root)
        if key is None and isinstance(file.data, list)
        else _entries(key and file.data[key], file.root / (key or ""))
    )


def _entries(holder: Any, at: Place) -> Iterator[tuple[str, dict[str, Any], Place]]:
    items = (
        holder.items() if isinstance(holder, dict) else enumerate(holder) if isinstance(holder, list) else ()
    )
    for key, entry in items:
        if isinstance(entry, dict):
            name = next(
                (
                    each
                    for each in (entry.get("name"), entry.get("tag"), key, *map(entry.get, _FILES))
                    if isinstance(each, str)
                ),
                None,
            )
            if name is not None and entry.get("type") != "BONE":
                yield name, entry, at / key
            yield from _entries(entry.get("children"), at / key / "children")


def read_listing(file: JsonFile, folder: Path) -> Stack:
    """Raises `Refused` with every layer whose image or place is at fault."""
    refuse_newer(file, LAYERS_SPEC)
    faults: list[Finding] = []
    found: list[tuple[float, Layer]] = []
    _check_area(file, folder)
    for name, entry, at in entries_of(file):
        try:
            layer = _layer(name, entry, at, folder)
        except Refused as refusal:
            faults += refusal.findings
            continue
        found.append((-_number(entry.get("depth_median")) + _number(entry.get("z")), layer))
    if faults:
        raise Refused(*file.with_lines(faults))
    layers = [layer for _, layer in sorted(found, key=lambda pair: pair[0])]
    width, height = _size(file.data) or (max(1, *(each.window[side] for each in layers)) for side in (2, 3))
    limits.IMAGE_PIXELS.check(width * height, file.root, "check the size and the layers' places")
    is_generated = any("depth_median" in entry for _, entry, _ in entries_of(file))
    return Stack(width, height, [each.trimmed() for each in layers], is_generated=is_generated)


def _check_area(file: JsonFile, folder: Path) -> None:
    """From the images' headers, before any is decoded."""
    area = 0
    for name, entry, at in entries_of(file):
        with suppress(Refused):  # Reading the layer reports it.
            info = image_info(_image_of(name, entry, at, folder))
            area += info.width * info.height
        limits.LAYER_PIXELS.check(area, at, "scale the art down")


def _image_of(name: str, entry: dict[str, Any], at: Place, folder: Path) -> Path:
    stated = [entry[key] for key in _FILES if isinstance(entry.get(key), str)]
    guesses = [*stated, *(f"parts/{each}" for each in stated), f"{name}.png", f"parts/{name}.png", name]
    path = next((each for guess in guesses if (each := locate(folder, guess)) and each.is_file()), None)
    if path is None:
        message = f'the image of layer "{name}" is missing'
        raise Refused(
            LAYERS_UNREADABLE.fail(
                message, at, found=guesses[0], fix=f"put it at {guesses[0]}, beside this file"
            )
        )
    return path


def _layer(name: str, entry: dict[str, Any], at: Place, folder: Path) -> Layer:
    path = _image_of(name, entry, at, folder)
    corner = (
        entry.get("xyxy")
        or entry.get("position")
        or [entry.get("left", entry.get("x", 0)), entry.get("top", entry.get("y", 0))]
    )
    if not (
        isinstance(corner, list)
        and len(corner) >= 2
        and all(abs(_number(each, math.inf)) <= limits.IMAGE_SIDE.most for each in corner)
    ):
        message = f'layer "{name}" has no place that can be read'
        raise Refused(LAYERS_UNREADABLE.fail(message, at, fix='give "left" and "top" in pixels'))
    layer = Layer(
        name.removesuffix(".png"),
        read_pixels(path),
        round(corner[0]),
        round(corner[1]),
        hidden=entry.get("visible") is False,
    )
    if 0 <= (opacity := _number(entry.get("opacity"), 1)) < 1:
        layer.pixels[..., 3] = (layer.pixels[..., 3] * opacity).round()
    # Some exporters keep the whole canvas in each image, and state the box of its art.
    box = entry.get("xyxy") or [entry.get(key) for key in ("left", "top", "right", "bottom")]
    if len(box) == 4 and all(_number(each, -1) >= 0 for each in box) and any(box[:2]):
        rows, columns = layer.pixels.shape[:2]
        if columns >= box[2] and rows >= box[3]:
            return replace(layer, left=0, top=0)
    return layer


def _size(data: Any) -> tuple[int, int] | None:
    if not isinstance(data, dict):
        return None
    frame = data.get("frame_size")
    for pair in (
        [data.get("width"), data.get("height")],
        data.get("size"),
        frame[::-1] if isinstance(frame, list) else None,
    ):
        if isinstance(pair, list) and len(pair) == 2 and all(_number(each) >= 1 for each in pair):
            return int(pair[0]), int(pair[1])
    return None


def _number(value: Any, otherwise: float = 0.0) -> float:
    is_number = isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e9
    return float(value) if is_number else otherwise
