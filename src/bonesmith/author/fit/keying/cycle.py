"""Whether a shot is one turn of a loop, and how long that turn is."""

import numpy as np

from bonesmith.author.fit.keying.marks import Marks, sizes
from bonesmith.geometry.arrays import Floats

# Pixels by which two tracked frames of one pose may differ.
_SAME = 0.6
_SAME_TINT = 0.05
# Fewer frames than this say too little about how the motion would go on.
_FEWEST = 5
# The last frame may be any of these shares of a step before the first comes round again.
_GAPS = np.arange(2, 13) / 10
# The seam may be this much rougher than the roughest frame, and a whole step than the best gap.
_ROUGHER = 1.25


def period_of(marks: Marks, times: Floats, tints: Floats, *, is_sampled: bool) -> float | None:
    """The time at which the first frame comes round again, if it does. That may be the last frame's.

    `tints` is [frame, slot, RGBA]. Only a shot that `is_sampled` at a steady rate can imply its end.
    """
    either = np.maximum(marks.trust, marks.trust[0])
    moved = sizes(marks.targets - marks.targets[0]) * np.minimum(marks.trust, marks.trust[0]) > _SAME
    faded = np.abs(tints - tints[0]).max(axis=2)[:, marks.slots] * either > _SAME_TINT
    swapped = (marks.shown != marks.shown[0]) & (either == 1)
    differs = moved | swapped | (faded & marks.shown & marks.shown[0])
    if not differs.any():
        return None
    # Art that flickers on a moving figure need not be in step with the cycle.
    is_flickering = np.diff(marks.shown, axis=0).sum(axis=0) > 1
    is_excused = swapped[-1] & np.isin(marks.slots, marks.slots[is_flickering]) & moved.any()
    if not (differs[-1] & ~is_excused).any():
        return float(times[-1])
    return _implied(marks, times) if is_sampled and len(times) >= _FEWEST else None


def _implied(marks: Marks, times: Floats) -> float | None:
    """A loop's motion runs on from its last frame into its first as smoothly as it does anywhere."""
    step = float(np.median(np.diff(times)))
    moves = np.roll(marks.targets, -1, axis=0) - marks.targets
    trust = np.minimum(marks.trust, np.roll(marks.trust, -1, axis=0))
    both = np.minimum(trust, np.roll(trust, 1, axis=0))

    def mean(lengths: Floats, weights: Floats) -> Floats:
        means: Floats = (lengths * weights).sum(axis=1) / np.maximum(weights.sum(axis=1), 1)
        return means

    def jolts(gap: float) -> Floats:
        speeds = moves / np.append(np.diff(times) / step, gap)[:, None, None, None]
        return mean(sizes(speeds - np.roll(speeds, 1, axis=0)), both)

    strides, seams = mean(sizes(moves), trust), {gap: jolts(gap)[[0, -1]].mean() for gap in _GAPS.tolist()}
    gap = min(seams, key=seams.__getitem__)
    gap = 1.0 if seams[1.0] <= _ROUGHER * seams[gap] else gap
    # A part that moves smoothly elsewhere, or a fall that ends at rest, would have to jump back.
    paces = sizes(moves) * trust
    is_near = (paces[-1] <= 2 * paces[:-1].max(axis=0) + _SAME).all()
    is_near &= _GAPS[0] * strides[[0, -2]].mean() < strides[-1] <= _ROUGHER * strides[:-1].max()
    is_smooth = seams[gap] <= _ROUGHER * jolts(1.0)[1:-1].max()
    return float(times[-1] + gap * step) if is_near and is_smooth else None
