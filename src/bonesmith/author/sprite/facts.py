"""What can be measured of a sprite. Facts are for judgement: none of them is right or wrong."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from scipy import ndimage

from bonesmith.formats.sprites.sprite import Sprite

Mask = NDArray[np.bool_]


class Facts(Struct, frozen=True):
    """All in pixels. `extent` is the first and last drawn column, then row.

    `islands` counts the separate masses, so a whole figure has 1.
    """

    width: int
    height: int
    anchor: tuple[int, int]
    extent: tuple[int, int, int, int] | None
    opaque: int
    largest_mass: int
    islands: int
    leg_gap: int
    colours: int
    checksum: str


def facts_of(sprite: Sprite) -> Facts:
    opaque = sprite.opaque
    sizes = masses(opaque)[1]
    return Facts(
        width=sprite.width,
        height=sprite.height,
        anchor=sprite.anchor,
        extent=sprite.extent(),
        opaque=int(opaque.sum()),
        largest_mass=int(sizes.max()),
        islands=len(sizes) - 1,
        leg_gap=widest_gap(opaque[shin_rows(sprite)]),
        colours=len(np.unique(sprite.pixels[opaque])),
        checksum=sprite.checksum(),
    )


def fact_table(facts: Facts) -> dict[str, str]:
    """Each fact's label and text, for a reader."""
    return {
        "size": f"{facts.width}x{facts.height}",
        "anchor": "{} {}".format(*facts.anchor),
        "extent": "x={},{} y={},{}".format(*facts.extent) if facts.extent else "none",
        "opaque": str(facts.opaque),
        "largest mass": str(facts.largest_mass),
        "leg gap": str(facts.leg_gap),
        "colours": str(facts.colours),
        "checksum": facts.checksum,
    }


def masses(mask: Mask) -> tuple[NDArray[np.int32 | np.intp], NDArray[np.intp]]:
    """Each pixel's mass, counted from 1, and the size of each; 0 is the empty one, of size 0.

    Pixels that meet at a corner are joined, as a diagonal line in pixel art is.
    """
    labels = ndimage.label(mask, np.ones((3, 3)))[0]
    return labels, np.bincount(labels[mask], minlength=1)


def shin_rows(sprite: Sprite) -> slice:
    """The lowest quarter of the figure."""
    _, _, top, bottom = sprite.extent() or (0, 0, 0, 0)
    return slice(bottom - (bottom - top) // 4, bottom + 1)


def widest_gap(mask: Mask) -> int:
    """The longest run of empty pixels that has a set one on each side, in any row."""
    ys, xs = np.nonzero(mask)
    return int((np.diff(xs)[np.diff(ys) == 0] - 1).max(initial=0))


def box_of(mask: Mask) -> str:
    """The bounds of some pixels, as a rig would write them."""
    ys, xs = np.nonzero(mask)
    return f"x={xs.min()},{xs.max()} y={ys.min()},{ys.max()}"
