"""Gathers the people in a detector's JSON.

Every tool nests the same three things, frames, people and points, under keys of its own. So there is one
reader, which knows the keys, and not one for each tool.
"""

import math
import re
from functools import lru_cache
from typing import Any

import numpy as np
from msgspec import Struct

from bonesmith.base import limits
from bonesmith.base.findings import Place, Refused
from bonesmith.formats.poses import bounds
from bonesmith.formats.poses.clip import JOINTS
from bonesmith.formats.poses.codes import POSES_MALFORMED
from bonesmith.formats.poses.layouts import HAND_POINTS, MIDDLE_KNUCKLE
from bonesmith.formats.poses.names import side_and_words
from bonesmith.geometry.arrays import Floats

_FRAMES = ("frames", "instance_info", "data", "annotations", "predictions")
_PEOPLE = ("people", "instances", "skeleton", "bodies", "persons", "poses")
_POINTS = (
    *("pose_keypoints_2d", "pose_keypoints", "keypoints", "joints", "pose"),
    *("pose_landmarks", "poseLandmarks", "landmarks", "landmark", "pose_world_landmarks", "worldLandmarks"),
)
_NUMBERS = ("frame_id", "frame_index", "frame_idx", "frame", "image_id")
_TIMES = {"t": 1.0, "time": 1.0, "timestamp_ms": 0.001}
_SCORES = ("score", "visibility", "confidence")
_ALIASES = {"foot_index": "toe", "big_toe": "toe", "index": "hand", "top_head": "head_top"}
# A person has at least this many points, and a point fewer numbers: that tells the levels of lists apart.
_FEWEST_POINTS = 6
_GUESSED_SCORE = 0.1  # Of a joint that is placed but `occluded`.
_FORMS = (
    "give a BVH file, a folder of OpenPose frames, or the JSON of AlphaPose, MMPose or MediaPipe; "
    'the plainest form is {"fps": 30, "frames": [{"keypoints": [[x, y, score], ...]}, ...]}'
)
_UNSEEN = [math.nan] * 4


class Sighting(Struct):
    """One person in one frame, as a row for each point.

    If `is_named`, the rows are `JOINTS` and the columns x, y, score and depth. Otherwise both are as
    written, and `scores` and `hands` hold what was written beside them.
    """

    points: Floats
    at: Place
    is_named: bool = False
    scores: Floats | None = None
    hands: dict[str, Floats] = {}
    id: str | None = None


class Frame(Struct):
    people: list[Sighting]
    at: Place
    number: int | None = None
    time: float | None = None


def frames_in(data: Any, at: Place) -> list[Frame]:
    """In the order written. A file that lists people, as AlphaPose's does, repeats a frame's number."""
    if isinstance(data, dict):
        if key := _key(data, _FRAMES):
            data, at = data[key], at / key
            if key == "instance_info" and lists_people(data):
                return [_frame(data, at)]
        elif _key(data, _PEOPLE + _POINTS) or _has_joint_names(data):
            return [_frame(data, at)]
    if _is_points(data):
        return [_frame(data, at)]
    if isinstance(data, list):
        limits.CLIP_FRAMES.check(len(data), at, bounds.SHORTEN)
        return [_frame(each, at / index) for index, each in enumerate(data)]
    if isinstance(data, dict) and data and all(number_in(name) is not None for name in data):
        limits.CLIP_FRAMES.check(len(data), at, bounds.SHORTEN)
        frames = [_frame(each, at / name) for name, each in data.items()]
        for frame, name in zip(frames, data, strict=True):
            frame.number = number_in(name)
        return frames
    raise malformed("this holds no frames of joints", at, _FORMS)


def lists_people(data: Any) -> bool:
    """Whether it could be what MMPose writes for one picture: a bare list of the people in it."""
    return isinstance(data, list) and all(isinstance(each, dict) and "keypoints" in each for each in data)


def number_in(name: Any) -> int | None:
    """The last number in a name such as `take2_000012_keypoints.json`."""
    found = re.findall(r"[0-9]+", re.sub(r"\.[a-zA-Z]\w{1,3}$|_[23]d\b", "", str(name)))
    return int(found[-1][-18:]) if found else None


def number_at(value: Any, at: Place) -> float:
    """NaN for null."""
    if value is None:
        return math.nan
    if type(value) not in (int, float) or not abs(value) < bounds.LARGEST_NUMBER:
        raise malformed(f"{str(value)[:40]!r} is not a usable number", at, "write a number below a billion")
    return float(value)


def malformed(message: str, at: Place, fix: str) -> Refused:
    return Refused(POSES_MALFORMED.fail(message, at, fix=fix))


def _frame(data: Any, at: Place) -> Frame:
    frame = Frame(_people(data, at), at)
    if isinstance(data, dict):
        if key := _key(data, _NUMBERS):
            frame.number = number_in(int(data[key]) if isinstance(data[key], float) else data[key])
        if key := _key(data, tuple(_TIMES)):
            frame.time = number_at(data[key], at / key) * _TIMES[key]
    return frame


def _people(data: Any, at: Place) -> list[Sighting]:
    if not data:
        return []
    if isinstance(data, dict):
        if key := _key(data, _PEOPLE):
            return _people(data[key], at / key)
        if key := _key(data, _POINTS):
            return _described(data, key, at)
        if _has_joint_names(data):
            return [_named([(name, each, at / name) for name, each in data.items()], at)]
        if _key(data, _NUMBERS + tuple(_TIMES)):
            return []
    elif _is_points(data):
        return [_listed(data, at)]
    elif isinstance(data, list):
        limits.CROWD.check(len(data), at, "keep only the people whom you need")
        return [person for index, each in enumerate(data) for person in _people(each, at / index)]
    raise malformed("this is not a frame, a person or a whole list of points", at, _FORMS)


def _described(data: dict[str, Any], key: str, at: Place) -> list[Sighting]:
    """Points, and whatever stands beside them."""
    if key == "joints" and isinstance(data[key], dict):
        groups = [group for group in (key, "extra_joints") if isinstance(data.get(group), dict)]
        joints = [(name, each, at / group / name) for group in groups for name, each in data[group].items()]
        people = [_named(joints, at)]
    else:
        people = _people(data[key], at / key)
    if len(people) != 1:
        return people
    person = people[0]
    if isinstance(data.get("id"), str):
        person.id = data["id"]
    for name in ("keypoint_scores", "scores", "score"):
        if isinstance(data.get(name), list) and len(data[name]) > 1 and person.scores is None:
            person.scores = _array(data[name], at / name).ravel()
            if len(person.scores) != len(person.points):
                message = f"there are {len(person.scores)} scores for {len(person.points)} points"
                raise malformed(message, at / name, "give each point one score")
    for side in ("left", "right"):
        name = f"hand_{side}_keypoints_2d"
        if isinstance(data.get(name), list) and len(data[name]) == 3 * HAND_POINTS:
            hand = _array(data[name], at / name).ravel()
            person.hands[f"{side[0]}_hand"] = hand[3 * MIDDLE_KNUCKLE :][:3]
    return people


def _is_points(data: Any) -> bool:
    if not isinstance(data, list):
        return False
    first = next((each for each in data if each), None)
    if isinstance(first, dict):
        return "x" in first or "position" in first
    if isinstance(first, list):
        return len(first) < _FEWEST_POINTS and type(first[0]) in (int, float)
    return len(data) >= _FEWEST_POINTS and any(type(each) in (int, float) for each in data)


def _listed(data: list[Any], at: Place) -> Sighting:
    first = next((each for each in data if each), None)
    if isinstance(first, dict):
        key = _key(first, ("name", "part"))
        if key and all(isinstance(each, dict) and isinstance(each.get(key), str) for each in data):
            return _named([(each[key], each, at / index) for index, each in enumerate(data)], at)
        rows = np.array([_point(each, at / index) for index, each in enumerate(data)])
        return Sighting(rows[:, [0, 1, 3, 2]], at)
    if isinstance(first, list):
        rows = _array([[None] * len(first) if each is None else each for each in data], at)
        if rows.shape[1] < 2:
            raise malformed("a point needs an x and a y", at, "write [x, y] or [x, y, score]")
        return Sighting(rows, at)
    numbers = _array(data, at)
    # MediaPipe's 33 points of four numbers would also divide by three.
    columns = 4 if len(numbers) == 4 * 33 else 2 if len(numbers) in (34, 36, 50, 52, 66) else 3
    if numbers.ndim > 1 or len(numbers) % columns:
        raise malformed(f"{len(numbers)} numbers are not whole points", at, "write x, y and score for each")
    return Sighting(numbers.reshape(-1, columns), at)


def _named(joints: list[tuple[str, Any, Place]], at: Place) -> Sighting:
    rows = [_UNSEEN] * len(JOINTS)
    for name, each, place in joints:
        if (index := _joint_index(name)) is not None:
            rows[index] = _point(each, place)
    return Sighting(np.array(rows), at, is_named=True)


def _point(data: Any, at: Place) -> list[float]:
    """x, y, score and depth."""
    if isinstance(data, list) and 2 <= len(data) <= 3:
        return [*(number_at(each, at / index) for index, each in enumerate([*data, 1][:3])), math.nan]
    if data is None:
        return _UNSEEN
    if not isinstance(data, dict):
        raise malformed("this is not a point", at, 'write {"x": 10, "y": 20} or [10, 20]')
    state = data.get("state", "observed")
    if state not in ("observed", "occluded", "missing"):
        raise malformed("this is not a state", at / "state", "write observed, occluded or missing")
    if state == "missing" or (state == "occluded" and data.get("at") is None):
        return _UNSEEN
    if key := _key(data, ("at", "position")):
        x, y, *_ = _point(data[key], at / key)
    elif "x" in data and "y" in data:
        x, y = number_at(data["x"], at / "x"), number_at(data["y"], at / "y")
    else:
        raise malformed("this point has no position", at, 'add "x" and "y", or "at": [x, y]')
    key = _key(data, _SCORES)
    score = number_at(data[key], at / key) if key and data[key] is not None else 1.0
    if state == "occluded":
        score = min(score, _GUESSED_SCORE)
    elif score <= 0 and "state" not in data:
        return _UNSEEN
    return [x, y, score, number_at(data["z"], at / "z") if "z" in data else math.nan]


def _array(data: list[Any], at: Place) -> Floats:
    """Numbers, or rows of them. The slow way is for nulls, and for saying where a fault is."""
    try:
        array = np.array(data)
        if array.dtype.kind in "if" and array.ndim <= 2 and (np.abs(array) < bounds.LARGEST_NUMBER).all():
            return array.astype(np.float64)
    except ValueError:
        pass
    if not isinstance(data[0], list):
        return np.array([number_at(each, at / index) for index, each in enumerate(data)])
    rows = []
    for index, row in enumerate(data):
        if not isinstance(row, list) or len(row) != len(data[0]):
            raise malformed(
                "this is unlike the first in its list", at / index, f"write {len(data[0])} numbers"
            )
        rows.append([number_at(each, at / index / column) for column, each in enumerate(row)])
    return np.array(rows)


def _key(data: dict[str, Any], keys: tuple[str, ...]) -> str | None:
    return next((key for key in keys if key in data), None)


def _has_joint_names(data: dict[str, Any]) -> bool:
    return any(_joint_index(name) is not None for name in data)


@lru_cache(maxsize=1024)
def _joint_index(name: str) -> int | None:
    side, words = side_and_words(name)
    part = _ALIASES.get("_".join(words), "_".join(words))
    joint = f"{side}_{part}" if side else part
    return JOINTS.index(joint) if joint in JOINTS else None
