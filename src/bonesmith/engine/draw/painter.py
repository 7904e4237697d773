"""Drawing poses."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from bonesmith.engine.model import Model
from bonesmith.engine.pose.poses import Poses
from bonesmith.formats.spine.export import Export
from bonesmith.formats.viewport import Box, Viewport


class Painter:
    """Draws the poses of one model."""

    def __init__(self, model: Model, export: Export) -> None:
        """Loads the atlas pages. Raises `Refused` with a finding for each that is missing or damaged."""
        raise NotImplementedError

    def draw(
        self,
        poses: Poses,
        viewport: Viewport,
        *,
        rows: Sequence[int] | None = None,
        background: Sequence[int] | None = None,
        supersample: int = 1,
        slots: Collection[int] | None = None,
        threads: int | None = None,
        out: NDArray[np.uint8] | None = None,
    ) -> NDArray[np.uint8]:
        """One picture for each of `rows` (default: all filled), as [row, y, x, RGBA] with straight alpha.

        `background` is red, green, blue and optionally alpha in 0..255, or None for transparent.
        `supersample` (1..8) is the samples along each side of a pixel; above 1 it also filters
        pages that are drawn small. `slots` are the indices of those to show; clips apply regardless.
        `threads` defaults to the usable cores and never changes the result. `out` is an earlier
        result to draw over, with at least as many rows. Raises `Refused` for too large a picture.
        """
        raise NotImplementedError


def drawn_bounds(poses: Poses, slots: Collection[int] | None = None) -> Box | None:
    """The box around every finite region and mesh vertex of the filled rows, or None if there is none."""
    raise NotImplementedError


def backdrop_slots(poses: Poses, slots: Collection[int] | None = None) -> set[int]:
    """The visible additive, multiply and screen slots: a transparent picture only approximates these."""
    raise NotImplementedError
