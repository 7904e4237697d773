"""How far a joint bends before a triangle folds, and weights that let it bend further.

When one bone turns, a vertex's motion depends only on its *share*: its weight for that bone and for the
bones below it. Heat makes shares change too fast across the outside of a limb, so that the inside of an
elbow folds short of a right angle. `unfolded` makes the least change that keeps every triangle open.
Angles are degrees, clockwise on screen.
"""

import math
from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from scipy import sparse
from scipy.sparse.linalg import splu

from bonesmith.geometry.arrays import Floats, Indices, Mask, areas

RIGHT_ANGLE = 90

# What is asked of a joint that cannot do better: a shoulder in a torso, or a limb that is drawn bent.
_GOALS = (RIGHT_ANGLE, 70, 45, 20, 0)
# The share of its area that a bent triangle should keep, and the least that counts as open. More than
# this would spread the bend along the limb, and turn the crease of an elbow into a notch.
_AIM = 0.1
_OPEN = 0.03
# Vertices that heat leaves this close to one side of the joint stay there.
_SETTLED = 0.002
# A larger change of a share would drag what the bone has no business moving.
_MOST_CHANGE = 0.35
_PENALTIES = (3.0, 100.0, 1000.0)
# How much more a share out of bounds counts than a crushed triangle.
_BOUND = 10.0
_NEWTON_STEPS = 12
_SWEEPS = 4
# Work is counted in vertices solved for, and not timed, so that it ends alike on every machine. The most
# is a few seconds: several times what a whole figure needs, and reached by hundreds of crowded joints.
_EFFORT_OF_A_TRY = 200
_MOST_EFFORT = 50_000


class Joint(Struct, frozen=True):
    """`bone` turns about `pivot` and takes along the bones in `moved`, which include it; `parent` stays."""

    bone: int
    parent: int
    pivot: Floats
    moved: Mask


def safe_bends(points: Floats, triangles: Indices, shares: Floats, pivot: Floats) -> tuple[int, int]:
    """The whole degrees, up to 180, that a joint can turn each way without a fold: (negative, positive)."""
    bend = _Bend(points - pivot, triangles[np.ptp(shares[triangles], axis=1) > 1e-9])
    # An area is a + b cos + c sin of the angle, so three poses give all the others.
    left, back, right = (bend.ratios(shares, degrees) for degrees in (-90, 180, 90))
    angles = np.radians(np.arange(1, 181))[:, None]
    even = (1 + back) / 2 + (1 - back) / 2 * np.cos(angles)
    odd = (right - left) / 2 * np.sin(angles)
    low, high = (int(np.cumprod((even + sign * odd > 1e-6).all(axis=1)).sum()) for sign in (-1, 1))
    return -low, high


def unfolded(
    points: Floats,
    triangles: Indices,
    weights: Floats,
    heat: Floats,
    joints: Sequence[Joint],
    stiffness: sparse.csr_array,
) -> Floats:
    """[vertex, bone] weights, changed so that each joint alone bends a right angle either way, if it can.

    `heat` is the weights with their faint tails, which say how far each joint's reach may grow. A change
    `d` of the shares costs `d @ stiffness @ d`.
    """
    goals = [[-RIGHT_ANGLE, RIGHT_ANGLE] for _ in joints]
    effort = 0
    # Joints that are close together share vertices, so one's change can undo another's.
    for _ in range(_SWEEPS):
        before = weights
        for joint, goal in zip(joints, goals, strict=True):
            reach = heat[:, joint.moved].sum(axis=1)
            is_free = (reach > _SETTLED) & (reach < 1 - _SETTLED)
            is_free[triangles[np.ptp(reach[triangles], axis=1) > 0.25]] = True
            bend = _Bend(points - joint.pivot, triangles[is_free[triangles].any(axis=1)])
            shares = weights[:, joint.moved].sum(axis=1)
            opened, tries = _opened(bend, shares, np.flatnonzero(is_free), stiffness, goal)
            if opened is not shares:
                weights = _with_shares(weights, joint, opened)
            effort += tries * (_EFFORT_OF_A_TRY + int(is_free.sum()))
            if effort > _MOST_EFFORT:
                return weights
        if weights is before:
            break
    return weights


class _Bend:
    """Some triangles of a mesh whose joint is at the origin."""

    def __init__(self, points: Floats, triangles: Indices) -> None:
        self.triangles = triangles
        self._points = points
        self._areas = areas(points, triangles)
        self._moved: dict[float, Floats] = {}

    def ratios(self, shares: Floats, degrees: float) -> Floats:
        """Each triangle's bent area over its area at rest; negative if it has folded."""
        return areas(self._points + shares[:, None] * self._moves(degrees), self.triangles) / self._areas

    def slopes(self, shares: Floats, degrees: float) -> Floats:
        """[triangle, corner]: how each ratio changes with the share of each corner."""
        moves = self._moves(degrees)
        bent = (self._points + shares[:, None] * moves)[self.triangles]
        across, moves = bent[:, [1, 2, 0]] - bent[:, [2, 0, 1]], moves[self.triangles]
        return (moves[..., 0] * across[..., 1] - moves[..., 1] * across[..., 0]) / (2 * self._areas[:, None])

    def is_open(self, shares: Floats, degrees: float) -> bool:
        return bool(np.all(self.ratios(shares, degrees) > _OPEN))

    def _moves(self, degrees: float) -> Floats:
        if degrees not in self._moved:
            cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
            x, y = self._points.T
            self._moved[degrees] = np.column_stack([x * (cos - 1) - y * sin, x * sin + y * (cos - 1)])
        return self._moved[degrees]


def _opened(
    bend: _Bend, shares: Floats, free: Indices, stiffness: sparse.csr_array, goal: list[int]
) -> tuple[Floats, int]:
    """Shares that fold nothing at the angles of `goal`, which is lowered until some do; and the tries."""
    tries = 0
    while not all(bend.is_open(shares, degrees) for degrees in goal):
        tries += 1
        problem = _Problem(bend, shares, free, stiffness[free][:, free], goal)
        change = np.zeros(len(free))
        for penalty in _PENALTIES:
            change = problem.solve(change, penalty)
        tried = problem.changed(np.clip(change, problem.least, problem.most))
        if all(bend.is_open(tried, degrees) for degrees in goal):
            return tried, tries
        worse = int(np.argmin([bend.ratios(tried, degrees).min() for degrees in goal]))
        goal[worse] = (1 if worse else -1) * next((each for each in _GOALS if each < abs(goal[worse])), 0)
    return shares, tries


class _Problem:
    """Least change of the `free` shares, with penalties on crushed triangles and on leaving the bounds."""

    def __init__(
        self, bend: _Bend, shares: Floats, free: Indices, stiffness: sparse.csr_array, goal: list[int]
    ) -> None:
        self._bend, self._shares, self._free, self._goal = bend, shares, free, goal
        self._stiffness, self._entries = stiffness, stiffness.tocoo()
        # By vertex: its place among the free ones, or -1.
        self._places = np.full(len(shares), -1)
        self._places[free] = np.arange(len(free))
        self.least = np.maximum(-shares[free], -_MOST_CHANGE)
        self.most = np.minimum(1 - shares[free], _MOST_CHANGE)

    def changed(self, change: Floats) -> Floats:
        shares = self._shares.copy()
        shares[self._free] += change
        return shares

    def solve(self, change: Floats, penalty: float) -> Floats:
        """Gauss-Newton steps from `change`, each halved until it helps."""
        cost = self._cost(change, penalty)
        for _ in range(_NEWTON_STEPS):
            step = self._step(change, penalty)
            tries = (change + step / 2**halvings for halvings in range(8))
            costed = ((each, self._cost(each, penalty)) for each in tries)
            better = next((pair for pair in costed if pair[1] < cost), None)
            if better is None:
                break
            before, (change, cost) = cost, better
            if cost > before * 0.995:
                break
        return change

    def _faults(self, change: Floats) -> tuple[Floats, Floats]:
        """How far each triangle falls short at each angle, and how far each change is out of bounds."""
        shares = self.changed(change)
        ratios = np.concatenate([self._bend.ratios(shares, degrees) for degrees in self._goal])
        return np.minimum(ratios - _AIM, 0), change - np.clip(change, self.least, self.most)

    def _cost(self, change: Floats, penalty: float) -> float:
        crushed, beyond = self._faults(change)
        faults = (crushed**2).sum() + _BOUND * (beyond**2).sum()
        return float((change * (self._stiffness @ change)).sum() + penalty * faults)

    def _step(self, change: Floats, penalty: float) -> Floats:
        crushed, beyond = self._faults(change)
        shares, rows = self.changed(change), np.flatnonzero(crushed)
        slopes = np.concatenate([self._bend.slopes(shares, degrees) for degrees in self._goal])[rows]
        places = self._places[self._bend.triangles[rows % len(self._bend.triangles)]]
        slopes, places, count = slopes * (places >= 0), np.maximum(places, 0), len(change)
        pushes = np.bincount(places.ravel(), (slopes * crushed[rows, None]).ravel(), count)
        gradient = self._stiffness @ change + penalty * (pushes + _BOUND * beyond)
        # The matrix is listed entry by entry: on so small a one, SciPy's products cost more than the solve.
        pairs, diagonal, stiff = slopes[:, :, None] * slopes[:, None], np.arange(count), self._entries
        values = np.concatenate([stiff.data, penalty * pairs.ravel(), penalty * _BOUND * (beyond != 0)])
        down = np.concatenate([stiff.row, np.repeat(places, 3), diagonal])
        across = np.concatenate([stiff.col, np.tile(places, 3).ravel(), diagonal])
        step: Floats = splu(sparse.csc_array((values, (down, across)), shape=(count, count))).solve(-gradient)
        return step


def _with_shares(weights: Floats, joint: Joint, shares: Floats) -> Floats:
    """Scales the weights on each side of the joint. A side that had none gives it to the joint's bone."""
    sides = []
    for members, heir, total in ((joint.moved, joint.bone, shares), (~joint.moved, joint.parent, 1 - shares)):
        side = weights * members
        side[side.sum(axis=1) < 1e-9, heir] = 1
        sides.append(side * (np.maximum(total, 0) / side.sum(axis=1))[:, None])
    return np.asarray(sides[0] + sides[1])
