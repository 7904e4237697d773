"""A sprite as text that shows its forms: brightness alone, with no palette to look up."""

import numpy as np

from bonesmith.formats.sprites.palette import luma
from bonesmith.formats.sprites.sprite import CLEAR, Sprite

TONE_CHARACTERS = "@#*+=-:"  # Darkest first, like ink on paper.
TONE_LEGEND = f"`.` is empty, and {' '.join(TONE_CHARACTERS)} run from darkest to lightest"


def tone_map(sprite: Sprite) -> list[str]:
    """A character a pixel. The tones span the sprite's own range, so a dark sprite still shows its parts."""
    used = {
        index: luma(sprite.palette[index]) for index in np.unique(sprite.pixels).tolist() if index != CLEAR
    }
    least, most = min(used.values(), default=0), max(used.values(), default=0)
    table = bytearray(b"." * 256)
    for index, value in used.items():
        table[index] = ord(TONE_CHARACTERS[(value - least) * len(TONE_CHARACTERS) // (most - least + 1)])
    return [row.tobytes().translate(table).decode() for row in sprite.pixels]
