"""The `cleaned` record, and the few lines that say it to a person."""

from msgspec import Struct


class Record(Struct, kw_only=True):
    """What cleaning did.

    `start` and `end` are the seconds of the source that were kept. `trunk`, `noise` and the jitters (mean
    second differences) are in pixels. `trimmed` counts untracked frames, `swaps` the frames of each part,
    `spikes` and `filled` single points, and `pinned` the stretches in which a joint is held.
    `trimmed`, `swaps` and `pinned` are counted before a cycle is cut out.
    """

    frames: int
    fps: float
    start: float
    end: float
    loop: bool
    trunk: float
    noise: float
    trimmed: int
    swaps: dict[str, int]
    spikes: int
    filled: int
    pinned: int
    jitter_before: float
    jitter_after: float

    def lines(self) -> list[str]:
        counts = {
            "untracked frame# trimmed": self.trimmed,
            **{f"frame# of swapped {part} put right": count for part, count in self.swaps.items()},
            "spiked point# replaced": self.spikes,
            "missing or doubtful point# filled in": self.filled,
            "still spell# pinned": self.pinned,
        }
        changes = [f"{n} {what.replace('#', 's' * (n > 1))}" for what, n in counts.items() if n]
        smoothing = f"Smoothed for {self.noise:.2g} px of noise" if self.noise else "No noise to smooth"
        return [
            f"{', '.join(changes)}." if changes else "No spikes, gaps or swaps.",
            f"{smoothing}; jitter {self.jitter_before:.2f} px before, {self.jitter_after:.2f} after.",
        ]
