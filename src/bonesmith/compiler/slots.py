"""The slot list, with each slot's setup pose from whichever spec states it."""

from msgspec import UNSET

from bonesmith.base.findings import Place
from bonesmith.compiler.codes import CE_NO_SETUP_POSE, CE_SLOT_UNFILLED, CE_TWO_AUTHORS
from bonesmith.compiler.context import OUTPUT, Context, Json, declared, ordered
from bonesmith.compiler.names import Names
from bonesmith.formats.spec.rig import Slot
from bonesmith.formats.spine.numbers import hex_colour

DeclaredSlots = list[tuple[Slot, Place]]


def declare_slots(context: Context) -> DeclaredSlots:
    """The slots that have a name of their own. Skins need these before the slots can be emitted."""
    named = []
    for index, slot in enumerate(context.rig.slots):
        at = context.rig_at / "slots" / index
        has_bone = context.bones.resolve(slot.bone, f'slot "{slot.name}"', at / "bone")
        if not context.slots.declare(slot.name, at / "name"):
            context.are_slots_certain = False
            continue
        named.append((slot, at))
        if has_bone:
            context.slot_bones[slot.name] = slot.bone
        for rank, name in enumerate(slot.external):
            fill_slot(context, slot.name).declare(name, at / "external" / rank)
        if context.report.is_faulty(at / "external"):
            fill_slot(context, slot.name).admit_unknown()
    context.meta.slots = [slot.name for slot, _ in named]
    return named


def fill_slot(context: Context, slot: str) -> Names:
    """Marks a slot as filled, and returns the table of its attachments."""
    if slot not in context.placeholders:
        context.placeholders[slot] = context.names("attachment")
    return context.placeholders[slot]


def lose_fill(context: Context) -> None:
    """Notes that a fault hides some attachments, or the slot that they belong to."""
    context.are_slots_certain = False


def resolve_attachment(context: Context, slot: str, name: str, user: str, at: Place) -> bool:
    """Whether some skin has the attachment. While slots are uncertain, an empty one may have any."""
    if slot not in context.placeholders and not context.are_slots_certain:
        return False
    table = context.placeholders.get(slot) or context.names("attachment")
    return table.resolve(name, user, at)


def resolve_emitted(context: Context, slot: str, user: str, at: Place) -> bool:
    """Whether a slot that an animation names is in the skeleton."""
    if not context.slots.resolve(slot, user, at):
        return False
    if slot not in context.emitted_slots:
        message = f'{user} names slot "{slot}", which nothing fills, so it is not one this rig emits'
        fix = 'fill the slot in a skin, or give it "keep": true'
        context.report.add(CE_SLOT_UNFILLED.fail(message, at, found=slot, fix=fix))
    return slot in context.emitted_slots


def compile_slots(context: Context, slots: DeclaredSlots) -> list[Json]:
    home, report = context.motion_at / "setup", context.report
    strays = [
        name
        for name in context.motion.setup
        if not context.slots.resolve(name, "setup", home / name, is_key=True)
    ]
    is_setup_whole = not strays and not report.is_faulty(home)
    emitted: list[Json] = []
    for slot, at in slots:
        is_filled = slot.name in context.placeholders
        is_keep_known = report.is_omitted(at, "keep")
        if not (is_filled or slot.keep) and context.are_slots_certain and is_keep_known:
            message = f'slot "{slot.name}" is left out, because nothing fills it'
            fix = 'fill it in a skin, or give it "keep": true; if it is a spare, ignore this'
            report.add(CE_SLOT_UNFILLED.note(message, at, found=slot.name, fix=fix))
            continue
        has_pose = slot.attachment is not UNSET or slot.name in context.motion.setup
        has_pose |= context.meta.stage_box is not None and context.meta.stage_box.slot == slot.name
        if is_filled and not has_pose and is_setup_whole and report.is_omitted(at, "attachment"):
            _report_no_pose(context, slot, at)
        output = OUTPUT / "slots" / len(emitted)
        context.trace(output, at)
        context.emitted_slots[slot.name] = len(emitted)
        fields = declared(slot, "keep", "external") | _setup_pose(context, slot, at, output)
        if slot.name not in context.slot_bones:
            fields["bone"] = next(iter(context.placed), "")  # A stand-in, so that the gate can go on.
        if fields.get("attachment", "") is None:
            del fields["attachment"]
        emitted.append(ordered(fields, Slot.__struct_encode_fields__))
    return emitted


def _setup_pose(context: Context, slot: Slot, at: Place, output: Place) -> Json:
    """Checks the slot's setup pose, and returns the fields that the motion spec gives it."""
    user, report = f'slot "{slot.name}"', context.report
    if slot.attachment:
        resolve_attachment(context, slot.name, slot.attachment, user, at / "attachment")
    setup, setup_at = context.motion.setup.get(slot.name), context.motion_at / "setup" / slot.name
    if setup is None:
        return {}
    fields = declared(setup)
    if slot.attachment is not UNSET or (setup.color and slot.color):
        key = "attachment" if slot.attachment is not UNSET else "color"
        message = f'{user} has a setup pose both here and in the "{key}" of the rig\'s slot'
        report.add(CE_TWO_AUTHORS.fail(message, setup_at, fix="state the slot's setup pose in one file only"))
    if setup.attachment:
        resolve_attachment(context, slot.name, setup.attachment, user, setup_at / "attachment")
    if setup.color:
        fields["color"] = hex_colour(setup.color)
    for key in fields:
        context.trace(output / key, setup_at / key, "whole")
    return fields


def _report_no_pose(context: Context, slot: Slot, at: Place) -> None:
    first = next(iter(context.placeholders[slot.name].places), "...")
    fix = f'add "attachment": "{first}" (or null, to show nothing), or give it a "setup" in the motion spec'
    context.report.add(CE_NO_SETUP_POSE.fail(f'no setup pose for slot "{slot.name}"', at, fix=fix))
