"""Cleaning a clip, step by step."""

from math import ceil, floor, isfinite

import msgspec
import numpy as np
from msgspec import Struct

from bonesmith.author.mocap.clean import codes, cycles
from bonesmith.author.mocap.clean.body import MAIN, both, jitter, seen, trunk_length
from bonesmith.author.mocap.clean.frames import doubtful, evenly_spaced, tracked_span
from bonesmith.author.mocap.clean.gaps import filled
from bonesmith.author.mocap.clean.record import Record
from bonesmith.author.mocap.clean.smoothing import joint_noises, noise_of, pin_stillness, smoothed
from bonesmith.author.mocap.clean.spikes import false_start, spikes
from bonesmith.author.mocap.clean.swaps import unswap
from bonesmith.base.findings import Finding, Misuse, Place, Refused
from bonesmith.formats.poses.clip import JOINTS, Clip
from bonesmith.geometry.arrays import Flags, Floats, runs

_FEWEST_FRAMES = 3
_RARE = 0.2  # A joint seen in a smaller share of the frames would be mostly invention.
_LONG_GAP = 0.5  # Seconds.
_ROUNDING = 0.05  # Frames: a time typed to three places still means its frame.


class Options(Struct, frozen=True, kw_only=True):
    """`start` and `end` are seconds from the clip's first frame. `loop` keeps the best cycle, closed."""

    start: float | None = None
    end: float | None = None
    loop: bool = False


_DEFAULTS = Options()


def cleaned(clip: Clip, options: Options = _DEFAULTS, at: Place = Place()) -> tuple[Clip, list[Finding]]:  # noqa: B008
    """The clip, evenly spaced from 0, with each joint finite throughout or missing throughout.

    Scores are 0 where a point was filled in. Findings are placed `at` the clip's file.
    """
    _require_motion(len(clip.times), at)
    tracks, scores, fps = evenly_spaced(clip, at)
    whole = len(tracks)
    first, stop = _asked_for(options, whole, fps, at)
    tracks, scores = tracks[first:stop], scores[first:stop]
    raw = tracks.copy()
    tracks[doubtful(scores, fps)] = np.nan
    start, stop = tracked_span(tracks, fps)
    _require_motion(stop - start, at)
    trunk = _trunk(tracks[start:stop], at)
    tracks /= trunk
    swaps = unswap(tracks[start:stop], scores[start:stop], fps, noise_of(tracks))
    start += false_start(tracks[start:stop])
    stop -= false_start(tracks[start:stop][::-1])
    trimmed, first = len(tracks) - (stop - start), first + start
    tracks, scores, raw = tracks[start:stop], scores[start:stop], raw[start:stop]

    findings = _drop_rare_joints(tracks, at)
    _trunk(tracks, at)
    spiked = spikes(tracks, fps, noise_of(tracks))
    tracks[spiked] = np.nan
    real, noise = seen(tracks), noise_of(tracks)
    noises = joint_noises(tracks, noise)
    tracks, pinned = filled(tracks, fps), 0
    if noise:
        tracks = smoothed(tracks, fps, noises)
        pinned = pin_stillness(tracks, fps, noises)

    loop = (clip.loop and len(tracks) == whole) or cycles.ends_meet(tracks, noise)
    kept = slice(0, len(tracks))
    if not loop:
        kept, said = _cycle(tracks, fps, first, options, at)
        findings += said
    tracks, scores, raw, real, spiked = tracks[kept], scores[kept], raw[kept], real[kept], spiked[kept]
    first, loop = first + kept.start, loop or options.loop
    if loop:
        tracks = cycles.closed(tracks, in_place=clip.in_place)
    tracks *= trunk
    guessed = seen(tracks) & ~real
    record = Record(
        frames=len(tracks),
        fps=round(fps, 3),
        start=round(first / fps, 3),
        end=round((first + len(tracks) - 1) / fps, 3),
        loop=loop,
        trunk=round(trunk, 3),
        noise=round(noise * trunk, 3),
        trimmed=trimmed,
        swaps=swaps,
        spikes=int(spiked.sum()),
        filled=int((guessed & ~spiked).sum()),
        pinned=pinned,
        jitter_before=round(jitter(raw + 0 * tracks), 3),
        jitter_after=round(jitter(tracks + 0 * raw), 3),  # Both over the points that both have.
    )
    result = msgspec.structs.replace(
        clip,
        times=np.arange(len(tracks)) / fps,
        points=tracks[..., :2],
        scores=np.where(real, scores, 0.0),
        depths=None if clip.depths is None else tracks[..., 2],
        loop=loop,
        cleaned=msgspec.to_builtins(record),
    )
    return result, findings + _long_gaps(guessed, fps, first, at)


def _require_motion(frames: int, at: Place) -> None:
    if frames < _FEWEST_FRAMES:
        what = ("no frame shows a person", "a single frame is a pose, not a motion", "two frames are too few")
        fix = "give the poses of a video, or a BVH file"
        raise Refused(codes.CLEAN_NO_MOTION.fail(what[frames], at, fix=fix, found=frames, required=3))


def _trunk(tracks: Floats, at: Place) -> float:
    if trunk := trunk_length(tracks):
        return trunk
    fix = "use footage that shows at least the shoulders and an arm, or check --layout"
    raise Refused(codes.CLEAN_NO_BODY.fail("neither the trunk nor any limb is followed", at, fix=fix))


def _asked_for(options: Options, count: int, fps: float, at: Place) -> tuple[int, int]:
    """The first frame in the range, and the one after its last."""
    length = (count - 1) / fps
    start, end = options.start or 0.0, length if options.end is None else min(options.end, length)
    if isfinite(start) and isfinite(end) and 0 <= start < end:
        first, stop = ceil(start * fps - _ROUNDING), floor(end * fps + _ROUNDING) + 1
        if stop - first >= _FEWEST_FRAMES:
            return first, stop
    message = f"from {start:g} to {end:g} s is not three frames or more of this {length:.2f} s clip"
    fix = f"give --start and --end between 0 and {length:.2f}, in that order"
    raise Misuse(codes.CLEAN_BAD_RANGE.fail(message, at, fix=fix))


def _drop_rare_joints(tracks: Floats, at: Place) -> list[Finding]:
    shares = seen(tracks).mean(axis=0)
    tracks[:, shares < _RARE] = np.nan
    findings = []
    if names := [JOINTS[joint] for joint in MAIN if 0 < shares[joint] < _RARE]:
        message = f"seen in under {_RARE:.0%} of the frames, and left out: {', '.join(names)}"
        fix = "keep the part that shows them, with --start and --end"
        findings.append(codes.CLEAN_JOINT_DROPPED.warn(message, at, fix=fix, found=names))
    if (shares[both("knee", "ankle")] < _RARE).all():
        fix = "use footage of the whole body if the legs should move"
        findings.append(codes.CLEAN_NO_LEGS.note("this is an upper body: it has no legs", at, fix=fix))
    return findings


def _long_gaps(guessed: Flags, fps: float, first: int, at: Place) -> list[Finding]:
    gaps = [
        (stop - start, first + start, JOINTS[joint])
        for joint in MAIN
        for start, stop in runs(guessed[:, joint])
        if stop - start > _LONG_GAP * fps
    ]
    if not gaps:
        return []
    names = list(dict.fromkeys(name for _, _, name in gaps))
    frames, start, name = max(gaps)
    message = (
        f"lost for over {_LONG_GAP:g} s, and guessed there: {', '.join(names)}; "
        f"the longest gap is {name}'s, from {start / fps:.2f} to {(start + frames) / fps:.2f} s"
    )
    fix = "look at that part, or leave it out with --start or --end"
    return [codes.CLEAN_LONG_GAP.warn(message, at, fix=fix, found=names)]


def _cycle(
    tracks: Floats, fps: float, first: int, options: Options, at: Place
) -> tuple[slice, list[Finding]]:
    """The frames to keep, and what there is to say about looping them."""
    everything = slice(0, len(tracks))
    cycle = cycles.best_cycle(tracks, fps)
    if cycle is None:
        message = "the clip is too short or too still to have a cycle, so the whole of it was closed"
        fix = "give a longer part, or leave out --loop"
        return everything, [codes.CLEAN_POOR_CYCLE.warn(message, at, fix=fix)] if options.loop else []
    where = f"from {(first + cycle.first) / fps:.2f} to {(first + cycle.last) / fps:.2f} s"
    good = cycle.mismatch <= cycles.GOOD
    if not options.loop:
        fix = "add --loop to keep just that, as a loop"
        note = codes.CLEAN_HAS_CYCLE.note(f"the motion {where} is a good cycle", at, fix=fix)
        return everything, [note] if good else []
    message = f"the ends of the best cycle, {where}, differed by {cycle.mismatch:.0%} of its motion"
    fix = "pick a part that repeats with --start and --end, or leave out --loop"
    poor = codes.CLEAN_POOR_CYCLE.warn(message, at, fix=fix, found=cycle.mismatch, required=cycles.GOOD)
    return slice(cycle.first, cycle.last + 1), [] if good else [poor]
