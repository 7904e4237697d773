"""A motion spec's expectations and waivers, resolved and passed on to the meta file."""

import msgspec
from msgspec import UNSET

from bonesmith.base.findings import Place
from bonesmith.base.names import suggest
from bonesmith.compiler.codes import CE_DUPLICATE_NAME, CE_EXPECTATION, CE_UNKNOWN_NAME, CE_WAIVER
from bonesmith.compiler.constraints import resolve_constraint
from bonesmith.compiler.context import Context, declared
from bonesmith.compiler.slots import resolve_emitted
from bonesmith.formats import meta
from bonesmith.formats.spec.expect import Joined, LintWaiver, Planted, Range
from bonesmith.formats.spec.motion import Animation

LINT_RULES = (
    *("M01_PART_DETACHED", "M02_SEAM_OPENS", "M03_MESH_FOLDS", "M04_LOOP_POPS", "M05_FOOT_SLIDES"),
    *("M06_WALKS_BACKWARD", "M07_TEXTURE_STRETCHES", "M08_JOINT_SNAPS", "M09_NEVER_SETTLES"),
)
"""What a motion can waive. The rules themselves are in `judge`, which the compiler cannot import."""

# A time written to six places may pass a duration such as 2/3 s by this much.
_ROUNDING = 1e-6


def compile_expect(context: Context, name: str, animation: Animation) -> meta.Expect | None:
    """None if nothing is expected, or if what is expected has a fault."""
    expect, at = animation.expect, context.motion_at / "animations" / name / "expect"
    if expect is UNSET:
        return None
    checks = _Checks(context, name, animation)
    for index, planted in enumerate(expect.planted):
        checks.planted(planted, at / "planted" / index)
    for index, joined in enumerate(expect.joined):
        checks.joined(joined, at / "joined" / index / "slots")
    for index, reach in enumerate(expect.reaches):
        context.bones.resolve(reach.bone, checks.user, at / "reaches" / index / "bone")
        checks.time(reach.t, at / "reaches" / index / "t")
    for index, limits in enumerate(expect.ranges):
        checks.range(limits, at / "ranges" / index)
    for index, settle in enumerate(expect.settles):
        resolve_constraint(
            context, "physics", settle.physics, checks.user, at / "settles" / index / "physics"
        )
    if not context.report.is_sound(at):
        return None
    compiled = msgspec.convert(declared(expect), meta.Expect)
    return None if compiled == meta.Expect() else compiled


class _Checks:
    def __init__(self, context: Context, name: str, animation: Animation) -> None:
        self._context, self._report, self._duration = context, context.report, animation.duration
        self._has_duration = context.report.is_readable(context.motion_at / "animations" / name / "duration")
        self.user = f'an expectation of animation "{name}"'

    def time(self, time: float, at: Place) -> None:
        if self._has_duration and time > self._duration + _ROUNDING:
            message = f"{self.user} names {time:g}s, but the animation ends at {self._duration:g}s"
            required, fix = f"at most {self._duration:g}", "give a time inside the animation, in seconds"
            self._report.add(CE_EXPECTATION.fail(message, at, found=time, required=required, fix=fix))

    def planted(self, planted: Planted, at: Place) -> None:
        self._context.bones.resolve(planted.bone, self.user, at / "bone")
        self.time(planted.start, at / "from")
        if planted.end is UNSET:
            return
        self.time(planted.end, at / "to")
        if planted.start == planted.end and self._report.is_sound(at):
            message = f'{self.user} plants bone "{planted.bone}" for no time at all'
            fix = 'set "from" to when the foot lands, and "to" to when it lifts'
            self._report.add(CE_EXPECTATION.fail(message, at / "to", found=planted.end, fix=fix))

    def joined(self, joined: Joined, at: Place) -> None:
        for index, slot in enumerate(joined.slots):
            is_known = resolve_emitted(self._context, slot, self.user, at / index)
            if is_known and index and slot == joined.slots[index - 1]:
                message, fix = f'{self.user} joins slot "{slot}" to itself', "name the part that it joins"
                self._report.add(CE_DUPLICATE_NAME.fail(message, at / index, found=slot, fix=fix))

    def range(self, limits: Range, at: Place) -> None:
        self._context.bones.resolve(limits.bone, self.user, at / "bone")
        low, high = limits.min, limits.max
        if low is UNSET and high is UNSET and self._report.is_omitted(at, "min", "max"):
            message, fix = f'{self.user} sets no limit on bone "{limits.bone}"', 'give "min", "max" or both'
            self._report.add(CE_EXPECTATION.fail(message, at, fix=fix))
        elif low is not UNSET and high is not UNSET and low > high and self._report.is_readable(at / "max"):
            message, required = f'{self.user} has "min" {low:g} above "max" {high:g}', f"at most {high:g}"
            self._report.add(
                CE_EXPECTATION.fail(message, at / "min", found=low, required=required, fix="swap them")
            )


def compile_waivers(context: Context, waivers: list[LintWaiver], owner: Place) -> list[meta.Waiver]:
    """`owner` is the animation or the whole spec. A waiver with a fault is left out."""
    for index, waiver in enumerate(waivers):
        _check_code(context, waiver.code, owner / "waive" / index / "code")
        _check_target(context, waiver.target, owner / "waive" / index / "target")
    return [
        meta.Waiver(waiver.code, waiver.target, waiver.why)
        for index, waiver in enumerate(waivers)
        if context.report.is_sound(owner / "waive" / index)
    ]


def _check_code(context: Context, code: str, at: Place) -> None:
    if any(code in (rule, rule.partition("_")[0]) for rule in LINT_RULES):
        return
    is_assertion = code[:1] == "A" and code[1:3].isdigit()
    fix = "waive it in the rig, under invariants.waive" if is_assertion else suggest(code, LINT_RULES, "rule")
    message = f'a waiver names "{code}", which is not a rule of lint'
    context.report.add(CE_WAIVER.fail(message, at, found=code, required="M01 to M09", fix=fix))


def _check_target(context: Context, target: str, at: Place) -> None:
    if target in context.bones or target in context.slots or not context.report.is_readable(at):
        return
    if all(context.report.is_sound(context.rig_at / key) for key in ("bones", "slots")):
        fix = suggest(target, [*(context.bones.places | context.slots.places)], "bone or slot")
        message = f'a waiver names "{target}", which is neither a bone nor a slot'
        context.report.add(CE_UNKNOWN_NAME.fail(message, at, found=target, fix=fix))
