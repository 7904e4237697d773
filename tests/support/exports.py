"""A small export that passes every rule of the strictest profile, for tests to break one way at a time."""

import copy
import json
from pathlib import Path

import msgspec
from PIL import Image

from bonesmith.compiler.gate.run import run_gate
from bonesmith.formats.meta import Meta
from bonesmith.formats.spine.atlas import parse_atlas
from bonesmith.formats.spine.export import parse_export

REMOVE = object()
PARTS = ("body", "tail", "eye")
ROOT, UPPER, LOWER, GOAL, TAIL, TIP, AXIS, PISTON, MASS = range(9)


def weighted(*vertices):
    """A weighted run from each vertex's (bone, x, y, weight) tuples."""
    return [number for vertex in vertices for number in (len(vertex), *sum(vertex, ()))]


_SKELETON = {
    "skeleton": {"spine": "4.3.13", "width": 100, "height": 100},
    "bones": [
        {"name": "root"},
        {"name": "upper", "parent": "root", "length": 10},
        {"name": "lower", "parent": "upper", "length": 10, "x": 10},
        {"name": "goal", "parent": "root", "x": 12, "y": 3},
        {"name": "tail", "parent": "root"},
        {"name": "tip", "parent": "tail", "length": 8, "y": -8},
        {"name": "axis", "parent": "root", "rotation": 30},
        {"name": "piston", "parent": "axis"},
        {"name": "mass", "parent": "root"},
    ],
    "slots": [
        {"name": "body", "bone": "lower", "attachment": "body"},
        {"name": "tail", "bone": "tail", "attachment": "tail"},
        {"name": "eye", "bone": "tail", "attachment": "eye"},
    ],
    "constraints": [
        {"type": "ik", "name": "reach", "bones": ["upper", "lower"], "target": "goal"},
        {"type": "physics", "name": "sway", "bone": "tip", "rotate": 1},
    ],
    "skins": [
        {
            "name": "default",
            "attachments": {
                "body": {"body": {"width": 8, "height": 8}},
                "tail": {
                    "tail": {
                        "type": "mesh",
                        "uvs": [0, 0, 0, 1, 1, 1, 1, 0],
                        "triangles": [0, 1, 2, 0, 2, 3],
                        "vertices": weighted(
                            [(TAIL, -4, 0, 1)],
                            [(TAIL, -4, -8, 0.5), (TIP, -4, 0, 0.5)],
                            [(TAIL, 4, -8, 0.5), (TIP, 4, 0, 0.5)],
                            [(TAIL, 4, 0, 1)],
                        ),
                    }
                },
                "eye": {
                    "eye": {
                        "type": "mesh",
                        "uvs": [0, 0, 0.5, 1, 1, 0, 0.5, 0.3],
                        "triangles": [0, 1, 3, 1, 2, 3, 2, 0, 3],
                        "vertices": weighted(
                            [(TAIL, -4, 4, 1)], [(TAIL, 0, -4, 1)], [(TAIL, 4, 4, 1)], [(TIP, 0, 9, 1)]
                        ),
                    }
                },
            },
        }
    ],
    "animations": {
        "idle": {
            "bones": {
                "goal": {"translate": [{"curve": [0.25, 0, 0.75, 2, 0.25, 0, 0.75, 1]}, {"time": 1, "x": 2}]}
            }
        },
        "push": {
            "bones": {
                "piston": {"translate": [{}, {"time": 0.5, "x": 6}]},
                "mass": {"translate": [{}, {"time": 0.5, "x": 2}]},
            },
            "drawOrder": [{"offsets": [{"slot": "body", "offset": 1}, {"slot": "eye", "offset": -2}]}],
        },
    },
}
_META = {
    "spec": "bonesmith-meta/1",
    "animations": {"idle": {"duration": 1, "loop": True}, "push": {"duration": 0.5}},
    "invariants": {
        "meshSlots": 2,
        "meshTriangles": 3,
        "axisBone": "axis",
        "massBone": "mass",
        "detached": [{"bone": "mass", "notUnder": "axis"}],
    },
    "slots": ["body", "unfilled", "tail", "eye"],
    "meshes": [
        {
            "skin": "default",
            "slot": "tail",
            "placeholder": "tail",
            "kind": "ribbon",
            "anchor": "tail",
            "rows": 2,
        },
        {"skin": "default", "slot": "eye", "placeholder": "eye", "kind": "ring", "anchor": "tail", "rim": 3},
    ],
    "cut": {"axisDegrees": -30, "contactDepth": 8, "capContainmentCeiling": 20},
}
ATLAS = "\n".join(
    f"{name}.png\nsize: 8, 8\nfilter: Linear, Linear\n{name}\nbounds: 0, 0, 8, 8\n" for name in PARTS
)
BODY, RIBBON, RING = (f"/skins/0/attachments/{name}/{name}" for name in PARTS)
STAGE = "/skins/0/attachments/eye/stage"
DECLARING_ALL = {
    STAGE: {"type": "boundingbox", "vertexCount": 4, "vertices": [0, 0, 100, 0, 100, 100, 0, 100]},
    "meta/stageBox": {"slot": "eye", "attachment": "stage"},
    "meta/invariants/axes": [{"name": "up", "through": ["tail", "tip"], "bones": ["mass"], "tolerance": 1}],
    "/bones/8/rotation": 90.5,
    "/constraints/-": {"type": "slider", "name": "dial", "animation": "push"},
    "meta/invariants/deformSliderCombinations": [{"inputs": [{"slider": "dial", "value": 0.5}]}],
}
"""Edits after which no rule has to skip."""


def put(data, pointer, value):
    """Sets, appends (at "-") or removes the value at a JSON Pointer."""
    *steps, last = pointer.split("/")[1:]
    for step in steps:
        data = data[int(step)] if isinstance(data, list) else data.setdefault(step, {})
    if last == "-":
        data.append(copy.deepcopy(value))
        return
    key = int(last) if isinstance(data, list) else last
    if value is REMOVE:
        del data[key]
    else:
        data[key] = copy.deepcopy(value)


class Specimen:
    """Its page images are in `folder`; the rest is in memory until `write`. `meta` is None if bare."""

    def __init__(self, folder: Path):
        self.folder = folder
        self.skeleton, self.meta, self.atlas = copy.deepcopy(_SKELETON), copy.deepcopy(_META), ATLAS
        self.emits = ({"skeleton.json": b"{}"}, {"skeleton.json": b"{}"})
        for name in PARTS:
            if not (folder / f"{name}.png").exists():
                self.page(f"{name}.png")

    def page(self, name, mode="RGBA", size=(8, 8)):
        Image.new(mode, size).save(self.folder / name)

    def edit(self, edits):
        """Pointers lead into the skeleton, or after "meta" into the meta file."""
        for pointer, value in edits.items():
            put(self.meta if pointer.startswith("meta") else self.skeleton, pointer, value)
        return self

    def bare(self):
        self.meta = None
        return self

    def export(self):
        atlas = parse_atlas(self.atlas, "skeleton.atlas")
        return parse_export(json.dumps(self.skeleton), "skeleton.json", atlas, self.folder)

    def gate(self, profile="spine"):
        meta = None if self.meta is None else msgspec.convert(self.meta, Meta)
        return run_gate(self.export(), meta, profile, emits=self.emits)

    def write(self):
        (self.folder / "skeleton.json").write_text(json.dumps(self.skeleton, indent=1), encoding="utf-8")
        (self.folder / "skeleton.atlas").write_text(self.atlas, encoding="utf-8")
        if self.meta is not None:
            (self.folder / "skeleton.meta.json").write_text(json.dumps(self.meta), encoding="utf-8")
        return self.folder / "skeleton.json"


def verdict(report, short):
    return next(each for each in report.verdicts if each.code.startswith(short))
