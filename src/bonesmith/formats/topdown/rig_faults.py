"""What can be wrong with a top-down rig whose every value has the right shape."""

from collections.abc import Collection, Iterator

from bonesmith.base.findings import Finding, Place
from bonesmith.base.names import listed, suggest
from bonesmith.formats.topdown import codes, shapes

_Bones = dict[str, shapes.Bone]


def rig_faults(
    rig: shapes.RigFile, by_id: _Bones, cycles: dict[str, list[str]], root: Place
) -> Iterator[Finding]:
    """`by_id` has the first bone of each id, and `cycles` has each ring of bones under one of them."""
    yield from _repeats([bone.id for bone in rig.bones], root / "bones", "id", "bone")
    yield from _repeats([track.id for track in rig.tracks], root / "tracks", "id", "track")
    for number, bone in enumerate(rig.bones):
        at = root / "bones" / number
        if bone.parent and bone.parent not in by_id:
            yield unknown_bone(bone.parent, by_id, at / "parent", f'bone "{bone.id}" has the parent')
        if bone.id in cycles and by_id[bone.id] is bone:
            message = f'bone "{bone.id}" is its own ancestor, through {listed(cycles[bone.id])}'
            fix = 'give one of these bones another "parent", or none'
            yield codes.TOPDOWN_CYCLE.fail(message, at / "parent", found=bone.parent, fix=fix)
        if bone.rest:
            yield from _limit_faults(bone.id, bone.rest, at / "rest")
    yield from _track_faults(rig.tracks, by_id, root / "tracks")
    if rig.locomotion:
        yield from _leg_faults(rig.locomotion.legs, by_id, root / "locomotion" / "legs")


def unknown_bone(name: str, bones: Collection[str], at: Place, subject: str) -> Finding:
    message = f'{subject} "{name}", which is not a bone of the rig'
    return codes.TOPDOWN_BONE_UNKNOWN.fail(message, at, found=name, fix=suggest(name, bones, "bone"))


def _repeats(names: list[str], at: Place, key: str, noun: str) -> Iterator[Finding]:
    seen = set()
    for number, name in enumerate(names):
        if name in seen:
            message = f'an earlier {noun} also has the {key} "{name}"'
            fix = f'give this {noun} another "{key}", or remove it'
            yield codes.TOPDOWN_DUPLICATE.fail(message, at / number / key, found=name, fix=fix)
        seen.add(name)


def _limit_faults(bone: str, rest: shapes.Rest, at: Place) -> Iterator[Finding]:
    if rest.rot_min is not None and rest.rot_max is not None and rest.rot_min > rest.rot_max:
        yield codes.TOPDOWN_LIMITS.fail(
            f'bone "{bone}" has a "rot_min" of {rest.rot_min:g}, above its "rot_max" of {rest.rot_max:g}',
            at / "rot_min",
            found=rest.rot_min,
            required=f"at most {rest.rot_max:g}",
            fix='swap them; for a range that crosses 180, add 360 to "rot_max"',
        )


def _track_faults(tracks: list[shapes.Track], by_id: _Bones, root: Place) -> Iterator[Finding]:
    owners: dict[str, str] = {}
    for number, track in enumerate(tracks):
        for position, bone in enumerate(track.bones):
            at = root / number / "bones" / position
            if bone not in by_id:
                yield unknown_bone(bone, by_id, at, f'track "{track.id}" lists')
            elif owners.setdefault(bone, track.id) != track.id:
                message = f'bone "{bone}" is in track "{owners[bone]}" and in track "{track.id}"'
                fix = "remove it from one of them"
                yield codes.TOPDOWN_BONE_IN_TWO_TRACKS.fail(message, at, found=bone, fix=fix)


def _leg_faults(legs: list[shapes.Leg], by_id: _Bones, root: Place) -> Iterator[Finding]:
    yield from _repeats([leg.foot for leg in legs], root, "foot", "leg")
    for number, leg in enumerate(legs):
        if leg.foot not in by_id:
            yield unknown_bone(leg.foot, by_id, root / number / "foot", "a leg has the foot")
            continue
        bone: shapes.Bone | None = by_id[leg.foot]
        for above in range(leg.joints or 0):
            if bone and not bone.parent:
                yield codes.TOPDOWN_LEG.fail(
                    f'foot "{leg.foot}" has {above} bone(s) above it, too few for {leg.joints} joint(s)',
                    root / number / "joints",
                    found=leg.joints,
                    required=f"at most {above}",
                    fix='lower "joints", or leave it out',
                )
            bone = by_id.get(bone.parent or "") if bone else None
