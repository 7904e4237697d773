"""Key times and curves, for any timeline of one animation."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Protocol

from msgspec import UNSET

from bonesmith.base.findings import Place
from bonesmith.compiler.codes import (
    CE_CURVE_LENGTH,
    CE_DURATION,
    CE_EASING,
    CE_EMPTY_TRACK,
    CE_KEY_ORDER,
    CE_KEY_PAST_DURATION,
)
from bonesmith.compiler.context import Context, Json
from bonesmith.formats.spec.motion import Animation, EasedKey
from bonesmith.formats.spec.shorthand import EASINGS
from bonesmith.formats.spine.numbers import key_time, rounded
from bonesmith.formats.spine.timelines import float32

STEPPED = "stepped"
# A duration such as 68/12 s cannot be written exactly, so a key meant to be on it may be this far past.
_PAST_SLACK = 1e-6
# An animation may hold its last pose for one frame.
_HOLD_SLACK = 1 / 60
# Sums of times carry binary noise far below this; dropping it keeps 0.1 + 0.7 from landing before 0.8.
_SUM_DECIMALS = 12
# Up to the longest duration, times further apart than this differ in float32.
_FLOAT32_STEP = 1e-3


Ends = Callable[[int], tuple[Sequence[float], Sequence[float]]]
"""Given a key's index, the value of each channel at the start and at the end of its curve."""


class Timed(Protocol):
    @property
    def t(self) -> float: ...


class Clock:
    """Holds every timeline of an animation to its declared duration."""

    def __init__(self, context: Context, animation: Animation, user: str, at: Place) -> None:
        self._report = context.report
        self._duration = animation.duration
        self._beat = 60 / animation.bpm if animation.bpm else 1.0
        self._is_nearest = animation.key_times == "nearest"
        self._user = user
        self._at = at
        self._is_declared = context.report.is_readable(at / "duration")
        self._latest = 0.0
        self._is_latest_known = True
        self._late: list[tuple[float, float, str, Place]] = []
        self._reaches_duration = False

    def lose_keys(self) -> None:
        """Notes that a fault hides some keys, which may have been the latest."""
        self._is_latest_known = False

    def fill(self) -> None:
        """Notes keys that end on the duration."""
        self._latest, self._reaches_duration = max(self._latest, self._duration), True

    def check(
        self, keys: Sequence[Timed], delays: Sequence[float], user: str, at: Place, *, may_tie: bool = False
    ) -> bool:
        """Checks an array of keys that is played once for each delay. False if it cannot be emitted."""
        if not keys:
            fix = "add keys, or remove the track"
            self._report.add(CE_EMPTY_TRACK.fail(f"{user} has no keys", at, fix=fix))
        is_sound = self._report.is_sound(at)
        times = [
            (index, key.t)
            for index, key in enumerate(keys)
            if is_sound or self._report.is_readable(at / index / "t")
        ]
        if len(times) < len(keys) or not times:
            self.lose_keys()
        if not times:
            return False
        most = max(delays)
        if not self._is_ordered(times, min(delays), most, user, at, may_tie=may_tie):
            self.lose_keys()
            return False
        index, time = times[-1]
        end = _sum(time, most)
        self._latest = max(self._latest, end)
        if self._is_declared and end > self._duration + _PAST_SLACK:
            self._late.append((end, most, user, at / index / "t"))
            return False
        self._reaches_duration |= end >= self._duration - _HOLD_SLACK
        return len(times) == len(keys) and self._is_declared

    def times(self, keys: Sequence[Timed], delay: float) -> list[float]:
        """The declared times of keys that passed `check`. `key_time` makes them fit to write."""
        times = [min(_sum(key.t, delay), self._duration) for key in keys]
        return list(map(float32, times)) if self._is_nearest else times

    def close(self) -> None:
        """Reports what can be told only once every timeline is known."""
        duration = self._duration
        ends = [end for end, *_ in self._late]
        # If several timelines agree on a later end and none on this one, the duration is the mistake.
        is_duration_short = len(ends) > 1 and ends.count(max(ends)) > 1 and not self._reaches_duration
        for end, delay, user, at in () if is_duration_short else self._late:
            delayed = f" (with {delay:g}s of lag, stagger and repeats)" if delay else ""
            message = (
                f"{user}: key at {end:.9g}s{delayed} is {end - duration:.6g}s past the declared duration"
            )
            room = _sum(duration, -delay)
            sooner = (
                f"move the key to {self._written(room)} or earlier"
                if room >= 0
                else "delay or repeat it less"
            )
            fix = f'{sooner}, or raise "duration" to {self._written(end)}'
            self._report.add(
                CE_KEY_PAST_DURATION.fail(
                    f"{message} {duration:.9g}s", at, found=end, required=duration, fix=fix
                )
            )
        is_duration_long = self._is_latest_known and duration - self._latest > _HOLD_SLACK + _PAST_SLACK
        if is_duration_short or is_duration_long:
            latest = self._latest
            message = f"{self._user} declares duration {duration:.9g}s but its last key is at {latest:.9g}s"
            other = "end every track by" if is_duration_short else "hold the pose with a key at"
            fix = f'set "duration" to {self._written(latest)}, or {other} {self._written(duration)}'
            self._report.add(
                CE_DURATION.fail(message, self._at / "duration", found=duration, required=latest, fix=fix)
            )

    def _written(self, seconds: float) -> str:
        """As the spec counts time: in beats, if it has a tempo."""
        return f"{seconds:.9g}" if self._beat == 1 else f"{round(seconds / self._beat, 7):.9g}"

    def _is_ordered(
        self,
        times: list[tuple[int, float]],
        least: float,
        most: float,
        user: str,
        at: Place,
        *,
        may_tie: bool,
    ) -> bool:
        index, first = times[0]
        is_ordered = _sum(first, least) >= 0
        if not is_ordered:
            message = f"{user}: key at {_sum(first, least):g}s is before the animation starts"
            fix = "move it to 0 or later, counting lag and stagger"
            self._report.add(
                CE_KEY_ORDER.fail(message, at / index / "t", found=first, required="at least 0", fix=fix)
            )
        for (_, before), (index, time) in pairwise(times):
            if time > before + _FLOAT32_STEP or (may_tie and time >= before):
                continue
            if may_tie:
                message = f"{user}: key times must not fall, and t={time:g} follows t={before:g}"
                fix = "sort the keys by time"
            elif time <= before:
                message = f"{user}: key times must strictly increase, and t={time:g} follows t={before:g}"
                fix = "sort the keys by time; for a jump, make the key before it stepped"
            elif self._coincide(_sum(before, most), _sum(time, most)):
                message = (
                    f"{user}: t={before!r} and t={time!r} are the same time in float32, as runtimes hold it"
                )
                fix = "move the keys apart; for a jump, make the first one stepped"
            else:
                continue
            is_ordered = False
            self._report.add(
                CE_KEY_ORDER.fail(
                    message, at / index / "t", found=time, required=f"above {before:g}", fix=fix
                )
            )
        return is_ordered

    def _coincide(self, before: float, after: float) -> bool:
        if before < 0:
            return False
        if self._is_declared and after <= self._duration + _PAST_SLACK:
            before, after = min(before, self._duration), min(after, self._duration)
        held = float32 if self._is_nearest else key_time
        return held(before) == held(after)


def _sum(time: float, delay: float) -> float:
    return round(time + delay, _SUM_DECIMALS) if delay else time


class Easings:
    """The motion spec's named easings, and the curves of keys."""

    def __init__(self, context: Context) -> None:
        home = context.motion_at / "easings"
        self._report = context.report
        self._handles = EASINGS | context.motion.easings
        self._names = context.names("easing", home)
        for name, (x1, _, x2, _) in context.motion.easings.items():
            self._names.declare(name, home / name, is_key=True)
            if name == STEPPED:
                message = 'the easing "stepped" is never used: that name always means no blending'
                self._report.add(CE_EASING.warn(message, home / name, fix="rename it"))
            elif not (0 <= x1 <= 1 and 0 <= x2 <= 1):
                message = (
                    f'easing "{name}" has a handle outside its span of time, so time runs backward in it'
                )
                fix = "keep the first and third numbers from 0 to 1; the others may overshoot"
                self._report.add(CE_EASING.warn(message, home / name, found=[x1, x2], fix=fix))
        for name in EASINGS:
            self._names.provide(name)

    def check(self, keys: Sequence[EasedKey], channels: int, user: str, at: Place) -> None:
        """`channels` is how many values a key blends; 0 for a timeline that only jumps."""
        for index, key in enumerate(keys):
            if key.ease is UNSET and key.curve is UNSET:
                continue
            is_followed = channels and index + 1 < len(keys)
            if is_followed and self._is_plain(key, keys[index + 1], channels):
                continue
            place = at / index / ("curve" if key.ease is UNSET else "ease")
            if not channels:
                trouble, fix = "cannot ease: it takes effect at once", "remove it"
            elif key.ease is not UNSET and key.curve is not UNSET:
                trouble, fix = "carries both a named easing and a raw curve", "pick one"
            elif index == len(keys) - 1:
                trouble = "is the last, and has nothing to ease to"
                fix = "remove it; an easing shapes the span after its key"
            else:
                if key.ease is UNSET:
                    self._check_curve(key, keys[index + 1], channels, user, place)
                elif key.ease != STEPPED:
                    self._names.resolve(key.ease, user, place)
                continue
            self._report.add(CE_EASING.fail(f"{user}: the key at t={key.t:g} {trouble}", place, fix=fix))

    def _is_plain(self, key: EasedKey, following: EasedKey, channels: int) -> bool:
        """Whether a key surely needs no finding, which spares working out its place."""
        if isinstance(key.curve, list):
            fits = key.ease is UNSET and len(key.curve) == 4 * channels
            return fits and _stays_within(key.curve, key.t, following.t)
        return key.ease is UNSET or (
            key.curve is UNSET and (key.ease == STEPPED or self._names.use(key.ease))
        )

    def _check_curve(self, key: EasedKey, following: EasedKey, channels: int, user: str, at: Place) -> None:
        if not isinstance(key.curve, list):
            return
        if len(key.curve) != 4 * channels:
            message = (
                f"{user}: the curve at t={key.t:g} has {len(key.curve)} numbers, and needs {4 * channels}"
            )
            fix = 'give time, value, time, value for each channel, as absolute points; or use "ease"'
            self._report.add(
                CE_CURVE_LENGTH.fail(message, at, found=len(key.curve), required=4 * channels, fix=fix)
            )
        elif key.t < following.t and not _stays_within(key.curve, key.t, following.t):
            message = (
                f"{user}: the curve from t={key.t:g} to t={following.t:g} has a handle outside that span"
            )
            fix = 'a curve holds absolute times and values; put normalised handles in "easings"'
            if self._report.is_sound(at):
                self._report.add(CE_EASING.warn(message, at, found=key.curve, fix=fix))

    def timeline(
        self, keys: Sequence[EasedKey], times: list[float], fields: list[Json], ends: Ends, delay: float = 0
    ) -> list[Json]:
        """Checked keys as they are emitted: each one's time, its `fields` and its curve."""
        emitted = [{"time": key_time(time), **each} for time, each in zip(times, fields, strict=True)]
        for index, key in enumerate(keys[:-1]):
            if key.curve == STEPPED or key.ease == STEPPED:
                emitted[index]["curve"] = STEPPED
            elif isinstance(key.curve, list):
                emitted[index]["curve"] = _delayed(key.curve, delay)
            elif key.ease is not UNSET:
                emitted[index]["curve"] = self._eased(key.ease, times[index], times[index + 1], *ends(index))
        return emitted

    def _eased(
        self, ease: str, begins: float, ends: float, start: Sequence[float], end: Sequence[float]
    ) -> list[float]:
        x1, y1, x2, y2 = self._handles[ease]
        early, late = rounded(begins + (ends - begins) * x1), rounded(begins + (ends - begins) * x2)
        curve = []
        for first, last in zip(start, end, strict=True):
            curve += [early, rounded(first + (last - first) * y1), late, rounded(first + (last - first) * y2)]
        return curve


def _stays_within(curve: list[float], begins: float, ends: float) -> bool:
    """The editor lets a handle reach past the other key, but never back behind its own.

    It rounds handles to a thousandth of a second.
    """
    return min(curve[::4]) >= begins - 1e-3 and max(curve[2::4]) <= ends + 1e-3


def _delayed(curve: list[float], delay: float) -> list[float]:
    """A curve's times are on the same clock as its key's, so they are delayed with it."""
    return [each if index % 2 else _sum(each, delay) for index, each in enumerate(curve)] if delay else curve
