"""Which of a person's joints each bone follows: rig-pose-map/1."""

from typing import Literal

from msgspec import Struct

from bonesmith.author.bonemap import map_bones
from bonesmith.formats.roles import ARM, ARM_JOINTS, LEG, LEG_JOINTS, SIDES
from bonesmith.judge.lint.rig import Rig

OWN_AXIS = "x"


class Chain(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """Bone i follows the segment from joint i to joint i + 1. Joints are `JOINTS` or `MIDPOINTS`.

    `aim` says, for a bone, which direction of the setup pose stands for its segment: "x" (its own axis),
    a point to look at from its origin, or "a>b". A point is "bone", "bone:tip", or "a+b" for a midpoint.
    `range` limits a bone's turn from its setup angle, in degrees.

    A `relative` chain follows only how its segments turn from their usual angle in the clip: a nose or a
    toe lies along no bone. It is left alone if the clip lacks its joints.
    """

    name: str = ""
    bones: list[str]
    joints: list[str]
    aim: dict[str, str] = {}
    bend: Literal["rest", "cw", "ccw", "free"] = "rest"
    range: dict[str, tuple[float, float]] = {}
    relative: bool = False


class Translate(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """`bone` travels as `joint` does."""

    bone: str
    joint: str = "mid_hip"


class PoseMap(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    spec: Literal["rig-pose-map/1"]
    note: str = ""
    chains: list[Chain]
    translate: Translate | None = None

    def segments(self) -> dict[str, tuple[str, str]]:
        """The two joints that each mapped bone follows."""
        return {
            bone: (start, end)
            for chain in self.chains
            for bone, start, end in zip(chain.bones, chain.joints, chain.joints[1:], strict=False)
        }


def automatic_map(rig: Rig) -> PoseMap:
    """For our standard bones and for common names. Parents come before their children."""
    roles = map_bones(rig)
    names = {role: rig.model.bones[index].name for role, index in roles.items()}
    chains = _trunk(names)
    for side, word in zip(SIDES, ("right", "left"), strict=True):
        chains += _limb(names, f"{word}_arm", ARM, ARM_JOINTS, side)
        chains += _limb(names, f"{word}_leg", LEG, LEG_JOINTS, side)
        for part, joints in (("hand", ("wrist", "hand")), ("foot", ("ankle", "toe"))):
            if bone := names.get(f"{part}_{side}"):
                ends = [f"{side}_{joint}" for joint in joints]
                chains.append(Chain(name=f"{word}_{part}", bones=[bone], joints=ends, relative=True))
    travel = Translate(names["hip"]) if "hip" in names else None
    return PoseMap(spec="rig-pose-map/1", chains=chains, translate=travel)


def setup_point(rig: Rig, point: str) -> complex:
    """Where a map's point is in the setup pose, as x + iy. Raises `KeyError` for an unknown bone."""
    bones = {bone.name: index for index, bone in enumerate(rig.model.bones)}
    if point in bones:
        return complex(*rig.setup.origins[0, bones[point]])
    if "+" in point:
        parts = [setup_point(rig, each) for each in point.split("+")]
        return sum(parts) / len(parts)
    index = bones[point.removesuffix(":tip")]
    return complex(*rig.setup.origins[0, index]) + rig.model.bones[index].length * _axis(rig, index)


def setup_aim(rig: Rig, chain: Chain, bone: str) -> complex:
    """The direction, in the setup pose, that stands for the bone's segment. Raises as `setup_point` does."""
    aim, names = chain.aim.get(bone, OWN_AXIS), [each.name for each in rig.model.bones]
    if aim == OWN_AXIS:
        return _axis(rig, names.index(bone))
    start, _, end = ("", "", aim) if aim in names else aim.rpartition(">")
    return setup_point(rig, end) - setup_point(rig, start or bone)


def _axis(rig: Rig, bone: int) -> complex:
    return complex(*rig.setup.world[0, bone, :2])


def _trunk(names: dict[str, str]) -> list[Chain]:
    def middle(role: str) -> str:
        return "+".join(names[each] for side in SIDES if (each := f"{role}_{side}") in names)

    chains = []
    top = names.get("neck") or names.get("head") or middle("upper_arm")
    if (bone := names.get("hip") or names.get("chest")) and top:
        aim = f"{middle('thigh') or bone}>{top}"
        chains.append(Chain(name="trunk", bones=[bone], joints=["mid_hip", "neck"], aim={bone: aim}))
    if head := names.get("head"):
        chains.append(Chain(name="head", bones=[head], joints=["neck", "nose"], relative=True))
    return chains


def _limb(
    names: dict[str, str], name: str, roles: tuple[str, ...], joints: tuple[str, ...], side: str
) -> list[Chain]:
    if f"{roles[0]}_{side}" not in names:
        return []
    upper, lower, end = (names[f"{role}_{side}"] for role in roles)
    points = [f"{side}_{joint}" for joint in joints]
    return [
        Chain(name=name, bones=[upper, lower], joints=points, aim={upper: lower, lower: end}, bend="free")
    ]
