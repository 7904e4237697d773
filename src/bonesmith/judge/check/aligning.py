"""Finding the viewport that lays the candidate's pixels on the reference's: one scale and an offset."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bonesmith.base.pixels import Pixels
from bonesmith.formats.viewport import Box, Viewport, framing
from bonesmith.judge.check.layers import Still, runs
from bonesmith.judge.check.pairing import Pairing
from bonesmith.judge.check.pixels import difference, drawn
from bonesmith.judge.check.report import Fit

_Floats = NDArray[np.float64]

# Pixels are averaged in blocks of these sides, so that the first steps can be long.
_BLOCKS = (4, 2, 1)
_STEPS = 6
_SETTLED = 0.004  # pixels
_MOST_SAMPLED_PIXELS = 150_000


class Sample(NamedTuple):
    pairing: Pairing
    still: Still
    reference: Pixels

    def draw(self, view: Viewport, supersample: int = 1) -> Pixels:
        return self.pairing.draw(self.still, view, supersample)


def moved(view: Viewport, scale: float, dx: float, dy: float) -> Viewport:
    """The viewport in which a picture is scaled about its middle, then slid right and down in pixels."""
    pixels = view.scale * scale
    x = view.x + view.pixel_width / 2 / view.scale - (view.pixel_width / 2 + dx) / pixels
    top = view.y + view.height - view.pixel_height / 2 / view.scale + (view.pixel_height / 2 + dy) / pixels
    width, height = view.pixel_width / pixels, view.pixel_height / pixels
    return Viewport(x, top - height, width, height, pixels, view.pixel_width, view.pixel_height)


def error(samples: list[Sample], view: Viewport, supersample: int = 1) -> float:
    """MAE over the samples."""
    gaps = [
        difference(each.reference, each.draw(view, supersample), each.pairing.background) for each in samples
    ]
    return sum(gap.mae for gap in gaps) / len(gaps)


def own_view(samples: list[Sample]) -> Viewport | None:
    """A viewport of the reference's size that holds all that the candidate draws, if it draws anything."""
    points = np.concatenate(
        [
            each.still.scene.vertices[
                runs(each.still.scene.batches["first_vertex"], np.array(each.still.vertex_counts, np.intp))
            ]
            for each in samples
        ]
    )
    points = points[np.isfinite(points).all(axis=1)]
    if not len(points):
        return None
    box = framing(Box(*points.min(axis=0).tolist(), *points.max(axis=0).tolist()), 1000)
    rows, columns = samples[0].reference.shape[:2]
    scale = min(columns / box.width, rows / box.height)
    return Viewport(box.x, box.y, columns / scale, rows / scale, scale, columns, rows)


def outline_fit(samples: list[Sample], view: Viewport) -> Fit | None:
    """From the box around each side's drawn pixels. An edge that disagrees with the rest counts little."""
    ours = np.array([_edges(each.draw(view), each) for each in samples]).ravel()
    theirs = np.array([_edges(each.reference, each) for each in samples]).ravel()
    is_x = np.tile([1.0, 0.0], 2 * len(samples))
    known = np.isfinite(ours + theirs)
    terms, wanted = np.column_stack([ours, is_x, 1 - is_x])[known], theirs[known]
    if len(wanted) < 3 or np.linalg.matrix_rank(terms) < 3:
        return None
    weights = np.ones(len(wanted))
    for _ in range(12):
        solved = np.linalg.lstsq(terms * weights[:, None], wanted * weights, rcond=None)[0]
        misses = terms @ solved - wanted
        weights = 1 / np.sqrt(np.maximum(np.abs(misses), 0.5))
    scale, dx, dy = solved.tolist()
    return Fit(scale, dx, dy, math.sqrt(float(np.mean(misses**2)))) if scale > 0 else None


def by_outline(samples: list[Sample], view: Viewport) -> Viewport:
    """Twice: an outline that is drawn at another size is only roughly the same."""
    for _ in range(2):
        if fit := outline_fit(samples, view):
            view = moved(view, fit.scale, fit.dx, fit.dy)
    return view


def by_pixels(samples: list[Sample], view: Viewport, supersample: int) -> Viewport:
    """From within a few pixels, to a small part of one. Parts that are out of place count little.

    An outline alone leaves a third of a pixel, which costs several points of MAE on small art.
    """
    samples = samples[: max(2, _MOST_SAMPLED_PIXELS // (view.pixel_width * view.pixel_height))]
    reach = max(view.pixel_width, view.pixel_height) / 2
    for block in _BLOCKS:
        for _ in range(_STEPS):
            grow, dx, dy = _step(samples, view, supersample, block).clip(-2 * block, 2 * block).tolist()
            view = moved(view, 1 + grow / reach, dx, dy)
            if max(abs(grow), abs(dx), abs(dy)) < (_SETTLED if block == 1 else 0.1):
                break
    return view


def _step(samples: list[Sample], view: Viewport, supersample: int, block: int) -> _Floats:
    """One reweighted Gauss-Newton step: growth at the picture's edge, then right and down, in pixels."""
    half = 0.25 * block
    reach = max(view.pixel_width, view.pixel_height) / 2
    terms, wanted = [], []
    for sample in samples:

        def seen(dx: float, dy: float, sample: Sample = sample) -> NDArray[np.float32]:
            return _grey(sample.draw(moved(view, 1, dx, dy), supersample), block)

        # Slopes come from drawing again: small art is sampled too sparsely for its pixels to give them.
        along, down = seen(half, 0) - seen(-half, 0), seen(0, half) - seen(0, -half)
        rows, columns = np.nonzero((along != 0) | (down != 0))
        along, down = along[rows, columns] / (2 * half), down[rows, columns] / (2 * half)
        x = ((columns + 0.5) * block - view.pixel_width / 2) / reach
        y = ((rows + 0.5) * block - view.pixel_height / 2) / reach
        terms.append(np.column_stack([along * x + down * y, along, down]))
        wanted.append((_grey(sample.reference, block) - seen(0, 0))[rows, columns])
    slopes, gaps = np.concatenate(terms), np.concatenate(wanted)
    solved: _Floats = np.zeros(3)
    for _ in range(4 * (len(gaps) >= 3)):
        misses = np.abs(gaps - slopes @ solved)
        weighted = slopes / (1 + (misses / max(2 * float(np.median(misses)), 1.0)) ** 2)[:, None]
        solved = np.linalg.lstsq(weighted.T @ slopes, weighted.T @ gaps, rcond=1e-9)[0]
    return solved


def _grey(picture: Pixels, block: int) -> NDArray[np.float32]:
    # Unequal weights, so that an edge between two hues of one brightness still shows.
    grey = picture[..., :3] @ np.array([0.3, 0.55, 0.15], np.float32)
    if block == 1:
        return np.asarray(grey)
    rows, columns = grey.shape[0] // block, grey.shape[1] // block
    return np.asarray(
        grey[: rows * block, : columns * block].reshape(rows, block, columns, block).mean((1, 3))
    )


def _edges(picture: Pixels, sample: Sample) -> list[float]:
    """Left, top, right and bottom from the picture's middle; NaN for one that the picture cuts off."""
    mask = drawn(picture, sample.pairing.background)
    spans = [(np.flatnonzero(mask.any(axis=axis)), mask.shape[1 - axis]) for axis in (0, 1)]
    low = [each[0] - size / 2 if len(each) and each[0] else math.nan for each, size in spans]
    high = [
        each[-1] + 1 - size / 2 if len(each) and each[-1] + 1 < size else math.nan for each, size in spans
    ]
    return [*low, *high]
