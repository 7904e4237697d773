"""A figure's joints in a picture: `spine-parts-keypoints/1`, and the named points that other tools write.

Points are pixels, y down. A joint's name is body-18's, such as `r_knee`; a further limb has a number,
`r_elbow2`.
"""

import math
import re
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from bonesmith.base.files import read_text, shown
from bonesmith.base.findings import Place, Refused
from bonesmith.base.jsonfile import read_json
from bonesmith.base.tags import refuse_newer
from bonesmith.formats.layers.codes import KEYPOINTS_UNFIT
from bonesmith.formats.roles import words_in

KEYPOINTS_SPEC = "spine-parts-keypoints/1"
Point = tuple[float, float]

# A point that is named for a bone is where that bone starts. The first that fits stands.
_JOINTS = (
    ("elbow", "elbow|forearm|lower arm|fore arm"),
    ("knee", "knee|shin|calf|lower leg"),
    ("wrist", "wrist|hand"),
    ("ankle", "ankle|foot"),
    ("shoulder", "shoulder|arm|upperarm"),
    ("hip", "hip|thigh|leg"),
    ("eye", "eye"),
    ("ear", "ear"),
)
_SIDES = {"r": "r", "right": "r", "l": "l", "left": "l"}


class Keypoints(Struct, frozen=True):
    """`size` is the picture's, if stated. `has_true_sides` is false if left and right are only hints."""

    joints: dict[str, Point]
    size: tuple[int, int] | None = None
    has_true_sides: bool = True


def read_keypoints(path: Path) -> Keypoints:
    """Raises `Refused` unless it names some joint."""
    if path.suffix.lower() in (".yaml", ".yml"):
        data = _read_yaml(path)
    else:
        file = read_json(path)
        refuse_newer(file, KEYPOINTS_SPEC)
        data = file.data
    data = data if isinstance(data, dict) else {}
    people = data.get("people")
    is_ours = isinstance(people, list) and bool(people) and isinstance(people[0], dict)
    stated = people[0].get("joints") if is_ours and people else data.get("joints", data.get("skeleton", data))
    if isinstance(stated, list):
        stated = {
            each.get("name"): each
            for each in stated
            if isinstance(each, dict) and isinstance(each.get("name"), str)
        }
    points = {
        str(name): at
        for name, each in (stated if isinstance(stated, dict) else {}).items()
        if (at := _point(each))
    }
    joints = {joint: at for name, at in points.items() if (joint := joint_named(name))}
    if "skeleton" in data and "torso" in points:
        # AnimatedDrawings calls the middle of the face "neck", and the base of the neck "torso".
        joints |= {"nose": joints.get("neck", points["torso"]), "neck": points["torso"]}
    elif head := next((at for name, at in points.items() if name.lower() == "head"), None):
        joints.setdefault("neck", head)
    if not joints:
        message = "this file names no joint, such as neck, r_shoulder or l_knee"
        fix = 'write {"joints": {"neck": [x, y], "r_shoulder": [x, y], ...}}, in pixels of the picture'
        raise Refused(KEYPOINTS_UNFIT.fail(message, Place(shown(path)), fix=fix))
    size = _point(data.get("size") or [data.get("width"), data.get("height")])
    return Keypoints(joints, (round(size[0]), round(size[1])) if size else None, is_ours)


def joint_named(name: str) -> str | None:
    words = words_in(name)
    side = next((_SIDES[word] for word in _SIDES if word in words), None)
    if side is None:
        return next((each for each in ("neck", "nose") if words == {each}), None)
    number = re.search(r"[2-9]$", name)
    for joint, spellings in _JOINTS:
        if any(set(each.split()) <= words for each in spellings.split("|")):
            return f"{side}_{joint}{number[0] if number else ''}"
    return None


def encode_keypoints(joints: dict[str, Point], size: tuple[int, int], source: str) -> bytes:
    head = {"spec": KEYPOINTS_SPEC, "space": {"units": "painting-px", "origin": "top-left", "y": "down"}}
    text = msgspec.json.format(
        msgspec.json.encode(head | {"width": size[0], "height": size[1], "source": source}), indent=0
    )
    rows = [
        f'    "{name}": {{"state": "observed", "at": [{round(x, 2):g}, {round(y, 2):g}]}}'
        for name, (x, y) in joints.items()
    ]
    return (
        text[:-1]
        + b',\n  "people": [{"id": "figure", "joints": {\n'
        + ",\n".join(rows).encode()
        + b"\n  }}]}\n"
    )


def _point(value: Any) -> Point | None:
    if isinstance(value, dict):
        value = (
            None
            if value.get("state") == "missing"
            else value.get("at") or value.get("loc") or [value.get("x"), value.get("y")]
        )
    if (
        isinstance(value, list)
        and len(value) >= 2
        and all(isinstance(each, int | float) and abs(each) < 1e6 for each in value[:2])
    ):
        return (float(value[0]), float(value[1])) if math.isfinite(value[0] + value[1]) else None
    return None


def _read_yaml(path: Path) -> Any:
    import yaml

    try:
        return yaml.safe_load(read_text(path))
    except (yaml.YAMLError, RecursionError, ValueError):
        raise Refused(
            KEYPOINTS_UNFIT.fail("this is not valid YAML", Place(shown(path)), fix="save it again")
        ) from None
