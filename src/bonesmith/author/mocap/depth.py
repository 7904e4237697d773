"""Draw order from a clip's depth: an arm that crosses the body, and legs that cross each other."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bonesmith.author.animate.figure import Figure, Limb
from bonesmith.author.mocap.mapping import PoseMap
from bonesmith.author.mocap.measures import joint_path
from bonesmith.author.mocap.solve.result import FPS, Retargeted
from bonesmith.author.trial import Json
from bonesmith.formats.poses.clip import JOINTS, Clip
from bonesmith.geometry.arrays import Flags, Floats, Points
from bonesmith.judge.lint.seams.stencils import alpha_at

# In legs. A limb changes sides once it is this far past the other, and changes back only when it is as far
# the other way; two joints that are nearer than `_CROSSING` in the picture may overlap.
_CLEAR, _CROSSING = 0.08, 0.2
_BODY = 0.17  # legs, from the spine: a hand that hangs at the side is within this depth
_TO_PALM = 1.2  # forearms, from the elbow
_OPAQUE = 128  # of 255
_BRIEFEST = FPS // 6  # frames: a shorter change of order reads as a flicker


class _Swap(NamedTuple):
    """While `when` holds, `slots` go just in front of `others`, or just behind them."""

    slots: list[int]
    others: list[int]
    is_forward: bool
    when: Flags


def draw_order(figure: Figure, mapping: PoseMap, made: Retargeted) -> list[Json]:
    """The animation's `drawOrder` keys: none, unless the setup order would show something wrongly."""
    if made.source.depths is None:
        return []
    model, segments = figure.rig.model, mapping.segments()

    def joints(limb: Limb) -> tuple[str, str, str] | None:
        upper, lower = (segments.get(model.bones[each].name) for each in limb.bones[:2])
        names = (upper[0], *lower) if upper and lower else None
        return names if names and limb.slots and set(names) <= set(JOINTS) else None

    swaps: list[_Swap | None] = [
        each for arm in figure.arms if (names := joints(arm)) for each in _arm(figure, arm, names, made)
    ]
    legs = [(leg, names) for leg in figure.legs if (names := joints(leg))]
    if len(legs) == 2:
        far, near = sorted(legs, key=lambda each: max(each[0].slots))
        swaps.append(_legs(far, near, made))
    needed = [each for each in swaps if each and each.when.any()]
    return _keys(needed, made.times, [each.name for each in model.slots]) if needed else []


def _arm(figure: Figure, arm: Limb, joints: tuple[str, str, str], made: Retargeted) -> Iterator[_Swap]:
    """Forward of what wrongly hides its hand, and behind a trunk that should hide it.

    Only what is below the elbow moves, if that is art of its own: a shoulder stays where it was drawn.
    """
    rig, clip = figure.rig, made.source
    hinges = {limb.bones[1] for limb in (*figure.arms, *figure.legs)}
    art = {slot: set(rig.model.bones_of(slot, attachment)) for slot, attachment, _ in rig.setup.shown()}
    # A shirt may lean on a thigh, and a sleeve on the chest. Only a limb's art bends at its hinge.
    trunk, head = (
        [
            slot
            for slot, bones in art.items()
            if bones & set(map(figure.bones.get, roles)) and not bones & hinges
        ]
        for roles in (("hip", "chest"), ("head",))
    )
    own = [slot for slot in arm.slots if slot not in trunk]
    lower = [slot for slot in own if all(arm.bones[1] in rig.lineage(bone) for bone in art[slot])]
    slots = lower if any(arm.bones[1] in art[slot] for slot in lower) else own
    hand = _hand_over_setup(arm, made)
    if not trunk or not slots or hand is None:
        return
    middle = np.mean([_depth(clip, each) for each in ("r_hip", "l_hip", "r_shoulder", "l_shoulder")], axis=0)
    shoulder, wrist = ((middle - _depth(clip, joints[at])) / made.leg for at in (0, 2))
    if np.median(shoulder) * np.sign(np.median(trunk) - max(slots)) > _CLEAR:
        return  # The person's other arm plays this one, so its depth says nothing of the drawing.
    in_front = sorted({each for each in (*trunk, *head) if each > max(slots)} - set(slots))
    for others, sign in ((in_front, 1), ([each for each in trunk if each < min(slots)], -1)):
        if others:
            # A far shoulder would pop over the chest, which a hand behind the head is not worth.
            is_far_shoulder = slots is own and max(slots) < np.median(trunk)
            cover = set(others) & set(trunk) if is_far_shoulder else set(others)
            crosses = alpha_at(rig, rig.setup, 0, cover, hand) > _OPAQUE
            yield _Swap(slots, others, sign > 0, _spells(sign * wrist - _BODY, crosses, clip.loop))


def _hand_over_setup(arm: Limb, made: Retargeted) -> Floats | None:
    """[frame, 2]: where the rig's hand is against its own body, as if that stood in the setup pose."""
    names = [arm.rig.model.bones[each].name for each in arm.bones[:2]]
    spine = joint_path(made.source, "mid_shoulder") - joint_path(made.source, "mid_hip")
    if not (made.angles.keys() >= set(names) and (np.abs(spine) > 0).all()):
        return None
    upper, lower = (np.exp(1j * np.radians(made.angles[each])) for each in names)
    reach = abs(arm.upper) * upper + _TO_PALM * abs(arm.lower) * lower
    hand = arm.root + reach * 1j * np.abs(spine) / spine
    return np.column_stack([hand.real, hand.imag])


def _legs(
    far: tuple[Limb, tuple[str, str, str]], near: tuple[Limb, tuple[str, str, str]], made: Retargeted
) -> _Swap | None:
    clip, shared = made.source, set(far[0].slots) & set(near[0].slots)
    hip, knee, ankle = (
        (_depth(clip, a) - _depth(clip, b)) / made.leg for a, b in zip(near[1], far[1], strict=True)
    )
    slots, others = ([slot for slot in each[0].slots if slot not in shared] for each in (far, near))
    if np.median(hip) > _CLEAR or not slots or not others:
        return None
    shin = [joint_path(clip, each) for each in near[1][1:]]
    gaps = [_distance(joint_path(clip, each), *shin) for each in far[1][1:]]
    crosses = np.minimum(*gaps) < _CROSSING * made.leg / 2
    return _Swap(slots, others, True, _spells((knee + ankle) / 2, crosses, clip.loop))


def _depth(clip: Clip, joint: str) -> Floats:
    assert clip.depths is not None
    return clip.depths[:, JOINTS.index(joint)]


def _distance(point: Points, start: Points, end: Points) -> Floats:
    """To the segment."""
    with np.errstate(all="ignore"):
        share = np.clip(((point - start) / (end - start)).real, 0, 1)
    return np.asarray(np.abs(point - start - share * (end - start)))


def _spells(past: Floats, crosses: Flags, loop: bool) -> Flags:
    """When the order is reversed: each spell of `past` being positive in which the parts overlap a while."""
    decided = np.maximum.accumulate(np.where(np.abs(past) > _CLEAR, np.arange(len(past)), 0))
    state = past[decided] > _CLEAR
    edges = np.flatnonzero(np.diff(state, prepend=False, append=False)).reshape(-1, 2)
    for start, end in edges:
        state[start:end] = crosses[start:end].sum() >= _BRIEFEST
    if loop:
        state[-1] = state[0]
    return np.asarray(state)


def _keys(swaps: list[_Swap], times: Floats, names: list[str]) -> list[Json]:
    states = np.array([each.when for each in swaps]).T
    keys: list[Json] = []
    for frame in np.flatnonzero(np.diff(states, axis=0, prepend=False).any(axis=1)):
        order = list(range(len(names)))
        for swap in (each for each in swaps if each.when[frame]):
            order = [slot for slot in order if slot not in swap.slots]
            places = [order.index(each) for each in swap.others]
            at = max(places) + 1 if swap.is_forward else min(places)
            order[at:at] = sorted(swap.slots)
        moved = sorted({slot for each in swaps if each.when[frame] for slot in each.slots})
        offsets = [{"slot": names[slot], "offset": order.index(slot) - slot} for slot in moved]
        # Half a frame early, so that it has fired by its frame whatever the rounding.
        time = round(max(0.0, float(times[frame]) - 0.5 / FPS), 4)
        keys.append({"t": time} | ({"offsets": offsets} if offsets else {}))
    return keys
