"""Hair, cloth and tails: where each is held, and the chains of springs that hang from there."""

from typing import NamedTuple

import numpy as np

from bonesmith.author.parts.anatomy import Anatomy
from bonesmith.author.parts.naming import Role
from bonesmith.author.parts.part import Part
from bonesmith.author.parts.sketch import to_segment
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


def held_and_chains(part: Part, host: str, root: complex, body: Anatomy) -> tuple[Mask, list[list[complex]]]:
    """The cells that stay with the bone `host`, which is at `root`; and each chain's joints and tip."""
    sketch, mask = body.sketch, body.sketch.mask(part)
    low, high = sketch.box(mask)
    rows = sketch.places.imag
    if part.role in ("skirt", "dress", "cape"):
        waist = max(low.imag + 0.2 * (high - low).imag, body.hip.imag if part.role == "dress" else -np.inf)
        held = mask & (rows <= waist)
        return held, _panels(mask, waist, body) if high.imag - waist > _SHORTEST * sketch.size else []
    held = mask & _holding(part, host, body)
    if held.sum() < 0.04 * mask.sum():
        gaps = np.abs(sketch.places - root)
        held = mask & (gaps <= np.quantile(gaps[mask], 0.08))
    return held, _locks(mask, held, body)


def _holding(part: Part, host: str, body: Anatomy) -> Mask:
    sketch = body.sketch
    if host == "head" and (face := body.mask("head")).any():
        low, high = sketch.box(face)
        rows, skull = sketch.places.imag, sketch.grown(face, 0.2 * (high - low).real)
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
        free &= ~lock & (to_segment(sketch.places, points[0], tip) > 0.7 * length)
    return chains


def _links(length: float, body: Anatomy) -> int:
    return min(max(round(length / (_LINK * body.sketch.size)), 2), _MOST_LINKS)
