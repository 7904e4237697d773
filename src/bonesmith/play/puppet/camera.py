"""What every canvas shares: a camera, and rasterising just the pixels that a figure covers."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import pairwise
from numbers import Integral
from typing import NoReturn

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from bonesmith.base.pixels import Pixels
from bonesmith.base.usage import misuse
from bonesmith.engine.draw.raster import MOST_SUPERSAMPLE, rasterise
from bonesmith.engine.draw.scene import Scene
from bonesmith.engine.pose.poses import Poses
from bonesmith.formats.spine.document import BLEND_MODES
from bonesmith.formats.viewport import Box, Viewport
from bonesmith.play.puppet.arguments import number
from bonesmith.play.puppet.blending import NEUTRAL, blended
from bonesmith.play.puppet.blueprint import Blueprint

Rectangle = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels; the last two are just outside."""


class Camera(ABC):
    """Shows the world point (`x`, `y`) at the centre of a picture, at `zoom` pixels a unit.

    While `y_down` is None, each puppet is drawn in its own rig's space, so it is upright: y is up
    for a build and down for a top-down rig. `to_world` and `to_pixel` then use the space of the
    puppet that was rendered last, or y up before any. True or False fixes one space for everything.
    """

    def __init__(self, x: float, y: float, zoom: float, y_down: bool | None, supersample: int) -> None:
        self.x, self.y, self.zoom, self.y_down = x, y, zoom, y_down
        self._supersample = whole("supersample", supersample, MOST_SUPERSAMPLE)
        self._last_was_down = False

    @property
    def x(self) -> float:
        return self._x

    @x.setter
    def x(self, value: float) -> None:
        self._x = number(value, "the canvas's `x`")

    @property
    def y(self) -> float:
        return self._y

    @y.setter
    def y(self, value: float) -> None:
        self._y = number(value, "the canvas's `y`")

    @property
    def zoom(self) -> float:
        return self._zoom

    @zoom.setter
    def zoom(self, value: float) -> None:
        if number(value, "the canvas's `zoom`") <= 0:
            refuse("zoom", value, "give the pixels for each world unit, above 0")
        self._zoom = float(value)

    @property
    def y_down(self) -> bool | None:
        return self._y_down

    @y_down.setter
    def y_down(self, value: bool | None) -> None:
        if not isinstance(value, bool | None):
            refuse("y_down", value, "give True, False, or None to follow each rig")
        self._y_down = value

    @property
    @abstractmethod
    def size(self) -> tuple[int, int]:
        """Width and height, in pixels."""

    def to_pixel(self, x: float, y: float) -> tuple[float, float]:
        """Where a world point is drawn, from the picture's top left corner."""
        width, height = self.size
        across, down = number(x, "x") - self._x, (number(y, "y") - self._y) * self._downwards
        return width / 2 + across * self._zoom, height / 2 + down * self._zoom

    def to_world(self, x: float, y: float) -> tuple[float, float]:
        """The world point at a place in the picture, such as the mouse's."""
        width, height = self.size
        across, down = number(x, "x") - width / 2, number(y, "y") - height / 2
        return self._x + across / self._zoom, self._y + down / self._zoom * self._downwards

    @property
    def _downwards(self) -> int:
        """The change in world y for a unit down the picture."""
        return 1 if (self._last_was_down if self._y_down is None else self._y_down) else -1

    @abstractmethod
    def _lay(self, pixels: Pixels, at: Rectangle) -> None:
        """Lays [y, x, RGBA] with straight alpha over the picture."""

    @abstractmethod
    def _read(self, at: Rectangle) -> Pixels: ...

    @abstractmethod
    def _write(self, pixels: Pixels, at: Rectangle) -> None:
        """Replaces pixels of the picture, alpha and all."""

    def _draw(self, figures: Sequence[tuple[Blueprint, Poses]]) -> None:
        """Draws the first row of each, back to front."""
        for blueprint, poses in figures:
            self._last_was_down = blueprint.top_down
            painter = blueprint.painter()
            if at := self._covered(painter.reach(poses)):
                self._draw_scene(painter.scene(poses, [0]), at)

    def _draw_scene(self, scene: Scene, at: Rectangle) -> None:
        layers = list(_layers(scene))
        for mode, layer in layers:
            part = at if len(layers) == 1 else self._covered(_bounds(layer))
            if part and mode == "normal":
                self._lay(self._rasterised(layer, part, None), part)
            elif part:
                pixels = self._rasterised(layer, part, NEUTRAL[mode])
                self._write(blended(self._read(part), pixels, mode), part)

    def _covered(self, box: Box | None) -> Rectangle | None:
        """The pixels that a box of the world touches, or None if it is out of sight."""
        if box is None:
            return None
        width, height = self.size
        (left, one), (right, other) = self.to_pixel(box.left, box.top), self.to_pixel(box.right, box.bottom)
        left, right = max(left, 0), min(right, width)
        top, bottom = max(min(one, other), 0), min(max(one, other), height)
        if left >= right or top >= bottom:
            return None
        return math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)

    def _rasterised(self, scene: Scene, at: Rectangle, background: Sequence[int] | None) -> Pixels:
        left, top, right, bottom = at
        x, y = self.to_world(left, bottom)
        if self._downwards > 0:
            # The rasteriser's y is always up.
            y, scene = (
                -y,
                replace(scene, vertices=_flipped(scene.vertices), outlines=_flipped(scene.outlines)),
            )
        columns, rows, zoom = right - left, bottom - top, self._zoom
        viewport = Viewport(x, y, columns / zoom, rows / zoom, zoom, columns, rows)
        pixels: Pixels = rasterise(scene, viewport, background=background, supersample=self._supersample)[0]
        return pixels


def _layers(scene: Scene) -> Iterator[tuple[str, Scene]]:
    """A scene of one picture, split wherever the blend mode changes."""
    blends = scene.batches["blend"].tolist()
    starts = [at for at, blend in enumerate(blends) if at == 0 or blend != blends[at - 1]]
    for start, stop in pairwise([*starts, len(blends)]):
        batches = scene.batches[start:stop]
        layer = replace(scene, batches=batches, starts=np.array([0, len(batches)], np.int32))
        yield BLEND_MODES[blends[start]], layer


def _bounds(scene: Scene) -> Box | None:
    spans = scene.batches[["first_vertex", "first_corner", "corner_count"]].tolist()
    points = scene.vertices[np.concatenate([first + scene.corners[at : at + n] for first, at, n in spans])]
    points = points[np.isfinite(points).all(axis=1)]
    return Box(*points.min(axis=0).tolist(), *points.max(axis=0).tolist()) if len(points) else None


def _flipped(points: NDArray[np.float64]) -> NDArray[np.float64]:
    return points * (1.0, -1.0)


def refuse(name: str, value: object, fix: str) -> NoReturn:
    raise misuse(f"the canvas's `{name}` is {value!r:.60}", fix)


def whole(name: str, value: object, most: int | None = None) -> int:
    """An argument that counts from 1. Raises `Misuse` for anything else."""
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not 1 <= int(value) <= (most or math.inf)
    ):
        refuse(name, value, "give a whole number from 1" + (f" to {most}" if most else ""))
    return int(value)
