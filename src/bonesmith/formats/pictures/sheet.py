"""A packed sprite sheet, with the JSON that Aseprite exports beside one."""

import hashlib
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, NamedTuple

import msgspec
import numpy as np

from bonesmith import __version__
from bonesmith.base import limits
from bonesmith.base.files import shown
from bonesmith.base.findings import Place
from bonesmith.base.pixels import Pixels
from bonesmith.formats.pictures.pixels import Rect, box_of
from bonesmith.formats.pictures.png import write_png
from bonesmith.formats.pictures.reel import Reel
from bonesmith.formats.pictures.seal import sealed_json
from bonesmith.geometry.packing import Packing, pack

# Clear pixels between sprites, so that filtering one never picks up its neighbour.
PADDING = 2
_SMALLER = "lower --size or --fps, or write frames with --format png"
_BAND_PIXELS = 1 << 19


class _Sprite(NamedTuple):
    """`start` is where its pixels are in the spool file."""

    start: int
    width: int
    height: int


def write_sheet(path: Path, reel: Reel) -> None:
    """Writes the PNG at `path` and its `.json`.

    Frames are trimmed after they are drawn, by whole pixels, so putting one back at its offset gives
    the frame exactly. Equal frames share a sprite, and a blank one keeps its place as a clear pixel.
    """
    # Sprites wait on disk until all their sizes are known.
    with tempfile.TemporaryFile(dir=path.parent) as spool:
        sprites, cuts = _trimmed(reel, spool)
        packing = pack([(sprite.width, sprite.height) for sprite in sprites], PADDING)
        limits.IMAGE_SIDE.check(max(packing.width, packing.height), Place(), _SMALLER)
        limits.IMAGE_PIXELS.check(packing.width * packing.height, Place(), _SMALLER)
        write_png(path, packing.width, packing.height, _bands(sprites, packing, spool))
    places = [(packing.corners[sprite], cut) for sprite, cut in cuts]
    text = sheet_json(reel, shown(path.name), (packing.width, packing.height), places)
    path.with_suffix(".json").write_bytes(text)


def sheet_json(
    reel: Reel, image: str, size: tuple[int, int], places: Sequence[tuple[tuple[int, int], Rect]]
) -> bytes:
    """`places` has, for each frame, its corner in the `image` and the part of the frame that is there."""
    whole = Rect(0, 0, reel.width, reel.height)
    frames = {
        f"{reel.name} {index}": {
            "frame": _rect(Rect(*corner, cut.width, cut.height)),
            "rotated": False,
            "trimmed": cut != whole,
            "spriteSourceSize": _rect(cut),
            "sourceSize": {"w": reel.width, "h": reel.height},
            "duration": delay,
        }
        for index, ((corner, cut), delay) in enumerate(zip(places, reel.delays(1000), strict=True))
    }
    meta = _meta(reel, image, *size)
    return sealed_json(msgspec.json.format(msgspec.json.encode({"frames": frames, "meta": meta})))


def _trimmed(reel: Reel, spool: IO[bytes]) -> tuple[list[_Sprite], list[tuple[int, Rect]]]:
    """The distinct sprites; and for each frame, which it shows and where."""
    sprites: list[_Sprite] = []
    seen: dict[tuple[int, bytes], int] = {}
    cuts = []
    for frame in reel.frames():
        cut = box_of(frame[..., 3] > 0)
        data = frame[cut.area].tobytes()
        index = seen.setdefault((cut.width, hashlib.sha256(data).digest()), len(sprites))
        if index == len(sprites):
            limits.IMAGE_PIXELS.check((spool.tell() + len(data)) // 4, Place(), _SMALLER)
            sprites.append(_Sprite(spool.tell(), cut.width, cut.height))
            spool.write(data)
        cuts.append((index, cut))
    return sprites, cuts


def _bands(sprites: list[_Sprite], packing: Packing, spool: IO[bytes]) -> Iterator[Pixels]:
    """The page, a few rows at a time."""
    rows = max(1, _BAND_PIXELS // packing.width)
    crossing = defaultdict(list)
    for sprite, (x, y) in zip(sprites, packing.corners, strict=True):
        for top in range(y - y % rows, y + sprite.height, rows):
            crossing[top].append((sprite, x, y))
    for top in range(0, packing.height, rows):
        band = np.zeros((min(rows, packing.height - top), packing.width, 4), np.uint8)
        for sprite, x, y in crossing.pop(top, []):
            first, stop = max(top, y), min(top + rows, y + sprite.height)
            spool.seek(sprite.start + 4 * sprite.width * (first - y))
            part = np.frombuffer(spool.read(4 * sprite.width * (stop - first)), np.uint8)
            band[first - top : stop - top, x : x + sprite.width] = part.reshape(-1, sprite.width, 4)
        yield band


def _meta(reel: Reel, image: str, width: int, height: int) -> dict[str, object]:
    tag = {"name": reel.name, "from": 0, "to": reel.count - 1, "direction": "forward", "color": "#000000ff"}
    origin = {
        "frame": 0,
        "bounds": _rect(Rect(0, 0, reel.width, reel.height)),
        "pivot": {"x": round(reel.origin[0]), "y": round(reel.origin[1])},
    }
    return {
        "app": "bonesmith",
        "version": __version__,
        "image": image,
        "format": "RGBA8888",
        "size": {"w": width, "h": height},
        "scale": "1",
        "frameTags": [tag if reel.loop else tag | {"repeat": "1"}],
        "layers": [{"name": "Layer 1", "opacity": 255, "blendMode": "normal"}],
        "slices": [{"name": "origin", "color": "#0000ffff", "keys": [origin]}],
    }


def _rect(rect: Rect) -> dict[str, int]:
    return dict(zip("xywh", rect, strict=True))
