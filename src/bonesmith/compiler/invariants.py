"""The rig's `invariants`, resolved and passed on to the gate."""

import msgspec

from bonesmith.base.names import listed
from bonesmith.compiler.codes import CE_WAIVER
from bonesmith.compiler.context import Context, declared
from bonesmith.formats.meta import Invariants

WAIVABLE = {"A23_PHYSICS_CONSTRAINT_EFFECTIVE": "physics"}
"""The assertions that a spec can waive, with the type of constraint that each is about."""


def compile_invariants(context: Context) -> Invariants:
    stated, at = context.rig.invariants, context.rig_at / "invariants"
    fields = declared(
        stated, "detached", "waive", "deformMayFold", "consumerDrivenMix", "axes", "deformSliderCombinations"
    )
    for key in ("axisBone", "massBone"):
        if key in fields and not context.bones.resolve(fields[key], f"invariants.{key}", at / key):
            del fields[key]
    fields["detached"] = []
    for index, rule in enumerate(stated.detached):
        place = at / "detached" / index
        context.bones.resolve(rule.bone, "invariants.detached", place / "bone")
        context.bones.resolve(rule.not_under, "invariants.detached", place / "notUnder")
        if context.report.is_sound(place):
            fields["detached"].append(declared(rule))
    kinds = WAIVABLE | {code.partition("_")[0]: kind for code, kind in WAIVABLE.items()}
    for index, waiver in enumerate(stated.waive):
        place = at / "waive" / index
        if waiver.code in kinds:
            context.constraints[kinds[waiver.code]].resolve(waiver.target, "a waiver", place / "target")
            continue
        message, required = f'"{waiver.code}" cannot be waived', listed(WAIVABLE)
        fix = f"fix what it reports; a waiver's code is one of {required}"
        context.report.add(
            CE_WAIVER.fail(message, place / "code", found=waiver.code, required=required, fix=fix)
        )
    return msgspec.convert(fields | {"waive": [declared(waiver) for waiver in stated.waive]}, Invariants)
