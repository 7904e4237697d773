"""What a person does in a clip that one drawing cannot."""

from collections.abc import Iterator

import numpy as np

from bonesmith.author.mocap.codes import POSE_LIMB_END_ON, POSE_TURNS_ROUND
from bonesmith.author.mocap.mapping import PoseMap
from bonesmith.author.mocap.measures import joint_path
from bonesmith.author.mocap.solve.result import FPS
from bonesmith.base.findings import Finding, Place
from bonesmith.formats.poses.clip import Clip
from bonesmith.geometry.arrays import Flags, Floats

# A limb under this share of its full length is within about 20 degrees of the line of sight.
_END_ON = 0.35
# In trunks. Shoulders are about 0.7 apart, so this is well past side-on, and past a walk's twist.
_SQUARE_ON = 0.35
# In trunks: how far a foot's toe is ahead of its ankle when it plainly points one way.
_POINTING = 0.15
_A_WHILE = FPS // 3  # frames


def beyond_one_drawing(source: Clip, mapping: PoseMap, at: Place) -> Iterator[Finding]:
    """`source` is at about `FPS` frames a second."""
    if (time := _turn(source)) is not None:
        message = (
            f"the person turns round at about {time:.1f} s; one drawing cannot, so the figure keeps its "
            "facing, and its limbs cross or it goes backward"
        )
        fix = "clean only the part before or after the turn, or swap in drawings of the other side there"
        yield POSE_TURNS_ROUND.warn(message, at, found=round(time, 2), fix=fix)
    spans = []
    for chain in mapping.chains:
        for bone, start, end in zip(chain.bones, chain.joints, chain.joints[1:], strict=False):
            lengths = np.abs(joint_path(source, end) - joint_path(source, start))
            if not chain.relative and (spell := _first_spell(lengths < _END_ON * np.percentile(lengths, 95))):
                spans.append(
                    f'"{bone}" from {source.times[spell[0]]:.1f} to {source.times[spell[1] - 1]:.1f} s'
                )
    if spans:
        message = f"a limb stays end-on to the camera, which one drawing cannot show: {', '.join(spans)}"
        fix = "use a view in which it lies across the picture, or swap in a foreshortened drawing there"
        yield POSE_LIMB_END_ON.warn(message, at, fix=fix)


def _turn(source: Clip) -> float | None:
    """When the shoulders have changed places, or both feet have come to point the other way."""

    def across(start: str, end: str) -> Floats:
        return np.asarray((joint_path(source, end) - joint_path(source, start)).real / trunk)

    trunk = np.median(np.abs(joint_path(source, "mid_shoulder") - joint_path(source, "mid_hip")))
    if not trunk > 0:
        return None
    shoulders = across("r_shoulder", "l_shoulder")
    toes = np.array([across(f"{side}_ankle", f"{side}_toe") for side in "rl"])
    signs = (
        (shoulders > _SQUARE_ON, shoulders < -_SQUARE_ON),
        (np.minimum(*toes) > _POINTING, np.maximum(*toes) < -_POINTING),
    )
    turns = [
        max(one[0], other[0]) for ways in signs for one, other in [map(_first_spell, ways)] if one and other
    ]
    return float(source.times[min(turns)]) if turns else None


def _first_spell(flags: Flags) -> tuple[int, int] | None:
    """The first frame of the first run that lasts a while, and the frame after it."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
    return next(((int(start), int(end)) for start, end in edges if end - start >= _A_WHILE), None)
