"""Flattens motion in 3D to a picture, with no perspective, from the view that shows it best."""

import math

import numpy as np

from bonesmith.base.usage import misuse
from bonesmith.formats.poses.clip import JOINTS, MIDPOINTS
from bonesmith.geometry.arrays import Floats

VIEWS = {"front": 0.0, "left": 90.0, "back": 180.0, "right": -90.0}
"""Degrees that the camera has gone round to the person's left. From `right` they face the picture's right."""

_LEG_PIXELS, _MARGIN_PIXELS = 400.0, 50.0
# Ending this many legs from the start is going somewhere: about two steps.
_TRAVEL = 1.5
# Drawings are mostly frontal, and limbs hide each other from the side, so the side must show more.
_SIDE_ADVANTAGE = 1.25
# A first frame is no part of the motion if a joint leaves it by this many legs, and this many times as
# far as any goes in the frames that follow.
_REST_JUMP, _REST_RATIO, _FRAMES_COMPARED = 0.2, 4.0, 10
# Evidence for an up axis, beside the cosine of the body's lean: the lowest joint is within `_NEAR_FLOOR`
# legs of zero with the hips `_HIPS_CLEAR` legs above zero, and the format's custom of y. Together they
# outweigh a person who lies along another axis.
_NEAR_FLOOR, _HIPS_CLEAR, _FLOOR_WEIGHT, _CUSTOM_WEIGHT = 0.25, 0.05, 0.8, 0.3
_LIMBS = (("shoulder", "elbow"), ("elbow", "wrist"), ("hip", "knee"), ("knee", "ankle"))
_TINY = 1e-12  # Keeps a vector of no length at zero.


class Body:
    """`points` is [frame, joint, 3] in a right-handed space of any scale and up axis; NaN where missing."""

    def __init__(self, points: Floats) -> None:
        self.points = points

    def __getitem__(self, name: str) -> Floats:
        indices = [JOINTS.index(each) for each in MIDPOINTS.get(name, (name,))]
        return np.asarray(self.points[:, indices].mean(axis=1))

    def __setitem__(self, name: str, positions: Floats) -> None:
        self.points[:, JOINTS.index(name)] = positions

    @property
    def trunk(self) -> float:
        return self._length("neck", "mid_hip")

    @property
    def leg(self) -> float:
        return self._length("l_hip", "l_knee") + self._length("l_knee", "l_ankle")

    def _length(self, start: str, end: str) -> float:
        return float(np.median(np.linalg.norm(self[end] - self[start], axis=1)))


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), _TINY))


def view_degrees(view: str | float) -> float:
    try:
        degrees = VIEWS[view.lower()] if isinstance(view, str) and view.lower() in VIEWS else float(view)
    except ValueError:
        degrees = math.nan
    if not math.isfinite(degrees):
        fix = f"give --view one of {', '.join(VIEWS)}, or degrees round to the person's left, such as 30"
        raise misuse(f'"{view}" is not a view', fix)
    return degrees


def starts_with_rest_frame(body: Body) -> bool:
    start = body.points[: _FRAMES_COMPARED + 2]
    if len(start) < 3:
        return False
    steps = np.nanmax(np.linalg.norm(np.diff(start, axis=0), axis=2), axis=1)
    return bool(steps[0] > max(_REST_JUMP * body.leg, _REST_RATIO * steps[1:].max()))


class Stage:
    """Which way is up, and which way the person faces on the whole."""

    def __init__(self, body: Body) -> None:
        self._body = body
        self._up = _up_axis(body)
        across = unit(body["l_hip"] - body["r_hip"]) + unit(body["l_shoulder"] - body["r_shoulder"])
        self._left = unit(self._level(across.mean(axis=0)))
        if not self._left.any():
            self._left = np.roll(self._up, 1)
        self._forward = np.cross(self._left, self._up)

    def best_view(self) -> tuple[float, str]:
        """Degrees, and the reason in words."""
        hips = self._body["mid_hip"]
        travel = self._level(hips[-1] - hips[0])
        ahead, aside = float(travel @ self._forward), float(travel @ self._left)
        if math.hypot(ahead, aside) > _TRAVEL * self._body.leg:
            # Square on to the path, on the side nearest to the person's front right.
            heading = math.degrees(math.atan2(aside, ahead))
            return (heading + 45) % 180 - 135, "the person travels across it"
        if self._swing(self._forward) > _SIDE_ADVANTAGE * self._swing(self._left):
            return VIEWS["right"], "the limbs mostly swing forward and back"
        return VIEWS["front"], "the limbs move no less from side to side than forward and back"

    def flatten(self, degrees: float) -> tuple[Floats, Floats, tuple[int, int]]:
        """Points and depths as a `Clip` holds them, and the size of a picture that holds them all."""
        angle = math.radians(degrees)
        to_camera = math.cos(angle) * self._forward + math.sin(angle) * self._left
        axes = np.array([np.cross(self._up, to_camera), -self._up, -to_camera])
        seen = self._body.points @ axes.T * (_LEG_PIXELS / self._body.leg)
        points = seen[..., :2] - np.nanmin(seen[..., :2], axis=(0, 1)) + _MARGIN_PIXELS
        width, height = np.nanmax(points, axis=(0, 1)) + _MARGIN_PIXELS
        return points, seen[..., 2] - np.nanmean(seen[..., 2]), (math.ceil(width), math.ceil(height))

    def _level(self, vector: Floats) -> Floats:
        return np.asarray(vector - (vector @ self._up) * self._up)

    def _swing(self, axis: Floats) -> float:
        body = self._body
        limbs = [body[f"{side}_{end}"] - body[f"{side}_{start}"] for start, end in _LIMBS for side in "rl"]
        return float(sum(np.var(limb @ axis) for limb in limbs))


def _up_axis(body: Body) -> Floats:
    upright = unit(body["neck"] - (body["l_ankle"] + body["r_ankle"]) / 2).mean(axis=0)

    def evidence(axis: Floats) -> float:
        lowest = np.median(np.nanmin(body.points @ axis, axis=1))
        hips = np.median(body["mid_hip"] @ axis)
        is_on_floor = abs(lowest) < _NEAR_FLOOR * body.leg and hips > _HIPS_CLEAR * body.leg
        return float(upright @ axis + _FLOOR_WEIGHT * is_on_floor + _CUSTOM_WEIGHT * axis[1])

    return np.asarray(max([*np.eye(3), *-np.eye(3)], key=evidence))
