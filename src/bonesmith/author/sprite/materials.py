"""Materials: ramps of colour, brightest first, that run from warm light to cool shadow."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bonesmith.formats.sprites.palette import colours_of
from bonesmith.formats.sprites.sprite import Colour

GLINT, LIGHT, BASE, SHADOW, LINE = TONES = range(5)


@dataclass(frozen=True)
class Material:
    """`ramp` has a colour for each of `TONES`. A `glossy` material takes a highlight inside its form."""

    name: str
    ramp: tuple[Colour, ...]
    use: str = ""
    glossy: bool = False


_TABLE = (
    ("steel", "f4f8fa bccad8 8494b0 566084 272a47", "armour, blades, machines", True),
    ("iron", "a9b2c0 757e96 50566f 373950 1a1829", "guns, dark metal", True),
    ("gold", "fffbc2 fbd955 e3a032 ad6328 552a24", "trim, coins, brass", True),
    ("copper", "ffd7a3 ec9a58 c2623a 873a31 411c27", "pipes, rust", True),
    ("skin", "ffe9c9 fbcda0 eaa67e c07462 5e2f38", "light skin", False),
    ("tan", "f2c592 d9a06a b87a4e 8a503d 43242c", "brown skin", False),
    ("umber", "bd8660 98613f 74442f 522c29 26151e", "dark skin", False),
    ("hair", "b9814a 8a5434 613629 42232a 21131e", "brown hair, fur", False),
    ("ginger", "ffc06a ee8a3a c55a2b 8a3529 451b26", "red hair, fox fur", False),
    ("blond", "fff5bd f5d97e d9ab54 a4733f 50322c", "fair hair, straw", False),
    ("leather", "d6a066 b0763f 885130 5e332a 2e1920", "boots, belts, packs", False),
    ("wood", "e8c283 c99a5b a06f42 714733 38222a", "crates, bows, handles", False),
    ("cloth", "fffaea efe2c2 cdb999 9a8477 493a48", "linen, canvas, bone", False),
    ("white", "ffffff eef2f7 c9d2e4 939cc0 44466e", "snow, coats, ghosts", False),
    ("black", "757590 52516b 3a384f 29263b 120f1c", "suits, black hair", False),
    ("stone", "d0ccc0 a8a5a3 7f7d88 58566c 2b283d", "rock, concrete", False),
    ("navy", "86aee0 5580c4 3a589e 2a3872 161838", "uniforms, denim", False),
    ("sky", "e0fbff 96dcf8 58ace6 3c72bd 22306a", "ice, glass, water", True),
    ("teal", "a8f0d4 54c7b0 2f9494 24616f 152c40", "cloth, scales", False),
    ("green", "c0e07a 7fb851 4a8c46 2d5f42 152e2c", "leaves, cloaks", False),
    ("olive", "cac680 9c9f55 6f7a40 495336 21271f", "fatigues, moss", False),
    ("slime", "f0ffb8 a9ec5a 5cc244 2c8749 16423c", "slime, acid", True),
    ("red", "ffa77e ee6450 c5363f 87223f 41142e", "capes, scarves", False),
    ("purple", "e2b0f2 b078dc 7f4cb8 54328a 281a4a", "robes, magic", False),
    ("pink", "ffe3e0 ffb0bd ee7a9f b44c84 592653", "cloth, petals", False),
    ("fire", "fffde0 ffe562 ffa62e ee5a28 92222e", "flames, lamps", True),
)
MATERIALS: Mapping[str, Material] = {
    name: Material(name, colours_of(ramp), use, glossy) for name, ramp, use, glossy in _TABLE
}
DEFAULT_ZONES: Mapping[str, str] = {"#": "steel", "%": "skin", "@": "leather", "&": "navy", "+": "gold"}

# Which of a short ramp's colours each tone takes.
_SPREAD = {2: (0, 0, 0, 1, 1), 3: (0, 0, 1, 2, 2), 4: (0, 0, 1, 2, 3), 5: (0, 1, 2, 3, 4)}
# For each tone, what a single colour is mixed with, and by how many hundredths.
_SUN, _NIGHT = (255, 246, 200), (18, 12, 44)
_MIXES = ((_SUN, 55), (_SUN, 26), (_SUN, 0), (_NIGHT, 36), (_NIGHT, 74))


def declared(name: str, colours: Sequence[Colour]) -> Material:
    """The material of a `ramp` line. A single colour is the base tone, and the rest are derived."""
    if len(colours) == 1:
        return Material(name, tuple(mixed(colours[0], other, share) for other, share in _MIXES))
    return Material(name, tuple(colours[index] for index in _SPREAD[len(colours)]))


def mixed(colour: Colour, other: Colour, hundredths: int) -> Colour:
    red, green, blue = (a + (b - a) * hundredths // 100 for a, b in zip(colour, other, strict=True))
    return red, green, blue
