"""Layered art in memory. Places are pixels of the source's canvas, y down."""

from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray
from PIL import Image

from bonesmith.base.pixels import Pixels

PAINTED = 8
"""Alpha above this is art, and the rest is dust."""
NEARLY_OPAQUE = 250
"""Alpha from this up is meant to be opaque."""
Window = tuple[int, int, int, int]
"""Left, top, right and bottom; the last two are exclusive."""


class Layer(Struct, frozen=True, eq=False):
    """`pixels` are [y, x, RGBA] with straight alpha.

    `groups` are the folders that hold it, outermost first.
    """

    name: str
    pixels: Pixels
    left: int = 0
    top: int = 0
    groups: tuple[str, ...] = ()
    hidden: bool = False

    @property
    def path(self) -> str:
        return "/".join([*self.groups, self.name])

    @property
    def window(self) -> Window:
        return self.left, self.top, self.left + self.pixels.shape[1], self.top + self.pixels.shape[0]

    @property
    def painted(self) -> NDArray[np.bool_]:
        return self.pixels[..., 3] > PAINTED

    def within(self, window: Window) -> Pixels:
        """A copy of its pixels in a window of the canvas, clear where it has none."""
        left, top, right, bottom = window
        box = left - self.left, top - self.top, right - self.left, bottom - self.top
        return np.array(Image.fromarray(self.pixels).crop(box))

    def trimmed(self, margin: int = 0) -> "Layer":
        """To the pixels that are not clear; to one pixel if all are."""
        left, top, right, bottom = Image.fromarray(self.pixels[..., 3]).getbbox() or (0, 0, 1, 1)
        x, y = self.left - margin, self.top - margin
        window = x + left, y + top, x + right + 2 * margin, y + bottom + 2 * margin
        return replace(self, pixels=self.within(window), left=window[0], top=window[1])

    def only(self, kept: NDArray[np.bool_]) -> "Layer":
        return replace(self, pixels=self.pixels * kept[..., None]).trimmed()

    def placed(self, scale: float, x: float = 0, y: float = 0) -> "Layer":
        """With its canvas scaled about the corner, then moved."""
        if scale == 1 and x % 1 == 0 and y % 1 == 0:
            return replace(self, left=self.left + int(x), top=self.top + int(y))
        corners = np.reshape(self.window, (2, 2)) * scale + (x, y)
        (left, top), (right, bottom) = (
            np.floor(corners[0]).astype(int) - 1,
            np.ceil(corners[1]).astype(int) + 1,
        )
        room = int(3 / scale) + 3
        padded = Image.fromarray(np.pad(self.pixels, ((room, room), (room, room), (0, 0))))
        box = (np.array([[left, top], [right, bottom]]) - (x, y)) / scale - (
            self.left - room,
            self.top - room,
        )
        image = padded.resize(
            (right - left, bottom - top), Image.Resampling.BICUBIC, tuple(box.ravel().tolist())
        )
        return replace(self, pixels=np.array(image), left=int(left), top=int(top)).trimmed()


class Fate(Struct, omit_defaults=True):
    """What became of one layer. `into` are the parts that hold its art."""

    layer: str
    fate: Literal["used", "merged", "dropped"]
    into: list[str] = []
    why: str | None = None


class Stack(Struct):
    """`layers` run back to front. `fates` are those of the layers that reading has already settled.

    `is_ordered` is false if nothing said which is in front. `is_generated` marks See-through's output.
    """

    width: int
    height: int
    layers: list[Layer]
    fates: list[Fate] = []
    is_ordered: bool = True
    is_generated: bool = False


def window_of(layers: Iterable[Layer]) -> Window:
    windows = np.array([each.window for each in layers])
    left, top = windows[:, :2].min(axis=0).tolist()
    right, bottom = windows[:, 2:].max(axis=0).tolist()
    return left, top, right, bottom


def stacked(layers: Sequence[Layer], window: Window | None = None) -> Layer:
    """The layers as one, named as the first is."""
    left, top, right, bottom = window or window_of(layers)
    canvas = Image.new("RGBA", (right - left, bottom - top))
    for layer in layers:
        x, y, x_end, y_end = layer.window
        shared = max(x, left), max(y, top), min(x_end, right), min(y_end, bottom)
        if shared[0] < shared[2] and shared[1] < shared[3]:
            canvas.alpha_composite(Image.fromarray(layer.within(shared)), (shared[0] - left, shared[1] - top))
    return replace(layers[0], pixels=np.array(canvas), left=left, top=top)
