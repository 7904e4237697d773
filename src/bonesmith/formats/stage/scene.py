"""A scene as its author wrote it. Lengths are pixels, y points down, and times are seconds.

Everything here is immutable, so the simulation, the view and a bot can share one scene.
"""

from collections.abc import Collection, Mapping
from fractions import Fraction
from hashlib import sha256

import msgspec
from msgspec import Struct

AIR, SOLID, LEDGE, LADDER, LADDER_TOP, FIRE, CABLE, DECOR = ".#=HT^-,"
LEGEND = {
    AIR: "air",
    SOLID: "solid",
    LEDGE: "ledge",
    LADDER: "ladder",
    LADDER_TOP: "ladder_top",
    FIRE: "fire",
    CABLE: "cable",
    DECOR: "decor",
}
LAYER_KINDS = ("band", "skyline", "windows", "smoke", "stars")


class Layer(Struct, frozen=True):
    """A backdrop. It scrolls by `depth` times the camera: 0 stands still, 1 moves with the tiles."""

    name: str
    kind: str  # One of LAYER_KINDS.
    depth: float
    color: tuple[int, ...]
    y: int
    h: int | None  # None reaches the bottom of the picture.
    art: Mapping[str, str]
    line: int


class Row(Struct, frozen=True):
    """A prefab, or an entity with its prefab's keys filled in. It holds only what was written."""

    kind: str
    name: str
    prefab: str
    feet: tuple[Fraction, Fraction] | None  # The middle of its bottom edge. Only a prefab may have none.
    beh: tuple[str, ...] | None  # None leaves the choice to the kind.
    numbers: Mapping[str, Fraction]
    words: Mapping[str, str]  # team, shot, drop
    art: Mapping[str, str]  # For the view alone.
    line: int


class Vocabulary(Struct, frozen=True):
    """The names that a game lets a scene use. Each mapping takes a spelling to the proper name."""

    kinds: Mapping[str, str]
    behaviours: Mapping[str, str]
    keys: Collection[str]  # Whole-number keys of an entity, beyond the format's own.
    rules: Collection[str]  # Whole-number keys of `set` that the simulation reads.


class Scene(Struct, frozen=True):
    """What a .rml file holds: the tiles, the entities and the rules that a world starts from."""

    name: str
    gravity: Fraction  # Pixels a second, each second.
    tile: int
    seed: int
    settings: Mapping[str, str]  # Every `set` key, as written.
    rules: Mapping[str, int]  # Those of them that the simulation reads.
    layers: tuple[Layer, ...]
    prefabs: Mapping[str, Row]
    entities: tuple[Row, ...]  # The first has id 1 in a world.
    tiles: tuple[str, ...]  # Rows of equal length, from the top.
    tiles_line: int  # The line of the file that holds row 0.
    file: str
    text: str

    @property
    def width(self) -> int:
        """In cells."""
        return len(self.tiles[0])

    @property
    def height(self) -> int:
        """In cells."""
        return len(self.tiles)

    @property
    def hash(self) -> str:
        """A digest of what the simulation reads: art, layers, decor, metadata and comments are left out."""
        played = (
            (str(self.gravity), self.tile, self.seed, sorted(self.rules.items())),
            [_played(self.prefabs[name]) for name in sorted(self.prefabs)],
            [_played(row) for row in self.entities],
            [row.replace(DECOR, AIR) for row in self.tiles],
        )
        return sha256(msgspec.json.encode(played)).hexdigest()[:16]


def _played(row: Row) -> tuple[object, ...]:
    values = sorted((key, str(value)) for key, value in (*row.numbers.items(), *row.words.items()))
    return row.kind, row.name, row.prefab, [str(each) for each in row.feet or ()], row.beh, values
