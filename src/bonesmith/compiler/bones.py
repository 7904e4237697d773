"""The bone list."""

from bonesmith.base.findings import Place
from bonesmith.compiler.codes import CE_PARENT_ORDER, CE_SECOND_ROOT
from bonesmith.compiler.context import OUTPUT, Context, Json, PlacedBone, declared, ordered
from bonesmith.compiler.measured import Measurements
from bonesmith.compiler.setup_pose import Frame, child_frame
from bonesmith.formats.spec.rig import Bone

_PLACING_KEYS = ("parent", "from", "x", "y", "rotation", "scaleX", "scaleY", "shearX", "shearY", "inherit")


def compile_bones(context: Context) -> list[Json]:
    home, report = context.rig_at / "bones", context.report
    is_named = [
        context.bones.declare(bone.name, home / index / "name")
        for index, bone in enumerate(context.rig.bones)
    ]
    measurements = Measurements(context)
    emitted: list[Json] = []
    for index, bone in enumerate(context.rig.bones):
        at = home / index
        parent = _parent(context, bone, index, at)
        fields = declared(bone, "from") | measurements.fields(bone, parent, at)
        if not is_named[index]:
            continue
        fields.pop("parent", None)
        frame = context.placed[parent].frame if parent else Frame()
        is_known = report.is_sound(at) or all(report.is_sound(at / key) for key in _PLACING_KEYS)
        frame = child_frame(frame, fields) if frame and is_known else None
        if parent is None and emitted and not is_known:
            parent = emitted[0]["name"]  # A stand-in, so that the gate can still look at the rest.
        context.placed[bone.name] = PlacedBone(len(emitted), parent, frame, at, fields.get("length", 0))
        context.trace(OUTPUT / "bones" / len(emitted), at)
        emitted.append(
            ordered(fields | ({"parent": parent} if parent else {}), Bone.__struct_encode_fields__)
        )
    return emitted


def _parent(context: Context, bone: Bone, index: int, at: Place) -> str | None:
    user, report = f'bone "{bone.name}"', context.report
    if not bone.parent:
        if index and context.placed and report.is_omitted(at, "parent"):
            fix = f'add "parent": "{next(iter(context.placed))}"'
            report.add(CE_SECOND_ROOT.warn(f"{user} has no parent, so it is a second root", at, fix=fix))
        return None
    if not context.bones.resolve(bone.parent, user, at / "parent"):
        return None
    if bone.parent in context.placed:
        return bone.parent
    message = f'{user} names parent "{bone.parent}", which is not declared before it'
    fix = f'move "{bone.parent}" earlier in "bones"'
    if bone.parent == bone.name:
        message, fix = f"{user} names itself as its parent", "name another bone; only the root has no parent"
    # Every child of a late parent is cured by the same move.
    late = context.bones.places[bone.parent]
    if not report.is_faulty(late):
        report.add(CE_PARENT_ORDER.fail(message, at / "parent", found=bone.parent, fix=fix))
    report.distrust(late)
    report.distrust(at / "parent")
    return None
