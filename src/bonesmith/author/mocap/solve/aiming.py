"""Bones that turn as a person's segments do: the trunk, the head, the arms and the hands."""

import numpy as np

from bonesmith.author.animate.figure import Figure
from bonesmith.author.mocap.mapping import Chain, setup_aim
from bonesmith.author.mocap.solve.puppet import Puppet
from bonesmith.author.mocap.solve.signals import (
    blurred,
    centred,
    heading,
    highest,
    quietened,
    ramp,
    shake,
    steadied,
    turning,
)
from bonesmith.author.mocap.solve.source import Source
from bonesmith.geometry.angles import shortest
from bonesmith.geometry.arrays import Floats, Points

# As shares of its length: a segment that is shorter than the first points at the camera, and its angle
# says nothing. One that is longer than the second is trusted as it is.
_END_ON, _SQUARE_ON = 0.3, 0.85
_STEADYING = 2.5  # frames, as a blur's sigma
# A nose or a knuckle also swings when the head or the hand turns in depth, which a drawing cannot follow.
_RELATIVE_GAIN, _RELATIVE_MOST = 0.6, 25.0
# A hinge that is drawn straighter than this, in degrees, does not show which way it bends.
_STRAIGHT = 3.0
# Degrees. An elbow only seems to fold further than this, and a drawing that did would hide its own hand.
_FOLDED, _CUSHION = 140.0, 35.0
# Shares of a forearm: art that is shorter than the first looks crushed, and the second is not missed.
_SHORTEST, _NOTICED = 0.72, 0.12
_CALM = 0.8  # the share of its segment's shake that a bone may have; the keys add a little
# Hips show a tilt if they are this far apart, in legs, and stay so within this share.
_APART, _RIGID = 0.02, 0.1


def steady_heading(source: Source, start: str, end: str) -> Floats:
    """A segment's angle in degrees, carried smoothly across the frames in which it is seen end-on."""
    segment = source.segment(start, end)
    if source.is_congruent:
        return heading(segment)
    shown = np.abs(segment) / (source.length(start, end) or 1)
    seen = np.flatnonzero(shown >= min(_END_ON, np.median(shown)))
    bridged = np.interp(np.arange(len(shown)), seen, heading(segment[seen]))
    doubt = blurred(highest(1 - ramp(shown, _END_ON, _SQUARE_ON), 2), 1.5)
    return np.asarray(bridged + doubt * (blurred(bridged, _STEADYING) - bridged))


class Aimer:
    """`angles` is the world angle that each bone's aim was given."""

    def __init__(self, puppet: Puppet, source: Source, figure: Figure, tolerance: float) -> None:
        self._figure = figure
        self._puppet, self._source, self._tolerance = puppet, source, tolerance
        self._headings: dict[int, Floats] = {}
        self.angles: dict[str, Floats] = {}

    def aim(self, chain: Chain, index: int, bone: int) -> None:
        """Keys `bone`, which stands for the chain's bone at `index`."""
        puppet, name = self._puppet, chain.bones[index]
        angle = self._headings[bone] = steady_heading(self._source, *chain.joints[index : index + 2])
        aim = setup_aim(puppet.rig, chain, name)
        drawn = float(np.angle(aim, deg=True))
        world = self._relative(bone, angle) if chain.relative else centred(angle - drawn)
        if self._source.is_congruent and self._tilted(bone, world, drawn):
            return
        hinge, ends = self._hinge(chain, index), chain.joints[index : index + 2]
        is_forearm = ends[1].endswith("wrist") and not (chain.relative or self._source.is_congruent)
        if is_forearm and index and not hinge:
            upper = setup_aim(puppet.rig, chain, chain.bones[index - 1])
            bent = shortest(drawn - float(np.angle(upper, deg=True)))
            world = puppet.within_range(bone, world, (-_FOLDED - bent, _FOLDED - bent), _CUSHION)
        else:
            world = puppet.within_range(bone, world, hinge)
        if not (chain.relative or self._source.is_congruent):
            # A whole bone that follows a foreshortened segment would throw its tip further about.
            shaking, length = _CALM * shake(self._source.segment(*ends)), self._source.length(*ends) or 1
            world = steadied(world, shaking / length)
            # So would a bone that is longer than the person's, but that is not worth losing the gesture for.
            world = quietened(world, shaking / max(length, abs(aim)))
            world = puppet.within_range(bone, world, hinge)
        if is_forearm:
            self._foreshorten(bone, *ends)
        puppet.turn(bone, world - puppet.skew(bone, drawn), self._tolerance)
        self.angles[puppet.rig.model.bones[bone].name] = world + drawn

    def _foreshorten(self, bone: int, start: str, end: str) -> None:
        """A forearm that points at the camera is shortened, which keeps the hand near where it is seen."""
        shown = np.abs(self._source.segment(start, end)) / (self._source.length(start, end) or 1)
        lost = (1 - _SHORTEST) * blurred(1 - ramp(shown, _END_ON, _SQUARE_ON), 2 * _STEADYING)
        if lost[self._source.kept].max() > _NOTICED:
            self._puppet.shorten(bone, 1 - lost)

    def _tilted(self, bone: int, lean: Floats, drawn: float) -> bool:
        """Tilts a pelvis as the hips of a congruent source are. The chest leans the rest of the way."""
        puppet, figure = self._puppet, self._figure
        hips = {leg.side: leg.root for leg in figure.legs}
        chest, top = figure.bones.get("chest"), figure.bones.get("neck", figure.bones.get("head"))
        if bone != figure.bones.get("hip") or chest is None or top is None or hips.keys() != {"r", "l"}:
            return False
        across, spine = hips["l"] - hips["r"], puppet.origin(top) - puppet.origin(chest)
        if min(abs(across), abs(spine)) < _APART * figure.unit or not self._source.has("r_hip", "l_hip"):
            return False
        seen = self._source.segment("r_hip", "l_hip") / across
        if np.abs(np.abs(seen) - 1).max() > _RIGID:
            return False
        tilt = puppet.within_range(bone, heading(seen))
        # The legs hang from it, and a straight knee magnifies its error.
        puppet.turn(bone, tilt, self._tolerance / 20)
        lever = abs(puppet.origin(top) - (hips["l"] + hips["r"]) / 2) / abs(spine)
        puppet.turn(chest, puppet.within_range(chest, tilt + (lean - tilt) * lever), self._tolerance)
        self.angles[puppet.rig.model.bones[bone].name] = tilt + drawn
        return True

    def _relative(self, bone: int, angle: Floats) -> Floats:
        """It strays from its parent as its segment does from the usual angle to the parent's."""
        above = [
            self._headings[each] for each in self._puppet.rig.lineage(bone)[1:] if each in self._headings
        ]
        bend: Points = turning(angle - (above[0] if above else 0))
        own = np.angle(bend * bend.mean().conjugate(), deg=True)
        if not self._source.is_congruent:
            swing = _RELATIVE_GAIN * np.degrees(np.sin(np.radians(own)))
            own = blurred(_RELATIVE_MOST * np.tanh(swing / _RELATIVE_MOST), _STEADYING)
        return np.asarray(self._puppet.inherited(bone) + own)

    def _hinge(self, chain: Chain, index: int) -> tuple[float, float] | None:
        """The turns in which a bone bends the way that its chain says."""
        if index != 1 or len(chain.bones) != 2 or chain.bend == "free" or chain.relative:
            return None
        upper, lower = (setup_aim(self._puppet.rig, chain, each) for each in chain.bones)
        drawn = float(np.angle(lower * upper.conjugate(), deg=True))
        if chain.bend == "rest" and abs(drawn) < _STRAIGHT:
            return None
        is_anticlockwise = drawn > 0 if chain.bend == "rest" else chain.bend == "ccw"
        return (-drawn, 180 - drawn) if is_anticlockwise else (-180 - drawn, -drawn)
