"""The rig's events, and the keys that fire them."""

from bonesmith.base.findings import Place
from bonesmith.compiler.context import OUTPUT, Context, Json, declared
from bonesmith.compiler.timing import Clock
from bonesmith.formats.spec.motion import EventKey
from bonesmith.formats.spine.numbers import key_time


def compile_events(context: Context) -> Json:
    home = context.rig_at / "events"
    context.trace(OUTPUT / "events", home)
    for name in context.rig.events:
        context.events.declare(name, home / name, is_key=True)
    return {name: declared(event) for name, event in context.rig.events.items()}


def compile_event_keys(
    context: Context, keys: list[EventKey], clock: Clock, user: str, at: Place
) -> list[Json]:
    """No keys after a fault."""
    user, report = f"{user} events", context.report
    is_timed = clock.check(keys, [0], user, at, may_tie=True)
    for index, key in enumerate(keys):
        is_known = context.events.resolve(key.name, user, at / index / "name")
        is_timed &= is_known and report.is_sound(context.rig_at / "events" / key.name)
    if not (is_timed and report.is_sound(at)):
        return []
    times = clock.times(keys, 0)
    return [{"time": key_time(time)} | declared(key, "t") for time, key in zip(times, keys, strict=True)]
