"""A picture to render puppets into, with no window."""

from collections.abc import Sequence
from numbers import Integral

import numpy as np
from PIL import Image, ImageColor

from bonesmith.base import limits
from bonesmith.base.findings import Place
from bonesmith.base.pixels import Pixels
from bonesmith.play.puppet.camera import Camera, Rectangle, refuse, whole


class Canvas(Camera):
    """A picture with the world point (`x`, `y`) at its centre, at `zoom` pixels a unit.

    `background` is a CSS colour, or red, green, blue and optionally alpha in 0..255; None is
    transparent. `supersample` is the number of samples along each side of a pixel, from 1 to 8.
    Each puppet comes out upright, unless `y_down` fixes one direction of y for all.
    """

    def __init__(
        self,
        width: int,
        height: int,
        *,
        x: float = 0.0,
        y: float = 0.0,
        zoom: float = 1.0,
        background: str | Sequence[int] | None = None,
        y_down: bool | None = None,
        supersample: int = 2,
    ) -> None:
        super().__init__(x, y, zoom, y_down, supersample)
        width, height = whole("width", width), whole("height", height)
        limits.IMAGE_SIDE.check(max(width, height), Place(), "make a smaller canvas")
        limits.IMAGE_PIXELS.check(width * height, Place(), "make a smaller canvas")
        self._background = _colour(background)
        self._picture = Image.new("RGBA", (width, height), self._background)

    @property
    def size(self) -> tuple[int, int]:
        """Width and height, in pixels."""
        return self._picture.size

    def clear(self) -> None:
        """Fills the picture with its background."""
        self._picture.paste(self._background, (0, 0, *self.size))

    def image(self) -> Image.Image:
        """A copy of the picture, as RGBA with straight alpha."""
        return self._picture.copy()

    def _lay(self, pixels: Pixels, at: Rectangle) -> None:
        self._picture.alpha_composite(Image.fromarray(pixels), at[:2])

    def _read(self, at: Rectangle) -> Pixels:
        return np.asarray(self._picture.crop(at))

    def _write(self, pixels: Pixels, at: Rectangle) -> None:
        self._picture.paste(Image.fromarray(pixels), at)


def _colour(background: str | Sequence[int] | None) -> tuple[int, ...]:
    if background is None:
        return 0, 0, 0, 0
    try:
        channels = list(ImageColor.getrgb(background) if isinstance(background, str) else background)
    except (TypeError, ValueError):
        channels = []
    if len(channels) not in (3, 4) or not all(isinstance(n, Integral) and 0 <= n <= 255 for n in channels):
        refuse("background", background, 'give a colour such as "#203040" or (32, 48, 64), or None')
    return tuple(int(channel) for channel in [*channels, 255][:4])
