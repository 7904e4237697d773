"""Everything that must hold before a document can be posed.

Kernels trust their arrays, so this is where every name, index and size is proved. The gate reports
these findings under their assertions; a command that only reads refuses on them and on nothing else.
"""

from collections.abc import Iterator

from bonesmith.base import limits
from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.formats.spine import document as spine
from bonesmith.formats.spine.atlas import Atlas
from bonesmith.formats.spine.codes import A00_ROUNDTRIP_PARSE, A43_TWO_COLOR_TINT_LOADS_AND_POSES_AS_WRITTEN
from bonesmith.formats.spine.soundness.animations import check_animations
from bonesmith.formats.spine.soundness.attachments import check_attachments
from bonesmith.formats.spine.soundness.scope import Scope, is_colour, is_mode, resolves, unique


def soundness(document: spine.Document, atlas: Atlas, root: Place) -> Iterator[Finding]:
    try:
        limits.BONES.check(len(document.bones), root / "bones", "split the rig")
        limits.SLOTS.check(len(document.slots), root / "slots", "split the rig")
        limits.CONSTRAINTS.check(len(document.constraints), root / "constraints", "split the rig")
        scope = Scope(document, root)
        yield from _bones(scope)
        yield from _slots(scope)
        yield from _constraints(scope)
        yield from _skins(scope)
        yield from check_attachments(scope, atlas)
        yield from check_animations(scope)
    except Refused as refusal:
        yield from refusal.findings


def _bones(scope: Scope) -> Iterator[Finding]:
    bones, at = scope.document.bones, scope.root / "bones"
    if not bones:
        yield A00_ROUNDTRIP_PARSE.fail("the skeleton has no bones", at, fix='add {"name": "root"}')
    yield from unique([bone.name for bone in bones], "bone", at)
    earlier: set[str] = set()
    for index, bone in enumerate(bones):
        user, place = f'bone "{bone.name}"', at / index
        if bone.parent and bone.parent not in earlier:
            yield from resolves(bone.parent, scope.bones, "parent", user, place / "parent")
            if bone.parent in scope.bones:
                message = f'{user} names parent "{bone.parent}", which is not declared before it'
                fix = f'move "{bone.parent}" earlier in "bones"'
                yield A00_ROUNDTRIP_PARSE.fail(message, place / "parent", found=bone.parent, fix=fix)
        yield from is_mode(bone.inherit, spine.INHERIT_MODES, user, place / "inherit")
        earlier.add(bone.name)


def _slots(scope: Scope) -> Iterator[Finding]:
    at = scope.root / "slots"
    yield from unique([slot.name for slot in scope.document.slots], "slot", at)
    for index, slot in enumerate(scope.document.slots):
        user, place = f'slot "{slot.name}"', at / index
        yield from resolves(slot.bone, scope.bones, "bone", user, place / "bone")
        yield from is_mode(slot.blend, spine.BLEND_MODES, user, place / "blend")
        yield from is_colour(slot.color, user, place / "color")
        yield from is_colour(
            slot.dark, user, place / "dark", code=A43_TWO_COLOR_TINT_LOADS_AND_POSES_AS_WRITTEN
        )


def _constraints(scope: Scope) -> Iterator[Finding]:
    constraints, at = scope.document.constraints, scope.root / "constraints"
    for kind in spine.CONSTRAINT_TYPES:
        indices = [index for index, constraint in enumerate(constraints) if constraint.type == kind]
        yield from unique([constraints[index].name for index in indices], f"{kind} constraint", at, indices)
    for index, constraint in enumerate(constraints):
        yield from _constraint(
            constraint, scope, f'{constraint.type} constraint "{constraint.name}"', at / index
        )


def _constraint(constraint: spine.Constraint, scope: Scope, user: str, at: Place) -> Iterator[Finding]:
    for index, bone in enumerate(getattr(constraint, "bones", ())):
        yield from resolves(bone, scope.bones, "bone", user, at / "bones" / index)
    match constraint:
        case spine.IkConstraint():
            yield from resolves(constraint.target, scope.bones, "bone", user, at / "target")
            yield from is_mode(constraint.scale_y, spine.SCALE_Y_MODES, user, at / "scaleY")
            yield from _ik_chain(constraint, scope, user, at / "bones")
        case spine.TransformConstraint():
            yield from resolves(constraint.source, scope.bones, "bone", user, at / "source")
            for name, source in constraint.properties.items():
                yield from _is_property(name, user, at / "properties" / name)
                for target in source.to:
                    yield from _is_property(target, user, at / "properties" / name / "to" / target)
        case spine.PathConstraint():
            yield from resolves(constraint.slot, scope.slots, "slot", user, at / "slot")
            yield from is_mode(constraint.position_mode, spine.POSITION_MODES, user, at / "positionMode")
            yield from is_mode(constraint.spacing_mode, spine.SPACING_MODES, user, at / "spacingMode")
            yield from is_mode(constraint.rotate_mode, spine.ROTATE_MODES, user, at / "rotateMode")
        case spine.PhysicsConstraint():
            yield from resolves(constraint.bone, scope.bones, "bone", user, at / "bone")
            yield from is_mode(constraint.scale_y, spine.SCALE_Y_MODES, user, at / "scaleY")
            limits.PHYSICS_FPS.check(constraint.fps, at / "fps", "lower it; 60 is usual")
            if constraint.fps <= 0:
                message = f"{user} steps {constraint.fps:g} times a second"
                yield A00_ROUNDTRIP_PARSE.fail(
                    message, at / "fps", found=constraint.fps, required="above 0", fix="remove it, for 60"
                )
        case spine.SliderConstraint():
            animations = scope.document.animations
            yield from resolves(constraint.animation, animations, "animation", user, at / "animation")
            if constraint.bone:
                yield from resolves(constraint.bone, scope.bones, "bone", user, at / "bone")
                yield from _is_property(constraint.bone_property or "", user, at / "property")


def _ik_chain(constraint: spine.IkConstraint, scope: Scope, user: str, at: Place) -> Iterator[Finding]:
    if len(constraint.bones) not in (1, 2):
        yield A00_ROUNDTRIP_PARSE.fail(
            f"{user} has {len(constraint.bones)} bones",
            at,
            found=len(constraint.bones),
            required="1 or 2",
            fix="list one bone, or a parent and its child",
        )
    elif (first := scope.bones.get(constraint.bones[0])) is not None and not scope.document.bones[
        first
    ].parent:
        message = f'{user} turns "{constraint.bones[0]}", which has no parent; runtimes throw on that'
        yield A00_ROUNDTRIP_PARSE.fail(message, at / 0, fix="put the bone under a root bone")


def _is_property(name: str, user: str, at: Place) -> Iterator[Finding]:
    if name not in spine.PROPERTIES:
        required = "one of " + ", ".join(spine.PROPERTIES)
        message = f'{user} names the unknown property "{name}"'
        yield A00_ROUNDTRIP_PARSE.fail(message, at, found=name, required=required, fix=f"write {required}")


def _skins(scope: Scope) -> Iterator[Finding]:
    at = scope.root / "skins"
    yield from unique([skin.name for skin in scope.document.skins], "skin", at)
    for index, skin in enumerate(scope.document.skins):
        user, place = f'skin "{skin.name}"', at / index
        for member, bone in enumerate(skin.bones):
            yield from resolves(bone, scope.bones, "bone", user, place / "bones" / member)
        for kind, real in scope.constraints.items():
            for member, name in enumerate(getattr(skin, kind)):
                yield from resolves(name, real, f"{kind} constraint", user, place / kind / member)
        for slot in skin.attachments:
            yield from resolves(slot, scope.slots, "slot", user, place / "attachments" / slot)
