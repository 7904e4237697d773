"""The canned motions of a rigged sprite, and how far each joint may turn.

A kind is a few evenly spaced keys a channel, in the units of `Motion`. They are sampled in exact
fractions, so a table is the same on every machine.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from bonesmith.author.sprite.gait import fitted_walk
from bonesmith.author.sprite.posing import Poser
from bonesmith.base import limits
from bonesmith.base.codes import FIELD_VALUE
from bonesmith.base.findings import Misuse, Place
from bonesmith.base.names import suggest
from bonesmith.formats.sprites.motion import ANGLE, DX, DY, UNIT, Motion
from bonesmith.formats.sprites.parts import Role

Keys = tuple[int, ...]
# The role None is the virtual root.
Channels = Mapping[tuple[Role | None, int], Keys]

# A knee only folds back, and an elbow only forward.
ROLE_LIMITS: Mapping[Role, tuple[int, int]] = {
    Role.CARRIED: (0, 0),
    Role.HEAD: (-2000, 2000),
    Role.TORSO: (-1500, 1500),
    Role.ARM_BACK: (-6000, 6000),
    Role.ARM_FRONT: (-6000, 6000),
    Role.LEG_BACK: (-7000, 7000),
    Role.LEG_FRONT: (-7000, 7000),
    Role.ARM_BACK_LOWER: (-9000, 0),
    Role.ARM_FRONT_LOWER: (-9000, 0),
    Role.LEG_BACK_LOWER: (0, 13000),
    Role.LEG_FRONT_LOWER: (0, 13000),
}


@dataclass(frozen=True)
class Kind:
    """`frames` and `pad` are defaults. A `planted` kind's height comes from the figure, if one is given."""

    frames: int
    fps: int
    loop: bool
    pad: int
    channels: Channels
    planted: bool = False


def _opposite(keys: Keys) -> Keys:
    """Half a cycle later."""
    return keys[len(keys) // 2 :] + keys[: len(keys) // 2]


# Contact, down, passing and up, for the front leg and then the back one. The planted foot moves back by
# about the same distance in each step, so it does not skate.
_THIGH = (-4800, -3400, -200, 2400, 4200, 2200, -3000, -5200)
_KNEE = (400, 3000, 200, 200, 1600, 7000, 9000, 4200)
_ARM = (4200, 3400, 600, -2400, -4000, -3200, -200, 2800)
_ELBOW = (-800, -400, -1000, -2800, -4600, -5000, -3200, -1600)

_WALK: Channels = {
    (Role.CARRIED, DY): (220, 140, 0, 0) * 2,
    (Role.LEG_FRONT, ANGLE): _THIGH,
    (Role.LEG_BACK, ANGLE): _opposite(_THIGH),
    (Role.LEG_FRONT_LOWER, ANGLE): _KNEE,
    (Role.LEG_BACK_LOWER, ANGLE): _opposite(_KNEE),
    (Role.ARM_FRONT, ANGLE): _ARM,
    (Role.ARM_BACK, ANGLE): _opposite(_ARM),
    (Role.ARM_FRONT_LOWER, ANGLE): _ELBOW,
    (Role.ARM_BACK_LOWER, ANGLE): _opposite(_ELBOW),
    # The head turns back by as much as the torso leans: a face is the worst thing to resample.
    (Role.TORSO, ANGLE): (200, 200, 150, 100) * 2,
    (Role.HEAD, ANGLE): (-200, -200, -150, -100) * 2,
}
_IDLE: Channels = {
    (Role.TORSO, ANGLE): (0, 100, 200, 100),
    (Role.TORSO, DY): (0, 80, 180, 120),
    (Role.HEAD, ANGLE): (0, -100, -200, -100),
    (Role.ARM_FRONT, ANGLE): (0, -100, -500, -600),
    (Role.ARM_BACK, ANGLE): (0, -100, 100, 300),
    (Role.ARM_FRONT_LOWER, ANGLE): (0, 0, -500, -900),
    (Role.ARM_BACK_LOWER, ANGLE): (0, 0, -400, -700),
}
_AIM: Channels = {
    (Role.ARM_FRONT, ANGLE): (0, -1100, -2200, -2400),
    (Role.ARM_BACK, ANGLE): (0, -800, -2000, -2400),
    (Role.ARM_FRONT_LOWER, ANGLE): (0, -600, -1900, -2400),
    (Role.ARM_BACK_LOWER, ANGLE): (0, -400, -1600, -2400),
    (Role.TORSO, ANGLE): (0, 100, 250, 300),
    (Role.HEAD, ANGLE): (0, -100, -250, -300),
    (Role.HEAD, DX): (0, 0, 80, 140),
}
# The hips are shoved first; the shoulders, then the head, arrive late.
_RECOIL: Channels = {
    (Role.CARRIED, DX): (0, -450, -400, -220, -80, 0),
    (Role.TORSO, ANGLE): (0, -700, -1300, -700, -100, 0),
    (Role.HEAD, ANGLE): (0, 700, 1300, 700, 100, 0),
    (Role.HEAD, DX): (0, 100, 0, -180, -120, 0),
    (Role.ARM_FRONT, ANGLE): (0, -2400, -1600, -500, 200, 0),
    (Role.ARM_BACK, ANGLE): (0, -1800, -1400, -500, 100, 0),
    (Role.ARM_FRONT_LOWER, ANGLE): (0, -2000, -2600, -1200, -200, 0),
    (Role.ARM_BACK_LOWER, ANGLE): (0, -1500, -2200, -1000, -200, 0),
    (Role.LEG_FRONT, ANGLE): (0, -1100, -1000, -550, -200, 0),
    (Role.LEG_BACK, ANGLE): (0, -1100, -1000, -550, -200, 0),
}
# The fall gathers speed while the limbs trail it. It ends on an exact quarter turn, which keeps every pixel.
_DEATH: Channels = {
    (None, ANGLE): (0, -600, -2200, -5000, -9200, -14600, -15000, -15708),
    (None, DY): (0, 0, -100, -300, -700, -1300, -1350, -1400),
    (Role.TORSO, ANGLE): (0, -1400, -800, 600, 1400, 1000, -400, 0),
    (Role.HEAD, ANGLE): (0, -1200, -600, 1000, 1800, 1600, -1000, 0),
    (Role.ARM_FRONT, ANGLE): (0, -2000, -3800, -5200, -5800, -5600, -2400, 0),
    (Role.ARM_BACK, ANGLE): (0, -1200, -2800, -4400, -5600, -5800, -3400, 0),
    (Role.ARM_FRONT_LOWER, ANGLE): (0, -2400, -4400, -5200, -4800, -3600, -3000, 0),
    (Role.ARM_BACK_LOWER, ANGLE): (0, -1600, -3400, -5000, -5400, -4400, -3600, 0),
    (Role.LEG_FRONT, ANGLE): (0, -600, -2200, -4000, -5200, -4600, -2600, 0),
    (Role.LEG_BACK, ANGLE): (0, -400, -1400, -2400, -2800, -2400, -1400, 0),
    (Role.LEG_FRONT_LOWER, ANGLE): (0, 1200, 3600, 5600, 6000, 4400, 3400, 0),
    (Role.LEG_BACK_LOWER, ANGLE): (0, 1400, 4400, 6800, 7000, 4400, 2200, 0),
}

KINDS: Mapping[str, Kind] = {
    "walk": Kind(8, 10, True, 10, _WALK, planted=True),
    "idle": Kind(10, 8, True, 10, _IDLE),
    "aim": Kind(6, 14, False, 10, _AIM),
    "recoil": Kind(6, 18, False, 10, _RECOIL, planted=True),
    "death": Kind(8, 12, False, 46, _DEATH, planted=True),
}


def canned(kind: str, frames: int | None = None, poser: Poser | None = None) -> Motion:
    """The table of a kind. Give the `poser` whenever there is one: it fits the table to that figure.

    Then the feet meet the ground to the pixel, legs drawn apart take even steps, and the smallest figure
    still breathes. Without it, the table suits average proportions.
    """
    if kind not in KINDS:
        message = f'a rigged sprite has no kind of motion "{kind[:40]}"'
        raise Misuse(FIELD_VALUE.fail(message, Place(), fix=suggest(kind, KINDS, "kind"), found=kind[:40]))
    spec = KINDS[kind]
    count = spec.frames if frames is None else frames
    if count < 1:
        raise Misuse(
            FIELD_VALUE.fail(f"a motion cannot have {count} frames", Place(), fix="ask for 1 or more")
        )
    limits.MOTION_FRAMES.check(count, Place(), "ask for fewer frames")
    roles, whole = np.zeros((count, len(Role), 3), np.int32), np.zeros((count, 3), np.int32)
    for (role, channel), keys in spec.channels.items():
        column = whole[:, channel] if role is None else roles[:, role, channel]
        column[:] = [_sample(keys, _time(frame, count, spec.loop), spec.loop) for frame in range(count)]
    motion = Motion(kind, roles, whole, spec.fps, spec.loop)
    if poser is None:
        return motion
    sink = roles[:, Role.TORSO, DY]
    if 0 < (deepest := int(sink.max())) < (pixel := UNIT // poser.height):
        sink[:] = sink * pixel // deepest
    if kind == "walk":
        return fitted_walk(motion, poser)
    return poser.planted(motion) if spec.planted else motion


def _time(frame: int, count: int, loop: bool) -> Fraction:
    """A cycle's frame `count` would be its first again; a transition has to arrive on its last."""
    if loop:
        return Fraction(frame, count)
    return Fraction(frame, count - 1) if count > 1 else Fraction(1)


def _sample(keys: Keys, time: Fraction, loop: bool) -> int:
    """A Catmull-Rom curve, held between its two keys so that no joint overshoots its limit."""
    last = len(keys) - 1
    at, t = divmod(time * (last + loop), 1)
    a, b, c, d = (keys[i % len(keys) if loop else min(max(i, 0), last)] for i in range(at - 1, at + 3))
    value = b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2
    return min(max(round(value), min(b, c)), max(b, c))
