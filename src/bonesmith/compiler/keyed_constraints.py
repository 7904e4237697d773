"""The timelines of IK and transform constraints, whose keys hold several named values."""

from collections import Counter
from collections.abc import Sequence

from msgspec import UNSET

from bonesmith.base.findings import Place
from bonesmith.base.names import listed
from bonesmith.compiler.codes import CE_KEY_FIELDS, CE_KEY_VALUE
from bonesmith.compiler.constraints import resolve_constraint
from bonesmith.compiler.context import Json, declared, ordered
from bonesmith.compiler.sheet import Sheet
from bonesmith.formats.spec.motion import IkKey, IkTrack, TransformKey, TransformTrack
from bonesmith.formats.spine.document import MIXES

_TIMING = ("t", "ease", "curve")
_IK_FLAGS = ("bendPositive", "compress", "stretch")


def add_constraint_track(sheet: Sheet, track: IkTrack | TransformTrack, at: Place) -> None:
    context, keys_at = sheet.context, at / "keys"
    kind, channels = ("ik", 2) if isinstance(track, IkTrack) else ("transform", len(MIXES))
    user = f'{sheet.user} {kind} "{track.constraint}"'
    is_known = resolve_constraint(context, kind, track.constraint, sheet.user, at / "constraint")
    is_timed = sheet.clock.check(track.keys, [0], user, keys_at)
    sheet.easings.check(track.keys, channels, user, keys_at)
    fields = [declared(key, *_TIMING) for key in track.keys]
    _check_fields(sheet, track.keys, fields, user, keys_at)
    if isinstance(track, IkTrack) and not track.unbounded:
        _check_mixes(sheet, track.keys, user, keys_at)
    path = (kind, track.constraint)
    if not (is_known and sheet.claim(path, sheet.user, at) and is_timed and context.report.is_sound(keys_at)):
        return
    if kind == "ik":
        # Runtimes give a key's omitted flag the format's default, which would undo the rig's.
        setup = context.emitted_constraints[path]
        flags = {flag: setup[flag] for flag in _IK_FLAGS if flag in setup}
        fields = [ordered(flags | each, IkKey.__struct_encode_fields__) for each in fields]
        values = [[each.get("mix", 1), each.get("softness", 0)] for each in fields]
    else:
        values = [[({"mixY": each.get("mixX", 1)} | each).get(mix, 1) for mix in MIXES] for each in fields]
    times = sheet.clock.times(track.keys, 0)
    timeline = sheet.easings.timeline(track.keys, times, fields, lambda i: (values[i], values[i + 1]))
    sheet.put(path, timeline, keys_at)


def _check_fields(
    sheet: Sheet, keys: Sequence[IkKey | TransformKey], fields: list[Json], user: str, at: Place
) -> None:
    """The odd key out is the mistake. On a tie, it is the one that states less."""
    report, counts = sheet.context.report, Counter(tuple(each) for each in fields)
    if len(counts) < 2 or not report.is_sound(at):
        return
    usual = max(counts, key=lambda names: (counts[names], len(names)))
    index = next(index for index, each in enumerate(fields) if tuple(each) != usual)
    absent = [name for name in usual if name not in fields[index]]
    extra = [name for name in fields[index] if name not in usual]
    trouble = (
        f"omits {listed(absent)}, which other keys state"
        if absent
        else f"states {listed(extra)}, which other keys omit"
    )
    fix = f"state {listed(absent or extra)} on every key, or on none"
    message = f"{user}: the key at t={keys[index].t:g} {trouble}"
    report.add(
        CE_KEY_FIELDS.fail(message, at / index, found=list(fields[index]), required=list(usual), fix=fix)
    )


def _check_mixes(sheet: Sheet, keys: list[IkKey], user: str, at: Place) -> None:
    for index, key in enumerate(keys):
        if key.mix is not UNSET and not 0 <= key.mix <= 1:
            message = f"{user}: the mix at t={key.t:g} must be from 0 to 1"
            fix = 'write a fraction, not a percentage; to overshoot on purpose, add "unbounded": true'
            sheet.context.report.add(
                CE_KEY_VALUE.fail(message, at / index / "mix", found=key.mix, required="0 to 1", fix=fix)
            )
