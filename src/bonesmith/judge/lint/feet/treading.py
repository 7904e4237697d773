"""M05 and M06: a planted foot that skates, sinks, or travels the wrong way."""

from collections.abc import Callable, Iterator

import numpy as np

from bonesmith.base.findings import Code
from bonesmith.judge.lint.causes import Cause, blame
from bonesmith.judge.lint.clip import Clip
from bonesmith.judge.lint.codes import M05_FOOT_SLIDES, M06_WALKS_BACKWARD
from bonesmith.judge.lint.feet.gait import Gait, Stance, gait_of
from bonesmith.judge.lint.feet.soles import Sole, sole_of
from bonesmith.judge.lint.frames import Frames
from bonesmith.judge.lint.sighting import Sighting, Skip, points_of, units
from bonesmith.judge.lint.timing.pops import travel
from bonesmith.judge.lint.words import words_in

# As shares of the figure's height.
SKATES, SINKS = 0.03, 0.03
_STRIDES = 0.04  # a contact that covers less is no stride
# And of its stride: on a moving ground the eye forgives this much.
_FORGIVEN = 0.25
_BACKWARD_WORDS = frozenset("back backward backwards backpedal reverse retreat moonwalk".split())


def look_for_slides(clip: Clip) -> Iterator[Sighting]:
    gait = gait_of(clip)
    wrong_way = [each.sole for each in _backward(clip, gait)] if clip.loop else []
    for sole in gait.soles:
        if sighting := _sinking(clip, gait, sole):
            yield sighting
        elif all(sole is not each for each in wrong_way):
            yield from _skating(clip, gait, sole)


def look_for_backward(clip: Clip) -> Iterator[Sighting]:
    if not clip.loop:
        raise Skip("it plays once")
    if words_in(clip.animation or "") & _BACKWARD_WORDS:
        raise Skip("its name says that it goes backward")
    gait = gait_of(clip)
    if not gait.is_stepping:
        raise Skip("its feet do not step")
    if wrong := _backward(clip, gait):
        stance = max(wrong, key=lambda each: abs(each.pace) * len(each.steps))
        way = "right" if stance.pace > 0 else "left"
        faces = "its toes point" if gait.facing() else "a figure is taken to face when its feet do not show it"
        stride = abs(stance.pace) * len(stance.steps)
        what = f"travels {units(stride, clip.size)} {way} while it is planted, which is the way that {faces}"
        fix = "move each foot backward while it is down and forward while it is lifted: reverse its keys in time"
        cause = _blame(clip, gait, stance.sole, stance.middle, lambda sole: abs(np.nansum(sole.steps[stance.steps])))
        feet = list({id(each.sole): each.sole for each in (stance, *wrong)}.values())
        yield _sighting(clip, M06_WALKS_BACKWARD, feet, stance.middle, what, cause, fix, stride)


def _backward(clip: Clip, gait: Gait) -> list[Stance]:
    """The longest contact of each foot that goes the way the figure faces, against the body."""
    if not gait.is_stepping or words_in(clip.animation or "") & _BACKWARD_WORDS:
        return []
    facing = gait.facing() or 1
    body = travel(clip, clip.keyed) / (len(clip.keyed) - 1)
    found = []
    for sole in gait.soles:
        strides = [(each.pace - body) * len(each.steps) * facing for each in gait.stances if each.sole is sole]
        if sum(strides) > _STRIDES * gait.height:
            found.append([each for each in gait.stances if each.sole is sole][int(np.argmax(strides))])
    return found


def _skating(clip: Clip, gait: Gait, sole: Sole) -> Iterator[Sighting]:
    others = [each for each in gait.stances if each.sole is not sole]
    if not clip.loop and not (others and _stands(gait, others)):
        return  # A jump, a fall or a stop may slide as it likes.
    ground = gait.ground if clip.loop else 0.0

    def slide(sole: Sole, stance: Stance) -> float:
        # A foot is still arriving and already leaving at the ends of its contact.
        trim = len(stance.steps) // 8 if len(stance.steps) < len(sole.steps) else 0
        slips = np.nan_to_num(sole.slip(ground)[stance.steps[trim : len(stance.steps) - trim]])
        return float(np.ptp(np.cumsum([0, *slips])))

    def excess(stance: Stance) -> float:
        return slide(sole, stance) / max(SKATES * gait.height, _FORGIVEN * abs(ground) * len(stance.steps))

    stance = max((each for each in gait.stances if each.sole is sole), key=excess, default=None)
    if stance is not None and excess(stance) > 1:
        step = int(stance.steps[np.abs(np.nan_to_num(sole.slip(ground)))[stance.steps].argmax()])
        speed = f", which runs at {abs(ground) * clip.fps:.3g} units a second" if ground else ""
        what = f"skates {units(slide(sole, stance), clip.size)} over the ground{speed}"
        fix = "hold it still while it is down; an IK target under the root does that"
        if ground:
            fix = "move it at that one speed while it is down, with linear keys"
        cause = _blame(clip, gait, sole, step, lambda other: slide(other, stance))
        yield _sighting(clip, M05_FOOT_SLIDES, [sole], step, what, cause, fix, slide(sole, stance))


def _stands(gait: Gait, stances: list[Stance]) -> bool:
    """Whether one of these is a foot that keeps its place throughout."""
    return any(
        len(each.steps) == len(each.sole.steps) and np.nansum(np.abs(each.sole.slip(0))) < SKATES * gait.height / 3
        for each in stances
    )


def _sinking(clip: Clip, gait: Gait, sole: Sole) -> Sighting | None:
    """Below the floor of the setup pose, and below where the feet stand in this animation too."""
    others = [gait.level(each) - each.foot.floor for each in gait.soles if each is not sole]
    floor = min(each.foot.floor for each in gait.soles) + min(0, max([gait.level(sole) - sole.foot.floor, *others]))
    is_standing = clip.loop or _stands(gait, [each for each in gait.stances if each.sole is not sole])

    def depth(sole: Sole) -> float:
        return max(0.0, floor - float(np.nanmin(sole.height)))

    if not is_standing or depth(sole) <= SINKS * gait.height:
        return None
    frame = int(np.nanargmin(sole.height))
    cause = _blame(clip, gait, sole, frame, lambda other: max(0.0, float(floor - other.height[frame])))
    what = f"sinks {units(depth(sole), clip.size)} below the ground at y={floor:.4g}"
    fix = "raise the foot, or pin it with an IK target so that the hips can drop without it"
    return _sighting(clip, M05_FOOT_SLIDES, [sole], frame, what, cause, fix, depth(sole))


def _blame(clip: Clip, gait: Gait, sole: Sole, frame: int, badness: Callable[[Sole], float]) -> Cause:
    def measure(frames: Frames) -> float:
        return badness(sole_of(clip.rig, frames, sole.foot, gait.height))

    return blame(clip, [sole.foot.bone, *sole.foot.bones], [], float(clip.keyed.times[frame]), measure)


def _sighting(
    clip: Clip, code: Code, soles: list[Sole], frame: int, what: str, cause: Cause, fix: str, found: float
) -> Sighting:
    model, time = clip.model, float(clip.keyed.times[frame])
    bones = [model.bones[each.foot.bone].name for each in soles]
    slots = [model.slots[slot].name for each in soles for slot in each.foot.slots]
    also = "".join(f'; so does the one on bone "{each}"' for each in bones[1:])
    return Sighting(
        code=code,
        animation=clip.animation,
        time=time,
        frame=frame,
        slots=tuple(dict.fromkeys(slots)),
        bone=cause.bone,
        bones=tuple(bones),
        message=f'{clip.when(time)}: the foot on bone "{bones[0]}" (slot "{slots[0]}") {what}{also}; it is led by {cause.label}',
        at=cause.at,
        fix=fix,
        found=round(found, 2),
        marks=points_of(soles[0].lowest[frame]),
    )
