"""The animations, and what the meta file keeps about them."""

from msgspec import UNSET

from bonesmith.base.findings import Place
from bonesmith.compiler.beats import in_seconds
from bonesmith.compiler.codes import CE_UNSAFE_NAME
from bonesmith.compiler.context import Context, Json, ordered
from bonesmith.compiler.draw_order import add_draw_order, add_folder
from bonesmith.compiler.editor import animation_order
from bonesmith.compiler.events import compile_event_keys
from bonesmith.compiler.expectations import compile_expect, compile_waivers
from bonesmith.compiler.keyed_attachments import add_deform, add_sequence
from bonesmith.compiler.keyed_constraints import add_constraint_track
from bonesmith.compiler.oscillators import add_oscillator
from bonesmith.compiler.reaching import add_reach
from bonesmith.compiler.sheet import Sheet
from bonesmith.compiler.timing import Easings
from bonesmith.compiler.tracks import Groups, Tracks
from bonesmith.formats import meta
from bonesmith.formats.spec.motion import Animation

# The order in which the editor writes them, and runtimes apply them.
_GROUP_ORDER = (
    *("slots", "bones", "ik", "transform", "path", "physics", "slider", "attachments"),
    *("drawOrder", "drawOrderFolder", "events"),
)
_ARRAYS = (
    "tracks",
    "ik",
    "transform",
    "deform",
    "sequence",
    "drawOrder",
    "drawOrderFolder",
    "events",
    "oscillate",
    "reach",
)


def declare_animations(context: Context) -> None:
    """Sliders name animations, and animations key sliders, so the names come first."""
    for name in context.motion.animations:
        context.animations.declare(name, context.motion_at / "animations" / name, is_key=True)


def compile_animations(context: Context) -> Json:
    easings, groups = Easings(context), Groups(context)
    emitted = {}
    for name, stated in context.motion.animations.items():
        animation = in_seconds(stated)
        emitted[name] = _animation(Sheet(context, easings, name, animation), groups, animation)
        loop = None if animation.loop is UNSET else animation.loop
        at = context.motion_at / "animations" / name
        expect, waive = (
            compile_expect(context, name, animation),
            compile_waivers(context, animation.waive, at),
        )
        if expect:
            # The skeleton has no such field, but findings about expectations are placed there.
            context.trace(Place() / "animations" / name / "expect", at / "expect")
        context.meta.animations[name] = meta.AnimationMeta(animation.duration, loop, expect, waive)
    context.meta.waive = compile_waivers(context, context.motion.waive, context.motion_at)
    _check_order(context, context.motion_at / "animations")
    context.meta.mix = _mix(context)
    return {name: emitted[name] for name in animation_order(context)}


def _animation(sheet: Sheet, groups: Groups, animation: Animation) -> Json:
    context, at = sheet.context, sheet.at
    context.trace(sheet.output, at, "whole")
    tracks = Tracks(sheet, groups)
    for index, track in enumerate(animation.tracks):
        tracks.add(track, at / "tracks" / index)
    for index, wave in enumerate(animation.oscillate):
        add_oscillator(sheet, groups, wave, at / "oscillate" / index)
    for index, reaching in enumerate(animation.reach):
        add_reach(sheet, reaching, at / "reach" / index)
    for index, ik in enumerate(animation.ik):
        add_constraint_track(sheet, ik, at / "ik" / index)
    for index, transform in enumerate(animation.transform):
        add_constraint_track(sheet, transform, at / "transform" / index)
    for index, deform in enumerate(animation.deform):
        add_deform(sheet, deform, at / "deform" / index)
    for index, sequence in enumerate(animation.sequence):
        add_sequence(sheet, sequence, at / "sequence" / index)
    if animation.draw_order:
        add_draw_order(sheet, animation.draw_order, at / "drawOrder")
    for index, folder in enumerate(animation.draw_order_folder):
        add_folder(sheet, folder, at / "drawOrderFolder" / index)
    if animation.events:
        keys = compile_event_keys(context, animation.events, sheet.clock, sheet.user, at / "events")
        sheet.put(("events",), keys, at / "events")
    if not context.report.is_omitted(at, *_ARRAYS):
        sheet.clock.lose_keys()
    sheet.clock.close()
    return ordered(sheet.timelines, _GROUP_ORDER) | ({"color": animation.color} if animation.color else {})


def _check_order(context: Context, home: Place) -> None:
    """JavaScript lists the keys of an object that are whole numbers first, in rising order."""
    names = list(context.motion.animations)
    numbers = [name for name in names if name.isascii() and name.isdigit() and len(name) < 10]
    numbers = sorted((name for name in numbers if str(int(name)) == name), key=int)
    for loaded, written in zip(numbers, names, strict=False):
        if loaded != written:
            message = f'JavaScript runtimes list animation "{loaded}" before "{written}", as it is a number'
            fix = "if the order matters, put a letter in the name"
            context.report.add(CE_UNSAFE_NAME.note(message, home / loaded, found=loaded, fix=fix))
            return


def _mix(context: Context) -> meta.Mix | None:
    mix, at = context.motion.mix, context.motion_at / "mix" / "pairs"
    if mix is UNSET:
        return None
    for index, pair in enumerate(mix.pairs):
        context.animations.resolve(pair[0], "a mix pair", at / index / 0)
        context.animations.resolve(pair[1], "a mix pair", at / index / 1)
    return meta.Mix(None if mix.default is UNSET else mix.default, mix.pairs)
