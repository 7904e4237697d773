"""M04: a cycle whose end misses its start."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bonesmith.formats.spine.timelines import Timeline
from bonesmith.formats.viewport import Box, framing
from bonesmith.geometry.arrays import Floats, lengths
from bonesmith.judge.lint.causes import Cause, bone_cause, culprit, key_cause, suspects
from bonesmith.judge.lint.clip import Clip
from bonesmith.judge.lint.codes import M04_LOOP_POPS
from bonesmith.judge.lint.cycles import is_open
from bonesmith.judge.lint.frames import Frames
from bonesmith.judge.lint.sighting import Sighting, Skip, points_of, slots_named, units

POP = 0.008
"""Of the figure's size: art that jumps further than this is seen to."""
# Animators often stop a frame short of the first pose, at 30 frames a second.
_SHORT_BY = 1 / 30
# Fast art hides a jump of this share of its own step.
_BLURRED = 0.5
# A figure that has moved this share of its size along x is travelling, and the game carries it on.
_TRAVELS = 0.25
_BLINKS = 0.3  # of alpha
# Parts that swap places, as the links of a track do, change fewer of the picture's pixels than this.
_PICTURE, _CHANGED_SHARE, _CHANGED_LEVEL = 192, 0.002, 48


class Pop(NamedTuple):
    """A slot's art jumps by `distance`, between the two points of `ends`."""

    distance: float
    slot: int
    attachment: int
    ends: Floats


def look(clip: Clip) -> Iterator[Sighting]:
    if not clip.loop:
        raise Skip("it plays once")
    if len(clip.keyed) < 2:
        raise Skip("it is one pose")
    if found := pops(clip, clip.keyed):
        if _shows(clip):
            yield _jump(clip, found)
    else:
        yield from _blink(clip)


def pops(clip: Clip, frames: Frames) -> list[Pop]:
    """Worst first."""
    offset, found = (travel(clip, frames), 0), []
    for slot, attachment in _at_both_ends(frames):
        points = frames.points(slot, attachment)
        if not points.size:
            continue
        gaps = points[0] - points[-1] + offset
        # The part of the gap that the motion at either end would close in a frame is no jump.
        misses = lengths(gaps)
        if len(frames) > 2 and (frames.attachments[[1, -2], slot] == attachment).all():
            steps = points[-1] - points[-2], points[1] - points[0]
            misses = min((_beyond(gaps, step, _SHORT_BY * clip.fps) for step in steps), key=np.max)
        if misses.max() > POP * clip.size:
            vertex = int(misses.argmax())
            found.append(
                Pop(
                    float(lengths(gaps[vertex])),
                    slot,
                    attachment,
                    points[-1, vertex] + [gaps[vertex], (0, 0)],
                )
            )
    return sorted(found, key=lambda each: -each.distance)


def _at_both_ends(frames: Frames) -> list[tuple[int, int]]:
    """Each slot that shows one attachment in the first frame and the last, with that attachment."""
    shown = frames.visible[0] & frames.visible[-1] & (frames.attachments[0] == frames.attachments[-1])
    return [(slot, int(frames.attachments[0, slot])) for slot in np.flatnonzero(shown).tolist()]


def _beyond(gaps: Floats, step: Floats, most: float) -> Floats:
    """What is left of each gap after the best number of steps, up to `most`."""
    count = np.nan_to_num((gaps * step).sum() / (step * step).sum()).clip(0, most)
    return np.asarray(lengths(gaps - count * step) - _BLURRED * min(count, 1) * lengths(step))


def travel(clip: Clip, frames: Frames) -> float:
    """How far along x the whole figure has gone by the last frame; 0 if it stays on the spot."""
    ends = [frames.points(*each)[[0, -1], :, 0] for each in _at_both_ends(frames)]
    moves = np.concatenate([np.empty(0), *(each[1] - each[0] for each in ends)])
    middle = float(np.median(moves)) if len(moves) else 0.0
    return middle if abs(middle) > _TRAVELS * clip.size else 0.0


def _shows(clip: Clip) -> bool:
    frames = clip.keyed
    if travel(clip, frames):
        return True
    points = np.vstack(
        [
            frames.points(slot, each)[rows[0]]
            for slot, each, rows in frames.shown(frames.visible)
            if not rows[0]
        ]
    )
    points = points[np.isfinite(points).all(axis=1)]
    view = framing(Box(*points.min(axis=0).tolist(), *points.max(axis=0).tolist()), _PICTURE)
    pictures = (
        clip.rig.painter.for_variant(frames.model)
        .draw(frames.poses, view, rows=[0, len(frames) - 1], supersample=2)
        .astype(int)
    )
    seen = np.concatenate([pictures[..., :3] * pictures[..., 3:] // 255, pictures[..., 3:]], axis=3)
    changed = np.abs(seen[0] - seen[1]).max(axis=2) > _CHANGED_LEVEL
    return bool(changed.sum() > _CHANGED_SHARE * np.count_nonzero(pictures[0, ..., 3]))


def _jump(clip: Clip, found: list[Pop]) -> Sighting:
    worst = found[0]
    bones = [bone for each in found for bone in clip.rig.model.bones_of(each.slot, each.attachment)]
    opened = [
        each
        for each in suspects(clip, bones, [each.slot for each in found])
        if is_open(each) or not each.kind.fields
    ]
    timeline = culprit(clip, opened, lambda frames: sum(each.distance for each in pops(clip, frames)))
    timeline = timeline or next((each for each in opened if each.kind.fields), None)
    cause = key_cause(clip, timeline, clip.duration) if timeline else bone_cause(clip.rig, bones[0])
    slots = [clip.model.slots[each.slot].name for each in found]
    message = f"{slots_named(slots)}: the end misses the start by {units(worst.distance, clip.size)}"
    return _sighting(clip, slots, cause, timeline, message, worst.distance, worst.ends)


def _blink(clip: Clip) -> Iterator[Sighting]:
    """A fade that is cut off. An attachment that is swapped or a stepped key is meant to be sudden."""
    frames, names = clip.keyed, [slot.name for slot in clip.model.slots]
    gaps = np.where(
        frames.attachments[0] == frames.attachments[-1], np.abs(frames.alpha[0] - frames.alpha[-1]), 0
    )
    fades = [each for each in clip.timelines if each.group == "slots" and each.kind.channels]
    for timeline in fades:
        gap = float(gaps[names.index(timeline.target)])
        if gap > _BLINKS and all(key.curve != "stepped" for key in timeline.keys):
            message = f'slot "{timeline.target}": its opacity at the end misses the start by {gap:.0%}'
            cause = key_cause(clip, timeline, clip.duration)
            yield _sighting(clip, [timeline.target], cause, timeline, message, gap, np.empty((0, 2)))
            return


def _sighting(
    clip: Clip, slots: list[str], cause: Cause, timeline: Timeline | None, what: str, gap: float, ends: Floats
) -> Sighting:
    fix = "end each track on the value that it starts with"
    if timeline and timeline.group == "bones" and timeline.keys[0].time < 1e-6:
        first, last = (", ".join(f"{column[at]:.6g}" for column in timeline.columns()) for at in (0, -1))
        fix = f"end {timeline.label} on {first}, as it starts; it ends on {last}"
    return Sighting(
        code=M04_LOOP_POPS,
        animation=clip.animation,
        time=clip.duration,
        frame=len(clip.played) - 1,
        slots=tuple(slots),
        bone=cause.bone,
        message=f"{clip.when(clip.duration)}: {what}; the cause is {cause.label}",
        at=cause.at,
        fix=f"{fix}. If it plays once, say `loop: false` or give --no-loop",
        found=round(gap, 3),
        marks=points_of(ends),
    )
