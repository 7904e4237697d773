"""Holding our pictures to the official WebGL renderer's."""

import msgspec
import numpy as np
from PIL import Image

from bonesmith.engine.draw.painter import Painter
from bonesmith.engine.load import load
from bonesmith.engine.pose.poser import Poser
from bonesmith.formats.viewport import Viewport
from support.oracle import oracle


def frame_pairs(skeleton, out, *, fps, skin=None, size=512, background="e8e8e8"):
    """Yields (set, our frame, the official frame, which pixels either drew) for every animation."""
    flags = ["--fps", fps, "--size", size, "--background", background, *(["--skin", skin] if skin else [])]
    listing = oracle("render", skeleton, "--out", out, *flags)
    viewport, colour = msgspec.convert(listing["viewport"], Viewport), listing["background"]
    model, export = load(skeleton)
    poser, painter = Poser(model, skin), Painter(model, export)
    for each in listing["sets"]:
        for poses in poser.play(each["animation"], fps):
            for index, ours in enumerate(painter.draw(poses, viewport, background=colour), poses.first_frame):
                with Image.open(out / each["dir"] / f"f{index:04}.png") as image:
                    theirs = np.asarray(image.convert("RGBA"))
                yield each["dir"], ours, theirs, ((ours != colour) | (theirs != colour)).any(axis=2)


def mean_difference(ours, theirs, drawn):
    """In levels of 255, over the colour channels of the drawn pixels."""
    return np.abs(ours[drawn, :3].astype(int) - theirs[drawn, :3]).sum() / max(1, 3 * drawn.sum())
