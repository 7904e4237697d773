"""`pose retarget`: solve, lint, give up what the rig cannot take, measure, and add it to a motion spec."""

import os
from pathlib import Path

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from bonesmith.author.animate.figure import Figure
from bonesmith.author.animate.life import muted_springs
from bonesmith.author.bonemap import map_bones
from bonesmith.author.codes import BONES_UNMAPPED
from bonesmith.author.mocap.codes import POSE_JOINTS_UNSEEN, POSE_NO_IDLE, POSE_NOT_CLEANED, POSE_TONED_DOWN
from bonesmith.author.mocap.depth import draw_order
from bonesmith.author.mocap.flatness import beyond_one_drawing
from bonesmith.author.mocap.idle import IDLE, with_idle
from bonesmith.author.mocap.mapping import PoseMap, automatic_map
from bonesmith.author.mocap.mapping_file import encode_map, read_map
from bonesmith.author.mocap.measures import Measures, frames_of, measure
from bonesmith.author.mocap.picture import comparison
from bonesmith.author.mocap.solve.result import Options, Retargeted
from bonesmith.author.mocap.solve.run import retargeted
from bonesmith.author.mocap.taming import Restraint, breakage, tightened
from bonesmith.author.motion_file import MotionFile, key_count, stamped
from bonesmith.author.trial import Json, Trial, trial_of
from bonesmith.base.codes import OUTPUT_NOT_OURS
from bonesmith.base.files import native, shown
from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.base.names import listed
from bonesmith.base.output import safe_names, staged
from bonesmith.formats.pictures.png import encode_png
from bonesmith.formats.pictures.seal import is_sealed
from bonesmith.formats.poses.clip import Clip
from bonesmith.formats.poses.read import read_poses
from bonesmith.judge.lint.rig import Rig
from bonesmith.judge.lint.run import clip_of
from bonesmith.judge.lint.sighting import Sighting

_TOOL = "pose"
_TRIES = 6


class Wishes(Struct, kw_only=True, frozen=True):
    """`facing` is the drawing's: "left", "right" or "front". `tolerance` is in degrees."""

    map_file: Path | None = None
    in_place: bool = False
    carry_idle: bool = False
    tolerance: float = 1.0
    facing: str | None = None
    force: bool = False


class Written(Struct, frozen=True, kw_only=True):
    """`speed` is the units a second at which the game should move a figure that is in place.

    `keys` and `channels` are those that follow the clip, over `frames` at 30 a second.
    """

    motion: Path
    animation: str
    seconds: float
    loop: bool
    speed: float
    mirrored: bool
    frames: int
    keys: int
    channels: int
    draw_order_keys: int
    measures: Measures
    map: PoseMap
    map_file: Path
    picture: Path


class _Draft(Struct, frozen=True):
    made: Retargeted
    animation: Json
    rig: Rig
    restraint: Restraint
    sightings: list[Sighting]
    has_idle: bool


def retarget(rig: Path, pose: Path, name: str, out: Path, wishes: Wishes) -> tuple[Written, list[Finding]]:
    """Adds the animation to the motion spec `out`, or starts one, with a picture and the map beside it.

    Raises `Refused`, having written nothing.
    """
    clip, findings = _cleaned_clip(pose)
    file = MotionFile(out, _TOOL)
    file.claim(name, wishes.force)
    with trial_of(rig, file.data, shown(out)) as trial:
        bare = trial.rig({name: {"duration": 0}})
        wishes = replace(wishes, facing=wishes.facing or trial.spec.value.figure.facing or None)
        figure = Figure(bare, map_bones(bare), wishes.facing)
        beside = out.with_name(f"{out.stem}.pose-map.json")
        stated = wishes.map_file or (beside if os.path.lexists(beside) and not is_sealed(beside) else None)
        mapping, notes = read_map(stated, bare) if stated else (_automatic(bare, trial.spec.root), [])
        notes += _unseen(clip, mapping, Place(shown(pose)))
        draft = _best_draft(trial, figure, clip, mapping, name, wishes)
        made, frames = draft.made, frames_of(draft.rig.poser, name, draft.made)
        floor = min((each.floor for each in figure.legs), default=None)
        picture = out.with_name(f"{out.stem}.{native(safe_names([name])[name])}.png")
        extras = {picture: encode_png(comparison(draft.rig, frames, made, name, floor))}
        extras |= {} if stated else {beside: encode_map(mapping)}
        _write(file, trial, {name: draft.animation}, extras, wishes.force)
        written = Written(
            motion=out,
            animation=name,
            seconds=round(float(made.times[-1]), 3),
            loop=clip.loop,
            speed=round(float((made.ground[0] - made.ground[-1]) / (made.times[-1] or 1)), 1) + 0.0,
            mirrored=made.mirrored,
            frames=len(made.times),
            keys=key_count(made.animation),
            channels=channel_count(made.animation),
            draw_order_keys=len(draft.animation.get("drawOrder", [])),
            measures=measure(draft.rig, frames_of(draft.rig.keyed, name, made), figure, mapping, made),
            map=mapping,
            map_file=stated or beside,
            picture=picture,
        )
    source = Place(shown(pose))
    findings += [*notes, *(each if each.file else replace(each, file=source.file) for each in made.findings)]
    findings += beyond_one_drawing(made.source, mapping, source)
    return written, findings + _remarks(draft, wishes, file.place(name))


def channel_count(animation: Json) -> int:
    """The numbers that its tracks key. A mode, such as `inherit`, is a word and no channel."""
    values = [each["keys"][0]["v"] for each in animation.get("tracks", [])]
    return sum(len(each) for each in values if not isinstance(each, str))


def _cleaned_clip(path: Path) -> tuple[Clip, list[Finding]]:
    clip, findings = read_poses(path)
    if not clip.cleaned:
        message = "this has no `cleaned` record, so it has not been through `pose clean`"
        fix = f"run `bonesmith pose clean --pose {shown(path)} --out clean.json`, and retarget that"
        raise Refused(POSE_NOT_CLEANED.fail(message, Place(shown(path)), fix=fix))
    return clip, findings


def _automatic(rig: Rig, at: Place) -> PoseMap:
    mapping = automatic_map(rig)
    if not mapping.chains:
        message = "the rig has no trunk, head, arm or leg under any name that we know"
        fix = (
            'give --map FILE, such as {"spec": "rig-pose-map/1", "chains": [{"bones": ["leg1", "leg2"], '
            '"joints": ["l_hip", "l_knee", "l_ankle"]}]}'
        )
        raise Refused(BONES_UNMAPPED.fail(message, at / "bones", fix=fix))
    return mapping


def _unseen(clip: Clip, mapping: PoseMap, at: Place) -> list[Finding]:
    """Raises `Refused` if no bone has anything to follow."""
    segments = mapping.segments()
    lacking = {joint for ends in segments.values() for joint in ends if np.isnan(clip.joint(joint)).any()}
    unfollowed = [bone for bone, ends in segments.items() if lacking.intersection(ends)]
    fix = "use a clip that shows them, or map those bones to joints that it has"
    if len(unfollowed) == len(segments):
        message = f"the clip lacks {listed(sorted(lacking))}, so no mapped bone has anything to follow"
        raise Refused(POSE_JOINTS_UNSEEN.fail(message, at, fix=fix))
    # Most detectors have no toes or knuckles, and that is not worth a word.
    needed = [
        bone for each in mapping.chains if not each.relative for bone in each.bones if bone in unfollowed
    ]
    message = f"the clip never shows the joints for {listed(needed)}, which stay as they are drawn"
    return [POSE_JOINTS_UNSEEN.note(message, at, fix=fix)] if needed else []


def _best_draft(
    trial: Trial, figure: Figure, clip: Clip, mapping: PoseMap, name: str, wishes: Wishes
) -> _Draft:
    """The freest version in which lint sees least."""
    options = Options(in_place=wishes.in_place, tolerance=wishes.tolerance, facing=wishes.facing)
    restraint, drafts = Restraint(), list[_Draft]()
    for _ in range(_TRIES):
        if drafts and drafts[-1].restraint.narrowed == restraint.narrowed:
            made = drafts[-1].made
        else:
            ranges = restraint.within(trial.spec.value.figure.ranges)
            made = retargeted(figure.rig, clip, mapping, options, ranges, restraint.narrowed)
        lively = with_idle(made.animation, trial.motion, figure.rig, mapping) if wishes.carry_idle else None
        animation = dict(lively or made.animation)
        if order := draw_order(figure, mapping, made):
            animation["drawOrder"] = order
        if restraint.springs < 1:
            animation["tracks"] = [*animation["tracks"], *muted_springs(figure.rig, restraint.springs)]
        animation = stamped(animation, _TOOL)
        played = clip_of(trial.rig({name: animation}), name)
        drafts.append(_Draft(made, animation, played.rig, restraint, breakage(played), lively is not None))
        restraint = tightened(restraint, played, drafts[-1].sightings, mapping)
        if restraint == drafts[-1].restraint:
            break
    return min(drafts, key=lambda each: len(each.sightings))


def _write(file: MotionFile, trial: Trial, animations: Json, extras: dict[Path, bytes], force: bool) -> None:
    """A file that is in the way of an extra stops the motion too."""
    for path in extras:
        if os.path.lexists(path) and not is_sealed(path) and not (force and path.is_file()):
            message = "this file is in the way, and is not as bonesmith wrote it"
            fix = "move it away, or give another --name"
            raise Refused(OUTPUT_NOT_OURS.fail(message, Place(shown(path)), fix=fix))
    file.write(trial, animations)
    with staged(file.path.parent, lambda path: force or is_sealed(path)) as stage:
        for path, data in extras.items():
            (stage / path.name).write_bytes(data)


def _remarks(draft: _Draft, wishes: Wishes, at: Place) -> list[Finding]:
    findings = [replace(each.finding(), file=at.file, pointer=at.pointer) for each in draft.sightings]
    if draft.restraint != Restraint():
        message = f"to keep this rig from folding or coming apart, {draft.restraint}"
        fix = "to have it whole, round off the art at those joints, or give the meshes more room to bend"
        findings.append(POSE_TONED_DOWN.note(message, at, fix=fix))
    if wishes.carry_idle and not draft.has_idle:
        message = (
            f'the spec has no "{IDLE}" with keys on anything that the clip leaves free, so none was carried'
        )
        fix = "add one with `bonesmith animate idle`, to the same --out"
        findings.append(POSE_NO_IDLE.warn(message, Place(at.file), fix=fix))
    return findings
