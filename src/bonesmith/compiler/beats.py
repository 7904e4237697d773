"""An animation that counts in beats, restated in seconds."""

from typing import Any

from msgspec import UNSET, Struct
from msgspec.structs import replace

from bonesmith.formats.spec.motion import Animation
from bonesmith.formats.spec.shorthand import Oscillator

_TIMES = frozenset(["t", "duration", "lag", "stagger", "period", "delay", "start", "end", "after"])
# Far below float32's step, and enough to make 4 beats at 90 a minute end where their last key does.
_DECIMALS = 9


def in_seconds(animation: Animation) -> Animation:
    if animation.bpm is UNSET:
        return animation
    converted: Animation = _scaled(animation, 60 / animation.bpm)
    return converted


def _scaled(node: Any, beat: float) -> Any:
    if isinstance(node, list) and node and isinstance(node[0], Struct):
        return [_scaled(item, beat) for item in node]
    if not isinstance(node, Struct):
        return node
    changes: dict[str, Any] = {}
    for name in node.__struct_fields__:
        value = getattr(node, name)
        is_in_cycles = name == "lag" and isinstance(node, Oscillator)
        if name in _TIMES and isinstance(value, int | float) and not is_in_cycles:
            changes[name] = round(value * beat, _DECIMALS)
        elif name == "curve" and isinstance(value, list):
            changes[name] = [
                each if at % 2 else round(each * beat, _DECIMALS) for at, each in enumerate(value)
            ]
        else:
            changes[name] = _scaled(value, beat)
    return replace(node, **changes)
