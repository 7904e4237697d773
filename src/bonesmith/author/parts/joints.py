"""Finding a limb's joints from its art.

Where two pieces overlap there is a joint. Within one piece, joints lie along its middle, at the
proportions that figures are usually drawn to.
"""

import numpy as np

from bonesmith.author.parts.limbs import Limb
from bonesmith.author.parts.part import Part
from bonesmith.author.parts.sketch import Sketch, islands
from bonesmith.geometry.arrays import Floats, Mask

# Shares of the way from the shoulder to the fingertips, from the shoulder to the wrist, and from hip to
# ankle.
_WRIST, _ELBOW, _KNEE = 0.79, 0.52, 0.5
# The ankle's height is a share of the leg's, or more under a long foot, up to the last.
_ANKLE, _ANKLE_OF_FOOT, _HIGHEST_ANKLE = 0.13, 0.36, 0.24
# A limb's middle must leave the straight line by this share of its length to show where it is bent.
_BENT = 0.09
# An overlap that is this many times as long as it is wide is one garment over another.
_LAYERED = 3


def find_joints(limb: Limb, neck: complex, sketch: Sketch) -> list[complex]:
    """The three joints and the tip. `neck` is roughly where the neck meets the body."""
    mask = sketch.bridged(sketch.mask(*limb.parts))
    root = _root(limb, mask, neck, sketch)
    distances = sketch.along(mask, sketch.at(root))
    end, length = sketch.farthest(distances)
    upper, middle, last = _pieces(limb, distances, length, sketch)
    third = _overlap(middle or upper, last, sketch)
    if limb.kind == "leg":
        third = _ankle(mask, root, third, sketch)
    elif third is None:
        # The hand of an arm that ends in a forearm is drawn with whatever it holds.
        share = 0.88 if middle and _is_short(middle, upper, sketch) else _WRIST
        third = sketch.spine(mask, distances, end, [share * length])[0]
    second = None if _is_layered(upper, middle, sketch) else _overlap(upper, middle, sketch)
    second = second or _bend(limb, mask, distances, root, third, sketch)
    return [root, second, third, tip_of(limb.kind, mask, second, third, sketch)]


def tip_of(kind: str, mask: Mask, second: complex, third: complex, sketch: Sketch) -> complex:
    """The fingertips, or the toes: the middle of the furthest art beyond the last joint."""
    way = (third - second) / max(abs(third - second), 1e-9) or 1j
    beyond = ((sketch.places - third) / way).real
    reaches = np.where(mask & (beyond > 0), np.abs(sketch.places - third), 0)
    if reaches.max() < 0.02 * sketch.size:
        return third + way * 0.03 * sketch.size
    outer = sketch.centre(reaches > 0.8 * reaches.max())
    return (
        outer
        if abs(outer - third) > 0.3 * reaches.max() or kind == "arm"
        else third + way * float(reaches.max()) / 2
    )


def _root(limb: Limb, mask: Mask, neck: complex, sketch: Sketch) -> complex:
    """The middle of the round end that is nearest the body."""
    one, other, _ = sketch.ends(mask)
    first = [each for each in limb.parts if each.role in ("upper_arm", "thigh")]
    last = [each for each in limb.parts if each.role in ("forearm", "hand", "shin", "foot")]
    if first or (last and len(last) < len(limb.parts)):
        near, far = sketch.mask(*(first or set(limb.parts) - set(last))), sketch.mask(*last)
        ends = [sketch.along(mask, sketch.at(each)) for each in (one, other)]
        scores = [
            float(np.median(each[near & mask]))
            - (float(np.median(each[far & mask])) if (far & mask).any() else 0)
            for each in ends
        ]
        start = one if scores[0] <= scores[1] else other
    else:
        start = min(one, other, key=lambda each: each.imag if limb.kind == "leg" else abs(each - neck))
    distances, depth = sketch.along(mask, sketch.at(start)), sketch.depth(mask)
    upper = distances < 0.3 * sketch.farthest(distances)[1]
    if first:
        depth = sketch.depth(sketch.mask(*first))
    # A thigh that thickens toward the knee still turns about its top.
    round_ = upper & (depth >= (0.85 if limb.kind == "arm" else 0.7) * depth[upper].max())
    nearest = distances[round_].min()
    return sketch.centre((round_ & (distances <= nearest + depth[upper].max() / 2)) * (depth + 1e-3))


def _pieces(limb: Limb, distances: Floats, length: float, sketch: Sketch) -> tuple[list[Part], ...]:
    """Those of its first, second and third bone. A piece that spans several counts as the first's."""
    rank = {"upper_arm": 0, "thigh": 0, "forearm": 1, "shin": 1, "hand": 2, "foot": 2}
    groups: tuple[list[Part], ...] = ([], [], [])
    for part in limb.parts:
        own = distances[sketch.mask(part)]
        own = own[np.isfinite(own)]
        start = float(np.quantile(own, 0.03)) / max(length, 1e-9) if len(own) else 0
        groups[rank.get(part.role or "", int(start > 0.22) + int(start > 0.62))].append(part)
    return groups


def _overlap(inner: list[Part], outer: list[Part], sketch: Sketch) -> complex | None:
    if not (inner and outer):
        return None
    for reach in (1, 3, 8):
        one, other = (sketch.grown(sketch.mask(*each), reach * sketch.cell) for each in (inner, outer))
        if (one & other).any():
            return sketch.centre(np.minimum(sketch.depth(one), sketch.depth(other)) ** 2)
    return None


def _is_layered(upper: list[Part], middle: list[Part], sketch: Sketch) -> bool:
    """Whether they run along each other, as trousers over a sock do, so that their overlap is no joint."""
    shared = sketch.mask(*upper) & sketch.mask(*middle)
    if not shared.any() or any(each.role in ("forearm", "shin") for each in middle):
        return False
    return bool(abs(np.subtract(*sketch.box(shared))) > _LAYERED * 2 * sketch.depth(shared).max())


def _is_short(middle: list[Part], upper: list[Part], sketch: Sketch) -> bool:
    spans = [abs(np.subtract(*sketch.box(sketch.mask(*each)))) if each else 0 for each in (middle, upper)]
    return bool(spans[0] < 1.15 * spans[1])


def _ankle(mask: Mask, hip: complex, overlap: complex | None, sketch: Sketch) -> complex:
    """Where the foot's own piece starts, unless that is a boot; else above the sole, under the shin."""
    rows, floor = sketch.places.imag, sketch.box(mask)[1].imag
    height = max(floor - hip.imag, sketch.cell)
    low, high = sketch.box(mask & (rows > floor - max(0.1 * height, sketch.cell)))
    rise = min(max(_ANKLE * height, _ANKLE_OF_FOOT * (high - low).real), _HIGHEST_ANKLE * height)
    if overlap is not None and floor - overlap.imag < _HIGHEST_ANKLE * height:
        return overlap
    shin = mask & (np.abs(rows - (floor - min(2.2 * rise, 0.42 * height))) <= 0.05 * height + sketch.cell)
    above = sketch.centre(islands(shin)[0]) if shin.any() else sketch.centre(mask)
    level = mask & (np.abs(rows - (floor - rise)) <= sketch.cell)
    if not level.any():
        return complex(above.real, floor - rise)
    # The shin may slant, so stay within its own half width of the foot's edges.
    left, right = (each.real for each in sketch.box(level))
    half = min(float(sketch.depth(mask)[shin].max(initial=0)), (right - left) / 2)
    return complex(min(max(above.real, left + half), right - half), floor - rise)


def _bend(limb: Limb, mask: Mask, distances: Floats, root: complex, end: complex, sketch: Sketch) -> complex:
    """The corner of a limb that is drawn bent, or else the usual place."""
    end = sketch.nearest(mask & np.isfinite(distances), end)
    length = float(distances[sketch.at(end)].min())
    shares = np.array([0.38, 0.44, _ELBOW if limb.kind == "arm" else _KNEE, 0.58, 0.64])
    middles = np.array(sketch.spine(mask, distances, end, (shares * length).tolist()))
    offsets = np.abs(((middles - root) / ((end - root) or 1)).imag)
    return complex(middles[offsets.argmax() if offsets.max() > _BENT else 2])
