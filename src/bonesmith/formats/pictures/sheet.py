"""A packed sprite sheet, with the JSON that Aseprite exports beside one."""

import hashlib
from pathlib import Path

import msgspec
import numpy as np

from bonesmith import __version__
from bonesmith.base import limits
from bonesmith.base.files import shown
from bonesmith.base.findings import Place
from bonesmith.base.pixels import Pixels
from bonesmith.formats.pictures.pixels import Rect, box_of
from bonesmith.formats.pictures.png import encode_png
from bonesmith.formats.pictures.reel import Reel
from bonesmith.formats.pictures.seal import sealed_json
from bonesmith.geometry.packing import pack

# Clear pixels between sprites, so that filtering one never picks up its neighbour.
PADDING = 2
_SMALLER = "lower --size or --fps, or write frames with --format png"


def write_sheet(path: Path, reel: Reel) -> None:
    """Writes the PNG at `path` and its `.json`.

    Frames are trimmed after they are drawn, by whole pixels, so putting one back at its offset gives
    the frame exactly. Equal frames share a sprite, and a blank one keeps its place as a clear pixel.
    """
    sprites, cuts = _trimmed(reel)
    packing = pack([(sprite.shape[1], sprite.shape[0]) for sprite in sprites], PADDING)
    limits.IMAGE_SIDE.check(max(packing.width, packing.height), Place(), _SMALLER)
    limits.IMAGE_PIXELS.check(packing.width * packing.height, Place(), _SMALLER)
    page = np.zeros((packing.height, packing.width, 4), np.uint8)
    for x, y in reversed(packing.corners):
        sprite = sprites.pop()
        page[y : y + sprite.shape[0], x : x + sprite.shape[1]] = sprite
    path.write_bytes(encode_png(page))
    whole = Rect(0, 0, reel.width, reel.height)
    frames = {
        f"{reel.name} {index}": {
            "frame": _rect(Rect(*packing.corners[sprite], cut.width, cut.height)),
            "rotated": False,
            "trimmed": cut != whole,
            "spriteSourceSize": _rect(cut),
            "sourceSize": {"w": reel.width, "h": reel.height},
            "duration": delay,
        }
        for index, ((sprite, cut), delay) in enumerate(zip(cuts, reel.delays(1000), strict=True))
    }
    meta = _meta(reel, shown(path.name), packing.width, packing.height)
    text = msgspec.json.format(msgspec.json.encode({"frames": frames, "meta": meta}))
    path.with_suffix(".json").write_bytes(sealed_json(text))


def _trimmed(reel: Reel) -> tuple[list[Pixels], list[tuple[int, Rect]]]:
    """The distinct sprites; and for each frame, which it shows and where."""
    sprites: list[Pixels] = []
    seen: dict[tuple[int, bytes], int] = {}
    cuts = []
    area = 0
    for frame in reel.frames():
        cut = box_of(frame[..., 3] > 0)
        sprite = frame[cut.area].copy()
        index = seen.setdefault((cut.width, hashlib.sha256(sprite.data).digest()), len(sprites))
        if index == len(sprites):
            area += cut.width * cut.height
            limits.IMAGE_PIXELS.check(area, Place(), _SMALLER)
            sprites.append(sprite)
        cuts.append((index, cut))
    return sprites, cuts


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
