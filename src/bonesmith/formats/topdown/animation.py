"""An animation of a top-down rig: checked against the rig, and sampled."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from numbers import Real

from msgspec import Struct

from bonesmith.base.codes import FIELD_MISSING
from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.base.jsonfile import JsonFile
from bonesmith.base.names import listed, suggest
from bonesmith.base.tags import refuse_newer
from bonesmith.base.usage import misuse
from bonesmith.formats.topdown import codes, shapes
from bonesmith.formats.topdown.reading import Reading
from bonesmith.formats.topdown.rig import Pair, TopDownRig
from bonesmith.formats.topdown.rig_faults import unknown_bone
from bonesmith.formats.topdown.variants import normalise_animation

_Owners = frozenset[tuple[str, str | None]]
"""Each bone of a rig, with its track."""


class Curve(Struct, frozen=True):
    """The keys of one channel. Times rise; each value is (degrees,) for `rot`, and otherwise (x, y)."""

    bone: str
    channel: str
    times: tuple[float, ...]
    values: tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class Animation:
    """Keyframes for a top-down rig. `duration` is seconds; `track` is None if the rig has no tracks."""

    name: str
    track: str | None
    duration: float
    loop: bool
    _curves: tuple[Curve, ...] = field(repr=False, hash=False)
    _owners: _Owners = field(repr=False, hash=False)


def curves_of(animation: Animation) -> tuple[Curve, ...]:
    return animation._curves


def animation_from(file: JsonFile, rig: TopDownRig, default_name: str | None) -> Animation:
    """Raises `Refused` with every fault."""
    refuse_newer(file, "topdown-animation/1")
    reading = Reading(file, shapes.AnimationFile, normalise_animation)
    name, owners = reading.value.id or default_name or "", _owners(rig)
    findings = [*_track_faults(reading, rig, owners), *_time_faults(reading)]
    if not name:
        fix = 'add "id": the name to play it by'
        findings.append(FIELD_MISSING.fail('"id" is missing', reading.root / "id", fix=fix))
    stated = reading.settle(findings)
    keys: dict[tuple[str, str], dict[float, tuple[float, ...]]] = {}
    for keyframe in stated.keyframes:
        for bone, channel, value in _keyed(keyframe):
            keys.setdefault((bone, channel), {})[keyframe.t] = value
    curves = tuple(Curve(*target, tuple(keyed), tuple(keyed.values())) for target, keyed in keys.items())
    end = max((keyframe.t for keyframe in stated.keyframes), default=0.0)
    duration = end if stated.duration is None else stated.duration
    return Animation(name, stated.track, duration, stated.loop, curves, frozenset(owners.items()))


def check_fits(animation: Animation, rig: TopDownRig) -> None:
    """Raises `Refused` if it was built against a rig whose bones or tracks differ."""
    differing = sorted({bone for bone, _ in animation._owners ^ frozenset(_owners(rig).items())})
    if not differing and animation.track not in (None, *dict(rig.tracks)):
        differing = [str(animation.track)]
    if differing:
        message = f'animation "{animation.name}" was built for a rig that differs at {listed(differing)}'
        fix = "build or load the animation against this rig"
        raise Refused(codes.TOPDOWN_OTHER_RIG.fail(message, Place(), found=animation.name, fix=fix))


def sample_animation(animation: Animation, t: float) -> dict[str, dict[str, float | Pair]]:
    """Each keyed bone's keyed channels at `t` seconds: `rot` in radians, and `pos` and `scl` as (x, y).

    A looping animation wraps once `t` is beyond its duration. Outside its keys, a channel holds the nearest.
    """
    if not isinstance(animation, Animation):
        fix = "give what build_animation or load_animation returns"
        raise misuse(f"a {type(animation).__name__} is not an animation", fix)
    if not isinstance(t, Real) or not abs(t) < math.inf:
        raise misuse(f"the time is {t!r}", "give a finite number of seconds")
    time = float(t)
    if animation.loop and time > animation.duration > 0:
        time %= animation.duration
    frame: dict[str, dict[str, float | Pair]] = {}
    for curve in animation._curves:
        value = _value_at(curve, time)
        sampled = math.radians(value[0]) if curve.channel == "rot" else (value[0], value[1])
        frame.setdefault(curve.bone, {})[curve.channel] = sampled
    return frame


def _value_at(curve: Curve, time: float) -> tuple[float, ...]:
    after = bisect_right(curve.times, time)
    if after in (0, len(curve.times)):
        return curve.values[max(after - 1, 0)]
    along = (time - curve.times[after - 1]) / (curve.times[after] - curve.times[after - 1])
    ends = zip(curve.values[after - 1], curve.values[after], strict=True)
    return tuple(start + (end - start) * along for start, end in ends)


def _owners(rig: TopDownRig) -> dict[str, str | None]:
    owners: dict[str, str | None] = dict.fromkeys(bone.name for bone in rig.bones)
    return owners | {bone: track for track, bones in rig.tracks for bone in bones}


def _keyed(keyframe: shapes.Keyframe) -> Iterator[tuple[str, str, tuple[float, ...]]]:
    for bone, channels in keyframe.bones.items():
        rot = None if channels.rot is None else (channels.rot,)
        for channel, value in (("rot", rot), ("pos", channels.pos), ("scl", channels.scl)):
            if value is not None:
                yield bone, channel, value


def _track_faults(
    reading: Reading[shapes.AnimationFile], rig: TopDownRig, owners: dict[str, str | None]
) -> Iterator[Finding]:
    """A bone is reported where it is first keyed."""
    track, tracks, at = reading.value.track, dict(rig.tracks), reading.root / "track"
    if track is None and tracks:
        yield FIELD_MISSING.fail('"track" is missing', at, fix=f'add "track": one of {listed(tracks)}')
    elif track is not None and track not in tracks:
        message = f'the rig has no track "{track}"'
        yield codes.TOPDOWN_TRACK_UNKNOWN.fail(message, at, found=track, fix=suggest(track, tracks, "track"))
    seen = set()
    for number, keyframe in enumerate(reading.value.keyframes):
        for bone in keyframe.bones:
            if bone in seen:
                continue
            seen.add(bone)
            at = reading.root / "keyframes" / number / "bones" / bone
            if bone not in owners:
                yield unknown_bone(bone, owners, at, "the animation keys")
            elif track in tracks and owners[bone] != track:
                yield _wrong_track(bone, owners[bone], str(track), at)


def _wrong_track(bone: str, owner: str | None, track: str, at: Place) -> Finding:
    if owner is None:
        home, fix = "no track", f'add it to track "{track}" in the rig, or remove its keys'
    else:
        home, fix = f'track "{owner}"', f'move its keys to an animation on track "{owner}"'
    message = f'bone "{bone}" is in {home}, but the animation is on track "{track}"'
    return codes.TOPDOWN_WRONG_TRACK.fail(message, at, found=bone, fix=fix)


def _time_faults(reading: Reading[shapes.AnimationFile]) -> Iterator[Finding]:
    duration = reading.value.duration
    latest: dict[tuple[str, str], float] = {}
    for number, keyframe in enumerate(reading.value.keyframes):
        time, at = keyframe.t, reading.root / "keyframes" / number / "t"
        if reading.is_stand_in(at):
            continue
        targets = [(bone, channel) for bone, channel, _ in _keyed(keyframe)]
        if late := next((target for target in targets if latest.get(target, -1) >= time), None):
            yield _out_of_order(*late, time, latest[late], at)
        elif duration is not None and time > duration:
            message = f"a key at {time} s is beyond the duration of {duration} s"
            fix = 'move the key, or raise "duration"'
            yield codes.TOPDOWN_KEY_TIME.fail(
                message, at, found=time, required=f"at most {duration}", fix=fix
            )
        latest.update(dict.fromkeys(targets, time))


def _out_of_order(bone: str, channel: str, time: float, before: float, at: Place) -> Finding:
    if time == before:
        message, fix = f"is keyed twice at {time} s", "remove one key, or change its time"
    else:
        message, fix = f"is keyed at {time} s after {before} s", "put the keys in order of time"
    return codes.TOPDOWN_KEY_TIME.fail(
        f'"{channel}" of bone "{bone}" {message}', at, found=time, required=f"above {before}", fix=fix
    )
