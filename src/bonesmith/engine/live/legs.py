"""From the feet that a game names to a gait: which bones are each leg's, and what the rig leaves unsaid.

Points are complex numbers in the skeleton's space, at setup.
"""

import cmath
import math
from collections import Counter
from statistics import fmean

from msgspec import Struct

from bonesmith.base.codes import USAGE
from bonesmith.base.findings import Finding, Misuse, Place
from bonesmith.engine.layout import BLOCK, Step
from bonesmith.engine.live.kernels._gait import Gait
from bonesmith.engine.live.settings import Leg, Stepping
from bonesmith.engine.live.stance import Stance, lineage, phases
from bonesmith.engine.model import Model

# How far a one-joint leg stretches. From above it is foreshortened at rest, so it has more to give.
STRETCH_FROM_ABOVE = 1.75
STRETCH_FROM_SIDE = 1.05
# Of a bone's length: a child this near its tip continues it.
AT_TIP = 0.1


class Limb(Struct, kw_only=True):
    """A leg as the kernel wants it. A bone or constraint that it lacks is -1."""

    joints: int
    bend: int = 1
    # The rig's own two-bone IK, if that bends the leg.
    ik: int = -1
    # The bone that is moved and turned, the one at or below it that is planted, and the foot on the
    # end of the rig's IK, which the gait turns too unless a constraint does.
    control: int
    ankle: int
    sole: int = -1
    levels_sole: bool = False
    # The thigh and the shin; and the leg's first bone, which is the foot if there is no thigh.
    top: int = -1
    knee: int = -1
    base: int
    # When in the cycle it lifts, the most it stretches, and the length of the IK's shin.
    phase: float = 0.0
    stretch: float = 1.0
    shin: float = 0.0
    # At setup: -1 under a mirrored parent; -1 for toes towards -x; radians from control to sole.
    handedness: float = 1.0
    facing: float = 1.0
    sole_turn: float = 0.0
    # The ankle, and the control's x axis, in the ground bone's space.
    rest: complex = 0j
    rest_heading: complex = 1 + 0j


class Build(Struct, kw_only=True):
    """All that a `Gait` is told."""

    limbs: list[Limb]
    groups: int
    stride: float
    step_time: float
    lift: float
    from_above: bool
    # 1 if y is up, or -1.
    up: float
    bone_count: int
    # From the side: the bone that sinks for a stride, and the one that carries the floor. Either may be -1.
    pelvis: int
    ground: int
    # The legs' bones and all above them, parents first.
    rehearsed: list[int]


def leg_of(model: Model, foot: int, joints: int | None) -> Leg:
    """With `joints` None, takes up to two bones above the foot that are its alone.

    A foot that the rig's own IK carries gives that IK's target, whatever `joints` is.
    """
    line = lineage(model, foot)
    for length in (2, 1):
        for ik in _live(model, Step.IK):
            chain = model.moved_by(ik)
            # A one-bone IK on the foot itself only turns it.
            if len(chain) == length and chain[-1] in (line[:3] if length == 2 else line[1:2]):
                return Leg(foot=model.constraints[ik].source)
    if joints is None:
        joints = 0
        while joints < min(2, len(line) - 2) and _continues(model, line[joints]):
            joints += 1
    return Leg(foot=foot, joints=joints)


def gait_for(model: Model, stepping: Stepping) -> Gait:
    """Raises `Misuse` for legs that cannot work."""
    _refuse(_setting_problems(model, stepping))
    stance, from_above = Stance(model), stepping.from_above
    limbs = [_limb(stance, leg, stepping) for leg in stepping.legs]
    _refuse(_overlaps(model, limbs))
    pelvis, ground = (-1, -1) if from_above else _pelvis_and_ground(model, limbs)
    groups = [leg.group for leg in stepping.legs]
    timing = phases(stance, [(each.base, each.ankle) for each in limbs], groups, from_above)
    for limb, phase in zip(limbs, timing, strict=True):
        limb.phase = phase
        limb.rest = stance.within(ground, stance.origin(limb.ankle) - stance.origin(ground))
        limb.rest_heading = stance.within(ground, stance.heading(limb.control))
    natural = _stride(stance, limbs, from_above)
    longest = 2 * natural if all(each.top >= 0 for each in limbs) else math.inf
    stride = min(stepping.stride or natural, longest)
    ends = [bone for each in limbs for bone in (each.ankle, each.knee, each.sole)]
    build = Build(
        limbs=limbs,
        groups=len(set(timing)),
        stride=stride,
        step_time=stepping.step_time or (0.26 if from_above else 0.42),
        lift=stride * (0.25 if from_above else 0.17) if stepping.lift is None else stepping.lift,
        from_above=from_above,
        up=1.0 if from_above else stance.up,
        bone_count=len(model.bones),
        pelvis=pelvis,
        ground=ground,
        rehearsed=sorted({bone for end in ends for bone in lineage(model, end)}),
    )
    return Gait(build)


def _live(model: Model, kind: Step) -> list[int]:
    """The constraints of a kind whose first mix is on at setup."""
    first = len(model.bones) + len(model.slots)
    kinds = (each.kind for each in model.constraints)
    return [at for at, each in enumerate(kinds) if each == kind and model.setup[(first + at) * BLOCK] > 0]


def _offset(model: Model, bone: int) -> complex:
    return complex(model.setup[bone * BLOCK + 1], model.setup[bone * BLOCK + 2])


def _at_tip(model: Model, parent: int) -> list[int]:
    length = model.bones[parent].length
    children = [at for at, each in enumerate(model.bones) if each.parent == parent]
    return [each for each in children if abs(_offset(model, each) - length) < AT_TIP * length]


def _continues(model: Model, bone: int) -> bool:
    """Whether a bone's parent is a segment of the same leg."""
    parent = model.bones[bone].parent
    is_only_child = sum(each.parent == parent for each in model.bones) == 1
    return _offset(model, bone) != 0 and (is_only_child or _at_tip(model, parent) == [bone])


def _refuse(problems: list[Finding]) -> None:
    if problems:
        raise Misuse(*problems)


def _setting_problems(model: Model, stepping: Stepping) -> list[Finding]:
    problems = [] if stepping.legs else [("the gait has no feet", "name at least one foot")]
    for name in ("stride", "step_time", "lift"):
        value = getattr(stepping, name)
        if value is not None and not (0 < value < math.inf or (name == "lift" and value == 0)):
            problems.append((f"{name} is {value}", "give a finite number above 0, or leave it out"))
    for leg in stepping.legs:
        if not 0 <= leg.foot < len(model.bones):
            problems.append((f"the rig has no bone {leg.foot}", "give one of its bones as the foot"))
            continue
        name, most = model.bones[leg.foot].name, min(2, len(lineage(model, leg.foot)) - 1)
        if leg.joints not in range(most + 1):
            problems.append((f'the foot "{name}" cannot have {leg.joints} joints', f"give 0 to {most}"))
        if leg.bend not in (-1, 0, 1):
            problems.append((f'the leg of "{name}" has a bend of {leg.bend}', "give 1, -1, or 0 as at setup"))
    return [USAGE.fail(message, Place(), fix=fix) for message, fix in problems]


def _overlaps(model: Model, limbs: list[Limb]) -> list[Finding]:
    """A finding for each leg that moves a bone on which another foot hangs."""
    owned = [{each.base, each.control} for each in limbs]
    carried = Counter(
        bone for each in limbs for bone in {*lineage(model, each.ankle), *lineage(model, each.base)}
    )
    return [
        USAGE.fail(
            f'two legs share the bone "{model.bones[bone].name}"',
            Place(),
            fix="name each foot once, none below another, and give fewer joints if a leg takes in the body",
        )
        for bone in sorted({bone for bones in owned for bone in bones if carried[bone] > 1})
    ]


def _limb(stance: Stance, leg: Leg, stepping: Stepping) -> Limb:
    model, line = stance.model, lineage(stance.model, leg.foot)
    joints = leg.joints
    # A segment with no length cannot reach, so the leg starts below it.
    joints = next((at for at in range(joints) if _offset(model, line[at]) == 0), joints)
    limb = Limb(joints=joints, control=leg.foot, ankle=leg.foot, base=line[joints])
    if joints:
        limb.top, limb.knee = line[joints], line[1] if joints == 2 else -1
        limb.stretch = STRETCH_FROM_ABOVE if stepping.from_above else STRETCH_FROM_SIDE
    else:
        _adopt_ik(stance, limb, [each.foot for each in stepping.legs if each is not leg])
    limb.handedness = stance.handedness(model.bones[limb.base].parent)
    toes = stance.heading(limb.sole if limb.sole >= 0 else limb.control)
    limb.facing = -1.0 if not stepping.from_above and toes.real < -0.3 * abs(toes) else 1.0
    if joints == 2:
        limb.bend = leg.bend or _bend(stance, limb, stepping)
    return limb


def _adopt_ik(stance: Stance, limb: Limb, other_feet: list[int]) -> None:
    """If a foot is, or carries, the target of a two-bone IK, that chain is its leg."""
    model = stance.model
    chains = {ik: model.moved_by(ik) for ik in _live(model, Step.IK) if model.constraints[ik].bone_count == 2}
    for ik, (top, knee) in chains.items():
        line = lineage(model, model.constraints[ik].source)
        if limb.control not in line or limb.control in lineage(model, top):
            continue
        others = [top, *other_feet, *(model.constraints[each].source for each in chains if each != ik)]
        shared = {bone for each in others for bone in lineage(model, each)}
        # The topmost bone that moves only this target also carries those of its heel and toes.
        limb.control = [limb.control, *(each for each in line if each not in shared)][-1]
        limb.ik, limb.ankle, limb.top, limb.knee, limb.base = ik, line[0], top, knee, top
        limb.shin, limb.sole = model.bones[knee].length, next(iter(_at_tip(model, knee)), -1)
        if limb.sole >= 0:
            turners = _live(model, Step.IK) + _live(model, Step.TRANSFORM)
            limb.levels_sole = not any(limb.sole in model.moved_by(each) for each in turners)
            limb.sole_turn = cmath.phase(stance.heading(limb.sole)) - cmath.phase(
                stance.heading(limb.control)
            )
        return


def _bend(stance: Stance, limb: Limb, stepping: Stepping) -> int:
    """The side that a knee is on at setup. A straight one goes forwards, or away from the other feet."""
    hip, knee, ankle = (stance.origin(each) for each in (limb.top, limb.knee, limb.ankle))
    along = ankle - hip
    side = ((knee - hip).conjugate() * along).imag
    if abs(side) < 0.03 * abs(along) ** 2:
        middle = sum(stance.origin(each.foot) for each in stepping.legs) / len(stepping.legs)
        outwards = knee - middle if stepping.from_above else complex(limb.facing)
        side = (outwards.conjugate() * along).imag
    return 1 if side * limb.handedness > 0 else -1


def _pelvis_and_ground(model: Model, limbs: list[Limb]) -> tuple[int, int]:
    lines = [lineage(model, each.top)[1:] for each in limbs if each.top >= 0]
    common = [bone for bone in (lines[0] if lines else []) if all(bone in line for line in lines)]
    pelvis = common[0] if common else -1
    root = lineage(model, limbs[0].base)[-1]
    is_floor = root != pelvis and all(root in lineage(model, each.base)[1:] for each in limbs)
    return pelvis, root if is_floor else -1


def _stride(stance: Stance, limbs: list[Limb], from_above: bool) -> float:
    strides = []
    for limb in limbs:
        ankle = stance.origin(limb.ankle)
        if limb.knee >= 0:
            knee = stance.origin(limb.knee)
            length = (abs(knee - stance.origin(limb.top)) + abs(ankle - knee)) * (0.9 if from_above else 1)
        elif limb.top >= 0:
            length = abs(ankle - stance.origin(limb.top)) * (2.2 if from_above else 0.9)
        else:  # With no leg to go by: the gap to the next foot, or to the body.
            gaps = [abs(ankle - stance.origin(each.ankle)) for each in limbs if each is not limb]
            body = abs(ankle - stance.origin(stance.model.bones[limb.ankle].parent))
            length = max(min(gaps, default=0) * (2 if len(limbs) == 2 else 1), body)
        strides.append(length)
    return fmean(strides) or stance.model.reference_scale / 5
