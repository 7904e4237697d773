"""The demo's figure as layered art, which gives `parts` something to work on."""

import json
from pathlib import Path

from bonesmith.base.files import native
from bonesmith.base.output import safe_names, staged
from bonesmith.engine.draw.painter import drawn_bounds
from bonesmith.engine.load import load
from bonesmith.formats.pictures.png import encode_png
from bonesmith.formats.pictures.seal import is_sealed, sealed_json
from bonesmith.formats.viewport import framing
from bonesmith.judge.lint.rig import Rig

_SIZE = 640  # pixels along the long side


def write_layers(build: Path, out: Path) -> bool:
    """Draws each slot of the setup pose alone on one canvas, and lists them back to front in layers.json.

    Returns False, having written nothing, if the rig has been edited to show nothing.
    """
    rig = Rig(*load(build), None, None)
    if (bounds := drawn_bounds(rig.setup.poses)) is None:
        return False
    view = framing(bounds, _SIZE)
    names = safe_names(slot.name for slot in rig.model.slots)
    layers = []
    with staged(out, is_sealed, stale=sorted(out.glob("*.png"))) as stage:
        for index, slot in enumerate(rig.model.slots):
            pixels = rig.painter.draw(rig.setup.poses, view, slots=[index], supersample=2)[0]
            if pixels[..., 3].any():
                file = f"{names[slot.name]}.png"
                (stage / native(file)).write_bytes(encode_png(pixels))
                layers.append({"name": slot.name, "file": file, "left": 0, "top": 0})
        listing = {"size": [view.pixel_width, view.pixel_height], "layers": layers}
        (stage / "layers.json").write_bytes(sealed_json(json.dumps(listing, indent=2).encode()))
    return True
