"""The values of a track's keys: one for every target, or one for each member of a group."""

from typing import Any

from msgspec import UNSET

from bonesmith.base.findings import Place
from bonesmith.base.names import listed, suggest
from bonesmith.compiler.codes import CE_KEY_VALUE
from bonesmith.compiler.context import Context
from bonesmith.compiler.properties import Property
from bonesmith.compiler.slots import resolve_attachment
from bonesmith.formats.spec.motion import Key, Track


def value_for(key: Key, target: str) -> Any:
    return key.v[target] if isinstance(key.v, dict) else key.v


def check_values(
    context: Context, track: Track, keyed: Property, targets: list[str | None], user: str, at: Place
) -> None:
    """`at` is the track's array of keys."""
    keys, report = track.keys, context.report
    misfits = []
    for index in [index for index, key in enumerate(keys) if not keyed.accepts(key.v)]:
        value = keys[index].v
        if isinstance(value, dict) and track.group:
            if targets and None not in targets:
                _check_members(
                    context, value, keyed, targets, f"{user} at t={keys[index].t:g}", at / index / "v"
                )
        elif report.is_sound(at / index / "v") and (value or report.is_omitted(at / index)):
            misfits.append(index)
    # When every key is wrong, the track has the wrong property, which is one mistake.
    is_every_key = len(misfits) == len(keys) > 1
    for index in misfits[:1] if is_every_key else misfits:
        subject = "every key's value" if is_every_key else f"the value at t={keys[index].t:g}"
        fix = f'write "v": {keyed.shape}' + ('; or change "property"' if is_every_key else "")
        if isinstance(keys[index].v, dict):
            fix = f'write "v": {keyed.shape}; only a "group" takes a value for each member'
        _refuse(context, f"{user}: {subject}", keys[index].v, keyed, at / index / "v", fix)
    if keyed.form == "attachment":
        _check_attachments(context, keys, list(filter(None, targets)), user, at)


def _check_members(
    context: Context, values: dict[str, Any], keyed: Property, members: list[str | None], user: str, at: Place
) -> None:
    known = set(members)
    absent = [member for member in members if member and member not in values]
    for name, value in values.items():
        if name not in known:
            fix = suggest(name, absent, "member") if absent else "remove it, or add it to the group"
            message = f'{user} has a value for "{name}", which is not in the group'
            context.report.add(CE_KEY_VALUE.fail(message, at / name, found=name, fix=fix))
        elif not keyed.accepts(value) and context.report.is_sound(at / name):
            _refuse(
                context, f'{user}: the value of "{name}"', value, keyed, at / name, f"write {keyed.shape}"
            )
    if absent and values.keys() <= known:
        message, fix = f"{user} has no value for {listed(absent)}", "give every member of the group a value"
        context.report.add(CE_KEY_VALUE.fail(message, at, required=absent, fix=fix))


def _refuse(context: Context, subject: str, value: Any, keyed: Property, at: Place, fix: str) -> None:
    found = None if value is UNSET else value
    message = f"{subject} must be {keyed.shape}"
    context.report.add(CE_KEY_VALUE.fail(message, at, found=found, required=keyed.shape, fix=fix))


def _check_attachments(context: Context, keys: list[Key], slots: list[str], user: str, at: Place) -> None:
    """A name that misses is reported where it is first used."""
    seen: set[tuple[str | None, str]] = set()
    for index, key in enumerate(keys):
        if isinstance(key.v, str) and (None, key.v) not in seen:
            seen.add((None, key.v))
            for slot in slots:
                if not resolve_attachment(context, slot, key.v, user, at / index / "v"):
                    break
        elif isinstance(key.v, dict):
            for slot in slots:
                if isinstance(name := key.v.get(slot), str) and (slot, name) not in seen:
                    seen.add((slot, name))
                    resolve_attachment(context, slot, name, user, at / index / "v" / slot)
