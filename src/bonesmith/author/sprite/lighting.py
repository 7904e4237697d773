"""Light on flat shapes: which tone each pixel takes. All in integers, so that checksums hold anywhere.

Shapes come as a map of zone numbers, with 0 for no pixel. The light is above and to the left.
"""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from bonesmith.author.sprite.materials import BASE, GLINT, LIGHT, LINE, SHADOW, TONES

T = TypeVar("T", bound=np.generic)
Map = NDArray[np.int32]
Mask = NDArray[np.bool_]

_SIDES = ((-1, 0), (1, 0), (0, -1), (0, 1))
_AROUND = (*_SIDES, (-1, -1), (-1, 1), (1, -1), (1, 1))
# Hundredths of the way through a form, from its lit surface, at which light ends and shadow begins.
_LIGHT_ENDS, _SHADOW_BEGINS = 34, 68
_GLINT_SPAN = (12, 21)


def beside(values: NDArray[T], down: int, right: int) -> NDArray[T]:
    """Each pixel's neighbour one step away; zero beyond the canvas."""
    height, width = values.shape
    return np.pad(values, 1)[1 + down : 1 + down + height, 1 + right : 1 + right + width]


def inside(mask: Mask) -> Mask:
    """The pixels with no empty side."""
    return np.asarray(np.logical_and.reduce([mask, *(beside(mask, *step) for step in _SIDES)]))


def outline(mask: Mask) -> Mask:
    """The edge of a shape, but for parts so thin that they would be nothing else."""
    core = inside(mask)
    return np.asarray(mask & ~core & np.logical_or.reduce([beside(core, *step) for step in _AROUND]))


def tones(zones: Map, lines: Mask, glossy: Mask) -> Map:
    """The tone of every pixel. Those in `lines` are outline, and the forms are what lies within."""
    forms = np.where(lines, 0, zones)
    above, below = _run(forms, 0), _run(forms[::-1], 0)[::-1]
    left, right = _run(forms.T, 0).T, _run(forms.T[::-1], 0)[::-1].T
    toward, away = _run(forms, 1), _run(forms[::-1, ::-1], 1)[::-1, ::-1]
    # Depth below the lit surface, and not distance from the edge, which would shade a form like a pillow.
    # Each ray votes by its share, so that a long limb is banded along its length.
    depth = (_share(above, below) + _share(left, right) + 2 * _share(toward, away)) // 4
    tone = np.select([depth < _LIGHT_ENDS, depth < _SHADOW_BEGINS], [LIGHT, BASE], SHADOW).astype(np.int32)

    tall, wide = above + below >= 2, left + right >= 2
    open_above, open_left = beside(forms, -1, 0) == 0, beside(forms, 0, -1) == 0
    top, lit = open_above & (below > 0), open_left & (right > 0)
    tone[top | lit] = np.minimum(tone, BASE)[top | lit]
    tone[top & tall & (right > 0)] = LIGHT
    tone[(below == 0) & tall & ~lit | (right == 0) & wide & ~top] = SHADOW
    # What hangs over a form shades it, unless that would leave it no other tone.
    covered = (above == 0) & ~open_above
    tone[covered] = np.where(below >= 3, SHADOW, np.maximum(tone, BASE))[covered]
    tone = _without_specks(tone, forms)

    thick = (above + below >= 3) & (left + right >= 3) & (tone == LIGHT)
    tone[thick & top & (depth < _GLINT_SPAN[0] + 8 * (above + below < 8))] = GLINT
    tone[thick & glossy & (depth >= _GLINT_SPAN[0]) & (depth < _GLINT_SPAN[1])] = GLINT
    tone[lines] = LINE
    return tone


def _run(forms: Map, slant: int) -> Map:
    """How many pixels of the same form lie in a line above each one, stepping `slant` left a row."""
    same = (forms == beside(forms, -1, -slant)) & (forms > 0)
    run = np.zeros_like(forms)
    width = forms.shape[1]
    for y in range(1, len(forms)):
        run[y, slant:] = (run[y - 1, : width - slant] + 1) * same[y, slant:]
    return run


def _share(before: Map, after: Map) -> Map:
    """How far along its run a pixel's centre is, in hundredths."""
    return (100 * before + 50) // (before + after + 1)


def _without_specks(tone: Map, forms: Map) -> Map:
    """A pixel that touches none of its own tone reads as noise, so it takes the commonest around it."""
    votes = np.zeros((len(TONES), *tone.shape), np.int8)
    for step in _AROUND:
        same, other = beside(forms, *step) == forms, beside(tone, *step)
        for each in (LIGHT, BASE, SHADOW):
            votes[each] += same & (other == each)
    alone = (np.take_along_axis(votes, tone[None], 0)[0] == 0) & (votes.max(0) >= 2)
    return np.where(alone, votes.argmax(0), tone).astype(np.int32)
