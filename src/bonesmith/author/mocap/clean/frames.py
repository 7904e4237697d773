"""Choosing the frames and points to clean: evenly spaced, in the range asked for, and worth trusting."""

import numpy as np

from bonesmith.author.mocap.clean.body import percentile, seen
from bonesmith.author.mocap.clean.codes import CLEAN_BAD_TIMES
from bonesmith.base.findings import Place, Refused
from bonesmith.formats.poses.clip import Clip
from bonesmith.geometry.arrays import Flags, Floats, runs

_ON_TIME = 0.05  # Frames. A stamp that is this near has only been rounded.
_NEIGHBOURS = 1.6  # Frames. Two stamps farther apart have lost one between them.
_SPARSEST = 50  # Even frames for each real one.
_WORTHLESS, _DOUBTFUL = 0.12, 0.35  # Shares of the clip's usual score.
_BRIEF = 0.2  # Seconds. A doubtful point is still better than a longer guess.
_TRACKED = 0.5  # The share of its usual joints that shows a person to be there.
_GLIMPSE, _ABSENCE = 0.2, 0.5  # Seconds. So short a sighting, so far from the rest, is not the motion.


def evenly_spaced(clip: Clip, at: Place) -> tuple[Floats, Floats, float]:
    """Tracks in pixels, their scores, and frames a second. A frame that the source skipped is missing."""
    tracks = np.array(clip.points, float)
    if clip.depths is not None:
        tracks = np.dstack([tracks, np.nan_to_num(clip.depths)])
    tracks[~np.isfinite(tracks).all(axis=-1)] = np.nan
    times = clip.times - clip.times[0]
    steps = np.diff(times)
    usual = np.sort(steps)[(len(steps) - 1) // 2]
    count = round(times[-1] / steps[steps < _NEIGHBOURS * usual].mean()) if usual > 0 else 0
    if not 0 < count <= _SPARSEST * len(times):
        message = f"{len(times)} frames, mostly {usual:g} s apart, are spread over {times[-1]:g} s"
        raise Refused(CLEAN_BAD_TIMES.fail(message, at, fix="mend the times, or clean each recording alone"))
    fps = count / float(times[-1])
    stamps, frames = times * fps, np.arange(count + 1)
    after = np.clip(np.searchsorted(stamps, frames), 1, len(stamps) - 1)
    early, late = frames - stamps[after - 1], stamps[after] - frames
    nearest, off = np.where(early < late, after - 1, after), np.minimum(early, late)
    share = (early / (early + late))[:, None, None]
    between = tracks[after - 1] * (1 - share) + tracks[after] * share
    between[early + late > _NEIGHBOURS] = np.nan
    taken = (off < _ON_TIME)[:, None] | (~seen(between) & (off < 0.5)[:, None])
    even = np.where(taken[..., None], tracks[nearest], between)
    return even, np.where(seen(even), clip.scores[nearest], 0.0), fps


def doubtful(scores: Floats, fps: float) -> Flags:
    """[frame, joint]: the points that the detector itself did not believe."""
    usual = percentile(scores[scores > 0], 75)
    found = scores < _WORTHLESS * usual
    for joint, weak in enumerate((scores < _DOUBTFUL * usual).T):
        for start, stop in runs(weak):
            found[start:stop, joint] |= stop - start <= _BRIEF * fps
    return found


def tracked_span(tracks: Floats, fps: float) -> tuple[int, int]:
    """The first frame in which the person is followed, and the one after the last."""
    counts = seen(tracks).sum(axis=1).astype(float)
    spans = runs(counts > _TRACKED * percentile(counts[counts > 0], 75))

    def stray(span: tuple[int, int], distance: int) -> bool:
        return span[1] - span[0] < _GLIMPSE * fps and distance > _ABSENCE * fps

    while len(spans) > 1 and stray(spans[0], spans[1][0] - spans[0][1]):
        del spans[0]
    while len(spans) > 1 and stray(spans[-1], spans[-1][0] - spans[-2][1]):
        del spans[-1]
    return (spans[0][0], spans[-1][1]) if spans else (0, 0)
