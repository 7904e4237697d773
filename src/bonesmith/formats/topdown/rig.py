"""A top-down rig: checked, with defaults filled in and names resolved. Units are those of `shapes`."""

from dataclasses import dataclass
from pathlib import Path

from msgspec import Struct

from bonesmith.base import limits
from bonesmith.base.findings import Place
from bonesmith.base.jsonfile import JsonFile
from bonesmith.base.tags import refuse_newer
from bonesmith.formats.spine.document import colour
from bonesmith.formats.topdown import codes, shapes
from bonesmith.formats.topdown.reading import Reading
from bonesmith.formats.topdown.rig_faults import rig_faults
from bonesmith.formats.topdown.variants import normalise_rig

Pair = tuple[float, float]
Tint = tuple[float, float, float, float]
Tracks = tuple[tuple[str, tuple[str, ...]], ...]
"""Each track's name, and the names of its bones."""

DEFAULT_TARGET = "default"
# Boxes of one colour would merge into a blob.
_PALETTE = ("8d99ae", "e09f3e", "5b8e7d", "bc4b51", "6c8ebf", "a37cb5", "c9b458")


class Sprite(Struct, frozen=True, kw_only=True):
    """What a bone draws. `place` is where its texture is named."""

    bone: int
    texture: str | None
    pack: str | None
    anchor: Pair | None
    rotation: float
    color: Tint
    size: Pair | None
    place: Place


class Bone(Struct, frozen=True, kw_only=True):
    """`parent` is the index of an earlier bone, or -1."""

    name: str
    parent: int
    rot: float
    pos: Pair
    scl: Pair
    inherit_scale: bool
    look_at: str | None
    look_at_speed: float | None
    look_at_slerp: float | None
    rot_min: float | None
    rot_max: float | None


class Leg(Struct, frozen=True):
    foot: int
    joints: int | None
    bend: int
    group: int | None


class Locomotion(Struct, frozen=True, kw_only=True):
    legs: tuple[Leg, ...]
    stride: float | None
    step_time: float | None
    lift: float | None


@dataclass(frozen=True, eq=False, repr=False)
class TopDownRig:
    """Parents come before their children, and `sprites` run from back to front."""

    bones: tuple[Bone, ...]
    sprites: tuple[Sprite, ...]
    tracks: Tracks
    locomotion: Locomotion | None
    # Where its art is looked for when no alias says.
    folder: Path | None
    # Gives lines to later findings. It holds no data.
    source: JsonFile

    def __repr__(self) -> str:
        return f"<TopDownRig of {len(self.bones)} bones>"


def rig_from(file: JsonFile, folder: Path | None) -> TopDownRig:
    """Raises `Refused` with every fault."""
    refuse_newer(file, "topdown-rig/1")
    reading = Reading(file, shapes.RigFile, normalise_rig)
    stated, root = reading.value, reading.root
    limits.BONES.check(len(stated.bones), root / "bones", "use fewer bones")
    by_id = {bone.id: bone for bone in reversed(stated.bones)}
    order, cycles = _parents_first(stated.bones, by_id)
    findings = list(rig_faults(stated, by_id, cycles, root))
    if any(reading.is_stand_in(root / "bones" / at / "id") for at in range(len(stated.bones))):
        # The bone that seems unknown may be the one whose id could not be read.
        findings = [each for each in findings if each.code != codes.TOPDOWN_BONE_UNKNOWN.name]
    reading.settle(findings)
    index = {name: number for number, name in enumerate(order)}
    return TopDownRig(
        tuple(_bone(by_id[name], index) for name in order),
        _sprites(reading, index),
        tuple((track.id, tuple(dict.fromkeys(track.bones))) for track in stated.tracks),
        _locomotion(stated.locomotion, index),
        folder,
        JsonFile(file.name, file.text, None, strict=file.strict),
    )


def _parents_first(
    bones: list[shapes.Bone], by_id: dict[str, shapes.Bone]
) -> tuple[list[str], dict[str, list[str]]]:
    """The ids in the file's order, but for parents moved up; and each cycle, by one of its bones."""
    placed: dict[str, None] = {}
    cycles = {}
    for bone in bones:
        chain: dict[str, None] = {}
        name = bone.id
        while name in by_id and name not in placed and name not in chain:
            chain[name] = None
            name = by_id[name].parent or ""
        if name in chain:
            cycles[name] = list(chain)[list(chain).index(name) :]
        placed.update(dict.fromkeys(reversed(chain)))
    return list(placed), cycles


def _bone(stated: shapes.Bone, index: dict[str, int]) -> Bone:
    rest = stated.rest or shapes.Rest()
    return Bone(
        name=stated.id,
        parent=index[stated.parent] if stated.parent else -1,
        rot=rest.rot or 0.0,
        pos=rest.pos or (0.0, 0.0),
        scl=rest.scl or (1.0, 1.0),
        inherit_scale=stated.inherit_scale,
        look_at=DEFAULT_TARGET if stated.look_at is True else stated.look_at or None,
        look_at_speed=stated.look_at_speed,
        look_at_slerp=stated.look_at_slerp,
        rot_min=rest.rot_min,
        rot_max=rest.rot_max,
    )


def _sprites(reading: Reading[shapes.RigFile], index: dict[str, int]) -> tuple[Sprite, ...]:
    return tuple(
        Sprite(
            bone=index[bone.id],
            texture=bone.texture,
            pack=bone.asset_pack or reading.value.asset_pack,
            anchor=bone.anchor,
            rotation=bone.sprite_rot,
            color=_tint(bone.color or _PALETTE[at % len(_PALETTE)]),
            size=bone.size,
            place=reading.written(reading.root / "bones" / at / "texture"),
        )
        for at, bone in sorted(enumerate(reading.value.bones), key=lambda each: each[1].z_order)
        if not bone.virtual
    )


def _tint(stated: str | list[float]) -> Tint:
    if isinstance(stated, str):
        return colour(stated)
    red, green, blue, alpha = (*stated, 1.0)[:4]
    full = 255 if max(red, green, blue) > 1 else 1
    return red / full, green / full, blue / full, alpha / 255 if alpha > 1 else alpha


def _locomotion(stated: shapes.Locomotion | None, index: dict[str, int]) -> Locomotion | None:
    if stated is None:
        return None
    return Locomotion(
        legs=tuple(Leg(index[leg.foot], leg.joints, leg.bend, leg.group) for leg in stated.legs),
        stride=stated.stride,
        step_time=stated.step_time,
        lift=stated.lift,
    )
