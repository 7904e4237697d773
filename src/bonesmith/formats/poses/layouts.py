"""The orders in which detectors list their points, and which of them makes a body of some given points."""

import numpy as np

from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.base.names import nearest
from bonesmith.base.usage import misuse
from bonesmith.formats.poses.clip import JOINTS
from bonesmith.formats.poses.codes import POSES_LAYOUT_UNKNOWN, POSES_LAYOUT_UNSURE
from bonesmith.geometry.arrays import Floats

_COCO = (
    "nose l_eye r_eye l_ear r_ear l_shoulder r_shoulder l_elbow r_elbow l_wrist r_wrist "
    "l_hip r_hip l_knee r_knee l_ankle r_ankle "
)
_OPENPOSE_ARMS = "nose neck r_shoulder r_elbow r_wrist l_shoulder l_elbow l_wrist "
_OPENPOSE_REST = "r_hip r_knee r_ankle l_hip l_knee l_ankle r_eye l_eye r_ear l_ear "
_FEET = "l_toe - l_heel r_toe - r_heel "
_HALPE = _COCO + "head_top - - l_toe r_toe - - l_heel r_heel "
HAND_POINTS, MIDDLE_KNUCKLE = 21, 9
_FACE_AND_HANDS = "- " * 68 + "".join(
    "- " * MIDDLE_KNUCKLE + f"{side}_hand " + "- " * (HAND_POINTS - MIDDLE_KNUCKLE - 1) for side in "lr"
)
# A dash is a point that we have no use for. That includes a neck anywhere but between the shoulders.
_ORDERS = {
    "coco17": _COCO,
    "h36m17": "- r_hip r_knee r_ankle l_hip l_knee l_ankle - - nose head_top "
    "l_shoulder l_elbow l_wrist r_shoulder r_elbow r_wrist",
    "body18": _OPENPOSE_ARMS + _OPENPOSE_REST,
    "body25": _OPENPOSE_ARMS + "- " + _OPENPOSE_REST + _FEET,
    "body25b": _COCO + "- head_top " + _FEET,
    "halpe26": _HALPE,
    "mediapipe33": "nose - l_eye - - r_eye - l_ear r_ear - - l_shoulder r_shoulder l_elbow r_elbow l_wrist "
    "r_wrist - - l_hand r_hand - - l_hip r_hip l_knee r_knee l_ankle r_ankle l_heel r_heel l_toe r_toe",
    "wholebody133": _COCO + _FEET + _FACE_AND_HANDS,
    "halpe136": _HALPE + _FACE_AND_HANDS,
}
LAYOUTS = {name: tuple(order.split()) for name, order in _ORDERS.items()}

# Usual lengths in a picture, in trunks. A star stands for either side.
_PROPORTIONS = [
    (JOINTS.index(start.replace("*", side)), JOINTS.index(end.replace("*", side)), length)
    for start, end, length in (
        ("nose", "*_eye", 0.08),
        ("nose", "*_ear", 0.2),
        ("nose", "*_shoulder", 0.5),
        ("nose", "head_top", 0.3),
        ("*_shoulder", "*_elbow", 0.55),
        ("*_elbow", "*_wrist", 0.45),
        ("*_shoulder", "*_hip", 1.0),
        ("l_hip", "r_hip", 0.25),
        ("*_hip", "*_knee", 0.75),
        ("*_knee", "*_ankle", 0.75),
        ("*_ankle", "*_heel", 0.1),
        ("*_ankle", "*_toe", 0.25),
    )
    for side in "rl"
]
# Added to each length, in trunks, so that a short one's noise does not count as a large ratio.
_SLACK = 0.15
# Misfits are mean log ratios. A rival within `_TOO_CLOSE` times the best fits too; `_NO_BODY` fits nothing.
_TOO_CLOSE, _NO_BODY = 1.3, 0.5
_FEWEST_SEGMENTS, _PEOPLE_SAMPLED = 4, 200


def layout_named(name: str) -> str:
    """Takes `BODY_25` and `COCO-17` as well."""
    plain = "".join(filter(str.isalnum, name.lower()))
    if plain not in LAYOUTS:
        close = nearest(plain, LAYOUTS)
        fix = f"give --layout {f'{close}, or another' if close else 'one'} of {', '.join(LAYOUTS)}"
        raise misuse(f'"{name}" is not a layout', fix)
    return plain


def as_joints(points: Floats, layout: str) -> Floats:
    """[person, point, column] in a layout's order becomes [person, joint, column]; NaN where it has none."""
    joints = np.full((len(points), len(JOINTS), points.shape[2]), np.nan)
    for index, name in enumerate(LAYOUTS[layout]):
        if name != "-":
            joints[:, JOINTS.index(name)] = points[:, index]
    return joints


def choose_layout(points: Floats, asked: str | None, at: Place) -> tuple[str, list[Finding]]:
    """`points` is [person, point, column], x and y first."""
    count = points.shape[1]
    fitting = [name for name, order in LAYOUTS.items() if len(order) == count]
    if not fitting:
        fix = f"have the detector write one of {', '.join(LAYOUTS)}, or give each point a name"
        raise Refused(POSES_LAYOUT_UNKNOWN.fail(f"no known layout has {count} points", at, fix=fix))
    if asked in fitting:
        return asked, []
    if asked is not None:
        message = f"{asked} has {len(LAYOUTS[asked])} points, and each person here has {count}"
        fix = f"leave out --layout, or give {' or '.join(fitting)}"
        raise Refused(POSES_LAYOUT_UNKNOWN.fail(message, at, fix=fix))
    sample = points[:: max(1, len(points) // _PEOPLE_SAMPLED), :, :2]
    misfits = {name: _misfit(as_joints(sample, name)) for name in fitting}
    best, *others = sorted(fitting, key=misfits.__getitem__)
    if others and misfits[others[0]] <= _TOO_CLOSE * misfits[best]:
        message = f"these {count} points fit {best} and {others[0]} about equally; {best} was used"
        fix = f"say which the detector wrote: --layout {best} or --layout {others[0]}"
    elif misfits[best] > _NO_BODY:
        message = f"read as {best}, these {count} points do not have a person's proportions"
        fix = f"check the detector's order of points; --layout {best} says that it is right"
    else:
        return best, []
    return best, [POSES_LAYOUT_UNSURE.warn(message, at, fix=fix)]


def _misfit(joints: Floats) -> float:
    """How far the typical person's proportions are from anybody's. Infinite if too little is seen."""
    starts, ends, usual = (np.array(column) for column in zip(*_PROPORTIONS, strict=True))
    lengths = np.linalg.norm(joints[:, starts] - joints[:, ends], axis=2)
    lengths = lengths[(lengths > 0).sum(axis=1) >= _FEWEST_SEGMENTS]
    if not len(lengths):
        return np.inf
    trunks = np.nansum(lengths, axis=1) / (np.isfinite(lengths) @ usual)
    ratios = (lengths / trunks[:, None] + _SLACK) / (usual + _SLACK)
    return float(np.median(np.nanmean(np.abs(np.log(ratios)), axis=1)))
