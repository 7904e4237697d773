"""The rig's `invariants`, resolved and passed on to the gate."""

import msgspec

from bonesmith.base.findings import Place
from bonesmith.base.names import listed
from bonesmith.compiler.codes import CE_WAIVER
from bonesmith.compiler.constraints import resolve_constraint
from bonesmith.compiler.context import Context, Json, declared
from bonesmith.compiler.slots import resolve_emitted
from bonesmith.formats.meta import Invariants

WAIVABLE = {
    "A23_PHYSICS_CONSTRAINT_EFFECTIVE": "physics",
    "A36_PATH_CONSTRAINT_EFFECTIVE": "path",
    "A37_SLIDER_CONSTRAINT_EFFECTIVE": "slider",
    "A47_IK_CONSTRAINT_NOT_MUTED_THROUGHOUT": "ik",
    "A48_TRANSFORM_CONSTRAINT_NOT_MUTED_THROUGHOUT": "transform",
}
"""The assertions that a spec can waive, with the type of constraint that each is about."""


def compile_invariants(context: Context) -> Invariants:
    """An entry that names something unknown is left out, so the gate can trust the rest."""
    fields, at = declared(context.rig.invariants), context.rig_at / "invariants"
    for key in ("axisBone", "massBone"):
        if key in fields and not context.bones.resolve(fields[key], f"invariants.{key}", at / key):
            del fields[key]
    for key, resolve in _ENTRIES.items():
        entries = [(entry, at / key / index) for index, entry in enumerate(fields[key])]
        fields[key] = [
            entry
            for entry, place in entries
            if all(resolve(context, entry, f"invariants.{key}", place)) and context.report.is_sound(place)
        ]
    return msgspec.convert(fields, Invariants)


def _detached(context: Context, entry: Json, user: str, at: Place) -> list[bool]:
    return [context.bones.resolve(entry[key], user, at / key) for key in ("bone", "notUnder")]


def _may_fold(context: Context, entry: Json, user: str, at: Place) -> list[bool]:
    return [resolve_emitted(context, entry["slot"], user, at / "slot")]


def _driven_mix(context: Context, entry: Json, user: str, at: Place) -> list[bool]:
    is_typed = context.report.is_readable(at / "type")
    return [
        is_typed and resolve_constraint(context, entry["type"], entry["constraint"], user, at / "constraint")
    ]


def _axis(context: Context, entry: Json, user: str, at: Place) -> list[bool]:
    return [
        context.bones.resolve(bone, user, at / key / index)
        for key in ("through", "bones")
        for index, bone in enumerate(entry[key])
    ]


def _combination(context: Context, entry: Json, user: str, at: Place) -> list[bool]:
    return [
        resolve_constraint(context, "slider", each["slider"], user, at / "inputs" / index / "slider")
        for index, each in enumerate(entry["inputs"])
    ]


def _waiver(context: Context, entry: Json, user: str, at: Place) -> list[bool]:
    code = entry["code"]
    for name, kind in WAIVABLE.items():
        if code in (name, name.partition("_")[0]):
            return [resolve_constraint(context, kind, entry["target"], "a waiver", at / "target")]
    message, required = f'{user} names "{code}", which cannot be waived', listed(WAIVABLE)
    fix = f"fix what it reports; a waiver's code is one of {required}"
    context.report.add(CE_WAIVER.fail(message, at / "code", found=code, required=required, fix=fix))
    return [False]


# For each list: resolves every name in one entry.
_ENTRIES = {
    "detached": _detached,
    "deformMayFold": _may_fold,
    "consumerDrivenMix": _driven_mix,
    "axes": _axis,
    "deformSliderCombinations": _combination,
    "waive": _waiver,
}
