"""Colour timelines that would not pose as they are written."""

from collections.abc import Iterator

from bonesmith.base.findings import Finding
from bonesmith.compiler.gate.subject import Subject, Waivable
from bonesmith.formats.spine.codes import (
    A43_TWO_COLOR_TINT_LOADS_AND_POSES_AS_WRITTEN,
    A45_SEPARABLE_COLOR_TIMELINES_OWN_THEIR_CHANNELS_AND_POSE_AS_WRITTEN,
)

TINTS: dict[str, tuple[str, ...]] = {
    "rgba": ("colour", "alpha"),
    "rgb": ("colour",),
    "alpha": ("alpha",),
    "rgba2": ("colour", "alpha", "dark colour"),
    "rgb2": ("colour", "dark colour"),
}
"""What each colour timeline sets."""
# Less than one level of 255, which no picture shows.
_ALPHA_TOLERANCE = 0.002


def dark_is_there_to_key(subject: Subject) -> Iterator[Finding]:
    without = {slot.name for slot in subject.document.slots if not slot.dark}
    for animation, timeline in subject.keyed("slots", ("rgba2", "rgb2")):
        if timeline.target in without:
            yield A43_TWO_COLOR_TINT_LOADS_AND_POSES_AS_WRITTEN.fail(
                f'animation "{animation}" keys {timeline.label}, but the slot has no dark colour; '
                "runtimes throw on that",
                timeline.place,
                fix=f'give the slot "dark": "000000", or key {timeline.name.removesuffix("2")} instead',
            )


def channels_have_one_owner(subject: Subject) -> Iterator[Waivable]:
    code = A45_SEPARABLE_COLOR_TIMELINES_OWN_THEIR_CHANNELS_AND_POSE_AS_WRITTEN
    owners: dict[tuple[str, str, str], str] = {}
    for animation, timeline in subject.keyed("slots", TINTS):
        user = f'animation "{animation}" {timeline.label}'
        for tint in TINTS[timeline.name]:
            owner = owners.setdefault((animation, timeline.target, tint), timeline.name)
            if owner != timeline.name:
                message = f"{user} overwrites the {tint} that its {owner} timeline sets"
                fix = "keep one of the two; only rgb or rgb2 can go beside alpha"
                finding = code.fail(message, timeline.place, found=[owner, timeline.name], fix=fix)
                yield Waivable(timeline.target, finding, is_harmless=False)
                break
        for index, alpha in enumerate(timeline.columns()[0] if timeline.name == "alpha" else ()):
            if not -_ALPHA_TOLERANCE <= alpha <= 1 + _ALPHA_TOLERANCE:
                message = f"{user} is {alpha:g} at t={timeline.keys[index].time:g}"
                at, fix = timeline.place / index / "value", "write it as a fraction, 1 for opaque"
                finding = code.fail(message, at, found=alpha, required="0 to 1", fix=fix)
                yield Waivable(timeline.target, finding, is_harmless=False)
                break
