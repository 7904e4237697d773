"""The draw-order timeline."""

from msgspec import UNSET

from bonesmith.base.findings import Place
from bonesmith.compiler.codes import CE_DRAW_ORDER
from bonesmith.compiler.context import Context, Json
from bonesmith.compiler.slots import resolve_emitted
from bonesmith.compiler.timing import Clock
from bonesmith.formats.spec.motion import DrawOrderKey, Offset
from bonesmith.formats.spine.numbers import key_time


def compile_draw_order(
    context: Context, keys: list[DrawOrderKey], clock: Clock, user: str, at: Place
) -> list[Json]:
    """No keys after a fault."""
    user = f"{user} drawOrder"
    is_timed = clock.check(keys, [0], user, at)
    for index, key in enumerate(keys):
        _check_offsets(context, key.offsets or [], f"{user} at t={key.t:g}", at / index / "offsets")
    if not (is_timed and context.report.is_sound(at) and context.are_slots_certain):
        return []
    emitted = []
    for time, key in zip(clock.times(keys, 0), keys, strict=True):
        fields: Json = {"time": key_time(time)}
        if key.offsets is not UNSET:
            # Runtimes walk the slots forward only, and never finish loading offsets in another order.
            moves = sorted(key.offsets, key=lambda move: context.emitted_slots[move.slot])
            fields["offsets"] = [{"slot": move.slot, "offset": move.offset} for move in moves]
        emitted.append(fields)
    return emitted


def _check_offsets(context: Context, offsets: list[Offset], user: str, at: Place) -> None:
    count = len(context.emitted_slots)
    moved: set[str] = set()
    landed: dict[int, str] = {}
    for index, move in enumerate(offsets):
        if not resolve_emitted(context, move.slot, user, at / index / "slot"):
            continue
        start = context.emitted_slots[move.slot]
        end, key = start + move.offset, "offset"
        # While it is unknown which slots are emitted, only a move past all that are declared is sure to fail.
        is_inside = (
            0 <= end < count if context.are_slots_certain else abs(move.offset) < len(context.rig.slots)
        )
        if move.slot in moved:
            trouble, fix, key = "is offset twice in one key", "keep one entry for the slot", "slot"
        elif not is_inside:
            trouble = f"is at index {start} and offset {move.offset} puts it at {end}"
            trouble += f", outside the {count} emitted slots"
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
