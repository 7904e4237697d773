"""Turning a flat drawing into a shaded sprite. The silhouette never changes, so a rig fits both."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from bonesmith.author.sprite import lighting
from bonesmith.author.sprite.codes import SPRITE_MATERIAL, SPRITE_MERGED, SPRITE_ZONE_DEFAULT
from bonesmith.author.sprite.lighting import Map, Mask, beside
from bonesmith.author.sprite.materials import (
    DEFAULT_ZONES,
    GLINT,
    LINE,
    MATERIALS,
    SHADOW,
    Material,
    declared,
)
from bonesmith.base import limits
from bonesmith.base.findings import Finding, Place, Refused
from bonesmith.base.names import nearest
from bonesmith.base.text import counted
from bonesmith.formats.sprites.palette import DEFAULT_PALETTE
from bonesmith.formats.sprites.rows import indices_of
from bonesmith.formats.sprites.sil_file import Drawing, Zone
from bonesmith.formats.sprites.sprite import CLEAR, DIGITS, MOST_COLOURS, Colour, Sprite

DEFAULT_LIGHT = -1
_FAR = 1 << 20  # More than any `_distance`.


def shade(drawing: Drawing, zones: Mapping[str, str] = {}, light: int | None = None) -> Sprite:
    """`shade_noting`, for the sprite alone."""
    return shade_noting(drawing, zones, light)[0]


def shade_noting(
    drawing: Drawing, zones: Mapping[str, str] = {}, light: int | None = None
) -> tuple[Sprite, list[Finding]]:
    """`zones` (character to material) and `light` are a project's; the drawing's own lines win.

    A digit that no zone claims keeps its index and its colour. The ramps take the indices left over.
    """
    at = Place(drawing.file)
    limits.SHADED_PIXELS.check(len(drawing.rows) * len(drawing.rows[0]), at, "make it smaller, or import it")
    limits.SPRITE_ZONES.check(len(drawing.zones), at, "use fewer `zone` lines")
    used = zones_of(drawing, zones)
    materials = _materials(drawing, used)
    letters = np.array([[ord(letter) for letter in row] for row in drawing.rows], np.int32)
    numbers = np.zeros_like(letters)
    for number, character in enumerate(used, 1):
        numbers[letters == ord(character)] = number
    pixels = np.where(numbers > 0, CLEAR, indices_of(drawing.rows)).astype(np.uint8)

    # The lighting knows one side only; for the other, it is shown the drawing in a mirror.
    side = slice(None, None, -(drawing.light or light or DEFAULT_LIGHT))
    opaque = letters != ord(".")
    tone = _tones(numbers[:, side], opaque[:, side], [*used.values()], materials, drawing.outline)[:, side]

    wanted: Counter[Colour] = Counter()
    keys = numbers * (LINE + 1) + tone
    found, counts = np.unique(keys[numbers > 0], return_counts=True)
    colour_of = {key: materials[key // (LINE + 1) - 1].ramp[key % (LINE + 1)] for key in found.tolist()}
    for colour, count in zip(colour_of.values(), counts.tolist(), strict=True):
        wanted[colour] += count
    placed = {
        index: drawing.colours.get(DIGITS[index], DEFAULT_PALETTE[index])
        for index in np.unique(pixels[pixels != CLEAR]).tolist()
    }
    palette, index_of = _palette(placed, wanted)
    for key, colour in colour_of.items():
        pixels[keys == key] = index_of[colour]
    lost = {key: colour for key, colour in colour_of.items() if palette[index_of[colour]] != colour}
    notes = []
    if lost:
        count, changed = len({*lost.values()}), int(np.isin(keys, [*lost]).sum())
        names = ", ".join(sorted({materials[key // (LINE + 1) - 1].name[:40] for key in lost}))
        message = (
            f"the drawing shades to {MOST_COLOURS + count} colours and a sprite holds {MOST_COLOURS}, "
            f"so {counted(changed, 'pixel')} of {names} took the nearest other colour"
        )
        fix = "if that shows, give two zones one material, or place fewer digits"
        notes.append(SPRITE_MERGED.note(message, at, fix=fix, found=MOST_COLOURS + count))
    return Sprite(drawing.name, pixels, palette, drawing.anchor), notes


def zones_of(drawing: Drawing, zones: Mapping[str, str] = {}) -> dict[str, Zone]:
    """The zones that are drawn with: the file's, else the project's, else the defaults."""
    drawn = set().union(*drawing.rows)
    known = {character: Zone(name) for character, name in {**DEFAULT_ZONES, **zones}.items()}
    return {character: zone for character, zone in {**known, **drawing.zones}.items() if character in drawn}


def defaulted(drawing: Drawing, zones: Mapping[str, str] = {}) -> list[Finding]:
    """A warning for each zone that nobody gave a material."""
    findings = []
    for character, zone in zones_of(drawing, zones).items():
        if character not in drawing.zones and character not in zones:
            lines = (line for line, row in zip(drawing.lines, drawing.rows, strict=False) if character in row)
            message = f"zone {character} has no material, so it is shaded as {zone.material}"
            fix = f"add `zone {character} MATERIAL`; `bonesmith sprite mats` lists them"
            at = Place(drawing.file, line=next(lines, None))
            findings.append(SPRITE_ZONE_DEFAULT.warn(message, at, fix=fix))
    return findings


def _materials(drawing: Drawing, used: Mapping[str, Zone]) -> list[Material]:
    known = {**MATERIALS, **{name: declared(name, ramp) for name, ramp in drawing.ramps.items()}}
    findings = []
    for zone in {**used, **drawing.zones}.values():
        if zone.material.lower() not in known:
            name = zone.material[:40]
            close = nearest(name, known)
            fix = (
                f'did you mean "{close}"? If not, declare' if close else f"use {', '.join(known)}; or declare"
            )
            fix += f" it by its base colour: `ramp {name} 6a8f3c`"
            if zone.line is None:
                fix += "; the name is from `materials` in the project file"
            at = Place(drawing.file, line=zone.line)
            findings.append(SPRITE_MATERIAL.fail(f'there is no material "{name}"', at, fix=fix, found=name))
    if findings:
        raise Refused(*findings)
    return [known[zone.material.lower()] for zone in used.values()]


def _tones(
    numbers: Map, opaque: Mask, zones: list[Zone], materials: list[Material], outline: bool | None
) -> Map:
    forms = _under_details(numbers, opaque)
    if outline is None:  # On a narrow sprite an outline would be most of the picture.
        outline = bool(2 * lighting.inside(opaque).sum() >= opaque.sum())
    lines = lighting.outline(opaque) if outline else np.zeros_like(opaque)
    edge = np.array([0, *(zone.edge for zone in zones)])[forms]
    edged, behind = edge > 0, edge < 0
    if outline and behind.any():  # The body keeps an outline of its own when a far limb swings away.
        lines |= lighting.outline(opaque & ~behind)
    # The top is left open: that is where a limb joins the body.
    for step in ((0, -1), (0, 1), (1, 0)):
        lines |= edged & beside(opaque & ~edged & ~lines, *step)
    glossy = np.array([False, *(material.glossy for material in materials)])[forms]
    flat = np.array([False, *(zone.flat for zone in zones)])[forms]
    tone = lighting.tones(forms, lines, glossy, flat)
    dim = np.array([0, *(zone.dim for zone in zones)], np.int32)[forms]
    return np.where(lines, LINE, np.clip(tone + dim, GLINT, SHADOW)).astype(np.int32)


def _under_details(numbers: Map, opaque: Mask) -> Map:
    """Zones continued under the pixels that pass through, so that an eye does not dent the face."""
    forms = numbers.copy()
    width = forms.shape[1]
    for columns, back in ((range(1, width), -1), (range(width - 2, -1, -1), 1)):
        for x in columns:
            bare = opaque[:, x] & (forms[:, x] == 0)
            forms[bare, x] = forms[bare, x + back]
    return forms


def _palette(
    placed: Mapping[int, Colour], wanted: Counter[Colour]
) -> tuple[tuple[Colour, ...], dict[Colour, int]]:
    """Fits the `wanted` colours, with their pixel counts, round those that are `placed` at an index.

    While there are too many, the colour whose loss shows least takes its nearest neighbour's place.
    """
    free = [index for index in range(MOST_COLOURS) if index not in placed]
    index_of = {colour: index for index, colour in placed.items()}
    kept = {colour: count for colour, count in wanted.items() if colour not in index_of}
    if len(kept) > len(free):
        every = [*kept, *index_of]
        gaps = np.array([[_distance(one, other) for other in every] for one in kept], np.int64)
        np.fill_diagonal(gaps, _FAR)
        counts, alive = np.array([*kept.values()]), np.arange(len(kept))
        while len(alive) > len(free):
            lost = alive[np.argmin(gaps[alive].min(1) * counts[alive])]
            gaps[:, lost], alive = _FAR, alive[alive != lost]
            del kept[every[lost]]
    index_of.update(zip(kept, free, strict=False))
    at = {**{index: colour for colour, index in index_of.items()}, **placed}
    palette = tuple(at.get(index, DEFAULT_PALETTE[index]) for index in range(max(at, default=0) + 1))
    return palette, {
        colour: index_of[min(index_of, key=lambda other: _distance(colour, other))] for colour in wanted
    }


def _distance(one: Colour, other: Colour) -> int:
    """Squared, and weighted as the eye weighs red, green and blue."""
    return sum(weight * (a - b) ** 2 for weight, a, b in zip((3, 4, 2), one, other, strict=True))
