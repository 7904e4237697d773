"""Tracks: each becomes one timeline for every target that it names."""

from msgspec import UNSET, Struct

from bonesmith.base.findings import Place
from bonesmith.base.names import listed
from bonesmith.compiler.codes import (
    CE_DUPLICATE_NAME,
    CE_DUPLICATE_TRACK,
    CE_EMPTY_TRACK,
    CE_KEY_VALUE,
    CE_TRACK_TARGET,
    CE_TRACKS_OVERLAP,
)
from bonesmith.compiler.context import Context, Json
from bonesmith.compiler.properties import GROUPS, PROPERTIES, Property
from bonesmith.compiler.slots import resolve_attachment, resolve_emitted
from bonesmith.compiler.timing import Clock, Easings
from bonesmith.formats.spec.motion import Key, Track
from bonesmith.formats.spine.numbers import key_time

_TARGET_KEYS = (*PROPERTIES, "group")


class Targets(Struct, frozen=True):
    """What a track keys. `names` has one entry for each member, which is None if it does not resolve."""

    kind: str
    names: list[str | None]
    label: str


class Groups:
    """The motion spec's groups. A member is resolved once for each kind of thing that it is used as."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._home = context.motion_at / "groups"
        self._names = context.names("group", self._home)
        self._resolved: dict[tuple[str, str], list[str | None]] = {}
        for name in context.motion.groups:
            self._names.declare(name, self._home / name, is_key=True)

    def members(self, group: str, kind: str, user: str, at: Place) -> list[str | None]:
        if not self._names.resolve(group, user, at):
            return [None]
        if (group, kind) not in self._resolved:
            self._resolved[group, kind] = self._resolve(group, kind, user, at)
        return self._resolved[group, kind]

    def _resolve(self, group: str, kind: str, user: str, at: Place) -> list[str | None]:
        context, names = self._context, self._context.motion.groups[group]
        if actual := _other_kind(context, names, kind):
            message = f'{user} keys a property of a {kind}, and group "{group}" holds {actual}s'
            context.report.add(CE_TRACK_TARGET.fail(message, at, found=group, fix=_properties_of(actual)))
            return [None] * len(names)
        members: list[str | None] = []
        seen = set()
        for index, name in enumerate(names):
            place = self._home / group / index
            is_known = name not in seen and _resolve(context, kind, name, f'group "{group}"', place)
            if name in seen and context.report.is_sound(place):
                message = f'group "{group}" lists "{name}" twice'
                context.report.add(CE_DUPLICATE_NAME.fail(message, place, found=name, fix="list it once"))
            seen.add(name)
            members.append(name if is_known else None)
        return members


class Tracks:
    """Compiles the tracks of one animation into `timelines`: by group, target and property."""

    def __init__(self, context: Context, easings: Easings, groups: Groups, clock: Clock, user: str) -> None:
        self.timelines: dict[str, dict[str, Json]] = {}
        self._context, self._report = context, context.report
        self._easings, self._groups, self._clock, self._user = easings, groups, clock, user
        self._keyed: dict[tuple[str, str, str], Place] = {}

    def add(self, track: Track, at: Place, output: Place) -> None:
        """`output` is the animation's place in the skeleton."""
        report, keys_at = self._report, at / "keys"
        targets = self._targets(track, at)
        user = f"{self._user} {targets.label}" if targets else self._user
        if not track.keys:
            report.add(
                CE_EMPTY_TRACK.fail(f"{user} has no keys", keys_at, fix="add keys, or remove the track")
            )
        count = len(targets.names) if targets else 1
        delays = [track.lag + track.stagger * index for index in range(count)]
        is_delay_known = report.is_omitted(at, "lag", "stagger") and (
            targets is not None or not track.stagger
        )
        if not is_delay_known or (track.stagger and not report.is_sound(at / "group")):
            self._clock.lose_keys()
        is_timed = self._clock.check(track.keys, delays, user, keys_at)
        if targets is None:
            return
        keyed = PROPERTIES[targets.kind][track.property]
        self._check_values(track.keys, keyed, targets, user, keys_at)
        self._easings.check(track.keys, len(keyed.channels), user, keys_at)
        names = self._claim(targets, track.property, keyed, at)
        for name, delay in zip(names, delays, strict=True):
            if name is not None and is_timed and report.is_sound(keys_at):
                group = GROUPS[targets.kind]
                timeline = self._timeline(track.keys, keyed, delay)
                self.timelines.setdefault(group, {}).setdefault(name, {})[track.property] = timeline
                self._context.trace(output / group / name / track.property, keys_at, "keys")

    def _targets(self, track: Track, at: Place) -> Targets | None:
        report = self._report
        stated = {key: name for key in _TARGET_KEYS if (name := getattr(track, key)) is not UNSET}
        if len(stated) != 1:
            if stated or report.is_omitted(at, *_TARGET_KEYS):
                found = " and ".join(stated) or "none"
                message = f"{self._user} has a track that must name one target, and names {found}"
                fix = f"give exactly one of {listed(_TARGET_KEYS)}"
                report.add(CE_TRACK_TARGET.fail(message, at, found=list(stated), fix=fix))
            return None
        ((key, name),) = stated.items()
        kinds = [kind for kind in PROPERTIES if track.property in PROPERTIES[kind]]
        if not report.is_readable(at / "property") or key not in (*kinds, "group"):
            if key != "group" and (actual := _other_kind(self._context, [name], key)) not in kinds:
                _resolve(self._context, key, name, self._user, at / key)
                message = (
                    f'{self._user} keys "{track.property}" of {key} "{name}", which has no such property'
                )
                fix = _properties_of(key)
                report.add(CE_TRACK_TARGET.fail(message, at / "property", found=track.property, fix=fix))
            elif key != "group":
                self._report_wrong_key(key, name, str(actual), at)
            return None
        label = f'{key} "{name}" {track.property}'
        if key == "group":
            return Targets(kinds[0], self._groups.members(name, kinds[0], self._user, at / key), label)
        if name in self._context.motion.groups and name not in _table(self._context, key):
            self._report_wrong_key(key, name, "group", at)
            return None
        return Targets(
            key, [name if _resolve(self._context, key, name, self._user, at / key) else None], label
        )

    def _report_wrong_key(self, key: str, name: str, actual: str, at: Place) -> None:
        message = f'{self._user} keys {key} "{name}", which is a {actual}'
        fix = f'write "{actual}": "{name}"'
        self._report.add(CE_TRACK_TARGET.fail(message, at / key, found=key, required=actual, fix=fix))

    def _check_values(self, keys: list[Key], keyed: Property, targets: Targets, user: str, at: Place) -> None:
        misfits = [
            index
            for index, key in enumerate(keys)
            if not keyed.accepts(None if key.v is UNSET and keyed.form == "event" else key.v)
        ]
        misfits = [
            index
            for index in misfits
            if self._report.is_sound(at / index / "v")
            and (keys[index].v or self._report.is_omitted(at / index))
        ]
        # When every key is wrong, the track has the wrong property, which is one mistake.
        is_every_key = len(misfits) == len(keys) > 1
        for index in misfits[:1] if is_every_key else misfits:
            value = keys[index].v
            subject = "every key's value" if is_every_key else f"the value at t={keys[index].t:g}"
            fix = f'write "v": {keyed.shape}' + ('; or change "property"' if is_every_key else "")
            self._report.add(
                CE_KEY_VALUE.fail(
                    f"{user}: {subject} must be {keyed.shape}",
                    at / index / "v",
                    found=None if value is UNSET else value,
                    required=keyed.shape,
                    fix=fix,
                )
            )
        if keyed.form == "attachment":
            first_uses = {key.v: i for i, key in reversed(list(enumerate(keys))) if isinstance(key.v, str)}
            for name, index in reversed(first_uses.items()):
                for slot in filter(None, targets.names):
                    if not resolve_attachment(self._context, slot, name, user, at / index / "v"):
                        break

    def _claim(self, targets: Targets, name: str, keyed: Property, at: Place) -> list[str | None]:
        """The targets, less those whose timeline an earlier track has made."""
        free: list[str | None] = []
        for target in targets.names:
            first = self._keyed.setdefault((targets.kind, target, name), at) if target else at
            free.append(target if first is at else None)
            if first is not at and not self._report.is_faulty(at):
                message = f"{self._user} has two tracks on {target}.{name} (the first is {first.pointer})"
                self._report.add(CE_DUPLICATE_TRACK.fail(message, at, found=name, fix="merge them into one"))
            for other in keyed.overlaps:
                if (targets.kind, target, other) in self._keyed:
                    message = f'{self._user} keys both {other} and {name} of "{target}"; {name} overrides it'
                    fix = "key both axes together, or each on its own"
                    self._report.add(CE_TRACKS_OVERLAP.warn(message, at / "property", found=name, fix=fix))
        return free

    def _timeline(self, keys: list[Key], keyed: Property, delay: float) -> list[Json]:
        times = self._clock.times(keys, delay)
        emitted = [
            {"time": key_time(time)} | keyed.fields(key.v) for time, key in zip(times, keys, strict=True)
        ]
        if keyed.channels:
            values = [keyed.loaded(key.v) for key in keys]
            for index, key in enumerate(keys[:-1]):
                curve = self._easings.curve(key, delay, times[index : index + 2], *values[index : index + 2])
                if curve is not None:
                    emitted[index]["curve"] = curve
        return emitted


def _table(context: Context, kind: str) -> dict[str, Place]:
    return ({"bone": context.bones, "slot": context.slots} | context.constraints)[kind].places


def _resolve(context: Context, kind: str, name: str, user: str, at: Place) -> bool:
    if kind == "slot":
        return resolve_emitted(context, name, user, at)
    if kind == "bone":
        return context.bones.resolve(name, user, at)
    return context.constraints[kind].resolve(name, user, at) and (kind, name) in context.emitted_constraints


def _other_kind(context: Context, names: list[str], kind: str) -> str | None:
    """The kind of thing that all of `names` are, if none of them is a `kind`."""
    if any(name in _table(context, kind) for name in names):
        return None
    return next((each for each in PROPERTIES if all(name in _table(context, each) for name in names)), None)


def _properties_of(kind: str) -> str:
    return f"a {kind} track keys one of {', '.join(PROPERTIES[kind])}"
