"""A posed sprite as a rig spec and a motion spec.

One skeleton unit is one sprite pixel, and the origin is the anchor. Points are complex numbers, y up.
"""

import cmath
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bonesmith.author.sprite.bones import places
from bonesmith.author.sprite.cutting import Layer
from bonesmith.author.sprite.posing import Poser
from bonesmith.base.output import safe_names
from bonesmith.base.pixels import Pixels
from bonesmith.formats.sprites.motion import ANGLE, DX, DY, UNIT, Motion
from bonesmith.formats.sprites.parts import UPPER_OF, Role
from bonesmith.formats.sprites.sprite import CLEAR, Sprite

Spec = dict[str, Any]
Floats = NDArray[np.float64]

IMAGES = "images"
# `root` is left to the game. `figure` is the virtual root, which a fall turns about the anchor.
ROOT, FIGURE = "root", "figure"
# Each sprite pixel is a square of texels, so that art stays crisp in a player that filters linearly.
MOST_TEXELS = 8
_LONGEST_IMAGE = 2048
_DECIMALS = 4
_MICROSECONDS = 10**6


@dataclass(frozen=True)
class _Joint:
    """A bone at rest, in the world: where it is, the radians that it points at, and how far."""

    name: str
    at: complex = 0j
    angle: float = 0.0
    length: float = 0.0

    def local(self, point: complex) -> complex:
        return (point - self.at) * cmath.rect(1, -self.angle)


_FIGURE = _Joint(FIGURE)


class Skeleton:
    """A bone for each rigid part of a posed sprite, and a slot for each of its layers."""

    def __init__(self, poser: Poser) -> None:
        self.poser, self.name = poser, poser.sprite.name or "sprite"
        self.layers = [_cropped(layer) for layer in poser.layers if (layer.pixels != CLEAR).any()]
        longest = max((max(layer.pixels.shape) for layer in self.layers), default=1)
        self.texels = min(max(_LONGEST_IMAGE // longest, 1), MOST_TEXELS)
        parts = [poser.rig.parts[bone.parts[0]].name for bone in poser.bones]
        names = _distinct(parts, taken=(ROOT, FIGURE))
        self.joints = [self._joint(index, name) for index, name in enumerate(names)]
        self.slots = _distinct([names[layer.bone] for layer in self.layers])

    def images(self) -> dict[str, Pixels]:
        """By file name, under `IMAGES`."""
        pictures = (Sprite("", each.pixels, self.poser.sprite.palette, (0, 0)).rgba() for each in self.layers)
        return {
            f"{slot}.png": picture.repeat(self.texels, 0).repeat(self.texels, 1)
            for slot, picture in zip(self.slots, pictures, strict=True)
        }

    def rig_spec(self) -> Spec:
        sprite, filled = self.poser.sprite, list(zip(self.slots, self.layers, strict=True))
        stage = {"x": -sprite.anchor[0], "y": sprite.anchor[1] - sprite.height}
        return {
            "spec": "rigc-rig/1",
            "name": self.name,
            "images": IMAGES,
            "skeleton": stage | {"width": sprite.width, "height": sprite.height},
            "figure": {"facing": "right"},
            "bones": [
                {"name": ROOT},
                {"name": FIGURE, "parent": ROOT},
                *map(self._bone, range(len(self.joints))),
            ],
            "slots": [
                {"name": slot, "bone": self.joints[layer.bone].name, "attachment": slot}
                for slot, layer in filled
            ],
            "skins": {"default": {slot: {slot: self._region(slot, layer)} for slot, layer in filled}},
        }

    def motion_spec(self, motions: Mapping[str, Motion], *, smooth: bool = False) -> Spec:
        """Every frame is a key. It holds until the next, or if `smooth`, moves to it."""
        animations = {name: self._animation(motion, smooth) for name, motion in motions.items()}
        return {"spec": "rigc-motion/1", "archetype": self.name, "animations": animations}

    def _world(self, x: Any, y: Any) -> Any:
        """The centre of the sprite pixel at x, y; or of each, for arrays."""
        anchor = self.poser.sprite.anchor
        return (x + 0.5 - anchor[0]) + 1j * (anchor[1] - y - 0.5)

    def _joint(self, index: int, name: str) -> _Joint:
        """An upper limb points at its knee or elbow. Any other bone runs square, to the end of its art."""
        bone = self.poser.bones[index]
        at = self._world(*bone.pivot)
        for child in self.poser.bones:
            if child.parent == index and UPPER_OF.get(child.role) == bone.role and child.pivot != bone.pivot:
                length, angle = cmath.polar(self._world(*child.pivot) - at)
                return _Joint(name, at, angle, length)
        drawn = [
            np.argwhere(each.pixels != CLEAR)[:, ::-1] + each.corner
            for each in self.layers
            if each.bone == index
        ]
        if not drawn:
            return _Joint(name, at)
        points = self._world(*np.concatenate(drawn).T) - at
        ways = (1j,) if bone.role in (Role.HEAD, Role.TORSO) else (-1j, 1j, 1, -1)
        way = max(ways, key=lambda way: (points / way).real.sum())
        return _Joint(name, at, cmath.phase(way), max(float((points / way).real.max()) + 0.5, 0))

    def _parent(self, index: int) -> _Joint:
        parent = self.poser.bones[index].parent
        return _FIGURE if parent is None else self.joints[parent]

    def _bone(self, index: int) -> Spec:
        joint, parent = self.joints[index], self._parent(index)
        placed = _placed(parent.local(joint.at), joint.angle - parent.angle, length=joint.length)
        return {"name": joint.name, "parent": parent.name} | placed

    def _region(self, slot: str, layer: Layer) -> Spec:
        joint, (height, width) = self.joints[layer.bone], layer.pixels.shape
        centre = self._world(layer.corner[0] + (width - 1) / 2, layer.corner[1] + (height - 1) / 2)
        size = {"image": f"{slot}.png", "width": width, "height": height}
        return size | _placed(joint.local(centre), -joint.angle)

    def _animation(self, motion: Motion, smooth: bool) -> Spec:
        """Keys come from where the poser puts each pivot, so they land on the same whole pixels."""
        poser = self.poser
        placed = places(poser.bones, motion, poser.sprite.anchor, poser.height)
        points = self._world(placed[..., 0], placed[..., 1])
        figure = (motion.whole[:, DX] - 1j * motion.whole[:, DY]) * poser.height / UNIT
        turns = {FIGURE: -motion.whole[:, ANGLE] / UNIT}
        origins = {FIGURE: figure}
        tracks = _tracks(FIGURE, figure, turns[FIGURE], motion, smooth)
        for index, (bone, joint) in enumerate(zip(poser.bones, self.joints, strict=True)):
            parent = self._parent(index)
            turn = -motion.roles[:, bone.role, ANGLE] / UNIT * bool(bone.role)
            turns[joint.name], origins[joint.name] = turns[parent.name] + turn, points[:, index]
            facing = np.exp(-1j * (turns[parent.name] + parent.angle))
            move = (points[:, index] - origins[parent.name]) * facing - parent.local(joint.at)
            tracks += _tracks(joint.name, move, turn, motion, smooth)
        if not tracks:  # A duration must end on a key, even where nothing moves.
            still = _keys(np.zeros((motion.frames + 1, 1)), motion.fps, smooth)
            tracks = [{"bone": FIGURE, "property": "rotate", "keys": still}]
        return {"duration": _seconds(motion.frames, motion.fps), "loop": motion.loop, "tracks": tracks}


def _tracks(
    bone: str, move: NDArray[np.complex128], turn: Floats, motion: Motion, smooth: bool
) -> list[Spec]:
    """The last frame lasts as long as the others: a closing key holds it, or leads back to the first."""
    closed = [*range(motion.frames), 0 if motion.loop else -1]
    channels = {
        "rotate": np.degrees(np.unwrap(turn[closed]))[:, None],
        "translate": np.stack([move.real, move.imag], axis=1)[closed],
    }
    rounded = {name: values.round(_DECIMALS) + 0.0 for name, values in channels.items()}
    return [
        {"bone": bone, "property": name, "keys": _keys(values, motion.fps, smooth)}
        for name, values in rounded.items()
        if values.any()
    ]


def _keys(values: Floats, fps: int, smooth: bool) -> list[Spec]:
    rows, last = values.tolist(), len(values) - 1
    return [
        {"t": _seconds(at, fps), "v": row} | ({} if smooth or at == last else {"ease": "stepped"})
        for at, row in enumerate(rows)
        if at in (0, last) or row != rows[at - 1] or (smooth and row != rows[at + 1])
    ]


def _seconds(frame: int, fps: int) -> float:
    """Rounded down, so that a stepped key has fired by its frame."""
    return frame * _MICROSECONDS // fps / _MICROSECONDS


def _placed(point: complex, angle: float, length: float = 0) -> Spec:
    degrees = math.remainder(math.degrees(angle), 360)
    fields = {"x": point.real, "y": point.imag, "rotation": degrees, "length": length}
    return {name: short for name, value in fields.items() if (short := round(value, _DECIMALS))}


def _cropped(layer: Layer) -> Layer:
    """To its art and one clear pixel all round, so that its edges are drawn like those inside it."""
    rows, columns = np.nonzero(layer.pixels != CLEAR)
    top, left = int(rows.min()), int(columns.min())
    art = np.pad(layer.pixels[top : rows.max() + 1, left : columns.max() + 1], 1, constant_values=CLEAR)
    return Layer(layer.bone, (layer.corner[0] + left - 1, layer.corner[1] + top - 1), art)


def _distinct(names: list[str], taken: tuple[str, ...] = ()) -> list[str]:
    """Each name made safe as a file's, and numbered if it repeats."""
    found: list[str] = []
    for name in names:
        found.append(safe_names([name], [*taken, *found])[name])
    return found
