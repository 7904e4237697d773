"""Writes `rig-pose-sequence/1`.

Beyond that format's own fields: `loop`; in a person, `extra_joints` for those that body-18 lacks; and in a
joint, `z`, its depth in pixels. A joint that was filled in is `occluded`, with a score of 0.
"""

import math
from typing import Any

import msgspec
import numpy as np

from bonesmith.formats.pictures.seal import sealed_json
from bonesmith.formats.poses.clip import JOINTS, Clip

SEQUENCE_SPEC = "rig-pose-sequence/1"
_EXTRA = {name for name in JOINTS if name.endswith(("head_top", "hand", "heel", "toe"))}


def encode_sequence(clip: Clip) -> bytes:
    """One frame to a line, with every digit kept."""
    head: dict[str, Any] = {
        "spec": SEQUENCE_SPEC,
        "space": {"units": "picture-px", "origin": "top-left", "y": "down"},
        "width": clip.size[0] if clip.size else None,
        "height": clip.size[1] if clip.size else None,
        "source": clip.source,
        "travel": "in-place" if clip.in_place else None,
        "loop": True if clip.loop else None,
        "cleaned": clip.cleaned,
    }
    fields = [
        b'  "%s": %s' % (key.encode(), _json(value)) for key, value in head.items() if value is not None
    ]
    depths = np.full(clip.scores.shape, np.nan) if clip.depths is None else clip.depths
    rows = np.dstack([clip.points, clip.scores, depths])
    frames = [
        b"    " + _json({"t": time, "people": _people(row.tolist())})
        for time, row in zip(clip.times.tolist(), rows, strict=True)
    ]
    return sealed_json(b'{\n%s,\n  "frames": [\n%s\n  ]\n}' % (b",\n".join(fields), b",\n".join(frames)))


def _people(row: list[list[float]]) -> list[dict[str, Any]]:
    person: dict[str, Any] = {"id": "person", "joints": {}}
    for name, (x, y, score, depth) in zip(JOINTS, row, strict=True):
        if math.isfinite(x + y):
            joint = {"state": "observed" if score > 0 else "occluded", "at": [x, y], "score": score}
            if math.isfinite(depth):
                joint["z"] = depth
            person.setdefault("extra_joints" if name in _EXTRA else "joints", {})[name] = joint
    return [person] if person["joints"] or "extra_joints" in person else []


def _json(value: Any) -> bytes:
    return msgspec.json.encode(value, enc_hook=lambda number: number.tolist())
