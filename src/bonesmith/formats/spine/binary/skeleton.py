"""The binary layout of a whole skeleton, in file order.

The hash and version label come first and decide the rest: `header`, the table of strings, and `body`.
"""

from bonesmith.formats.spine.binary import keys
from bonesmith.formats.spine.binary.animations import animation
from bonesmith.formats.spine.binary.constraints import CONSTRAINT_4_3, CONSTRAINTS_4_2
from bonesmith.formats.spine.binary.layout import (
    BOOLEAN,
    NAME,
    NUMBER,
    RGB,
    RGBA,
    SHARED_TEXT,
    TEXT,
    ZIGZAG,
    Codec,
    Item,
    Step,
    choice,
    field,
    keep,
    mapping,
    nonessential,
    numbers,
    record,
    reference,
    stated,
    write_each,
)
from bonesmith.formats.spine.binary.sink import Sink
from bonesmith.formats.spine.binary.skins import skins
from bonesmith.formats.spine.binary.source import Source
from bonesmith.formats.spine.document import BLEND_MODES, CONSTRAINT_TYPES

HASH_BYTES = 8


def _read_nonessential(source: Source, _: Item) -> None:
    source.nonessential = source.boolean()


HEADER = (
    *numbers(x=0, y=0, width=0, height=0, referenceScale=100),
    Step(None, _read_nonessential, lambda sink, _: sink.boolean(True)),
    nonessential(field("fps", NUMBER, 30), field("images", TEXT), field("audio", TEXT)),
)


def _declared(key: str, kind: str, codec: Codec) -> Step:
    """A list of named things that later parts refer to by index. Constraints are named within their type."""

    def read(source: Source, data: Item) -> None:
        items: list[Item] = []
        seen: dict[str, set[str]] = {}
        count = source.count()
        source.trail.append(None)
        for source.trail[-1] in range(count):
            start = source.at
            items.append(item := codec.read(source))
            names = seen.setdefault(item.get("type", kind), set())
            names.add(source.unseen(item["name"], names, start))
            source.names[kind].append(item["name"])
        source.trail.pop()
        for each in CONSTRAINT_TYPES if kind == "constraint" else ():
            source.names[each] = [item["name"] if item["type"] == each else None for item in items]
        keep(data, key, items, [])

    def write(sink: Sink, data: Item) -> None:
        items = stated(data, key, [])
        for index, item in enumerate(items):
            sink.indices[item["type"] if kind == "constraint" else kind].setdefault(item["name"], index)
        sink.unsigned(len(items))
        write_each(sink, codec, items)

    return Step(key, read, write)


def _read_parent(source: Source, bone: Item) -> None:
    if source.names["bone"]:
        bone["parent"] = source.reference("bone")


def _write_parent(sink: Sink, bone: Item) -> None:
    if bone.get("parent"):
        sink.reference("bone", bone["parent"])
    elif sink.indices["bone"][bone["name"]]:
        root = next(iter(sink.indices["bone"]))
        sink.refuse(f'a second root bone, "{bone["name"]}"', f'give it and "{root}" one parent')


def _bone(is_4_3: bool) -> Codec:
    length = field("length", NUMBER, 0)
    return record(
        field("name", NAME),
        Step("parent", _read_parent, _write_parent),
        *numbers(rotation=0, x=0, y=0, scaleX=1, scaleY=1, shearX=0, shearY=0),
        *((keys.INHERIT, length) if is_4_3 else (length, keys.INHERIT)),
        field("skin", BOOLEAN, False),
        nonessential(
            field("color", RGBA, "9b9b9bff"),
            field("icon", TEXT, ""),
            *(numbers(iconSize=1, iconRotation=0) if is_4_3 else ()),
            field("visible", BOOLEAN, True),
        ),
    )


_NO_DARK = b"\xff" * 4


def _read_dark(source: Source) -> str | None:
    stored = source.take(4)
    return None if stored == _NO_DARK else stored[1:].hex()


def _write_dark(sink: Sink, dark: str | None) -> None:
    if dark:
        sink.byte(0)
        RGB.write(sink, dark)
    else:
        sink.data += _NO_DARK


_SLOT = record(
    field("name", NAME),
    field("bone", reference("bone")),
    field("color", RGBA, "ffffffff"),
    field("dark", Codec(_read_dark, _write_dark)),
    field("attachment", SHARED_TEXT),
    field("blend", choice(BLEND_MODES, "a blend mode"), "normal"),
    nonessential(field("visible", BOOLEAN, True)),
)

_EVENTS = mapping(
    NAME,
    record(
        field("int", ZIGZAG, 0),
        field("float", NUMBER, 0),
        field("string", TEXT, ""),
        field(
            "audio", Codec(lambda source: source.text() or None, lambda sink, path: sink.text(path or None))
        ),
        keys.sound(lambda _, event: event),
    ),
)


def _read_events(source: Source, data: Item) -> None:
    source.events = _EVENTS.read(source)
    source.names["event"] = list(source.events)
    keep(data, "events", source.events, {})


def _write_events(sink: Sink, data: Item) -> None:
    sink.events = stated(data, "events", {})
    sink.indices["event"] = {name: index for index, name in enumerate(sink.events)}
    _EVENTS.write(sink, sink.events)


def _read_slider_animations(source: Source, data: Item) -> None:
    source.names["animation"] = list(data.get("animations", ()))
    for index, constraint in enumerate(data.get("constraints", ())):
        if constraint["type"] == "slider":
            source.trail += [index, "animation"]
            constraint["animation"] = source.reference("animation")
            del source.trail[-2:]


def _write_slider_animations(sink: Sink, data: Item) -> None:
    indices = {name: index for index, name in enumerate(stated(data, "animations", {}))}
    for constraint in stated(data, "constraints", []):
        if constraint["type"] == "slider":
            sink.unsigned(indices[constraint["animation"]])


def body(is_4_3: bool) -> list[Step]:
    constraints_4_2 = [_declared(kind, kind, codec) for kind, codec in CONSTRAINTS_4_2.items()]
    return [
        _declared("bones", "bone", _bone(is_4_3)),
        _declared("slots", "slot", _SLOT),
        *([_declared("constraints", "constraint", CONSTRAINT_4_3)] if is_4_3 else constraints_4_2),
        skins(is_4_3),
        Step("events", _read_events, _write_events),
        field("animations", mapping(NAME, animation(is_4_3)), {}),
        Step("constraints", _read_slider_animations, _write_slider_animations),
    ]
