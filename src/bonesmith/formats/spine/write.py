"""The bytes of a skeleton and of an atlas."""

import re
from collections.abc import Sequence
from typing import Any

import msgspec

from bonesmith.formats.spine.atlas import Page, Region

_INDENT = b"  "
_POINT_ZERO = re.compile(rb"\.0(?![0-9])")
_NEGATIVE_ZERO = re.compile(rb"-0(?![.0-9])")


def encode_skeleton(skeleton: dict[str, Any]) -> bytes:
    """JSON for people and for diffs: each bone, slot, region and key has one line."""
    return _with_plain_numbers(_block(skeleton, b"\n")) + b"\n"


def _block(value: Any, newline: bytes) -> bytes:
    if _is_one_line(value):
        return msgspec.json.format(msgspec.json.encode(value), indent=0)
    inner = newline + _INDENT
    if isinstance(value, dict):
        members = [msgspec.json.encode(key) + b": " + _block(item, inner) for key, item in value.items()]
        return b"{" + inner + (b"," + inner).join(members) + newline + b"}"
    return b"[" + inner + (b"," + inner).join([_block(item, inner) for item in value]) + newline + b"]"


def _is_one_line(value: Any) -> bool:
    if isinstance(value, list):
        return not value or not isinstance(value[0], dict)
    if not isinstance(value, dict) or isinstance(value.get("time"), (int, float)):
        return True
    return "vertices" not in value and all(
        not isinstance(item, dict) and _is_one_line(item) for item in value.values()
    )


def _with_plain_numbers(text: bytes) -> bytes:
    """No `.0`, and no negative zero. Editing the text is ten times as fast as walking the values.

    JSON holds no raw control bytes, so 0 to 2 can stand for strings and their escapes meanwhile.
    """
    pieces = text.replace(b"\\\\", b"\1").replace(b'\\"', b"\2").split(b'"')
    outside = _NEGATIVE_ZERO.sub(b"0", _POINT_ZERO.sub(b"", b"\0".join(pieces[::2])))
    pieces[::2] = outside.split(b"\0")
    return b'"'.join(pieces).replace(b"\2", b'\\"').replace(b"\1", b"\\\\")


def atlas_fault(name: str) -> str | None:
    """What keeps a region's name or a page's path out of an atlas, whose text has no escapes."""
    if ":" in name:
        return "a colon"
    if any(letter < " " for letter in name):
        return "a line break or another control character"
    if name != name.strip().strip("\ufeff"):
        return "a space at its start or end"
    return None


def encode_atlas(pages: Sequence[Page], regions: Sequence[Region]) -> bytes:
    """No name may have an `atlas_fault`."""
    blocks = [
        [
            page.name,
            f"size: {page.width}, {page.height}",
            "filter: Linear, Linear",
            f"pma: {str(page.pma).lower()}",
        ]
        for page in pages
    ]
    for region in regions:
        blocks[region.page] += [
            region.name,
            f"bounds: {region.x}, {region.y}, {region.width}, {region.height}",
            f"offsets: {region.offset_x}, {region.offset_y}, "
            f"{region.original_width}, {region.original_height}",
            f"rotate: {region.degrees}",
        ]
    return "\n".join("\n".join(block) + "\n" for block in blocks).encode()
