"""Makes a clip of what a detector saw: one layout, one person, pixels and seconds."""

import math
from typing import Any

import numpy as np

from bonesmith.base import limits
from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.formats.poses import bounds
from bonesmith.formats.poses.clip import JOINTS, MIDPOINTS, Clip
from bonesmith.formats.poses.codes import (
    POSES_ASPECT_ASSUMED,
    POSES_EMPTY,
    POSES_NOT_CLEAN,
    POSES_RATE_ASSUMED,
)
from bonesmith.formats.poses.layouts import as_joints, choose_layout
from bonesmith.formats.poses.sequence import SEQUENCE_SPEC
from bonesmith.formats.poses.sightings import Frame, Sighting, malformed, number_at
from bonesmith.formats.poses.tracking import follow
from bonesmith.geometry.arrays import Floats

ASSUMED_FPS = 30.0
# Coordinates that stay below this are shares of the picture, or metres; they are given this many pixels.
_LARGEST_SHARE, _UNIT_PIXELS = 4.0, 1000.0
_HIPS_AT_ORIGIN = 0.05  # Metres. MediaPipe's world landmarks are measured from between the hips.
_LARGEST_SCORE = 10.0  # AlphaPose's reach 6.
_UNEVEN = 0.05  # Of a frame: more than times that were rounded to milliseconds differ by.
_SCORE, _DEPTH = 2, 3


def rate_assumed(at: Place) -> Finding:
    message = f"no frame rate is stated, so {ASSUMED_FPS:g} frames a second was assumed"
    return POSES_RATE_ASSUMED.warn(message, at, fix="give the rate of the capture with --fps")


def clip_from(
    frames: list[Frame],
    head: dict[str, Any],
    at: Place,
    *,
    layout: str | None,
    fps: float | None,
    person: int | str | None,
) -> tuple[Clip, list[Finding]]:
    """`head` is the file's outermost object, where its size and rate may be."""
    if not any(frame.people for frame in frames):
        raise _nobody(at)
    times, slots, findings = _timing(frames, head, fps, at)
    seen = sorted(
        ((slot, each) for slot, frame in zip(slots, frames, strict=True) for each in frame.people),
        key=lambda pair: pair[0],
    )
    joints, kind, unsure = _joints([each for _, each in seen], layout, at)
    kept = np.flatnonzero(np.isfinite(joints[..., 0]).any(axis=1))
    if not len(kept):
        raise _nobody(at)
    joints, places = joints[kept], np.array([slot for slot, _ in seen])[kept]
    limits.CROWD.check(np.bincount(places).max(), at, "keep only the people whom you need")
    size, is_sequence = _size(head, at), head.get("spec") == SEQUENCE_SPEC
    if not is_sequence:
        findings += _to_pixels(joints, size, at)
        _add_neck(joints)
    track, chosen = follow(joints, times[places], [seen[index][1].id for index in kept], person, at)
    rows = np.full((len(times), len(JOINTS), 4), np.nan)
    rows[places[track]] = joints[track]
    clip = Clip(
        times=times,
        points=rows[..., :2].copy(),
        scores=np.maximum(np.nan_to_num(rows[..., _SCORE]), 0),
        depths=rows[..., _DEPTH].copy() if np.nan_to_num(rows[..., _DEPTH]).any() else None,
        size=size,
        source=head["source"] if isinstance(head.get("source"), str) else kind,
        in_place=head.get("travel") == "in-place",
        loop=head.get("loop") is True,
        cleaned=head["cleaned"] if is_sequence and isinstance(head.get("cleaned"), dict) else None,
    )
    if clip.cleaned is not None and not _is_whole(clip):
        clip.cleaned = None
        message = "this is marked as cleaned, but has gaps or uneven times"
        findings.append(POSES_NOT_CLEAN.note(message, at, fix="run `bonesmith pose clean` on it"))
    return clip, unsure + findings + chosen


def _is_whole(clip: Clip) -> bool:
    seen, steps = np.isfinite(clip.points[..., 0]), np.diff(clip.times)
    return bool((seen == seen[0]).all()) and np.allclose(steps, steps[:1], rtol=_UNEVEN)


def _timing(
    frames: list[Frame], head: dict[str, Any], fps: float | None, at: Place
) -> tuple[Floats, list[int], list[Finding]]:
    """The clip's times, and where among them each frame belongs. A skipped number is an empty frame."""
    slots = list(range(len(frames)))
    if fps is None and any(frame.time is not None for frame in frames):
        return _stated_times(frames), slots, []
    numbers = [frame.number for frame in frames if frame.number is not None]
    if len(numbers) == len(frames):
        first = min(numbers)
        stride = math.gcd(*(number - first for number in numbers)) or 1
        slots = [(number - first) // stride for number in numbers]
    else:
        stride = 1
    fix = f"number the frames one after another, or {bounds.SHORTEN}"
    limits.CLIP_FRAMES.check(max(slots) + 1, at, fix)
    rate = fps or _stated_rate(head, at)
    times = np.arange(max(slots) + 1, dtype=np.float64) * stride / (rate or ASSUMED_FPS)
    limits.DURATION.check(times[-1], at, fix)
    return times, slots, [] if rate or len(times) == 1 else [rate_assumed(at)]


def _stated_times(frames: list[Frame]) -> Floats:
    times: list[float] = []
    for frame in frames:
        if frame.time is None or math.isnan(frame.time):
            raise malformed("this frame has no time", frame.at, 'add "t" in seconds, or give --fps')
        if times and frame.time <= times[-1]:
            message = f"this frame is at {frame.time:g} s, which is not after {times[-1]:g} s"
            raise malformed(message, frame.at, "make the times rise, or space the frames evenly with --fps")
        times.append(frame.time)
        limits.DURATION.check(frame.time - times[0], frame.at, "write times in seconds, or give --fps")
    return np.array(times)


def _stated_rate(head: dict[str, Any], at: Place) -> float | None:
    for key in ("fps", "frame_rate", "frameRate"):
        if head.get(key):
            rate = number_at(head[key], at / key)
            if not bounds.SLOWEST_FPS <= rate <= bounds.FASTEST_FPS:
                raise malformed(f"{rate:g} is not a frame rate", at / key, "correct it, or give --fps")
            return rate
    return None


def _size(head: dict[str, Any], at: Place) -> tuple[int, int] | None:
    for prefix in ("", "canvas_", "image_"):
        keys = f"{prefix}width", f"{prefix}height"
        width, height = (number_at(head.get(key), at / key) for key in keys)
        if width >= 1 and height >= 1:
            return round(width), round(height)
    return None


def _joints(people: list[Sighting], layout: str | None, at: Place) -> tuple[Floats, str, list[Finding]]:
    """[sighting, joint, (x, y, score, depth)], all NaN where missing, and the layout's name."""
    first = people[0]
    for each in people:
        if (each.points.shape, each.is_named) != (first.points.shape, first.is_named):
            message = "this person has {} points of {} numbers, and the first has {} of {}"
            fix = "write everybody's points in the same way, with null for one that is not seen"
            raise malformed(message.format(*each.points.shape, *first.points.shape), each.at, fix)
    points = np.array([each.points for each in people])
    if first.is_named:
        points[np.isnan(points[..., :2]).any(axis=2)] = np.nan
        return points, "named joints", []
    points = _in_columns(points)
    for row, each in zip(points, people, strict=True):
        if each.scores is not None:
            row[:, _SCORE] = each.scores
    points[~(points[..., _SCORE] > 0) | np.isnan(points[..., :2]).any(axis=2)] = np.nan
    # With no score to say so, a point that was not found is written at the origin.
    points[(points[..., :2] == 0).all(axis=2)] = np.nan
    layout, findings = choose_layout(points, layout, at)
    joints = as_joints(points, layout)
    for row, each in zip(joints, people, strict=True):
        for name, hand in each.hands.items():
            if hand[_SCORE] > 0 and np.isfinite(hand).all():
                row[JOINTS.index(name), :3] = hand
    return joints, layout, findings


def _in_columns(points: Floats) -> Floats:
    """Of four numbers, the third is a depth. Of three, it is one if it could not be a score."""
    rows = np.full((*points.shape[:2], 4), np.nan)
    rows[..., :2], rows[..., _SCORE] = points[..., :2], 1
    if points.shape[2] > 3:
        rows[..., _DEPTH], rows[..., _SCORE] = points[..., 2], points[..., 3]
    elif points.shape[2] == 3:
        third = points[..., 2][(points[..., :2] > 0).any(axis=2)]
        # Depths are measured from the hips, so a good share of them are negative.
        is_depth = 10 * ((third < 0) | (third > _LARGEST_SCORE)).sum() > len(third)
        is_percent = is_depth and ((third >= 0) & (third <= 100)).all()
        if is_percent:
            rows[..., _SCORE] = points[..., 2] / 100
        else:
            rows[..., _DEPTH if is_depth else _SCORE] = points[..., 2]
    return rows


def _to_pixels(joints: Floats, size: tuple[int, int] | None, at: Place) -> list[Finding]:
    if np.nanpercentile(np.abs(joints[..., :2]), 95) > _LARGEST_SHARE:
        return []
    hips = np.abs(joints[:, [JOINTS.index(name) for name in MIDPOINTS["mid_hip"]], :2].mean(axis=1))
    is_metres = (hips < _HIPS_AT_ORIGIN).all(axis=1).mean() > 0.5
    width, height = size if size and not is_metres else (_UNIT_PIXELS, _UNIT_PIXELS)
    joints *= (width, height, 1, width)
    if size or is_metres:
        return []
    message = "the points are shares of a picture of no stated size, so a square one was assumed"
    fix = 'state the size of the video: {"width": 1920, "height": 1080, "frames": [...]}'
    return [POSES_ASPECT_ASSUMED.warn(message, at, fix=fix)]


def _add_neck(joints: Floats) -> None:
    """Body-18's neck is midway between the shoulders."""
    shoulders = joints[:, [JOINTS.index(name) for name in MIDPOINTS["mid_shoulder"]]]
    middle = shoulders.mean(axis=1)
    middle[:, _SCORE] = shoulders[..., _SCORE].min(axis=1)
    neck = joints[:, JOINTS.index("neck")]
    lacking = np.isnan(neck[:, 0])
    neck[lacking] = middle[lacking]


def _nobody(at: Place) -> Refused:
    fix = "run the detector on footage in which a person is in plain view"
    return Refused(POSES_EMPTY.fail("nobody is seen in any frame", at, fix=fix))
