"""Finding the few frames in which a joint is somewhere that it never went.

A fast limb speeds up and slows down. A detector's error leaves in one frame and is back in another.
"""

import numpy as np
from numpy.typing import NDArray

from bonesmith.author.mocap.clean.body import MAIN, PARENTS, around, bone_lengths, lengths, seen
from bonesmith.geometry.arrays import Flags, Floats

_LEAP = 0.1  # Trunks in one frame, beyond what the frames around it move.
_LEAP_IN_NOISES = 6.0
_LONGEST_FRAMES = 4
_LONGEST_SECONDS = 0.16  # Four frames of film. What lasts longer may be a gesture.
_STRETCH = 0.03  # Trunks: a change in a bone's length that exact data does not make in a few frames.
_ABRUPT = 0.5  # The step beside a leap is at most this share of it.
_RETURNED = 0.6  # What the way back may miss by, as a share of the longer leap.


def spikes(tracks: Floats, fps: float, noise: float) -> Flags:
    """[frame, joint]: the points to throw away."""
    found = np.zeros(tracks.shape[:2], bool)
    longest = max(2, round(_LONGEST_SECONDS * fps))
    least = max(_LEAP, _LEAP_IN_NOISES * noise)
    for joint, present in enumerate(seen(tracks).T):
        frames = np.flatnonzero(present)
        if len(frames) > _LONGEST_FRAMES:
            for start, stop in _excursions(tracks[frames, joint], frames, least, longest):
                moment = tracks[frames[max(0, start - 1) : stop + 1]]
                found[frames[start:stop], joint] = noise > 0 or _stretches(moment, joint)
    return found


def _stretches(tracks: Floats, joint: int) -> bool:
    """Whether a bone at `joint` changes length. In exact data, a snap that keeps them all was meant."""
    bones = [child for child, parent in PARENTS.items() if joint in (child, parent)]
    return any((np.abs(np.diff(bone_lengths(tracks, bone))) > _STRETCH).any() for bone in bones)


def false_start(tracks: Floats) -> int:
    """How many opening frames are cut off from the rest by a leap of the body, as a reference pose is."""
    steps = np.nan_to_num(lengths(np.diff(tracks[: 3 * _LONGEST_FRAMES, MAIN], axis=0)))
    if len(steps) < 2 * _LONGEST_FRAMES:
        return 0
    moves = np.sort(steps, axis=1)[:, -len(MAIN) // 3]  # What a third of the joints move at least.
    first = int(moves.argmax())
    alone = np.delete(moves, first).max() < moves[first] * _ABRUPT**2
    return first + 1 if first < _LONGEST_FRAMES and alone and moves[first] > 2 * _LEAP else 0


def _excursions(path: Floats, frames: NDArray[np.intp], least: float, longest: int) -> list[tuple[int, int]]:
    """Stretches of `path` between two leaps: steps that the median speed around them does not explain."""
    steps, spans = np.diff(path[:, :2], axis=0), np.diff(frames)[:, None]
    leaps = steps - spans * np.median(around(steps / spans, 2), axis=-1)
    speeds = np.pad(lengths(steps / spans), 1)
    sizes = lengths(leaps)
    large = np.flatnonzero(sizes > least).tolist()
    found: list[tuple[int, int]] = []
    for index, out in enumerate(large):
        if found and out < found[-1][1]:
            continue
        for back in large[index + 1 : index + 1 + longest]:
            leap = max(sizes[out], sizes[back])
            returned = lengths(leaps[out] + leaps[back]) < _RETURNED * leap
            abrupt = sizes[out + 1 : back].max(initial=0) < _ABRUPT * leap
            # A limb that is already this fast on either side is only turning round.
            unheralded = max(speeds[out], speeds[back + 2]) < min(sizes[out], sizes[back])
            if back - out <= longest and returned and abrupt and unheralded:
                found.append((out + 1, back + 1))
                break
    # At an end there is no way back to see: one frame that leaps alone is the error.
    if sizes[0] > 2 * least and sizes[1:3].max() < _ABRUPT**2 * sizes[0]:
        found.append((0, 1))
    if sizes[-1] > 2 * least and sizes[-3:-1].max() < _ABRUPT**2 * sizes[-1]:
        found.append((len(sizes), len(sizes) + 1))
    return found
