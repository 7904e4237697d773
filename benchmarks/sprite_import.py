"""How often `sprite import` finds the scale and the pixels of art that was enlarged in known ways.

    python benchmarks/sprite_import.py FOLDER

FOLDER holds pixel art at its own size, as PNGs with transparency. The largest connected figure of each
is used. A subfolder called `derived` is left out.
"""

import io
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage

from bonesmith.author.sprite.importing.transcribing import transcribe
from bonesmith.base.pixels import Pixels, read_pixels


def figures(folder: Path) -> Iterator[Pixels]:
    for path in sorted(folder.rglob("*.png")):
        pixels = read_pixels(path)
        if "derived" not in path.parts and not pixels[..., 3].all():
            labels, _ = ndimage.label(pixels[..., 3], np.ones((3, 3)))
            largest = int(np.bincount(labels.ravel())[1:].argmax())
            pixels[labels != largest + 1] = 0
            yield pixels[ndimage.find_objects(labels)[largest]]


def enlarged(figure: Pixels, scale: float, ground: str, how: int = Image.Resampling.NEAREST) -> Image.Image:
    """With a margin that is no whole number of cells."""
    size = round(figure.shape[1] * scale), round(figure.shape[0] * scale)
    page = Image.new("RGBA", (size[0] + 20, size[1] + 20), ground)
    page.alpha_composite(Image.fromarray(figure).resize(size, how), (7, 5))
    return page


def trials(figure: Pixels) -> Iterator[tuple[str, Image.Image, int]]:
    """The kind of picture, the picture, and the scale that should be reported."""
    for scale in (1, 2, 3, 5, 8):
        yield "whole scale, clear", enlarged(figure, scale, "#0000"), scale
        yield "whole scale, on magenta", enlarged(figure, scale, "magenta"), scale
        yield "whole scale, on white", enlarged(figure, scale, "white"), scale
    for scale in (2, 3, 5, 8):
        saved = io.BytesIO()
        enlarged(figure, scale, "white").convert("RGB").save(saved, "JPEG", quality=75)
        yield "whole scale, JPEG 75", Image.open(saved), scale
    for fraction in (1.25, 1.5, 2.5, 3.3, 6.7):
        yield f"fraction {'under' if fraction < 2 else 'over'} 2", enlarged(figure, fraction, "magenta"), 0
    for fraction in (2, 3.4):
        for how in (Image.Resampling.BILINEAR, Image.Resampling.LANCZOS):
            yield "smooth", enlarged(figure, fraction, "white", how), 0


def main(folder: Path) -> None:
    tally: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for figure in figures(folder):
        for kind, picture, scale in trials(figure):
            native = None if scale else (figure.shape[1], figure.shape[0])
            made = transcribe(np.array(picture.convert("RGBA")), "figure", native)
            tally[kind]["pictures"] += 1
            tally[kind]["right scale"] += made.facts.detected_scale == scale
            tally[kind]["same pixels"] += np.array_equal(made.sprite.rgba(), figure)
    for kind, counts in tally.items():
        print(f"{kind:26}", "  ".join(f"{what} {count:3}" for what, count in counts.items()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
