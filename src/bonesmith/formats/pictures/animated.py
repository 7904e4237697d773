"""Reading a GIF, APNG or animated WebP as frames at one even rate."""

import io
import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageSequence

from bonesmith.base import limits
from bonesmith.base.files import read_bytes, shown
from bonesmith.base.findings import Place
from bonesmith.base.images import unreadable
from bonesmith.base.pixels import Pixels

_FORMATS = ("GIF", "PNG", "WEBP")
# Browsers show a frame that has no delay for this long.
_UNSTATED = 0.1
_FASTEST_FPS = 120


class Animated(NamedTuple):
    """Frame i shows until `ends[i]` seconds. The format counts time in steps of `tick` seconds."""

    pictures: list[Pixels]
    ends: list[float]
    tick: float

    def steps(self) -> int:
        """How many frames it was made from. Encoders round each delay, and merge frames that are alike."""
        ends, total = np.array(self.ends), self.ends[-1]
        most = max(len(ends), round(total * _FASTEST_FPS))
        for count in range(len(ends), most + 1):
            beats = np.round(ends * count / total)
            is_even = np.abs(ends - beats * total / count).max() <= self.tick * 1.01
            if is_even and np.diff(beats, prepend=0).min() >= 1:
                return count
        return most

    def rate(self, steps: int) -> float:
        """Of so many equal steps, made whole if the file's rounding allows it."""
        seconds = self.ends[-1]
        whole = max(1, round(steps / seconds))
        return float(whole) if abs(steps / whole - seconds) <= self.tick * 0.51 else steps / seconds

    def evenly(self, steps: int) -> list[Pixels]:
        """What shows in the middle of each of so many equal steps."""
        middles = (np.arange(steps) + 0.5) * self.ends[-1] / steps
        return [self.pictures[at] for at in np.searchsorted(self.ends, middles)]


def read_animated(path: Path) -> Animated:
    """A still gives one frame. Raises `Refused` for a file that is damaged, too large or of another kind."""
    data = read_bytes(path, limits.IMAGE_BYTES)
    pictures, delays = [], []
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(data), formats=_FORMATS) as image,
        ):
            pixels = image.width * image.height * getattr(image, "n_frames", 1)
            limits.FOOTAGE_PIXELS.check(
                pixels, Place(shown(path)), "scale it down, or give a folder of frames"
            )
            # An APNG may hold a picture for viewers that cannot animate, which is no frame.
            skipped = int(bool(image.info.get("default_image")))
            for frame in ImageSequence.Iterator(image):
                pictures.append(np.array(frame.convert("RGBA")))
                delays.append(frame.info.get("duration", 0) / 1000 or _UNSTATED)
            tick = 0.01 if image.format == "GIF" else 0.001
    except (OSError, SyntaxError, EOFError, ValueError, IndexError, Image.DecompressionBombError):
        raise unreadable(path, "it is not a whole GIF, PNG or WebP file") from None
    skipped = min(skipped, len(pictures) - 1)
    return Animated(pictures[skipped:], np.cumsum(delays[skipped:]).tolist(), tick)
