"""People to retarget, made here: a walking BVH, and the joints of one of our own animations."""

import numpy as np

from bonesmith.author.bonemap import map_bones
from bonesmith.engine.take import fitted_take
from bonesmith.formats.poses.clip import JOINTS, Clip
from bonesmith.judge.lint.frames import Frames

THIGH, SHIN, ANKLE = 44.0, 42.0, 8.0  # centimetres
STRIDE, STANCE, LIFT = 100.0, 0.6, 12.0
_PLAYED_BY = {
    "shoulder": "upper_arm",
    "elbow": "forearm",
    "wrist": "hand",
    "hip": "thigh",
    "knee": "shin",
    "ankle": "foot",
}


def _leg(side, x):
    foot = (f"{side}Foot", (0, -SHIN, 0), [(f"{side}ToeBase", (0, -ANKLE, 14), [(None, (0, 0, 5), [])])])
    return f"{side}UpLeg", (x, 0, 0), [(f"{side}Leg", (0, -THIGH, 0), [foot])]


def _arm(side, x):
    hand = f"{side}Hand", (0, -25, 0), [(None, (0, -9, 0), [])]
    return f"{side}Arm", (x, 30, 0), [(f"{side}ForeArm", (0, -28, 0), [hand])]


_NECK = "Neck", (0, 32, 0), [("Head", (0, 10, 0), [(None, (0, 18, 0), [])])]
_SPINE = "Spine", (0, 20, 0), [_NECK, _arm("Left", 18), _arm("Right", -18)]
_BODY = "Hips", (0, 0, 0), [_SPINE, _leg("Left", 9), _leg("Right", -9)]


def write_walk(path, seconds=3.0, fps=30):
    """A BVH of a person who walks along z, a stride a second, on feet that do not slide. Returns `path`."""
    names, times = [], np.arange(round(seconds * fps) + 1) / fps
    hierarchy = _hierarchy(_BODY, names)
    height = ANKLE + 0.945 * (THIGH + SHIN) - 1.5 * np.cos(4 * np.pi * times)
    pitches = {"Spine": 3 + 0 * times}
    for side, late in (("Left", 0), ("Right", 0.5)):
        pitches |= _limbs(side, (times + late) % 1, height)
    columns = [0 * times, height, STRIDE * times]
    for name in names:
        columns += [0 * times, pitches.get(name, 0 * times), 0 * times]
    rows = [" ".join(f"{each:.4f}" for each in row) for row in np.transpose(columns)]
    lines = ["HIERARCHY", *hierarchy, "MOTION", f"Frames: {len(times)}", f"Frame Time: {1 / fps:.7f}", *rows]
    path.write_text("\n".join(lines) + "\n")
    return path


def _limbs(side, phase, height):
    """Degrees about x, which swings a hanging bone backward."""
    swing = np.clip((phase - STANCE) / (1 - STANCE), 0, 1)
    ahead = STRIDE * (STANCE / 2 - phase + swing**2 * (3 - 2 * swing))
    down = height - ANKLE - LIFT * np.sin(np.pi * swing) ** 2
    reach = np.hypot(ahead, down)
    hip = np.arctan2(ahead, down) + np.arccos(
        np.clip((THIGH**2 + reach**2 - SHIN**2) / (2 * THIGH * reach), -1, 1)
    )
    knee = np.pi - np.arccos(np.clip((THIGH**2 + SHIN**2 - reach**2) / (2 * THIGH * SHIN), -1, 1))
    arm = np.cos(2 * np.pi * phase)
    return {
        f"{side}UpLeg": -np.degrees(hip),
        f"{side}Leg": np.degrees(knee),
        f"{side}Foot": np.degrees(hip - knee),
        f"{side}Arm": 22 * arm,
        f"{side}ForeArm": 10 * arm - 22,
    }


def _hierarchy(joint, names):
    name, offset, children = joint
    lines = ["OFFSET {} {} {}".format(*offset)]
    opening = "End Site" if name is None else f"JOINT {name}" if names else f"ROOT {name}"
    if name:
        moves = "3" if names else "6 Xposition Yposition Zposition"
        lines.append(f"CHANNELS {moves} Zrotation Xrotation Yrotation")
        names.append(name)
    lines += [line for child in children for line in _hierarchy(child, names)]
    return [opening, "{", *(f"  {line}" for line in lines), "}"]


def joints_of(rig, animation):
    """A cleaned clip of where a rig's own joints go at 30 frames a second, and those frames."""
    frames = Frames(rig.keyed, fitted_take(rig.keyed, animation, 30, False))
    bones = map_bones(rig)
    roles = {f"{side}_{joint}": f"{bone}_{side}" for joint, bone in _PLAYED_BY.items() for side in "rl"}
    points = np.full((len(frames), len(JOINTS), 2), np.nan)
    for joint, role in (roles | {"neck": "neck"}).items():
        points[:, JOINTS.index(joint)] = frames.origins[:, bones[role]] * (1, -1) + 2000
    scores = np.isfinite(points[..., 0]).astype(float)
    return Clip(
        times=frames.times, points=points, scores=scores, size=(4000, 4000), cleaned={"by": "sampling"}
    ), frames
