"""What a skin decides: which bones and constraints are active, what fills each placeholder, and the
order in which bones are placed and constraints run."""

from array import array
from collections import defaultdict

from msgspec import Struct

from bonesmith.engine.layout import Kind, Step
from bonesmith.engine.model import Constraint, Model, Skin
from bonesmith.formats.spine.document import DEFAULT_SKIN


class Plan(Struct):
    """`active` has a flag for each bone, then each constraint. `filled` gives each placeholder's
    attachment, or -1. `steps` is pairs of a `layout.Step` and the index of its bone or constraint."""

    active: "array[int]"
    filled: "array[int]"
    steps: "array[int]"


def plan_for(model: Model, skin_index: int | None) -> Plan:
    worn = None if skin_index is None else model.skins[skin_index]
    skins = [skin for skin in model.skins if skin.name == DEFAULT_SKIN] + ([worn] if worn else [])
    filled = array("i", [-1]) * len(model.placeholders)
    for skin in skins:
        for placeholder, attachment in skin.attachments.items():
            filled[placeholder] = attachment
    bones = _active_bones(model, worn)
    listed = set(worn.constraints if worn else ())
    constraints = [
        (index in listed or not constraint.skin_only) and _has_source(constraint, model, bones)
        for index, constraint in enumerate(model.constraints)
    ]
    schedule = _Schedule(model, bones, skins)
    for index in range(len(model.constraints)):
        if constraints[index]:
            schedule.run(index)
    for bone in range(len(model.bones)):
        schedule.place(bone)
    return Plan(array("i", bones + constraints), filled, schedule.steps)


def _active_bones(model: Model, worn: Skin | None) -> list[bool]:
    needed = set(worn.bones if worn else ())
    for index in reversed(range(len(model.bones))):
        if index in needed:
            needed.add(model.bones[index].parent)
    return [index in needed or not bone.skin_only for index, bone in enumerate(model.bones)]


def _has_source(constraint: Constraint, model: Model, bones: list[bool]) -> bool:
    if constraint.kind == Step.SLIDER:  # It checks its bone as it runs.
        return True
    return bones[model.slots[constraint.source].bone if constraint.kind == Step.PATH else constraint.source]


def depth_first(model: Model) -> tuple["array[int]", "array[int]", "array[int]"]:
    """The bones in depth-first order, and for each bone where its descendants start and stop in it."""
    sizes = [1] * len(model.bones)
    for index in reversed(range(len(sizes))):
        if model.bones[index].parent >= 0:
            sizes[model.bones[index].parent] += sizes[index]
    order, starts, stops = (array("i", [0]) * len(sizes) for _ in range(3))
    next_free = {-1: 0}
    for index, bone in enumerate(model.bones):
        position = next_free[bone.parent]
        next_free[bone.parent] = stops[index] = position + sizes[index]
        next_free[index] = starts[index] = position + 1
        order[position] = index
    return order, starts, stops


class _Schedule:
    """Constraints run in the order declared. Before each, the bones that it reads are placed; after
    it, the bones below those that it moved are due to be placed again."""

    def __init__(self, model: Model, active: list[bool], skins: list[Skin]) -> None:
        self.steps = array("i")
        self._model = model
        self._active = active
        self._placed: set[int] = set()
        self._tree, self._starts, self._stops = depth_first(model)
        self._paths: defaultdict[int, list[int]] = defaultdict(list)
        for skin in skins:
            for index in skin.attachments.values():
                if model.attachments[index].kind == Kind.PATH:
                    self._paths[model.attachments[index].slot].append(index)

    def place(self, bone: int) -> None:
        """Schedules a bone, after any ancestors that are due."""
        due = []
        while bone >= 0 and self._active[bone] and bone not in self._placed:
            due.append(bone)
            bone = self._model.bones[bone].parent
        for bone in reversed(due):
            self.steps.extend((Step.BONE, bone))
        self._placed.update(due)

    def run(self, index: int) -> None:
        constraint = self._model.constraints[index]
        moved = self._model.moved_by(index)
        if constraint.kind == Step.IK:
            moved = moved[:1]  # The second bone of a chain is below the first.
        in_world = constraint.kind in (Step.PATH, Step.PHYSICS) or (
            constraint.kind == Step.TRANSFORM and not constraint.local_target
        )
        for bone in self._sources(constraint):
            self.place(bone)
        if in_world or constraint.kind == Step.IK:
            for bone in moved:
                self.place(bone)
        self.steps.extend((constraint.kind, index))
        for bone in moved:
            self._unplace_below(bone)
        if in_world:
            self._placed.update(moved)
        else:
            self._placed.difference_update(moved)

    def _sources(self, constraint: Constraint) -> list[int]:
        """The bones whose world transforms a constraint follows."""
        if constraint.kind != Step.PATH:
            return [] if constraint.local_source else [constraint.source]
        slot = constraint.source
        return [bone for path in self._paths[slot] for bone in self._model.bones_of(slot, path)]

    def _unplace_below(self, top: int) -> None:
        position = self._starts[top]
        while position < self._stops[top]:
            bone = self._tree[position]
            descend = self._active[bone] and bone in self._placed
            self._placed.discard(bone)
            position = position + 1 if descend else self._stops[bone]
