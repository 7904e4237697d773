"""Tracks: each becomes one timeline for every target that it names."""

from msgspec import UNSET, Struct
from msgspec.structs import replace

from bonesmith.base.findings import Place
from bonesmith.base.names import listed
from bonesmith.compiler.codes import (
    CE_DUPLICATE_NAME,
    CE_SHORTHAND,
    CE_TRACK_TARGET,
    CE_TRACKS_OVERLAP,
)
from bonesmith.compiler.constraints import resolve_constraint
from bonesmith.compiler.context import Context, Json
from bonesmith.compiler.mirroring import add_mirror
from bonesmith.compiler.properties import GROUPS, PROPERTIES, Property
from bonesmith.compiler.sheet import Sheet
from bonesmith.compiler.slots import resolve_emitted
from bonesmith.compiler.values import check_values, value_for
from bonesmith.formats.spec.motion import ALL_PHYSICS, Key, Track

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
    """Puts the tracks of one animation on its sheet."""

    def __init__(self, sheet: Sheet, groups: Groups) -> None:
        self._sheet, self._groups = sheet, groups
        self._context, self._report = sheet.context, sheet.context.report
        self._easings, self._clock, self._user = sheet.easings, sheet.clock, sheet.user

    def add(self, track: Track, at: Place) -> None:
        report, keys_at = self._report, at / "keys"
        targets = self._targets(track, at)
        user = f"{self._user} {targets.label}" if targets else self._user
        count = len(targets.names) if targets else 1
        delays = [track.lag + track.stagger * index for index in range(count)]
        is_delay_known = report.is_omitted(at, "lag", "stagger", "repeat") and (
            targets is not None or not track.stagger
        )
        if not is_delay_known or (track.stagger and not report.is_sound(at / "group")):
            self._clock.lose_keys()
        period = track.keys[-1].t - track.keys[0].t if track.keys and report.is_sound(keys_at) else 0
        last_lap = max(delays) + max(period, 0) * (track.repeat - 1)
        is_timed = self._clock.check(track.keys, [*delays, last_lap], user, keys_at)
        if targets is None:
            return
        keyed = PROPERTIES[targets.kind][track.property]
        if track.unbounded and keyed.form == "numbers":
            keyed = replace(keyed, is_fraction=False)
        check_values(self._context, track, keyed, targets.names, user, keys_at)
        self._easings.check(track.keys, len(keyed.channels), user, keys_at)
        names = self._claim(targets, track.property, keyed, at)
        is_by_member = any(isinstance(key.v, dict) for key in track.keys)
        if not (is_timed and report.is_sound(keys_at)) or (is_by_member and None in targets.names):
            return
        if not self._can_expand(track, targets, keyed, user, at):
            return
        group = GROUPS[targets.kind]
        for name, delay in zip(names, delays, strict=True):
            if name is not None:
                laps = [
                    self._timeline(track.keys, name, keyed, delay + period * lap)
                    for lap in range(track.repeat)
                ]
                timeline = [key for lap in laps[:-1] for key in lap[:-1]] + laps[-1]
                target = "" if track.physics == ALL_PHYSICS else name
                below = "keys" if track.repeat == 1 else "whole"
                self._sheet.put((group, target, track.property), timeline, keys_at, below)
                if track.mirror is not UNSET:
                    add_mirror(
                        self._sheet, track.mirror, name, track.property, timeline, period, at / "mirror"
                    )

    def _can_expand(self, track: Track, targets: Targets, keyed: Property, user: str, at: Place) -> bool:
        keys = track.keys
        if track.mirror is not UNSET and targets.kind != "bone":
            field, message, fix = (
                "mirror",
                f"{user} has a mirror, but only a bone has another side",
                "remove it",
            )
        elif track.repeat > 1 and (len(keys) < 2 or (keyed.channels and keys[0].v != keys[-1].v)):
            field, message = (
                "repeat",
                f"{user} repeats, but its keys do not end on the value that they start with",
            )
            fix = "end them with a key like the first; the next lap starts on it"
        else:
            return True
        self._report.add(CE_SHORTHAND.fail(message, at / field, fix=fix))
        return False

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
            kind = self._group_kind(name, kinds, at / key)
            return Targets(kind, self._groups.members(name, kind, self._user, at / key), label)
        if key == "physics" and name == ALL_PHYSICS:
            return Targets(key, [name], label)
        if name in self._context.motion.groups and name not in _table(self._context, key):
            self._report_wrong_key(key, name, "group", at)
            return None
        return Targets(
            key, [name if _resolve(self._context, key, name, self._user, at / key) else None], label
        )

    def _group_kind(self, group: str, kinds: list[str], at: Place) -> str:
        """Three types of constraint have a "mix", so the members decide which is meant."""
        members = self._context.motion.groups.get(group, [])
        counts = {kind: sum(name in _table(self._context, kind) for name in members) for kind in kinds}
        whole = [kind for kind, count in counts.items() if count == len(members) > 0]
        if len(whole) > 1:
            message = (
                f'{self._user} keys group "{group}", whose members name {" and ".join(whole)} constraints'
            )
            fix = "key each with a track of its own, or rename the constraints of one type"
            self._report.add(CE_TRACK_TARGET.fail(message, at, found=group, fix=fix))
        return max(counts, key=counts.__getitem__)

    def _report_wrong_key(self, key: str, name: str, actual: str, at: Place) -> None:
        message = f'{self._user} keys {key} "{name}", which is a {actual}'
        fix = f'write "{actual}": "{name}"'
        self._report.add(CE_TRACK_TARGET.fail(message, at / key, found=key, required=actual, fix=fix))

    def _claim(self, targets: Targets, name: str, keyed: Property, at: Place) -> list[str | None]:
        """The targets, less those whose timeline an earlier track has made."""
        free: list[str | None] = []
        group = GROUPS[targets.kind]
        for target in targets.names:
            is_free = target is not None and self._sheet.claim((group, target, name), self._user, at)
            free.append(target if is_free else None)
            for other in keyed.overlaps:
                if target and self._sheet.is_claimed((group, target, other)):
                    message = f'{self._user} keys both {other} and {name} of "{target}"; {name} overrides it'
                    fix = "key both axes together, or each on its own"
                    self._report.add(CE_TRACKS_OVERLAP.warn(message, at / "property", found=name, fix=fix))
        return free

    def _timeline(self, keys: list[Key], target: str, keyed: Property, delay: float) -> list[Json]:
        values = [value_for(key, target) for key in keys]
        return self._easings.timeline(
            keys,
            self._clock.times(keys, delay),
            [keyed.fields(value) for value in values],
            lambda index: (keyed.loaded(values[index]), keyed.loaded(values[index + 1])),
            delay,
        )


def _table(context: Context, kind: str) -> dict[str, Place]:
    return ({"bone": context.bones, "slot": context.slots} | context.constraints)[kind].places


def _resolve(context: Context, kind: str, name: str, user: str, at: Place) -> bool:
    if kind == "slot":
        return resolve_emitted(context, name, user, at)
    if kind == "bone":
        return context.bones.resolve(name, user, at)
    return resolve_constraint(context, kind, name, user, at)


def _other_kind(context: Context, names: list[str], kind: str) -> str | None:
    """The kind of thing that all of `names` are, if none of them is a `kind`."""
    if any(name in _table(context, kind) for name in names):
        return None
    return next((each for each in PROPERTIES if all(name in _table(context, each) for name in names)), None)


def _properties_of(kind: str) -> str:
    return f"a {kind} track keys one of {', '.join(PROPERTIES[kind])}"
