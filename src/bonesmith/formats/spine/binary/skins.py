"""The binary layout of skins and their attachments."""

from collections import defaultdict
from typing import Any

from bonesmith.formats.spine.binary import geometry
from bonesmith.formats.spine.binary.layout import (
    FLAGS,
    INTEGER,
    NAME,
    RGBA,
    SHARED_NAME,
    Codec,
    Item,
    Step,
    array,
    bit,
    field,
    keep,
    mapping,
    nonessential,
    numbers,
    optional,
    read_steps,
    record,
    reference,
    stated,
    write_steps,
)
from bonesmith.formats.spine.binary.sink import Sink
from bonesmith.formats.spine.binary.source import Source
from bonesmith.formats.spine.document import CONSTRAINT_TYPES, DEFAULT_SKIN

_SLOT = reference("slot")
_TYPE_BITS = 7
_SEQUENCE = record(
    field("count", INTEGER),
    field("start", INTEGER, 1),
    field("digits", INTEGER, 0),
    field("setup", INTEGER, 0),
)
_PICTURE = (
    optional("path", 16, SHARED_NAME, None),
    optional("color", 32, RGBA, "ffffffff"),
    optional("sequence", 64, _SEQUENCE, None),
)
_MESH_SIZE = numbers(width=0, height=0)
# A link may be to a later skin, so its name is looked up afterwards, from the index and its byte offset.
_LINKED_SKIN = Codec(lambda source: (source.at, source.unsigned()), reference("skin").write)
# The other slots that show a mesh's timelines through links. JSON readers work them out.
_FOLLOWERS = "timelineSlots"


def _attachment(is_4_3: bool) -> Codec:
    def editor_colour(default: str) -> Step:
        return nonessential(field("color", RGBA, default))

    # In the order of their type codes.
    types = {
        "region": [
            *_PICTURE,
            optional("rotation", 128),
            *numbers(x=0, y=0, scaleX=1, scaleY=1, width=None, height=None),
        ],
        "boundingbox": [geometry.outline(16, is_4_3), editor_colour("60f000ff")],
        "mesh": [
            *_PICTURE,
            geometry.mesh(128, is_4_3),
            *([field(_FOLLOWERS, array(_SLOT), [])] if is_4_3 else []),
            nonessential(field("edges", array(INTEGER), []), *_MESH_SIZE),
        ],
        "linkedmesh": [
            *_PICTURE,
            bit("timelines", 128, True),
            *([field("slot", _SLOT)] if is_4_3 else []),
            field("skin", _LINKED_SKIN, DEFAULT_SKIN),
            field("source" if is_4_3 else "parent", SHARED_NAME),
            nonessential(*_MESH_SIZE),
        ],
        "path": [
            bit("closed", 16),
            bit("constantSpeed", 32, True),
            geometry.outline(64, is_4_3),
            geometry.LENGTHS,
            editor_colour("ff7f00ff"),
        ],
        "point": [*numbers(rotation=0, x=0, y=0), editor_colour("f1f100ff")],
        "clipping": [
            field("end", _SLOT),
            *([bit("convex", 32), bit("inverse", 64)] if is_4_3 else []),
            geometry.outline(16, is_4_3),
            editor_colour("ce3a3aff"),
        ],
    }
    codes = tuple(types)

    def read_type(source: Source, item: Item) -> None:
        keep(item, "type", source.choice(codes, "a type of attachment", source.flags & _TYPE_BITS), "region")

    return record(
        FLAGS,
        Step("type", read_type, lambda sink, item: sink.flag(codes.index(stated(item, "type", "region")))),
        optional("name", 8, SHARED_NAME, None),
        Step(
            None,
            lambda source, item: read_steps(source, types[stated(item, "type", "region")], item),
            lambda sink, item: write_steps(sink, types[stated(item, "type", "region")], item),
        ),
    )


def _read_members(source: Source, skin: Item) -> None:
    """4.3 has one list of constraints, which JSON splits by type."""
    for _ in range(source.count()):
        index = source.unsigned()
        name = source.reference("constraint", index)
        kind = next(kind for kind in CONSTRAINT_TYPES if source.names[kind][index])
        skin.setdefault(kind, []).append(name)


def _write_members(sink: Sink, skin: Item) -> None:
    members = [(kind, name) for kind in CONSTRAINT_TYPES for name in stated(skin, kind, [])]
    sink.unsigned(len(members))
    for kind, name in members:
        sink.reference(kind, name)


def skins(is_4_3: bool) -> Step:
    """The default skin, which is only its attachments, and then the others."""
    attachments = field("attachments", mapping(_SLOT, mapping(SHARED_NAME, _attachment(is_4_3))), {})
    members_4_2 = [field(kind, array(reference(kind)), []) for kind in CONSTRAINT_TYPES[:4]]
    named = (
        field("name", NAME),
        nonessential(field("color", RGBA, "fe9e4fff")),
        field("bones", array(reference("bone")), []),
        *([Step(None, _read_members, _write_members)] if is_4_3 else members_4_2),
        attachments,
    )

    def read(source: Source, data: Item) -> None:
        default: Item = {"name": DEFAULT_SKIN}
        source.trail.append(0)
        read_steps(source, [attachments], default)
        found = {DEFAULT_SKIN: default} if "attachments" in default else {}
        source.trail[-1] = None
        for _ in range(source.count()):
            skin: Item = {}
            source.trail[-1], start = len(found), source.at
            read_steps(source, named, skin)
            found[source.unseen(skin["name"], found, start)] = skin
        source.names["skin"] = list(found)
        for source.trail[-1], skin in enumerate(found.values()):
            _tidy(source, skin)
        source.trail.pop()
        keep(data, "skins", list(found.values()), [])

    def write(sink: Sink, data: Item) -> None:
        listed = sorted(
            enumerate(stated(data, "skins", [])), key=lambda pair: pair[1]["name"] != DEFAULT_SKIN
        )
        has_default = bool(listed) and listed[0][1]["name"] == DEFAULT_SKIN
        # A count of 0 means that there is no default skin, so an empty one lists a slot with nothing in it.
        placeholder: Item = {slot["name"]: {} for slot in stated(data, "slots", [])[:1]}
        if has_default and not placeholder:
            listed, has_default = listed[1:], False
        sink.indices["skin"] = {skin["name"]: index for index, (_, skin) in enumerate(listed)}
        followers = _followers([skin for _, skin in listed])
        sink.trail.append(None)
        if has_default:
            sink.trail[-1], default = listed.pop(0)
            _refuse_members(sink, default)
            write_steps(
                sink, [attachments], {"attachments": _explicit(sink, default, followers) or placeholder}
            )
        else:
            sink.unsigned(0)
        sink.unsigned(len(listed))
        for sink.trail[-1], skin in listed:
            write_steps(sink, named, skin | {"attachments": _explicit(sink, skin, followers)})
        sink.trail.pop()

    return Step("skins", read, write)


def _tidy(source: Source, skin: Item) -> None:
    """Names each link's skin, and drops what JSON leaves unsaid."""
    slots = {slot: named for slot, named in skin.pop("attachments", {}).items() if named}
    keep(skin, "attachments", slots, {})
    for slot, named in slots.items():
        for placeholder, attachment in named.items():
            attachment.pop(_FOLLOWERS, None)
            if attachment.get("type") != "linkedmesh":
                continue
            if attachment.get("slot") == slot:
                del attachment["slot"]
            offset, index = attachment.pop("skin")
            if index >= len(source.names["skin"]):
                source.trail += ["attachments", slot, placeholder, "skin"]
                source.fail(f"skin index {index} is out of range", at=offset, found=index)
            keep(attachment, "skin", source.reference("skin", index), DEFAULT_SKIN)


def _is_link(attachment: Item) -> bool:
    return attachment.get("type") in ("mesh", "linkedmesh") and bool(attachment.get("source"))


def _followers(listed: list[Item]) -> dict[tuple[str, str, str], dict[str, None]]:
    """For a mesh's skin, slot and placeholder, the other slots with a link that plays its timelines."""
    found: dict[tuple[str, str, str], dict[str, None]] = defaultdict(dict)
    for skin in listed:
        for slot, named in stated(skin, "attachments", {}).items():
            for link in filter(_is_link, named.values()):
                if stated(link, "timelines", True) and (link.get("slot") or slot) != slot:
                    found[link.get("skin") or DEFAULT_SKIN, link["slot"], link["source"]][slot] = None
    return found


def _explicit(sink: Sink, skin: Item, followers: dict[tuple[str, str, str], dict[str, None]]) -> Item:
    """A skin's attachments, with what JSON readers would work out stated."""
    slots: Item = defaultdict(dict)
    for slot, named in stated(skin, "attachments", {}).items():
        for placeholder, attachment in named.items():
            others = list(followers.get((skin["name"], slot, placeholder), ()))
            extra: dict[str, Any] = {}
            if _is_link(attachment):
                extra = {"type": "linkedmesh", "slot": attachment.get("slot") or slot}
                extra["skin"] = attachment.get("skin") or DEFAULT_SKIN
                if others:
                    sink.trail += ["attachments", slot, placeholder]
                    problem = f'a link from slot "{others[0]}" that plays the timelines of another link'
                    sink.refuse(problem, "link it to the mesh that has the vertices")
                    del sink.trail[-3:]
            elif attachment.get("type") in ("mesh", "linkedmesh"):
                extra = {"type": "mesh", _FOLLOWERS: others}
            elif attachment.get("type") == "clipping":
                # Ending at its own slot, a clip lasts to the end of the draw order, as with no end.
                extra = {"end": attachment.get("end") or slot}
            slots[slot][placeholder] = attachment | extra
    return slots


def _refuse_members(sink: Sink, default: Item) -> None:
    for kind in ("bones", *CONSTRAINT_TYPES):
        if default.get(kind):
            sink.trail.append(kind)
            fix = 'list them in a named skin, or remove their "skin": true'
            sink.refuse("bones or constraints in the default skin", fix, found=default[kind])
            sink.trail.pop()
