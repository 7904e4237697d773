"""The rig's `invariants`, resolved and passed on to the gate."""

from itertools import combinations

import msgspec

from bonesmith.base.findings import Place
from bonesmith.base.names import suggest
from bonesmith.compiler.codes import CE_UNKNOWN_NAME, CE_WAIVER
from bonesmith.compiler.constraints import resolve_constraint
from bonesmith.compiler.context import Context, Json, declared
from bonesmith.compiler.gate.profiles import short_code
from bonesmith.compiler.gate.waivers import WAIVABLE, Target
from bonesmith.compiler.slots import resolve_emitted
from bonesmith.formats.meta import Invariants

# Bounds the work on one target. No real name has this many folders.
_MOST_SLASHES = 64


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
        if code in (name, short_code(name)):
            return [_target(context, kind, entry["target"], at / "target")]
    message, required = f'{user} names "{code}", which cannot be waived', ", ".join(map(short_code, WAIVABLE))
    fix = f"fix what it reports; a waiver's code is one of {required}"
    context.report.add(CE_WAIVER.fail(message, at / "code", found=code, required=required, fix=fix))
    return [False]


def _target(context: Context, kind: Target, name: str, at: Place) -> bool:
    if kind == "attachment":
        return _attachment(context, name, at)
    if kind == "slot":
        return resolve_emitted(context, name, "a waiver", at)
    if kind == "event":
        return context.events.resolve(name, "a waiver", at)
    if kind == "member" and any(name in names for names in context.constraints.values()):
        return True
    if kind in ("bone", "member"):
        return context.bones.resolve(name, "a waiver", at)
    return resolve_constraint(context, kind, name, "a waiver", at)


def _attachment(context: Context, target: str, at: Place) -> bool:
    """Any of skin, slot and name may hold a slash itself, so each pair of slashes is tried."""
    cuts = [index for index, letter in enumerate(target) if letter == "/"][:_MOST_SLASHES]
    splits = ((target[:one], target[one + 1 : two], target[two + 1 :]) for one, two in combinations(cuts, 2))
    if any(address in context.attachments for address in splits):
        return True
    if context.report.is_sound(context.rig_at / "skins") and context.report.is_readable(at):
        message = f'a waiver names attachment "{target}" (skin/slot/name), which is not declared'
        fix = suggest(target, ["/".join(address) for address in context.attachments], "attachment")
        context.report.add(CE_UNKNOWN_NAME.fail(message, at, found=target, fix=fix))
    return False


# For each list: resolves every name in one entry.
_ENTRIES = {
    "detached": _detached,
    "deformMayFold": _may_fold,
    "consumerDrivenMix": _driven_mix,
    "axes": _axis,
    "deformSliderCombinations": _combination,
    "waive": _waiver,
}
