"""Scoring one rigid part at every position and angle in a picture.

    part = template(image, pivot)                   # the art, at the picture's scale
    scene = backdrop(target, under, above)          # what is placed already, below and above it
    grid = scores(part, scene, window, ANGLES)      # [angle, y, x]; lower is better
    angle, y, x = np.unravel_index(grid.argmin(), grid.shape)

The pivot is then at the centre of pixel (window.left + x, window.top + y), and the part is turned by
ANGLES[angle], clockwise on the screen. Images are [y, x, RGBA], premultiplied, from 0 to 1, and should
have been through `softened`. Work at a scale where the figure covers about FIGURE_AREA pixels.

A score is the change in the number of unexplained pixels when the part is put in. A match gains, covering
the background costs, and a mismatch on pixels that were unexplained anyway is neutral, so a part is found
even when much of it is hidden.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter

from bonesmith.author.fit.kernels._search import score_part
from bonesmith.base.pixels import Pixels
from bonesmith.geometry.arrays import Floats

Grid = NDArray[np.float32]

FIGURE_AREA = 4500
ANGLES: Floats = np.linspace(0, math.tau, 60, endpoint=False)
BLUR = 0.7
"""In pixels: enough to forgive the rounding of positions and angles."""
KNEE = 0.16
"""The colour distance at which a pixel counts as half unexplained."""
SAMPLES = 96
_GROUP = 8
"""The kernel takes samples in eights."""
_UNIT = 32767 // SAMPLES
"""One sample's whole loss, such that a part's sum fits 16 bits."""
_FAINT = 0.25
"""Pixels under this share of a part's strongest are its blurred rim, and are not sampled."""


class Window(NamedTuple):
    """A box of pixels, which may reach outside the picture. `right` and `bottom` are just past it."""

    left: int
    top: int
    right: int
    bottom: int

    def grown(self, by: float) -> "Window":
        step = math.ceil(by)
        return Window(self.left - step, self.top - step, self.right + step, self.bottom + step)

    def within(self, other: "Window") -> "Window":
        """What the two share, or else the nearest pixels of `other`."""
        left = min(max(self.left, other.left), other.right - 1)
        top = min(max(self.top, other.top), other.bottom - 1)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Window(left, top, max(right, left + 1), max(bottom, top + 1))


class Template(NamedTuple):
    """Samples of a part: `offsets` [sample, xy] from its pivot, y down. It covers `area` pixels."""

    offsets: Floats
    colours: Grid
    area: float


def softened(picture: Pixels) -> Grid:
    """Straight RGBA bytes as the search wants them: premultiplied, from 0 to 1, and blurred."""
    image = picture.astype(np.float32) / 255
    image[..., :3] *= image[..., 3:]
    return np.asarray(gaussian_filter(image, BLUR, radius=2, axes=(0, 1), mode="nearest"), np.float32)


def template(image: Grid, pivot: tuple[float, float]) -> Template | None:
    """`pivot` is x, y in the image, whose first pixel has its centre at 0.5, 0.5. None if it is blank."""
    strength = image.max(axis=2)
    rows, columns = np.nonzero(strength > _FAINT * strength.max())
    if not len(rows):
        return None
    count = min(SAMPLES, -(-len(rows) // _GROUP) * _GROUP)
    # Even steps through the pixels could fall into columns; the golden ratio staggers them.
    stagger = np.arange(count) * (math.sqrt(5) - 1) / 2 % 1
    chosen = ((np.arange(count) + stagger) * len(rows) / count).astype(np.intp)
    offsets = np.column_stack([columns[chosen], rows[chosen]]) + 0.5 - pivot
    return Template(offsets, np.ascontiguousarray(image[rows[chosen], columns[chosen]]), float(len(rows)))


def backdrop(target: Grid, under: Grid, above: Grid | None = None) -> Grid:
    """The planes that `scores` reads. `under` includes the background; `above` is on transparency."""
    planes = np.empty((10, *target.shape[:2]), np.float32)
    planes[:4] = np.moveaxis(target if above is None else target - above, 2, 0)
    planes[4:8] = np.moveaxis(under, 2, 0)
    planes[8] = 1 if above is None else 1 - above[..., 3]
    error = np.square(planes[:4] - planes[8] * planes[4:8]).sum(axis=0)
    planes[9] = error / (error + KNEE**2)
    return planes


def unexplained(scene: Grid) -> Grid:
    """[y, x] of a `backdrop`: from 0 where what is placed matches the picture, towards 1."""
    return np.asarray(scene[9])


def turned(offsets: Floats, angles: Floats) -> Floats:
    """[angle, ..., xy]: `offsets` turned clockwise on the screen."""
    points = np.multiply.outer(np.exp(1j * angles), offsets[..., 0] + 1j * offsets[..., 1])
    return np.stack([points.real, points.imag], axis=-1)


def scores(part: Template, scene: Grid, window: Window, angles: Floats = ANGLES) -> Grid:
    """[angle, y, x], in pixels. Samples that fall outside the picture are neutral."""
    offsets = np.rint(turned(part.offsets, angles)).astype(np.int32)
    sums = np.zeros((len(angles), window.bottom - window.top, window.right - window.left), np.int16)
    reach = int(np.abs(offsets).max())
    score_part(sums, scene, part.colours, offsets, window.left, window.top, reach, KNEE**2, _UNIT)
    return np.multiply(sums, np.float32(part.area / len(part.colours) / _UNIT), dtype=np.float32)
