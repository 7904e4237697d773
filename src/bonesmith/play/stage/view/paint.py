"""Small operations on RGBA pictures, and the noise that stands in for chance."""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops

Picture = Image.Image
Colour = tuple[int, ...]

INK, WHITE, GOLD, RED = (22, 18, 31), (248, 246, 238), (251, 198, 74), (224, 68, 62)
# The letters in which the built-in art is written. A capital is the lighter of a pair.
LETTERS: dict[str, Colour] = {
    "k": INK,
    "W": WHITE,
    "w": (197, 203, 214),
    "S": (139, 147, 168),
    "s": (87, 93, 120),
    "d": (49, 50, 74),
    "F": (255, 217, 174),
    "f": (235, 167, 124),
    "R": (255, 143, 112),
    "r": RED,
    "m": (150, 38, 64),
    "Y": (255, 243, 161),
    "y": GOLD,
    "o": (229, 138, 43),
    "C": (165, 228, 255),
    "B": (82, 168, 236),
    "b": (51, 104, 192),
    "G": (185, 229, 110),
    "g": (95, 179, 77),
    "e": (47, 122, 74),
    "N": (200, 147, 90),
    "n": (143, 90, 58),
    "u": (86, 51, 44),
    "P": (224, 154, 240),
    "p": (154, 85, 200),
    "v": (88, 47, 134),
}
_MASK = (1 << 32) - 1


class Cel(NamedTuple):
    """A picture, and the point in it that is put on a given spot."""

    picture: Picture
    x: int
    y: int

    def mirrored(self) -> "Cel":
        flipped = self.picture.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
        return Cel(flipped, flipped.width - self.x, self.y)

    def scaled(self, by: float) -> "Cel":
        return Cel(enlarged(self.picture, by), round(self.x * by), round(self.y * by))


def noise(*keys: int) -> float:
    """From 0 up to 1, and always the same for the same keys."""
    mixed = 0x9E3779B9
    for key in keys:
        mixed = (mixed ^ key) * 0x85EBCA6B & _MASK
        mixed = (mixed ^ mixed >> 15) * 0xC2B2AE35 & _MASK
        mixed ^= mixed >> 13
    return mixed / (_MASK + 1)


def mix(one: Colour, other: Colour, share: float) -> Colour:
    return tuple(round(a + (b - a) * share) for a, b in zip(one, other, strict=True))


def blank(width: int, height: int) -> Picture:
    return Image.new("RGBA", (max(width, 1), max(height, 1)))


def written(rows: str) -> Picture:
    """From rows of `LETTERS`, parted by white space, in which `.` is clear."""
    lines = rows.split()
    pixels = np.zeros((len(lines), max(map(len, lines)), 4), np.uint8)
    for y, line in enumerate(lines):
        for x, letter in enumerate(line):
            if letter != ".":
                pixels[y, x] = (*LETTERS[letter], 255)
    return Image.fromarray(pixels)


def outlined(picture: Picture) -> Picture:
    """With a line of ink around it, and so a pixel larger on each side."""
    result = blank(picture.width + 2, picture.height + 2)
    for corner in ((0, 1), (2, 1), (1, 0), (1, 2)):
        result.paste((*INK, 255), corner, picture)
    result.alpha_composite(picture, (1, 1))
    return result


def enlarged(picture: Picture, by: float) -> Picture:
    size = max(round(picture.width * by), 1), max(round(picture.height * by), 1)
    return picture.resize(size, Image.Resampling.NEAREST if by >= 1 else Image.Resampling.BOX)


def tinted(picture: Picture, colour: Colour) -> Picture:
    return ImageChops.multiply(picture, Image.new("RGBA", picture.size, (*colour, 255)))


def silhouette(picture: Picture, colour: Colour) -> Picture:
    flat = Image.new("RGBA", picture.size, colour)
    flat.putalpha(picture.getchannel("A"))
    return flat


def faded(picture: Picture, opacity: float) -> Picture:
    result = picture.copy()
    result.putalpha(picture.getchannel("A").point([round(level * opacity) for level in range(256)]))
    return result


def lay(frame: Picture, picture: Picture, x: int, y: int, stencil: Picture | None = None) -> None:
    """Over an opaque frame, with its top left corner at (x, y), which may be anywhere."""
    if -picture.width < x < frame.width and -picture.height < y < frame.height:
        frame.paste(picture, (x, y), stencil or picture)


def stencil_of(picture: Picture) -> Picture:
    """A mask of one bit where that loses nothing, as then Pillow copies rather than blends."""
    alpha = picture.getchannel("A")
    return picture if any(alpha.histogram()[1:-1]) else alpha.convert("1", dither=Image.Dither.NONE)


def fill(frame: Picture, colour: Colour, x: int, y: int, width: int, height: int) -> None:
    box = max(x, 0), max(y, 0), min(x + width, frame.width), min(y + height, frame.height)
    if box[0] < box[2] and box[1] < box[3]:
        frame.paste(colour, box)
