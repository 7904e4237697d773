"""A clip in the rig's space: at 30 frames a second, at its scale, and facing its way."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from bonesmith.author.animate.figure import Figure, Limb
from bonesmith.author.mocap.solve.result import FPS
from bonesmith.formats.poses.clip import JOINTS, MIDPOINTS, Clip
from bonesmith.formats.roles import ARM_JOINTS, LEG_JOINTS
from bonesmith.geometry.arrays import Floats, Points

_OTHER_SIDE = [JOINTS.index({"r_": "l_", "l_": "r_"}.get(each[:2], each[:2]) + each[2:]) for each in JOINTS]
# A segment is seen at its full length in at least a tenth of the frames. Longer ones are noise.
_FULL = 90
# Shoulders this far apart, in upper arms, are seen more from the front than from the side.
_FRONTAL = 0.8
# Evidence of facing that is weaker than this, as a sine, is no reason to mirror.
_CLEAR = 0.08
# Limbs whose lengths stay within this share of the rig's have its build, and move in the picture's plane.
_SAME_LENGTH = 0.02
# A loop is solved as the middle one of enough cycles to give every filter this many frames either side.
_MARGIN = 60
_LOPSIDED = 0.8  # nobody has one limb that is less than this share of the other
# A rate that differs from ours by a share between these is a cycle cut into whole frames, which are kept.
_SAME_RATE, _NEAR_RATE = 0.002, 0.04
# Hips that move less than this share of what the lower foot rises and falls are pinned to the picture.
_PINNED = 0.12
_SHARING = 0.02  # legs: a foot that is this much higher than the other bears about a quarter of the weight


class Source:
    """`clip` has y up. Joints run on for some cycles either side of a loop; `kept` is the clip's own frames.

    It `is_congruent` if the rig can take its poses as they are, so that nothing need be adapted.
    """

    def __init__(self, clip: Clip, figure: Figure, mirror: bool | None) -> None:
        self._set(_resampled(clip))
        self.mirrored = self._facing() * figure.forward < -_CLEAR if mirror is None else mirror
        self.mirrored &= mirror is not None or not figure.is_frontal
        self.swapped = self.mirrored != self._is_from_behind(figure)
        order = _OTHER_SIDE if self.swapped else list(range(len(JOINTS)))
        clip = self.clip
        depths = None if clip.depths is None else clip.depths[:, order]
        points = clip.points[:, order] * (-1 if self.mirrored else 1, 1)
        self._set(replace(clip, points=points, scores=clip.scores[:, order], depths=depths))
        pairs = self._pairs(figure.legs, LEG_JOINTS) or self._pairs(figure.arms, ARM_JOINTS)
        limbs = np.reshape([self.length(*ends) for ends, _ in pairs], (-1, 2)).sum(axis=1)
        # A limb that is never seen at its full length is as long as its fellow.
        longest = limbs.max(initial=0)
        seen = float(np.where(limbs < _LOPSIDED * longest, longest, limbs).sum())
        scale = sum(length for _, length in pairs) / seen if seen else 1.0
        self._set(
            replace(self.clip, points=points * scale, depths=None if depths is None else depths * scale)
        )
        self._stand(figure.unit)
        pairs += self._pairs(figure.arms, ARM_JOINTS)
        self.is_congruent = bool(pairs) and all(
            np.percentile(np.abs(np.abs(self.segment(*ends)) / length - 1), _FULL) < _SAME_LENGTH
            for ends, length in pairs
        )

    def __len__(self) -> int:
        return len(self._points)

    def has(self, *joints: str) -> bool:
        return all(np.isfinite(self.joint(each)).all() for each in joints)

    def joint(self, name: str) -> Points:
        return np.asarray(self._points[:, _indices(name)].mean(axis=1))

    def segment(self, start: str, end: str) -> Points:
        return self.joint(end) - self.joint(start)

    def length(self, start: str, end: str) -> float:
        """As it would be seen from square on."""
        seen = np.abs(self.segment(start, end))[self.kept]
        if (depths := self.clip.depths) is not None:
            deep = depths[:, _indices(end)].mean(axis=1) - depths[:, _indices(start)].mean(axis=1)
            whole = np.hypot(seen, deep)
            # A detector's guess at depth does not keep a bone's length, and is no use for measuring it.
            if np.ptp(whole) < 5 * _SAME_LENGTH * whole.mean():
                return float(np.median(whole))
        return float(np.percentile(seen, _FULL))

    def _stand(self, leg: float) -> None:
        """Some tools measure from the hips, so that a squat lifts both feet. Put the lower foot back down."""
        if not self.has("mid_hip", "r_ankle", "l_ankle"):
            return
        hip = self.joint("mid_hip")[self.kept]
        ankles = np.array([self.joint(f"{side}_ankle")[self.kept] for side in "rl"])
        lowest = ankles.imag.min(axis=0)
        if max(np.ptp(hip.real), np.ptp(hip.imag)) > _PINNED * min(np.ptp(lowest), leg / 3):
            return
        weights = np.exp((lowest - ankles.imag) / (_SHARING * leg))
        weights = weights[:, 1:] + weights[:, :-1]
        steps = (np.diff(ankles.real) * weights).sum(axis=0) / weights.sum(axis=0)
        moves = np.column_stack([np.append(0, np.cumsum(steps)), lowest - lowest[0]])
        self._set(replace(self.clip, points=self.clip.points - moves[:, None]))

    def _set(self, clip: Clip) -> None:
        self.clip, points = clip, clip.points[..., 0] + 1j * clip.points[..., 1]
        steps = len(points) - 1
        cycles = -(-_MARGIN // steps) if clip.loop else 0
        self.kept = slice(cycles * steps, (cycles + 1) * steps + 1)
        if cycles:
            gap = points[-1] - points[0]
            travel = float(np.median(gap.real[np.isfinite(gap)])) if np.isfinite(gap).any() else 0.0
            cycle = (points - np.linspace(0, 1, steps + 1)[:, None] * (gap - travel))[:-1]
            points = np.concatenate([cycle + each * travel for each in range(-cycles, cycles + 2)])
        self._points = points

    def _pairs(self, limbs: Sequence[Limb], joints: tuple[str, ...]) -> list[tuple[tuple[str, str], float]]:
        """The segments that both have: the joints at their ends, and their length in the rig."""
        return [
            (ends, abs(bone))
            for limb in limbs
            if limb.side in ("r", "l") and self.has(*(names := [f"{limb.side}_{each}" for each in joints]))
            for ends, bone in zip(pairwise(names), (limb.upper, limb.lower), strict=True)
        ]

    def _facing(self) -> float:
        """Towards 1 if it faces right and -1 if left: the way that its toes, knees and nose point."""
        votes = []
        for side in "rl":
            hip, knee, ankle, toe = (f"{side}_{each}" for each in (*LEG_JOINTS, "toe"))
            if self.has(hip, knee, ankle):
                votes.append(-np.sin(np.angle(self.segment(knee, ankle) * self.segment(hip, knee).conj())))
            if self.has(ankle, toe):
                votes.append(np.cos(np.angle(self.segment(ankle, toe))))
        if self.has("neck", "nose"):
            votes.append(np.cos(np.angle(self.segment("neck", "nose"))))
        return float(np.mean(votes)) if votes else 0.0

    def _is_from_behind(self, figure: Figure) -> bool:
        """Whether its shoulders are clearly the other way round from the rig's."""
        roots = {arm.side: arm.root.real for arm in figure.arms}
        if not ({"r", "l"} <= roots.keys() and self.has("r_shoulder", "l_shoulder", "r_elbow")):
            return False
        across = np.median(self.segment("r_shoulder", "l_shoulder").real) * np.sign(roots["l"] - roots["r"])
        return bool(across < -_FRONTAL * self.length("r_shoulder", "r_elbow"))


def _indices(name: str) -> list[int]:
    return [JOINTS.index(each) for each in MIDPOINTS.get(name, (name,))]


def _resampled(clip: Clip) -> Clip:
    """With y up. A loop is stretched by under half a frame, so that it ends on one."""
    last, frames = len(clip.times) - 1, float(clip.times[-1] - clip.times[0]) * FPS
    if _SAME_RATE < abs(last / frames - 1) < _NEAR_RATE:
        return replace(clip, times=clip.times - clip.times[0], points=clip.points * (1, -1))
    steps = max(1, round(frames) if clip.loop else int(frames + 0.01))
    at = np.arange(steps + 1) * last / (steps if clip.loop or frames < 1 else frames)
    at = np.minimum(at, last)
    return replace(
        clip,
        times=np.arange(steps + 1) / FPS,
        points=_cubic(clip.points, at) * (1, -1),
        scores=clip.scores[np.round(at).astype(int)],
        depths=None if clip.depths is None else _cubic(clip.depths, at),
    )


def _cubic(values: Floats, at: Floats) -> Floats:
    """Catmull-Rom, at fractional frames. Straight lines would beat against the new rate as jitter."""
    padded = np.pad(values, [(1, 2)] + [(0, 0)] * (values.ndim - 1), mode="reflect", reflect_type="odd")
    whole = at.astype(int)
    t = (at - whole).reshape(-1, *[1] * (values.ndim - 1))
    a, b, c, d = (padded[whole + each] for each in range(4))
    return np.asarray(b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2)
