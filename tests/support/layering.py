"""Layered art made from a rig's setup pose, with the rig's own joints as the truth."""

import json

import numpy as np
from PIL import Image
from psd_tools import PSDImage

from bonesmith.author.bonemap import map_bones
from bonesmith.engine.draw.painter import drawn_bounds
from bonesmith.engine.load import load
from bonesmith.formats.roles import ARM, ARM_JOINTS, LEG, LEG_JOINTS, SIDES
from bonesmith.formats.viewport import framing
from bonesmith.judge.lint.rig import Rig


def layers_of(build, skin=None, size=800):
    """Each slot's name and its picture on one canvas, back to front; and the joints, in its pixels."""
    rig = Rig(*load(build), None, skin)
    view = framing(drawn_bounds(rig.setup.poses), size)
    drawn = [
        (slot.name, rig.painter.draw(rig.setup.poses, view, slots=[at], supersample=2)[0])
        for at, slot in enumerate(rig.model.slots)
    ]
    bones = map_bones(rig)
    names = {
        f"{bone}_{side}": f"{side}_{joint}"
        for side in SIDES
        for bone, joint in zip((*ARM, *LEG), (*ARM_JOINTS, *LEG_JOINTS), strict=True)
    }
    joints = {
        joint: view.to_pixel(*rig.setup.origins[0, bones[bone]])
        for bone, joint in (names | {"neck": "neck"}).items()
        if bone in bones
    }
    return [(name, Image.fromarray(pixels)) for name, pixels in drawn if pixels[..., 3].any()], joints


def write_listed(layers, folder):
    """As a folder of cropped images with a list that places them."""
    folder.mkdir(parents=True, exist_ok=True)
    entries = []
    for index, (name, image) in enumerate(layers):
        box = image.getchannel("A").getbbox()
        image.crop(box).save(folder / f"{index}.png")
        entries.append({"name": name, "file": f"{index}.png", "left": box[0], "top": box[1]})
    (folder / "layers.json").write_text(json.dumps({"size": layers[0][1].size, "layers": entries}))
    return folder


def write_psd(layers, path):
    document = PSDImage.new("RGBA", layers[0][1].size)
    for name, image in layers:
        left, top, *_ = box = image.getchannel("A").getbbox()
        document.create_pixel_layer(image.crop(box), name=name, left=left, top=top)
    document.save(path)
    return path


def flattened(layers):
    canvas = Image.new("RGBA", layers[0][1].size)
    for _, image in layers:
        canvas.alpha_composite(image)
    return canvas


def joint_errors(found, truth, height):
    """By joint, as shares of the figure's height."""
    return {name: float(np.hypot(*np.subtract(found[name], at))) / height for name, at in truth.items()}
