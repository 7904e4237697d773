"""Differences in the setup pose: names that one rig lacks, and the values of what both have."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from msgspec import Struct

from bonesmith.judge.diff import fields
from bonesmith.judge.diff.differences import Difference, Site, Table
from bonesmith.judge.diff.fields import Fields
from bonesmith.judge.diff.structure import Outline

# Where one of these differs, the fields after it cannot be compared one for one.
_DECISIVE = ("type", "vertexCount", "weighted")
_NAMED: dict[str, Callable[[Any], Fields]] = {
    "bone": fields.bone_fields,
    "slot": fields.slot_fields,
    "constraint": fields.constraint_fields,
    "skin": fields.skin_fields,
    "event": fields.event_fields,
}


class Unmatched(Struct, frozen=True):
    """The names of one type of thing that only A has, and that only B has."""

    type: str
    a: list[str]
    b: list[str]


def unmatched(a: Outline, b: Outline, pairs: Mapping[str, str]) -> list[Unmatched]:
    found = []
    for kind in _NAMED:
        first, second = getattr(a, f"{kind}s"), getattr(b, f"{kind}s")
        found.append(Unmatched(kind, _without(first, second), _without(second, first)))
    found.append(Unmatched("attachment", _own_attachments(a, b), _own_attachments(b, a)))
    found.append(Unmatched("animation", _without(a.clips, pairs), _without(b.clips, {*pairs.values()})))
    return [each for each in found if each.a or each.b]


def _without(names: Mapping[str, Any], others: Mapping[str, Any] | set[str]) -> list[str]:
    return [name for name in names if name not in others]


def _own_attachments(rig: Outline, other: Outline) -> list[str]:
    """Less those of a slot or skin that the other lacks, which has been said."""
    return [
        "/".join(address)
        for address, each in rig.attachments.items()
        if address not in other.attachments and each.slot in other.slots and each.skin in other.skins
    ]


def setup_differences(a: Outline, b: Outline) -> Iterator[Difference]:
    scales = a.document.skeleton.reference_scale, b.document.skeleton.reference_scale
    header = Site("skeleton", "", a.root / "skeleton", b.root / "skeleton")
    yield from header.compare("referenceScale", *scales, "units")
    for kind, read in _NAMED.items():
        yield from _named(kind, a, b, read)
    yield from _reordered("slot", a.slots, b.slots)
    yield from _reordered("constraint", a.constraints, b.constraints)
    bones = [*a.bones], [*b.bones]
    same_indices = bones[0] == bones[1]
    for address, entry in a.attachments.items():
        other = b.attachments.get(address)
        if other is not None and not (same_indices and entry.attachment == other.attachment):
            site = Site("attachment", "/".join(address), entry.place, other.place)
            yield from _compared(site, *map(fields.attachment_fields, (entry, other), bones))


def _named(kind: str, a: Outline, b: Outline, read: Callable[[Any], Fields]) -> Iterator[Difference]:
    group = f"{kind}s"
    others = {name: (index, each) for index, (name, each) in enumerate(getattr(b, group).items())}
    for index, (name, each) in enumerate(getattr(a, group).items()):
        if name not in others or each == others[name][1]:
            continue
        other_index, other = others[name]
        steps = (name, name) if kind == "event" else (index, other_index)
        owner = each.type if kind == "constraint" else kind
        site = Site(owner, name, a.root / group / steps[0], b.root / group / steps[1])
        yield from _compared(site, read(each), read(other))


def _compared(site: Site, a: Fields, b: Fields) -> Iterator[Difference]:
    for field, value in a.items():
        other = b.get(field)
        if field == "vertices" and a["weighted"]:
            value, other = _shared_cells(value, b[field])
        yield from site.compare(field, value, other, fields.unit_of(site.type, field))
        if field in _DECISIVE and value != other:
            return


def _shared_cells(a: Table, b: Table) -> tuple[Table, Table]:
    """A bone that only one rig binds a vertex to shows under its weights."""
    shared = [cell for cell in a.cells if cell in b.cells]
    return Table({cell: a.cells[cell] for cell in shared}), Table({cell: b.cells[cell] for cell in shared})


def _reordered(kind: str, a: Mapping[str, Any], b: Mapping[str, Any]) -> Iterator[Difference]:
    """The name that has moved furthest among those that both have; the others only make room for it."""
    first = {name: index for index, name in enumerate(name for name in a if name in b)}
    second = {name: index for index, name in enumerate(name for name in b if name in a)}
    if first != second:
        name = max(first, key=lambda each: abs(first[each] - second[each]))
        yield Site(kind, name, None, None).difference("order", "position", [*a].index(name), [*b].index(name))
