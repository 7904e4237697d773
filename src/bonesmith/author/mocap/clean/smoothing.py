"""Measuring a clip's noise, and taking out that much and no more.

Each path is split into bands of frequency. Moment by moment, a band is kept as far as it is stronger than
noise would make it (Wiener's rule), so a kick keeps its snap while a resting hand goes quiet.
"""

from math import comb, sqrt

import numpy as np

from bonesmith.author.mocap.clean.body import LIMBS, around, bone_lengths, lengths, percentile, seen
from bonesmith.geometry.arrays import Floats, runs

_ORDER = 4  # Differences of this order hold little of any real motion.
_GAIN = sqrt(comb(2 * _ORDER, _ORDER))  # What they multiply white noise by.
_MEDIAN_DEVIATE = 0.6745  # The median size of a normal deviate.
_EXACT = 0.001  # Trunks. Less than this is rounding, or a capture studio's: no detector is so steady.
_NOISIEST_JOINT = 4.0  # Times the clip's noise. Any more is taken to be motion.
# Each band's lower edge in hertz, and how many times the noise it must reach to count as motion. A body
# does little above 8 Hz, and a detector's errors have long tails, so the top band needs the most.
_BANDS = ((8.0, 6.0), (5.0, 3.5), (3.0, 2.0))
_HIGHEST_EDGE = 0.3  # Cycles a frame. A slow camera has no band above this.
_MOMENT = 0.1  # Seconds each way, over which a band's strength is taken.

_STILL_SECONDS = 0.5
_STILL_IN_NOISES = 3.0
_STILL_AT_MOST = 0.03  # Trunks, from side to side.
_SETTLING = 0.15  # Seconds to ease into and out of a pin.


def noise_of(tracks: Floats) -> float:
    """The standard deviation of a coordinate's error; 0 for exact data.

    It is read from the lengths of the limbs, which noise shakes and even the sharpest motion does not.
    """
    shakes = [_deviation(bone_lengths(tracks, joint)) for joint in LIMBS if seen(tracks)[:, joint].any()]
    noise = percentile(np.array(shakes)) / sqrt(2) if shakes else _deviation(tracks[..., :2])
    return noise if noise > _EXACT else 0.0


def joint_noises(tracks: Floats, noise: float) -> Floats:
    """[joint]: wrists and ankles are usually found less well than the clip as a whole."""
    own = [_deviation(tracks[:, joint, :2]) for joint in range(tracks.shape[1])]
    return np.asarray(np.clip(own, noise, _NOISIEST_JOINT * noise))


def smoothed(tracks: Floats, fps: float, noises: Floats) -> Floats:
    """`tracks` must have no gaps."""
    result, above, kernel_above = tracks.copy(), tracks, np.ones(1)
    for edge, needed in _BANDS:
        if edge / fps > _HIGHEST_EDGE:
            continue
        kernel = _low_pass(edge / fps)
        below = _filtered(tracks, kernel)
        band = above - below
        passed = np.linalg.norm(kernel - np.pad(kernel_above, (len(kernel) - len(kernel_above)) // 2))
        floor = 2 * (needed * passed * noises) ** 2
        strength = around(lengths(band) ** 2, max(1, round(_MOMENT * fps))).mean(axis=-1)
        result -= band * (floor / np.maximum(strength, floor))[..., None]
        above, kernel_above = below, kernel
    return result


def pin_stillness(tracks: Floats, fps: float, noises: Floats) -> int:
    """Holds each joint wherever it only wanders within its noise, in place. Returns how many holds."""
    reach = max(1, round(_STILL_SECONDS * fps / 2))
    limits = np.minimum(_STILL_IN_NOISES * noises, _STILL_AT_MOST)
    calm = lengths(np.ptp(around(tracks, reach), axis=-1)) < limits
    count = 0
    for joint, limit in enumerate(limits):
        free = 0
        for first, last in runs(calm[:, joint]):
            start, stop = max(free, first - reach), min(len(tracks), last + reach)
            path = tracks[start:stop, joint]
            if len(path) <= 2 * reach or lengths(np.ptp(path, axis=0)) > 2 * limit:
                continue  # A slow drift is motion.
            frames = np.arange(start, stop)
            since = frames - start if start else np.inf
            until = stop - 1 - frames if stop < len(tracks) else np.inf
            share = np.minimum(np.minimum(since, until) / (_SETTLING * fps), np.ones(len(path)))
            path += (share**2 * (3 - 2 * share))[:, None] * (np.median(path, axis=0) - path)
            count, free = count + 1, stop
    return count


def _deviation(values: Floats) -> float:
    return percentile(np.abs(np.diff(values, _ORDER, axis=0))) / (_GAIN * _MEDIAN_DEVIATE)


def _low_pass(edge: float) -> Floats:
    """A windowed sinc that halves `edge`, in cycles a frame. It is flat below, so peaks keep their height."""
    reach = round(1.5 / edge)
    kernel = np.sinc(2 * edge * np.arange(-reach, reach + 1)) * np.hanning(2 * reach + 3)[1:-1]
    return np.asarray(kernel / kernel.sum())


def _filtered(tracks: Floats, kernel: Floats) -> Floats:
    """Past each end the path is turned about its last point, which keeps its speed there."""
    reach = len(kernel) // 2
    padded = np.pad(tracks, [(reach, reach), (0, 0), (0, 0)], mode="reflect", reflect_type="odd")
    return np.asarray(sum(weight * padded[at : at + len(tracks)] for at, weight in enumerate(kernel)))
