"""Writing a preset for a rig: draft it, lint it, tone down what the rig cannot take, and add it to a spec."""

from collections.abc import Callable
from pathlib import Path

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
from bonesmith.author.motion_file import MotionFile, stamped
from bonesmith.author.trial import Json, Trial, flaws, trial_of
from bonesmith.base.files import shown
from bonesmith.base.findings import Finding, Place, Refused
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
    file = MotionFile(out, "animate")
    file.claim(name, force)
    with trial_of(rig, file.data, shown(out)) as trial:
        made = draft(trial, preset, name, options, bone_map)
        file.write(trial, {name: made.animation})
    bones = {role: made.figure.rig.model.bones[index].name for role, index in made.figure.bones.items()}
    keys = sum(len(each["keys"]) for each in made.animation["tracks"])
    seconds = round(made.show.seconds * made.show.laps, 3)
    result = Animated(out, name, seconds, made.show.loop, round(made.show.speed, 1), keys, bones)
    return result, remarks(made, file.place(name))


def draft(trial: Trial, preset: str, name: str, options: Options, bone_map: Path | None = None) -> Draft:
    """The fullest version in which lint sees least."""
    figure, ranges = _figure(trial, preset, name, options, bone_map), trial.spec.value.figure.ranges
    show, sizes, tries = _PRESETS[preset](figure, options), dict[str, float](), []
    for _ in range(_TRIES):
        animation = stamped(animation_of(figure, show, sizes, ranges), "animate")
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
