"""A reference, our picture of the same moment, and their difference, side by side."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from bonesmith.base.pixels import Pixels
from bonesmith.formats.pictures.pixels import Colour, Rect, box_of
from bonesmith.judge.check.pixels import LEVEL, drawn, gaps
from bonesmith.judge.overlay import captioned, side_by_side

_PANEL = 332  # pixels: three panels and their rules are 1000 wide
_MARGIN = 6
_ONLY_REFERENCE, _ONLY_OURS, _UNLIKE = (0, 110, 255), (255, 30, 30), (150, 0, 190)


def compared(reference: Pixels, ours: Pixels, background: Colour, caption: str, noun: str) -> Pixels:
    """Both pictures are opaque. `noun` is what to call ours."""
    in_theirs, in_ours = drawn(reference, background), drawn(ours, background)
    apart = gaps(reference, ours)
    alone = np.where(in_theirs[..., None], _ONLY_REFERENCE, _ONLY_OURS)
    colour = np.where((in_theirs & in_ours)[..., None], _UNLIKE, alone)
    ghost = 215 + reference[..., :3].mean(axis=2, keepdims=True) * (40 / 255)
    strength = np.where(apart > LEVEL, np.minimum(0.25 + apart / 80, 1), 0)[..., None]
    difference = (ghost + (colour - ghost) * strength).round().astype(np.uint8)
    box = box_of(in_theirs | in_ours)
    panels = [_panel(each, box) for each in (reference, ours, difference)]
    return captioned(side_by_side(panels, ["reference", noun, "difference"]), caption)


def stacked(rows: Sequence[Pixels], noun: str) -> Pixels:
    """Rows from `compared`, over the key to their colours."""
    key = [("Difference:", (240, 240, 240)), ("only in the reference", (90, 170, 255))]
    key += [(f"only in the {noun}", (255, 110, 110)), ("in both, but unlike", (220, 130, 255))]
    return captioned(side_by_side(rows, columns=1), key, below=True)


def _panel(picture: Pixels, box: Rect) -> Pixels:
    """The box, centred in a panel. Pixels stay square when it grows."""
    image = Image.fromarray(picture[..., :3])
    side = max(box.width, box.height) + 2 * _MARGIN
    tall = max(box.height + 2 * _MARGIN, side // 3)
    left, top = box.x - (side - box.width) // 2, box.y - (tall - box.height) // 2
    canvas = Image.new("RGB", (side, tall), image.getpixel((0, 0)))
    canvas.paste(image, (-left, -top))
    how = Image.Resampling.NEAREST if 2 * side <= _PANEL else Image.Resampling.LANCZOS
    return np.asarray(canvas.resize((_PANEL, max(1, round(_PANEL * tall / side))), how))
