"""Hips and legs. Ankles go where the source's do, the hip gives way so that they reach, and knees follow."""

from typing import NamedTuple

import numpy as np

from bonesmith.author.animate.figure import Figure, Leg
from bonesmith.author.mocap.mapping import Chain
from bonesmith.author.mocap.solve.contacts import Footing, floors_under, footings
from bonesmith.author.mocap.solve.puppet import Puppet
from bonesmith.author.mocap.solve.result import Options
from bonesmith.author.mocap.solve.signals import (
    blurred,
    calmed,
    envelope,
    heading,
    highest,
    nearness,
    ramp,
    shake,
    steadied,
    turning,
)
from bonesmith.author.mocap.solve.source import Source
from bonesmith.geometry.angles import shortest
from bonesmith.geometry.arrays import Flags, Floats, Points

# Of its length. Near full stretch a knee moves without limit for the least move of the hip.
_LONGEST = 0.992
# In legs: how far keys may move a planted foot, and the least and most that they may move any other place.
_PLANTED, _FINEST, _COARSEST = 0.0015, 0.0001, 0.01
_PLANTED_TURN = 0.1  # degrees, for a leg that has no IK to hold its foot
_REKEYINGS, _TRUSTED = 5, 0.97  # tries at keying a target, and the share of the tolerance that it may use
_TRAIL = 0.6  # the share of the shin's turn that a foot in the air takes, if the source has no toes
# A knee magnifies any shake of the hip. It gets the widest blur, in frames, that moves it less than this.
_CALMING, _UNSEEN = (5, 3.5, 2.4, 1.6), 0.02
_KNEES = 0.08  # legs: how much of a change in the floor's height the knees may take up
# A hip's travel is the source's if it differs by less than this share of it, or of a leg.
_SAME_TRAVEL, _FAINT = 0.1, 0.004
_FLAT = 15  # the percentile of the lower ankle's heights at which its foot is flat; a rolling one can dip
_PITCHES = np.linspace(0, 90, 91)


class Stride(NamedTuple):
    """A leg and its chain. `bend` is 1 if its shin turns anticlockwise from its thigh, else -1."""

    leg: Leg
    chain: Chain
    bend: int


class Legs:
    """Solves on being made. `treadmill` is the source's floor's move a frame; see also `Retargeted`."""

    def __init__(
        self,
        puppet: Puppet,
        source: Source,
        figure: Figure,
        strides: list[Stride],
        hip: int | None,
        options: Options,
    ) -> None:
        self._puppet, self._source, self._figure, self._strides = puppet, source, figure, strides
        self._tolerance = options.tolerance
        # Errors across and up add. The ankle's keys make up for the hip's, unless the knee's angle is given.
        self._share = 0.25 if source.is_congruent else 0.55
        self.unit = float(np.mean([each.leg.length for each in strides]))
        self.angles: dict[str, Floats] = {}
        self.contacts: dict[str, Flags] = {}
        ankles = [source.joint(each.chain.joints[2]) / self.unit for each in strides]
        found, speed = footings(ankles, self._floors(ankles), is_exact=source.is_congruent)
        self.treadmill = speed * self.unit
        shift, ankles = self._paths(found)
        frames, across = np.arange(len(source)) - source.kept.start, shift.real[source.kept]
        is_held = options.in_place or hip is None
        drift = frames * (across[-1] - across[0]) / (len(across) - 1) * is_held
        drift = drift + ((shift.real - drift)[source.kept].mean() if is_held else across[0])
        self.ground: Floats = speed * self.unit * frames - (drift - drift[source.kept][0])
        shift, ankles = shift - drift, [each - drift for each in ankles]
        if not source.is_congruent:
            shift = self._carried(shift, drift, ankles, found)
        if hip is not None:
            slacks = [
                self._slack(each.leg, ankle - self._socket(each.leg) - shift)
                for each, ankle in zip(strides, ankles, strict=True)
            ]
            puppet.move(hip, shift, *(np.min(slacks, axis=0) * self._share))
        for stride, ankle, footing in zip(strides, ankles, found, strict=True):
            self._step(stride, ankle, footing.planted)

    def _socket(self, leg: Leg) -> Points:
        return self._puppet.placed(leg.bones[0], leg.root)

    def _floors(self, ankles: list[Points]) -> list[Floats]:
        """In legs. A source of the rig's own build has feet that stand at the heights of the rig's."""
        source = self._source
        if not source.is_congruent:
            # In a video a toe also rises and falls as the foot turns toward the camera.
            names = [each.chain.joints[2].replace("ankle", "toe") for each in self._strides]
            return floors_under(
                ankles,
                [
                    source.joint(a) / self.unit if source.has(a) and source.clip.depths is not None else None
                    for a in names
                ],
            )
        levels = [
            (_standing(leg) + np.mean((source.joint(chain.joints[0]) - self._socket(leg)).imag[source.kept]))
            / self.unit
            for leg, chain, _ in self._strides
        ]
        gap = np.percentile(np.min(np.imag(ankles) - np.array(levels)[:, None], axis=0), _FLAT)
        return [self._puppet.still + level + gap for level in levels]

    def _carried(self, shift: Points, drift: Floats, ankles: list[Points], found: list[Footing]) -> Points:
        """The hip's path. It stands as tall as it can without losing, or adding to, the source's bounce."""
        floor = np.mean([each.floor for each in found], axis=0) * self.unit
        floor -= floor.mean()
        whole = self._span(shift + drift + 1j * floor)
        calm = [calmed(shift.real, each) + 1j * calmed(shift.imag, each) for each in _CALMING]
        unseen = min(_UNSEEN * self.unit, _SAME_TRAVEL * whole)
        shift = next((a for a in calm if np.abs(a - shift)[self._source.kept].max() < unseen), calm[-1])
        tries = []
        for evenness in np.linspace(0, 1, 6):
            path = shift + 1j * evenness * np.clip(floor, -_KNEES * self.unit, _KNEES * self.unit)
            path = path + 1j * self._give(path, ankles, found, evenness)
            tries.append(
                (max(abs(self._span(path + drift) - whole), _SAME_TRAVEL * whole, _FAINT * self.unit), path)
            )
        return np.asarray(min(tries, key=lambda each: each[0])[1])

    def _span(self, path: Points) -> float:
        kept = path[self._source.kept]
        return float(np.hypot(np.ptp(kept.real), np.ptp(kept.imag)))

    def _paths(self, found: list[Footing]) -> tuple[Points, list[Points]]:
        """The hip's shift, and the place of each ankle. Feet stand as far apart as the rig's hips ask."""
        shifts, ankles = [], []
        for (leg, chain, _), footing in zip(self._strides, found, strict=True):
            standing = _standing(leg)
            ankles.append(footing.path * self.unit + 1j * standing)
            socket = self._source.joint(chain.joints[0]) + 1j * (standing - footing.floor * self.unit)
            shifts.append(socket - self._socket(leg))
        shift = np.mean(shifts, axis=0)
        kept = self._source.kept
        return shift, [a + np.mean((shift - each).real[kept]) for a, each in zip(ankles, shifts, strict=True)]

    def _reaches(self, stride: Stride) -> tuple[float, float]:
        """The least and the most distance from hip to ankle, given the knee's range."""
        leg = stride.leg
        most = max(stride.bend * (leg.bend + each) for each in self._puppet.limits(leg.bones[1]))
        folded = abs(abs(leg.upper) + abs(leg.lower) * np.exp(1j * np.radians(np.clip(most, 20, 170))))
        return float(folded), leg.length * (1 if self._source.is_congruent else _LONGEST)

    def _give(self, shift: Points, ankles: list[Points], found: list[Footing], evenness: float) -> Floats:
        """How far the hip rises so that no standing knee folds too far, less how far it sinks to reach.

        At an `evenness` of 0 it sinks only when it must, and at 1 by the same throughout.
        """
        sinks, rises = [self._puppet.still], [self._puppet.still]
        for stride, ankle, footing in zip(self._strides, ankles, found, strict=True):
            offset = self._socket(stride.leg) + shift - ankle
            least, most = (np.sqrt(np.maximum(each**2 - offset.real**2, 0)) for each in self._reaches(stride))
            standing = nearness(footing.planted, 5)
            hanging = ramp(offset.imag / stride.leg.length, 0.6, 0.85)
            sinks.append((offset.imag - most) * np.maximum(standing, hanging))
            rises.append((least - offset.imag) * standing)
        rise = envelope(np.max(rises, axis=0), 3)
        sink = envelope(np.maximum(np.max(sinks[1:], axis=0) + rise, 0), 4)
        return np.asarray(
            rise - sink - evenness * np.maximum(min(sink.max(), 2 * _KNEES * self.unit) - sink, 0)
        )

    def _slack(self, leg: Leg, offset: Points) -> Floats:
        """[axis, frame]: how far an end of the leg may be moved before its bones turn by the tolerance."""
        far = np.clip(np.abs(offset) / leg.length, 0.1, 1)
        turn, along = np.radians(self._tolerance), np.abs([offset.real, offset.imag]) / (far * leg.length)
        radial = np.sqrt(1 - far**2) * turn + turn**2 / 2
        slack = 1 / np.hypot(along / radial, along[::-1] / (far * turn))
        evenness = min(abs(leg.upper), abs(leg.lower)) / max(abs(leg.upper), abs(leg.lower))
        return np.asarray(leg.length * np.clip(slack * evenness**0.5, _FINEST, _COARSEST))

    def _step(self, stride: Stride, ankle: Points, planted: Flags) -> None:
        puppet, leg, names = self._puppet, stride.leg, [each.name for each in self._puppet.rig.model.bones]
        socket, standing = self._socket(leg), nearness(planted, 4)
        least, most = self._reaches(stride)
        # An ankle that is tucked up by the hip has no steady direction from it, so it hangs lower.
        tucked = (1 - standing) * np.maximum(least - np.abs(ankle - socket), 0)
        thigh, shin = _knee(stride, ankle - socket - 2j * tucked, least, most)
        for index, turn in enumerate((thigh, shin)):
            turn += (1 - standing) * shortest(self._swinging(stride, index, turn) - turn)
            puppet.assume(leg.bones[index], turn)
        reached = socket + leg.upper * turning(thigh) + leg.lower * turning(shin)
        # A leg that its range holds back must not be pushed through the floor.
        sunk = np.maximum(np.minimum(ankle.imag, _standing(leg)) - reached.imag, 0)
        ankle = np.where(planted, ankle, reached + 1j * sunk)
        thigh, shin = _knee(stride, ankle - socket, 0, leg.length)
        for bone, turn, drawn in zip(leg.bones, (thigh, shin), (leg.upper, leg.lower), strict=False):
            self.angles[names[bone]] = turn + np.angle(drawn, deg=True)
            if leg.ik is None:
                puppet.turn(
                    bone, turn, np.where(planted, min(_PLANTED_TURN, self._tolerance), self._tolerance)
                )
            else:
                puppet.assume(bone, turn)
        pitch = self._pitch(stride, ankle, shin, standing)
        pitching = np.where(planted, self._tolerance / 5, self._tolerance)
        self.contacts[names[leg.bones[2]]] = planted
        legs = [each.leg for each in self._strides]
        control, is_foot_led = (leg.bones[2], False) if leg.ik is None else leg.control(leg.ik, legs)
        puppet.turn(control if is_foot_led else leg.bones[2], pitch, pitching)
        for bone in range(len(names)):
            if puppet.is_detached(bone) and leg.bones[2] in puppet.rig.lineage(bone)[1:]:
                puppet.turn(bone, pitch, pitching)
        if leg.ik is not None:
            slack = self._slack(leg, ankle - socket) * self._share
            slack = np.where(planted, np.minimum(slack, _PLANTED * self.unit), slack)
            self._lead(stride, leg.ik, control, ankle, shin, slack)

    def _swinging(self, stride: Stride, index: int, turn: Floats) -> Floats:
        """What the thigh's or the shin's turn becomes in the air: in range, and with no pop at the knee."""
        source, bone, ends = self._source, stride.leg.bones[index], stride.chain.joints[index : index + 2]
        turn = self._puppet.within_range(bone, turn)
        if source.is_congruent:
            return turn
        most = shake(source.segment(*ends)) / (source.length(*ends) or 1)
        return self._puppet.within_range(bone, steadied(turn, most))

    def _lead(
        self, stride: Stride, ik: int, control: int, ankle: Points, shin: Floats, slack: Floats
    ) -> None:
        """IK brings the shin's tip to the target, and the foot need not hang from the very tip."""
        puppet, leg, model = self._puppet, stride.leg, self._puppet.rig.model
        axis = complex(*puppet.rig.setup.world[0, leg.bones[1], :2])
        tip = puppet.origin(leg.bones[1]) + model.bones[leg.bones[1]].length * axis
        target = model.constraints[ik].source
        wanted = ankle + (tip - leg.end) * turning(shin)
        shift, socket = wanted - puppet.placed(target, puppet.origin(target)), self._socket(leg)
        solved = leg.upper, tip - puppet.origin(leg.bones[1])
        turns = np.array(_folded(*solved, stride.bend, wanted - socket, 0, sum(map(abs, solved))))
        # The slack is an estimate, and a poor one for a leg that is nearly straight or folded flat.
        for _ in range(_REKEYINGS):
            puppet.move(control, shift, *slack)
            offset = puppet.placed(target, puppet.origin(target)) - socket
            played = np.array(_folded(*solved, stride.bend, offset, 0, sum(map(abs, solved))))
            excess = np.abs(shortest(played - turns)).max(axis=0) / (_TRUSTED * self._tolerance)
            if excess.max() <= 1:
                break
            slack = slack / highest(np.where(excess > 1, 2 * excess, 1), 2)
        is_positive = stride.bend * puppet.handedness(leg.bones[0]) > 0
        if (leg.ik_setting(ik, "bend") > 0, leg.ik_setting(ik, "mix"), leg.ik_setting(ik, "softness")) != (
            is_positive,
            1,
            0,
        ):
            key = {"t": 0, "mix": 1, "softness": 0, "bendPositive": is_positive}
            puppet.ik.append({"constraint": model.constraints[ik].name, "keys": [key]})

    def _pitch(self, stride: Stride, ankle: Points, shin: Floats, standing: Floats) -> Floats:
        """The foot's turn: flat while it stands, and never so steep that its sole is under the floor."""
        leg, source = stride.leg, self._source
        ends = stride.chain.joints[2], stride.chain.joints[2].replace("ankle", "toe")
        if source.has(*ends) and standing.any():
            foot = source.segment(*ends)
            # The toe's drop shows a foot's pitch from any side; its angle in the picture does not.
            drop = np.degrees(np.arcsin(np.clip(foot.imag / (source.length(*ends) or 1), -1, 1)))
            pitch = heading(foot) if source.is_congruent else drop * self._figure.forward
            pitch = (pitch - np.median(pitch[standing == 1])) * (1 if source.is_congruent else leg.roll)
        else:
            pitch = _TRAIL * (shin - leg.neutral)
        if not source.is_congruent:
            pitch = blurred(pitch * (0.3 if self._figure.is_frontal else 1), 1.2)
        pitch = (self._puppet.within_range(leg.bones[2], pitch + leg.neutral) - leg.neutral) * (1 - standing)
        level = np.zeros(len(_PITCHES))
        down, up = (
            np.interp(
                ankle.imag,
                np.maximum.accumulate(leg.ankle(level, level, way * _PITCHES).imag),
                way * _PITCHES,
            )
            for way in (-1, 1)
        )
        return np.asarray(np.clip(pitch, down, up) + leg.neutral)


def _standing(leg: Leg) -> float:
    """The y of its ankle when its sole is flat on the floor."""
    return float(leg.ankle(*np.zeros((3, 1)))[0].imag)


def _knee(stride: Stride, offset: Points, least: float, most: float) -> tuple[Floats, Floats]:
    """The turns of thigh and shin that bring the ankle to `offset` from the hip, or as near as they may."""
    return _folded(stride.leg.upper, stride.leg.lower, stride.bend, offset, least, most)


def _folded(
    thigh: complex, shin: complex, bend: int, offset: Points, least: float, most: float
) -> tuple[Floats, Floats]:
    """As `_knee`, for any two bones as they are drawn."""
    upper, lower = abs(thigh), abs(shin)
    far = np.clip(np.abs(offset), max(least, abs(upper - lower), _FINEST * (upper + lower)), most)

    def corner(side: float, opposite: float) -> Points:
        cosine = np.clip((side**2 + far**2 - opposite**2) / (2 * side * far), -1, 1)
        return np.asarray(np.exp(1j * bend * np.arccos(cosine)))

    return heading(offset / corner(upper, lower) / thigh), heading(offset * corner(lower, upper) / shin)
