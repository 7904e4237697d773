"""How well the written keys explain the frames, measured on the compiled animation."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct

from bonesmith.author.fit.codes import FIT_HIDDEN, FIT_MISMATCH, FIT_UNEXPLAINED
from bonesmith.author.fit.mismatch import figure_of, is_blank, mismatch
from bonesmith.author.fit.posing import posed
from bonesmith.author.fit.shot import Shot, Subject, Tracked
from bonesmith.base.findings import Finding, Place
from bonesmith.base.names import listed
from bonesmith.base.pixels import Pixels
from bonesmith.engine.pose.poses import Poses
from bonesmith.formats.viewport import Viewport
from bonesmith.geometry.arrays import Mask
from bonesmith.judge.check.pixels import opaque, opaque_colour
from bonesmith.judge.comparison import compared, stacked

SEEN = 0.25
"""The share of a slot's art that must show for its pose to count as measured."""
# Shares of the figure left unexplained: in one frame to be worth a warning, and in most to be a failure.
NOTABLE, FOREIGN = 0.01, 0.2
_BLAMED = 0.2  # The share of a frame's unexplained pixels that gets a slot named.
_ROWS = 3


class FrameFit(Struct, frozen=True):
    """`error` is the mean difference over the drawn pixels, of 255. `unexplained` is a share of them.

    `slots` are those in which most of that lies, and `stray` is its share that no slot covers.
    """

    time: float
    error: float
    unexplained: float
    slots: list[str] = []
    stray: float = 0.0


class AnimationFit(Struct, frozen=True):
    """`visibility` has, for each slot that is shown, the share of it seen in each frame; None while empty."""

    name: str
    duration: float
    loop: bool
    keys: int
    viewport: Viewport
    frames: list[FrameFit]
    visibility: dict[str, list[float | None]]


def frame_fits(subject: Subject, shot: Shot, view: Viewport) -> list[FrameFit]:
    """`subject` has the fitted animation, under the shot's name."""
    fits = []
    for index, (poses, row) in enumerate(_played(subject, shot.name, shot.times)):
        ours = subject.painter.draw(poses, view, rows=[row], background=shot.background)[0]
        left = mismatch(shot.pictures[index], ours, shot.background)
        blame = _blame(subject, poses, row, view, left.unexplained) if left.share > NOTABLE else ([], 0.0)
        fits.append(FrameFit(round(shot.times[index], 4), round(left.error, 2), round(left.share, 4), *blame))
    return fits


def _played(subject: Subject, animation: str, times: Sequence[float]) -> Iterator[tuple[Poses, int]]:
    return ((poses, row) for poses in subject.poser.at(animation, times) for row in range(poses.count))


def _blame(subject: Subject, poses: Poses, row: int, view: Viewport, left: Mask) -> tuple[list[str], float]:
    slots, total = subject.model.slots, left.sum()
    shares = {}
    for slot in reversed(poses.order[row * len(slots) : (row + 1) * len(slots)]):
        if poses.pictures[row * len(slots) + slot] >= 0:
            covered = figure_of(subject.painter.draw(poses, view, rows=[row], slots=[slot])[0], (0, 0, 0, 0))
            shares[slots[slot].name] = (left & covered).sum() / total
            left = left & ~covered
    named = sorted((name for name in shares if shares[name] >= _BLAMED), key=lambda name: -shares[name])
    return named, round(float(left.sum() / total), 2)


def visibility_by_slot(subject: Subject, tracked: Tracked) -> dict[str, list[float | None]]:
    pictured = np.array([*(each.picture_count > 0 for each in subject.model.attachments), False])
    shown = pictured[np.array([stance.attachments for stance in tracked.stances])]
    return {
        slot.name: [
            round(float(share), 2) if is_shown else None
            for share, is_shown in zip(shares, column, strict=True)
        ]
        for slot, shares, column in zip(subject.model.slots, tracked.visibility.T, shown.T, strict=True)
        if column.any()
    }


def unexplained_in(subject: Subject, shot: Shot, tracked: Tracked) -> float:
    """The share of a typical picture that the tracked poses leave. Blank ones would suit any rig."""
    shares = []
    for picture, stance in zip(shot.pictures, tracked.stances, strict=True):
        if not is_blank(picture, shot.background):
            ours = subject.painter.draw(
                posed(subject, [stance]), tracked.viewport, background=shot.background
            )
            shares.append(mismatch(picture, ours[0], shot.background).share)
    return float(np.median(shares or [0]))


def remarks(fit: AnimationFit, typical: float, at: Place) -> list[Finding]:
    """`typical` is from `unexplained_in`: coarse keys are no sign of other art. `at` is the frames' place."""
    if typical > FOREIGN:
        message = (
            f'in a typical frame of "{fit.name}", {typical:.0%} of the figure is not explained by this art'
        )
        fix = "check that the frames show this character, in this --skin, on a plain background"
        return [
            FIT_MISMATCH.fail(message, at, found=round(typical, 3), required=f"at most {FOREIGN}", fix=fix)
        ]
    return [*_unexplained(fit, at), *_hidden(fit, at)]


def _unexplained(fit: AnimationFit, at: Place) -> Iterator[Finding]:
    poor = [index for index, frame in enumerate(fit.frames) if frame.unexplained > NOTABLE]
    if not poor:
        return
    index = max(poor, key=lambda each: fit.frames[each].unexplained)
    worst = fit.frames[index]
    places = [f"at {listed(worst.slots)}"] if worst.slots else []
    places += ["where the fit draws nothing"] if worst.stray >= _BLAMED else []
    message = (
        f'"{fit.name}" is not fully explained in {_frames(poor)}. In frame {index}, '
        f"{worst.unexplained:.0%} of the figure differs, {' and '.join(places) or 'spread over many slots'}"
    )
    fix = "look at the picture and correct those keys; lower --tolerance if the parts are only just off"
    yield FIT_UNEXPLAINED.warn(message, at, found=worst.unexplained, required=f"at most {NOTABLE}", fix=fix)


def _hidden(fit: AnimationFit, at: Place) -> Iterator[Finding]:
    hidden = {
        slot: frames
        for slot, shares in fit.visibility.items()
        if (frames := [index for index, share in enumerate(shares) if share is not None and share < SEEN])
    }
    if hidden:
        message = (
            f'in some frames of "{fit.name}", under {SEEN:.0%} shows of {listed(list(hidden))}; '
            "there the keys follow a smooth path"
        )
        fix = "nothing, unless another skin or draw order uncovers them; then look at those keys"
        yield FIT_HIDDEN.note(message, at, found=hidden, fix=fix)


def _frames(indices: list[int]) -> str:
    """Such as "frames 2, 5-8"."""
    starts = [each for each in indices if each - 1 not in indices]
    ends = [each for each in indices if each + 1 not in indices]
    runs = [str(start) if start == end else f"{start}-{end}" for start, end in zip(starts, ends, strict=True)]
    return f"frame{'s' * (len(indices) > 1)} {', '.join(runs[:8])}{' and more' * (len(runs) > 8)}"


def worst_frames(subject: Subject, shots: Sequence[Shot], fits: Sequence[AnimationFit]) -> Pixels:
    """A picture of the worst frame of each shot, then the next worst, as far as there is room."""
    ranked = [
        (rank, -frame.unexplained, -frame.error, number, index)
        for number, fit in enumerate(fits)
        for rank, (index, frame) in enumerate(
            sorted(enumerate(fit.frames), key=lambda each: (-each[1].unexplained, -each[1].error))
        )
    ]
    return stacked(
        [_row(subject, shots[at], fits[at], index) for *_, at, index in sorted(ranked)[:_ROWS]], "fit"
    )


def _row(subject: Subject, shot: Shot, fit: AnimationFit, index: int) -> Pixels:
    frame = fit.frames[index]
    poses = next(subject.poser.at(shot.name, [shot.times[index]]))
    ours = subject.painter.draw(poses, fit.viewport, background=shot.background)[0]
    caption = f"{fit.name} frame {index} (t={frame.time:g}): error {frame.error:.1f}"
    caption += f", {frame.unexplained:.1%} unexplained"
    caption += f" at {', '.join(frame.slots)}" if frame.slots else ""
    return compared(
        opaque(shot.pictures[index]), opaque(ours), opaque_colour(shot.background), caption, "fit"
    )
