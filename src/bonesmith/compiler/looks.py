"""The rig's look-ats, resolved and passed on to the meta file."""

import msgspec
from msgspec import UNSET

from bonesmith.base.findings import Place
from bonesmith.compiler.codes import CE_DUPLICATE_NAME, CE_LOOK_LIMITS
from bonesmith.compiler.context import Context, declared
from bonesmith.compiler.report import Report
from bonesmith.formats import meta
from bonesmith.formats.spec.rig import Look


def compile_looks(context: Context) -> list[meta.Look]:
    """A look with a fault is left out."""
    firsts: dict[str, Place] = {}
    looks = []
    for index, look in enumerate(context.rig.looks):
        at = context.rig_at / "looks" / index
        if context.bones.resolve(look.bone, "a look", at / "bone") and firsts.setdefault(look.bone, at) != at:
            message = f'bone "{look.bone}" has two looks (the first is {firsts[look.bone].pointer})'
            fix = "remove one; the game can move a target, or call look_at to change it"
            context.report.add(CE_DUPLICATE_NAME.fail(message, at / "bone", found=look.bone, fix=fix))
        _check_limits(context.report, look, at)
        if context.report.is_sound(at):
            looks.append(msgspec.convert(declared(look), meta.Look))
    return looks


def _check_limits(report: Report, look: Look, at: Place) -> None:
    low, high = look.min, look.max
    if not (report.is_readable(at / "min") and report.is_readable(at / "max")):
        return
    if low is not UNSET and high is not UNSET:
        if low > high:
            message = f'a look has "min" {low:g} above "max" {high:g}'
            fix = f'swap them; for the arc on the other side, write "max": {low + (high - low) % 360:g}'
            required = f"at most {high:g}"
            report.add(CE_LOOK_LIMITS.fail(message, at / "min", found=low, required=required, fix=fix))
    elif low is not high:
        given, missing = ("max", "min") if low is UNSET else ("min", "max")
        if report.is_omitted(at, missing):
            message = f'a look has "{given}" but no "{missing}"'
            fix = f'add "{missing}", in degrees from the setup rotation, or remove "{given}"'
            report.add(CE_LOOK_LIMITS.fail(message, at / given, fix=fix))
