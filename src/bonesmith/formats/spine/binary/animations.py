"""The binary layout of an animation: which timelines it has, and what each one keys."""

from typing import Any

from bonesmith.formats.spine.binary import keys
from bonesmith.formats.spine.binary.layout import (
    RGBA,
    SHARED_NAME,
    Codec,
    Follows,
    Item,
    Step,
    array,
    choice,
    field,
    keep,
    mapping,
    nonessential,
    numbers,
    read_steps,
    reference,
    stated,
    write_steps,
)
from bonesmith.formats.spine.binary.sink import Sink
from bonesmith.formats.spine.binary.source import Source
from bonesmith.formats.spine.document import MIXES

_VALUE = keys.eased(*numbers(value=0))
_FACTOR = keys.eased(*numbers(value=1))
_PAIR = keys.eased(*numbers(x=0, y=0))

# Each table is in the order of its type codes.
_BONE_TIMELINES = {
    "rotate": _VALUE,
    "translate": _PAIR,
    "translatex": _VALUE,
    "translatey": _VALUE,
    "scale": keys.eased(*numbers(x=1, y=1)),
    "scalex": _FACTOR,
    "scaley": _FACTOR,
    "shear": _PAIR,
    "shearx": _VALUE,
    "sheary": _VALUE,
    "inherit": keys.stepped(keys.INHERIT),
}
_PATH_TIMELINES = {
    "position": _VALUE,
    "spacing": _VALUE,
    "mix": keys.eased(*numbers(mixRotate=1, mixX=1, mixY=Follows("mixX"))),
}
_PHYSICS_CODES = ("inertia", "strength", "damping", None, "mass", "wind", "gravity", "mix", "reset")
_SLIDER_TIMELINES = {"time": _FACTOR, "mix": _FACTOR}
_ATTACHMENT_TIMELINES = {"deform": keys.DEFORM, "sequence": keys.SEQUENCE}
_ATTACHMENT_TYPE = choice(tuple(_ATTACHMENT_TIMELINES), "an attachment timeline")

_GROUPS = ("slots", "bones", "ik", "transform", "path", "physics", "slider", "attachments")


def _typed(timelines: dict[str, Codec], codes: tuple[str | None, ...] = ()) -> Codec:
    """One target's timelines."""
    return mapping(choice(codes or tuple(timelines), "this kind of timeline"), timelines.__getitem__)


def _read_physics_target(source: Source) -> str:
    index = source.unsigned()
    return source.reference("physics", index - 1) if index else ""


# Counted from 1, since 0 is JSON's "": every physics constraint.
_PHYSICS_TARGET = Codec(
    _read_physics_target, lambda sink, name: sink.unsigned(sink.indices["physics"][name] + 1 if name else 0)
)


def _read_slot_attachments(source: Source) -> Item:
    """One slot's deform and sequence timelines. The file repeats the attachment's name for each."""
    found: Item = {}
    for _ in range(source.count()):
        source.trail.append(name := SHARED_NAME.read(source))
        timelines = found.setdefault(name, {})
        source.trail.append(kind := source.unseen(_ATTACHMENT_TYPE.read(source), timelines))
        timelines[kind] = _ATTACHMENT_TIMELINES[kind].read(source)
        del source.trail[-2:]
    return found


def _write_slot_attachments(sink: Sink, attachments: Item) -> None:
    sink.unsigned(sum(map(len, attachments.values())))
    for name, timelines in attachments.items():
        for kind, timeline in timelines.items():
            sink.trail += [name, kind]
            SHARED_NAME.write(sink, name)
            _ATTACHMENT_TYPE.write(sink, kind)
            _ATTACHMENT_TIMELINES[kind].write(sink, timeline)
            del sink.trail[-2:]


_FOLDER_SLOTS = [field("slots", array(reference("slot")), [])]
_FOLDER_KEYS = [field("keys", keys.draw_order("folder slot"), [])]


def _read_folder(source: Source) -> Item:
    folder: Item = {}
    read_steps(source, _FOLDER_SLOTS, folder)
    source.names["folder slot"] = folder.get("slots", [])
    read_steps(source, _FOLDER_KEYS, folder)
    return folder


def _write_folder(sink: Sink, folder: Item) -> None:
    sink.indices["folder slot"] = {name: index for index, name in enumerate(stated(folder, "slots", []))}
    write_steps(sink, _FOLDER_SLOTS + _FOLDER_KEYS, folder)


def animation(is_4_3: bool) -> Codec:
    mixes: dict[str, Any] = dict.fromkeys(MIXES, 1) | {"mixY": Follows("mixX")}
    physics = dict.fromkeys(filter(None, _PHYSICS_CODES), _VALUE) | {"reset": keys.stepped()}
    if is_4_3:
        physics["mix"] = _FACTOR
    else:
        mixes["mixScaleY"] = Follows("mixScaleX")
    by_slot = mapping(reference("slot"), Codec(_read_slot_attachments, _write_slot_attachments))
    steps = [
        field("slots", mapping(reference("slot"), _typed(keys.SLOT_TIMELINES)), {}),
        field("bones", mapping(reference("bone"), _typed(_BONE_TIMELINES)), {}),
        field("ik", mapping(reference("ik"), keys.IK), {}),
        field("transform", mapping(reference("transform"), keys.eased(*numbers(**mixes))), {}),
        field("path", mapping(reference("path"), _typed(_PATH_TIMELINES)), {}),
        field("physics", mapping(_PHYSICS_TARGET, _typed(physics, _PHYSICS_CODES)), {}),
        field("slider", mapping(reference("slider"), _typed(_SLIDER_TIMELINES)), {}),
        field("attachments", mapping(reference("skin"), by_slot), {}),
        field("drawOrder", keys.draw_order("slot"), []),
        field("drawOrderFolder", array(Codec(_read_folder, _write_folder)), []),
        field("events", keys.EVENTS, []),
        _COLOUR,
    ]
    if not is_4_3:
        steps = [
            step for step in steps if step is not _COLOUR and step.key not in ("slider", "drawOrderFolder")
        ]

    def read(source: Source) -> Item:
        source.count()  # Of timelines, for runtimes to allocate.
        found: Item = {}
        read_steps(source, steps, found)
        return _keyed(found)

    def write(sink: Sink, found: Item) -> None:
        found = _keyed(found)
        single = ("drawOrder" in found) + ("events" in found) + len(found.get("drawOrderFolder", ()))
        sink.unsigned(single + sum(_count(found.get(group, {})) for group in _GROUPS))
        write_steps(sink, steps, found)

    return Codec(read, write)


_COLOUR: Step = nonessential(field("color", RGBA, "ffffffff"))


def _keyed(found: Item) -> Item:
    """An animation less its timelines with no keys, which JSON readers skip and binary ones cannot."""
    kept: Item = {}
    for group in _GROUPS:
        keep(kept, group, _pruned(stated(found, group, {})), {})
    keep(kept, "drawOrder", found.get("drawOrder"), [])
    keep(
        kept,
        "drawOrderFolder",
        [each for each in stated(found, "drawOrderFolder", []) if each.get("keys")],
        [],
    )
    keep(kept, "events", found.get("events"), [])
    keep(kept, "color", found.get("color"))
    return kept


def _pruned(tree: Any) -> Any:
    if not isinstance(tree, dict):
        return tree
    return {name: kept for name, branch in tree.items() if (kept := _pruned(branch))}


def _count(tree: Any) -> int:
    return sum(map(_count, tree.values())) if isinstance(tree, dict) else 1
