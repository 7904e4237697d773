"""From a cleaned clip to an animation of a rig."""

import numpy as np
from msgspec.structs import replace

from bonesmith.author.animate.figure import Figure, Leg
from bonesmith.author.bonemap import map_bones
from bonesmith.author.mocap.mapping import Chain, PoseMap
from bonesmith.author.mocap.solve.aiming import Aimer
from bonesmith.author.mocap.solve.legs import Legs, Stride
from bonesmith.author.mocap.solve.puppet import Puppet
from bonesmith.author.mocap.solve.result import Options, Ranges, Retargeted
from bonesmith.author.mocap.solve.source import Source
from bonesmith.engine.layout import Step
from bonesmith.formats.poses.clip import Clip
from bonesmith.formats.roles import LEG_JOINTS
from bonesmith.judge.lint.rig import Rig

# Of the tolerance, what the keys may use. The rest is for rounding.
_USED = 0.97


def retargeted(
    rig: Rig, clip: Clip, mapping: PoseMap, options: Options, ranges: Ranges, firm: Ranges | None = None
) -> Retargeted:
    """The map's names must be the rig's. A chain whose joints the clip lacks is left as it is drawn.

    A congruent source is the rig's own motion, which may go beyond `ranges`. Only the map's ranges and the
    `firm` ones hold it back.
    """
    figure = Figure(rig, map_bones(rig), options.facing)
    source = Source(clip, figure, options.mirror)
    bones = {bone.name: index for index, bone in enumerate(rig.model.bones)}
    puppet = Puppet(rig, source, _narrowest(mapping, (firm or {}) if source.is_congruent else ranges))
    strides = [each for chain in mapping.chains if (each := _stride(figure, source, chain, bones))]
    aimer = Aimer(puppet, source, figure, options.tolerance * _USED)
    aimed = _aimed(figure, source, mapping, strides, bones)
    for bone in sorted(aimed):
        aimer.aim(*aimed[bone], bone)
    _release(puppet, set(aimed))
    hip = bones[mapping.translate.bone] if mapping.translate else None
    legs = Legs(puppet, source, figure, strides, hip, options) if strides else None
    if not legs and mapping.translate and source.has(mapping.translate.joint, "r_ankle", "l_ankle"):
        path = source.joint(mapping.translate.joint)
        path = path - path[source.kept][0]
        slack = float(np.radians(options.tolerance)) * figure.unit / 4
        puppet.move(bones[mapping.translate.bone], path - path.real * options.in_place, slack, slack)
    kept = source.kept
    ground = legs.ground if legs else puppet.still
    walked = np.arange(len(source.clip.times)) * (legs.treadmill if legs else 0.0)
    return Retargeted(
        animation=puppet.animation(),
        times=source.clip.times,
        contacts={name: each[kept] for name, each in (legs.contacts if legs else {}).items()},
        angles={name: each[kept] for name, each in (aimer.angles | (legs.angles if legs else {})).items()},
        source=replace(source.clip, points=source.clip.points - walked[:, None, None] * (1, 0)),
        leg=legs.unit if legs else figure.unit,
        ground=ground[kept],
        mirrored=source.mirrored,
        swapped=source.swapped,
    )


def _narrowest(mapping: PoseMap, ranges: Ranges) -> Ranges:
    found = dict(ranges)
    for chain in mapping.chains:
        for name, (low, high) in chain.range.items():
            least, most = found.get(name, (low, high))
            found[name] = (min(max(low, least), most), max(min(high, most), least))
    return found


def _is_leg(chain: Chain) -> bool:
    return tuple(each[2:] for each in chain.joints) == LEG_JOINTS


def _stride(figure: Figure, source: Source, chain: Chain, bones: dict[str, int]) -> Stride | None:
    """None unless the chain is a leg that the clip shows and that has a foot to stand on."""
    if not _is_leg(chain) or not source.has(*chain.joints):
        return None
    rig, pair = figure.rig, [bones[each] for each in chain.bones]
    leg = next((each for each in figure.legs if each.bones[:2] == pair), None)
    if leg is None:
        below = [at for at, each in enumerate(rig.model.bones) if each.parent == pair[1]]
        if not below:
            return None
        leg = Leg(rig, chain.joints[0][0], [*pair, below[0]], 0)
        if not (leg.upper and leg.lower):
            return None
    if chain.bend in ("cw", "ccw"):
        return Stride(leg, chain, 1 if chain.bend == "ccw" else -1)
    if figure.is_frontal or source.is_congruent:
        thigh, shin = source.segment(*chain.joints[:2]), source.segment(*chain.joints[1:])
        return Stride(leg, chain, 1 if (shin * thigh.conj()).imag.mean() > 0 else -1)
    return Stride(leg, chain, figure.knee(leg, is_going=True))


def _aimed(
    figure: Figure, source: Source, mapping: PoseMap, strides: list[Stride], bones: dict[str, int]
) -> dict[int, tuple[Chain, int]]:
    """Each bone that follows a segment's angle, with its chain and its place in that."""
    stepping = {bone for each in strides for bone in each.leg.bones}
    is_upper_body = not any(source.has(f"{side}_knee", f"{side}_ankle") for side in "rl")
    lower = {bone for leg in figure.legs for end in leg.bones for bone in figure.rig.lineage(end)}
    aimed = {}
    for chain in mapping.chains:
        for index, name in enumerate(chain.bones):
            bone: int | None = bones[name]
            if is_upper_body and bone in lower:
                # The trunk leans from the chest, so that the legs stay as they stand.
                bone = figure.bones.get("chest") if bone == figure.bones.get("hip") else None
            if bone is not None and bone not in stepping and source.has(*chain.joints[index : index + 2]):
                aimed[bone] = (chain, index)
    return aimed


def _release(puppet: Puppet, bones: set[int]) -> None:
    """Turns off the IK that would overrule these bones' keys. An arm swings in arcs; a target would not."""
    model = puppet.rig.model
    for at, each in enumerate(model.constraints):
        mix = puppet.rig.setup.values[0, len(model.bones) + len(model.slots) + at, 0]
        if each.kind == Step.IK and mix > 0 and bones & set(model.moved_by(at)):
            puppet.ik.append({"constraint": each.name, "keys": [{"t": 0, "mix": 0}]})
