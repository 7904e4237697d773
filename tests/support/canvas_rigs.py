"""One-bone rigs on pages given as arrays, for testing what is drawn."""

import json

import numpy as np
from PIL import Image


def region(path, width, height, **fields):
    return {"path": path, "width": width, "height": height, **fields}


def mesh(path, width, height):
    """The same quad as a region, centred on the bone."""
    x, y = width / 2, height / 2
    corners = {"vertices": [-x, -y, -x, y, x, y, x, -y], "uvs": [0, 1, 0, 0, 1, 0, 1, 1]}
    return {"type": "mesh", "path": path, "triangles": [0, 1, 2, 2, 3, 0], "hull": 4, **corners}


def clip(outline, **fields):
    return {"type": "clipping", "vertexCount": len(outline), "vertices": np.ravel(outline).tolist(), **fields}


def write_rig(folder, atlas, pages, slots, animations=None):
    """Each of `slots` is a slot's fields, and under "shows" its attachments by name. Returns the skeleton."""
    folder.mkdir(exist_ok=True)
    for name, pixels in pages.items():
        Image.fromarray(np.asarray(pixels, np.uint8)).save(folder / name)
    (folder / "skeleton.atlas").write_text(atlas)
    skeleton = {
        "skeleton": {"spine": "4.3.13"},
        "bones": [{"name": "root"}],
        "slots": [{"bone": "root"} | {key: slot[key] for key in slot if key != "shows"} for slot in slots],
        "skins": [{"name": "default", "attachments": {slot["name"]: slot["shows"] for slot in slots}}],
        "animations": animations or {},
    }
    (folder / "skeleton.json").write_text(json.dumps(skeleton))
    return folder / "skeleton.json"
