"""Attachments of any type: their sizes, their regions, and what a simple renderer cannot draw."""

from collections import defaultdict
from collections.abc import Iterator

from bonesmith.base.findings import Finding, Place
from bonesmith.base.names import listed, suggest
from bonesmith.compiler.gate.codes import (
    A11_NO_CLIPPING_ATTACHMENTS,
    A12_NO_DARK_COLOR,
    A44_LINKED_MESH_STATES_NO_GEOMETRY_OF_ITS_OWN,
)
from bonesmith.compiler.gate.subject import Subject, Waivable, target_of
from bonesmith.formats.spine.codes import A03_REGION_WIDTH_HEIGHT_FINITE, A08_REGION_NAMES_MATCH_ATTACHMENTS

_GEOMETRY = ("uvs", "triangles", "vertices", "hull", "edges")


def region_sizes(subject: Subject) -> Iterator[Waivable]:
    """Reading has refused a missing size. One of 0 draws nothing, and one below 0 draws mirrored."""
    for entry in subject.entries.values():
        for name, size in (("width", entry.attachment.width), ("height", entry.attachment.height)):
            if entry.attachment.type == "region" and size is not None and size <= 0:
                finding = A03_REGION_WIDTH_HEIGHT_FINITE.fail(
                    f"{entry.label} has {name} {size:g}",
                    entry.place / name,
                    found=size,
                    required="above 0",
                    fix=f'set "{name}" to that of its image; to mirror it, use a negative scale',
                )
                yield Waivable(target_of(entry), finding, is_harmless=size == 0)


def links_have_no_geometry(subject: Subject) -> Iterator[Finding]:
    for entry in subject.meshes:
        stated = [name for name in _GEOMETRY if getattr(entry.attachment, name)]
        if entry.attachment.is_linked and stated:
            yield A44_LINKED_MESH_STATES_NO_GEOMETRY_OF_ITS_OWN.fail(
                f'{entry.label} links to "{entry.attachment.source}", and runtimes drop its {listed(stated)}',
                entry.place / stated[0],
                found=stated,
                fix=f'remove {listed(stated)}, or remove "source" to make it a mesh of its own',
            )


def region_names(subject: Subject) -> Iterator[Finding]:
    yield from _unfilled_placeholders(subject)
    if not subject.profile.one_part_a_page:
        return
    for entry in subject.entries.values():
        region = next(iter(entry.region_names()), None)
        if region in subject.regions and region != entry.placeholder:
            yield A08_REGION_NAMES_MATCH_ATTACHMENTS.fail(
                f'{entry.label} shows region "{region}", and the target renderer needs the two names equal',
                entry.place,
                found=entry.placeholder,
                required=region,
                fix=f'call the attachment "{region}", or its image "{entry.placeholder}"',
            )


def _unfilled_placeholders(subject: Subject) -> Iterator[Finding]:
    """Only a warning: a game can fill a placeholder from a skin that it makes itself."""
    filled: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for _, slot, placeholder in subject.entries:
        filled[slot][placeholder] = None
    slots = {slot.name for slot in subject.document.slots}
    if not filled.keys() <= slots:  # A skin's misspelt slot, already reported, would echo here.
        return
    wanted: dict[tuple[str, str], Place] = {}
    for index, each in enumerate(subject.document.slots):
        if each.attachment and each.attachment not in filled[each.name]:
            wanted[each.name, each.attachment] = subject.root / "slots" / index / "attachment"
    for _, timeline in subject.keyed("slots", ("attachment",)):
        for index, key in enumerate(timeline.keys):
            if key.name and timeline.target in slots and key.name not in filled[timeline.target]:
                wanted.setdefault((timeline.target, key.name), timeline.place / index / "name")
    for (slot, name), at in wanted.items():
        message = f'slot "{slot}" is set to attachment "{name}", which no skin has, so it shows nothing'
        fix = suggest(name, filled[slot], "attachment")
        yield A08_REGION_NAMES_MATCH_ATTACHMENTS.warn(message, at, found=name, fix=fix)


def no_clipping(subject: Subject) -> Iterator[Finding]:
    for entry in subject.entries.values():
        if entry.attachment.type == "clipping":
            fix = "cut the art itself and remove the clip, or use a profile without this rule"
            yield A11_NO_CLIPPING_ATTACHMENTS.fail(
                f"the target renderer would skip {entry.label}", entry.place, found="clipping", fix=fix
            )


def no_dark_colour(subject: Subject) -> Iterator[Finding]:
    ignored = "which the target renderer ignores"
    for index, slot in enumerate(subject.document.slots):
        if slot.dark:
            at = subject.root / "slots" / index / "dark"
            message = f'slot "{slot.name}" has a dark colour, {ignored}'
            yield A12_NO_DARK_COLOR.fail(message, at, found=slot.dark, fix='remove "dark"')
    for animation, timeline in subject.keyed("slots", ("rgba2", "rgb2")):
        message = f'animation "{animation}" keys {timeline.label}, {ignored}'
        fix = f"key {timeline.name.removesuffix('2')} instead"
        yield A12_NO_DARK_COLOR.fail(message, timeline.place, found=timeline.name, fix=fix)
