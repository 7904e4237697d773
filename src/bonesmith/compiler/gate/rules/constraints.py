"""Ik, transform and path constraints that load and then do nothing."""

from collections import defaultdict
from collections.abc import Iterator

from bonesmith.base.findings import Code, Finding, Place
from bonesmith.compiler.gate import codes
from bonesmith.compiler.gate.subject import Subject, Waivable
from bonesmith.formats.spine.codes import A34_CONSTRAINT_TIMELINE_TARGETS
from bonesmith.formats.spine.document import (
    CONSTRAINT_TYPES,
    PROPERTIES,
    IkConstraint,
    PathConstraint,
    TransformConstraint,
)
from bonesmith.formats.spine.timelines import timelines

RAISE_THE_MIX = "raise its mix, here or with a key in an animation"


def timelines_have_keys(subject: Subject) -> Iterator[Finding]:
    """Reading has refused a timeline whose constraint does not exist."""
    for name, animation in subject.document.animations.items():
        for timeline in timelines(animation, subject.root / "animations" / name):
            if timeline.group in CONSTRAINT_TYPES and not timeline.keys:
                message = f'animation "{name}" {timeline.label} has no keys, so runtimes drop it'
                yield A34_CONSTRAINT_TIMELINE_TARGETS.fail(
                    message,
                    timeline.place,
                    found=0,
                    required="at least one key",
                    fix="add keys, or remove it",
                )


def raised_channels(subject: Subject, group: str, name: str) -> dict[str, set[int]]:
    """For each constraint that has such a timeline, the curve channels that some key sets to other than 0."""
    raised: defaultdict[str, set[int]] = defaultdict(set)
    for _, timeline in subject.keyed(group, (name,)):
        raised[timeline.target].update(
            index for index, column in enumerate(timeline.columns()) if any(column)
        )
    return dict(raised)


def ik_is_heard(subject: Subject) -> Iterator[Waivable]:
    raised = raised_channels(subject, "ik", "ik")
    for ik, at in subject.constraints(IkConstraint):
        if ik.mix == 0 and 0 not in raised.get(ik.name, ()):
            trouble = f'ik constraint "{ik.name}" has mix 0'
            yield _muted(codes.A47_IK_CONSTRAINT_NOT_MUTED_THROUGHOUT, ik.name, trouble, at / "mix", raised)


def transform_is_heard(subject: Subject) -> Iterator[Waivable]:
    code = codes.A48_TRANSFORM_CONSTRAINT_NOT_MUTED_THROUGHOUT
    raised = raised_channels(subject, "transform", "transform")
    for constraint, at in subject.constraints(TransformConstraint):
        name, user = constraint.name, f'transform constraint "{constraint.name}"'
        targets = {target for source in constraint.properties.values() for target in source.to}
        mapped = [index for index, each in enumerate(PROPERTIES) if each in targets]
        if not constraint.bones:
            fix = "list the bones that it moves"
            yield Waivable(name, code.fail(f"{user} has no bones", at / "bones", fix=fix))
        if not targets:
            fix = 'map one, such as "properties": {"rotate": {"to": {"rotate": {}}}}'
            message = f"{user} maps no property, so it does nothing"
            finding = code.finding("fail" if name in raised else "warn", message, at / "properties", fix=fix)
            yield Waivable(name, finding)
        elif mapped and not any(constraint.mixes()) and raised.get(name, set()).isdisjoint(mapped):
            fields = [f"mix{PROPERTIES[index][0].upper()}{PROPERTIES[index][1:]}" for index in mapped]
            trouble = f"{user} has 0 for the mix of all that it maps ({', '.join(fields)})"
            yield _muted(code, name, trouble, at / fields[0], raised)


def _muted(code: Code, name: str, trouble: str, at: Place, raised: dict[str, set[int]]) -> Waivable:
    """With no keys it only warns: games have long raised such a mix in code, and specs could not key it."""
    keys = "and so has every key" if name in raised else "and no animation keys it"
    finding = code.finding(
        "fail" if name in raised else "warn",
        f"{trouble}, {keys}, so it does nothing",
        at,
        found=0,
        required="not 0",
        fix=RAISE_THE_MIX,
    )
    return Waivable(name, finding)


def path_is_followed(subject: Subject) -> Iterator[Waivable]:
    code, raised = codes.A36_PATH_CONSTRAINT_EFFECTIVE, raised_channels(subject, "path", "mix")
    with_path = {entry.slot for entry in subject.entries.values() if entry.attachment.type == "path"}
    slots = {slot.name for slot in subject.document.slots}
    for path, at in subject.constraints(PathConstraint):
        user = f'path constraint "{path.name}"'
        if not path.bones:
            fix = "list the bones that follow the path"
            yield Waivable(path.name, code.fail(f"{user} has no bones", at / "bones", fix=fix))
        if path.slot in slots and path.slot not in with_path:
            message = f'{user} follows slot "{path.slot}", which holds no path in any skin'
            fix = 'give that slot an attachment of type "path", or name the slot that has one'
            yield Waivable(path.name, code.fail(message, at / "slot", found=path.slot, fix=fix))
        if not (path.mix_rotate or path.mix_x or path.mix_y or raised.get(path.name)):
            message = f"{user} has 0 for mixRotate, mixX and mixY, and no key raises one, so it does nothing"
            finding = code.fail(message, at / "mixRotate", found=0, required="not 0", fix=RAISE_THE_MIX)
            yield Waivable(path.name, finding)
