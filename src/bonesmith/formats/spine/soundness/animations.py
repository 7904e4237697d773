"""What must hold of animations before they can be played."""

from collections.abc import Iterator

from bonesmith.base import limits
from bonesmith.base.findings import Code, Finding, Place
from bonesmith.base.names import suggest
from bonesmith.formats.spine.attachments import deform_length, geometry_of
from bonesmith.formats.spine.codes import (
    A00_ROUNDTRIP_PARSE,
    A05_CURVE_ARRAY_LENGTH,
    A31_DRAW_ORDER_OFFSETS_RESOLVE,
    A32_EVENT_KEYS_RESOLVE,
    A34_CONSTRAINT_TIMELINE_TARGETS,
    A35_DEFORM_KEYS_FIT_THE_ATTACHMENT,
    A43_TWO_COLOR_TINT_LOADS_AND_POSES_AS_WRITTEN,
    A45_SEPARABLE_COLOR_TIMELINES_OWN_THEIR_CHANNELS_AND_POSE_AS_WRITTEN,
    A46_SEQUENCE_ATTACHMENTS_SHOW_THE_FRAME_THE_FILE_STATES,
)
from bonesmith.formats.spine.document import INHERIT_MODES, SEQUENCE_MODES, Offset
from bonesmith.formats.spine.soundness.scope import Scope, is_colour, is_mode, resolves
from bonesmith.formats.spine.timelines import FLOAT32_MAX, KINDS, Timeline, timelines

_NUMBERS = {int, float}
# The timelines that have an assertion of their own.
_OWN_CODES = {
    "deform": A35_DEFORM_KEYS_FIT_THE_ATTACHMENT,
    "sequence": A46_SEQUENCE_ATTACHMENTS_SHOW_THE_FRAME_THE_FILE_STATES,
    "rgba2": A43_TWO_COLOR_TINT_LOADS_AND_POSES_AS_WRITTEN,
    "rgb2": A43_TWO_COLOR_TINT_LOADS_AND_POSES_AS_WRITTEN,
    "rgb": A45_SEPARABLE_COLOR_TIMELINES_OWN_THEIR_CHANNELS_AND_POSE_AS_WRITTEN,
}


def _code(timeline: Timeline) -> Code:
    return _OWN_CODES.get(timeline.name, A00_ROUNDTRIP_PARSE)


def check_animations(scope: Scope) -> Iterator[Finding]:
    for name, animation in scope.document.animations.items():
        at = scope.root / "animations" / name
        if not name:
            yield A00_ROUNDTRIP_PARSE.fail("an animation has an empty name", at, fix="give it a name")
        for timeline in timelines(animation, at):
            user = f'animation "{name}" {timeline.label}'
            if timeline.name not in KINDS[timeline.group]:
                fix = suggest(timeline.name, KINDS[timeline.group], "timeline")
                message = f"{user} is not a Spine 4.3 timeline"
                yield A00_ROUNDTRIP_PARSE.fail(message, timeline.place, found=timeline.name, fix=fix)
                continue
            yield from list(_target(timeline, scope, f'animation "{name}"')) or _keys(timeline, scope, user)
            yield from _curves(timeline, user)


def _target(timeline: Timeline, scope: Scope, user: str) -> Iterator[Finding]:
    group, at = timeline.group, timeline.place
    if group == "bones":
        yield from resolves(timeline.target, scope.bones, "bone", user, at)
    elif group == "slots":
        yield from resolves(timeline.target, scope.slots, "slot", user, at)
    elif group in scope.constraints and (timeline.target or group != "physics"):
        yield from _constraint(timeline, scope, user)
    elif (
        group == "attachments" and (timeline.skin, timeline.target, timeline.attachment) not in scope.entries
    ):
        wanted = f"{timeline.skin}/{timeline.target}/{timeline.attachment}"
        message = f'{user} keys attachment "{wanted}" (skin/slot/name), which the skeleton does not have'
        yield _code(timeline).fail(
            message, at, found=wanted, fix=suggest(wanted, scope.addresses, "attachment")
        )
    for slot in timeline.folder:
        yield from resolves(slot, scope.slots, "slot", user, at)
    if len(set(timeline.folder)) != len(timeline.folder):
        message = f"{user} lists a slot twice in one draw-order folder"
        yield A31_DRAW_ORDER_OFFSETS_RESOLVE.fail(message, at, fix="list each slot once")


def _constraint(timeline: Timeline, scope: Scope, user: str) -> Iterator[Finding]:
    name, group, code = timeline.target, timeline.group, A34_CONSTRAINT_TIMELINE_TARGETS
    kinds = [kind for kind, real in scope.constraints.items() if name in real]
    if not kinds:
        yield from resolves(name, scope.constraints[group], f"{group} constraint", user, timeline.place, code)
    elif group not in kinds:
        message = f'{user} keys "{name}" as {group}, and its type is {kinds[0]}'
        fix = f'key it under "{kinds[0]}", or name a constraint of type {group}'
        yield code.fail(message, timeline.place, found=kinds[0], required=group, fix=fix)


def _keys(timeline: Timeline, scope: Scope, user: str) -> Iterator[Finding]:
    keys, at = timeline.keys, timeline.place
    if not keys:
        if timeline.group == "slots" and timeline.name != "attachment":
            yield A00_ROUNDTRIP_PARSE.fail(f"{user} has no keys; runtimes throw on that", at, fix="remove it")
        return
    limits.DURATION.check(max([key.time for key in keys]), at, "times are in seconds; shorten the animation")
    if timeline.name.startswith("rgb"):
        for index, key in enumerate(keys):
            for field in timeline.kind.fields:
                yield from is_colour(
                    getattr(key, field), user, at / index / field, required=True, code=_code(timeline)
                )
    elif timeline.name == "inherit":
        for index, key in enumerate(keys):
            yield from is_mode(key.inherit, INHERIT_MODES, user, at / index / "inherit")
    elif timeline.name == "events":
        for index, key in enumerate(keys):
            place = at / index / "name"
            yield from resolves(
                key.name or "", scope.document.events, "event", user, place, A32_EVENT_KEYS_RESOLVE
            )
    elif timeline.name == "deform":
        yield from _deform(timeline, scope, user)
    elif timeline.name == "sequence":
        yield from _sequence(timeline, scope, user)
    elif timeline.name.startswith("drawOrder"):
        in_folder = {slot: index for index, slot in enumerate(timeline.folder)}
        slots = scope.slots if timeline.name == "drawOrder" else in_folder
        for index, key in enumerate(keys):
            yield from _offsets(key.offsets or [], slots, f"{user} at t={key.time:g}", at / index / "offsets")


def _deform(timeline: Timeline, scope: Scope, user: str) -> Iterator[Finding]:
    owner = geometry_of(scope.entries[timeline.skin, timeline.target, timeline.attachment], scope.entries)
    if owner is None or owner.address in scope.broken:
        return
    if not owner.attachment.has_vertices:
        message = f"{user} keys {owner.label}, which has no vertices to deform"
        yield _code(timeline).fail(message, timeline.place, fix="make it a mesh, or remove the timeline")
        return
    length = deform_length(owner.attachment)
    for index, key in enumerate(timeline.keys):
        if key.vertices and not 0 <= key.offset <= length - len(key.vertices):
            yield _code(timeline).fail(
                f"{user} writes {len(key.vertices)} numbers from offset {key.offset}, outside {owner.label}",
                timeline.place / index / "vertices",
                found=key.offset + len(key.vertices),
                required=f"within {length} numbers",
                fix="give one x, y pair for each vertex, or for each influence of a weighted one",
            )


def _sequence(timeline: Timeline, scope: Scope, user: str) -> Iterator[Finding]:
    entry = scope.entries[timeline.skin, timeline.target, timeline.attachment]
    if not entry.attachment.is_drawn:
        message = f"{user} keys {entry.label}, which has no image"
        yield _code(timeline).fail(message, timeline.place, fix="remove the timeline")
    for index, key in enumerate(timeline.keys):
        yield from is_mode(
            key.mode, SEQUENCE_MODES, user, timeline.place / index / "mode", exact=True, code=_code(timeline)
        )
        if not 0 <= key.index <= limits.SEQUENCE_FRAMES.most or (key.delay or 0) < 0:
            message = f"{user} has index {key.index} and delay {key.delay or 0:g}"
            fix = "count frames from 0, and give the seconds that each shows"
            yield _code(timeline).fail(message, timeline.place / index, fix=fix)


def _curves(timeline: Timeline, user: str) -> Iterator[Finding]:
    channels = timeline.kind.channels
    for index, key in enumerate(timeline.keys):
        curve = key.curve
        # A timeline that cannot ease never reads a curve, so one there is for the gate alone.
        if curve is None or curve == "stepped" or not channels:
            continue
        required = f'"stepped" or {4 * channels} finite numbers'
        fix = (
            f"give time, value, time, value for each of its {channels} channel(s), as absolute control points"
        )
        if isinstance(curve, str):
            trouble = f'has the curve "{curve}"'
        elif len(curve) != 4 * channels:
            trouble = f"has a curve of {len(curve)} numbers, and needs {4 * channels}"
        elif not set(map(type, curve)) <= _NUMBERS or max(map(abs, curve)) > FLOAT32_MAX:
            trouble = "has a curve that holds something other than finite numbers"
        else:
            continue
        yield A05_CURVE_ARRAY_LENGTH.fail(
            f"{user} at t={key.time:g} {trouble}",
            timeline.place / index / "curve",
            found=curve if isinstance(curve, str) else len(curve),
            required=required,
            fix=fix,
        )


def _offsets(offsets: list[Offset], slots: dict[str, int], user: str, at: Place) -> Iterator[Finding]:
    moved: set[str] = set()
    landed: dict[int, str] = {}
    previous = -1
    for index, move in enumerate(offsets):
        start = slots.get(move.slot, -1)
        end = start + move.offset
        trouble = fix = ""
        if start < 0:
            trouble, fix = "is not among the slots that it orders", suggest(move.slot, slots, "slot")
        elif move.slot in moved:
            trouble, fix = "is offset twice in one key", "keep one entry for the slot"
        elif not 0 <= end < len(slots):
            trouble = f"is at index {start} and offset {move.offset} puts it at {end}"
            trouble += f", outside the {len(slots)} slots"
            fix = f"use an offset from {-start} to {len(slots) - 1 - start}"
        elif end in landed:
            trouble = f'lands at index {end}, as "{landed[end]}" does'
            fix = "change one offset; slots with no entry fill the places that are left"
        elif start < previous:
            trouble, fix = "is listed out of slot order", 'sort the offsets into the order of "slots"'
        if trouble:
            message = f'{user}: slot "{move.slot}" {trouble}'
            yield A31_DRAW_ORDER_OFFSETS_RESOLVE.fail(message, at / index, found=move.slot, fix=fix)
        moved.add(move.slot)
        if not trouble:
            landed[end] = move.slot
        previous = max(previous, start)
