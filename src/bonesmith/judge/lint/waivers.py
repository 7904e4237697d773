"""Findings that a motion spec says are meant."""

from msgspec.structs import replace

from bonesmith.base.findings import Finding
from bonesmith.formats.meta import Meta, Waiver
from bonesmith.judge.lint.sighting import Sighting


def waiver_for(sighting: Sighting, meta: Meta | None) -> Waiver | None:
    if meta is None:
        return None
    stated = meta.animations.get(sighting.animation) if sighting.animation is not None else None
    codes = sighting.code.name, sighting.code.name.partition("_")[0]
    names = {sighting.bone, *sighting.bones, *sighting.slots}
    waivers = [*(stated.waive if stated else []), *meta.waive]
    return next((each for each in waivers if each.code in codes and each.target in names), None)


def waived(sighting: Sighting, waiver: Waiver) -> Finding:
    """A note, so that the reason is still read."""
    note = sighting.finding("note")
    return replace(
        note, message=f"waived ({waiver.why}): {note.message}", fix="delete the waiver if it no longer holds"
    )
