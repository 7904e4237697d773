"""Giving a bone's timeline to the bone on the other side."""

from msgspec import UNSET

from bonesmith.base.findings import Place
from bonesmith.compiler.codes import CE_SHORTHAND
from bonesmith.compiler.context import Context, Json
from bonesmith.compiler.emitted_keys import delayed_round, mapped
from bonesmith.compiler.properties import PROPERTIES
from bonesmith.compiler.setup_pose import Frame
from bonesmith.compiler.sheet import Sheet
from bonesmith.formats.roles import other_sides
from bonesmith.formats.spec.shorthand import Mirror

_SAME = 1e-4


def add_mirror(
    sheet: Sheet, mirror: Mirror, bone: str, name: str, keys: list[Json], period: float, at: Place
) -> None:
    """`keys` are the emitted timeline of the property `name`, whose cycle lasts `period` seconds."""
    context, fields = sheet.context, PROPERTIES["bone"][name].channels
    other = _other(sheet, mirror, bone, at)
    if other is None or not sheet.claim(("bones", other, name), sheet.user, at):
        return
    if mirror.phase % 1:
        is_whole = keys[0]["time"] < _SAME < keys[-1]["time"] > sheet.duration - _SAME
        if not (fields and is_whole and all(abs(keys[0][each] - keys[-1][each]) < _SAME for each in fields)):
            message = (
                f'{sheet.user} mirrors bone "{bone}" {name} with a phase, but those keys are no whole cycle'
            )
            fix = "start them at t=0 and end them on the duration, with the same value; or drop the phase"
            context.report.add(CE_SHORTHAND.fail(message, at / "phase", found=mirror.phase, fix=fix))
            return
        keys = delayed_round(keys, fields, mirror.phase * period, sheet.duration)
    if name == "translate":
        ours, theirs = _parent_frame(context, bone), _parent_frame(context, other)

        def across(move: list[float]) -> list[float]:
            x, y = ours.turned(*move)
            return list(theirs.unturned(-x if mirror.flip else x, y))

        keys = mapped(keys, fields, across)
    elif _is_negated(context, mirror, bone, other, name):
        keys = mapped(keys, fields, lambda values: [-each for each in values])
    sheet.put(("bones", other, name), keys, at, "whole")


def _other(sheet: Sheet, mirror: Mirror, bone: str, at: Place) -> str | None:
    bones = sheet.context.bones
    if mirror.bone is not UNSET:
        return mirror.bone if bones.resolve(mirror.bone, sheet.user, at / "bone") else None
    other = next((each for each in other_sides(bone) if each in bones), None)
    if other is None:
        message = f'{sheet.user} mirrors bone "{bone}", and no bone has the name of its other side'
        sheet.context.report.add(
            CE_SHORTHAND.fail(message, at, found=bone, fix='name it: "mirror": {"bone": ...}')
        )
    return other


def _is_negated(context: Context, mirror: Mirror, bone: str, other: str, name: str) -> bool:
    ours, theirs = _parent_frame(context, bone), _parent_frame(context, other)
    if name in ("translatex", "translatey"):
        axis = (1, 0) if name == "translatex" else (0, 1)
        (x, y), (their_x, their_y) = ours.turned(*axis), theirs.turned(*axis)
        return (-x if mirror.flip else x) * their_x + y * their_y < 0
    return name.startswith(("rotate", "shear")) and mirror.flip != (ours.area * theirs.area < 0)


def _parent_frame(context: Context, bone: str) -> Frame:
    placed = context.placed.get(bone)
    frame = context.placed[placed.parent].frame if placed and placed.parent else None
    return frame if frame and not frame.is_flat else Frame()
