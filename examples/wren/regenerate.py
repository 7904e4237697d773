# /// script
# requires-python = ">=3.11"
# dependencies = [
#     "numpy==2.4.6",
#     "pillow==13.0.0",
#     "pyoxipng==9.1.1",
#     "pythoncdt==2.0.2",
#     "resvg-py==0.5.0",
#     "shapely==2.2.0",
# ]
# ///
"""Rewrite the demo's images, and the `skins` of its rig, from wren.svg.

Bones, slots and constraints are read from rig.json and kept. A layer goes to the slot of its
name, or else to the slot that its name starts with: `eyes_shut` is an attachment of `eyes`.
"""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import rigtext
from layers import Layer, cut
from meshes import cover
from weights import BINDINGS, Point, weigh

HERE = Path(__file__).resolve().parent
ASSETS = HERE.parents[1] / "src/bonesmith/learn/demo_assets"
# The canvas pixel where the root bone stands: on the ground, under the hip.
ORIGIN = (268, 790)
# Pixels that a ribbon's picture may sit off its bone before the shift shows.
RIBBON_SLACK = 0.5


@dataclass(frozen=True)
class Frame:
    """A bone's setup pose in the world, y up: x + iy in units, and degrees anticlockwise."""

    origin: complex = 0j
    degrees: float = 0.0

    @property
    def axis(self) -> complex:
        """The bone's x axis, as a unit vector."""
        return complex(math.cos(math.radians(self.degrees)), math.sin(math.radians(self.degrees)))

    def place(self, pixel: Point) -> dict[str, float]:
        """A canvas pixel as `x` and `y` in this bone's space."""
        local = (complex(pixel[0] - ORIGIN[0], ORIGIN[1] - pixel[1]) - self.origin) / self.axis
        return {"x": round(local.real, 1), "y": round(local.imag, 1)}


def setup_pose(bones: list[dict[str, Any]]) -> dict[str, Frame]:
    """Each bone's frame. Wren's bones have no scale or shear at setup."""
    frames: dict[str, Frame] = {}
    for bone in bones:
        parent = frames[bone["parent"]] if "parent" in bone else Frame()
        origin = parent.origin + complex(bone.get("x", 0), bone.get("y", 0)) * parent.axis
        frames[bone["name"]] = Frame(origin, parent.degrees + bone.get("rotation", 0))
    return frames


def region(layer: Layer, bone: Frame) -> dict[str, Any]:
    """A rigid part, turned back against its bone so that it stands as drawn."""
    return {"image": f"{layer.name}.png", **bone.place(layer.centre), "rotation": round(-bone.degrees, 2)}


def mesh(layer: Layer, frames: dict[str, Frame]) -> dict[str, Any]:
    """A part that bends, with its weights by bone name."""
    binding = BINDINGS[layer.name]
    shape = cover(layer, binding.spacing)
    uvs = (shape.points - np.array([layer.left, layer.top])) / layer.image.size
    return {
        "type": "mesh",
        "image": f"{layer.name}.png",
        "hull": shape.hull,
        "uvs": uvs.round(4).ravel().tolist(),
        "triangles": [index for triangle in shape.triangles for index in triangle],
        "weights": [
            [
                {"bone": bone, **frames[bone].place(point), "weight": weight}
                for bone, weight in weigh(binding, point).items()
            ]
            for point in shape.points
        ],
    }


def ribbon(layer: Layer, bone: Frame, before: dict[str, Any]) -> dict[str, Any]:
    """A generated strip, resized to its picture. The generator centres it on the slot's bone."""
    offset = bone.place(layer.centre)
    if max(map(abs, offset.values())) > RIBBON_SLACK:
        raise SystemExit(f"move the bone of slot {layer.name} by {offset}, to the middle of its picture")
    return {**before, "generator": {**before["generator"], "size": list(layer.image.size)}}


def main() -> None:
    """Write the images and the rig."""
    path = ASSETS / "rig.json"
    rig = json.loads(path.read_text("utf-8"))
    frames = setup_pose(rig["bones"])
    slot_bones = {slot["name"]: frames[slot["bone"]] for slot in rig["slots"]}
    skin: dict[str, dict[str, Any]] = {}
    layers = list(cut(HERE / "wren.svg"))
    for layer in layers:
        slot = layer.name if layer.name in slot_bones else layer.name.rpartition("_")[0]
        if slot not in slot_bones:
            raise SystemExit(f"layer {layer.name} has no slot: add one to {path}")
        before = rig["skins"]["default"].get(slot, {}).get(layer.name, {})
        if "generator" in before:
            attachment = ribbon(layer, slot_bones[slot], before)
        elif layer.name in BINDINGS:
            attachment = mesh(layer, frames)
        else:
            attachment = region(layer, slot_bones[slot])
        skin.setdefault(slot, {})[layer.name] = attachment
    rig["skins"]["default"] = skin
    size = sum((ASSETS / "images" / f"{layer.name}.png").write_bytes(layer.png()) for layer in layers)
    path.write_text(rigtext.dumps(rig) + "\n", "utf-8", newline="\n")
    print(f"wrote {path} and {len(layers)} images ({size // 1024} KB)")


if __name__ == "__main__":
    main()
