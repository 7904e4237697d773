"""Giving arms the sleeves that are painted on the body's layer, as See-through's `topwear` has them."""

import numpy as np

from bonesmith.author.parts.cutting import piece, pixel_places
from bonesmith.author.parts.limbs import Limb
from bonesmith.author.parts.part import Part
from bonesmith.author.parts.sketch import Sketch, islands, to_segment
from bonesmith.geometry.arrays import Mask

# The trunk is all that a disc can sweep out whose radius is this share of the largest that fits.
_TRUNK = 0.6
# A sleeve reaches this share of the figure away from the trunk, and is sewn on within this share of its top.
_SHORTEST, _SEWN = 0.06, 0.25


def without_sleeves(body: Part, arms: list[Limb], sketch: Sketch) -> list[Part]:
    """Adds each sleeve to its arm, and returns the pieces of the body, the sleeves behind the rest."""
    mask, sleeves = sketch.mask(body), []
    depth = sketch.depth(mask)
    girth = _TRUNK * float(depth.max())
    trunk = mask & sketch.grown(depth > girth, girth)
    reaches, (top, hem) = sketch.along(mask, trunk), sketch.box(trunk)
    rest = np.ones(body.art.pixels.shape[:2], bool)
    for branch in islands(mask & ~trunk & np.isfinite(reaches)):
        seam, length = branch & (reaches <= 1.5 * sketch.cell), float(reaches[branch].max())
        if length < _SHORTEST * sketch.size or (sketch.box(seam)[0] - top).imag > _SEWN * (hem - top).imag:
            continue
        cuff = sketch.grown(branch & (reaches > 0.8 * length), 2 * sketch.cell)
        arm = max(arms, key=lambda each: int((cuff & sketch.mask(*each.parts)).sum()), default=None)
        if arm is None or not (cuff & sketch.mask(*arm.parts)).any():
            continue
        branch, seam = _from_the_armpit(branch, seam, mask, sketch.centre(trunk), sketch)
        nearer = sketch.depth(~branch) < sketch.depth(~(mask & ~branch))
        own = np.asarray(sketch.enlarged(nearer, body.art), bool)
        sleeve = piece(
            body, own, f"sleeve_{'ab'[arms.index(arm)]}", "arm", _socket(body, branch, seam, sketch)
        )
        arm.parts.append(sleeve)
        sleeves.append(sleeve)
        rest &= ~own
    return [*sleeves, piece(body, rest, "")] if sleeves else [body]


def _from_the_armpit(
    branch: Mask, seam: Mask, body: Mask, middle: complex, sketch: Sketch
) -> tuple[Mask, Mask]:
    """The sleeve and its seam, cut straight up from the armpit. A disc would take in half the shoulder."""
    places = sketch.places
    armpit = complex(places[seam][places[seam].imag.argmax()])
    outward = (places - armpit).real * np.sign((armpit - middle).real)
    beyond = np.where(places.imag < armpit.imag, body & (outward > 0), branch)
    sleeve = max(islands(beyond), key=lambda each: int((each & branch).sum()), default=branch)
    cut = sleeve & sketch.grown(body & ~sleeve, 1.5 * sketch.cell)
    return (sleeve, cut) if cut.any() else (branch, seam)


def _socket(body: Part, sleeve: Mask, seam: Mask, sketch: Sketch) -> Mask:
    """The body's pixels that round off the sleeve's top, so that the shoulder stays shut as it turns."""
    depth = sketch.depth(sleeve)
    radius = float(depth.max())
    level = sketch.box(seam)[0].imag + radius
    shoulder = complex(sketch.places[seam][np.abs(sketch.places[seam].imag - level).argmin()])
    toward = sketch.nearest(depth > 0.8 * radius, shoulder)
    return to_segment(pixel_places(body.art), shoulder, toward) <= radius
