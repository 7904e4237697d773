"""From parts and their tree to a rig spec, and to its bones' values in each frame."""

import math
import re
from pathlib import PurePosixPath

import numpy as np

from bonesmith.author.fit.zero.art import about, moved, turn
from bonesmith.author.fit.zero.joints import TIGHT, Link
from bonesmith.author.fit.zero.parts import Part, Timeline, angles_of, mean_angle, within
from bonesmith.author.fit.zero.slots import common_start
from bonesmith.author.trial import Json
from bonesmith.engine.layout import BoneField
from bonesmith.geometry.angles import shortest_radians, whole_turns
from bonesmith.geometry.arrays import Floats

# A bone points at a child's joint that is within this angle of the way that its own art lies.
_IN_LINE = math.radians(35)
# A pivot within this share of the art's radius from its centre gives the bone no direction.
_CENTRAL = 0.2


class Rigging:
    """Each part has a slot, and a bone unless it is fixed to its parent and may `share` that one's.

    `values` gives each bone's [frame, field], as `BoneField` numbers them; `names` has each part's.
    """

    def __init__(
        self, parts: list[Part], links: list[Link], timeline: Timeline, *, share: bool = True
    ) -> None:
        self.parts, self.timeline = parts, timeline
        self.names = _names(parts)
        bearers = {link.parent for link in links}
        riders = [
            link
            for link in links
            if share and link.joint.fixed and link.parent >= 0 and link.part not in bearers
        ]
        riding = {link.part for link in riders}
        self.links = [link for link in links if link.part not in riding]
        self.bones = {link.part: link.part for link in self.links} | {
            link.part: link.parent for link in riders
        }
        # From each part's space to that of its bone.
        self._seats: dict[int, Floats] = {}
        self._lengths: dict[int, float] = {}
        self.values: dict[int, Floats] = {}
        worlds = {-1: np.tile(np.eye(3), (len(timeline.shots), 1, 1))}
        for link in self.links:
            angle, self._lengths[link.part] = self._pointing(link)
            bone = about(turn(angle), np.zeros(2), link.pivot)
            self._seats[link.part] = within(bone, np.eye(3))
            local = within(worlds[link.parent], parts[link.part].worlds @ bone)
            self.values[link.part] = self._filled(decomposed(local), parts[link.part])
            worlds[link.part] = worlds[link.parent] @ composed(self.values[link.part])
        for link in riders:
            part = parts[link.part]
            local = within(worlds[link.parent], part.worlds)[part.seen]
            trust = part.trust[part.seen]
            centre = np.average(local[:, :2] @ np.append(part.centre, 1), axis=0, weights=trust)
            self._seats[link.part] = about(turn(mean_angle(angles_of(local), trust)), part.centre, centre)
        self.rest = self._most_usual_frame()
        for values in self.values.values():
            values[:, BoneField.ROTATION] -= whole_turns(values[self.rest, BoneField.ROTATION])

    def spec(self, name: str, images: str, order: list[int], size: tuple[float, float]) -> Json:
        """`order` has the parts, back to front."""
        slots, skin = [], dict[str, Json]()
        for index in order:
            part, slot = self.parts[index], self.names[index]
            usual = self.look_names(index)[self.usual_look(index)]
            at_rest = usual if part.seen[self.rest] or part.seen.mean() > 0.5 else None
            slots.append({"name": slot, "bone": self.names[self.bones[index]], "attachment": at_rest})
            skin[slot] = {}
            for look, look_name in zip(part.looks, self.look_names(index), strict=True):
                place = self._seats[index] @ look.place
                fields = {"x": place[0, 2], "y": place[1, 2], "rotation": math.degrees(angles_of(place))}
                sizes = {
                    key: round(value, 4) for key, value in zip(("scaleX", "scaleY"), look.size, strict=True)
                }
                sizes = {key: value for key, value in sizes.items() if value != 1}
                skin[slot][look_name] = {"image": look.file, **_stated(fields), **sizes}
        return {
            "spec": "rigc-rig/1",
            "name": name,
            "images": images,
            "skeleton": {"width": round(size[0]), "height": round(size[1])},
            "bones": [{"name": "root"}, *map(self._bone, self.links)],
            "slots": slots,
            "skins": {"default": skin},
        }

    def worlds(self, values: dict[int, Floats]) -> list[Floats]:
        """Each part's `worlds`, were its bones to take these values."""
        bones = {-1: np.eye(3)}
        for link in self.links:
            bones[link.part] = bones[link.parent] @ composed(values[link.part])
        return [bones[self.bones[index]] @ self._seats[index] for index in range(len(self.parts))]

    def look_names(self, index: int) -> list[str]:
        return _distinct([look.file.rsplit(".", 1)[0] for look in self.parts[index].looks], set())

    def usual_look(self, index: int) -> int:
        part = self.parts[index]
        return int(np.bincount(part.shows[part.seen]).argmax())

    def _bone(self, link: Link) -> Json:
        values = self.values[link.part]
        x, y = values[self.rest, [BoneField.X, BoneField.Y]]
        if link.parent >= 0 and link.joint.snug:
            x, y = moved(self._seats[link.parent], link.joint.on_parent)
        fields = {
            "x": x,
            "y": y,
            "rotation": values[self.rest, BoneField.ROTATION],
            "length": self._lengths[link.part],
        }
        parent = self.names[link.parent] if link.parent >= 0 else "root"
        return {"name": self.names[link.part], "parent": parent, **_stated(fields)}

    def _pointing(self, link: Link) -> tuple[float, float]:
        """The bone's angle in its part's space, and its length: to the next joint, or else across its art."""
        part = self.parts[link.part]
        along = part.centre - link.pivot
        if np.linalg.norm(along) < _CENTRAL * part.radius:
            return 0.0, 0.0
        angle = math.atan2(along[1], along[0])
        ends = [
            each.joint.on_parent - link.pivot
            for each in self.links
            if each.parent == link.part and each.joint.gap < TIGHT
        ]
        ends = [end for end in ends if abs(shortest_radians(np.arctan2(end[1], end[0]) - angle)) < _IN_LINE]
        end = max(ends, key=np.linalg.norm, default=np.zeros(2))
        if np.linalg.norm(end) > np.linalg.norm(along):
            return math.atan2(end[1], end[0]), float(np.linalg.norm(end))
        return angle, float(((part.usual.points - link.pivot) @ along).max() / np.linalg.norm(along))

    def _filled(self, values: Floats, part: Part) -> Floats:
        """Without jumps of a whole turn, and carried smoothly through frames where the part was not found."""
        usual = np.median(values[part.seen], axis=0)
        turns = np.radians(values[:, BoneField.ROTATION])
        usual[BoneField.ROTATION] = math.degrees(mean_angle(turns[part.seen], part.trust[part.seen]))
        for shot in np.unique(self.timeline.shots):
            frames = np.flatnonzero(self.timeline.shots == shot)
            known = frames[part.seen[frames]]
            if not len(known):
                values[frames] = usual
                continue
            degrees = np.degrees(np.unwrap(turns[known]))
            values[known, BoneField.ROTATION] = degrees - whole_turns(
                degrees.mean() - usual[BoneField.ROTATION]
            )
            values[frames] = np.column_stack([np.interp(frames, known, column) for column in values[known].T])
        return values

    def _most_usual_frame(self) -> int:
        """The frame to take the setup pose from: whole, unsquashed, and mid-way in each joint's range."""
        costs = np.sum([~part.seen * part.seen.mean() for part in self.parts], axis=0)
        for link in self.links:
            values = self.values[link.part]
            gaps = np.abs(values - np.median(values, axis=0))
            costs += np.radians(gaps[:, BoneField.ROTATION])
            costs += np.abs(values[:, [BoneField.SCALE_X, BoneField.SCALE_Y]] - 1).sum(axis=1)
            costs += gaps[:, [BoneField.X, BoneField.Y]].sum(axis=1) / (4 * self.parts[link.part].radius + 1)
        return int(np.argmin(costs))


def decomposed(local: Floats) -> Floats:
    (a, b, x), (c, d, y) = local[:, :2].transpose(1, 2, 0)
    rotation = np.arctan2(c, a)
    shear = shortest_radians(np.arctan2(d, b) - rotation - math.pi / 2)
    return np.column_stack([np.degrees(rotation), x, y, np.hypot(a, c), np.hypot(b, d), np.degrees(shear)])


def composed(values: Floats) -> Floats:
    rotation, x, y, scale_x, scale_y, shear = values.T
    first, second = np.radians(rotation), np.radians(rotation + 90 + shear)
    rows = [
        [np.cos(first) * scale_x, np.cos(second) * scale_y, x],
        [np.sin(first) * scale_x, np.sin(second) * scale_y, y],
        [0 * x, 0 * x, 0 * x + 1],
    ]
    return np.array(rows).transpose(2, 0, 1)


def _stated(fields: dict[str, float]) -> dict[str, float]:
    return {key: rounded for key, value in fields.items() if (rounded := round(float(value), 2))}


def _names(parts: list[Part]) -> list[str]:
    """An image's name, or what the names of a slot's images begin with."""
    names = []
    for part in parts:
        stems = [PurePosixPath(look.file).stem for look in part.looks]
        shared = common_start(stems)
        # "foot-side" and "foot-slant" share "foot", where "end1a" and "end1b" share "end1".
        if (
            shared not in stems
            and shared[-1:].isalpha()
            and any(stem[len(shared)].islower() for stem in stems)
        ):
            shared = re.sub(r"[^\W\d_]+$", "", shared)
        shared = shared if shared in stems else shared.rstrip("-_. 0")
        names.append(shared or PurePosixPath(part.usual.file).stem)
    return _distinct(names, {"root"})


def _distinct(names: list[str], taken: set[str]) -> list[str]:
    found = []
    for name in names:
        fresh, number = name, 1
        while fresh in taken or (number > 1 and fresh in names):
            number += 1
            fresh = f"{name}{number}"
        taken.add(fresh)
        found.append(fresh)
    return found
