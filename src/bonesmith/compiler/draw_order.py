"""The draw-order timelines: of all the slots, and of a folder of them."""

from msgspec import UNSET

from bonesmith.base.findings import Place
from bonesmith.base.names import suggest
from bonesmith.compiler.codes import CE_DRAW_ORDER
from bonesmith.compiler.context import Context, Json
from bonesmith.compiler.sheet import Sheet
from bonesmith.compiler.slots import resolve_emitted
from bonesmith.formats.spec.motion import DrawOrderKey, Folder, Offset
from bonesmith.formats.spine.numbers import key_time

Order = dict[str, int]
"""The setup position of each slot that a timeline orders."""


def add_draw_order(sheet: Sheet, keys: list[DrawOrderKey], at: Place) -> None:
    sheet.put(("drawOrder",), _keys(sheet, keys, sheet.context.emitted_slots, "drawOrder", at), at)


def add_folder(sheet: Sheet, folder: Folder, at: Place) -> None:
    context, user = sheet.context, f"{sheet.user} drawOrderFolder"
    order: Order = {}
    for index, slot in enumerate(folder.slots):
        if resolve_emitted(context, slot, user, at / "slots" / index) and slot in order:
            message = f'{user} lists slot "{slot}" twice'
            context.report.add(
                CE_DRAW_ORDER.fail(message, at / "slots" / index, found=slot, fix="list it once")
            )
        order[slot] = index
    if not context.report.is_sound(at / "slots"):
        sheet.clock.check(folder.keys, [0], user, at / "keys")
    elif keys := _keys(sheet, folder.keys, order, "drawOrderFolder", at / "keys"):
        folders = sheet.timelines.setdefault("drawOrderFolder", [])
        output = sheet.output / "drawOrderFolder" / len(folders)
        context.trace(output, at)
        context.trace(output / "keys", at / "keys", "timed")
        folders.append({"slots": folder.slots, "keys": keys})


def _keys(sheet: Sheet, keys: list[DrawOrderKey], order: Order, name: str, at: Place) -> list[Json]:
    """No keys after a fault."""
    context, user = sheet.context, f"{sheet.user} {name}"
    is_timed = sheet.clock.check(keys, [0], user, at)
    for index, key in enumerate(keys):
        _check_offsets(context, key.offsets or [], order, f"{user} at t={key.t:g}", at / index / "offsets")
    if not (is_timed and context.report.is_sound(at) and context.are_slots_certain):
        return []
    emitted = []
    for time, key in zip(sheet.clock.times(keys, 0), keys, strict=True):
        fields: Json = {"time": key_time(time)}
        if key.offsets is not UNSET:
            # Runtimes walk the slots forward only, and never finish loading offsets in another order.
            moves = sorted(key.offsets, key=lambda move: order[move.slot])
            fields["offsets"] = [{"slot": move.slot, "offset": move.offset} for move in moves]
        emitted.append(fields)
    return emitted


def _check_offsets(context: Context, offsets: list[Offset], order: Order, user: str, at: Place) -> None:
    count = len(order)
    among = "emitted slots" if order is context.emitted_slots else "slots of the folder"
    moved: set[str] = set()
    landed: dict[int, str] = {}
    for index, move in enumerate(offsets):
        if not resolve_emitted(context, move.slot, user, at / index / "slot"):
            continue
        if move.slot not in order:
            message = f'{user}: slot "{move.slot}" is not in the folder'
            fix = f'add it to "slots", or name another; {suggest(move.slot, order, "slot")}'
            context.report.add(CE_DRAW_ORDER.fail(message, at / index / "slot", found=move.slot, fix=fix))
            continue
        start = order[move.slot]
        end, key = start + move.offset, "offset"
        # While it is unknown which slots are emitted, only a move past all that are declared is sure to fail.
        is_inside = (
            0 <= end < count if context.are_slots_certain else abs(move.offset) < len(context.rig.slots)
        )
        if move.slot in moved:
            trouble, fix, key = "is offset twice in one key", "keep one entry for the slot", "slot"
        elif not is_inside:
            trouble = f"is at index {start} and offset {move.offset} puts it at {end}"
            trouble += f", outside the {count} {among}"
            fix = f"use an offset from {-start} to {count - 1 - start}"
        elif end in landed and context.are_slots_certain:
            trouble = f'lands at index {end}, as "{landed[end]}" does'
            fix = "change one offset; slots with no entry fill the places that are left"
        else:
            trouble = fix = ""
        if trouble:
            message = f'{user}: slot "{move.slot}" {trouble}'
            context.report.add(
                CE_DRAW_ORDER.fail(message, at / index / key, found=getattr(move, key), fix=fix)
            )
        elif context.report.is_readable(at / index / "offset"):
            landed[end] = move.slot
        moved.add(move.slot)
