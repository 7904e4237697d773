"""Small filters over frames. Widths are in frames, and points are complex numbers."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bonesmith.geometry.angles import whole_turns
from bonesmith.geometry.arrays import Flags, Floats, Points

_STEADYING = (1.0, 1.4, 1.9, 2.5, 3.2, 4.0, 5.0, 6.5)  # any more would take the life out of a gesture
_UNMISSED = 2.0  # degrees; twice this already flattens the small turns of a waving forearm


def blurred(values: Floats, sigma: float) -> Floats:
    """A Gaussian blur that leaves a straight line as it is, even at the ends."""
    half = int(np.ceil(3 * sigma))
    kernel = np.exp(-0.5 * (np.arange(-half, half + 1) / sigma) ** 2)
    padded = np.pad(values, half, mode="reflect", reflect_type="odd")
    return np.asarray(np.convolve(padded, kernel / kernel.sum(), "valid"), float)


def calmed(values: Floats, sigma: float) -> Floats:
    """A blur with what it took from the peaks put back."""
    blur = blurred(values, sigma)
    return blur + blurred(values - blur, sigma)


def shake(path: Points) -> float:
    """The mean size of its second difference."""
    return float(np.abs(np.diff(path, 2)).mean()) if len(path) > 2 else 0.0


def steadied(degrees: Floats, most: float) -> Floats:
    """Calmed until a unit vector at these angles has no more `shake` than `most`, within reason."""
    steady = degrees
    for sigma in _STEADYING:
        if shake(turning(steady)) <= most:
            break
        steady = calmed(degrees, sigma)
    return steady


def quietened(degrees: Floats, most: float) -> Floats:
    """As `steadied`, but no angle changes by enough to be missed."""
    quiet = degrees
    for sigma in _STEADYING:
        if shake(turning(quiet)) <= most:
            break
        calm = calmed(degrees, sigma)
        if np.abs(calm - degrees).max() > _UNMISSED:
            break
        quiet = calm
    return quiet


def highest(values: Floats, half: int) -> Floats:
    """The most within `half` frames either way."""
    return np.asarray(sliding_window_view(np.pad(values, half, mode="edge"), 2 * half + 1).max(axis=1))


def envelope(values: Floats, sigma: float) -> Floats:
    """A smooth curve that lies on the peaks of `values`."""
    cover = blurred(highest(values, round(sigma)), sigma)
    for _ in range(3):
        cover = cover + blurred(highest(np.maximum(values - cover, 0), round(sigma)), sigma)
    return np.maximum(cover, values)


def ramp(values: Floats, start: float, end: float) -> Floats:
    """Eases from 0 at `start` to 1 at `end`."""
    share = np.clip((values - start) / (end - start), 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def nearness(flags: Flags, width: float) -> Floats:
    """1 on a true flag, easing to 0 at `width` frames from any."""
    frames, marks = np.arange(len(flags)), np.flatnonzero(flags)
    if not len(marks):
        return np.zeros(len(flags))
    nearest = marks[np.round(np.interp(frames, marks, np.arange(len(marks)))).astype(int)]
    return 1 - ramp(np.abs(frames - nearest).astype(float), 0, width)


def turning(degrees: Floats) -> Points:
    """What multiplies a point to turn it anticlockwise."""
    return np.asarray(np.exp(1j * np.radians(degrees)), complex)


def heading(vectors: Points) -> Floats:
    """In degrees, without jumps, and mostly between -180 and 180."""
    return centred(np.degrees(np.unwrap(np.angle(vectors))))


def centred(degrees: Floats) -> Floats:
    """The same turns, as near to 0 as whole circles bring them."""
    return np.asarray(degrees - whole_turns(float(np.median(degrees))))
