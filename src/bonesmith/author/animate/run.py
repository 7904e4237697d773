"""Writing a preset for a rig: draft it, lint it, tone down what the rig cannot take, and add it to a spec."""

import os
import re
import zlib
from collections.abc import Callable
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bonesmith.author.animate import gaits, gestures
from bonesmith.author.animate.codes import ANIMATE_TONED_DOWN
from bonesmith.author.animate.figure import Figure
from bonesmith.author.animate.options import Options
from bonesmith.author.animate.performance import Performance
from bonesmith.author.animate.writing import animation_of
from bonesmith.author.bonemap import map_bones
from bonesmith.author.codes import BONES_UNMAPPED
from bonesmith.author.trial import Json, Trial, flaws, trial_of
from bonesmith.base import limits
from bonesmith.base.codes import OUTPUT_NOT_OURS
from bonesmith.base.files import missing, read_bytes, shown
from bonesmith.base.findings import Finding, Place, Refused, failed
from bonesmith.base.output import staged
from bonesmith.formats.spec.read import read_motion
from bonesmith.formats.spec.splice import with_animation
from bonesmith.formats.spec.write import encode_spec
from bonesmith.judge.lint.sighting import Sighting

_PRESETS: dict[str, Callable[[Figure, Options], Performance]] = {
    "idle": gestures.idle,
    "walk": gaits.walk,
    "run": gaits.run,
    "jump": gestures.jump,
    "wave": gestures.wave_hello,
    "dance": gestures.dance,
    "hit": gestures.hit,
}
_TRIES, _SMALLER = 5, 0.7
_STAMP = re.compile(r" \[animate ([0-9a-f]{8})\]$")


class Animated(Struct, frozen=True):
    """`speed` is the units a second at which the game should move the figure.

    `bones` is the map that was used.
    """

    motion: Path
    animation: str
    seconds: float
    loop: bool
    speed: float
    keys: int
    bones: dict[str, str]


class Draft(Struct, frozen=True):
    """`sightings` are what lint still sees, and `sizes` what was toned down."""

    animation: Json
    show: Performance
    figure: Figure
    sightings: list[Sighting]
    sizes: dict[str, float]


def animate(
    preset: str,
    rig: Path,
    out: Path,
    options: Options,
    *,
    name: str | None = None,
    bone_map: Path | None = None,
    force: bool = False,
) -> tuple[Animated, list[Finding]]:
    """Adds the animation to the motion spec `out`, or starts one.

    Raises `Refused`, having written nothing.
    """
    options.check(preset)
    name = name or preset
    text, motion = _existing(out)
    if motion and name in motion["animations"] and not (force or _is_as_written(motion["animations"][name])):
        message, fix = (
            f'there is an animation "{name}" already, and it is not as `animate` wrote it',
            "give another --name, or --force to replace it",
        )
        raise Refused(OUTPUT_NOT_OURS.fail(message, Place(shown(out), "") / "animations" / name, fix=fix))
    with trial_of(rig, motion, shown(out)) as trial:
        made = draft(trial, preset, name, options, bone_map)
        trial.gate({name: made.animation})
        data = (
            with_animation(text, name, made.animation)
            if text
            else encode_spec(trial.motion | {"animations": {name: made.animation}})
        )
    target = out.resolve()
    with staged(target.parent, lambda path: bool(text)) as stage:
        (stage / target.name).write_bytes(data)
    bones = {role: made.figure.rig.model.bones[index].name for role, index in made.figure.bones.items()}
    keys = sum(len(each["keys"]) for each in made.animation["tracks"])
    result = Animated(
        out, name, round(made.show.seconds, 3), made.show.loop, round(made.show.speed, 1), keys, bones
    )
    return result, remarks(made, Place(shown(out), "") / "animations" / name)


def draft(trial: Trial, preset: str, name: str, options: Options, bone_map: Path | None = None) -> Draft:
    """The fullest version in which lint sees least."""
    figure, ranges = _figure(trial, preset, name, options, bone_map), trial.spec.value.figure.ranges
    show, sizes, tries = _PRESETS[preset](figure, options), dict[str, float](), []
    for _ in range(_TRIES):
        animation = _stamped(animation_of(figure, show, sizes, ranges))
        tries.append(Draft(animation, show, figure, flaws(trial.rig({name: animation}), name), sizes))
        if not (groups := {_group(figure, each) for each in tries[-1].sightings} - {None}):
            break
        sizes = sizes | {
            each: sizes.get(each, 1) * _SMALLER ** (2 if each == "springs" else 1) for each in groups if each
        }
    return min(tries, key=lambda each: len(each.sightings))


def first_try(trial: Trial, preset: str) -> Json:
    """At full size, whatever lint would say."""
    figure = _figure(trial, preset, preset, Options(), None)
    return animation_of(figure, _PRESETS[preset](figure, Options()), {}, {})


def _figure(trial: Trial, preset: str, name: str, options: Options, bone_map: Path | None) -> Figure:
    rig = trial.rig({name: {"duration": 0}})
    figure = Figure(rig, map_bones(rig, bone_map), options.facing or trial.spec.value.figure.facing or None)
    _require(figure, preset, trial.spec.root)
    return figure


def remarks(made: Draft, at: Place) -> list[Finding]:
    findings = [replace(each.finding(), file=at.file, pointer=at.pointer) for each in made.sightings]
    if made.sizes:
        parts = ", ".join(f"the {name} to {size:.0%}" for name, size in made.sizes.items())
        fix = "to have it whole, round off the art at those joints, or give the meshes more room to bend"
        findings.append(
            ANIMATE_TONED_DOWN.note(
                f"to keep this rig from folding or tearing, it moves {parts}", at, fix=fix
            )
        )
    return findings


def _group(figure: Figure, sighting: Sighting) -> str | None:
    """The part of the motion to make smaller. A leg's own stride is never given up."""
    rig = figure.rig
    named = [at for at, each in enumerate(rig.model.bones) if each.name in (sighting.bone, *sighting.bones)]
    above = {each for bone in named for each in rig.lineage(bone)}
    if not sighting.code.name.startswith(("M01", "M02", "M03", "M07")):
        return None
    art = [
        (slot, each) for slot, each, _ in rig.setup.shown() if rig.model.slots[slot].name in sighting.slots
    ]
    movers = above | {bone for each in art for bone in rig.model.bones_of(*each)}
    if movers & {each.source for each in rig.model.constraints if each.spring >= 0}:
        return "springs"
    if above & {each.bones[0] for each in figure.arms}:
        return "arms"
    return "ankles" if above & {each.bones[0] for each in figure.legs} else "trunk"


def _require(figure: Figure, preset: str, at: Place) -> None:
    absent = [] if "hip" in figure.bones else ["hip"]
    if preset in ("walk", "run", "jump") and len(figure.legs) < 2:
        absent.append("two legs (thigh, shin and foot, each with _l and _r)")
    if preset == "wave" and not figure.arms:
        absent.append("an arm (upper_arm, forearm and hand, with _l or _r)")
    if absent:
        message = f"{preset} needs bones that the rig lacks: {'; '.join(absent)}"
        fix = (
            'if it has them by other names, give --map FILE, such as {"hip": "pelvis", "thigh_l": "leg1"}; '
            "a figure without two legs can still idle, dance and be hit"
        )
        raise Refused(BONES_UNMAPPED.fail(message, at / "bones", required=absent, fix=fix))


def _existing(path: Path) -> tuple[bytes, Json | None]:
    if not os.path.lexists(path):
        return b"", None
    if not path.is_file():
        raise missing(path)
    spec = read_motion(path)
    if failed(spec.shaped.findings):
        raise Refused(*spec.file.with_lines(spec.shaped.findings))
    return read_bytes(path, limits.TEXT_BYTES), spec.file.data


def _stamped(animation: Json) -> Json:
    """With a checksum in its note, by which a later run knows that nobody has edited it."""
    return animation | {"note": f"{animation['note']} [animate {_checksum(animation)}]"}


def _is_as_written(animation: Json) -> bool:
    stamp = _STAMP.search(animation.get("note", ""))
    return stamp is not None and stamp[1] == _checksum(
        animation | {"note": animation["note"][: stamp.start()]}
    )


def _checksum(animation: Json) -> str:
    # A whole number is written without its ".0".
    text = re.sub(rb"(?<=\d)\.0\b", b"", msgspec.json.encode(animation, order="sorted"))
    return f"{zlib.crc32(text):08x}"
