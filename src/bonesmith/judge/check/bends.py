"""Two-bone IK that bends the wrong way.

No turn or move of a bone gives that picture, and the limb is often too far off to be matched at all. So
each bend is flipped for real, before any other edit is looked for.
"""

from array import array
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from bonesmith.base.pixels import Pixels
from bonesmith.engine.layout import BLOCK, CONSTRAINT_FIELDS, Blend, KeyField, Step
from bonesmith.engine.model import Model
from bonesmith.engine.pose.poser import Poser
from bonesmith.formats.spine.timelines import Timeline
from bonesmith.judge.check.comparing import Compared
from bonesmith.judge.check.pairing import Pairing
from bonesmith.judge.check.pixels import difference, errors_where_changed
from bonesmith.judge.check.remedies import DRIFTS
from bonesmith.judge.check.report import Bend, Framing
from bonesmith.judge.lint.causes import drivers

_BEND = CONSTRAINT_FIELDS["ik"].index("bend")
_SAMPLED_FRAMES = 12
_MOST_KEYS = 16
# A flip is kept if, on the pixels that it changes, it leaves at most this share of the difference.
_HELPS = 0.7
# A limb that is nearly straight looks the same either way. Pixels, over all the sampled frames.
_FEWEST_CHANGED = 24


class _Flip(NamedTuple):
    """Of one key of the constraint's timeline; or if `key` is None, of the setup pose and every key."""

    constraint: int
    key: int | None


class Bender:
    """`pairing` is the candidate with the flips that `bends` has found so far."""

    def __init__(self, pairing: Pairing, framing: Framing, timelines: list[Timeline]) -> None:
        self.pairing, self._framing = pairing, framing
        self._keys = {each.target: each.keys for each in timelines if each.group == "ik"}
        self._reference = cache(pairing.reference)
        self._frames = pairing.spread(_SAMPLED_FRAMES)

    def bends(self, frames: list[Compared]) -> list[Bend]:
        """The flip that helps most, then the best of the rest with that one made, and so on."""
        flips = [flip for each in self._suspects(frames) for flip in self._flips(each)]
        found = []
        now = self._pictures(self.pairing) if flips else []
        while gains := {each: gain for each in flips if (gain := self._gain(now, each))}:
            best = max(gains, key=gains.__getitem__)
            self.pairing = _flipped(self.pairing, best)
            before, now = now, self._pictures(self.pairing)
            found.append(self._bend(best, before, now))
            # A flip of the whole constraint settles its keys too, and a flip of one key rules that out.
            flips = [
                each
                for each in flips
                if each.constraint != best.constraint or (None not in (each.key, best.key) and each != best)
            ]
        return found

    def _suspects(self, frames: list[Compared]) -> list[int]:
        """The two-bone IK constraints that move a slot which is lost or drifts."""
        model = self.pairing.poser.model
        slots = {
            match.slot
            for frame in frames
            for match in frame.matches
            if match.blank in ("lost", "ambiguous") or (not match.blank and match.displacement >= DRIFTS)
        }
        bones = [
            bone
            for at, each in enumerate(model.attachments)
            if each.slot in slots
            for bone in model.bones_of(each.slot, at)
        ]
        return [
            at
            for at in sorted(drivers(model, bones)[1])
            if (model.constraints[at].kind, model.constraints[at].bone_count) == (Step.IK, 2)
        ]

    def _flips(self, constraint: int) -> Iterator[_Flip]:
        """The whole constraint comes first, so that it wins a tie."""
        model = self.pairing.poser.model
        keys = self._keys.get(model.constraints[constraint].name, [])
        if all(key.bend_positive == _is_positive(model, constraint) for key in keys):
            yield _Flip(constraint, None)
        yield from (_Flip(constraint, key) for key in range(min(len(keys), _MOST_KEYS)))

    def _pictures(self, pairing: Pairing) -> list[Pixels]:
        view, supersample = self._framing.viewport, self._framing.supersample
        return [pairing.draw(still, view, supersample) for still in pairing.stills(self._frames)]

    def _gain(self, now: list[Pixels], flip: _Flip) -> int:
        """How much of the difference it removes; 0 unless that is clearly most of what it touches."""
        trial = self._pictures(_flipped(self.pairing, flip))
        errors = map(errors_where_changed, map(self._reference, self._frames), now, trial)
        pixels, before, after = np.sum(list(errors), axis=0).tolist()
        return before - after if pixels >= _FEWEST_CHANGED and after <= _HELPS * before else 0

    def _bend(self, flip: _Flip, *sides: list[Pixels]) -> Bend:
        model, background = self.pairing.poser.model, self.pairing.background
        name = model.constraints[flip.constraint].name
        before, after = (
            np.array(
                [
                    difference(self._reference(frame), picture, background).mae
                    for frame, picture in zip(self._frames, side, strict=True)
                ]
            )
            for side in sides
        )
        worst = int((before - after).argmax())
        key = None if flip.key is None else self._keys[name][flip.key]
        return Bend(
            constraint=name,
            value=_is_positive(model, flip.constraint) if key is None else not key.bend_positive,
            key=flip.key,
            frame=self._frames[worst],
            mae=round(float(before[worst]), 2),
            mae_after=round(float(after[worst]), 2),
        )


def _field(model: Model, constraint: int) -> int:
    """Where its bend is among a pose's values."""
    return (len(model.bones) + len(model.slots) + constraint) * BLOCK + _BEND


def _is_positive(model: Model, constraint: int) -> bool:
    return model.setup[_field(model, constraint)] > 0


def _flipped(pairing: Pairing, flip: _Flip) -> Pairing:
    model = pairing.poser.model
    field, setup, keys, channels = (
        _field(model, flip.constraint),
        model.setup[:],
        model.keys,
        model.channels[:],
    )
    if flip.key is None:
        setup[field] *= -1
    if (index := pairing.poser.animation_index(pairing.take.animation)) >= 0:
        animation, width = model.animations[index], len(KeyField)
        for at in range(animation.first_channel, animation.first_channel + animation.channel_count):
            channel = channels[at]
            if (channel.blend, channel.target) == (Blend.SWITCH, field):
                # Channels may share their keys, so this one gets a copy.
                rows = np.reshape(keys, (-1, width))[channel.first_key :][: channel.key_count].copy()
                rows[slice(None) if flip.key is None else flip.key, KeyField.VALUE] *= -1
                channels[at] = replace(channel, first_key=len(keys) // width)
                keys = keys + array("d", rows.tobytes())
    variant = replace(model, setup=setup, keys=keys, channels=channels)
    poser = Poser(variant, pairing.poser.skin)
    return Pairing(pairing.footage, poser, pairing.painter.for_variant(variant), pairing.take)
