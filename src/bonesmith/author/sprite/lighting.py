"""Light on flat shapes: which tone each pixel takes.

Shapes come as a map of zone numbers, with 0 for no pixel. The light is above, to the left and in front.
The only float operations are + - * / and the square root, which IEEE 754 fixes to the bit, so checksums
hold on any machine.
"""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from bonesmith.author.sprite.materials import BASE, GLINT, LIGHT, LINE, SHADOW, TONES

T = TypeVar("T", bound=np.generic)
Map = NDArray[np.int32]
Mask = NDArray[np.bool_]
Field = NDArray[np.float64]

_SIDES = ((-1, 0), (1, 0), (0, -1), (0, 1))
_AROUND = (*_SIDES, (-1, -1), (-1, 1), (1, -1), (1, 1))
_LAMP = (-0.56, -0.60, 0.57)  # A unit vector: right, down, toward the viewer.
# The least cosine to the lamp for each tone. A face turned to the viewer is BASE, and an upright limb
# just reaches LIGHT.
_GLINT_FROM, _LIGHT_FROM, _BASE_FROM = 0.965, 0.77, 0.20
_MOST_SMOOTHINGS = 6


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


def tones(zones: Map, lines: Mask, glossy: Mask, flat: Mask) -> Map:
    """The tone of every pixel. Those in `lines` are outline, and the forms are what lies within."""
    forms = np.where(lines, 0, zones)
    above, below = _run(forms), _run(forms[::-1])[::-1]
    left, right = _run(forms.T).T, _run(forms.T[::-1])[::-1].T
    facing = np.where(flat, _LAMP[2], _facing(forms, (left, right), (above, below)))
    tone = np.select([facing >= _LIGHT_FROM, facing >= _BASE_FROM], [LIGHT, BASE], SHADOW).astype(np.int32)

    # The rim: where the light reaches an edge that turns toward it.
    tall, wide = above + below >= 2, left + right >= 2
    outer = (zones > 0) & ~lines
    top, lit = ~beside(outer, -1, 0) & (below > 0), ~beside(outer, 0, -1) & (right > 0)
    tone[top & (flat | (right >= left)) | lit & (flat | (below >= above))] = LIGHT
    # Occlusion: underneath, on the far edge, and just below another zone that hangs over this one.
    under, far = (below == 0) & tall, (right == 0) & wide
    hidden = _straight(under, 0, 1) | _straight(far, 1, 0) | flat & (under | far)
    tone[hidden & (tone != LIGHT)] = SHADOW
    overhung = (above == 0) & beside(outer, -1, 0)
    tone[overhung] = np.maximum(tone, BASE)[overhung]

    tone[glossy & (tone == LIGHT) & (facing >= _GLINT_FROM)] = GLINT
    # On a small form, a glint has room for only one pixel.
    tone = np.where((tone == GLINT) & (above + below < 8), tone, _without_specks(tone, forms))
    tone[lines] = LINE
    return tone


def _straight(edge: Mask, down: int, right: int) -> Mask:
    """The runs of three or more along a direction. Shading the steps of a slope would only dot it."""
    middle = edge & beside(edge, down, right) & beside(edge, -down, -right)
    return np.asarray(middle | beside(middle, down, right) | beside(middle, -down, -right))


def _run(forms: Map) -> Map:
    """How many pixels of the same form lie in an unbroken line above each one."""
    rows = np.arange(len(forms), dtype=np.int32)[:, None]
    starts = np.where(forms != beside(forms, -1, 0), rows, 0)
    return np.asarray(rows - np.maximum.accumulate(starts), np.int32)


def _facing(forms: Map, across: tuple[Map, Map], down: tuple[Map, Map]) -> Field:
    """The cosine between the lamp and each form, once it is inflated: a disc to a ball, a bar to a rod.

    Along any chord of a ball, the two distances to its ends multiply to the square of the height there.
    The narrower chord sets the height, and the longer one slopes that much less.
    """
    chords = [(before + 0.5) * (after + 0.5) for before, after in (across, down)]
    height_squared = np.minimum(*chords)
    normal = [
        (before - after) / 2 * (height_squared / chord)
        for (before, after), chord in zip((across, down), chords, strict=True)
    ] + [np.sqrt(height_squared)]
    # A notch in the edge changes a whole chord, which would draw a streak across the form.
    steps = [(step, beside(forms, *step) == forms) for step in _SIDES]
    for _ in range(min(1 + min(forms.shape) // 24, _MOST_SMOOTHINGS)):
        normal = [
            sum((np.where(same, beside(part, *step), part) for step, same in steps), part) for part in normal
        ]
    x, y, z = normal
    return np.asarray((x * _LAMP[0] + y * _LAMP[1] + z * _LAMP[2]) / np.sqrt(x * x + y * y + z * z))


def _without_specks(tone: Map, forms: Map) -> Map:
    """A pixel that touches none of its own tone reads as noise, so it takes the commonest around it."""
    votes = np.zeros((len(TONES), *tone.shape), np.int8)
    for step in _AROUND:
        same, other = beside(forms, *step) == forms, beside(tone, *step)
        for each in (GLINT, LIGHT, BASE, SHADOW):
            votes[each] += same & (other == each)
    alone = (np.take_along_axis(votes, tone[None], 0)[0] == 0) & (votes.max(0) >= 3)
    return np.where(alone, votes.argmax(0), tone).astype(np.int32)
