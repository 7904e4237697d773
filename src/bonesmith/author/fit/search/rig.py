"""The rig as the search sees it: a tree of bones that carry rigid art."""

import math
from collections.abc import Collection, Iterable
from itertools import combinations, pairwise

import numpy as np
from numpy.typing import NDArray

from bonesmith.author.fit.posing import choices, copied, posed, setup_stance
from bonesmith.author.fit.shot import Stance, Subject
from bonesmith.engine.layout import BLOCK, BoneField
from bonesmith.engine.model import Model
from bonesmith.geometry.arrays import Floats

_FLAT = 1e-9
"""A transform with a smaller determinant has no inverse worth using."""
_AT_TIP = 0.25
"""A child this close to its parent's tip, as a share of the parent's length, is a joint of a limb."""
_ALIKE = 0.45
"""The least that the shorter of two peers is of the longer."""


class Anatomy:
    """What is the same in every frame.

    `bones` are those that move art, parents first, less any bare root: that stays where it is.
    `carriers` has, for each slot, the bones that do most to move some vertex of it.
    `reach` has how far each bone's limb can stretch from its joint, in world units.
    `twins` are the tops of limbs that could be taken for each other.
    """

    def __init__(self, subject: Subject) -> None:
        model = subject.model
        self.subject = subject
        self.setup = setup_stance(subject)
        self.choices = choices(subject)
        self.parents = [bone.parent for bone in model.bones]
        self.owners = {
            each: _owners(model, slot, each) for slot, all_ in enumerate(self.choices) for each in all_
        }
        self.carriers = [{int(bone) for each in all_ for bone in self.owners[each]} for all_ in self.choices]
        self.dressed: set[int] = set().union(*self.carriers)
        moving = {above for bone in self.dressed for above in self.lineage(bone)}
        self.bones = sorted(bone for bone in moving if self.parents[bone] >= 0 or bone in self.dressed)
        self.reach = self._reach()
        self.twins = self._twins()

    def lineage(self, bone: int) -> list[int]:
        """The bone and all that it hangs from, upwards."""
        return [] if bone < 0 else [bone, *self.lineage(self.parents[bone])]

    def limbs(self, tops: Iterable[int]) -> list[int]:
        """Those of `bones` that are among `tops` or hang from one."""
        chosen = set(tops)
        for bone in self.bones:
            if self.parents[bone] in chosen:
                chosen.add(bone)
        return [bone for bone in self.bones if bone in chosen]

    def slots_of(self, bones: Collection[int]) -> list[int]:
        return [slot for slot, carriers in enumerate(self.carriers) if not carriers.isdisjoint(bones)]

    def is_jointed(self, bone: int) -> bool:
        """Whether it starts at its parent's tip, and so is unlikely to slide."""
        length = self.subject.model.bones[self.parents[bone]].length
        return math.dist(self.joint(bone), (length, 0)) < _AT_TIP * length

    def joint(self, bone: int) -> Floats:
        """Where it starts at setup, in its parent's space."""
        return self.setup.values[bone * BLOCK + BoneField.X : bone * BLOCK + BoneField.Y + 1]

    def limb_top(self, bone: int) -> int:
        """The highest bone of the unbranched chain that this one is in."""
        parent = self.parents[bone]
        is_only_child = sum(self.parents[each] == parent for each in self.bones) == 1
        return self.limb_top(parent) if is_only_child and parent in self.bones else bone

    def are_peers(self, one: int, other: int) -> bool:
        """Whether two limbs hang from one bone, and are near enough in size to get in each other's way."""
        short, long = sorted(self.reach[[one, other]])
        return self.parents[one] == self.parents[other] and bool(short > _ALIKE * long)

    def _twins(self) -> list[tuple[int, int]]:
        origins = worlds(self.subject, self.setup)[:, 2]
        return [
            (one, other)
            for one, other in combinations(self.bones, 2)
            if self.are_peers(one, other)
            and len(self.limbs([one])) == len(self.limbs([other]))
            and math.dist(origins[one], origins[other]) < self.reach[one] + self.reach[other]
        ]

    def _reach(self) -> Floats:
        poses, origins = posed(self.subject, [self.setup]), worlds(self.subject, self.setup)[:, 2]
        reach = np.zeros(len(self.parents))
        for slot, attachment in enumerate(poses.attachments):
            if attachment in self.owners:
                owners = self.owners[attachment]
                gaps = np.reshape(poses.slot_vertices(0, slot), (-1, 2)) - origins[owners]
                np.maximum.at(reach, owners, np.nan_to_num(np.hypot(*gaps.T)))
        for bone in self.bones[::-1]:
            if (parent := self.parents[bone]) >= 0:
                reach[parent] = max(reach[parent], reach[bone] + math.dist(origins[bone], origins[parent]))
        return reach


def borrowed(stance: Stance, source: Stance, bones: Collection[int]) -> Stance:
    """`stance`, with the local transforms that `bones` have in `source`."""
    result, rows = copied(stance), list(bones)
    result.values.reshape(-1, BLOCK)[rows] = source.values.reshape(-1, BLOCK)[rows]
    return result


def worlds(subject: Subject, stance: Stance) -> Floats:
    """[bone, 3, xy]: each bone's x axis, y axis and origin in the world."""
    return np.array(posed(subject, [stance]).world).reshape(-1, 3, 2)


def exchanged(subject: Subject, stance: Stance, one: list[int], other: list[int]) -> Stance:
    """With each bone of two limbs lying where its counterpart lay."""
    world = worlds(subject, stance)
    pairs = zip(one + other, other + one, strict=True)
    return placed(subject, stance, {bone: (world[twin, 2], world[twin, 0]) for bone, twin in pairs})


def placed(subject: Subject, stance: Stance, wanted: dict[int, tuple[Floats, Floats]]) -> Stance:
    """Moves and turns bones so that each has the world origin and x direction that is `wanted`."""
    result = copied(stance)
    blocks = result.values.reshape(-1, BLOCK)
    for bone, (origin, direction) in sorted(wanted.items()):
        world, parent = worlds(subject, result), subject.model.bones[bone].parent
        axes = world[parent, :2].T if parent >= 0 else np.eye(2)
        if not abs(np.linalg.det(axes)) > _FLAT:
            continue
        inverse = np.linalg.inv(axes)
        blocks[bone, BoneField.X : BoneField.Y + 1] += inverse @ (origin - world[bone, 2])
        if blocks[bone, BoneField.INHERIT]:
            inverse = np.eye(2)
        turn = np.angle(complex(*inverse @ direction) * complex(*inverse @ world[bone, 0]).conjugate())
        blocks[bone, BoneField.ROTATION] += math.degrees(turn)
    return result


def _owners(model: Model, slot: int, attachment: int) -> NDArray[np.intp]:
    """[vertex]: the bone with the most weight."""
    mesh = model.attachments[attachment]
    if mesh.first_span < 0:
        return np.full(mesh.vertex_count, model.slots[slot].bone)
    influences = np.asarray(model.influences).reshape(-1, 4)
    spans = model.spans[mesh.first_span : mesh.first_span + mesh.vertex_count + 1]
    heaviest = [first + influences[first:last, 3].argmax() for first, last in pairwise(spans)]
    return influences[heaviest, 0].astype(np.intp)
