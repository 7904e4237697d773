"""Spine 3.8 to 4.0: curves become absolute, rotation keys literal, and mixes one for each axis."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from bonesmith.formats.spine import document as spine
from bonesmith.formats.spine.timelines import float32
from bonesmith.formats.spine.upgrade.conversion import (
    Conversion,
    Json,
    children,
    is_number,
    members,
    number,
    objects,
)

Channels = Callable[[Json], Sequence[float]]
"""A key's value on each channel that a curve eases."""

_PATH_MIXES = {"rotateMix": ("mixRotate",), "translateMix": ("mixX", "mixY")}
_TRANSFORM_MIXES = _PATH_MIXES | {"scaleMix": ("mixScaleX", "mixScaleY"), "shearMix": ("mixShearY",)}
_MIXES = {"path": _PATH_MIXES, "transform": _TRANSFORM_MIXES}
_MODES: dict[str, dict[str, tuple[str, ...]]] = {
    "bones": {"transform": spine.INHERIT_MODES},
    "slots": {"blend": spine.BLEND_MODES},
    "path": {
        "positionMode": spine.POSITION_MODES,
        "spacingMode": spine.SPACING_MODES,
        "rotateMode": spine.ROTATE_MODES,
    },
}
_DECIMALS = 7  # Finer than float32 resolves near 1, and short of the noise of our own arithmetic.


def to_4_0(conversion: Conversion) -> None:
    data = conversion.data
    if isinstance(skins := data.get("skins"), dict):
        data["skins"] = [{"name": name, "attachments": slots} for name, slots in skins.items()]
    _spell_modes(data)
    for kind in _MIXES:
        for constraint in objects(data.get(kind)):
            _split_mixes(conversion, constraint, kind)
    for constraint in objects(data.get("ik")):
        # Only a single bone could scale uniformly.
        if isinstance(bones := constraint.get("bones"), list) and len(bones) == 2:
            conversion.take_flag(constraint, "uniform")
    for animation in conversion.animations:
        for old, new in (("paths", "path"), ("draworder", "drawOrder")):
            if new in animation:
                conversion.ignore(animation, old)
            conversion.rename(animation, old, new)
        _slot_timelines(conversion, animation)
        _bone_timelines(conversion, animation)
        _constraint_timelines(conversion, animation)
        for skin in children(animation.get("deform")):
            for slot in children(skin):
                for keys in slot.values():
                    _ease(conversion, keys, None)


def _spell_modes(data: Json) -> None:
    """3.8 reads a mode in any case."""
    for group, fields in _MODES.items():
        for field, modes in fields.items():
            spelt = {mode.lower(): mode for mode in modes}
            for holder in objects(data.get(group)):
                if isinstance(mode := holder.get(field), str):
                    holder[field] = spelt.get(mode.lower(), mode)


def _split_mixes(conversion: Conversion, holder: Json, kind: str) -> None:
    for old, new in _MIXES[kind].items():
        conversion.ignore(holder, *new)
        # The second axis follows the first unless it is stated.
        conversion.rename(holder, old, new[0])


def _slot_timelines(conversion: Conversion, animation: Json) -> None:
    for slot in children(animation.get("slots")):
        _ease(conversion, slot.get("color"), lambda key: _colour(key.setdefault("color", "ffffffff")))
        _ease(
            conversion,
            slot.get("twoColor"),
            lambda key: _colour(key.get("light")) + _colour(key.get("dark"))[:3],
        )
        conversion.rename(slot, "color", "rgba")
        conversion.rename(slot, "twoColor", "rgba2")


def _colour(text: Any) -> tuple[float, ...]:
    try:
        return spine.colour(text if isinstance(text, str) else None)
    except ValueError:
        return spine.colour(None)


def _bone_timelines(conversion: Conversion, animation: Json) -> None:
    for bone in children(animation.get("bones")):
        for key in objects(bone.get("rotate")):
            conversion.ignore(key, "value")
            conversion.rename(key, "angle", "value")
        _turn_the_short_way(objects(bone.get("rotate")))
        _ease(conversion, bone.get("rotate"), _fields(value=0))
        _ease(conversion, bone.get("translate"), _fields(x=0, y=0))
        _ease(conversion, bone.get("scale"), _fields(x=1, y=1))
        _ease(conversion, bone.get("shear"), _fields(x=0, y=0))


def _turn_the_short_way(keys: list[Json]) -> None:
    """3.8 turns by -180 up to 180 degrees to each key; later versions turn by what the keys say."""
    angles = [0.0, *(number(key, "value", 0) for key in keys)]
    turns = 0
    for key, (start, end) in zip(keys, pairwise(angles), strict=True):
        # At half a turn, the rounding of the stored angles picks the side.
        turns -= math.floor((float32(end) - float32(start)) / 360 + 0.5)
        if turns and is_number(key.get("value", 0)):
            key["value"] = round(end + 360 * turns, _DECIMALS)


def _constraint_timelines(conversion: Conversion, animation: Json) -> None:
    for keys in members(animation.get("ik")).values():
        _ease(conversion, keys, _fields(mix=1, softness=0))
    for keys in members(animation.get("transform")).values():
        _mix_timeline(conversion, keys, "transform")
    for path in children(animation.get("path")):
        _mix_timeline(conversion, path.get("mix"), "path")
        for name in ("position", "spacing"):
            for key in objects(path.get(name)):
                conversion.ignore(key, "value")
                conversion.rename(key, name, "value")
            _ease(conversion, path.get(name), _fields(value=0))


def _mix_timeline(conversion: Conversion, keys: Any, kind: str) -> None:
    mixes = _MIXES[kind]
    _ease(conversion, keys, lambda key: [number(key, old, 1) for old, new in mixes.items() for _ in new])
    for key in objects(keys):
        _split_mixes(conversion, key, kind)


def _fields(**defaults: float) -> Channels:
    return lambda key: [number(key, field, default) for field, default in defaults.items()]


def _ease(conversion: Conversion, timeline: Any, channels: Channels | None) -> None:
    """Turns each key's one curve in the unit square into a curve for each channel, in time and value.

    Without `channels`, the eased value is the share of the way to the next key.
    """
    keys = objects(timeline)
    values = [channels(key) for key in keys] if channels else []
    for index, key in enumerate(keys):
        handles = _take_handles(conversion, key)
        if handles is None or index + 1 == len(keys):
            continue
        x1, y1, x2, y2 = handles
        start, end = number(key, "time", 0), number(keys[index + 1], "time", 0)
        spans = zip(values[index], values[index + 1], strict=True) if channels else [(0.0, 1.0)]
        key["curve"] = [
            round(low + share * (high - low), _DECIMALS)
            for first, last in spans
            for low, high, share in ((start, end, x1), (first, last, y1), (start, end, x2), (first, last, y2))
        ]


def _take_handles(conversion: Conversion, key: Json) -> list[float] | None:
    """Removes a key's Bezier curve and returns x1, y1, x2, y2. None if it is linear or stepped."""
    rest = [conversion.take_number(key, *each) for each in (("c2", 0), ("c3", 1), ("c4", 1))]
    if key.get("curve") == "stepped":
        return None
    curve = key.pop("curve", "linear")
    if is_number(curve):
        return [curve, *rest]
    # The first 3.8 editors still wrote an array.
    if isinstance(curve, list) and len(curve) == 4 and all(map(is_number, curve)):
        return curve
    if curve != "linear":
        conversion.misfit(key, "curve", curve, '"stepped" or a number, with "c2", "c3" and "c4"')
    return None
