"""What came with Spine 4.3, and so cannot be written for 4.2."""

from collections.abc import Iterator

from bonesmith.base.findings import Finding, Place
from bonesmith.formats.spine import document as spine
from bonesmith.formats.spine.attachments import entries
from bonesmith.formats.spine.upgrade.amends import SCALES, Amends, is_amended
from bonesmith.formats.spine.upgrade.codes import VERSION_CANNOT_SAY


def refusals(document: spine.Document, root: Place) -> Iterator[Finding]:
    """`document` is sound. A slider is refused once, not again for its keys and skins."""
    amends = Amends(document, "4.2")
    for index, constraint in enumerate(document.constraints):
        user, at = f'{constraint.type} constraint "{constraint.name}"', root / "constraints" / index
        yield from _constraint(constraint, user, at)
        if isinstance(constraint, spine.TransformConstraint):
            yield from _mappings(constraint, amends, user, at / "properties")
    for entry in entries(document, root).values():
        attachment = entry.attachment
        for flag in ("inverse", "convex") if attachment.type == "clipping" else ():
            if getattr(attachment, flag):
                yield _refused(entry.label, f"{flag} clipping", entry.place / flag, f'remove "{flag}"')
        if attachment.is_linked and entry.source[1] != entry.slot:
            fix = "give it its own copy of the mesh"
            yield _refused(entry.label, "a link to a mesh in another slot", entry.place / "slot", fix)
    for name, animation in document.animations.items():
        for index, folder in enumerate(animation.draw_order_folder):
            at = root / "animations" / name / "drawOrderFolder" / index
            if folder.keys:
                yield _refused(f'animation "{name}"', "a draw-order folder", at, 'key "drawOrder" instead')


def _constraint(constraint: spine.Constraint, user: str, at: Place) -> Iterator[Finding]:
    match constraint:
        case spine.SliderConstraint():
            yield _refused(user, "a slider", at, "key what it drives in each animation instead")
        case spine.IkConstraint() | spine.PhysicsConstraint():
            mode = spine.mode_name(constraint.scale_y or "none")
            if mode != "none" and (constraint.type, mode) != ("ik", "uniform"):
                yield _refused(user, f'scaleY "{mode}"', at / "scaleY", 'remove "scaleY"')
        case spine.TransformConstraint():
            if constraint.clamp:
                yield _refused(user, "clamping", at / "clamp", 'remove "clamp"')
            if constraint.local_source != constraint.local_target:
                field = "localSource" if constraint.local_source else "localTarget"
                fix = 'set both "localSource" and "localTarget", or neither'
                yield _refused(user, f"{field} alone", at / field, fix)


def _mappings(
    constraint: spine.TransformConstraint, amends: Amends, user: str, at: Place
) -> Iterator[Finding]:
    """4.2 copies each property to itself, with the constraint's own offsets."""
    for name, source in constraint.properties.items():
        if source.to and source.offset:
            fix = "use the constraint's own offset for that property"
            yield _refused(user, f"an offset in the mapping from {name}", at / name / "offset", fix)
        for target, mapping in source.to.items():
            place = at / name / "to" / target
            if target != name:
                yield _refused(
                    user, f"a mapping from {name} to {target}", place, f"map {name} only to itself"
                )
                continue
            # An upgrade adds this mapping to do what 4.2 does without one.
            amend = (amends.scale_mapping(constraint, name) if name in SCALES else None) or {}
            if not (is_amended(mapping, {}) or is_amended(mapping, amend)):
                field = "scale" if mapping.scale != 1 else "offset"
                fix = "use the constraint's own mix and offset for that property"
                yield _refused(user, f'"{field}" in the mapping to {name}', place / field, fix)


def _refused(user: str, feature: str, at: Place, fix: str) -> Finding:
    return VERSION_CANNOT_SAY.fail(
        f"{user} needs Spine 4.3: 4.2 cannot say {feature}",
        at,
        found=feature,
        required="what Spine 4.2 can say",
        fix=f"{fix}, or build without --target 4.2",
    )
