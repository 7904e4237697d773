"""How much of the stage is in the picture, and which part."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from bonesmith.formats.stage.scene import Scene
from bonesmith.play.stage.sim.state import ONE
from bonesmith.play.stage.sim.view import View

DOTS = 16  # Pixels of built-in art along a tile.
_SCREEN = 1280, 720
_LARGEST_WHOLE = 4096
_FOLLOWED = 40  # The camera is a weighted mean of where it has wanted to be over this many frames.
_LEAD, _JUMP_TILES = 0.06, 3


class Lens(NamedTuple):
    """Sizes in the picture's pixels."""

    width: int
    height: int
    cell: int  # A tile's side.
    zoom: float  # A scene pixel's side.

    @property
    def dot(self) -> int:
        """The side of a pixel of built-in art."""
        return max(round(self.cell / DOTS), 1)

    def pixels(self, units: float) -> int:
        """Of a length in the simulation's units. Halves go up, so a steady walk does not stutter."""
        return math.floor(units * self.zoom / ONE + 0.5)


def following_lens(scene: Scene, sight: tuple[int, int] | None) -> Lens:
    """`sight` is in scene pixels."""
    tile = scene.tile
    width, height = sight or (
        min(max(scene.width, 15), 30) * tile,
        min(max(scene.height * 8, 72), 135) * tile // 8,
    )
    fit = min(_SCREEN[0] / width, _SCREEN[1] / height)
    cell = tile * int(fit) if fit >= 1 else max(int(tile * fit), 1)
    return Lens(max(width * cell // tile, 1), max(height * cell // tile, 1), cell, cell / tile)


def whole_lens(scene: Scene) -> Lens:
    longest = max(scene.width, scene.height)
    cell = max(min(following_lens(scene, None).cell, _LARGEST_WHOLE // longest), 1)
    return Lens(scene.width * cell, scene.height * cell, cell, cell / scene.tile)


def corner(lens: Lens, views: Sequence[View]) -> tuple[int, int]:
    """The picture's top left corner on the stage, in the picture's pixels, for the last of `views`."""
    scene, player = views[-1].scene, views[-1].player
    spare_x, spare_y = scene.width * lens.cell - lens.width, scene.height * lens.cell - lens.height
    x, y = 0, spare_y
    if player is not None:
        wanted = _wanted(lens, views)[-_FOLLOWED:]
        wanted = wanted[:1] * (_FOLLOWED - len(wanted)) + wanted
        weights = [rank * rank for rank in range(1, _FOLLOWED + 1)]
        mean_x, mean_y = (
            sum(weight * spot[axis] for weight, spot in zip(weights, wanted, strict=True)) / sum(weights)
            for axis in (0, 1)
        )
        # Rounded as a lag behind the player, who would otherwise shiver by a pixel against the camera.
        x = lens.pixels(player.x) + _within(lens.pixels(mean_x - player.x), lens.width // 3)
        y = lens.pixels(player.y) + _within(lens.pixels(mean_y - player.y), lens.height // 3)
        x, y = x - lens.width // 2, y - lens.height * 3 // 5
    # A stage smaller than the picture stands in the middle of its bottom edge.
    return min(max(x, 0), spare_x) if spare_x > 0 else spare_x // 2, min(max(y, 0), spare_y)


def _wanted(lens: Lens, views: Sequence[View]) -> list[tuple[float, float]]:
    """Ahead of the player, and level with the last footing, so that a jump does not bob the picture."""
    spots: list[tuple[float, float]] = []
    footing = None
    for view in views:
        if (player := view.player) is None:
            continue
        if footing is None or player.grounded or player.grip:
            footing = player.y
        footing = min(max(footing, player.y), player.y + _JUMP_TILES * view.scene.tile * ONE)
        spots.append((player.x + player.facing * _LEAD * lens.width * ONE / lens.zoom, footing))
    return spots


def _within(value: int, most: int) -> int:
    return max(-most, min(value, most))
