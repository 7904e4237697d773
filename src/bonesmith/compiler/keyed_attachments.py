"""The timelines of attachments: deforms, and the frames of sequences."""

from itertools import accumulate

from msgspec import UNSET

from bonesmith.base.findings import Place
from bonesmith.compiler.addresses import geometry_at, resolve_address, source_of
from bonesmith.compiler.codes import CE_DEFORM, CE_SEQUENCE
from bonesmith.compiler.context import Context, Json, declared
from bonesmith.compiler.sheet import Sheet
from bonesmith.formats.spec.motion import AttachmentTrack, DeformKey, DeformTrack, SequenceTrack
from bonesmith.formats.spine.attachments import Address, influences
from bonesmith.formats.spine.document import DEFAULT_SKIN
from bonesmith.formats.spine.numbers import key_time


def add_deform(sheet: Sheet, track: DeformTrack, at: Place) -> None:
    context, keys_at, address = sheet.context, at / "keys", _address(track)
    user, path = f'{sheet.user} deform of "{track.attachment}"', ("attachments", *address, "deform")
    is_timed = sheet.clock.check(track.keys, [0], user, keys_at)
    sheet.easings.check(track.keys, 1, user, keys_at)
    if (keyed := _keyed(sheet, address, path, at)) is None:
        return
    geometry = geometry_at(context, address)
    if "vertices" not in geometry:
        message = f"{user}: a {keyed.get('type', 'region')} has no vertices to move"
        fix = "make it a mesh, or key its bone"
        context.report.add(CE_DEFORM.fail(message, at / "attachment", found=track.attachment, fix=fix))
        return
    starts = _starts(geometry) if any(key.from_vertex is not UNSET for key in track.keys) else []
    fields = [_moves(context, key, starts, user, keys_at / index) for index, key in enumerate(track.keys)]
    if is_timed and context.report.is_sound(keys_at):
        times = sheet.clock.times(track.keys, 0)
        sheet.put(path, sheet.easings.timeline(track.keys, times, fields, lambda _: ([0], [1])), keys_at)


def add_sequence(sheet: Sheet, track: SequenceTrack, at: Place) -> None:
    context, keys_at, address = sheet.context, at / "keys", _address(track)
    user, path = f'{sheet.user} sequence of "{track.attachment}"', ("attachments", *address, "sequence")
    is_timed = sheet.clock.check(track.keys, [0], user, keys_at)
    if (keyed := _keyed(sheet, address, path, at)) is None:
        return
    # A mesh with one image may still be keyed for the sake of its links.
    if "sequence" not in keyed and not _has_link_with_frames(context, address):
        if context.report.is_sound(context.rig_at / "skins"):
            message, fix = (
                f"{user}: it has no frames",
                'give the attachment a "sequence", or remove the track',
            )
            context.report.add(CE_SEQUENCE.fail(message, at / "attachment", found=track.attachment, fix=fix))
    elif is_timed and context.report.is_sound(keys_at):
        times = sheet.clock.times(track.keys, 0)
        keys = [
            {"time": key_time(time)} | declared(key, "t") for time, key in zip(times, track.keys, strict=True)
        ]
        sheet.put(path, keys, keys_at)


def _address(track: AttachmentTrack) -> Address:
    return track.skin or DEFAULT_SKIN, track.slot, track.attachment


def _keyed(sheet: Sheet, address: Address, path: tuple[str, ...], at: Place) -> Json | None:
    context = sheet.context
    keyed = resolve_address(context, address, sheet.user, at, "attachment")
    if keyed is None or not sheet.claim(path, sheet.user, at):
        return None
    if "source" in keyed and keyed.get("timelines", True):
        code = CE_DEFORM if path[-1] == "deform" else CE_SEQUENCE
        message = f'{sheet.user} keys linked mesh "{address[2]}", which plays only the keys of its source'
        fix = f'key "{keyed["source"]}" instead, or give the link "timelines": false'
        context.report.add(code.warn(message, at / "attachment", found=address[2], fix=fix))
    return keyed


def _has_link_with_frames(context: Context, address: Address) -> bool:
    return any(
        fields and "source" in fields and "sequence" in fields and source_of(link, fields) == address
        for link, fields in context.attachments.items()
    )


def _starts(geometry: Json) -> list[int]:
    """Where each vertex starts among a deform's numbers, and then where they end. Empty if unknown."""
    count = len(geometry["uvs"]) // 2 if "uvs" in geometry else geometry["vertexCount"]
    if len(geometry["vertices"]) == 2 * count:
        return list(range(0, 2 * count + 1, 2))
    try:
        return list(accumulate((2 * len(vertex) for vertex in influences(geometry["vertices"])), initial=0))
    except ValueError:
        return []


def _moves(context: Context, key: DeformKey, starts: list[int], user: str, at: Place) -> Json:
    """A key's emitted fields. Whether `offset` fits the attachment is for the gate."""
    fields: Json = {} if key.offset is UNSET else {"offset": key.offset}
    moves = key.vertices if isinstance(key.vertices, list) else None
    start_key = "offset" if key.from_vertex is UNSET else "fromVertex"
    trouble = fix = ""
    if key.from_vertex is not UNSET and fields:
        trouble, fix = 'has both "offset" and "fromVertex"', "keep one"
    elif moves is None and (fields or key.from_vertex is not UNSET):
        if context.report.is_omitted(at, "vertices"):
            trouble, fix = (
                f'has "{start_key}" and no "vertices"',
                'add "vertices"; for the setup shape, give neither',
            )
    elif moves is not None and key.from_vertex is not UNSET and starts:
        first, last = key.from_vertex, key.from_vertex + (len(moves) + 1) // 2
        if last >= len(starts):
            trouble = f"moves vertices {first} to {last - 1}, and there are {len(starts) - 1}"
            fix = 'count vertices from 0, and give "vertices" one x, y pair for each'
        elif starts[last] - starts[first] != 2 * (last - first):
            trouble = "counts in vertices, and moves one that several bones hold"
            fix = f'write "offset": {starts[first]}, and give an x, y pair for each weight'
        else:
            fields["offset"] = starts[first]
    if trouble:
        context.report.add(
            CE_DEFORM.fail(f"{user}: the key at t={key.t:g} {trouble}", at / start_key, fix=fix)
        )
    return fields if moves is None else fields | {"vertices": moves}
