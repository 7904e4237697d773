"""The demo's figure as layered art, which gives `parts` something to work on."""

from pathlib import Path

from bonesmith.base.files import native
from bonesmith.base.output import safe_names, staged
from bonesmith.engine.draw.painter import drawn_bounds
from bonesmith.engine.load import load
from bonesmith.formats.pictures.png import encode_png
from bonesmith.formats.pictures.seal import is_sealed
from bonesmith.formats.viewport import framing
from bonesmith.judge.lint.rig import Rig

_SIZE = 640  # pixels along the long side


def write_layers(build: Path, out: Path) -> None:
    """Draws each slot of the setup pose alone on one canvas, as PNGs numbered from the back."""
    rig = Rig(*load(build), None, None)
    view = framing(drawn_bounds(rig.setup.poses), _SIZE)
    names = safe_names(slot.name for slot in rig.model.slots)
    with staged(out, is_sealed, stale=sorted(out.glob("*.png"))) as stage:
        for index, slot in enumerate(rig.model.slots):
            pixels = rig.painter.draw(rig.setup.poses, view, slots=[index], supersample=2)[0]
            if pixels[..., 3].any():
                (stage / native(f"{index:02d}-{names[slot.name]}.png")).write_bytes(encode_png(pixels))
