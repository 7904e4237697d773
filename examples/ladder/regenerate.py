# /// script
# requires-python = ">=3.11"
# dependencies = [
#     "pillow==13.0.0",
#     "pyoxipng==9.1.1",
#     "resvg-py==0.5.0",
# ]
# ///
"""Writes the images and specs of the ladder's first seven rungs: uv run examples/ladder/regenerate.py"""

import io
import json
from pathlib import Path
from typing import Any

import oxipng
import resvg_py
from PIL import Image
from rungs import EASINGS, RUNGS, Rung

ASSETS = Path(__file__).parents[2] / "src/bonesmith/learn/bench/ladder"
REACH, MARGIN = 320, 2  # pixels: how far a part may lie from its bone, and the clear border that it keeps


def draw(fragment: str, path: Path) -> tuple[int, int, int, int]:
    """Writes the trimmed PNG, and returns its box about the bone, y down."""
    frame = f'viewBox="{-REACH} {-REACH} {2 * REACH} {2 * REACH}" width="{2 * REACH}" height="{2 * REACH}"'
    png = resvg_py.svg_to_bytes(
        svg_string=f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>{fragment}</svg>'
    )
    image = Image.open(io.BytesIO(bytes(png)))
    left, top, right, bottom = image.getchannel("A").getbbox()
    box = left - MARGIN, top - MARGIN, right + MARGIN, bottom + MARGIN
    path.parent.mkdir(parents=True, exist_ok=True)
    image.crop(box).save(path)
    oxipng.optimize(
        path, level=4, color_type_reduction=False, palette_reduction=False, grayscale_reduction=False
    )
    return tuple(edge - REACH for edge in box)


def attachment(rung: Rung, part: str, folder: Path) -> Any:
    left, top, right, bottom = draw(rung.parts[part], folder / "images" / f"{part}.png")
    if bones := dict(rung.meshes).get(part):
        return {
            "type": "mesh",
            "image": f"{part}.png",
            "generator": {"kind": "auto", "bones": bones, "anchor": [-left, -top]},
        }
    return {"image": f"{part}.png", "x": (left + right) / 2, "y": -(top + bottom) / 2}


def write(name: str, rung: Rung) -> None:
    folder = ASSETS / name
    fields = "parent", "x", "y", "rotation", "length"
    rig = {
        "spec": "rigc-rig/1",
        "name": name,
        "images": "images",
        "skeleton": {"width": 400, "height": 400},
        "bones": [{"name": "root"}]
        + [{"name": bone} | dict(zip(fields, values, strict=False)) for bone, values in rung.bones.items()],
        "slots": [
            {"name": slot, "bone": bone, "attachment": parts[0]}
            for slot, (bone, *parts) in rung.slots.items()
        ],
        **({"constraints": rung.constraints} if rung.constraints else {}),
        "skins": {
            "default": {
                slot: {part: attachment(rung, part, folder) for part in parts}
                for slot, (_, *parts) in rung.slots.items()
            }
        },
    }
    motion = {"spec": "rigc-motion/1", "archetype": name, "easings": EASINGS, "animations": rung.animations}
    for file, spec in (("rig.json", rig), ("motion.json", motion)):
        (folder / file).write_text(json.dumps(spec) + "\n")


if __name__ == "__main__":
    for each in RUNGS.items():
        write(*each)
