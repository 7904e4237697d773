"""Drawing the tiles. What stands still is kept in square chunks; fire is drawn on each frame."""

from functools import lru_cache

from PIL import Image, ImageDraw

from bonesmith.base.names import suggest
from bonesmith.formats.stage.scene import AIR, CABLE, DECOR, FIRE, LADDER, LADDER_TOP, LEDGE, LEGEND, SOLID
from bonesmith.play.stage.sim.state import FPS
from bonesmith.play.stage.view import tile_art
from bonesmith.play.stage.view.camera import Lens
from bonesmith.play.stage.view.keys import KeyReader
from bonesmith.play.stage.view.paint import Picture, blank, lay, noise, stencil_of

NAMES = (*(name for letter, name in LEGEND.items() if letter != AIR), "solid_top")
_CHUNK, _KEPT_CHUNKS = 6, 128
_SIDES = ((0, -1), (1, 0), (0, 1), (-1, 0))
_STANDS_IN = {"solid_top": "solid", "ladder_top": "ladder"}


class Tiles:
    def __init__(self, reader: KeyReader, lens: Lens) -> None:
        self._cell, settings = lens.cell, reader.scene.settings
        self._rows = reader.scene.tiles
        self._stone = reader.colour(settings, "stone") or tile_art.STONE
        self._own: dict[str, list[Picture]] = {}
        self._fire_rate = 12.0
        for key in (key for key in settings if key.startswith("tile.")):
            if (name := key[5:]) not in NAMES:
                reader.complain(key, settings[key], 0, "is for no tile", suggest(name, NAMES, "tile"))
            elif found := reader.drawn(settings, key):
                self._own[name] = [self._sized(cel.picture) for cel in found[0].frames]
                self._fire_rate = found[1] if name == "fire" and found[1] else self._fire_rate
        self._flames = self._own.get("fire") or [
            self._sized(tile_art.flames(n)) for n in range(tile_art.FLAMES)
        ]
        self._glow = self._sized(_glow(), 3, 3)
        self._chunk = lru_cache(_KEPT_CHUNKS)(self._painted)

    def draw(self, frame: Picture, rows: tuple[str, ...], left: int, top: int) -> None:
        if rows != self._rows:
            self._rows = rows
            self._chunk.cache_clear()
        side = _CHUNK * self._cell
        for down in range(top // side, (top + frame.height - 1) // side + 1):
            for across in range(left // side, (left + frame.width - 1) // side + 1):
                if chunk := self._chunk(across, down):
                    picture, stencil, x, y = chunk
                    lay(frame, picture, across * side + x - left, down * side + y - top, stencil)

    def draw_fire(self, frame: Picture, now: int, left: int, top: int) -> None:
        cell = self._cell
        first, end = max(left // cell - 1, 0), (left + frame.width) // cell + 2
        rows = range(max(top // cell - 1, 0), min((top + frame.height) // cell + 2, len(self._rows)))
        burning = [
            (column, row)
            for row in rows
            if FIRE in (part := self._rows[row][first:end])
            for column, letter in enumerate(part, first)
            if letter == FIRE
        ]
        for column, row in burning:
            if self._at(column, row - 1) != FIRE:
                lay(frame, self._glow, (column - 1) * cell - left, (row - 1) * cell - top)
        for column, row in burning:
            phase = int(now * self._fire_rate / FPS) + 3 * column
            lay(frame, self._flames[phase % len(self._flames)], column * cell - left, row * cell - top)

    def _at(self, column: int, row: int) -> str:
        """Beside the stage is wall. Below it the last row goes on, so that a floor shows no underside."""
        if not 0 <= column < len(self._rows[0]):
            return SOLID if row >= 0 else AIR
        return AIR if row < 0 else self._rows[min(row, len(self._rows) - 1)][column]

    def _painted(self, across: int, down: int) -> tuple[Picture, Picture, int, int] | None:
        """The chunk's picture without its clear margins, its stencil, and where that is in the chunk."""
        cell = self._cell
        chunk = blank(_CHUNK * cell, _CHUNK * cell)
        # A sloping cable reaches into the rows above and below its own.
        for y in range(-1, _CHUNK + 1):
            for x in range(_CHUNK):
                column, row = across * _CHUNK + x, down * _CHUNK + y
                if row <= len(self._rows) and (picture := self._picture(column, row)):
                    chunk.alpha_composite(picture, (x * cell, y * cell - (picture.height - cell) // 2))
        if (box := chunk.getbbox()) is None:
            return None
        chunk = chunk.crop(box)
        return chunk, stencil_of(chunk), box[0], box[1]

    def _picture(self, column: int, row: int) -> Picture | None:
        if (letter := self._at(column, row)) in (AIR, FIRE):
            return None
        above, right, below, left = (self._at(column + dx, row + dy) for dx, dy in _SIDES)
        name, chance = "solid_top" if letter == SOLID != above else LEGEND[letter], noise(column, row)
        if own := self._own.get(name) or self._own.get(_STANDS_IN.get(name, "")):
            return own[int(chance * len(own))]
        variant = int(chance * tile_art.VARIANTS)
        if letter == SOLID:
            buried = all(self._at(column + dx, row + dy) == SOLID for dx in (-1, 0, 1) for dy in (-1, 0, 1))
            bare = above != SOLID, right != SOLID, below != SOLID, left != SOLID
            return self._sized(tile_art.solid(self._stone, bare, buried, variant))
        if letter == CABLE:
            before, after = (
                next((step for step in (0, 1, -1) if self._at(column + way, row + step) == CABLE), None)
                for way in (-1, 1)
            )
            return self._sized(tile_art.cable(before, after), 1, 3)
        if letter == DECOR:
            return self._sized(tile_art.decor(below in (SOLID, LEDGE), above == SOLID, variant))
        if letter == LEDGE:
            return self._sized(tile_art.ledge(left != LEDGE, right != LEDGE))
        assert letter in (LADDER, LADDER_TOP)
        return self._sized(tile_art.ladder(letter == LADDER_TOP))

    def _sized(self, picture: Picture, columns: int = 1, rows: int = 1) -> Picture:
        shrinks = picture.width > columns * self._cell
        manner = Image.Resampling.BOX if shrinks else Image.Resampling.NEAREST
        return picture.resize((columns * self._cell, rows * self._cell), manner)


def _glow() -> Picture:
    picture = blank(48, 48)
    for ring, radius in enumerate((22, 17, 12), 1):
        ImageDraw.Draw(picture).ellipse(
            (24 - radius, 25 - radius, 23 + radius, 24 + radius), (255, 130, 50, 11 * ring)
        )
    return picture
