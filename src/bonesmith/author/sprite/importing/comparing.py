"""The picture that shows an import beside what it was made from."""

import numpy as np
from PIL import Image

from bonesmith.author.sprite.importing.transcribing import Transcription
from bonesmith.base.pixels import Pixels
from bonesmith.formats.pictures.png import encode_png
from bonesmith.judge.overlay import side_by_side

_SIDE, _NARROWEST, _MARGIN, _SQUARE = 560, 240, 12, 8
_GREYS = np.array([(150, 158, 168, 255), (132, 140, 151, 255)], np.uint8)


def comparison_png(made: Transcription) -> bytes:
    """Both at one size, on a chequered ground that shows what is clear. Sealed."""
    sprite, facts = made.sprite, made.facts
    longest = max(sprite.width, sprite.height)
    zoom = _SIDE // longest or min(1, 2 * _SIDE / longest)
    size = max(1, round(sprite.width * zoom)), max(1, round(sprite.height * zoom))
    titles = (
        "original, {}x{}".format(*facts.bbox[2:]),
        f"sprite, {sprite.width}x{sprite.height}, {facts.colours} colours",
    )
    return encode_png(side_by_side([_panel(each, size) for each in (made.original, sprite.rgba())], titles))


def _panel(pixels: Pixels, size: tuple[int, int]) -> Pixels:
    how = Image.Resampling.NEAREST if size[0] >= pixels.shape[1] else Image.Resampling.BOX
    width, height = max(size[0] + 2 * _MARGIN, _NARROWEST), size[1] + 2 * _MARGIN
    panel = Image.fromarray(_GREYS[(np.indices((height, width)) // _SQUARE).sum(0) % 2])
    panel.alpha_composite(Image.fromarray(pixels).resize(size, how), ((width - size[0]) // 2, _MARGIN))
    return np.asarray(panel)
