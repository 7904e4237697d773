"""Finding the grid of an enlarged piece of pixel art, or saying that there is none."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bonesmith.base.pixels import Pixels
from bonesmith.formats.sprites.sprite import MOST_COLOURS

Lines = NDArray[np.intp]

# A grid is believed when edges that fell anywhere would fit it less often than this.
_CHANCE = 1e-3
# In a noisy picture, no line inside a cell may have more than this share of the contrast between cells.
_INSIDE_CONTRAST = 0.12
_LARGEST_NOISY_SCALE = 64
_FEWEST_NOISY_CELLS = 5
# Of the pixels on an edge, the share that are a blend of their two neighbours. Drawn pixel art has a few.
_BLENDED = 0.15
_MOST_CRISP_COLOURS = 256
_LEAST_UNEVEN_PERIOD = 1.15
_MOST_UNEVEN_LINES = 1024


@dataclass(frozen=True, eq=False)
class Grid:
    """`scale` is the whole enlargement: 1 for art at its own size, 0 if there is none to be found.

    `columns` and `rows` are where each cell starts. They are known at a scale of 0 too, when hard-edged
    art was enlarged by a fraction. `crisp` art has few colours and hard edges.
    """

    scale: int
    crisp: bool
    columns: Lines | None = None
    rows: Lines | None = None


def packed(pixels: Pixels) -> NDArray[np.uint32]:
    """One number for each RGBA pixel."""
    return np.ascontiguousarray(pixels).view("<u4")[..., 0]


def find_grid(pixels: Pixels) -> Grid:
    """Clear pixels must all be the same colour."""
    height, width = pixels.shape[:2]
    values = packed(pixels)
    xs = np.flatnonzero((values[:, 1:] != values[:, :-1]).any(0)) + 1
    ys = np.flatnonzero((values[1:] != values[:-1]).any(1)) + 1
    gaps = np.concatenate([np.diff(xs), np.diff(ys)])
    step = int(np.gcd.reduce(gaps))
    if step > 1:
        x, y = (int(edges[0]) if edges.size else 0 for edges in (xs, ys))
        # One gap only proposes the step. The rest are evidence, as is each side of the picture that fits.
        fitting = gaps.size - 1 + sum(side % step == 0 for side in (x, y, width - x, height - y))
        if gaps.size > 2 and fitting * math.log(step) > -math.log(_CHANCE):
            return Grid(step, True, _starts(width, step, x), _starts(height, step, y))
    crisp = _is_crisp(pixels[np.r_[0, ys]][:, np.r_[0, xs]])
    if uneven := _uneven_grid(xs, ys, width, height):
        return Grid(0, crisp, *uneven)
    if noisy := _noisy_grid(pixels):
        scale, x, y = noisy
        return Grid(scale, crisp, _starts(width, scale, x), _starts(height, scale, y))
    # Only a detail one pixel wide shows that the art cannot be an enlargement.
    if crisp and (gaps == 1).any():
        return Grid(1, True, np.arange(width), np.arange(height))
    return Grid(0, crisp)


def cells(pixels: Pixels, grid: Grid) -> Pixels | None:
    """The picture with one pixel for each cell, if the cells are known."""
    if grid.columns is None or grid.rows is None:
        return None
    if grid.scale == 1:
        return pixels
    # Compression rings most at a cell's edges, so the median is taken from points well inside it.
    shares = (0.5,) if grid.crisp else (0.3, 0.5, 0.7)
    rows, columns = (
        [starts + (np.diff(starts, append=length) * share).astype(np.intp) for share in shares]
        for starts, length in ((grid.rows, pixels.shape[0]), (grid.columns, pixels.shape[1]))
    )
    samples = np.sort([pixels[np.ix_(down, across)] for down in rows for across in columns], axis=0)
    return np.asarray(samples[len(samples) // 2])


def _starts(length: int, step: int, through: int) -> Lines:
    """A cell that the picture's edge cuts is kept."""
    return np.union1d(0, np.arange(through % step, length, step))


def _is_crisp(pixels: Pixels) -> bool:
    values = packed(pixels)
    # A tiny JPEG has few colours too, but nearly one for each pixel.
    if len(np.unique(values)) > min(_MOST_CRISP_COLOURS, max(MOST_COLOURS + 1, values.size // 8)):
        return False
    blends = edges = 0
    for view in (pixels, pixels.swapaxes(0, 1)):
        steps = np.diff(view.astype(np.int16), axis=0)
        at = steps[:-1].any(-1) | steps[1:].any(-1)
        before, after = steps[:-1][at].astype(np.int64), steps[1:][at].astype(np.int64)
        along = (before * after).sum(-1)
        # Two steps in the same direction through colour space, to within 10 degrees.
        parallel = 100 * along**2 > 97 * (before**2).sum(-1) * (after**2).sum(-1)
        blends += int((parallel & (along > 0)).sum())
        edges += len(along)
    return blends <= _BLENDED * edges


def _uneven_grid(xs: Lines, ys: Lines, width: int, height: int) -> tuple[Lines, Lines] | None:
    """The cells that nearest-neighbour resizing by a fraction leaves."""
    across = _period(xs)
    down = _period(ys) if across else None
    if not across or not down:
        return None
    if (xs.size - 2) * math.log(across) + (ys.size - 2) * math.log(down) < -2 * math.log(_CHANCE):
        return None
    return _uneven_starts(xs, across, width), _uneven_starts(ys, down, height)


def _period(edges: Lines) -> float | None:
    """The widest spacing of even lines that round to every edge."""
    if not 2 < edges.size <= _MOST_UNEVEN_LINES:
        return None
    span = int(edges[-1] - edges[0])
    period = min(np.diff(edges).min() + 1, span / (edges.size - 2))
    for _ in range(16 * _MOST_UNEVEN_LINES):
        if period < _LEAST_UNEVEN_PERIOD:
            break
        # A step moves the last line by an eighth of a pixel. A near fit is then searched more finely.
        step = period / (8 * span)
        if _spread(edges, period)[0] < min(1.125, period - 0.125):
            best = min(period + step * np.linspace(-1, 1, 33), key=lambda each: _spread(edges, each)[0])
            if _spread(edges, best)[0] < 1.01:
                return float(best)
        period -= step
    return None


def _spread(edges: Lines, period: float) -> tuple[float, float]:
    """The width of the narrowest band, repeated at `period`, that holds every edge; and its middle."""
    places = np.sort(edges % period)
    free = np.diff(places, append=places[0] + period)
    spread = period - free.max()
    return spread, places[(free.argmax() + 1) % edges.size] + spread / 2


def _uneven_starts(edges: Lines, period: float, length: int) -> Lines:
    first = _spread(edges, period)[1] - 2 * period
    lines = np.rint(first + period * np.arange(length / period + 3)).astype(np.intp)
    # A line half way between two pixels could round either way, but the edge says which.
    lines[np.rint((edges - first) / period).astype(np.intp)] = edges
    return np.union1d(0, lines[(lines > 0) & (lines < length)])


def _noisy_grid(pixels: Pixels) -> tuple[int, int, int] | None:
    """The scale and offsets at which nearly all contrast lies between cells."""
    # JPEG smears hue across cells but keeps brightness, so only brightness and opacity are compared.
    red, green, blue, alpha = (pixels[..., channel].astype(np.int32) for channel in range(4))
    planes = ((77 * red + 150 * green + 29 * blue) >> 8, alpha)
    across, down = (
        np.sum([(np.diff(plane, axis=axis) ** 2).sum(1 - axis) for plane in planes], axis=0)
        for axis in (1, 0)
    )
    for scale in range(min(_LARGEST_NOISY_SCALE, min(alpha.shape) // _FEWEST_NOISY_CELLS), 1, -1):
        x, y = _offset(across, scale), _offset(down, scale)
        if x is not None and y is not None:
            return scale, x, y
    return None


def _offset(contrast: NDArray[np.int64], scale: int) -> int | None:
    """`contrast[i]` is between line i and line i + 1."""
    phases = np.bincount(np.arange(1, contrast.size + 1) % scale, contrast, scale)
    second, best = np.argsort(phases, kind="stable")[-2:]
    between = contrast[(best - 1) % scale :: scale]
    strong = contrast > contrast.max() // 25
    on_grid = int((between > contrast.max() // 25).sum())
    # A few strong edges, as round a plain box, fit many grids; and faint detail off the grid still counts.
    if on_grid < _FEWEST_NOISY_CELLS or 2 * on_grid <= strong.sum():
        return None
    return int(best) if phases[second] < _INSIDE_CONTRAST * phases[best] else None
