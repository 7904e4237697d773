"""Cutting limbs out of art that holds them with the body, such as a flat picture."""

from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import NDArray

from bonesmith.author.parts.cutting import piece, pixel_places
from bonesmith.author.parts.joints import tip_of
from bonesmith.author.parts.limbs import Limb
from bonesmith.author.parts.part import Part
from bonesmith.author.parts.sketch import Sketch, islands, to_segment
from bonesmith.geometry.arrays import Floats, Mask, Points

# Times the width of a limb.
_FATTER = 1.4


def carve(body: Part, limbs: list[Limb], trunk: list[complex], sketch: Sketch) -> list[Part]:
    """Gives each limb its part and its tip, and returns all the parts, the limbs behind the body.

    `trunk` is the line from the hips through the neck to the head.
    """
    mask = sketch.mask(body)
    depth = sketch.depth(mask)
    radii = [_radius(depth, each, sketch) for each in limbs]
    owners = _owners(mask, depth, limbs, radii, trunk, sketch)
    by_pixel = sketch.enlarged(owners, body.art)
    places, is_body = pixel_places(body.art), np.ones(body.art.pixels.shape[:2], bool)
    for index, limb in enumerate(limbs):
        root, second, third = limb.points[:3]
        own = (by_pixel == index) & (body.art.pixels[..., 3] > 0)
        limb.points = [
            root,
            second,
            third,
            tip_of(limb.kind, mask & (owners == index), second, third, sketch),
        ]
        if own.any():
            # A round end, shared with the body, keeps the joint shut however the limb turns.
            socket = to_segment(places, root, second) <= radii[index]
            limb.parts = [piece(body, own, f"{limb.kind}_{limb.side}{limb.number}", limb.kind, socket)]
            is_body &= ~own
    return [*(part for limb in limbs for part in limb.parts), piece(body, is_body, "")]


def _owners(
    mask: Mask, depth: Floats, limbs: list[Limb], radii: list[float], trunk: list[complex], sketch: Sketch
) -> NDArray[np.intp]:
    """For each cell, the index of the limb that is nearest within the shape; -1 for the body."""
    places = sketch.places
    roots = [each.points[0] for each in limbs]
    lines = [
        *pairwise(trunk),
        *((trunk[0] if each.kind == "leg" else trunk[1], each.points[0]) for each in limbs),
    ]
    core = np.min([to_segment(places, *line) for line in lines], axis=0) <= sketch.cell
    # The body is all that a disc too wide for any limb can sweep out.
    girth = max(_FATTER * float(np.median(radii)), depth.max() / 3)
    thick = [each for each in islands(depth > girth) if (each & core).any()]
    core |= sketch.grown(np.any(thick, axis=0), girth + sketch.cell) if thick else False
    core |= _within(places, roots)
    # What is left between is the root of a limb, unless it is far nearer the body.
    distances = [4 * sketch.along(mask, core)]
    for limb, radius in zip(limbs, radii, strict=True):
        root, second, third = limb.points[:3]
        gaps = np.minimum(to_segment(places, root, second), to_segment(places, second, third))
        seeds = mask & ~core & (gaps <= radius)
        distances.append(sketch.along(mask & ~core, seeds))
    owners = np.argmin(distances, axis=0) - 1
    for index in range(len(limbs)):
        for stray in islands(mask & (owners == index))[1:]:
            owners[stray] = -1
    # Cells just outside the shape still hold its soft edge.
    nearest = np.argmin(
        [
            sketch.depth(~(mask & (owners == index)))
            if (mask & (owners == index)).any()
            else np.full(mask.shape, np.inf)
            for index in range(-1, len(limbs))
        ],
        axis=0,
    )
    return np.asarray(nearest - 1)


def _within(places: Points, corners: list[complex]) -> Mask:
    """The cells inside the hull of the limbs' roots."""
    hull = shapely.MultiPoint([(each.real, each.imag) for each in corners]).convex_hull
    return np.asarray(shapely.contains_xy(hull, places.real, places.imag))


def _radius(depth: Floats, limb: Limb, sketch: Sketch) -> float:
    """Half its width, about its middle joint."""
    root, second, third = limb.points[:3]
    stations = np.linspace((root + 3 * second) / 4, (second + third) / 2, 5)
    reach = abs(third - second) / 8 + sketch.cell
    return max(
        float(np.median([depth[np.abs(sketch.places - each) <= reach].max(initial=0) for each in stations])),
        2.0 * sketch.cell,
    )
