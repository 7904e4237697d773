"""Sliders that do nothing, or whose work is lost to the order of the constraints."""

from collections import defaultdict
from collections.abc import Iterator

from bonesmith.compiler.gate import codes
from bonesmith.compiler.gate.rules.colours import TINTS
from bonesmith.compiler.gate.rules.constraints import RAISE_THE_MIX, raised_channels
from bonesmith.compiler.gate.subject import Subject, Waivable
from bonesmith.formats.spine.document import CONSTRAINT_TYPES, PhysicsConstraint, SliderConstraint
from bonesmith.formats.spine.timelines import PHYSICS_VALUES, Timeline

# Beside bone transforms, the timelines that runtimes add under an additive slider. The rest replace.
_CAN_ADD = {
    ("attachments", "deform"),
    ("transform", "transform"),
    ("path", "position"),
    ("physics", "wind"),
    ("physics", "gravity"),
    ("slider", "mix"),
}
# A slider has no span of time to pass, so these never fire.
_NEVER_FIRE = ("events", "reset")


def effective(subject: Subject) -> Iterator[Waivable]:
    code, raised = codes.A37_SLIDER_CONSTRAINT_EFFECTIVE, raised_channels(subject, "slider", "mix")
    for slider, at in subject.constraints(SliderConstraint):
        user, name = f'slider "{slider.name}"', slider.animation
        lines = subject.timelines.get(name)
        if lines == []:
            message = f'{user} plays animation "{name}", which has no keys'
            fix = f'key in "{name}" what the slider should move'
            yield Waivable(slider.name, code.fail(message, at / "animation", found=name, fix=fix))
        elif lines and slider.loop and max(line.keys[-1].time for line in lines) <= 0:
            message = f'{user} loops animation "{name}", which has no length to loop over'
            fix = f'remove "loop", or give "{name}" a key after t=0'
            yield Waivable(slider.name, code.fail(message, at / "loop", found=True, fix=fix))
        if slider.bone and slider.scale == 0:
            message = f'{user} has scale 0, so bone "{slider.bone}" never moves it'
            fix = 'set "scale" to the seconds of animation for each unit or degree of the bone'
            yield Waivable(slider.name, code.fail(message, at / "scale", found=0, required="not 0", fix=fix))
        if slider.mix == 0 and not raised.get(slider.name):
            message = f"{user} has mix 0, and no key raises it, so it does nothing"
            finding = code.fail(message, at / "mix", found=0, required="not 0", fix=RAISE_THE_MIX)
            yield Waivable(slider.name, finding)


def compose(subject: Subject) -> Iterator[Waivable]:
    """A mix that is partial, keyed, or waiting for a later first key is a blend that the author chose."""
    raised = raised_channels(subject, "slider", "mix")
    skins: defaultdict[str, set[str]] = defaultdict(set)
    for skin in subject.document.skins:
        for name in skin.slider:
            skins[name].add(skin.name)
    last_writer: dict[tuple[object, ...], SliderConstraint] = {}
    for slider, at in subject.constraints(SliderConstraint):
        if slider.mix == 0 and not raised.get(slider.name):
            continue
        erased: dict[str, Timeline] = {}
        for timeline in subject.timelines.get(slider.animation, ()):
            replaces = slider.mix == 1 and slider.name not in raised and timeline.keys[0].time <= 0
            replaces = replaces and not (slider.additive and _can_add(timeline))
            for written in _properties(timeline):
                earlier, last_writer[written] = last_writer.get(written), slider
                if not replaces or earlier is None or earlier is slider:
                    continue
                if not (slider.skin and earlier.skin) or skins[slider.name] & skins[earlier.name]:
                    erased.setdefault(earlier.name, timeline)
        for name, timeline in erased.items():
            fix = f'set "additive": true on "{slider.name}"'
            if not _can_add(timeline):
                fix = f"{timeline.name} keys cannot add, so keep them in one of the two animations"
            message = f'slider "{slider.name}" replaces what the earlier "{name}" does to {timeline.label}'
            finding = codes.A40_SLIDERS_COMPOSE_ON_A_SHARED_TARGET.fail(message, at, found=name, fix=fix)
            yield Waivable(slider.name, finding)


def _can_add(timeline: Timeline) -> bool:
    if timeline.group == "bones":
        return timeline.name != "inherit"
    return (timeline.group, timeline.name) in _CAN_ADD


def _properties(timeline: Timeline) -> list[tuple[object, ...]]:
    """What a timeline writes, such that `translate` and `translatex` share an item."""
    name = timeline.name
    parts = TINTS.get(name, (name,))
    if name in ("translate", "scale", "shear"):
        parts = (f"{name}x", f"{name}y")
    elif name in _NEVER_FIRE:
        parts = ()
    owner = timeline.group, timeline.target, timeline.skin, timeline.attachment, timeline.folder
    return [(*owner, part) for part in parts]


def precede_what_they_key(subject: Subject) -> Iterator[Waivable]:
    code = codes.A42_DRIVEN_CONSTRAINTS_UPDATE_AFTER_THEIR_DRIVER
    earlier: set[tuple[str, str]] = set()
    # For each physics value, the first constraint that follows the timeline which has no name.
    first_global: dict[str, str] = {}
    for index, constraint in enumerate(subject.document.constraints):
        earlier.add((constraint.type, constraint.name))
        if isinstance(constraint, PhysicsConstraint):
            for value in PHYSICS_VALUES:
                if getattr(constraint, f"{value}_global"):
                    first_global.setdefault(value, constraint.name)
        if not isinstance(constraint, SliderConstraint):
            continue
        keyed = dict.fromkeys(
            (line.group, line.target or first_global.get(line.name, ""))
            for line in subject.timelines.get(constraint.animation, ())
            if line.group in CONSTRAINT_TYPES and line.name not in _NEVER_FIRE
        )
        for kind, name in filter(earlier.__contains__, keyed):
            trouble = f'{kind} constraint "{name}", which has already run'
            fix = f'list "{constraint.name}" before "{name}" in "constraints"'
            if (kind, name) == ("slider", constraint.name):
                trouble, fix = "itself, too late to matter", "move those keys to another animation"
            message = f'slider "{constraint.name}" plays "{constraint.animation}", which keys {trouble}'
            at = subject.root / "constraints" / index
            yield Waivable(constraint.name, code.fail(message, at, found=name, fix=fix))
