"""The figure as a whole: its trunk, its limbs and their sides, and which way it faces."""

import re

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from bonesmith.author.parts.assemble import name_apart
from bonesmith.author.parts.carving import carve
from bonesmith.author.parts.codes import (
    PARTS_JOINT_OFF_ART,
    PARTS_LIMB_MISSING,
    PARTS_NEEDS_KEYPOINTS,
    PARTS_NO_FIGURE,
)
from bonesmith.author.parts.cutting import by_islands
from bonesmith.author.parts.joints import find_joints, tip_of
from bonesmith.author.parts.limbs import Kind, Limb, limbs_of, separated
from bonesmith.author.parts.naming import ARM_ROLES, LEG_ROLES, Role
from bonesmith.author.parts.part import Part
from bonesmith.author.parts.sketch import Sketch
from bonesmith.author.parts.sleeves import without_sleeves
from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.base.names import listed
from bonesmith.formats.roles import ARM_JOINTS, LEG_JOINTS, SIDES, Facing
from bonesmith.geometry.arrays import Mask

# Toes must reach this share of the leg's height past the ankle, or features lie this share of the face's
# width off its middle, to show a direction.
_TOES, _FEATURES = 0.045, 0.035
# The hips are no further below the body than this share of the way to the floor, however little leg shows.
_LOWEST_HIP = 0.2
# Of the leg's length. IK cannot tell which way a straight leg bends.
_KNEE_SLACK = 0.025


class Given(Struct, frozen=True):
    """Joints that the user gave, each with where. If not `has_true_sides`, left and right may be swapped."""

    joints: dict[str, complex] = {}
    places: dict[str, Place] = {}
    has_true_sides: bool = True


class Anatomy(Struct):
    """`head` is where the head turns, and `crown` is its top. `floor` is the y of the lowest art."""

    parts: list[Part]
    sketch: Sketch
    limbs: list[Limb]
    facing: Facing
    hip: complex
    neck: complex
    head: complex
    crown: complex
    floor: float

    def mask(self, *roles: Role) -> Mask:
        return self.sketch.mask(*(each for each in self.parts if each.role in roles))

    def joints(self) -> dict[str, complex]:
        named = {name: at for limb in self.limbs for name, at in zip(limb.joints, limb.points, strict=False)}
        return {"neck": self.neck} | named


def study(parts: list[Part], given: Given, facing: Facing | None, at: Place) -> tuple[Anatomy, list[Finding]]:
    """Raises `Refused` if the parts are no figure. The parts that are returned may have been cut further."""
    sketch, parts = Sketch(parts), [replace(each) for each in parts]
    if len(parts) == 1 or (given.joints and not any(each.role == "head" for each in parts)):
        _require_keypoints(parts, given, at)
        max(parts, key=lambda each: int(sketch.mask(each).sum())).role = "torso"
    else:
        _require_figure(parts, at)
    parts = [
        each
        for part in separated(parts, sketch)
        for each in (by_islands(part, sketch) if part.role in ("eye", "brow") else [part])
    ]
    body = Anatomy(parts, sketch, [], "front", 0, 0, 0, 0, sketch.box(sketch.mask(*parts))[1].imag)
    low, high = sketch.box(body.mask("torso", "dress"))
    body.neck = complex((low + high).real / 2, low.imag)
    arms = limbs_of(parts, "arm", sketch)
    parts[:] = [
        each
        for part in parts
        for each in (without_sleeves(part, arms, sketch) if part.role in ("torso", "dress") else [part])
    ]
    body.limbs = [
        replace(each, points=find_joints(each, body.neck, sketch))
        for each in (*arms, *limbs_of(parts, "leg", sketch))
    ]
    body.facing = facing or _facing(body)
    _name_sides(body)
    _settle_legs(body)
    _take_given(body, given)
    _find_trunk(body, given)
    if bare := [each for each in body.limbs if not each.parts]:
        host = max(
            (each for each in parts if each.role in ("torso", "dress")),
            key=lambda each: int(sketch.mask(each).sum()),
        )
        index = parts.index(host)
        parts[index : index + 1] = carve(host, bare, [body.hip, body.neck, body.head, body.crown], sketch)
        body.facing = facing or _facing(body)
    for part in parts:
        part.role = part.role or "chest_item"
    _name_pieces(body)
    return body, [*_off_art(body, given), *_unused(body, given, at), *_missing(body, at)]


def _require_keypoints(parts: list[Part], given: Given, at: Place) -> None:
    if not given.joints:
        message = "this is one flat picture, and no joints were given: a figure needs layers, or keypoints"
        fix = "give --keypoints FILE with a neck, and shoulders, elbows, wrists, hips, knees and ankles"
        raise Refused(PARTS_NEEDS_KEYPOINTS.fail(message, at, fix=fix))
    if "neck" not in given.joints and not {"r_shoulder", "l_shoulder"} <= given.joints.keys():
        message = "the keypoints have no neck, and not both shoulders"
        raise Refused(
            PARTS_NEEDS_KEYPOINTS.fail(message, at, fix='add "neck", where the neck meets the body')
        )


def _require_figure(parts: list[Part], at: Place) -> None:
    roles = {each.role for each in parts}
    absent = [word for word, some in (("head", {"head"}), ("body", {"torso", "dress"})) if not roles & some]
    # Any two blobs can pass for a head and a body. Unnamed, they need limbs or a face to be believed.
    is_guessed = not any(each.is_stated and each.role for each in parts)
    has_face = sum(each.role == "head_item" for each in parts) >= 3
    if is_guessed and not (absent or has_face or roles & {*ARM_ROLES, *LEG_ROLES}):
        absent = ["arms, legs or face"]
    if absent:
        message = (
            f"no figure was found: it has no {' and no '.join(absent)} among "
            f"{listed([each.sources[0] for each in parts])}"
        )
        fix = (
            "name the layers head, torso, arm and leg, or say which is which in parts.json: "
            '"layers": {"NAME": {"role": "head"}}'
        )
        raise Refused(PARTS_NO_FIGURE.fail(message, at, required=absent, fix=fix))


def _facing(body: Anatomy) -> Facing:
    sketch, toes = body.sketch, []
    for leg in (each for each in body.limbs if each.kind == "leg" and each.parts):
        mask, (hip, _, ankle, _) = sketch.mask(*leg.parts), leg.points
        foot = mask & (sketch.places.imag >= min(ankle.imag, sketch.box(mask)[1].imag - sketch.cell))
        toes.append((sum(sketch.box(foot)).real / 2 - ankle.real) / max(abs(ankle - hip), sketch.cell))
    if toes and min(toes) * max(toes) > 0 and abs(np.mean(toes)) > _TOES:
        return "right" if toes[0] > 0 else "left"
    face, features = body.mask("head"), body.mask("eye", "mouth")
    if face.any() and features.any():
        low, high = sketch.box(face)
        offset = (sum(sketch.box(features)) - low - high).real / 2 / (high - low).real
        if abs(offset) > _FEATURES:
            return "right" if offset > 0 else "left"
    return "front"


def _name_sides(body: Anatomy) -> None:
    """Seen from the side, the near limb is the right one of a figure that faces right. Else place decides."""
    sketch = body.sketch
    low, high = sketch.box(body.mask("torso", "dress"))
    for kind in ("arm", "leg"):
        pair = sorted(
            (each for each in body.limbs if each.kind == kind), key=lambda each: each.points[0].real
        )
        stated = [
            next((part.hint[1] for part in each.parts if part.hint and part.hint[0] == "="), None)
            for each in pair
        ]
        if len(pair) == 1:
            is_swapped = (
                pair[0].points[0].real > (low + high).real / 2
                if body.facing == "front"
                else body.facing == "left"
            )
        elif pair:
            depths = [max(map(body.parts.index, each.parts)) for each in pair]
            is_one_layer = pair[0].parts[0].sources == pair[1].parts[0].sources
            is_wide = (pair[1].points[0] - pair[0].points[0]).real > 0.4 * (high - low).real
            by_depth = body.facing != "front" and not (is_one_layer or is_wide)
            is_swapped = by_depth and (depths[0] > depths[1]) != (body.facing == "right")
        else:
            continue
        is_swapped = next((side != SIDES[at] for at, side in enumerate(stated) if side), is_swapped)
        for limb, side in zip(pair, SIDES[::-1] if is_swapped else SIDES, strict=False):
            limb.side = side


def _settle_legs(body: Anatomy) -> None:
    """Raises hips that a skirt hides, and eases a straight knee forward."""
    waist = body.sketch.box(body.mask("torso", "dress", "pelvis"))[1].imag
    middle = body.sketch.centre(body.mask("torso", "dress")).real
    for leg in (each for each in body.limbs if each.kind == "leg"):
        hip, knee, ankle, _ = leg.points
        if hip.imag > (highest := waist + _LOWEST_HIP * (body.floor - waist)) and ankle.imag > hip.imag:
            hip = complex(hip.real, highest)
            knee = knee if len(leg.parts) > 2 else (hip + ankle) / 2
        forward = {"right": 1, "left": -1}.get(body.facing, 1 if hip.real > middle else -1)
        if ankle != hip and len({each.role for each in leg.parts} & {"thigh", "shin"}) == 0:
            along = (knee - hip) / (ankle - hip)
            knee = hip + complex(along.real, -forward * max(-forward * along.imag, _KNEE_SLACK)) * (
                ankle - hip
            )
        leg.points[:2] = hip, knee


def _take_given(body: Anatomy, given: Given) -> None:
    kinds: tuple[tuple[Kind, tuple[str, ...]], ...] = (("arm", ARM_JOINTS), ("leg", LEG_JOINTS))
    for kind, names in kinds:
        numbers = sorted(
            {re.sub(r"\D", "", name) for name in given.joints if any(each in name for each in names)}
        )
        for number in numbers:
            chains = {side: [given.joints.get(f"{side}_{each}{number}") for each in names] for side in SIDES}
            found = [each for each in body.limbs if each.kind == kind and each.number == number]
            if _are_crossed(found, chains, given.has_true_sides):
                if given.has_true_sides:
                    for limb in found:
                        limb.side = SIDES[limb.side == SIDES[0]]
                else:
                    chains = dict(zip(SIDES, reversed(chains.values()), strict=True))
            for side, points in chains.items():
                _set_limb(body, Limb(kind, [], side, number), points)


def _are_crossed(found: list[Limb], chains: dict[str, list[complex | None]], has_true_sides: bool) -> bool:
    """Whether the joints that are called right lie on the limb that was taken for the left."""
    if not found:
        right, left = (chains[side][0] for side in SIDES)
        return not has_true_sides and right is not None and left is not None and right.real > left.real

    def miss(limb: Limb, side: str) -> float:
        gaps = [
            abs(ours - theirs)
            for ours, theirs in zip(limb.points, chains[side], strict=False)
            if theirs is not None
        ]
        return sum(gaps) / len(gaps) if gaps else np.nan

    straight = [miss(each, each.side) for each in found]
    crossed = [miss(each, SIDES[each.side == SIDES[0]]) for each in found]
    return bool(
        np.nansum(crossed) < np.nansum(straight) and np.isnan(crossed).sum() <= np.isnan(straight).sum()
    )


def _set_limb(body: Anatomy, wanted: Limb, points: list[complex | None]) -> None:
    limb = next((each for each in body.limbs if each.joints == wanted.joints), None)
    if limb is None:
        if points[0] is not None and points[2] is not None and points[0] != points[2]:
            wanted.points = [points[0], points[1] or (points[0] + points[2]) / 2, points[2], points[2]]
            body.limbs.append(wanted)
    elif any(each is not None for each in points):
        joints = [
            ours if theirs is None else theirs for ours, theirs in zip(limb.points, points, strict=False)
        ]
        limb.points = [
            *joints,
            tip_of(limb.kind, body.sketch.mask(*limb.parts), joints[1], joints[2], body.sketch),
        ]


def _find_trunk(body: Anatomy, given: Given) -> None:
    sketch, torso, face, throat = (
        body.sketch,
        body.mask("torso", "dress"),
        body.mask("head"),
        body.mask("neck"),
    )
    roots = {
        kind: [each.points[0] for each in body.limbs if each.kind == kind and not each.number]
        for kind in ("arm", "leg")
    }
    low, high = sketch.box(torso)
    hem = torso & (sketch.places.imag > high.imag - 0.1 * (high - low).imag)
    body.hip = complex(np.mean(roots["leg"])) if roots["leg"] else complex(sketch.centre(hem).real, high.imag)
    if face.any():
        collar = sketch.centre(torso & (sketch.places.imag < low.imag + 0.15 * (high - low).imag))
        chin = sketch.box(
            face | (body.mask("head_item") & (np.abs(sketch.places.real - collar.real) < sketch.cell))
        )[1].imag
        shoulders = np.mean(roots["arm"]).imag if roots["arm"] else collar.imag + 0.1 * (high - low).imag
        body.neck = complex(collar.real, min(max(chin, collar.imag), shoulders - 0.02 * sketch.size))
        if throat.any():
            seat = throat & sketch.grown(torso, sketch.cell)
            body.neck = (
                sketch.centre(seat * sketch.depth(throat)) if seat.any() else sketch.nearest(throat, collar)
            )
        body.neck = given.joints.get("neck", body.neck)
        seat = sketch.grown(face, sketch.cell) & (throat if throat.any() else torso)
        body.head = sketch.centre(seat) if seat.any() else sketch.nearest(face, body.neck)
        body.crown = complex(body.head.real, sketch.box(face)[0].imag)
    else:
        body.neck = given.joints.get("neck") or (given.joints["r_shoulder"] + given.joints["l_shoulder"]) / 2
        nose = given.joints.get("nose", complex(body.neck.real, (body.neck.imag + low.imag) / 2))
        way = [body.neck + (nose - body.neck) * share for share in np.linspace(0.25, 0.75, 9)]
        depth = sketch.depth(torso)
        body.head = complex(min(way, key=lambda each: depth[sketch.at(each)].max()))
        body.crown = nose + (nose - body.head) / 2
    # Every bone needs some length, and the neck must rise.
    least = 0.015 * sketch.size
    body.head = complex(body.head.real, min(body.head.imag, body.neck.imag - least))
    body.crown = complex(body.crown.real, min(body.crown.imag, body.head.imag - least))
    body.hip = complex(body.hip.real, max(body.hip.imag, body.neck.imag + 4 * least))


def _name_pieces(body: Anatomy) -> None:
    """The halves of a layer that was cut are named for their sides."""
    sides = {part: limb.side for limb in body.limbs for part in limb.parts}
    for part in body.parts:
        if part.name.endswith(("_a", "_b")):
            part.name = part.name[:-1] + sides.get(part, SIDES[part.name.endswith("b")])
    name_apart(body.parts)


def _off_art(body: Anatomy, given: Given) -> list[Finding]:
    findings = []
    limbs = {at: limb for limb in body.limbs for at in limb.points}
    for name, point in given.joints.items():
        parts = limbs[point].parts if point in limbs else []
        is_root = point in limbs and point == limbs[point].points[0]
        mask = body.sketch.mask(*(body.parts if is_root or not parts else parts))
        nearest = body.sketch.nearest(mask, point)
        if (gap := abs(nearest - point)) > 1.5 * body.sketch.cell:
            message = f"joint {name} at ({point.real:g}, {point.imag:g}) lies {gap:.0f} px off its art"
            fix = (
                f"the nearest art is at ({nearest.real:.0f}, {nearest.imag:.0f}); put the "
                "joint in the middle of the limb"
            )
            findings.append(
                PARTS_JOINT_OFF_ART.warn(message, given.places[name], found=round(gap, 1), fix=fix)
            )
    return findings


def _unused(body: Anatomy, given: Given, at: Place) -> list[Finding]:
    limbs = (*ARM_JOINTS, *LEG_JOINTS)
    unused = [
        name for name in given.joints if name not in body.joints() and any(each in name for each in limbs)
    ]
    message = f"{listed(unused)} cannot be used: a limb with no layer of its own needs both of its ends"
    fix = "give its shoulder and wrist, or its hip and ankle"
    return [PARTS_NEEDS_KEYPOINTS.warn(message, at, found=unused, fix=fix)] if unused else []


def _missing(body: Anatomy, at: Place) -> list[Finding]:
    present = {(each.kind, each.side) for each in body.limbs}
    absent = [
        f"{word} {kind}"
        for kind in ("arm", "leg")
        for side, word in zip(SIDES, ("right", "left"), strict=True)
        if (kind, side) not in present
    ]
    fix = "if one is drawn as part of the body, give its three joints, and it will be cut out"
    return (
        [PARTS_LIMB_MISSING.note(f"the figure has no {', no '.join(absent)}", at, fix=fix)] if absent else []
    )
