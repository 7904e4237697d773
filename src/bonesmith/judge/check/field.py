"""How the matched slots move from one pose to another, in the terms that drift is measured in."""

import numpy as np
from numpy.typing import NDArray

from bonesmith.engine.pose.poses import Poses
from bonesmith.judge.check.layers import runs
from bonesmith.judge.check.matching import Match
from bonesmith.judge.check.report import Framing

_Floats = NDArray[np.float64]


class Field:
    """The slots' moves, [slot, 3] in pixels: right, down, and a clockwise turn at the slot's radius.

    `wanted` are those that the reference asks for, and `weights` say how far to trust each.
    """

    def __init__(self, poses: Poses, matches: list[Match], framing: Framing) -> None:
        self._view = framing.viewport
        self._radii = np.array([each.radius for each in matches])
        self.wanted = np.array([each.move for each in matches]) * np.column_stack(
            [np.ones((len(matches), 2)), self._radii]
        )
        self.weights = np.array([each.area for each in matches]) ** 0.25
        model = poses.model
        counts = np.array([len(poses.slot_vertices(0, each.slot)) // 2 for each in matches])
        self._vertices = runs(np.array([model.slots[each.slot].first_vertex for each in matches]), counts)
        self._owners = np.repeat(np.arange(len(matches)), counts)
        self._points = self._in_pixels(poses)
        self._centres = np.array([complex(each.x, each.y) for each in matches])
        # A mesh is matched where it shows, so its vertices count for more the nearer they are to there.
        apart = np.abs(self._points - self._centres[self._owners]) / (self._radii[self._owners] + 1)
        self._shares = 1 / (1 + apart**2)

    def moves(self, poses: Poses) -> _Floats:
        """The rigid move of each slot from the first pose to this one."""
        points = self._in_pixels(poses)
        start, end = self._mean(self._points), self._mean(points)
        spin = self._mean((points - end[self._owners]) * np.conj(self._points - start[self._owners]))
        turn = np.angle(spin)
        slide = end + (self._centres - start) * np.exp(1j * turn) - self._centres
        return np.asarray(np.nan_to_num(np.column_stack([slide.real, slide.imag, turn * self._radii])))

    def _mean(self, values: NDArray[np.complex128]) -> NDArray[np.complex128]:
        def total(parts: _Floats) -> _Floats:
            return np.bincount(self._owners, parts * self._shares, len(self._centres)).astype(float)

        return np.asarray(
            (total(values.real) + 1j * total(values.imag)) / np.maximum(total(np.ones(len(values))), 1e-12)
        )

    def _in_pixels(self, poses: Poses) -> NDArray[np.complex128]:
        x, y = self._view.to_pixels(np.asarray(poses.vertices).reshape(-1, 2)[self._vertices]).T
        return np.asarray(x + 1j * y)
