"""Physics constraints that load and then do nothing, or never come to rest."""

from collections.abc import Iterator

from bonesmith.base.findings import Finding, Place, Severity
from bonesmith.compiler.gate.codes import A23_PHYSICS_CONSTRAINT_EFFECTIVE
from bonesmith.compiler.gate.subject import Subject, Waivable
from bonesmith.formats.spine.document import PhysicsConstraint


def effective(subject: Subject) -> Iterator[Waivable]:
    # The target "" is the timeline that sets every constraint whose mix is global.
    raised = {line.target for _, line in subject.keyed("physics", ("mix",)) if max(line.columns()[0]) > 0}
    lengths = {bone.name: bone.length for bone in subject.document.bones}
    for spring, at in subject.springs:
        is_raised = spring.name in raised or (spring.mix_global and "" in raised)
        for finding in _faults(spring, at, is_raised, lengths.get(spring.bone)):
            yield Waivable(spring.name, finding)


def _faults(spring: PhysicsConstraint, at: Place, is_raised: bool, length: float | None) -> Iterator[Finding]:
    def fault(field: str, trouble: str, required: str, fix: str, severity: Severity = "fail") -> Finding:
        found = getattr(spring, field) if field else None
        said = f"has {field} {found:g}, so it " if field else ""
        return A23_PHYSICS_CONSTRAINT_EFFECTIVE.finding(
            severity,
            f'physics constraint "{spring.name}" {said}{trouble}',
            at / field if field else at,
            found=found,
            required=required,
            fix=fix,
        )

    turns = max(spring.rotate, spring.scale_x, spring.shear_x) > 0
    if not turns and max(spring.x, spring.y) <= 0:
        components = "x, y, rotate, scaleX or shearX above 0"
        yield fault("", "drives no component", components, f'set {components}, such as "rotate": 1')
    if spring.mix <= 0 and not is_raised:
        yield fault("mix", "is always muted", "above 0", 'raise "mix", here or with a key in an animation')
    if spring.mass <= 0:
        yield fault("mass", "cannot be integrated", "above 0", 'set "mass" above 0; the default is 1')
    if spring.strength <= 0:
        fix = 'set "strength" above 0; the default is 100'
        yield fault("strength", "never returns to its pose", "above 0", fix)
    if not 0 < spring.damping < 1:
        trouble = "never settles" if spring.damping >= 1 else "keeps no velocity and cannot swing"
        yield fault(
            "damping", trouble, "between 0 and 1", 'set "damping" between 0 and 1; the default is 0.85'
        )
    if turns and length is not None and length <= 0:
        trouble = f'swings the tip of bone "{spring.bone}", which has no length'
        yield fault("", trouble, "a bone length above 0", f'give bone "{spring.bone}" a "length"', "warn")
    if spring.mass > 0 and spring.strength >= (most := stable_strength(spring)):
        fix = f'lower "strength" below {most:.0f}, or raise "mass" or "fps"'
        yield fault("strength", "overshoots further on every step", f"below {most:.0f}", fix, "warn")


def stable_strength(spring: PhysicsConstraint) -> float:
    """The strength at which semi-implicit Euler diverges: strength * step^2 / mass = 2 (1 + decay)."""
    if spring.fps < 1 or not 0 <= spring.damping <= 1:
        return float("inf")
    decay: float = spring.damping ** (60 / spring.fps)
    return 2 * (1 + decay) * spring.mass * spring.fps * spring.fps
