"""Event keys that would fire wrongly. Reading has refused those that name no event."""

from collections.abc import Iterator

from bonesmith.base.findings import Place
from bonesmith.compiler.gate.rules.loading import key_order
from bonesmith.compiler.gate.subject import Outcome, Subject, Waivable
from bonesmith.formats.spine.codes import A32_EVENT_KEYS_RESOLVE
from bonesmith.formats.spine.document import Event, Key


def fire_as_written(subject: Subject) -> Iterator[Outcome]:
    silent = {name: event for name, event in subject.document.events.items() if not event.audio}
    for name, event in silent.items():
        yield from _needs_audio(name, event, f'event "{name}"', subject.root / "events" / name)
    for animation, timeline in subject.keyed("events"):
        yield from key_order(timeline, f'animation "{animation}"', A32_EVENT_KEYS_RESOLVE)
        for index, key in enumerate(timeline.keys):
            if key.name is not None and key.name in silent:
                user = f'animation "{animation}" event "{key.name}" at t={key.time:g}'
                yield from _needs_audio(key.name, key, user, timeline.place / index)


def _needs_audio(name: str, stated: Event | Key, user: str, at: Place) -> Iterator[Waivable]:
    for field, value in (("volume", stated.volume), ("balance", stated.balance)):
        if value is not None:
            message = f"{user} sets {field}, which runtimes ignore because the event has no audio"
            fix = f'give the event an "audio" path, or remove "{field}"'
            yield Waivable(name, A32_EVENT_KEYS_RESOLVE.fail(message, at / field, found=value, fix=fix))
