"""The kinds of array that every package shares, and measures of them."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]
Points = NDArray[np.complex128]
"""x + iy."""
Mask = NDArray[np.bool_]
"""[y, x]: true where there is art."""


def lengths(vectors: Floats) -> Floats:
    """Along the last axis. Unlike `hypot`, a square root is the same on every machine."""
    return np.sqrt(vectors[..., 0] ** 2 + vectors[..., 1] ** 2)


def runs(flags: Flags) -> list[tuple[int, int]]:
    """Each stretch of true flags, as its start and the index after its end."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def areas(points: Floats, triangles: Indices) -> Floats:
    """Positive for a triangle that runs clockwise on screen, if y is down."""
    one, other = (points[triangles[:, corner]] - points[triangles[:, 0]] for corner in (1, 2))
    return (one[:, 0] * other[:, 1] - one[:, 1] * other[:, 0]) / 2


def nearest_on(points: Floats, start: Floats, end: Floats) -> Floats:
    """For each point, the nearest one of a segment, which may have no length."""
    along = end - start
    share = ((points - start) * along).sum(axis=-1) / np.maximum((along * along).sum(axis=-1), 1e-18)
    nearest: Floats = start + np.clip(share, 0, 1)[..., None] * along
    return nearest


def edges_of(triangles: Indices) -> tuple[Indices, Indices]:
    """Each edge once, as two vertices; and for each corner of each triangle, the edge that leaves it."""
    following = np.roll(triangles, -1, axis=1)
    count = int(triangles.max()) + 1
    keys = np.minimum(triangles, following) * count + np.maximum(triangles, following)
    unique, sides = np.unique(keys, return_inverse=True)
    return np.column_stack(np.divmod(unique, count)), sides.reshape(-1, 3)


def strongest(weights: Floats, most: int) -> Floats:
    """[vertex, bone] weights with each vertex's `most` largest kept, and scaled to sum to 1."""
    kept = weights.copy()
    # Rounding makes equals of what differs only by noise, and of equals the first bone stays.
    order = np.argsort(-np.round(weights / weights.max(axis=1, keepdims=True), 9), axis=1, kind="stable")
    np.put_along_axis(kept, order[:, most:], 0, axis=1)
    kept /= kept.sum(axis=1, keepdims=True)
    return kept


def quantised(weights: Floats, decimals: int) -> Floats:
    """Rounded weights that still sum to 1: each vertex's largest takes up the difference."""
    whole = np.round(weights * 10**decimals)
    whole[np.arange(len(whole)), whole.argmax(axis=1)] += 10**decimals - whole.sum(axis=1)
    rounded: Floats = whole / 10**decimals
    return rounded
