"""Cutting a part into several, so that the pieces, stacked, are the very same picture."""

import numpy as np
from msgspec.structs import replace
from scipy import ndimage

from bonesmith.author.parts.naming import Role
from bonesmith.author.parts.part import Part
from bonesmith.author.parts.sketch import Sketch, islands
from bonesmith.formats.layers.layer import Layer
from bonesmith.formats.pictures.pixels import runs_in
from bonesmith.geometry.arrays import Mask, Points

# Pixels by which pieces overlap, so that filtering leaves no hairline between them.
_LAP = 2
# An island under this share of the largest is a detail, not the other of a pair.
_PAIR = 0.2


def pixel_places(art: Layer) -> Points:
    left, top, right, bottom = art.window
    return np.asarray(np.arange(left, right) + 0.5 + 1j * (np.arange(top, bottom)[:, None] + 0.5))


def piece(part: Part, own: Mask, suffix: str, role: Role | None = None, shared: Mask | None = None) -> Part:
    """The `own` pixels, and those of `shared` that are opaque: only those can be drawn twice unseen."""
    extra = ndimage.binary_dilation(own & part.art.painted, iterations=_LAP)
    if shared is not None:
        extra |= shared
    art = part.art.only(own | (extra & (part.art.pixels[..., 3] == 255)))
    return replace(
        part,
        name=f"{part.name}_{suffix}" if suffix else part.name,
        role=role or part.role,
        art=art,
        hint=None,
    )


def by_islands(part: Part, sketch: Sketch) -> list[Part]:
    """The picture's left and right one, if it holds a pair that do not touch."""
    found = islands(sketch.mask(part), _PAIR)
    centres = sorted(sketch.centre(each).real for each in found)
    if len(found) < 2 or centres[-1] - centres[0] < sketch.cell:
        return [part]
    line = centres[int(np.diff(centres).argmax())]
    sides = [
        np.any([each for each in found if (sketch.centre(each).real <= line) == is_left], axis=0)
        for is_left in (True, False)
    ]
    is_left = sketch.nearer(sides[0], sides[1], part.art)
    return [piece(part, is_left, "a"), piece(part, ~is_left, "b")]


def crotch_of(part: Part, sketch: Sketch) -> complex | None:
    """The top of the gap between two legs that are drawn as one shape."""
    mask, apex = sketch.mask(part), None
    rows = np.flatnonzero(mask.any(axis=1))
    for row in rows[::-1]:
        edges = runs_in(mask[row])
        widest = np.sort(edges[np.argsort(edges[:, 0] - edges[:, 1])[:2]], axis=0)
        spans = widest[:, 1] - widest[:, 0]
        if len(widest) == 2 and spans.min() > 0.3 * spans.max():
            apex = complex(sketch.places[row, (widest[0, 1] + widest[1, 0]) // 2])
        elif apex is not None and row < rows[0] + 0.6 * len(rows):
            break
    return apex


def is_forked(part: Part, sketch: Sketch) -> bool:
    """Whether it splits in two above its middle."""
    crotch, (low, high) = crotch_of(part, sketch), sketch.box(sketch.mask(part))
    return crotch is not None and crotch.imag < (low + high).imag / 2


def down_the_middle(part: Part, sketch: Sketch) -> list[Part]:
    """Two legs from one shape, and over them the hips, if it has any."""
    mask, crotch = sketch.mask(part), crotch_of(part, sketch)
    low, high = sketch.box(mask)
    middle = crotch or complex(sketch.centre(mask).real, low.imag)
    below = mask & (sketch.places.imag > middle.imag)
    legs = sorted(islands(below, _PAIR)[:2], key=lambda each: sketch.centre(each).real)
    places = pixel_places(part.art)
    is_left = places.real < middle.real
    if len(legs) == 2:
        nearer = sketch.nearer(legs[0], legs[1], part.art)
        is_left = np.where(places.imag > middle.imag, nearer, is_left)
    if middle.imag - low.imag < 0.08 * (high - low).imag or part.role == "foot":
        return [piece(part, is_left, "a"), piece(part, ~is_left, "b")]
    # Each leg keeps a round top under the hips, so that it can swing without showing a corner.
    hips, pieces = places.imag <= middle.imag, []
    for side, suffix in ((is_left, "a"), (~is_left, "b")):
        row = places[(np.abs(places.imag - middle.imag) < 1) & side & part.art.painted]
        centre, radius = complex(row.real.mean(), middle.imag), np.ptp(row.real) / 2 if len(row) else 0
        socket = np.hypot((places - centre).real, ((places - centre).imag + radius / 2).clip(max=0)) < radius
        pieces.append(piece(part, side & ~hips, suffix, shared=socket & hips))
    return [*pieces, piece(part, hips, "hips", "pelvis")]
