"""Where the rig says that things are in the setup pose: the stage's box, and bones along an axis."""

import math
from collections.abc import Iterator

from bonesmith.base.findings import Finding
from bonesmith.compiler.gate.codes import A50_STAGE_BOX_IS_THE_STAGE, A51_BONES_LIE_ALONG_THEIR_DECLARED_AXIS
from bonesmith.compiler.gate.rules.archetype import unknown_bone
from bonesmith.compiler.gate.subject import Skip, Subject
from bonesmith.formats.meta import BoneAxis

# Skeleton units. Positions are posed in float32, so the tolerance also grows with the stage.
_SAME_POINT = 0.01
_FLOAT32_SLACK = 1e-6
_SAME_ANGLE = 1e-4


def box_is_the_stage(subject: Subject) -> Iterator[Finding]:
    declared, code = subject.declared("a stage box").stage_box, A50_STAGE_BOX_IS_THE_STAGE
    if declared is None:
        raise Skip("the rig declares no skeleton.stageBox")
    stage, again = subject.document.skeleton, "make the change in the rig spec, and build again"
    boxes = [
        entry
        for entry in subject.entries.values()
        if (entry.slot, entry.placeholder) == (declared.slot, declared.attachment)
        and entry.attachment.type == "boundingbox"
    ]
    if not boxes:
        message = f'the stage box, bounding box "{declared.attachment}" in slot "{declared.slot}", is missing'
        yield code.fail(message, subject.root / "skins", required=declared.attachment, fix=again)
        return
    left, bottom, width, height = (stage.x or 0, stage.y or 0, stage.width or 0, stage.height or 0)
    corners = [(x, y) for x in (left, left + width) for y in (bottom, bottom + height)]
    slack = _SAME_POINT + _FLOAT32_SLACK * max(abs(left) + abs(width), abs(bottom) + abs(height))
    for box in boxes:
        points = subject.setup_points(box)
        is_met = all(any(math.dist(corner, point) <= slack for point in points) for corner in corners)
        if len(points) != len(corners) or not is_met:
            yield code.fail(
                f"{box.label} is not the {width:g}x{height:g} stage at {left:g}, {bottom:g} at setup",
                box.place / "vertices",
                found=[[round(x, 2), round(y, 2)] for x, y in points[:8]],
                required=[list(corner) for corner in corners],
                fix=f"keep its slot on a root bone that no constraint moves; {again}",
            )


def bones_lie_along_axes(subject: Subject) -> Iterator[Finding]:
    axes = subject.declared("axes").invariants.axes
    if not axes:
        raise Skip("the rig declares no invariants.axes")
    for axis in axes:
        if unknown := [name for name in (*axis.through, *axis.bones) if name not in subject.bones]:
            yield unknown_bone(A51_BONES_LIE_ALONG_THEIR_DECLARED_AXIS, subject, unknown[0], "axes")
        else:
            yield from _along(subject, axis)


def _along(subject: Subject, axis: BoneAxis) -> Iterator[Finding]:
    code, at = A51_BONES_LIE_ALONG_THEIR_DECLARED_AXIS, subject.root / "bones"
    (*_, x, y), (*_, to_x, to_y) = (subject.setup_world(name) for name in axis.through)
    if math.dist((x, y), (to_x, to_y)) <= _SAME_POINT:
        first, second = axis.through
        message = f'axis "{axis.name}" has no direction, as bones "{first}" and "{second}" are in one place'
        yield code.fail(message, at / subject.bones[second], fix='name two bones that are apart in "through"')
        return
    line = math.degrees(math.atan2(to_y - y, to_x - x))
    for name in axis.bones:
        a, b, c, d, _, _ = subject.setup_world(name)
        # An axis is a line, so a bone may point either way along it.
        turn = (line - math.degrees(math.atan2(c, a)) + 90) % 180 - 90
        if abs(turn) > axis.tolerance + _SAME_ANGLE:
            bone = subject.document.bones[subject.bones[name]]
            is_parent_mirrored = (a * d - b * c) * bone.scale_x * bone.scale_y < 0
            yield code.fail(
                f'bone "{name}" lies {abs(turn):.4g} degrees off axis "{axis.name}" in the setup pose',
                at / subject.bones[name] / "rotation",
                found=round(abs(turn), 4),
                required=f"at most {axis.tolerance:g}",
                fix=f'add {-turn if is_parent_mirrored else turn:.4g} to its "rotation"',
            )
