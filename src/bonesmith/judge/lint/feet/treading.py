"""M05 and M06: a planted foot that skates, sinks, or travels the wrong way."""

from collections.abc import Callable, Iterator

import numpy as np

from bonesmith.base.findings import Code
from bonesmith.formats.roles import words_in
from bonesmith.geometry.arrays import Floats
from bonesmith.judge.lint.causes import Cause, blame
from bonesmith.judge.lint.clip import Clip
from bonesmith.judge.lint.codes import M05_FOOT_SLIDES, M06_WALKS_BACKWARD
from bonesmith.judge.lint.feet.gait import Gait, Stance, gait_of
from bonesmith.judge.lint.feet.soles import Sole, sole_of
from bonesmith.judge.lint.frames import Frames
from bonesmith.judge.lint.sighting import Sighting, Skip, points_of, units

# As shares of the figure's height.
SKATES, SINKS = 0.03, 0.03
# On a moving ground the eye forgives a share of the stride, up to so much of the figure's height: more
# in a run, whose contacts are over within so many seconds. Professional cycles use most of this.
_FORGIVEN, _IN_A_WALK, _IN_A_RUN, _BRIEF = 0.3, 0.06, 0.08, 0.2
_BACKWARD_WORDS = frozenset("back backward backwards backpedal reverse retreat moonwalk".split())


def look_for_slides(clip: Clip) -> Iterator[Sighting]:
    gait = gait_of(clip)
    if gait.is_stepping and clip.is_stepped:
        # A held foot has no speed to match with the ground's. It can still stand too low.
        if sunk := [each for sole in gait.soles if (each := _sinking(clip, gait, sole))]:
            yield from sunk
            return
        raise Skip("it is stepped from pose to pose")
    is_backward = bool(_backward(clip, gait))
    for sole in gait.soles:
        if sighting := _sinking(clip, gait, sole):
            yield sighting
        elif not is_backward:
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
        facing = gait.heading()
        steps = np.flatnonzero(gait.planted(wrong[0]) & ((wrong[0].steps - gait.body) * facing > 0))

        def stride(sole: Sole) -> float:
            return abs(float(np.nansum(sole.steps[steps] - gait.body)))

        faces = "it faces" if gait.facing() else "a figure is taken to face if its feet do not show it"
        way = "right" if facing > 0 else "left"
        what = (
            f"travels {units(stride(wrong[0]), clip.size)} {way} while it is planted, "
            f"which is the way {faces}"
        )
        fix = "move a foot backward while it is down and forward while it is lifted: reverse its keys in time"
        frame = int(steps[len(steps) // 2])
        cause = _blame(clip, gait, wrong[0], frame, stride)
        yield _sighting(clip, M06_WALKS_BACKWARD, wrong, frame, what, cause, fix, stride(wrong[0]))


def _backward(clip: Clip, gait: Gait) -> list[Sole]:
    """The feet that push the way that the figure faces, the clearest first."""
    if not gait.is_stepping or words_in(clip.animation or "") & _BACKWARD_WORDS:
        return []
    facing = gait.heading()
    pushes = [gait.push(each) * facing for each in gait.soles]
    # If the feet go wrong together, neither need do so clearly.
    least = 0.0 if sum(pushes) > 1 else 1.5
    ranked = sorted(zip(pushes, gait.soles, strict=True), key=lambda pair: -pair[0])
    return [
        sole
        for push, sole in ranked
        if push > least and (gait.planted(sole) & ((sole.steps - gait.body) * facing > 0)).any()
    ]


def _skating(clip: Clip, gait: Gait, sole: Sole) -> Iterator[Sighting]:
    others = [each for each in gait.stances if each.sole is not sole]
    if not clip.loop and not _stands(gait, others):
        return  # A jump, a fall or a stop may slide as it likes.
    ground, bears = gait.ground, np.ones(len(sole.steps), bool)
    if gait.is_stepping:
        # A foot may brush the ground as it swings, so long as another one carries the weight.
        for other in others:
            slips = [np.abs(each.slip(ground)[other.steps]) for each in (other.sole, sole)]
            bears[other.steps] &= ~(slips[0] < slips[1])

    def slips_in(sole: Sole, stance: Stance) -> Floats:
        # A stepping foot is still arriving and already leaving at the ends of its contact.
        steps = stance.steps[1:-1] if len(stance.steps) < len(sole.steps) else stance.steps
        return np.nan_to_num(sole.slip(ground) * bears)[steps]

    def slide(sole: Sole, stance: Stance) -> float:
        return float(np.ptp(np.cumsum([0, *slips_in(sole, stance)])))

    def excess(stance: Stance) -> float:
        most = _IN_A_RUN if len(stance.steps) < _BRIEF * clip.fps else _IN_A_WALK
        forgiven = min(_FORGIVEN * abs(ground) * len(stance.steps), most * gait.height)
        return slide(sole, stance) / max(SKATES * gait.height, forgiven)

    stance = max((each for each in gait.stances if each.sole is sole), key=excess, default=None)
    if stance is not None and excess(stance) > 1:
        step = int(stance.steps[np.abs(np.nan_to_num(sole.slip(ground) * bears))[stance.steps].argmax()])
        speed = f", which runs at {abs(ground) * clip.fps:.4g} units a second" if ground else ""
        what = f"skates {units(slide(sole, stance), clip.size)} over the ground{speed}"
        fix = "hold it still while it is down; an IK target under the root does that"
        if ground:
            fix = "move it at that one speed while it is down, with linear keys"
        cause = _blame(clip, gait, sole, step, lambda other: slide(other, stance))
        yield _sighting(clip, M05_FOOT_SLIDES, [sole], step, what, cause, fix, slide(sole, stance))


def _stands(gait: Gait, stances: list[Stance]) -> bool:
    """Whether one of these is a foot that keeps its place throughout."""
    return any(
        len(each.steps) == len(each.sole.steps)
        and np.nansum(np.abs(each.sole.slip(0))) < SKATES * gait.height / 3
        for each in stances
    )


def _sinking(clip: Clip, gait: Gait, sole: Sole) -> Sighting | None:
    """Below the level at which it stands, or at which the other feet show that it should."""
    # In perspective the nearer foot stands lower, by as much as it does in the setup pose.
    others = [
        gait.level(each) + min(0, sole.foot.floor - each.foot.floor)
        for each in gait.soles
        if each is not sole
    ]
    floor = max(gait.level(sole), min(others, default=-np.inf))
    if not gait.is_stepping:
        floor = max(floor, min(sole.foot.floor, float(np.nanmax(sole.height))))
    is_standing = clip.loop or _stands(gait, [each for each in gait.stances if each.sole is not sole])

    def depth(sole: Sole) -> float:
        return max(0.0, floor - float(np.nanmin(sole.height)))

    # A foot that is held up says nothing about where the ground is.
    floor = min(floor, max(gait.level(sole), *(each.foot.floor for each in gait.soles)))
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
        message=(
            f'{clip.when(time)}: the foot on bone "{bones[0]}" (slot "{slots[0]}") '
            f"{what}{also}; it is led by {cause.label}"
        ),
        at=cause.at,
        fix=fix,
        found=round(found, 2),
        marks=points_of(soles[0].lowest[frame]),
    )
