"""M01: a part adrift from the body that its bones tie it to."""

from collections.abc import Iterator

import numpy as np

from bonesmith.engine.layout import Kind
from bonesmith.formats.spine.attachments import Entry
from bonesmith.geometry.arrays import Floats
from bonesmith.judge.lint.causes import Cause, blame, bone_cause
from bonesmith.judge.lint.clip import Clip
from bonesmith.judge.lint.codes import M01_PART_DETACHED
from bonesmith.judge.lint.limbs import held_by
from bonesmith.judge.lint.meshes.view import worst_frames
from bonesmith.judge.lint.seams.body import ADRIFT, Body, Loose, body_of, groups
from bonesmith.judge.lint.seams.parts import Part
from bonesmith.judge.lint.seams.stencils import stencils
from bonesmith.judge.lint.seams.strain import Strain, strains_of
from bonesmith.judge.lint.sighting import Sighting, Skip, points_of, slots_named, units
from bonesmith.judge.stated import as_typed, entry_of

# In a figure whose parts float by design, a limb is adrift only this share of its size away.
_FAR = 0.2
_MOST = 4


def look(clip: Clip) -> Iterator[Sighting]:
    body = body_of(clip.rig)
    if len(body.parts) < 2:
        raise Skip("the setup pose has one part")
    if clip.animation is None:
        yield from (_at_setup(clip, each) for each in body.loose if not _is_by_design(body, each))
    else:
        yield from (_in_motion(clip, body, each) for each in adrift(clip)[:_MOST])


def adrift(clip: Clip) -> list[Strain]:
    """For each part that leaves all that it hangs from, the tie that it is nearest to. Worst first."""
    return clip.remembered(_adrift)


def _adrift(clip: Clip) -> list[Strain]:
    by_child: dict[Part, list[Strain]] = {}
    for strain in strains_of(clip):
        by_child.setdefault(strain.tie.child, []).append(strain)
    found = [_parted(clip, strains) for strains in by_child.values()]
    worst = sorted((each for each in found if each), key=lambda each: -each.gap)
    # Parts on one bone leave together.
    return list({each.tie.child.bone: each for each in reversed(worst)}.values())[::-1]


def _parted(clip: Clip, strains: list[Strain]) -> Strain | None:
    child = strains[0].tie.child
    if child.role == "prop" and not clip.loop:
        return None  # It is thrown, dropped or put away.
    # An arm that lies across the ribs is held by its joint alone.
    joints = [each for each in strains if each.tie.offset <= strains[0].tie.offset + ADRIFT * clip.size]
    apart = np.min([each.least for each in joints], axis=0)
    for frame in worst_frames(apart, ADRIFT * clip.size):
        nearest = min((each.measured(frame) for each in joints), key=lambda each: each.gap)
        if nearest.gap > ADRIFT * clip.size and not _is_held_otherwise(clip, nearest):
            return nearest
    return None


def _is_held_otherwise(clip: Clip, strain: Strain) -> bool:
    """A ponytail that swings clear of the face still hangs from the hair, which is on the same bone."""
    child, host = strain.tie.child, strain.tie.host
    peers = [
        each.slot
        for each in body_of(clip.rig).parts
        if each.bone == host.bone == child.bone
        and each not in (child, host)
        and len(each.stencil.contact(child.stencil))
    ]
    drawn = stencils(clip.rig, clip.played, strain.frame, [child.slot, *peers]) if peers else {}
    own = drawn.pop(child.slot, None)
    return own is not None and any(len(own.contact(each)) for each in drawn.values())


def _is_by_design(body: Body, loose: Loose) -> bool:
    """Some figures have floating hands and feet, and some rigs are a scene of several things."""
    is_anatomy = "limb" in (loose.part.role, loose.host.role) or loose.part.role == "trunk"
    if len(body.loose) >= max(3, len(body.ties) / 3):
        return not (is_anatomy and loose.gap > _FAR * body.rig.size)
    share = sum(each.stencil.area for each in loose.group) / sum(each.stencil.area for each in body.parts)
    is_a_thing = (len(loose.group) >= 3 and share > 0.25) or len(body.loose) > max(1, len(body.ties))
    return not is_anatomy and is_a_thing


def _at_setup(clip: Clip, loose: Loose) -> Sighting:
    cause = bone_cause(clip.rig, loose.group[0].bone)
    move = loose.ends[1] - loose.ends[0]
    if _has_left_its_bone(clip, loose):
        label = f'the attachment of slot "{loose.part.name}", which lies away from its bone'
        entry = entry_of(clip.model, clip.rig.export, loose.part.index)
        cause, fix = Cause(label, entry.place, cause.bone), _art_move(clip, loose.part, entry, move)
    else:
        bone = loose.group[0].bone
        stated = clip.rig.document.bones[bone]
        change = _in_bone(clip, clip.model.bones[bone].parent, move)
        fix = f"change the x, y of {cause.label} {_by_to(change, stated.x, stated.y)}"
    fix += f'. That is the least move that touches slot "{loose.host.name}"; its true place may be further'
    return _sighting(clip, 0, [loose.part, *loose.group], loose.host, loose.gap, loose.ends, cause, fix)


def _has_left_its_bone(clip: Clip, loose: Loose) -> bool:
    """The joint is still on the host, and none of the loose art is: moving the bone would spoil the joint."""
    joint, near = loose.part.pivot, ADRIFT * clip.size
    return (
        loose.host.stencil.distance(joint) <= near < min(each.stencil.distance(joint) for each in loose.group)
    )


def _art_move(clip: Clip, part: Part, entry: Entry, move: Floats) -> str:
    """Only a region has an x and y, and a weighted mesh is in no one bone's space."""
    if part.is_weighted:
        return f"move the attachment's vertices by {_pair(move, '+g')} in the world"
    change = _in_bone(clip, clip.model.slots[part.slot].bone, move)
    if part.attachment.kind != Kind.REGION:
        return f"move the attachment's vertices by {_pair(change, '+g')} in its bone's space"
    return f"move the attachment: change its x, y {_by_to(change, entry.attachment.x, entry.attachment.y)}"


def _in_bone(clip: Clip, bone: int, move: Floats) -> Floats:
    """A move in the world, in a bone's space at setup. Bone -1 is the world."""
    if bone < 0:
        return move
    return np.asarray(move @ np.linalg.pinv(clip.rig.setup.world[0, bone, :4].reshape(2, 2)))


def _by_to(change: Floats, x: float, y: float) -> str:
    to = f"to {_pair(change.round(1) + np.array([x, y]), 'g')}"
    return f"by {_pair(change, '+g')}, {to}" if x or y else to


def _pair(numbers: Floats, style: str) -> str:
    return as_typed((numbers.round(1) + 0.0).tolist(), style)


def _in_motion(clip: Clip, body: Body, strain: Strain) -> Sighting:
    tie, time = strain.tie, float(clip.played.times[strain.frame])
    cause = blame(clip, strain.bones(), [tie.child.slot, tie.host.slot], time, strain.measure)
    below = [each for each in body.parts if tie.child.bone in held_by(clip.rig, each.bone)]
    held = [each for each in body.ties if each.child in below and each.host in below]
    group = next(each for each in groups(below, held) if tie.child in each)
    group = [] if tie.host in group else group
    fix = "move it less, or rotate the bone about its joint in place of translating it"
    return _sighting(clip, strain.frame, [tie.child, *group], tie.host, strain.gap, strain.ends, cause, fix)


def _sighting(
    clip: Clip, frame: int, parts: list[Part], host: Part, gap: float, ends: Floats, cause: Cause, fix: str
) -> Sighting:
    names, time = list(dict.fromkeys(each.name for each in parts)), float(clip.played.times[frame])
    rest = f", and takes {slots_named(names[1:])} with it" if names[1:] else ""
    return Sighting(
        code=M01_PART_DETACHED,
        animation=clip.animation,
        time=time,
        frame=frame,
        slots=(*names, host.name),
        bone=cause.bone,
        bones=(clip.model.bones[parts[0].bone].name,),
        message=(
            f'{clip.when(time)}: slot "{names[0]}" is {units(gap, clip.size)} adrift from '
            f'slot "{host.name}"{rest}; '
            f"the cause is {cause.label}"
        ),
        at=cause.at,
        fix=f"{fix}. If it is meant to float, waive M01",
        found=round(gap, 2),
        required=f"at most {ADRIFT * clip.size:.3g}",
        marks=points_of(ends),
    )
