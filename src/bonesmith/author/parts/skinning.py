"""Which bones move each part: one, for a rigid part, or several for a mesh."""

import numpy as np
from msgspec import Struct

from bonesmith.author.parts.anatomy import Anatomy
from bonesmith.author.parts.danglers import MATERIALS, USUAL_MATERIALS, held_and_chains
from bonesmith.author.parts.limbs import Limb
from bonesmith.author.parts.naming import Role
from bonesmith.author.parts.part import Part
from bonesmith.author.parts.skeleton import Bone, Skeleton
from bonesmith.author.parts.sketch import to_segment
from bonesmith.formats.pictures.pixels import runs_in
from bonesmith.formats.roles import SIDES
from bonesmith.geometry.arrays import Mask

Span = tuple[str, complex, complex]
"""A line in source pixels along which a bone holds the art."""

_HOSTS: dict[Role | None, str] = {
    **dict.fromkeys(("head", "head_item", "front_hair", "back_hair", "eye_shut"), "head"),
    **dict.fromkeys(("pelvis", "hip_item", "skirt", "tail"), "hip"),
    "neck": "neck",
}
_OWN_BONE: dict[Role | None, int] = {"upper_arm": 0, "thigh": 0, "forearm": 1, "shin": 1, "hand": 2}
# A piece bends with a bone if it covers this much of the bone's length.
_COVERS = 0.55
# A wisp under this share of the figure is not worth bones of its own.
_SLIGHT = 0.008
# An eye shuts onto a line this far down it.
_LID = 0.62


class Binding(Struct):
    """`bone` holds the slot. With `spans` it is a mesh. `springs` are its chains, each root first."""

    bone: str
    spans: list[Span] = []
    springs: list[list[str]] = []


class Skinner:
    """Adds to the skeleton the bones that only a part needs.

    `stiffness` is by part; at 0 it has no springs.
    """

    def __init__(self, body: Anatomy, skeleton: Skeleton, stiffness: dict[str, float]) -> None:
        self._body, self._sketch, self._skeleton, self._stiffness = body, body.sketch, skeleton, stiffness
        self._area = int(body.sketch.mask(*body.parts).sum())
        self._limbs = {part: limb for limb in body.limbs for part in limb.parts}

    def bind(self, part: Part) -> Binding:
        if part in self._limbs:
            binding = self._on_limb(part, self._limbs[part])
        elif part.role in ("torso", "dress"):
            binding = self._trunk(part)
        elif part.role in ("eye", "brow", "mouth"):
            binding = Binding(self._feature(part))
        elif part.role in ("prop", "sleeve") or self._is_stray(part):
            binding = Binding(self._nearest_bone(part))
        else:
            binding = Binding(_HOSTS.get(part.role, "chest"))
        material = part.material or USUAL_MATERIALS.get(part.role)
        is_asked = part.material or part.root is not None
        is_slight = not is_asked and self._sketch.mask(part).sum() < _SLIGHT * self._area
        if (
            material in MATERIALS
            and self._stiffness.get(part.name, 1)
            and not (is_slight or part in self._limbs)
        ):
            self._hang(part, binding, material)
        return binding

    def _is_stray(self, part: Part) -> bool:
        """A ribbon on a boot is no scarf, whatever its name."""
        if part.role not in ("scarf", "chest_item", "hip_item"):
            return False
        trunk = self._body.mask("torso", "dress", "pelvis", "neck", "skirt", "cape")
        return not (self._sketch.grown(trunk, 0.05 * self._sketch.size) & self._sketch.mask(part)).any()

    def _line(self, bone: str) -> Span:
        each = self._skeleton.bones[bone]
        return bone, each.at, each.tip or each.at

    def _cover(self, mask: Mask, span: Span) -> float:
        near = self._sketch.grown(mask, 0.01 * self._sketch.size)
        return float(
            np.mean([(near & self._sketch.at(each)).any() for each in np.linspace(span[1], span[2], 9)])
        )

    def _on_limb(self, part: Part, limb: Limb) -> Binding:
        if part.role in _OWN_BONE and not (part.role in ("upper_arm", "thigh") and len(limb.parts) == 1):
            return Binding(limb.bones[_OWN_BONE[part.role]])
        mask, lines = self._sketch.mask(part), [self._line(each) for each in limb.bones]
        covers = [self._cover(mask, each) for each in lines]
        has_own = {
            _OWN_BONE.get(each.role, 2 if each.role == "foot" else -1)
            for each in limb.parts
            if each is not part
        }
        is_whole = len(limb.parts) == 1
        chosen = [
            at
            for at in range(3)
            if is_whole
            or (
                covers[at] >= (0.3 if part.role == "foot" else _COVERS)
                and (at not in has_own or covers[at] > 0.9)
            )
        ]
        if len(chosen) < 2:
            return Binding(
                limb.bones[2 if part.role == "foot" else chosen[0] if chosen else int(np.argmax(covers))]
            )
        spans = [lines[at] for at in range(chosen[0], chosen[-1] + 1)]
        if chosen[-1] == 2 and limb.kind == "leg":
            # A foot is wider than its bone is long, and must stay rigid from heel to toe.
            spans += self._across(
                limb.bones[2],
                mask
                & (((self._sketch.places - limb.points[2]) / (limb.points[2] - limb.points[1])).real > 0)
                & (self._sketch.places.imag > limb.points[2].imag),
                (0.6,),
            )
        return Binding(spans[0][0], spans)

    def _trunk(self, part: Part) -> Binding:
        sketch, mask = self._sketch, self._sketch.mask(part)
        bones = self._skeleton.bones
        hip, waist, neck = (bones[each].at for each in ("hip", "chest", "neck"))
        level = ((sketch.places - hip) / (neck - hip)).real
        lower, upper = mask & (level < 0.12), mask & (level > 0.55) & (level < 1)
        if lower.sum() < 0.04 * mask.sum() or not upper.any():
            return Binding("chest" if upper.any() or sketch.centre(mask).imag < waist.imag else "hip")
        spans = [*self._across("hip", lower, (0.1, 0.7)), *self._across("chest", upper, (0.2, 0.9))]
        spans += [
            ("chest", neck, each.points[0])
            for each in self._body.limbs
            if each.kind == "arm" and (mask & sketch.at(each.points[0])).any()
        ]
        if not self._body.mask("head").any():
            head = (
                mask
                & (sketch.places.imag < bones["head"].at.imag - 0.03 * sketch.size)
                & (np.abs(sketch.places - self._body.crown) < np.abs(sketch.places - neck))
            )
            spans += self._across("head", head, (0.5, 0.9))
        return Binding("hip", spans)

    def _across(self, bone: str, mask: Mask, shares: tuple[float, ...]) -> list[Span]:
        """Level lines through a region, each along its longest run at that share of the way down."""
        rows, spans = np.flatnonzero(mask.any(axis=1)), []
        for row in dict.fromkeys(rows[int(share * len(rows))] for share in shares if len(rows)):
            runs = runs_in(mask[row])
            start, stop = runs[np.diff(runs).argmax()]
            inset = (stop - start) // 8
            spans.append(
                (
                    bone,
                    complex(self._sketch.places[row, start + inset]),
                    complex(self._sketch.places[row, stop - 1 - inset]),
                )
            )
        return spans

    def _feature(self, part: Part) -> str:
        """All that makes one eye shares a bone, on the line that the eye shuts onto."""
        sketch, body = self._sketch, self._body
        kin = [each for each in body.parts if each.role == part.role]
        centres = {each: sketch.centre(sketch.mask(each)).real for each in kin}
        spread = max(centres.values()) - min(centres.values())
        name = str(part.role)
        if part.role != "mouth":
            is_pair = spread > np.diff(sketch.box(sketch.mask(part)))[0].real / 2
            middle = min(centres.values()) + spread / 2
            kin = [
                each for each in kin if not is_pair or (centres[each] < middle) == (centres[part] < middle)
            ]
            name += "_" + SIDES[centres[part] >= middle if is_pair else body.facing == "left"]
        low, high = sketch.box(sketch.mask(*kin))
        self._skeleton.bones.setdefault(
            name, Bone("head", complex((low + high).real / 2, low.imag + _LID * (high - low).imag))
        )
        return name

    def _nearest_bone(self, part: Part) -> str:
        """A hand that touches it, or else the bone that it lies nearest."""
        places = self._sketch.places[self._sketch.mask(part)]
        limbs = [bone for limb in self._body.limbs for bone in limb.bones]

        def gap(bone: str) -> float:
            gaps = to_segment(places, *self._line(bone)[1:])
            is_gripping = (
                part.role == "prop" and bone.startswith("hand") and gaps.min() < 0.03 * self._sketch.size
            )
            return float(gaps.min() - self._sketch.size if is_gripping else np.quantile(gaps, 0.25))

        return min([*limbs, "chest", "head", "hip"], key=gap)

    def _hang(self, part: Part, binding: Binding, name: str) -> None:
        skeleton, material = self._skeleton, MATERIALS[name]
        host = "hip" if part.role == "dress" else binding.bone
        root = self._body.neck if host == "chest" else skeleton.bones[host].at
        held, chains = held_and_chains(part, host, root, self._body)
        if not chains:
            return
        if part.role == "dress":
            binding.spans = [each for each in binding.spans if each[0] != "hip"] or self._across(
                binding.bone, held, (0.2,)
            )
        binding.spans += self._across(host, held, (0.95,) if part.role == "dress" else (0.1, 0.4, 0.7))
        for number, points in enumerate(chains, 1):
            stem = part.name + (f"_{number}" if len(chains) > 1 else "")
            links = [f"{stem}_link{at}" for at in range(1, len(points))]
            skeleton.chain(host, links, points)
            binding.spans += map(self._line, links)
            binding.springs.append(links)
            strengths = np.linspace(*material.strength, len(links)).round().tolist()
            inertia = round(material.inertia * self._stiffness.get(part.name, 1), 3)
            skeleton.constraints += [
                {
                    "name": link,
                    "type": "physics",
                    "bone": link,
                    "rotate": 1,
                    "inertia": inertia,
                    "strength": strength,
                    "damping": material.damping,
                }
                for link, strength in zip(links, strengths, strict=True)
            ]
