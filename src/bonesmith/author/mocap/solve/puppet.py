"""A rig that is posed in world space, parents first, and keyed as it goes.

Each channel is reduced to keys at once, and what follows is worked out from those keys as they will play.
So errors do not add up along a limb. Turns are degrees from the setup pose, anticlockwise in the world.
"""

import numpy as np

from bonesmith.author.animate.figure import DETACHED
from bonesmith.author.mocap.solve.keys import keyed, seconds
from bonesmith.author.mocap.solve.result import Json, Ranges
from bonesmith.author.mocap.solve.signals import blurred, nearness, turning
from bonesmith.author.mocap.solve.source import Source
from bonesmith.engine.layout import BoneField
from bonesmith.formats.spine.document import INHERIT_MODES
from bonesmith.geometry.angles import whole_turns
from bonesmith.geometry.arrays import Floats, Points
from bonesmith.judge.lint.rig import Rig

_NORMAL = INHERIT_MODES.index("normal")
_PLAIN = 0.001  # how far from unscaled and square a bone may be by an export's rounding
_LENGTH_TOLERANCE = 0.01
# A joint that is asked to go this far past half a circle gives up waiting, and swings back the other way.
_PATIENCE = 70
_SWING = 5.0  # frames, as a blur's sigma


class Puppet:
    """Arrays cover all of the source's frames, of which only the `kept` are keyed."""

    def __init__(self, rig: Rig, source: Source, ranges: Ranges) -> None:
        self.rig, self.kept, self._ranges, self._loop = rig, source.kept, ranges, source.clip.loop
        self._rate = (len(source.clip.times) - 1) / float(source.clip.times[-1])
        self.still: Floats = np.zeros(len(source))
        self.ik: list[Json] = []
        self._tracks: dict[tuple[int, str], list[Json]] = {}
        self._turns: dict[int, Floats] = {}
        self._lengths: dict[int, Floats] = {}
        self._shifts: dict[int, Points] = {}

    def limits(self, bone: int) -> tuple[float, float]:
        """Of its turn from its parent."""
        low, high = self._ranges.get(self.rig.model.bones[bone].name, (-np.inf, np.inf))
        return (low, high) if self.handedness(bone) > 0 else (-high, -low)

    def within_range(
        self, bone: int, world: Floats, limits: tuple[float, float] | None = None, cushion: float = 0
    ) -> Floats:
        """The nearest turn that its range, and any other `limits`, allow.

        Whatever lies beyond is squeezed into the last `cushion` degrees, so that it still shows.
        """
        low, high = self.limits(bone)
        if limits:
            low, high = max(low, limits[0]), min(high, limits[1])
        if high - low >= 360:
            return world
        inherited = self.inherited(bone)
        own = world - inherited
        laps = _laps(own - (low + high) / 2)
        cushion = min(cushion, (high - low) / 4)
        clipped = np.clip(own - 360 * laps, low + cushion, high - cushion)
        clipped += cushion * np.tanh((own - 360 * laps - clipped) / (2 * cushion or 1))
        swinging = nearness(np.diff(laps, prepend=laps[0]) != 0, 6 * _SWING)
        stopping = nearness(clipped != own - 360 * laps, 4)
        eased = clipped + stopping * (blurred(clipped, 1.2) - clipped)
        eased += np.minimum(2 * swinging, 1) * (blurred(clipped, _SWING) - eased)
        return np.asarray(inherited + np.clip(eased, low, high))

    def turn(self, bone: int, world: Floats, tolerance: Floats | float) -> None:
        hand = self.handedness(bone)
        own = hand * (world - self.inherited(bone))
        own -= whole_turns(own[self.kept][0])
        if self._loop:
            gap = own[self.kept][-1] - own[self.kept][0]
            own[self.kept] -= np.linspace(0, gap - whole_turns(gap), len(own[self.kept]))
        parent = self.rig.model.bones[bone].parent
        if parent in self._lengths:
            # A shortened parent skews the directions within it, though its children keep their shape.
            drawn, length = self.rig.setup.values[0, bone, BoneField.ROTATION], self._lengths[parent]
            skewed = _stretched(own + drawn, 1 / length) - drawn
            own = _stretched(self._key(bone, "rotate", skewed, tolerance * length) + drawn, length) - drawn
        else:
            own = self._key(bone, "rotate", own, tolerance)
        self._turns[bone] = hand * own

    def shorten(self, bone: int, share: Floats) -> None:
        """Scales it along its length alone. Nothing is done if its children could not be kept as they are."""
        values, bones = self.rig.setup.values[0], self.rig.model.bones
        children = [at for at, each in enumerate(bones) if each.parent == bone]
        x, y = self.rig.setup.world[0, bone, :4].reshape(2, 2) @ (1, 1j)
        is_plain = np.allclose([abs(x), y / x], [1, 1j], atol=_PLAIN)
        if is_plain and all(values[each, BoneField.INHERIT] == _NORMAL for each in children):
            self._lengths[bone] = self._key(bone, "scalex", share, _LENGTH_TOLERANCE)
            self._tracks |= {(each, "inherit"): [{"t": 0, "v": "noScale"}] for each in children}

    def skew(self, bone: int, drawn: float) -> Floats:
        """How far being shortened turns a direction in it, given as its world angle at setup."""
        if bone not in self._lengths:
            return self.still
        within = drawn - np.angle(complex(*self.rig.setup.world[0, bone, :2]), deg=True) + self.still
        return np.asarray(_stretched(within, self._lengths[bone]) - within)

    def assume(self, bone: int, world: Floats) -> None:
        """Notes a turn that needs no keys, or has none yet."""
        self._turns[bone] = world - self.inherited(bone)

    def move(self, bone: int, world: Points, across: Floats | float, up: Floats | float) -> None:
        """Shifts it, within a tolerance for each of the world's axes."""
        parent = self.rig.model.bones[bone].parent
        axes = self.rig.setup.world[0, parent, :4].reshape(2, 2).T if parent >= 0 else np.eye(2)
        spin = turning(self.turned(parent))
        local = np.linalg.pinv(axes) @ np.array([(world / spin).real, (world / spin).imag])
        for index, name in enumerate(("translatex", "translatey")):
            step = complex(*axes[:, index]) * spin
            tolerance = 1 / np.hypot(step.real / across, step.imag / up)
            local[index] = self._key(bone, name, local[index], tolerance)
        x, y = axes @ local
        self._shifts[bone] = (x + 1j * y) * spin

    def turned(self, bone: int) -> Floats:
        return self.still if bone < 0 else self.inherited(bone) + self._turns.get(bone, 0)

    def inherited(self, bone: int) -> Floats:
        return self.still if self.is_detached(bone) else self.turned(self.rig.model.bones[bone].parent)

    def is_detached(self, bone: int) -> bool:
        """Whether it keeps its angle when its parent turns."""
        return self.rig.setup.values[0, bone, BoneField.INHERIT] in DETACHED

    def placed(self, bone: int, point: complex) -> Points:
        """Where a point of the setup pose that is fixed to a bone has gone."""
        if bone < 0:
            return np.asarray(point + self.still, complex)
        origin = self.origin(bone)
        moved = self.placed(self.rig.model.bones[bone].parent, origin) + self._shifts.get(bone, 0)
        return moved + (point - origin) * turning(self.turned(bone))

    def origin(self, bone: int) -> complex:
        return complex(*self.rig.setup.origins[0, bone])

    def handedness(self, bone: int) -> int:
        """-1 if its parent is mirrored, so that a positive key turns it clockwise."""
        parent = self.rig.model.bones[bone].parent
        a, c, b, d = self.rig.setup.world[0, parent, :4] if parent >= 0 else (1, 0, 0, 1)
        return 1 if a * d >= b * c else -1

    def animation(self) -> Json:
        duration = seconds(len(self.still[self.kept]) - 1, self._rate)
        tracks: list[Json] = [
            {"bone": self.rig.model.bones[bone].name, "property": name, "keys": keys}
            for (bone, name), keys in self._tracks.items()
        ]
        if tracks and all(len(each["keys"]) == 1 for each in tracks):
            # An animation is as long as its last key.
            tracks[0]["keys"] = [*tracks[0]["keys"], tracks[0]["keys"][0] | {"t": duration}]
        return {"duration": duration, "loop": self._loop, "tracks": tracks} | (
            {"ik": self.ik} if self.ik else {}
        )

    def _key(self, bone: int, name: str, values: Floats, tolerance: Floats | float) -> Floats:
        played = values.copy()
        keys, played[self.kept] = keyed(values[self.kept], (tolerance + self.still)[self.kept], self._rate)
        if len(keys) > 1 or keys[0]["v"] != [0] or not self._tracks:
            self._tracks[bone, name] = keys
        return played


def _stretched(degrees: Floats, factor: Floats) -> Floats:
    """The angles of these directions, when x is multiplied by `factor`."""
    before = turning(degrees)
    return np.asarray(degrees + np.angle((before.real * factor + 1j * before.imag) / before, deg=True))


def _laps(degrees: Floats) -> Floats:
    """The whole circles to take off each frame. They change only when a joint has gone right round."""
    laps = np.round(degrees / 360)
    is_sure = np.abs(degrees - 360 * laps) < 180 - _PATIENCE
    if not is_sure.any():
        return np.full(len(laps), np.round(np.median(degrees) / 360))
    sure = np.flatnonzero(is_sure)
    return np.asarray(laps[np.maximum.accumulate(np.where(is_sure, np.arange(len(laps)), sure[0]))])
