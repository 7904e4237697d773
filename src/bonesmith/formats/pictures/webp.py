"""Lossless WebP, written a frame at a time. Pillow encodes each; its own writer would hold them all."""

import io
from pathlib import Path

from PIL import Image

from bonesmith.base.pixels import Pixels
from bonesmith.formats.pictures import seal
from bonesmith.formats.pictures.pixels import Rect, changed_box, with_previous
from bonesmith.formats.pictures.reel import Reel, in_order

_ANIMATED, _HAS_ALPHA = 0x02, 0x10
_REPLACE_AND_KEEP = b"\x02"
_RIFF_HEADER = 12


def write_webp(path: Path, reel: Reel) -> None:
    red, green, blue, alpha = reel.background
    flags = _ANIMATED | (_HAS_ALPHA if alpha < 255 else 0)
    plays = 0 if reel.loop else 1
    with path.open("wb") as file:
        file.write(b"RIFF\0\0\0\0WEBP")
        file.write(_chunk(b"VP8X", flags.to_bytes(4, "little") + _triples(reel.width - 1, reel.height - 1)))
        file.write(_chunk(b"ANIM", bytes([blue, green, red, alpha]) + plays.to_bytes(2, "little")))
        patches = in_order(_patch, with_previous(reel.frames()), reel.threads)
        for (box, data), delay in zip(patches, reel.delays(1000), strict=True):
            head = _triples(box.x // 2, box.y // 2, box.width - 1, box.height - 1, delay)
            file.write(_chunk(b"ANMF", head + _REPLACE_AND_KEEP + data))
        file.write(b"SEAL" + seal.LENGTH.to_bytes(4, "little"))
        size = file.tell() + seal.LENGTH - 8
        if size >= 1 << 32:
            raise OSError("a WebP file cannot be over 4 GB")
        file.seek(4)
        file.write(size.to_bytes(4, "little"))
    seal.append_seal(path)


def _patch(pair: tuple[Pixels | None, Pixels]) -> tuple[Rect, bytes]:
    """The rectangle that changed, grown to the even corner that the format needs, and its VP8L chunk."""
    x, y, width, height = changed_box(*pair)
    box = Rect(x - x % 2, y - y % 2, width + x % 2, height + y % 2)
    still = io.BytesIO()
    Image.fromarray(pair[1][box.area]).save(still, "WEBP", lossless=True, method=1, quality=25)
    return box, still.getvalue()[_RIFF_HEADER:]


def _triples(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)


def _chunk(kind: bytes, body: bytes) -> bytes:
    return kind + len(body).to_bytes(4, "little") + body + bytes(len(body) % 2)
