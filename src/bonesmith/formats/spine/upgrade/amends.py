"""Where older runtimes compute a transform constraint differently, and a 4.3 field can make up for it.

Each amend is exact only while certain values stay put. `differences` warns of the other cases.
"""

import math

from bonesmith.formats.spine import document as spine
from bonesmith.formats.spine.upgrade.conversion import Json
from bonesmith.formats.spine.upgrade.reach import Reach

SCALES = ("scaleX", "scaleY")
ANGLES = {"rotate": "rotation", "shearY": "shearY"}
"""The properties that are angles, with the field of each one's offset."""
_DECIMALS = 7


class Amends:
    def __init__(self, document: spine.Document, version: str) -> None:
        self.reach = Reach(document)
        self.version = version
        self._constraints = document.constraints
        # For each bone, the first constraint that moves it. Later ones cannot know its local values.
        self._first_mover: dict[str, int] = {}
        self._index = {id(constraint): index for index, constraint in enumerate(document.constraints)}
        for index, constraint in enumerate(document.constraints):
            for bone in moved_bones(constraint):
                self._first_mover.setdefault(bone, index)

    def apply(self, data: Json) -> bool:
        """Changes the data that the document was read from. Returns whether there was anything to change."""
        changed = False
        for constraint, stated in zip(self._constraints, data.get("constraints", ()), strict=True):
            if isinstance(constraint, spine.TransformConstraint):
                fields = self._fields(constraint)
                stated.update(fields)
                for name in SCALES:
                    if mapping := self.scale_mapping(constraint, name):
                        stated["properties"][name]["to"][name] = mapping
                        changed = True
                changed |= bool(fields)
        return changed

    def _fields(self, constraint: spine.TransformConstraint) -> Json:
        fields: Json = {}
        for name, span in self.reach.mixes(constraint).items():
            is_keyed = bool(self.reach.keys["transform", constraint.name])
            if span.high < 0 and not is_keyed and self.skips_negative(constraint, name):
                fields[spine.MIX_OF[name]] = 0
            elif name in ANGLES and (turns := self.turns(constraint, name)):
                fields[ANGLES[name]] = round(_offset(constraint, name) - 360 * turns, _DECIMALS)
        return fields

    def skips_negative(self, constraint: spine.TransformConstraint, name: str) -> bool:
        """Whether the older runtime takes a mix below 0 as 0."""
        if self.version == "3.8":
            return name == "shearY" or name in SCALES
        return name == "shearY" and not constraint.local_target

    def is_moved_before(self, constraint: spine.Constraint, bone: str) -> bool:
        return self._first_mover.get(bone, math.inf) < self._index[id(constraint)]

    def turns(self, constraint: spine.TransformConstraint, name: str) -> int | None:
        """Before 4.2, a local angle is mixed the short way round.

        This is how many whole turns that takes off the way to the source, or None if it varies.
        """
        mix = self.reach.mixes(constraint).get(name)
        if self.version == "4.2" or not _sets_local(constraint) or mix is None or mix.is_only(1):
            return 0
        if any(self.is_moved_before(constraint, bone) for bone in (constraint.source, *constraint.bones)):
            return None
        source, offset = self.reach.bone(constraint.source, name), _offset(constraint, name)
        spans = [self.reach.bone(bone, name) for bone in constraint.bones]
        ways = [way for span in spans for way in (source.low - span.high, source.high - span.low)]
        if not all(map(math.isfinite, (way + offset for way in ways))):
            return None
        turns = {math.floor((way + offset) / 360 + 0.5) for way in ways}
        return turns.pop() if len(turns) == 1 else None

    def scale_mapping(self, constraint: spine.TransformConstraint, name: str) -> dict[str, float] | None:
        """Before 4.3, a mixed local scale is then divided by the bone's own.

        This is the `to` entry that does the same: empty if none is needed, None if none would do.
        """
        mix = self.reach.mixes(constraint).get(name)
        if not _sets_local(constraint) or mix is None:
            return {}
        if any(self.is_moved_before(constraint, bone) for bone in constraint.bones):
            return None
        spans = {self.reach.bone(bone, name) for bone in constraint.bones}
        if all(span.is_only(0, 1) for span in spans):
            return {}
        own = spans.pop()
        # 3.8 leaves a scale that is not positive alone.
        if spans or own.low != own.high or mix.low != mix.high or (self.version == "3.8" and own.low < 0):
            return None
        mapping = {"offset": (1 - mix.low) * (1 - own.low) / mix.low, "scale": 1 / own.low}
        if not all(map(math.isfinite, mapping.values())):
            return None
        return {field: round(value, _DECIMALS) for field, value in mapping.items() if value}


def is_amended(mapping: spine.ToProperty, amend: dict[str, float]) -> bool:
    """Whether a mapping is the one that `scale_mapping` gave, allowing for the rounding of a build."""
    pairs = ((mapping.offset, amend.get("offset", 0)), (mapping.scale, amend.get("scale", 1)))
    return all(math.isclose(stated, needed, rel_tol=1e-5, abs_tol=1e-5) for stated, needed in pairs)


def moved_bones(constraint: spine.Constraint) -> list[str]:
    if isinstance(constraint, spine.PhysicsConstraint):
        return [constraint.bone]
    return [] if isinstance(constraint, spine.SliderConstraint) else constraint.bones


def _sets_local(constraint: spine.TransformConstraint) -> bool:
    return constraint.local_target and not constraint.additive


def _offset(constraint: spine.TransformConstraint, name: str) -> float:
    return constraint.rotation if name == "rotate" else constraint.shear_y
