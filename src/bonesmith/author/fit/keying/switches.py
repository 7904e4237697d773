"""Attachments and draw order: each changes only where the picture shows that it does."""

from bisect import bisect_left

import numpy as np
from msgspec.structs import replace

from bonesmith.author.fit.keying.tracks import written
from bonesmith.author.fit.posing import copied, posed, setup_stance, visibility
from bonesmith.author.fit.shot import Stance, Subject
from bonesmith.author.trial import Json
from bonesmith.engine.layout import BLOCK
from bonesmith.formats.viewport import Viewport
from bonesmith.geometry.arrays import Floats

# A change shows if, over the picture, it comes to more levels than one pixel going from black to white.
_UNSEEN = 255
# A part as small as a glint changes few levels, and still counts if this share of it shows.
_HIDDEN = 0.1
# Mid grey, on which both light and dark art show, and additive art too.
_BACKDROP = (128, 128, 128, 255)


def steadied(subject: Subject, stances: list[Stance], viewport: Viewport) -> list[Stance]:
    """The same pictures, with each stance wearing what the one before does where that cannot be seen."""
    setup = setup_stance(subject)
    steady = [setup]
    for stance in stances:
        steady.append(_like(subject, stance, steady[-1], setup, viewport))
    return steady[1:]


def _like(subject: Subject, stance: Stance, before: Stance, setup: Stance, viewport: Viewport) -> Stance:
    swapped = np.flatnonzero(stance.attachments != before.attachments)
    if not len(swapped) and (stance.order == before.order).all():
        return stance

    def drawn(trial: Stance) -> Floats:
        picture = subject.painter.draw(posed(subject, [trial]), viewport, background=_BACKDROP, threads=1)
        return picture.astype(float)

    picture = drawn(stance)

    def change(trial: Stance) -> float:
        return float(np.abs(drawn(trial) - picture).max(axis=-1).sum())

    def looks_the_same(trial: Stance) -> bool:
        return change(trial) <= _UNSEEN

    def is_hidden(slot: int, *stances: Stance) -> bool:
        return all(visibility(subject, each, viewport)[slot] < _HIDDEN for each in stances)

    for slot in swapped.tolist():
        trial, tint = copied(stance), BLOCK * (len(subject.model.bones) + slot) + np.arange(BLOCK)
        trial.attachments[slot], trial.values[tint] = before.attachments[slot], before.values[tint]
        levels = change(trial)
        if not levels or (levels <= _UNSEEN and is_hidden(slot, stance, trial)):
            stance = trial
    for order in (before.order, setup.order):
        if (stance.order == order).all() or looks_the_same(replace(stance, order=order)):
            return replace(stance, order=order)
    for slot in _displaced(stance.order.tolist()):
        others = stance.order[stance.order != slot]
        # Back among its neighbours: where the fewest slots are on the wrong side of it.
        home = int(np.argmin(np.append(0, np.cumsum(np.sign(others - slot)))))
        if looks_the_same(trial := replace(stance, order=np.insert(others, home, slot))):
            stance = trial
    return stance


def attachment_tracks(subject: Subject, stances: list[Stance], times: Floats) -> list[Json]:
    model, worn = subject.model, setup_stance(subject).attachments
    names = {
        (slot, attachment): name
        for (slot, name), attachment in zip(model.placeholders, subject.poser.plan.filled, strict=True)
        if attachment >= 0
    }
    keys: dict[int, list[Json]] = {}
    for time, stance in zip(_from_zero(times), stances, strict=False):
        for slot in np.flatnonzero(stance.attachments != worn).tolist():
            name = names.get((slot, int(stance.attachments[slot])))
            keys.setdefault(slot, []).append({"t": time, "v": name})
        worn = stance.attachments
    return [
        {"slot": model.slots[slot].name, "property": "attachment", "keys": keys[slot]}
        for slot in sorted(keys)
    ]


def order_keys(subject: Subject, stances: list[Stance], times: Floats) -> list[Json]:
    slots, keys = subject.model.slots, []
    last = list(range(len(slots)))
    for time, stance in zip(_from_zero(times), stances, strict=False):
        if (order := stance.order.tolist()) != last:
            offsets = [
                {"slot": slots[slot].name, "offset": order.index(slot) - slot} for slot in _displaced(order)
            ]
            keys.append({"t": time} | ({"offsets": offsets} if offsets else {}))
        last = order
    return keys


def _from_zero(times: Floats) -> list[float]:
    return [0.0, *map(written, times[1:])]


def _displaced(order: list[int]) -> list[int]:
    """The fewest slots that must move to make `order`: those outside its longest rising run."""
    runs: list[list[int]] = []
    for slot in order:
        length = bisect_left(runs, slot, key=lambda run: run[-1])
        runs[length : length + 1] = [[*(runs[length - 1] if length else []), slot]]
    return sorted(set(order).difference(*runs[-1:]))
