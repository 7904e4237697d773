"""The loose images, and blurred copies of them to match against frames."""

import math
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from bonesmith.author.fit.refine.frame import premultiplied
from bonesmith.author.fit.zero.codes import FIT_NO_IMAGES
from bonesmith.base.files import missing, shown
from bonesmith.base.findings import Place, Refused
from bonesmith.base.pixels import Pixels, read_pixels
from bonesmith.geometry.arrays import Floats

Colours = NDArray[np.float32]

BLUR = 0.7
"""In pixels, on frames and art alike. It hides how differently two renderers sample a texture."""
ROUND = 12
"""How many symmetries round art is said to have."""
_SAMPLES = 64
# Two pictures of one thing differ by less than this mean colour distance, as a share of their paint.
_SAME = 0.06


class Sprite(NamedTuple):
    """`cells` and `grid` are as the kernel takes them. `points` are texels spread over the art, with their
    `colours`."""

    cells: Colours
    grid: Floats
    points: Floats
    colours: Colours


class Art:
    """One image, or its mirror image. Its space is texels about the image's centre, y down."""

    def __init__(self, file: str, pixels: Pixels, original: "Art | None" = None) -> None:
        self.file, self.pixels, self.original = file, pixels, original or self
        self.mirrored = original is not None
        self.colours = premultiplied(pixels)
        alpha = self.colours[..., 3]
        self.area = float(alpha.sum() / alpha.max())
        self.half = np.array(alpha.shape[::-1]) / 2
        solid = np.argwhere(alpha >= alpha.max() / 2)[:, ::-1] + 0.5 - self.half
        self.centre: Floats = solid.mean(axis=0)
        self.points = _spread(solid, 400)
        spreads, axes = np.linalg.eigh(np.cov(solid.T, bias=True) + np.eye(2) / 12)
        self.axis: Floats = axes[:, 1]
        self.slimness = math.sqrt(spreads[1] / spreads[0])
        self.radius = float(np.linalg.norm(solid - self.centre, axis=1).max()) + 1
        self._sprites: dict[int, Sprite] = {}

    @cached_property
    def mirror(self) -> "Art":
        return self.original if self.mirrored else Art(self.file, self.pixels[:, ::-1], self)

    @cached_property
    def palette(self) -> Floats:
        """The share of the art in each of 64 colours."""
        bins = (self.pixels[..., :3] // 64) @ np.array([16, 4, 1])
        counts = np.bincount(bins.ravel(), self.colours[..., 3].ravel(), 64)
        return np.asarray(counts / counts.sum(), np.float64)

    @cached_property
    def symmetries(self) -> list[Floats]:
        """The turns, as 3 x 3 matrices, that leave the art looking the same. The first is no turn."""
        cells, grid, _, _ = self.sprite(12 / self.radius)
        middle = (self.centre * grid[0] + grid[1:])[::-1]

        def holds(order: int) -> bool:
            spin = np.eye(3)
            spin[:2, :2] = turn(math.tau / order)
            shift = np.append(middle - spin[:2, :2] @ middle, 0)
            turned = ndimage.affine_transform(cells, spin, shift, order=1)
            return bool(np.abs(turned - cells).max() < _SAME * 2 * cells.max())

        order = ROUND if holds(7) else next((order for order in (8, 6, 5, 4, 3, 2) if holds(order)), 1)
        return [about(turn(math.tau * step / order), self.centre, self.centre) for step in range(order)]

    def sprite(self, scale: float) -> Sprite:
        """As it looks in a blurred frame at `scale` pixels a texel."""
        step = round(4 * math.log2(scale))
        if step not in self._sprites:
            self._sprites[step] = self._blurred(2 ** (step / 4))
        return self._sprites[step]

    def _blurred(self, scale: float) -> Sprite:
        cell = max(1, int(0.6 / scale))
        # Averaging a cell, and sampling between cells, both blur a little already.
        sigma = math.sqrt(max((BLUR / scale / cell) ** 2 - (0.25 if cell > 1 else 0), 0.01))
        border = math.ceil(2.5 * sigma) + 1
        pads = [(border * cell, border * cell + -size % cell) for size in self.colours.shape[:2]]
        padded = np.pad(self.colours, [*pads, (0, 0)])
        rows = padded.reshape(-1, cell, padded.shape[1], 4).mean(axis=1)
        cells = rows.reshape(len(rows), -1, cell, 4).mean(axis=2)
        cells = ndimage.gaussian_filter(cells, (sigma, sigma, 0), truncate=2.5, mode="constant")
        grid = np.array([1 / cell, *(self.half / cell + border - 0.5)])
        picks = _spread(np.argwhere(cells[..., 3] >= 0.4 * cells[..., 3].max()), _SAMPLES)
        return Sprite(cells, grid, (picks[:, ::-1] - grid[1:]) * cell, cells[picks[:, 0], picks[:, 1]])


def read_art(folder: Path) -> tuple[list[Art], list[str]]:
    """The PNGs in a folder and below it, by name, and the names of those that are blank."""
    if not folder.is_dir():
        raise missing(folder, "folder")
    paths = sorted(path for path in folder.rglob("*") if path.suffix.lower() == ".png" and path.is_file())
    read = {shown(path.relative_to(folder)): read_pixels(path) for path in paths}
    arts = [Art(file, pixels) for file, pixels in read.items() if pixels[..., 3].any()]
    if not arts:
        fix = "give the folder that holds the parts, one PNG each"
        raise Refused(FIT_NO_IMAGES.fail("this folder holds no images", Place(shown(folder)), fix=fix))
    return arts, [file for file, pixels in read.items() if not pixels[..., 3].any()]


def turn(angle: float) -> Floats:
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, -sin], [sin, cos]])


def about(linear: Floats, source: Floats, target: Floats) -> Floats:
    """The 3 x 3 matrix with that linear part which takes `source` to `target`."""
    matrix = np.eye(3)
    matrix[:2, :2], matrix[:2, 2] = linear, target - linear @ source
    return matrix


def moved(matrix: Floats, points: Floats) -> Floats:
    return points @ matrix[:2, :2].T + matrix[:2, 2]


def scale_of(matrix: Floats) -> float:
    return math.sqrt(abs(matrix[0, 0] * matrix[1, 1] - matrix[0, 1] * matrix[1, 0]))


def _spread(points: NDArray[Any], count: int) -> NDArray[Any]:
    """`count` of the points, by the golden ratio so that they fall in no pattern."""
    picks: NDArray[np.intp] = np.sort(
        (np.arange(count) * (math.sqrt(5) - 1) / 2 % 1 * len(points)).astype(int)
    )
    return points[picks]
