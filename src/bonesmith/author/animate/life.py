"""What a preset does with the rest of a rig: eyes that blink, and hair and cloth that stir."""

from bonesmith.author.parts.naming import role_named
from bonesmith.author.trial import Json
from bonesmith.engine.layout import Step
from bonesmith.formats.roles import words_in
from bonesmith.judge.lint.rig import Rig

# Seconds to close, to stay shut, and to open.
_CLOSING, _SHUT, _OPENING = 0.07, 0.08, 0.15
_SQUINT = 0.1
# Degrees at the root of a chain, how much more each link swings, and the cycles by which it trails.
_STIR, _GROWTH, _LAG = 0.9, 1.5, 0.09


def face_tracks(rig: Rig, blinks: list[float], seconds: float) -> list[Json]:
    """Blinks that start at these times, in seconds. Where a layer shows each of two faces, one is hidden."""
    model, shown = rig.model, rig.setup.attachments[0]
    spans = _joined([each for each in blinks if each + _CLOSING + _SHUT + _OPENING < seconds])
    at_setup = {
        slot.name: model.placeholders[slot.placeholder][1] if slot.placeholder >= 0 else None
        for slot in model.slots
    }
    shut = {
        model.slots[slot].name: name
        for slot, name in model.placeholders
        if "eye_shut" in (role_named(name), role_named(f"{model.slots[slot].name} {name}"))
    }
    mouths = [
        slot.name
        for at, slot in enumerate(model.slots)
        if shown[at] >= 0 and role_named(slot.name) == "mouth"
    ]
    gaping = [name for name in mouths if "open" in words_in(name)]
    tracks = [_swaps(name, None, None, []) for name in gaping] if len(gaping) < len(mouths) else []
    if shut:
        is_apart = all(at_setup[slot] in (None, name) for slot, name in shut.items())
        open_ = [
            slot.name
            for at, slot in enumerate(model.slots)
            if is_apart and shown[at] >= 0 and role_named(slot.name) == "eye" and slot.name not in shut
        ]
        tracks += [
            _swaps(slot, None if at_setup[slot] == name else at_setup[slot], name, spans)
            for slot, name in shut.items()
            if spans or at_setup[slot] == name
        ]
        return tracks + [_swaps(slot, at_setup[slot], None, spans) for slot in open_ if spans]
    names = [bone.name for bone in model.bones]
    tracks += [
        _eased(name, "scaley", 1, _SQUINT, spans) for name in ("eye_r", "eye_l") if name in names and spans
    ]
    return tracks + [
        _eased(name, "translatey", 0, -round(0.004 * rig.size, 1), spans)
        for name in ("brow_r", "brow_l")
        if name in names and spans
    ]


def _joined(starts: list[float]) -> list[tuple[float, float]]:
    """When the eyes are shut. Blinks that run into each other are one."""
    spans: list[tuple[float, float]] = []
    for start in starts:
        is_apart = not spans or start > spans[-1][1] + _OPENING
        spans.append((start + _CLOSING if is_apart else spans.pop()[0], start + _CLOSING + _SHUT))
    return spans


def _swaps(slot: str, usual: str | None, blinking: str | None, spans: list[tuple[float, float]]) -> Json:
    keys = [
        (0.0, usual),
        *(key for start, end in spans for key in ((start, blinking), (end + _OPENING / 3, usual))),
    ]
    return {"slot": slot, "property": "attachment", "keys": [{"t": round(t, 3), "v": v} for t, v in keys]}


def _eased(bone: str, name: str, usual: float, blinking: float, spans: list[tuple[float, float]]) -> Json:
    keys: list[Json] = []
    for start, end in spans:
        steps = (
            (start - _CLOSING, usual, "sine-in"),
            (start, blinking, None),
            (end, blinking, "sine-out"),
            (end + _OPENING, usual, None),
        )
        keys += [{"t": round(t, 3), "v": [v]} | ({"ease": ease} if ease else {}) for t, v, ease in steps]
    return {"bone": bone, "property": name, "keys": keys}


def breeze(rig: Rig, strength: float, keyed: set[str]) -> list[Json]:
    """An oscillator on each bone that physics turns, later and wider down each chain."""
    model = rig.model
    sprung = {each.source for each in model.constraints if each.kind == Step.PHYSICS and each.rotate > 0}
    waves = []
    for bone in sorted(sprung):
        depth = len(sprung.intersection(rig.lineage(bone)[1:]))
        # Neighbours stay nearly in step, or the cloth between them would stretch.
        root = [each for each in rig.lineage(bone) if each in sprung][-1]
        late = 0.2 + _LAG * depth + 0.25 * float(rig.setup.origins[0, root, 0]) / (rig.size or 1)
        if model.bones[bone].name not in keyed:
            amplitude = round(_STIR * strength * _GROWTH ** min(depth, 3), 2)
            waves.append(
                {
                    "bone": model.bones[bone].name,
                    "property": "rotate",
                    "amplitude": amplitude,
                    "phase": round(late, 2),
                }
            )
    return waves


def muted_springs(rig: Rig, mix: float) -> list[Json]:
    springs = [each.name for each in rig.model.constraints if each.kind == Step.PHYSICS]
    return [
        {"physics": name, "property": "mix", "keys": [{"t": 0, "v": [round(mix, 2)]}]} for name in springs
    ]
