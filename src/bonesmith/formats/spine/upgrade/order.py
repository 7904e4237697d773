"""Where one constraint disturbs the result of an earlier one, which each version handles in its own way.

To pose a bone again after a constraint has set its world transform, a runtime must recover its local
values. 3.8 does not when a parent moves; before 4.2, recovery reverses shear and takes all inheritance
as normal; and before 4.3 it happens at once, against parents that may be out of date.
"""

from collections.abc import Iterator

from bonesmith.formats.spine import document as spine
from bonesmith.formats.spine.timelines import Timeline
from bonesmith.formats.spine.upgrade.amends import moved_bones
from bonesmith.formats.spine.upgrade.reach import Reach


class Order:
    def __init__(self, document: spine.Document, version: str, reach: Reach, mirrored: set[str]) -> None:
        self._version = version
        self._reach = reach
        self._mirrored = mirrored
        self._constraints = document.constraints
        # For each bone, the last constraint that moves it, and the last that moves one of its ancestors.
        self._last = {bone: i for i, each in enumerate(document.constraints) for bone in moved_bones(each)}
        self._last_above: dict[str, int] = {}
        # For each bone, the animations whose keys skew it or an ancestor.
        self._skewed_in: dict[str, frozenset[str | None]] = {}
        for bone in document.bones:
            parent = bone.parent or ""
            self._last_above[bone.name] = max(self._last_above.get(parent, -1), self._last.get(parent, -1))
            above = self._skewed_in.get(parent, frozenset())
            own = {each.place.file for each in reach.keys["bones", bone.name] if _skews(each)}
            self._skewed_in[bone.name] = above | own if own else above
        in_setup = [b.name for b in document.bones if b.scale_x != b.scale_y or b.shear_x or b.shear_y]
        by_constraints = [
            bone for each in document.constraints if self._can_skew(each) for bone in moved_bones(each)
        ]
        self._skewed = reach.with_descendants(in_setup + by_constraints)

    def difference(self, constraint: spine.Constraint, index: int) -> str | None:
        """What a later constraint does differently to a bone that this one, at `index`, has moved."""
        old = f"Spine {self._version}"
        is_world = constraint.type == "path" or (
            isinstance(constraint, spine.TransformConstraint) and not constraint.local_target
        )
        again = [b for b in moved_bones(constraint) if max(self._last_above[b], self._last[b]) > index]
        out_of_turn = set(self.out_of_turn(moved_bones(constraint))) if again else set()
        for bone in again:
            above = self._last_above[bone]
            if self._version == "3.8" and above > index:
                other = self._constraints[above].name
                return f'"{other}" later moves a parent of "{bone}", which in {old} undoes this one'
            if is_world and (bone in out_of_turn or self._is_recovered_differently(bone, constraint)):
                other = self._constraints[max(above, self._last[bone])].name
                return f'"{other}" moves "{bone}" again, from local values that {old} recovers differently'
        return None

    def out_of_turn(self, bones: list[str]) -> Iterator[str]:
        """Those that lie under another of the list, and do not follow their own parent in it."""
        position = {bone: index for index, bone in enumerate(bones)}
        for index, bone in enumerate(bones if len(bones) > 1 else ()):
            parent = above = self._reach.bones[bone].parent
            while above and above not in position:
                above = self._reach.bones[above].parent
            if above and (above != parent or position[above] > index):
                yield bone

    def _is_recovered_differently(self, bone: str, constraint: spine.Constraint) -> bool:
        if not self._reach.inherits_all(bone):
            return True
        if self._version == "4.2":
            return False
        if bone in self._skewed or bone in self._mirrored:
            return True
        if isinstance(constraint, spine.TransformConstraint) and not any(constraint.mixes()):
            # It acts only in the animations that key it.
            keyed = self._reach.keys["transform", constraint.name]
            return any(each.place.file in self._skewed_in[bone] for each in keyed)
        return bool(self._skewed_in[bone])

    def _can_skew(self, constraint: spine.Constraint) -> bool:
        match constraint:
            case spine.TransformConstraint():
                return bool(self._reach.mixes(constraint).keys() & {"scaleX", "scaleY", "shearY"})
            case spine.PathConstraint():
                return spine.mode_name(constraint.rotate_mode) == "chainScale"
            case spine.IkConstraint():
                keys = [key for each in self._reach.keys["ik", constraint.name] for key in each.keys]
                is_scaled = constraint.stretch or constraint.compress
                return is_scaled or any(key.stretch or key.compress for key in keys)
        return False


def _skews(timeline: Timeline) -> bool:
    if not timeline.name.startswith(("scale", "shear")):
        return False
    columns = timeline.columns()
    if timeline.name == "scale":
        return columns[0] != columns[1]
    return any(value != timeline.kind.default for column in columns for value in column)
