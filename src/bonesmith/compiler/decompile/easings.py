"""Finding the curves that are one shape stretched over different keys, and naming the shapes."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct

from bonesmith.compiler.context import Json
from bonesmith.formats.spine.numbers import DECIMALS, rounded
from bonesmith.geometry.bezier import Handles

# An editor's handles are float32, printed to about seven digits; a handle may move by that noise, and
# by the half step to which the compiler rounds it.
_NOISE = 4e-7
_ROUNDING = 10.0**-DECIMALS
# A handle this near the diagonal, as a share of its own length, leaves its end at full speed.
_STRAIGHT = 0.15
_OVERSHOOT = 0.02
_MOST_HANDLE = 100


class Span(Struct):
    """A key of the motion spec that has a raw `curve`, with the times and values that the curve joins."""

    key: Json
    times: Sequence[float]
    start: Sequence[float]
    end: Sequence[float]
    is_exact: bool
    """Whether an easing must give the very same numbers, and not just the same but for float32 noise."""


def name_easings(spans: list[Span]) -> dict[str, Handles]:
    """Replaces `curve` with `ease` in the keys that share a shape. Returns the shapes, most used first."""
    choices = [[each for each in _candidates(span) if _fits(each, span)] for span in spans]
    votes = Counter(handles for fitting in choices for handles in fitting)
    # `max` keeps the first of equals, which has the fewest digits.
    chosen = [max(fitting, key=votes.__getitem__, default=None) for fitting in choices]
    names: dict[Handles, str] = {}
    taken: Counter[str] = Counter()
    for handles, uses in Counter(filter(None, chosen)).most_common():
        if uses > 1:
            taken[name := _described(handles)] += 1
            names[handles] = name if taken[name] == 1 else f"{name}-{taken[name]}"
    for span, choice in zip(spans, chosen, strict=True):
        if choice in names:
            del span.key["curve"]
            span.key["ease"] = names[choice]
    return {name: handles for handles, name in names.items()}


def _candidates(span: Span) -> Iterator[Handles]:
    """The shape of the channel that moves most, rounded less and less."""
    channel = max(range(len(span.start)), key=lambda each: abs(span.end[each] - span.start[each]))
    early, first, late, second = span.key["curve"][4 * channel : 4 * channel + 4]
    begins, lasts = span.times[0], span.times[1] - span.times[0]
    base, rise = span.start[channel], span.end[channel] - span.start[channel]
    if lasts <= 0:
        return
    y1, y2 = ((first - base) / rise, (second - base) / rise) if rise else (0.0, 1.0)
    x1, x2 = (early - begins) / lasts, (late - begins) / lasts
    if max(abs(y1), abs(y2)) > _MOST_HANDLE:
        return
    # Adding zero turns -0.0 into 0.0.
    shapes = (
        (round(x1, digits) + 0.0, round(y1, digits) + 0.0, round(x2, digits) + 0.0, round(y2, digits) + 0.0)
        for digits in range(2, DECIMALS + 1)
    )
    yield from (each for each in dict.fromkeys(shapes) if 0 <= each[0] <= 1 and 0 <= each[2] <= 1)


def _fits(handles: Handles, span: Span) -> bool:
    """Whether the compiler would make this easing into the key's curve, in every channel."""
    x1, y1, x2, y2 = handles
    begins, ends = span.times
    early, late = begins + (ends - begins) * x1, begins + (ends - begins) * x2
    for channel, (first, last) in enumerate(zip(span.start, span.end, strict=True)):
        stated = span.key["curve"][4 * channel : 4 * channel + 4]
        made = [early, first + (last - first) * y1, late, first + (last - first) * y2]
        if span.is_exact:
            if list(map(rounded, made)) != stated:
                return False
        elif first == last == stated[1] == stated[3]:
            continue  # It stays where it is, whenever its handles are.
        else:
            sizes = (ends, max(abs(first), abs(last))) * 2
            if any(
                abs(a - b) > _ROUNDING + _NOISE * size for a, b, size in zip(made, stated, sizes, strict=True)
            ):
                return False
    return True


def _described(handles: Handles) -> str:
    """A name in the manner of CSS: "in" is a slow start, and "out" a slow end."""
    x1, y1, x2, y2 = handles
    dips, overshoots = min(y1, y2) < -_OVERSHOOT, max(y1, y2) > 1 + _OVERSHOOT
    if dips or overshoots:
        return "-".join(["anticipate"] * dips + ["overshoot"] * overshoots)
    starts_slowly, ends_slowly = y1 < x1 * (1 - _STRAIGHT), 1 - y2 < (1 - x2) * (1 - _STRAIGHT)
    if starts_slowly or ends_slowly:
        return "-".join(["ease"] + ["in"] * starts_slowly + ["out"] * ends_slowly)
    starts_fast, ends_fast = y1 > x1 * (1 + _STRAIGHT), 1 - y2 > (1 - x2) * (1 + _STRAIGHT)
    return (
        "-".join(["fast"] + ["in"] * starts_fast + ["out"] * ends_fast)
        if starts_fast or ends_fast
        else "even"
    )
