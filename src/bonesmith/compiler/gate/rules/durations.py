"""The length of each animation as loaded, against the one that its spec declares."""

from collections.abc import Iterator

from bonesmith.base.findings import Finding
from bonesmith.compiler.gate.codes import A09_ANIMATION_DURATION_MATCHES_SPEC
from bonesmith.compiler.gate.subject import Skip, Subject
from bonesmith.formats.spine.timelines import Timeline, float32

# An animation may hold its last pose for a frame at 60 fps.
_HOLD = 1 / 60
# Specs are written to the microsecond, and runtimes round a time to float32.
_GRID = 1e-6
_FLOAT32_STEP = 2**-23


def match_the_spec(subject: Subject) -> Iterator[Finding]:
    declared, code = subject.declared("durations").animations, A09_ANIMATION_DURATION_MATCHES_SPEC
    loaded, at = subject.timelines, subject.root / "animations"
    if not declared and not loaded:
        raise Skip("a static rig has no animation, so no duration")
    fix = "make the change in the motion spec, and build again"
    for name in declared:
        if name not in loaded:
            message = f'the spec declares animation "{name}", which the skeleton does not have'
            yield code.fail(message, at, required=name, fix=fix)
    for name, timelines in loaded.items():
        if name in declared:
            yield from _duration(subject, name, timelines, declared[name].duration)
        else:
            message = f'the skeleton has animation "{name}", which the spec does not declare'
            yield code.fail(message, at / name, found=name, fix=fix)


def _duration(subject: Subject, name: str, timelines: list[Timeline], declared: float) -> Iterator[Finding]:
    last = max(timelines, key=lambda timeline: timeline.keys[-1].time, default=None)
    end = float32(max(0, last.keys[-1].time)) if last else 0.0
    rounding = _GRID + abs(declared) * _FLOAT32_STEP
    if last and end > declared + rounding:
        at = last.place / (len(last.keys) - 1) / "time"
        trouble = f"{last.label} has a key at {end:.7g}s, {end - declared:.3g}s past it"
    elif end < declared - _HOLD - rounding:
        at, trouble = subject.root / "animations" / name, f"its last key is at {end:.7g}s"
    else:
        return
    yield A09_ANIMATION_DURATION_MATCHES_SPEC.fail(
        f'animation "{name}" declares duration {declared:.7g}s, but {trouble}',
        at,
        found=round(end, 6),
        required=declared,
        fix=f'put the last key at {declared:.7g}, or set "duration" to {end:.7g}',
    )
