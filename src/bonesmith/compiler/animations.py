"""The animations, and what the meta file keeps about them."""

from msgspec import UNSET

from bonesmith.base.findings import Place
from bonesmith.compiler.codes import CE_UNSAFE_NAME
from bonesmith.compiler.context import OUTPUT, Context, Json
from bonesmith.compiler.draw_order import compile_draw_order
from bonesmith.compiler.timing import Clock, Easings
from bonesmith.compiler.tracks import Groups, Tracks
from bonesmith.formats import meta
from bonesmith.formats.spec.motion import Animation

# The order in which the editor writes them, and runtimes apply them.
_GROUP_ORDER = ("slots", "bones", "physics", "drawOrder")


def compile_animations(context: Context) -> Json:
    home = context.motion_at / "animations"
    easings, groups = Easings(context), Groups(context)
    emitted = {}
    for name, animation in context.motion.animations.items():
        context.animations.declare(name, home / name, is_key=True)
        emitted[name] = _animation(context, easings, groups, name, animation)
        loop = None if animation.loop is UNSET else animation.loop
        context.meta.animations[name] = meta.AnimationMeta(animation.duration, loop)
    _check_order(context, home)
    context.meta.mix = _mix(context)
    return emitted


def _animation(context: Context, easings: Easings, groups: Groups, name: str, animation: Animation) -> Json:
    at, output, user = (
        context.motion_at / "animations" / name,
        OUTPUT / "animations" / name,
        f'animation "{name}"',
    )
    context.trace(output, at, "whole")
    clock = Clock(context, animation.duration, user, at)
    tracks = Tracks(context, easings, groups, clock, user)
    for index, track in enumerate(animation.tracks):
        tracks.add(track, at / "tracks" / index, output)
    timelines: Json = dict(tracks.timelines)
    if animation.draw_order:
        timelines["drawOrder"] = compile_draw_order(
            context, animation.draw_order, clock, user, at / "drawOrder"
        )
        context.trace(output / "drawOrder", at / "drawOrder", "keys")
    if not context.report.is_omitted(at, "tracks", "drawOrder"):
        clock.lose_keys()
    clock.close()
    return {group: timelines[group] for group in _GROUP_ORDER if timelines.get(group)}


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
