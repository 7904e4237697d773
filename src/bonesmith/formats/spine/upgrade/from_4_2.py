"""Spine 4.2 to 4.3: one ordered list of constraints, transform mappings, and defaults that changed."""

from collections import defaultdict
from typing import Any

from bonesmith.formats.spine.codes import A16_SKELETON_VERSION_4_3
from bonesmith.formats.spine.document import MIX_LEADERS, MIXES, PROPERTIES
from bonesmith.formats.spine.upgrade.codes import VERSION_DATA_IGNORED
from bonesmith.formats.spine.upgrade.conversion import (
    Conversion,
    Json,
    attachments,
    children,
    is_number,
    members,
    number,
    objects,
)

KINDS = ("ik", "transform", "path", "physics")
"""The arrays of constraints, in the order in which 4.2 searches them for the next `order`."""


def to_4_3(conversion: Conversion) -> None:
    data = conversion.data
    _drop_what_4_2_skips(conversion)
    for constraint in objects(data.get("ik")):
        conversion.ignore(constraint, "scaleY")
        if conversion.take_flag(constraint, "uniform"):
            constraint["scaleY"] = "uniform"
    keyed = _transform_keys(conversion)
    for constraint in objects(data.get("transform")):
        _transform(conversion, constraint, keyed[str(constraint.get("name"))])
    for constraint in objects(data.get("path")):
        conversion.ignore(constraint, "slot")
        conversion.rename(constraint, "target", "slot")
    _physics(conversion)
    _one_list(conversion)
    for attachment in attachments(data):
        conversion.ignore(attachment, "source", "slot", "convex", "inverse", "deform")
        conversion.rename(attachment, "parent", "source")
    _audio(conversion)


def _drop_what_4_2_skips(conversion: Conversion) -> None:
    data = conversion.data
    if data.pop("constraints", None):
        message = f'this file is labelled Spine {conversion.version}, but "constraints" came with Spine 4.3'
        fix = "restore the label that the editor wrote; changing it converts nothing"
        at = conversion.place(data, "constraints")
        conversion.findings.append(A16_SKELETON_VERSION_4_3.fail(message, at, fix=fix))
    for holder in (data, *objects(data.get("skins"))):
        conversion.ignore(holder, "slider")
    for bone in objects(data.get("bones")):
        conversion.ignore(bone, "transform")
    for animation in conversion.animations:
        conversion.ignore(animation, "deform", "draworder", "paths", "slider", "drawOrderFolder")


def _mixes(holder: Json) -> dict[str, float]:
    mixes: dict[str, float] = {}
    for name in MIXES:
        mixes[name] = number(holder, name, mixes[MIX_LEADERS[name]] if name in MIX_LEADERS else 1)
    return mixes


def _transform_keys(conversion: Conversion) -> defaultdict[str, set[str]]:
    """States what keys left to a default that changed. Returns the mixes that each constraint's keys use."""
    used: defaultdict[str, set[str]] = defaultdict(set)
    for animation in conversion.animations:
        for name, keys in members(animation.get("transform")).items():
            for key in objects(keys):
                if is_number(key.get("mixScaleX")):
                    key.setdefault("mixScaleY", key["mixScaleX"])
                used[name].update(mix for mix, value in _mixes(key).items() if value)
                if isinstance(curve := key.get("curve"), list):
                    used[name].update(
                        mix for i, mix in enumerate(MIXES) if any(curve[4 * i + 1 : 4 * i + 4 : 2])
                    )
    return used


def _transform(conversion: Conversion, constraint: Json, keyed: set[str]) -> None:
    """Maps each property that is ever mixed in onto itself; all six if none is, for a game to turn up."""
    conversion.ignore(constraint, "source", "localSource", "localTarget", "additive", "clamp", "properties")
    conversion.rename(constraint, "target", "source")
    if conversion.take_flag(constraint, "local"):
        constraint.update(localSource=True, localTarget=True)
    if conversion.take_flag(constraint, "relative"):
        constraint["additive"] = True
    mixes = _mixes(constraint)
    used = keyed | {mix for mix, value in mixes.items() if value} or set(MIXES)
    constraint["properties"] = {
        name: {"to": {name: {}}} for name, mix in zip(PROPERTIES, MIXES, strict=True) if mix in used
    }
    for mix in MIXES:
        if mix not in used:
            constraint.pop(mix, None)
        elif mix in MIX_LEADERS and MIX_LEADERS[mix] not in used:
            constraint.setdefault(mix, mixes[mix])


def _physics(conversion: Conversion) -> None:
    for constraint in objects(conversion.data.get("physics")):
        conversion.ignore(constraint, "scaleY")
        constraint.setdefault("inertia", 1)
        constraint.setdefault("damping", 1)
    for animation in conversion.animations:
        for timelines in children(animation.get("physics")):
            for key in objects(timelines.get("mix")):
                key.setdefault("value", 0)


def _one_list(conversion: Conversion) -> None:
    """4.2 counts from 0 to the number of constraints, and runs the first that has each `order`."""
    data = conversion.data
    ordered: list[tuple[float, Json]] = []
    for kind in KINDS:
        array = data.get(kind) or []
        if not isinstance(array, list) or len(objects(array)) != len(array):
            conversion.misfit(data, kind, array, "an array of objects")
        for constraint in objects(array):
            constraint["type"] = kind
            stated = is_number(constraint.get("order", 0))
            order = conversion.take_number(constraint, "order", 0)
            ordered.append((order if stated else float("inf"), constraint))
    ordered.sort(key=lambda each: each[0])
    free = set(range(len(ordered)))
    idle = []
    for order, constraint in ordered:
        if order in free:
            free.remove(int(order))
        elif is_number(order):
            idle.append(constraint)
            _report_idle(conversion, constraint, order, len(ordered))
    _switch_off(data, idle)
    # The list goes where editors put it, ahead of the skins.
    later: Json = {field: data.pop(field) for field in ("skins", "events", "animations") if field in data}
    for kind in KINDS:
        data.pop(kind, None)
    if ordered:
        data["constraints"] = [constraint for _, constraint in ordered]
    data.update(later)


def _report_idle(conversion: Conversion, constraint: Json, order: float, count: int) -> None:
    why = "which another constraint has" if order in range(count) else f"outside 0 to {count - 1}"
    conversion.findings.append(
        VERSION_DATA_IGNORED.warn(
            f'{constraint["type"]} constraint "{constraint.get("name")}" has order {order:g}, {why}, '
            f"so Spine {conversion.version} never runs it; it is kept for a skin, and no skin lists it",
            conversion.place(constraint, "order"),
            found=order,
            required=f"its own number from 0 to {count - 1}",
            fix='to run it, give every constraint its own "order", counting from 0',
        )
    )


def _switch_off(data: Json, idle: list[Json]) -> None:
    names = {(constraint["type"], str(constraint.get("name"))) for constraint in idle}
    for constraint in idle:
        constraint["skin"] = True
    for skin in objects(data.get("skins")) if idle else ():
        for kind in KINDS:
            if isinstance(listed := skin.get(kind), list):
                skin[kind] = [name for name in listed if (kind, str(name)) not in names]


def _audio(conversion: Conversion) -> None:
    """An absent volume was 1 and an absent balance 0, in an event and in each of its keys."""
    events: dict[str, Any] = members(conversion.data.get("events"))
    audible = {name for name, event in events.items() if members(event).get("audio")}
    for name in audible:
        events[name].setdefault("volume", 1)
    for animation in conversion.animations:
        for key in objects(animation.get("events")):
            if str(key.get("name")) in audible:
                key.setdefault("volume", 1)
                key.setdefault("balance", 0)
