"""Deforms that turn a triangle over: in an animation, or where sliders add up."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from itertools import pairwise
from typing import TYPE_CHECKING

from msgspec.structs import replace

from bonesmith.base.findings import Code, Finding, Place
from bonesmith.base.names import suggest
from bonesmith.compiler.gate import codes
from bonesmith.compiler.gate.rules.stepping import frames_and_keys
from bonesmith.compiler.gate.subject import Outcome, Remark, Skip, Subject
from bonesmith.engine.freeze.skeleton import freeze
from bonesmith.engine.pose.poser import Poser
from bonesmith.formats.meta import SliderCombination
from bonesmith.formats.spine.attachments import Address
from bonesmith.formats.spine.document import DEFAULT_SKIN, Document, SliderConstraint
from bonesmith.formats.spine.timelines import Timeline, float32

if TYPE_CHECKING:
    from bonesmith.compiler.gate.rules.winding import Fold

# Keys closer than a frame are still looked between, as a game may play them slowly.
_BETWEEN_KEYS = (0.25, 0.5, 0.75)


class _Deforms:
    """The deform timelines that are held to their winding, and the skins that show each one's mesh."""

    def __init__(self, subject: Subject) -> None:
        self.exempt = (
            {each.slot for each in subject.meta.invariants.deform_may_fold} if subject.meta else set()
        )
        self._wearers: defaultdict[Address, dict[str, set[str]]] = defaultdict(dict)
        for mesh in subject.meshes:
            follows = mesh.source if mesh.attachment.is_linked and mesh.attachment.timelines else mesh.address
            if mesh.slot not in self.exempt:
                for address in (mesh.address, follows):
                    self._wearers[address].setdefault(mesh.skin, set()).add(mesh.slot)
        self.by_animation: defaultdict[str, list[Timeline]] = defaultdict(list)
        for animation, timeline in subject.keyed("attachments", ("deform",)):
            if _address(timeline) in self._wearers:
                self.by_animation[animation].append(timeline)

    def by_skin(self, timelines: list[Timeline]) -> dict[str, dict[str, Timeline]]:
        """For each skin to wear, each slot to look at and the timeline that deforms it."""
        skins: defaultdict[str, dict[str, Timeline]] = defaultdict(dict)
        for timeline in timelines:
            for skin, slots in self._wearers[_address(timeline)].items():
                skins[skin].update(dict.fromkeys(sorted(slots), timeline))
        return skins

    def remarks(self) -> Iterator[Remark]:
        if self.exempt:
            yield Remark(f"invariants.deformMayFold exempts {len(self.exempt)} slot(s)")


def _address(timeline: Timeline) -> Address:
    return timeline.skin, timeline.target, timeline.attachment


def _folds(
    poser: Poser, skin: str, animation: str | None, times: list[float], slots: list[str]
) -> list["Fold"]:
    # NumPy is loaded only for a rig that has deforms to measure.
    from bonesmith.compiler.gate.rules.winding import worst_folds

    return worst_folds(poser if skin == DEFAULT_SKIN else poser.wearing(skin), animation, times, slots)


def deforms_keep_winding(subject: Subject) -> Iterator[Outcome]:
    deforms = _Deforms(subject)
    yield from deforms.remarks()
    on_sliders = {slider.animation for slider, _ in subject.constraints(SliderConstraint)}
    muted = cache(partial(_with_sliders_muted, subject))
    for done, (animation, timelines) in enumerate(deforms.by_animation.items()):
        subject.progress(done, len(deforms.by_animation))
        poser = muted() if animation in on_sliders else subject.poser
        times = set(frames_and_keys(timelines, poser.duration(animation)))
        for timeline in timelines:
            for key, following in pairwise(timeline.keys):
                times.update(max(0, key.time + (following.time - key.time) * part) for part in _BETWEEN_KEYS)
        blamed = set()
        for skin, slots in deforms.by_skin(timelines).items():
            for fold in _folds(poser, skin, animation, sorted(times), list(slots)):
                # A slot may show several meshes in turn, each with a timeline of its own.
                owners = (t for t in timelines if (t.target, t.attachment) == (fold.slot, fold.placeholder))
                timeline = next(owners, slots[fold.slot])
                if timeline.place not in blamed:
                    blamed.add(timeline.place)
                    yield _in_animation(animation, timeline, fold)


def _with_sliders_muted(subject: Subject) -> Poser:
    """For playing a slider's animation, which the slider would otherwise apply a second time."""
    _ = subject.poser  # Skips the rule if the skeleton cannot be posed.
    constraints = [
        replace(each, mix=0) if isinstance(each, SliderConstraint) else each
        for each in subject.document.constraints
    ]
    return _poser_of(subject, replace(subject.document, constraints=constraints))


def _poser_of(subject: Subject, document: Document) -> Poser:
    return Poser(freeze(replace(subject.export, document=document)))


def _in_animation(animation: str, timeline: Timeline, fold: "Fold") -> Finding:
    times = [float32(key.time) for key in timeline.keys]
    nearest = min(range(len(times)), key=lambda index: abs(times[index] - fold.time))
    when, fix = f"at t={fold.time:.4g}", "move those vertices less, so that none crosses the opposite edge"
    if times[0] < fold.time < times[-1] and fold.time not in times:
        when += ", between keys"
        fix = "add a key between that keeps those vertices apart, or ease without overshoot"
    cause = f'animation "{animation}" {when}'
    return _finding(codes.A39_DEFORM_KEEPS_TRIANGLE_WINDING, cause, fold, timeline.place / nearest, fix)


def _finding(code: Code, cause: str, fold: "Fold", at: Place, fix: str) -> Finding:
    others = f", and {fold.count - 1} more" if fold.count > 1 else ""
    exemption = f'{{"slot": "{fold.slot}", "why": "..."}}'
    return code.fail(
        f'{cause}: the deform of mesh "{fold.placeholder}" in slot "{fold.slot}" turns over '
        f"the triangle of vertices {', '.join(map(str, fold.corners))}{others}",
        at,
        found=list(fold.corners),
        required="no triangle turned over",
        fix=f"{fix}; if it is meant, add {exemption} to the rig's invariants.deformMayFold",
    )


def combinations_keep_winding(subject: Subject) -> Iterator[Outcome]:
    code = codes.A53_DECLARED_SLIDER_COMBINATIONS_KEEP_WINDING
    combinations = subject.declared("slider combinations").invariants.deform_slider_combinations
    if not combinations:
        raise Skip("the rig declares no invariants.deformSliderCombinations")
    deforms, sliders = (
        _Deforms(subject),
        {each.name: (each, at) for each, at in subject.constraints(SliderConstraint)},
    )
    yield from deforms.remarks()
    timelines = [
        line for each, _ in sliders.values() for line in deforms.by_animation.get(each.animation, ())
    ]
    for combination in combinations:
        if unknown := [each.slider for each in combination.inputs if each.slider not in sliders]:
            message = f'invariants.deformSliderCombinations names slider "{unknown[0]}", which does not exist'
            fix = suggest(unknown[0], sliders, "slider")
            yield code.fail(message, subject.root / "constraints", found=unknown[0], fix=fix)
        elif timelines and combination.inputs:
            poser = _held_at(subject, combination)
            cause = "with " + " and ".join(
                f'slider "{each.slider}" at {each.value:g}' for each in combination.inputs
            )
            folds = {
                (fold.slot, fold.placeholder): fold
                for skin, slots in deforms.by_skin(timelines).items()
                for fold in _folds(poser, skin, None, [0.0], list(slots))
            }
            _, at = sliders[combination.inputs[-1].slider]
            for fold in folds.values():
                yield _finding(code, cause, fold, at, "move those vertices less in the sliders' animations")


def _held_at(subject: Subject, combination: SliderCombination) -> Poser:
    """The rig with each listed slider fixed: its value is that of its bone's property, or else its time."""
    _ = subject.poser  # Skips the rule if the skeleton cannot be posed.
    document, values = subject.document, {each.slider: each.value for each in combination.inputs}
    constraints, played = list(document.constraints), set()
    for index, slider in enumerate(constraints):
        if not isinstance(slider, SliderConstraint):
            continue
        played.add(slider.animation)
        if (value := values.get(slider.name)) is not None:
            time = slider.to + (value - slider.from_value) * slider.scale if slider.bone else value
            length = subject.poser.duration(slider.animation)
            time = time % length if slider.loop and length else max(0, time)
            constraints[index] = replace(slider, bone=None, time=float32(time), mix=slider.mix or 1)
    animations = {name: each for name, each in document.animations.items() if name in played}
    return _poser_of(subject, replace(document, constraints=constraints, animations=animations))
