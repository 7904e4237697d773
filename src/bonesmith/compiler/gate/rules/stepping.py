"""Stepping the setup pose and every animation, to find where the official runtimes would make NaN."""

import math
from collections.abc import Iterator

from bonesmith.base.findings import is_within
from bonesmith.compiler.gate.codes import A10_NO_NAN_AFTER_STEPPING
from bonesmith.compiler.gate.rules.causes import Cause, likely_cause
from bonesmith.compiler.gate.subject import Outcome, Remark, Skip, Subject, Waivable
from bonesmith.engine.pose.poser import Poser
from bonesmith.formats.spine.document import DEFAULT_SKIN, Document
from bonesmith.formats.spine.timelines import Timeline, float32

FPS = 60
# Bones and vertices posed in one run, about a second's work. Past it, the times are thinned.
_MOST_WORK = 50_000_000
_BONE_COST = 8
_FEWEST_TIMES = 16
# An animation longer than this, a minute, is stepped on fewer of its frames.
_MOST_FRAMES = 3600
# Finding a cause reads the whole animation, so it is done for only so many bones of each.
_MOST_BONES = 16


def stays_finite(subject: Subject) -> Iterator[Outcome]:
    bare = subject.poser
    model, skins = bare.model, _skins_that_differ(subject.document)
    moments = {name: frames_and_keys(lines, bare.duration(name)) for name, lines in subject.timelines.items()}
    poses = len(skins) * sum(len(times) for times in moments.values())
    stride = math.ceil(poses * (_BONE_COST * len(model.bones) + model.vertex_count) / _MOST_WORK)
    if stride > 1:
        yield Remark(f"stepped at one in {stride} of the frames and keys, and at each scale key of 0")
        moments = {name: _thinned(times, stride, subject.timelines[name]) for name, times in moments.items()}
    blamed, deferred = set(), None
    causes: dict[tuple[str | None, int], Cause] = {}
    for index, skin in enumerate(skins):
        subject.progress(index, len(skins))
        poser = bare if skin is None else bare.wearing(skin)
        for animation, time, bone in _faults(poser, moments):
            if (animation, bone) not in causes:
                causes[animation, bone] = likely_cause(subject, animation, time, bone)
            cause = causes[animation, bone]
            if cause.reported_by:
                deferred = cause.reported_by
            elif cause.place not in blamed:
                blamed.add(cause.place)
                yield _not_finite(subject, cause, model.bones[bone].name, skin, animation, time)
    if deferred:
        raise Skip(f"stepping breaks on a fault that {deferred} reports")


def _faults(poser: Poser, moments: dict[str, list[float]]) -> Iterator[tuple[str | None, float, int]]:
    """The animation, time and bone of each bone's first fault, less those that repeat the setup pose's."""
    at_setup = {bone for _, bone in poser.faults(None, [0.0])}
    yield from ((None, 0.0, bone) for bone in at_setup)
    for animation, times in moments.items():
        seen = set(at_setup)
        for time, bone in poser.faults(animation, times):
            if bone not in seen and len(seen) < _MOST_BONES:
                seen.add(bone)
                yield animation, time, bone


def _not_finite(
    subject: Subject, cause: Cause, bone: str, skin: str | None, animation: str | None, time: float
) -> Outcome:
    when = "in the setup pose" if animation is None else f'in animation "{animation}" at t={time:g}'
    wearing = f' with skin "{skin}"' if skin else ""
    finding = A10_NO_NAN_AFTER_STEPPING.fail(
        f'bone "{bone}" is not finite {when}{wearing}: {cause.text}',
        cause.place,
        found=cause.found,
        required="a finite pose",
        fix=cause.fix,
    )
    if cause.flat_bone is None:
        return finding
    # Runtimes draw nothing at NaN, which is what a key of 0 asks for, and recover with the scale. But a
    # spring keeps NaN for good, and a setup scale of 0 can spoil the bounds that players frame a rig by.
    spoilt = subject.subtree(bone)
    has_spring = any(spring.bone in spoilt for spring, _ in subject.springs)
    is_keyed = is_within(cause.place.pointer or "", "/animations")
    return Waivable(cause.flat_bone, finding, is_harmless=is_keyed and not has_spring)


def _skins_that_differ(document: Document) -> list[str | None]:
    """None, the default skin alone, then each skin that brings bones, constraints or vertices."""
    skins: list[str | None] = [None]
    for skin in document.skins:
        members = skin.bones or skin.ik or skin.transform or skin.path or skin.physics or skin.slider
        # The default skin's members count only when it is worn, but its attachments always show.
        if members or (skin.name != DEFAULT_SKIN and skin.attachments):
            skins.append(skin.name)
    return skins


def frames_and_keys(timelines: list[Timeline], duration: float) -> list[float]:
    """Every frame and every key, in seconds. A key's time is as runtimes hold it, so the key has landed."""
    last = math.floor(duration * FPS)
    frames = {index / FPS for index in range(0, last + 1, 1 + last // _MOST_FRAMES)}
    keys = {key.time for timeline in timelines for key in timeline.keys if key.time > 0}
    return sorted(frames | {float32(time) for time in keys})


def _thinned(times: list[float], stride: int, timelines: list[Timeline]) -> list[float]:
    kept = set(times[:: min(stride, max(1, len(times) // _FEWEST_TIMES))])
    for timeline in timelines:
        if timeline.name.startswith("scale"):
            rows = zip(timeline.keys, *timeline.columns(), strict=True)
            kept.update(float32(max(0, key.time)) for key, *values in rows if 0 in values)
    return sorted(kept | {times[-1]})
