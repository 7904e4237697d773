"""Finds a person in a BVH skeleton.

Names disagree about the middle of a limb: `LeftShoulder` is a collar bone to Mixamo and an upper arm to
others. They agree about hands and feet, so each limb is traced up the tree from its end.
"""

import numpy as np

from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.formats.poses.bvh import Bvh, Joint, Posed
from bonesmith.formats.poses.clip import JOINTS
from bonesmith.formats.poses.codes import BVH_JOINTS_UNKNOWN
from bonesmith.formats.poses.names import side_and_words
from bonesmith.formats.poses.view import Body, unit
from bonesmith.geometry.arrays import Floats

_LIMBS = (
    (("shoulder", "elbow", "wrist", "hand"), {"hand", "wrist"}, {"forearm", "fore", "elbow", "lowerarm"}),
    (("hip", "knee", "ankle", "toe"), {"foot", "ankle"}, {"shin", "calf", "knee", "leg"}),
)
_HELPERS = {"twist", "roll", "001", "dummy"}
_CONTROLS = {"ik", "pole", "target", "ctrl"}
# Some exporters point every end site along x. A true top of the head is within 45 degrees of the trunk.
_TIP_COSINE = 0.7
# A head's measures, in trunks (shoulders to hips), for the face that a BVH skeleton lacks.
_HEAD_HEIGHT, _EAR_HEIGHT, _NOSE_REACH, _EAR_REACH = 0.36, 0.12, 0.2, 0.15


def body_in(bvh: Bvh, at: Place) -> tuple[Body, list[Finding]]:
    tree, posed = _Tree(bvh.joints), Posed(bvh)
    body = Body(np.full((len(bvh.rows), len(JOINTS), 3), np.nan))
    lacking = []
    for side in "rl":
        for names, ends, middles in _LIMBS:
            limb = tree.limb(side, ends, middles)
            if not limb:
                lacking.append(f"{side}_{names[2]}")
            for name, index in zip(names, limb, strict=False):
                body[f"{side}_{name}"] = posed.position(index)
    fix = "name the ends of the limbs LeftHand, RightHand, LeftFoot and RightFoot"
    if lacking:
        message = f"no joint at the end of a limb is named like {', '.join(lacking)}"
        raise Refused(BVH_JOINTS_UNKNOWN.fail(message, at, fix=fix))
    body["neck"] = body["mid_shoulder"]
    if not body.trunk > 0 or not body.leg > 0:
        message = "the trunk or the legs have no length"
        raise Refused(BVH_JOINTS_UNKNOWN.fail(message, at, fix="export the file again, with its offsets"))
    head = tree.named(None, {"head"})
    if head is None:
        message = "no joint is named like a head, so the head will not move"
        return body, [BVH_JOINTS_UNKNOWN.warn(message, at, fix="name the head's joint Head")]
    tip = tree.beyond(head, ends_only=True)
    _add_face(body, posed.position(head), posed.rotation(head), None if tip is None else posed.position(tip))
    return body, []


def _add_face(body: Body, base: Floats, rotation: Floats, tip: Floats | None) -> None:
    """A head's own axes are anybody's choice. On average, though, it faces as the shoulders do."""

    def carried(direction: Floats) -> Floats:
        return np.asarray(rotation @ unit(np.einsum("fji,fj->i", rotation, unit(direction))))

    upright = unit(body["neck"] - body["mid_hip"])
    if tip is not None and (unit(tip - base) * upright).sum(axis=1).mean() > _TIP_COSINE:
        upright = tip - base
    up = carried(upright)
    forward = unit(np.cross(carried(body["l_shoulder"] - body["r_shoulder"]), up))
    left, trunk = np.cross(up, forward), body.trunk
    middle = base + up * _EAR_HEIGHT * trunk
    body["head_top"] = base + up * _HEAD_HEIGHT * trunk
    body["nose"] = middle + forward * _NOSE_REACH * trunk
    body["l_ear"] = middle + left * _EAR_REACH * trunk
    body["r_ear"] = middle - left * _EAR_REACH * trunk


class _Tree:
    def __init__(self, joints: list[Joint]) -> None:
        self._joints = joints
        self._names = [side_and_words(joint.name) for joint in joints]

    def named(self, side: str | None, wanted: set[str]) -> int | None:
        return next(iter(self._all_named(side, wanted)), None)

    def limb(self, side: str, ends: set[str], middles: set[str]) -> list[int]:
        """Root, middle, end and, if there is one, the knuckle or ball. Empty if there is no such limb."""
        end = self.named(side, ends)
        if end is None and (middle := self._all_named(side, middles)):
            end = self.beyond(middle[-1])
        if end is None:
            return []
        limb = [end]
        while len(limb) < 3:
            if (above := self._above(limb[0])) is None:
                return []
            limb.insert(0, above)
        tip = self.beyond(end)
        return limb if tip is None else [*limb, tip]

    def beyond(self, index: int, *, ends_only: bool = False) -> int | None:
        """The next joint out that is somewhere else: a middle finger for choice, and never a thumb."""
        near, found = {index}, []
        for each, joint in enumerate(self._joints):
            words = self._names[each][1]
            if joint.parent not in near or {"thumb", "heel"} & set(words):
                continue
            if not any(joint.offset) or "metacarpal" in words or words[:2] == ["in", "hand"]:
                near.add(each)
            elif not ends_only or not joint.name or {"top", "end", "nub"} & set(words):
                found.append(each)
        return min(found, key=lambda each: "middle" not in self._names[each][1], default=None)

    def _all_named(self, side: str | None, wanted: set[str]) -> list[int]:
        return [
            index
            for index, (its_side, words) in enumerate(self._names)
            if its_side == side
            and wanted.intersection(words)
            and not _CONTROLS.intersection(words)
            and not self._is_helper(index)
        ]

    def _above(self, index: int) -> int | None:
        parent = self._joints[index].parent
        while parent is not None and (self._is_helper(parent) or not any(self._joints[index].offset)):
            index, parent = parent, self._joints[parent].parent
        return parent

    def _is_helper(self, index: int) -> bool:
        """Whether it lies along a bone, to twist it. CMU's `wrist`, below `radius`, is one of these."""
        words, parent = self._names[index][1], self._joints[index].parent
        is_on_radius = "wrist" in words and parent is not None and "radius" in self._names[parent][1]
        return is_on_radius or bool(_HELPERS.intersection(words))
