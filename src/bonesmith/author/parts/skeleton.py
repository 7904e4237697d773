"""The draft's bones. They are placed in source pixels, and written in their parents' spaces."""

import cmath
import math
from typing import NamedTuple

from bonesmith.author.parts.anatomy import Anatomy
from bonesmith.author.parts.limbs import Limb
from bonesmith.author.trial import Json

# The chest turns this share of the way from the hips to the neck.
_WAIST = 0.3
_DECIMALS = 3


class Bone(NamedTuple):
    """One with no `tip` is upright, so that its x and y are the world's."""

    parent: str | None
    at: complex
    tip: complex | None = None

    @property
    def heading(self) -> complex:
        """The way of its x axis in the world, y up."""
        way = 0 if self.tip is None else (self.tip - self.at).conjugate()
        return way / abs(way) if way else 1 + 0j


class Skeleton:
    """`origin` is the source pixel at world 0, 0: on the floor, under the hips. `scale` is units a pixel."""

    def __init__(self, body: Anatomy, scale: float) -> None:
        self.scale = scale
        self.origin = complex(round(body.hip.real * scale), round(body.floor * scale)) / scale
        waist = body.hip + (body.neck - body.hip) * _WAIST
        self.bones = {
            "root": Bone(None, self.origin),
            "hip": Bone("root", body.hip),
            "chest": Bone("hip", waist, body.neck),
            "neck": Bone("chest", body.neck, body.head),
            "head": Bone("neck", body.head, body.crown),
        }
        self.constraints: list[Json] = []
        for limb in sorted(body.limbs, key=lambda each: (each.kind, each.number, each.side == "l")):
            self.chain("chest" if limb.kind == "arm" else "hip", limb.bones, limb.points)
            if limb.kind == "leg":
                self._plant(limb)

    def chain(self, parent: str, names: list[str], points: list[complex]) -> None:
        for name, at, tip in zip(names, points, points[1:], strict=False):
            self.bones[name], parent = Bone(parent, at, tip), name

    def _plant(self, leg: Limb) -> None:
        """A control under the root: move it to step, and turn it to tilt the foot."""
        (thigh, shin, foot), (hip, knee, ankle, _) = leg.bones, leg.points
        suffix = f"{leg.side}{leg.number}"
        control = f"foot_ik_{suffix}"
        self.bones[control] = Bone("root", ankle)
        is_anticlockwise = ((ankle - knee) * (knee - hip).conjugate()).imag < 0
        self.constraints += [
            {
                "name": f"leg_{suffix}",
                "type": "ik",
                "bones": [thigh, shin],
                "target": control,
                "bendPositive": is_anticlockwise,
            },
            {
                "name": f"foot_{suffix}",
                "type": "transform",
                "bones": [foot],
                "source": control,
                "rotation": _degrees(self.bones[foot].heading),
                "properties": {"rotate": {"to": {"rotate": {}}}},
            },
        ]

    def world(self, point: complex) -> complex:
        return (point - self.origin).conjugate() * self.scale

    def placement(self, bone: str, point: complex, heading: complex = 1) -> Json:
        """The x, y and rotation that put something at a source pixel, heading that way in the world."""
        holder = self.bones[bone]
        local = (self.world(point) - self.world(holder.at)) / holder.heading
        fields = {
            "x": round(local.real, _DECIMALS),
            "y": round(local.imag, _DECIMALS),
            "rotation": _degrees(heading / holder.heading),
        }
        return {name: value for name, value in fields.items() if value}

    def entries(self) -> list[Json]:
        return [self._entry(name, bone) for name, bone in self.bones.items()]

    def _entry(self, name: str, bone: Bone) -> Json:
        if bone.parent is None:
            return {"name": name}
        entry: Json = {"name": name, "parent": bone.parent} | self.placement(
            bone.parent, bone.at, bone.heading
        )
        if bone.tip is not None:
            entry["length"] = round(abs(bone.tip - bone.at) * self.scale, _DECIMALS)
        # A straight leg's IK turns the least error in its lengths into a visible bend.
        if self.bones[bone.parent].tip == bone.at:
            entry.pop("y", None)
        return entry


def _degrees(heading: complex) -> float:
    return round(math.degrees(cmath.phase(heading)), _DECIMALS) + 0.0
