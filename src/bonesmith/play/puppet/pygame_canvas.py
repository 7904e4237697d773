"""Rendering puppets onto a pygame surface. pygame is imported only when one is made."""

from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from bonesmith.base.pixels import Pixels
from bonesmith.base.usage import misuse
from bonesmith.play.puppet.camera import Camera, Rectangle, refuse

if TYPE_CHECKING:
    from pygame import Surface


class PygameCanvas(Camera):
    """Draws over what is on `surface`, within its clip. The other arguments are those of `Canvas`.

    The camera follows the surface's size, and `surface` can be replaced.
    """

    def __init__(
        self,
        surface: "Surface",
        *,
        x: float = 0.0,
        y: float = 0.0,
        zoom: float = 1.0,
        y_down: bool | None = None,
        supersample: int = 2,
    ) -> None:
        try:
            import pygame
        except ImportError:
            fix = 'run `pip install ".[game]"` in a clone of bonesmith, or `pip install pygame-ce`'
            raise misuse(f"PygameCanvas needs pygame-ce: {fix}", fix) from None
        super().__init__(x, y, zoom, y_down, supersample)
        self._pygame = pygame
        self.surface = surface

    @property
    def surface(self) -> "Surface":
        return self._surface

    @surface.setter
    def surface(self, value: "Surface") -> None:
        if not isinstance(value, self._pygame.Surface):
            refuse("surface", value, "give a pygame.Surface, such as what pygame.display.set_mode returns")
        self._surface = value

    @property
    def size(self) -> tuple[int, int]:
        """Width and height, in pixels."""
        return self._surface.get_size()

    def _lay(self, pixels: Pixels, at: Rectangle) -> None:
        # pygame blends with vector instructions only in this order, which is a window's.
        data = Image.fromarray(pixels).tobytes("raw", "BGRA")
        self._surface.blit(self._pygame.image.frombuffer(data, pixels.shape[1::-1], "BGRA"), at[:2])

    def _read(self, at: Rectangle) -> Pixels:
        left, top, right, bottom = at
        part = self._surface.subsurface(left, top, right - left, bottom - top)
        data = self._pygame.image.tobytes(part, "RGBA")
        return np.frombuffer(data, np.uint8).reshape(bottom - top, right - left, 4)

    def _write(self, pixels: Pixels, at: Rectangle) -> None:
        # A blit onto transparent pixels copies, alpha and all.
        self._surface.fill((0, 0, 0, 0), (at[:2], pixels.shape[1::-1]))
        self._lay(pixels, at)
