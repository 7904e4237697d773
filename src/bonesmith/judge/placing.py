"""Where a label goes: near what it names, over no other label, and off the marks where it can be.

All lengths are pixels, y down.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float64]

_CELL = 4
_DISTANCES = np.array([0, 6, 13, 22, 33, 46, 62, 80, 100, 125, 155, 190, 230, 280, 340])
_ANGLES = np.linspace(0, 2 * math.pi, 32, endpoint=False)
# Costs, as the length of leader line that is as bad.
_COVERED_CELL, _CROSSED_LEADER, _STRUCK_LABEL = 3.0, 45.0, 250.0


class Rectangle(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


def nearest_on(box: Rectangle, x: float, y: float) -> tuple[float, float]:
    return min(max(x, box.left), box.right), min(max(y, box.top), box.bottom)


class Room:
    """What a picture has been given to so far."""

    def __init__(self, width: int, height: int) -> None:
        self._width, self._height = width, height
        self._marked = np.zeros((height // _CELL + 1, width // _CELL + 1), bool)
        self._lines: list[tuple[float, float, float, float]] = []
        self._boxes: _Floats = np.empty((0, 4))
        self._leaders: _Floats = np.empty((0, 4))

    def mark_line(self, x: float, y: float, to_x: float, to_y: float) -> None:
        self._lines.append((x, y, to_x, to_y))

    def mark_box(self, box: Rectangle) -> None:
        left, top, right, bottom = (max(0, int(edge // _CELL)) for edge in box)
        self._marked[top : bottom + 1, left : right + 1] = True

    def reserve(self, box: Rectangle) -> None:
        self._boxes = np.vstack([self._boxes, box])

    def take(
        self, x: float, y: float, width: float, height: float, gap: float, reach: float, clean: bool
    ) -> Rectangle | None:
        """Reserves the best free box of this size, `gap` to `reach` from the point, if there is one."""
        if not (0 <= x <= self._width and 0 <= y <= self._height):
            return None
        boxes = self._free(_around(x, y, width, height, gap + _DISTANCES[reach >= _DISTANCES]))
        if not len(boxes):
            return None
        ends = np.clip((x, y), boxes[:, :2], boxes[:, 2:])
        leaders = np.hstack([np.broadcast_to((x, y), ends.shape), ends])
        cost = np.hypot(*(ends - (x, y)).T) + _COVERED_CELL * self._covered(boxes)
        cost += _CROSSED_LEADER * _crossings(leaders, self._leaders).sum(1)
        struck = _strikes(leaders, self._boxes).sum(1) + _strikes(self._leaders, boxes).sum(0)
        if clean and struck.all():
            return None
        best = int((cost + (1e6 if clean else _STRUCK_LABEL) * struck).argmin())
        box = Rectangle(*boxes[best].tolist())
        self.reserve(box)
        self._leaders = np.vstack([self._leaders, leaders[best]])
        return box

    def _free(self, boxes: _Floats) -> _Floats:
        boxes = boxes[(boxes[:, :2] >= 0).all(1) & (boxes[:, 2:] <= (self._width, self._height)).all(1)]
        # Side by side, two names would read as one.
        left, top, right, bottom = (self._boxes + np.array([-6, 0, 6, 0])).T
        new = boxes.T[:, :, None]
        return np.asarray(
            boxes[~((new[0] < right) & (new[2] > left) & (new[1] < bottom) & (new[3] > top)).any(1)]
        )

    def _covered(self, boxes: _Floats) -> _Floats:
        """How many marked cells each box hides."""
        if self._lines:
            lines, self._lines = np.array(self._lines) / _CELL, []
            counts = np.abs(lines[:, 2:] - lines[:, :2]).max(1).astype(int) + 2
            which = np.repeat(np.arange(len(lines)), counts)
            share = ((np.arange(len(which)) - (counts.cumsum() - counts)[which]) / (counts[which] - 1))[
                :, None
            ]
            cells = (lines[which, :2] * (1 - share) + lines[which, 2:] * share).astype(int)
            columns, rows = cells.clip(0, np.array(self._marked.shape[::-1]) - 1).T
            self._marked[rows, columns] = True
        sums = np.pad(self._marked, ((1, 0), (1, 0))).cumsum(0, np.int32).cumsum(1)
        left, top, right, bottom = ((boxes // _CELL).astype(int) + np.array([0, 0, 1, 1])).T
        return np.asarray(
            sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left], float
        )


def _around(x: float, y: float, width: float, height: float, distances: _Floats) -> _Floats:
    """Boxes in every direction, each with its nearest side or corner at one of the distances."""
    directions = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], 1)
    half = np.array([width, height]) / 2
    centres = (x, y) + distances[:, None, None] * directions + np.clip(directions * 3, -1, 1) * half
    return np.concatenate([centres - half, centres + half], 2).reshape(-1, 4)


def _crossings(these: _Floats, those: _Floats) -> NDArray[np.bool_]:
    """[these, those]: whether two segments, each x, y, x, y, cross between their ends."""

    def splits(a: _Floats, b: _Floats) -> NDArray[np.bool_]:
        dx, dy = a[2] - a[0], a[3] - a[1]
        first, second = (dx * (b[end + 1] - a[1]) - dy * (b[end] - a[0]) for end in (0, 2))
        return np.asarray(first * second < 0)

    rows, columns = these.T[:, :, None], those.T[:, None, :]
    return splits(rows, columns) & splits(columns, rows)


def _strikes(segments: _Floats, boxes: _Floats) -> NDArray[np.bool_]:
    """[segments, boxes]: whether a segment runs through a box."""
    x, y, to_x, to_y = segments.T[:, :, None]
    left, top, right, bottom = boxes.T
    across = (np.minimum(x, to_x) < right) & (np.maximum(x, to_x) > left)
    down = (np.minimum(y, to_y) < bottom) & (np.maximum(y, to_y) > top)
    dx, dy = to_x - x, to_y - y
    offset = np.abs(dx * (top + bottom - 2 * y) - dy * (left + right - 2 * x))
    return np.asarray(across & down & (offset < np.abs(dx) * (bottom - top) + np.abs(dy) * (right - left)))
