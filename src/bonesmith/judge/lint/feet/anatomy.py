"""Which parts of a rig are its feet: the ends of the limbs that it stands on in the setup pose."""

import numpy as np
from msgspec import Struct

from bonesmith.formats.roles import words_in
from bonesmith.geometry.arrays import Floats, Indices
from bonesmith.judge.lint.limbs import held_by
from bonesmith.judge.lint.meshes.surface import Surface
from bonesmith.judge.lint.rig import Rig

# As fractions of the figure's height above its lowest paint.
_LEVEL = 0.05  # feet stand this near to level; the far one is drawn higher
_LOW = 0.14  # paint below this may belong to a foot
_CARRIED = 0.15  # a limb that first climbs this far from the hips is an arm
_FLAT = 0.05  # a sole that lies flat is at least this wide
_TALL = 0.7  # one rigid piece that reaches from the floor to here is a body or a staff

_FOOT_WORDS = frozenset(["foot", "feet", "toe", "heel", "paw", "hoof", "hooves", "shoe", "boot"])
_LEG_WORDS = _FOOT_WORDS | {"leg", "shin", "calf", "ankle"}
_ARM_WORDS = frozenset(["hand", "arm", "forearm", "finger", "fist"])
_OTHER_WORDS = frozenset(
    "shadow ground floor background bg platform tail skirt dress cape cloak hair wheel tread "
    "weapon sword spear staff shield".split()
)


class Foot(Struct, frozen=True):
    """`bones` carry its paint, from the leg down, and `bone` is the one that carries most of the sole.

    `slots` show it, the sole's first. `floor` is the world y of its lowest paint in the setup pose,
    and `width` that of the paint near it.
    It is `named` if its bones or slots are called what legs and feet are called.
    """

    bone: int
    bones: tuple[int, ...]
    slots: tuple[int, ...]
    floor: float
    width: float
    named: bool


class Legs(Struct, frozen=True):
    """`feet` is empty unless there are at least two. `height` is the figure's, in world units."""

    feet: tuple[Foot, ...] = ()
    height: float = 0.0


class _Patch(Struct, frozen=True):
    """The paint of one slot that one bone leads: [speck, 2] in the setup pose."""

    slot: int
    bone: int
    specks: Floats

    @property
    def bottom(self) -> float:
        return float(self.specks[:, 1].min())


def legs_of(rig: Rig) -> Legs:
    """Raises `Refused` if the art is missing."""
    return rig.remembered(_find)


def leaders(surface: Surface) -> Indices:
    """[speck]: the bone that pulls hardest on it."""
    bones, weights = surface.pulls
    return np.asarray(bones[weights.argmax(axis=1)][surface.owners])


def _find(rig: Rig) -> Legs:
    patches, floor, height = _low_patches(rig)
    feet = sorted((_foot(rig, limb, height) for limb in _limbs(rig, patches, floor, height)), key=_by_floor)
    feet = [foot for foot in feet if foot.named or not _is_carried(rig, foot, feet, height)]
    # A figure that is cut off at the waist has hands for its lowest art.
    feet = [foot for foot in feet if foot.named or not words_in(rig.model.bones[foot.bone].name) & _ARM_WORDS]
    named = [foot for foot in feet if foot.named]
    # The lowest two are a pair, however steep the view. Any more must stand level with them.
    pair = named if len(named) >= 2 else feet[:2]
    if len(pair) < 2 or not _stand(pair[:2], height):
        return Legs((), height)
    level = pair[0].floor
    kept = [foot for foot in feet if foot in pair or abs(foot.floor - level) <= _LEVEL * height]
    return Legs(tuple(kept), height)


def _stand(pair: list[Foot], height: float) -> bool:
    """Feet on the ground are level with the skeleton's origin, or lie flat. Others dangle."""
    is_grounded = abs(pair[0].floor) <= _LOW * height
    is_flat = all(each.width >= _FLAT * height for each in pair)
    if all(each.named for each in pair):
        return is_grounded or is_flat
    narrow, wide = sorted(each.width for each in pair)
    is_level = pair[1].floor - pair[0].floor <= _LEVEL * height
    return is_level and wide < min(3 * narrow, height / 2) and (is_grounded or is_flat)


def _by_floor(foot: Foot) -> float:
    return foot.floor


def _low_patches(rig: Rig) -> tuple[list[_Patch], float, float]:
    """The patches that come near the floor, with the floor's y and the figure's height."""
    setup = rig.setup
    parts = [
        (slot, attachment, points)
        for slot, attachment, _ in setup.shown()
        if (points := setup.points(slot, attachment)[0]).size and np.isfinite(points).all()
        if _may_be_foot(rig, slot, attachment)
    ]
    top = max((float(points[:, 1].max()) for *_, points in parts), default=0.0)
    patches, floor = [], top
    for slot, attachment, points in sorted(parts, key=lambda part: part[2][:, 1].min()):
        if points[:, 1].min() > floor + _LOW * (top - floor):
            break
        surface = rig.surface(slot, attachment)
        specks, bones = surface.specks(points), leaders(surface)
        patches += [_Patch(slot, bone, specks[bones == bone]) for bone in sorted(set(bones.tolist()))]
        floor = float(specks[:, 1].min(initial=floor))
    height = top - floor
    return [each for each in patches if each.bottom <= floor + _LOW * height], floor, height


def _may_be_foot(rig: Rig, slot: int, attachment: int) -> bool:
    model = rig.model
    bone = model.bones[model.slots[slot].bone]
    if bone.parent < 0 and model.attachments[attachment].first_span < 0:
        return False
    words = words_in(model.slots[slot].name)
    return "shadow" not in words and bool(words & _LEG_WORDS or not words & _OTHER_WORDS)


def _limbs(rig: Rig, patches: list[_Patch], floor: float, height: float) -> list[list[_Patch]]:
    """The patches, grouped by the limb that they end. Trunks are left out."""
    lines = {each.bone: held_by(rig, each.bone) for each in patches}
    tips = [bone for bone in lines if not any(bone in line[1:] for line in lines.values())]

    def is_trunk(patch: _Patch) -> bool:
        # A foot may fork too, into toes, but it stays low.
        top = (patch.specks[:, 1].max() - floor) / height
        return bool(top > (2 * _LOW if sum(patch.bone in lines[tip] for tip in tips) > 1 else _TALL))

    def joined(lower: _Patch, upper: _Patch) -> bool:
        if lower.bone in lines[upper.bone] or upper.bone in lines[lower.bone]:
            return True
        # A boot can be one mesh on a shin and on an IK target, which are no kin.
        across = np.median(upper.specks[:, 0])
        return bool(
            lower.slot == upper.slot and lower.specks[:, 0].min() <= across <= lower.specks[:, 0].max()
        )

    limbs: list[list[_Patch]] = []
    for patch in sorted(patches, key=lambda each: each.bottom):
        if is_trunk(patch):
            continue
        homes = [limb for limb in limbs if any(joined(each, patch) for each in limb)]
        if len(homes) > 1 and patch.bottom > floor + _LEVEL * height:
            continue  # the hips of a short-legged figure
        limbs = [limb for limb in limbs if not any(limb is home for home in homes)]
        limbs.append([*(each for home in homes for each in home), patch])
    return limbs


def _foot(rig: Rig, limb: list[_Patch], height: float) -> Foot:
    floor = min(each.bottom for each in limb)
    sole = floor + _LEVEL * height / 2
    limb = sorted(limb, key=lambda each: -float(np.ptp(_below(each.specks, sole))))
    bones = sorted({each.bone for each in limb})
    slots = tuple(dict.fromkeys(each.slot for each in limb))
    names = [rig.model.bones[bone].name for bone in bones] + [rig.model.slots[slot].name for slot in slots]
    width = float(np.ptp(_below(np.vstack([each.specks for each in limb]), sole)))
    return Foot(limb[0].bone, tuple(bones), slots, floor, width, bool(words_in(*names) & _LEG_WORDS))


def _below(specks: Floats, level: float) -> Floats:
    """The x of the specks under a level; one zero if there are none."""
    under: Floats = specks[specks[:, 1] <= level, 0]
    return under if len(under) else np.zeros(1)


def _is_carried(rig: Rig, foot: Foot, feet: list[Foot], height: float) -> bool:
    """Whether it hangs from the shoulders of a figure that stands on other limbs."""
    line = held_by(rig, foot.bone)
    heights = rig.setup.origins[0, :, 1]
    others = [held_by(rig, each.bone) for each in feet if each is not foot]
    lower = sum(heights[line].max() - heights[other].max() > _CARRIED * height for other in others)
    return bool(lower >= 2)
