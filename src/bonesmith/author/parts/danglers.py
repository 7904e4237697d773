"""Hair, cloth and tails: where each is held, and the chains of springs that hang from there."""

from typing import NamedTuple

import numpy as np

from bonesmith.author.parts.anatomy import Anatomy
from bonesmith.author.parts.naming import Role
from bonesmith.author.parts.part import Part
from bonesmith.author.parts.sketch import Sketch, islands, to_segment
from bonesmith.geometry.arrays import Mask


class Material(NamedTuple):
    """A chain is stiffest at its root, with the first `strength`, and has the second at its tip."""

    inertia: float
    strength: tuple[float, float]
    damping: float


MATERIALS = {
    "hair": Material(0.3, (190, 130), 0.84),
    "skirt": Material(0.2, (230, 170), 0.82),
    "cloth": Material(0.35, (140, 90), 0.85),
    "tail": Material(0.4, (150, 100), 0.85),
}
USUAL_MATERIALS: dict[Role | None, str] = {
    **dict.fromkeys(("front_hair", "back_hair"), "hair"),
    **dict.fromkeys(("skirt", "dress"), "skirt"),
    **dict.fromkeys(("cape", "scarf", "sleeve"), "cloth"),
    "tail": "tail",
}
# As shares of the figure's size: the shortest that is worth a chain, and the usual length of a link.
_SHORTEST, _LINK = 0.06, 0.09
_MOST_CHAINS, _MOST_LINKS = 3, 4
# The scalp reaches this share of the face's width beyond the face.
_SCALP = 0.2
# Hair with more than this share of itself on the scalp lies on the head, and does not hang from a tie.
_LYING = 1 / 3
# A tie holds the art within this share of the figure's size.
_KNOT = 0.02


def held_and_chains(part: Part, host: str, root: complex, body: Anatomy) -> tuple[Mask, list[list[complex]]]:
    """The cells that stay with the bone `host`, which is at `root`; and each chain's joints and tip."""
    sketch, mask = body.sketch, body.sketch.mask(part)
    low, high = sketch.box(mask)
    rows = sketch.places.imag
    if part.role in ("skirt", "dress", "cape"):
        waist = max(low.imag + 0.2 * (high - low).imag, body.hip.imag if part.role == "dress" else -np.inf)
        if part.root is not None:
            waist = max(part.root.imag, low.imag + sketch.cell)
        held = mask & (rows <= waist)
        return held, _panels(mask, waist, body) if high.imag - waist > _SHORTEST * sketch.size else []
    held = mask & _holding(part, host, body)
    ties = _ties(part, held, body) if host == "head" else []
    if not ties and held.sum() < 0.04 * mask.sum():
        gaps = np.abs(sketch.places - root)
        held = mask & (gaps <= np.quantile(gaps[mask], 0.08))
    knots = np.full(mask.shape, np.nan, complex)
    for tie in ties if part.root is None else [*ties, part.root]:
        # A tie holds only its own piece of the layer: there may be a second pigtail.
        gaps = sketch.along(mask, sketch.at(sketch.nearest(mask, tie)))
        held = np.where(np.isfinite(gaps), gaps <= _KNOT * sketch.size, held)
        knots[np.isfinite(gaps)] = tie
    chains = _locks(mask, held, body)
    for chain in chains:
        knot = knots[sketch.at(sketch.nearest(mask, chain[0]))][0]
        chain[0] = chain[0] if np.isnan(knot) else complex(knot)
    return held, chains


def _holding(part: Part, host: str, body: Anatomy) -> Mask:
    sketch = body.sketch
    if host == "head" and (face := body.mask("head")).any():
        low, high = sketch.box(face)
        rows, skull = sketch.places.imag, sketch.grown(face, _SCALP * (high - low).real)
        scalp = skull & (rows < low.imag + 0.45 * (high - low).imag)
        # Hair that lies behind the face is never seen to move.
        return scalp | (
            face
            if body.parts.index(part) < min(at for at, each in enumerate(body.parts) if each.role == "head")
            else False
        )
    if host == "hip":
        return body.mask("pelvis", "torso", "dress")
    return np.zeros(sketch.places.shape, bool)


def _ties(part: Part, held: Mask, body: Anatomy) -> list[complex]:
    """Where each ponytail, pigtail or braid of a layer is tied. Hair that lies on the head has no tie.

    Such a hank is beside the head, and hangs from the highest place where it meets the scalp, or failing that
    other hair. Lower down it only brushes past the skull or an ear.
    """
    sketch, face = body.sketch, body.mask("head")
    if not face.any():
        return []
    skull, margin = _without_ears(face, sketch), _SCALP * np.diff(sketch.box(face))[0].real
    others = [each for each in body.parts if each.role in ("front_hair", "back_hair") and each is not part]
    ties = []
    for hair in islands(sketch.mask(part)):
        touching = hair & (held if (hair & held).any() else sketch.mask(*others))
        if not 0 < touching.sum() <= _LYING * hair.sum() or (touching & skull).sum() > touching.sum() / 2:
            continue
        sides = sketch.places[touching].real > sketch.centre(skull).real
        if sides.any() == sides.all():
            highest = touching & (sketch.places.imag <= sketch.box(touching)[0].imag + margin)
            gaps = sketch.depth(~skull)
            inner = highest & (gaps <= np.median(gaps[highest]))
            ties.append(sketch.nearest(inner, sketch.centre(inner)))
    return ties


def _without_ears(face: Mask, sketch: Sketch) -> Mask:
    """Nor horns, nor anything else that is under half as thick as the head."""
    depth = sketch.depth(face)
    return face & sketch.grown(depth >= depth.max() / 2, depth.max() / 2)


def _panels(mask: Mask, waist: float, body: Anatomy) -> list[list[complex]]:
    """Down the left, the middle and the right of something that hangs from a band."""
    sketch = body.sketch
    hem = sketch.box(mask)[1].imag
    levels = np.linspace(waist, hem - 0.15 * (hem - waist), _links(hem - waist, body) + 1)
    bands = [sketch.places[mask & (np.abs(sketch.places.imag - each) <= sketch.cell)].real for each in levels]
    if not all(map(len, bands)):
        return []
    return [
        [complex(np.quantile(band, share), level) for band, level in zip(bands, levels, strict=True)]
        for share in (0.17, 0.5, 0.83)
    ]


def _locks(mask: Mask, held: Mask, body: Anatomy) -> list[list[complex]]:
    """To each far tip in turn, along the middle of the art."""
    sketch = body.sketch
    chains: list[list[complex]] = []
    distances = sketch.along(mask, held)
    free = np.isfinite(distances)
    while free.any() and len(chains) < _MOST_CHAINS:
        tip, length = sketch.farthest(np.where(free, distances, np.inf))
        if length < _SHORTEST * sketch.size:
            break
        back = sketch.along(mask & ~held, sketch.at(tip))
        lock = np.isfinite(back) & (back + distances < 1.5 * length)
        lengths = np.linspace(sketch.cell, 0.92 * length, _links(length, body) + 1)
        points = sketch.spine(mask, np.where(lock, distances, np.inf), tip, lengths.tolist())
        if min(np.abs(np.diff(points))) > 0.25 * length / len(points):
            chains.append(points)
        # Art beside a chain goes with it, unless it is a piece apart.
        piece = np.isfinite(sketch.along(mask, sketch.at(tip)))
        free &= ~lock & ~(piece & (to_segment(sketch.places, points[0], tip) <= 0.7 * length))
    return chains


def _links(length: float, body: Anatomy) -> int:
    return min(max(round(length / (_LINK * body.sketch.size)), 2), _MOST_LINKS)
