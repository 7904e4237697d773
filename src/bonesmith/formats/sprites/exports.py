"""Sprites as Python source, for a game that wants no asset files."""

from bonesmith.formats.sprites.sprite import CLEAR, DIGITS, Sprite, Strip

_LETTERS = bytes(ord(DIGITS[index]) if index < len(DIGITS) else ord(".") for index in range(CLEAR + 1))
_HEAD = f'''"""Pixel art from bonesmith. This module imports nothing.

In a row, "." is clear and each of DIGITS is an index into the frame's palette. An anchor is the corner
between pixels that stands on the ground, x right and y down.
"""

FORMAT = "sprite-source/1"
DIGITS = "{DIGITS}"'''
_RGBA = '''

def rgba(frame):
    """The pixels of one of FRAMES, four bytes each, row by row from the top."""
    colours = {digit: bytes((*colour, 255)) for digit, colour in zip(DIGITS, frame["palette"])}
    return b"".join(colours.get(digit, bytes(4)) for row in frame["rows"] for digit in row)

'''


def python_source(*sprites: Sprite) -> str:
    """A module with `FRAMES`, a dict for each sprite, and `rgba(frame)`. Names are only ever literals."""
    return _module(sprites, [])


def strip_source(strip: Strip) -> str:
    """`python_source`, with the animation's `NAME`, `FPS` and `LOOP`."""
    return _module(strip.frames, [f"NAME = {strip.name!a}", f"FPS = {strip.fps}", f"LOOP = {strip.loop}"])


def _module(sprites: tuple[Sprite, ...], facts: list[str]) -> str:
    lines = [_HEAD, *facts, "", "PALETTES = ("]
    palettes = list(dict.fromkeys(sprite.palette for sprite in sprites))
    for palette in palettes:
        lines += ["    (", *(f"        ({r:d}, {g:d}, {b:d})," for r, g, b in palette), "    ),"]
    lines += [")", "", "FRAMES = ("]
    for sprite in sprites:
        lines += [
            "    {",
            f'        "name": {sprite.name!a},',
            f'        "size": ({sprite.width}, {sprite.height}),',
            f'        "anchor": ({sprite.anchor[0]}, {sprite.anchor[1]}),',
            f'        "palette": PALETTES[{palettes.index(sprite.palette)}],',
            '        "rows": (',
            *(f'            "{row.tobytes().translate(_LETTERS).decode()}",' for row in sprite.pixels),
            "        ),",
            "    },",
        ]
    return "\n".join([*lines, ")", _RGBA]).rstrip("\n") + "\n"
