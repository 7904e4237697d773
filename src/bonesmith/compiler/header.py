"""The skeleton's header, and the stage that it states."""

from msgspec import UNSET

from bonesmith.base.findings import Place
from bonesmith.compiler.art import Art
from bonesmith.compiler.codes import CE_NO_STAGE, CE_STAGE_BOX
from bonesmith.compiler.context import OUTPUT, Context, Json, declared, ordered
from bonesmith.compiler.editor import images_path
from bonesmith.compiler.slots import fill_slot, lose_fill
from bonesmith.formats.meta import StageBox
from bonesmith.formats.spec.rig import Header
from bonesmith.formats.spine.document import DEFAULT_SKIN
from bonesmith.formats.spine.numbers import rounded
from bonesmith.formats.spine.versions import VERSION


def compile_header(context: Context) -> Json:
    header, at, manifest = context.rig.skeleton, context.rig_at / "skeleton", context.manifest
    context.trace(OUTPUT / "skeleton", at)
    stage = {"width": header.width, "height": header.height}
    if manifest is not None:
        crop = {"width": manifest.crop.w, "height": manifest.crop.h}
        stage = {key: crop[key] if size is UNSET else size for key, size in stage.items()}
    fields = {"spine": VERSION} | declared(header, "stageBox")
    if all(stage.values()):
        return fields | stage
    # A rig with `from` bones has been told that it needs a manifest, which would give it a stage too.
    awaits_manifest = manifest is None and any(bone.measured for bone in context.rig.bones)
    is_stated = context.report.is_omitted(at, *stage)
    if set(stage.values()) != {None} and is_stated and not awaits_manifest:
        fix = 'give "skeleton" a "width" and a "height", or make both null for no stage'
        context.report.add(
            CE_NO_STAGE.fail("the rig has no stage size", at, required="width and height", fix=fix)
        )
    return {key: value for key, value in fields.items() if key not in stage}


def with_images(context: Context, header: Json, art: Art) -> Json:
    """The header as it is emitted, once every image is known."""
    images = header["images"] if "images" in header else images_path(context, art.paths())
    fields = ordered(header | {"images": images}, ("spine", *Header.__struct_encode_fields__))
    return {key: value for key, value in fields.items() if value is not None or key != "images"}


def stage_box(context: Context, header: Json, output: Place) -> None:
    """Adds the stage's corners to the default skin, whose attachments are at `output`.

    A box of that name that the skin already has is kept, and the gate compares it with the stage.
    """
    box, at, report = context.rig.skeleton.stage_box, context.rig_at / "skeleton" / "stageBox", context.report
    if box is UNSET and report.is_readable(at):
        return
    if not (box and context.slots.resolve(box.slot, "stageBox", at / "slot") and report.is_sound(at)):
        lose_fill(context)
        return
    context.meta.stage_box = StageBox(box.slot, box.attachment)
    address, names = (DEFAULT_SKIN, box.slot, box.attachment), fill_slot(context, box.slot)
    if address in context.attachments:
        return
    if box.attachment not in names:
        names.declare(box.attachment, at / "attachment")
    context.attachments[address] = _box(context, header, box.slot, at)
    context.trace(output / box.slot / box.attachment, at, "whole")


def _box(context: Context, header: Json, slot: str, at: Place) -> Json | None:
    report, bone = context.report, context.slot_bones.get(slot)
    if "width" not in header:
        if report.is_sound(context.rig_at / "skeleton"):
            fix = 'give "skeleton" a "width" and a "height", or remove "stageBox"'
            report.add(CE_STAGE_BOX.fail("stageBox asks for a box, and the rig has no stage", at, fix=fix))
        return None
    frame = context.binding_frame(bone, "the stage's box") if bone else None
    if bone is None or frame is None:
        return None
    if context.placed[bone].parent is not None:
        root = next(iter(context.placed))
        message = f'stageBox names slot "{slot}", which would move with bone "{bone}"'
        fix = f'put the slot on the root bone, "{root}"'
        report.add(CE_STAGE_BOX.fail(message, at / "slot", found=bone, required=root, fix=fix))
        return None
    left, bottom = header.get("x", 0), header.get("y", 0)
    right, top = left + header["width"], bottom + header["height"]
    corners = ((left, bottom), (right, bottom), (right, top), (left, top))
    vertices = [rounded(number) for corner in corners for number in frame.local(corner)]
    return {"type": "boundingbox", "vertexCount": 4, "vertices": vertices}
