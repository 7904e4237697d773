"""The constraint list: the rig's constraints in their order, then the motion spec's physics."""

from collections.abc import Callable
from typing import Any

from msgspec import UNSET

from bonesmith.base.findings import Place
from bonesmith.base.names import listed
from bonesmith.compiler.codes import CE_CONSTRAINT_SETTING, CE_DUPLICATE_NAME, CE_TWO_AUTHORS
from bonesmith.compiler.context import OUTPUT, Context, Json, declared
from bonesmith.compiler.slots import resolve_emitted
from bonesmith.formats.spec.constraints import SLIDER_BONE_KEYS, Ik, PathConstraint, Slider, Spring, Transform
from bonesmith.formats.spine.document import MIX_OF


def compile_constraints(context: Context) -> list[Json]:
    home, table_home, report = context.rig_at / "constraints", context.motion_at / "physics", context.report
    for kind in _CHECKS:
        homes = (home, table_home) if kind == "physics" else (home,)
        context.constraints[kind] = context.names(f"{kind} constraint", *homes)
    emitted: list[Json] = []

    def emit(name: str, kind: str, constraint: Any, at: Place, *, is_named: bool) -> None:
        is_resolved = _CHECKS[kind](context, constraint, f'{kind} constraint "{name}"', at)
        if is_named and is_resolved:
            context.trace(OUTPUT / "constraints" / len(emitted), at)
            emitted.append({"name": name, "type": kind} | declared(constraint))
            if kind == "physics" and constraint.bone not in context.placed:
                emitted[-1]["bone"] = next(iter(context.placed))  # A stand-in, for the gate.
            context.emitted_constraints[kind, name] = emitted[-1]

    for index, constraint in enumerate(context.rig.constraints):
        at, kind = home / index, str(constraint.__struct_config__.tag)
        if not report.is_readable(at):
            for table in context.constraints.values():
                table.declare_unreadable()
            continue
        is_named = context.constraints[kind].declare(constraint.name, at / "name")
        emit(constraint.name, kind, constraint, at, is_named=is_named)
    physics = context.constraints["physics"]
    for name, spring in context.motion.physics.items():
        at, is_new = table_home / name, name not in physics
        if is_new:
            physics.declare(name, at, is_key=True)
        else:
            message = f'physics constraint "{name}" is declared both here and in the rig'
            report.add(CE_TWO_AUTHORS.fail(message, at, found=name, fix="remove one of the two"))
        emit(name, "physics", spring, at, is_named=is_new)
    return emitted


def resolve_constraint(context: Context, kind: str, name: str, user: str, at: Place) -> bool:
    """Whether a constraint of this type and name is in the skeleton."""
    return context.constraints[kind].resolve(name, user, at) and (kind, name) in context.emitted_constraints


def _bone_list(context: Context, bones: list[str], user: str, at: Place) -> bool:
    seen = set()
    for index, bone in enumerate(bones):
        if context.bones.resolve(bone, user, at / index) and bone in seen:
            message = f'{user} lists bone "{bone}" twice, so it moves that bone twice'
            context.report.add(CE_DUPLICATE_NAME.warn(message, at / index, found=bone, fix="list it once"))
        seen.add(bone)
    return context.report.is_sound(at)


def _ik(context: Context, ik: Ik, user: str, at: Place) -> bool:
    has_bones = _bone_list(context, ik.bones, user, at / "bones")
    if not context.bones.resolve(ik.target, user, at / "target") or not has_bones:
        return False
    first, child = ik.bones[0], context.placed[ik.bones[-1]]
    if len(ik.bones) == 2 and child.parent != first and child.frame is not None:
        message = f'{user} bends "{first}" and "{ik.bones[1]}", which is not its child, so it will miss'
        fix = "list the parent, then its direct child"
        context.report.add(CE_CONSTRAINT_SETTING.warn(message, at / "bones", found=ik.bones, fix=fix))
    above: str | None = ik.target
    while above is not None and above != first:
        above = context.placed[above].parent
    if above is not None and context.placed[ik.target].frame is not None:
        message = f'the target of {user} moves with "{first}", the bone that reaches for it'
        fix = "parent the target outside the chain, to the root for example"
        context.report.add(CE_CONSTRAINT_SETTING.warn(message, at / "target", found=ik.target, fix=fix))
    return True


def _transform(context: Context, transform: Transform, user: str, at: Place) -> bool:
    has_bones = _bone_list(context, transform.bones, user, at / "bones")
    has_source = context.bones.resolve(transform.source, user, at / "source")
    if context.report.is_sound(at):
        _check_mixes(context, transform, user, at)
    return has_bones and has_source


def _check_mixes(context: Context, transform: Transform, user: str, at: Place) -> None:
    def warn(trouble: str, place: Place, fix: str) -> None:
        context.report.add(CE_CONSTRAINT_SETTING.warn(f"{user} {trouble}", place, fix=fix))

    sources = {} if transform.properties is UNSET else transform.properties
    driven: set[str] = {name for source in sources.values() for name in source.to}
    if not driven:  # The gate says so, under A48.
        return
    stated = declared(transform)
    for name, mix in MIX_OF.items():
        if name not in driven and stated.get(mix):
            warn(f'has "{mix}", which is never read: nothing drives "{name}"', at / mix, "remove it")
    for leader, follower in (("x", "y"), ("scaleX", "scaleY")):
        if follower in driven and leader not in driven and MIX_OF[follower] not in stated and len(driven) > 1:
            trouble = f'drives "{follower}" but not "{leader}", so its "{MIX_OF[follower]}" loads as 0'
            warn(trouble, at / "properties", f'add "{MIX_OF[follower]}": 1')


def _physics(context: Context, spring: Spring, user: str, at: Place) -> bool:
    if not context.bones.resolve(spring.bone, user, at / "bone"):
        # Its settings can be judged on any bone.
        return bool(context.placed) and context.report.is_readable(at)
    if not context.report.is_omitted(context.placed[spring.bone].at, "length"):
        context.report.distrust(at)  # The gate would find that the bone has no length.
    return True


def _path(context: Context, path: PathConstraint, user: str, at: Place) -> bool:
    has_bones = _bone_list(context, path.bones, user, at / "bones")
    if not resolve_emitted(context, path.slot, user, at / "slot"):
        return False
    if not context.report.has_faults:
        return has_bones
    # If a fault took its path away, the gate would find that it has none.
    held = [fields for (_, slot, _), fields in context.attachments.items() if slot == path.slot]
    return has_bones and context.are_slots_certain and None not in held


def _slider(context: Context, slider: Slider, user: str, at: Place) -> bool:
    report, stated = context.report, declared(slider)
    has_animation = context.animations.resolve(slider.animation, user, at / "animation")
    if slider.bone is UNSET:
        if (unread := [key for key in SLIDER_BONE_KEYS if key in stated]) and report.is_omitted(at, "bone"):
            message = f'{user} has "{unread[0]}", which is read only with a "bone"'
            fix = f'add "bone", or remove {listed(unread)} and give a "time"'
            report.add(CE_CONSTRAINT_SETTING.fail(message, at / unread[0], fix=fix))
        return has_animation and report.is_sound(at)
    context.bones.resolve(slider.bone, user, at / "bone")
    if slider.time is not UNSET:
        message = f'{user} has both a "time" and a "bone", which sets the time'
        report.add(CE_CONSTRAINT_SETTING.fail(message, at / "time", fix="keep one"))
    if slider.property is UNSET and report.is_omitted(at, "property"):
        message, required = f'{user} does not say what to read of bone "{slider.bone}"', listed(MIX_OF)
        fix = f'add "property": one of {required}'
        report.add(CE_CONSTRAINT_SETTING.fail(message, at / "property", required=required, fix=fix))
    return has_animation and report.is_sound(at)


# For each type: resolves its names, warns of its traps, and says whether it can be emitted.
_CHECKS: dict[str, Callable[[Context, Any, str, Place], bool]] = {
    "ik": _ik,
    "transform": _transform,
    "path": _path,
    "physics": _physics,
    "slider": _slider,
}
