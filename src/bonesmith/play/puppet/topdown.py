"""Top-down rigs and their animations, from files or mappings, as blueprints for puppets."""

import os
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from bonesmith.base.files import shown
from bonesmith.base.findings import Misuse, Refused
from bonesmith.base.jsonfile import JsonFile, read_json
from bonesmith.engine.draw.painter import Painter
from bonesmith.engine.draw.textures import Textures, premultiplied
from bonesmith.engine.live.legs import gait_for, leg_of
from bonesmith.engine.live.settings import Look, Stepping
from bonesmith.engine.model import Model
from bonesmith.formats.topdown.animation import Animation, animation_from, check_fits, sample_animation
from bonesmith.formats.topdown.art import Art, load_art
from bonesmith.formats.topdown.codes import TOPDOWN_LEG
from bonesmith.formats.topdown.rig import Bone, Locomotion, TopDownRig, rig_from
from bonesmith.play.puppet.blueprint import Blueprint
from bonesmith.play.puppet.topdown_model import model_of

__all__ = [
    "Animation",
    "Art",
    "TopDownRig",
    "blueprint_of",
    "check_fits",
    "load_art",
    "parse_animation",
    "parse_rig",
    "read_animation",
    "read_rig",
    "sample_animation",
]

# A bone at rotation 0 faces along -y.
_UP = -90.0


def parse_rig(table: Mapping[str, Any], folder: Path | None = None) -> TopDownRig:
    """Raises `Refused` with every fault. Art that no alias places is looked for in `folder`."""
    return _walkable(rig_from(JsonFile("<rig>", "", table), folder))


def read_rig(path: str | os.PathLike[str]) -> TopDownRig:
    return _walkable(rig_from(read_json(Path(path)), Path(path).absolute().parent))


def parse_animation(table: Mapping[str, Any], rig: TopDownRig) -> Animation:
    """Raises `Refused` with every fault."""
    return animation_from(JsonFile("<animation>", "", table), rig, None)


def read_animation(path: str | os.PathLike[str], rig: TopDownRig) -> Animation:
    """One that states no id is named for its file."""
    name = shown(Path(path).stem).removesuffix(".anim").removesuffix(".animation")
    return animation_from(read_json(Path(path)), rig, name)


def blueprint_of(rig: TopDownRig, animations: Sequence[Animation], art: Art | None) -> Blueprint:
    """The model's animations are `animations`, in order. Without `art`, every sprite is a box."""
    for animation in animations:
        check_fits(animation, rig)
    model = model_of(rig, animations, art)
    index = {bone.name: number for number, bone in enumerate(rig.bones)}

    @cache
    def painter() -> Painter:
        white = np.full((1, 1, 4), 255, np.uint8)
        images = [premultiplied(texture.pixels) for texture in art.textures] if art else []
        return Painter(model, Textures([white, *images]))

    return Blueprint(
        model=model,
        painter=painter,
        top_down=True,
        loops={animation.name: animation.loop for animation in animations},
        tracks={track: [index[bone] for bone in bones] for track, bones in rig.tracks},
        looks=[_look(number, bone, bone.look_at) for number, bone in enumerate(rig.bones) if bone.look_at],
        stepping=_stepping(rig.locomotion, model) if rig.locomotion else None,
    )


def _look(number: int, bone: Bone, target: str) -> Look:
    limits = None
    if bone.rot_min is not None or bone.rot_max is not None:
        least = -180.0 if bone.rot_min is None else bone.rot_min - bone.rot
        most = 180.0 if bone.rot_max is None else bone.rot_max - bone.rot
        # A limit that is left out gives way to the one that is stated.
        limits = (min(least, most), most) if bone.rot_min is None else (least, max(least, most))
    return Look(
        bone=number,
        target=target,
        axis=_UP,
        speed=bone.look_at_speed,
        slerp=bone.look_at_slerp,
        limits=limits,
    )


def _stepping(stated: Locomotion, model: Model) -> Stepping:
    legs = [
        replace(leg_of(model, leg.foot, leg.joints), bend=leg.bend, group=leg.group) for leg in stated.legs
    ]
    return Stepping(
        legs=legs, stride=stated.stride, step_time=stated.step_time, lift=stated.lift, from_above=True
    )


def _walkable(rig: TopDownRig) -> TopDownRig:
    """The rig, once the gait has accepted its legs: a fault in them belongs to the file, not to a spawn."""
    if rig.locomotion is None:
        return rig
    model = model_of(rig, [], None)
    try:
        gait_for(model, _stepping(rig.locomotion, model))
    except Misuse as misuse:
        at = rig.source.root / "locomotion" / "legs"
        faults = [TOPDOWN_LEG.fail(each.message, at, fix=each.fix or "") for each in misuse.findings]
        raise Refused(*rig.source.with_lines(faults)) from None
    return rig
