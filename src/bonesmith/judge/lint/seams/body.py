"""How the figure is put together: which parts touch at setup, among those that its bones relate."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from bonesmith.geometry.arrays import Floats, lengths
from bonesmith.judge.lint.frames import Frames
from bonesmith.judge.lint.limbs import held_by
from bonesmith.judge.lint.rig import Rig
from bonesmith.judge.lint.seams.parts import Part, Pins
from bonesmith.judge.lint.seams.stencils import Stencil, gap, stencils, thinned

ADRIFT = 0.02
"""Of the figure's size: a wider gap than this parts two pieces, and a narrower one is a seam."""
_SPECK = 6  # cells; a smaller part holds nothing up, and nobody misses it
_MOST_HOSTS = 8
_MOST_TIES = 3
_MOST_KIN = 48
_PINS = 24
_JOINT_GIRTHS = 1.5
"""A joint's radius, in girths of its thinner part. Contact further out is an arm against the ribs."""
_PIVOT_REACH = 0.04


class Tie:
    """`child` hangs from `host`. They share the cells at `contact`, or come closest there."""

    def __init__(self, child: Part, host: Part, contact: Floats, is_closed: bool = True) -> None:
        self.child, self.host, self.contact, self.is_closed = child, host, contact, is_closed
        self.offset = float(lengths(contact - child.pivot).min())
        """How far the child's pivot is from the contact."""
        self.is_joint = is_closed and self.offset <= _PIVOT_REACH * child.rig.size
        """Whether the child turns here. Elsewhere it only lies against the host, and may swing away."""

    @cached_property
    def seam(self) -> Floats:
        """Points of the contact that are the joint itself: those around the one nearest the pivot."""
        centre = self.contact[lengths(self.contact - self.child.pivot).argmin()]
        radius = _JOINT_GIRTHS * min(self.child.stencil.girth, self.host.stencil.girth)
        return np.vstack([centre, thinned(self.contact[lengths(self.contact - centre) <= radius], _PINS - 1)])

    @cached_property
    def pins(self) -> tuple[Pins, Pins]:
        """On the child and on the host: the seam's points, then some from all of the contact."""
        points = np.vstack([self.seam, thinned(self.contact, _PINS // 2)])
        return self.child.pin(points), self.host.pin(points)

    def follow(self, frames: Frames) -> tuple[Floats, Floats]:
        """[frame, pin, 2] on the child and on the host."""
        return self.child.follow(self.pins[0], frames), self.host.follow(self.pins[1], frames)


class Body:
    """`parts` are in order of rank. `loose` holds each group that misses the parts it should hang from."""

    def __init__(self, rig: Rig) -> None:
        self.rig = rig
        depths = [len(held_by(self.rig, bone)) - 1 for bone in range(len(rig.model.bones))]
        drawn = stencils(rig, rig.setup, 0, range(len(rig.model.slots)))
        parts = [Part(rig, slot, stencil, depths) for slot, stencil in drawn.items()]
        self.scenery = {part.slot for part in parts if part.role == "scenery"}
        parts = [part for part in parts if part.role != "scenery" and part.stencil.area >= _SPECK]
        self.parts = sorted(parts, key=lambda part: part.rank)
        self._carried: defaultdict[int, list[Part]] = defaultdict(list)
        for part in sorted(self.parts, key=lambda part: -part.stencil.area):
            for each in part.bones:
                self._carried[each].append(part)
        self.ties = [tie for part in self.parts for tie in self._ties(part, self.hosts(part))]
        self.loose: list[Loose] = []
        self._tie_groups()

    def hosts(self, part: Part) -> list[Part]:
        """What it should hang from: larger art on its own bone, and the nearest art up its line."""
        line = held_by(self.rig, part.bone)
        peers = [each for each in self._carried[line[0]][:_MOST_HOSTS] if each.rank < part.rank]
        for bone in line[1:]:
            above = [each for each in self._carried[bone][:_MOST_HOSTS] if self._can_hold(each, part)]
            if above:
                return peers + [each for each in above if each not in peers]
        return peers

    def _can_hold(self, host: Part, part: Part) -> bool:
        """Art on the root may be the set that the figure stands on, unless a name says otherwise."""
        is_on_root = self.rig.model.bones[host.bone].parent < 0 and not host.is_weighted
        is_named = host.role == "trunk" or part.role == "limb"
        return host.rank < part.rank and (is_named or not is_on_root)

    def _ties(self, part: Part, hosts: Iterable[Part]) -> list[Tie]:
        contacts = ((host, part.stencil.contact(host.stencil)) for host in hosts)
        ties = [Tie(part, host, contact) for host, contact in contacts if len(contact)]
        return sorted(ties, key=lambda tie: (tie.offset, -len(tie.contact)))[:_MOST_TIES]

    def _tie_groups(self) -> None:
        """Ties each group that touches no host to its wider family if it can, or else calls it loose."""
        found = groups(self.parts, self.ties)
        main = next(
            (each for each in found if any(part.role == "trunk" for part in each)), found and found[0]
        )
        for group in found:
            top, inside = group[0], set(group)
            hosts = self.hosts(top)
            if group is main and not hosts:
                continue
            kin = [each for each in self._kin(top, bool(hosts)) if each not in inside]
            nearest = _nearest(group, hosts) if hosts else None
            if nearest and nearest.gap <= ADRIFT * self.rig.size:
                self.ties.append(Tie(nearest.part, nearest.host, nearest.ends[:1], is_closed=False))
            ties = [tie for part in group if part.bone == top.bone for tie in self._ties(part, kin)]
            # Touching kin counts as hanging from it only at the pivot: an arm may lie across a leg.
            joints = [tie for tie in ties if tie.is_joint and not self._are_a_pair(tie)]
            is_limb = nearest and top.role == "limb" and nearest.host.role in ("limb", "trunk")
            if nearest and is_limb and nearest.gap > 1.5 * ADRIFT * self.rig.size:
                self.loose.append(nearest)
                continue
            self.ties += joints
            nearest = None if ties else nearest or (_nearest(group, kin) if kin else None)
            if nearest and nearest.gap > ADRIFT * self.rig.size:
                self.loose.append(nearest)

    def _are_a_pair(self, tie: Tie) -> bool:
        """Two thighs that overlap at the hip, or two feet side by side, do not hang from each other."""
        apart = float(lengths(tie.child.pivot - tie.host.pivot))
        return tie.child.role == tie.host.role == "limb" and apart < 2 * (
            tie.child.stencil.girth + tie.host.stencil.girth
        )

    def _kin(self, part: Part, has_hosts: bool) -> list[Part]:
        """The parts ahead of it in rank that hang from near ancestors. The root relates only anatomy."""
        line = held_by(self.rig, part.bone)
        related = set(line if has_hosts or part.role == "limb" else line[:-1])
        kin = [
            each for each in self.parts if each is not part and related & set(held_by(self.rig, each.bone))
        ]
        return [each for each in kin if has_hosts or each.rank < part.rank or each.role == "trunk"][
            :_MOST_KIN
        ]


def body_of(rig: Rig) -> Body:
    """Raises `Refused` if the art is missing."""
    return rig.remembered(Body)


class Loose:
    """A `group` of parts, of which `part` comes nearest to a `host`: `gap` away, between two `ends`."""

    def __init__(self, group: list[Part], part: Part, host: Part, distance: float, ends: Floats) -> None:
        self.group, self.part, self.host, self.gap, self.ends = group, part, host, distance, ends


def _nearest(group: list[Part], hosts: list[Part]) -> Loose:
    near = [part for part in group if part.bone == group[0].bone]
    distance, ends = gap(_stencils(near), _stencils(hosts))
    part = min(near, key=lambda each: each.stencil.distance(ends[0]))
    return Loose(group, part, min(hosts, key=lambda each: each.stencil.distance(ends[1])), distance, ends)


def _stencils(parts: list[Part]) -> list[Stencil]:
    return [part.stencil for part in parts]


def groups(parts: list[Part], ties: Iterable[Tie]) -> list[list[Part]]:
    """The parts that the ties hold together. Groups and their members keep the order of `parts`."""
    leaders = {part: part for part in parts}

    def leader(part: Part) -> Part:
        while leaders[part] is not part:
            leaders[part] = leaders[leaders[part]]
            part = leaders[part]
        return part

    for tie in ties:
        leaders[leader(tie.child)] = leader(tie.host)
    found: dict[Part, list[Part]] = {}
    for part in parts:
        found.setdefault(leader(part), []).append(part)
    return list(found.values())
