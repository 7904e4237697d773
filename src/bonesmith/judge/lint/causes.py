"""Finding the timeline behind a fault, by playing the animation without each suspect in turn."""

from collections.abc import Callable, Iterable

from msgspec import Struct
from msgspec.structs import replace

from bonesmith.base.findings import Place
from bonesmith.engine.freeze.animations import BONE_CHANNELS
from bonesmith.engine.layout import BLOCK, Blend, Step
from bonesmith.engine.model import Channel, Model
from bonesmith.engine.pose.poser import Poser
from bonesmith.formats.spine.timelines import Timeline
from bonesmith.judge.lint.clip import Clip, nearest_key
from bonesmith.judge.lint.frames import Frames
from bonesmith.judge.lint.rig import Rig

Measure = Callable[[Frames], float]
"""How bad a fault is in some frames; 0 if it is absent."""

# Taking a timeline out must cure this share of a fault for it to be called the cause.
_CURED = 0.25
# Cures this close to the best are a tie.
_TIE = 0.05
_MOST_SUSPECTS = 64
_CONSTRAINT_GROUPS = {"ik": Step.IK, "transform": Step.TRANSFORM, "path": Step.PATH, "slider": Step.SLIDER}


class Cause(Struct, frozen=True):
    """`label` names it in a message, and `bone` is the one to change."""

    label: str
    at: Place
    bone: str


def key_cause(clip: Clip, timeline: Timeline, time: float) -> Cause:
    """The timeline's key that is nearest to a time."""
    index = nearest_key(timeline, time)
    label = f"{timeline.label}, key {index} (t={round(timeline.keys[index].time, 3):g})"
    return Cause(label, timeline.place / index, bone_of(clip.model, timeline))


def bone_cause(rig: Rig, bone: int) -> Cause:
    name = rig.model.bones[bone].name
    return Cause(f'bone "{name}"', rig.bone_place(bone), name)


def spring_cause(rig: Rig, constraint: int) -> Cause:
    spring = rig.model.constraints[constraint]
    bone = rig.model.bones[spring.source].name
    return Cause(f'physics "{spring.name}" on bone "{bone}"', rig.root / "constraints" / constraint, bone)


def bone_of(model: Model, timeline: Timeline) -> str:
    """The bone that a timeline keys, that its slot is on, or the last that its constraint moves."""
    if timeline.group == "bones":
        return timeline.target
    if timeline.group in ("slots", "attachments"):
        return model.bones[next(each.bone for each in model.slots if each.name == timeline.target)].name
    constraint = _constraint_of(model, timeline)
    return model.bones[(model.moved_by(constraint) or [0])[-1] if constraint >= 0 else 0].name


def _constraint_of(model: Model, timeline: Timeline) -> int:
    wanted = _CONSTRAINT_GROUPS.get(timeline.group), timeline.target
    return next((at for at, each in enumerate(model.constraints) if (each.kind, each.name) == wanted), -1)


def drivers(model: Model, bones: Iterable[int]) -> tuple[list[int], list[int]]:
    """Every bone and constraint that can move these bones, themselves included, nearest first."""
    movers: dict[int, list[int]] = {}
    for constraint in range(len(model.constraints)):
        for bone in model.moved_by(constraint):
            movers.setdefault(bone, []).append(constraint)
    queue = list(dict.fromkeys(bones))
    seen, constraints = {-1, *queue}, dict[int, None]()
    for bone in queue:
        sources = []
        for constraint in movers.get(bone, ()):
            constraints[constraint] = None
            each = model.constraints[constraint]
            sources += _path_bones(model, each.source) if each.kind == Step.PATH else [each.source]
        for source in (*sources, model.bones[bone].parent):
            if source not in seen:
                seen.add(source)
                queue.append(source)
    # A slider plays an animation of its own, which can key anything.
    sliders = [at for at, each in enumerate(model.constraints) if each.kind == Step.SLIDER]
    dials = [model.constraints[at].source for at in sliders]
    return [*queue, *(dial for dial in dict.fromkeys(dials) if dial not in seen)], [*constraints, *sliders]


def _path_bones(model: Model, slot: int) -> list[int]:
    paths = [at for at, each in enumerate(model.attachments) if each.slot == slot]
    return [model.slots[slot].bone, *(bone for path in paths for bone in model.bones_of(slot, path))]


def suspects(clip: Clip, bones: Iterable[int], slots: Iterable[int] = ()) -> list[Timeline]:
    """The timelines that can move these bones or deform these slots, nearest first."""
    model = clip.model
    moving, constraints = drivers(model, bones)
    ranks = {("bones", model.bones[bone].name): 2.0 * rank for rank, bone in enumerate(moving)}
    ranks |= {("attachments", model.slots[slot].name): -1.0 for slot in slots}
    for at in constraints:
        ranks[Step(model.constraints[at].kind).name.lower(), model.constraints[at].name] = 1.0
    found = [
        each for each in clip.timelines if (each.group, each.target) in ranks and each.name != "sequence"
    ]
    found = [each for each in found if each.group != "physics"]
    return sorted(found, key=lambda each: ranks[each.group, each.target])[:_MOST_SUSPECTS]


def culprit(clip: Clip, among: Iterable[Timeline], measure: Measure) -> Timeline | None:
    """The timeline without which `measure` of `Clip.keyed` falls most; the first, if several tie."""
    whole = measure(clip.keyed)
    cures = [(whole - measure(without(clip, [each])), each) for each in among]
    best = max((cure for cure, _ in cures if cure >= _CURED * whole), default=None)
    return None if best is None else next(each for cure, each in cures if cure >= best - _TIE * whole)


def blame(clip: Clip, bones: list[int], slots: list[int], time: float, measure: Measure) -> Cause:
    """The key behind a fault that shows on these bones or slots, or failing that the first bone."""
    if not measure(clip.keyed):
        springs = [
            at for at in drivers(clip.model, bones)[1] if clip.model.constraints[at].kind == Step.PHYSICS
        ]
        if springs:
            return spring_cause(clip.rig, springs[0])
    elif timeline := culprit(clip, suspects(clip, bones, slots), measure):
        return key_cause(clip, timeline, time)
    return bone_cause(clip.rig, bones[0])


def without(clip: Clip, timelines: Iterable[Timeline]) -> Frames:
    """`Clip.keyed`, as it would be if these timelines were deleted."""
    model = clip.rig.keyed.model
    index = clip.rig.keyed.animation_index(clip.animation)
    animation = model.animations[index]
    first, stop = animation.first_channel, animation.first_channel + animation.channel_count
    tests = [_channel_test(model, each) for each in timelines]
    kept = [each for each in model.channels[first:stop] if not any(test(each) for test in tests)]
    # The other animations stay, as a slider may play one.
    animations = list(model.animations)
    animations[index] = replace(animation, first_channel=len(model.channels), channel_count=len(kept))
    trial = replace(model, channels=[*model.channels, *kept], animations=animations)
    return Frames(Poser(trial, clip.rig.skin), clip.keyed_take)


def _channel_test(model: Model, timeline: Timeline) -> Callable[[Channel], bool]:
    """Tells the channels that were frozen from a timeline."""
    if timeline.group == "bones":
        bone = next(at for at, each in enumerate(model.bones) if each.name == timeline.target)
        fields = BONE_CHANNELS[timeline.name][1] if timeline.name in BONE_CHANNELS else [BLOCK - 1]
        targets = {bone * BLOCK + field for field in fields}
        return lambda channel: channel.blend <= Blend.SWITCH and channel.target in targets
    if timeline.group == "attachments":
        slot = next(at for at, each in enumerate(model.slots) if each.name == timeline.target)
        return lambda channel: channel.blend == Blend.DEFORM and channel.target == slot
    owner = len(model.bones) + _constraint_of(model, timeline)
    return lambda channel: channel.owner == owner
