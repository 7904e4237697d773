"""Reaching points in the picture: turning two bones, or moving the IK target that turns them.

It allows for the animation's other keys on the bones above, but not for constraints or physics on those.
"""

import cmath
import math

from msgspec import UNSET

from bonesmith.base.findings import Place
from bonesmith.compiler.codes import CE_OUT_OF_REACH, CE_SHORTHAND
from bonesmith.compiler.context import Json, declared
from bonesmith.compiler.emitted_keys import value_at
from bonesmith.compiler.properties import PROPERTIES
from bonesmith.compiler.setup_pose import Frame, child_frame
from bonesmith.compiler.sheet import Sheet
from bonesmith.formats.spec.motion import EasedKey
from bonesmith.formats.spec.shorthand import Reaching, ReachKey
from bonesmith.formats.spine.numbers import rounded
from bonesmith.geometry.angles import shortest
from bonesmith.geometry.limb import reach

_KEYED = {
    "rotate": ("rotation",),
    **{
        name + axis: (field,)
        for name, pair in (("translate", "xy"), ("scale", ("scaleX", "scaleY")))
        for axis, field in zip("xy", pair, strict=True)
    },
    "translate": ("x", "y"),
    "scale": ("scaleX", "scaleY"),
}
# Of the limb's length: a point that is further out than this is reported.
_SLACK = 0.005


def add_reach(sheet: Sheet, reaching: Reaching, at: Place) -> None:
    context, report = sheet.context, sheet.context.report
    user = f'{sheet.user} reach of bone "{reaching.bone}"'
    keys = [EasedKey(t=key.t, ease=key.ease) for key in reaching.keys]
    is_timed = sheet.clock.check(keys, [0], user, at / "keys")
    sheet.easings.check(keys, 1, user, at / "keys")
    is_known = context.bones.resolve(reaching.bone, sheet.user, at / "bone")
    if not (is_known and is_timed and report.is_sound(at) and report.is_sound(context.rig_at / "bones")):
        return
    limb = _Limb(sheet, reaching)
    if limb.trouble:
        fix = "name the bone at the end of a limb, such as a hand or a foot"
        report.add(CE_SHORTHAND.fail(f"{user}: {limb.trouble}", at / "bone", found=reaching.bone, fix=fix))
        return
    poses = [limb.solve(key, user, at / "keys" / index / "at") for index, key in enumerate(reaching.keys)]
    for bone, name in poses[0]:
        values = [pose[bone, name] for pose in poses]
        if name == "rotate":
            for before, after in zip(values, values[1:], strict=False):  # noqa: RUF007 (each changes the next)
                after[0] = before[0] + shortest(after[0] - before[0])
        _put(sheet, (bone, name), keys, values, at)


def _put(
    sheet: Sheet, keyed: tuple[str, str], keys: list[EasedKey], values: list[list[float]], at: Place
) -> None:
    if sheet.claim(("bones", *keyed), sheet.user, at):
        fields = [PROPERTIES["bone"][keyed[1]].fields(list(map(rounded, each))) for each in values]
        timeline = sheet.easings.timeline(
            keys, sheet.clock.times(keys, 0), fields, lambda index: (values[index], values[index + 1])
        )
        sheet.put(("bones", *keyed), timeline, at, "whole")


class _Limb:
    """`trouble` says why the bone cannot reach, if it cannot."""

    def __init__(self, sheet: Sheet, reaching: Reaching) -> None:
        self._sheet, self._context, self._reaching = sheet, sheet.context, reaching
        self._bones = {bone.name: declared(bone) for bone in self._context.rig.bones}
        lower = self._bones[reaching.bone].get("parent")
        upper = lower and self._bones[lower].get("parent")
        self._chain: list[str] = [upper, lower, reaching.bone]  # type: ignore[list-item]
        self._target = next(
            (
                each["target"]
                for (kind, _), each in self._context.emitted_constraints.items()
                if kind == "ik"
                and each.get("mix", 1)
                and (each["bones"] == [upper, lower] or each["target"] == reaching.bone)
            ),
            None,
        )
        self.trouble = None
        if self._target is None and (not upper or min(map(abs, self._links(0)[1:])) < 1e-6):
            self.trouble = "it does not hang from two bones that have some length"

    def solve(self, key: ReachKey, user: str, at: Place) -> dict[tuple[str, str], list[float]]:
        """The value of each property that is keyed."""
        if self._target is not None and key.at is None:
            return {(self._target, "translate"): [0, 0]}
        if key.at is None:
            return {(bone, "rotate"): [0] for bone in self._chain[:2]}
        point = self._in_world(key.at)
        if self._target != self._reaching.bone:
            root, upper, lower = self._links(key.t)
            if (short := abs(point - root) - abs(upper) - abs(lower)) > _SLACK * (abs(upper) + abs(lower)):
                message = (
                    f"{user}: ({key.at[0]:g}, {key.at[1]:g}) is {short:.4g} units out of reach at t={key.t:g}"
                )
                fix = "choose a nearer point, or lean the body toward it"
                self._context.report.add(CE_OUT_OF_REACH.warn(message, at, found=list(key.at), fix=fix))
        if self._target is not None:
            target = self._bones[self._target]
            x, y = self._frame(target.get("parent"), key.t).local((point.real, point.imag))
            return {(self._target, "translate"): [x - target.get("x", 0), y - target.get("y", 0)]}
        return self._turns(point, key.t)

    def _turns(self, point: complex, time: float) -> dict[tuple[str, str], list[float]]:
        root, upper, lower = self._links(time)
        stated = self._reaching.bend
        is_clockwise = cmath.phase(lower / upper) < 0 if stated is UNSET else stated == "clockwise"
        first, second = reach(point - root, abs(upper), abs(lower), -1 if is_clockwise else 1)
        turn = math.degrees(first - cmath.phase(upper))
        turns = turn, math.degrees(second - cmath.phase(lower)) - turn
        return {
            (bone, "rotate"): [
                shortest(each) * math.copysign(1, self._frame(self._bones[bone].get("parent"), time).area)
            ]
            for bone, each in zip(self._chain, turns, strict=False)
        }

    def _links(self, time: float) -> tuple[complex, complex, complex]:
        """The limb's root in the world, and from each joint to the next."""
        root, middle, end = (
            complex(each.x, each.y) for each in (self._frame(bone, time) for bone in self._chain)
        )
        return root, middle - root, end - middle

    def _frame(self, bone: str | None, time: float) -> Frame:
        line = []
        while bone is not None:
            line.append(bone)
            bone = self._bones[bone].get("parent")
        frame = Frame()
        for each in reversed(line):
            frame = child_frame(frame, self._posed(each, time))
        return Frame() if frame.is_flat else frame

    def _posed(self, bone: str, time: float) -> Json:
        posed = dict(self._bones[bone])
        for name, keys in self._sheet.timelines.get("bones", {}).get(bone, {}).items():
            values = value_at(keys, PROPERTIES["bone"][name].channels, time) if name in _KEYED else None
            for field, value in zip(_KEYED.get(name, ()), values or (), strict=False):
                posed[field] = (
                    posed.get(field, 1) * value if "scale" in field else posed.get(field, 0) + value
                )
        return posed

    def _in_world(self, pixel: tuple[float, float]) -> complex:
        figure, stage = self._context.rig.figure, declared(self._context.rig.skeleton)
        scale = figure.scale
        if figure.origin is not UNSET:
            return complex(pixel[0] - figure.origin[0], figure.origin[1] - pixel[1]) * scale
        corner = complex(stage.get("x") or 0, (stage.get("y") or 0) + (stage.get("height") or 0))
        return corner + complex(pixel[0], -pixel[1]) * scale
