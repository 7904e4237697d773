"""Solving for the viewport of frames that came without one.

The scale is measured: it is the one at which the rig's parts keep their own size. Where the origin lies
cannot be told from a move of the whole rig, so the figure is taken to stand, on average, where it does at
setup, and to come down as far as its setup's lowest point.
"""

import math

import numpy as np
from msgspec.structs import replace

from bonesmith.author.fit.mismatch import figure_of, is_blank
from bonesmith.author.fit.posing import posed, setup_stance
from bonesmith.author.fit.report import unexplained_in
from bonesmith.author.fit.shot import Shot, Subject, Tracked
from bonesmith.author.fit.track import track
from bonesmith.base import limits
from bonesmith.base.usage import misuse
from bonesmith.engine.draw.painter import drawn_bounds
from bonesmith.engine.pose.poses import Poses
from bonesmith.formats.viewport import Viewport, framing
from bonesmith.geometry.arrays import Floats, Mask, areas

_SAMPLES = 3
# A pose hides more or less of its own art than setup does, so the area drawn is only a first guess.
_GUESSES = (1.0, 1.12, 0.89, 1.3, 0.77)
# Shares of a frame left unexplained: one that ends the guessing, and one that is not worth refining.
_GOOD_GUESS, _HOPELESS = 0.1, 0.4
_WELL_SEEN = 0.5
_SETUP_SIZE = 256


def solved_viewport(subject: Subject, shot: Shot, origin: tuple[float, float] | None) -> Viewport:
    """`origin` is the pixel of the rig's origin, if that much is known."""
    stand = _Stand(subject, shot, origin)

    def tried(scale: float, count: int) -> tuple[float, Tracked]:
        few = _sampled(shot, count, stand.viewport(scale))
        tracked = track(subject, few)
        return unexplained_in(subject, few, tracked), tracked

    tries = []
    for guess in _GUESSES:
        tries.append(tried(stand.scale * guess, 1))
        if tries[-1][0] <= _GOOD_GUESS:
            break
    left, tracked = min(tries, key=lambda each: each[0])
    if left > _HOPELESS:
        return tracked.viewport
    tracked = tried(tracked.viewport.scale * _growth(subject, tracked), _SAMPLES)[1]
    return stand.viewport(tracked.viewport.scale * _growth(subject, tracked))


def check_size(subject: Subject, view: Viewport) -> None:
    """Raises `Misuse` if the box that was given for `view` cannot be one in which the rig is seen."""
    box = drawn_bounds(posed(subject, [setup_stance(subject)]))
    if box is None:
        return
    side = max(box.right - box.left, box.top - box.bottom) * view.scale
    if not 1 <= side <= limits.IMAGE_SIDE.most:
        message = f"with this --viewport, the whole rig would be {side:.3g} px across"
        raise misuse(message, "give the box in the rig's units, or leave it out")


def _sampled(shot: Shot, most: int, viewport: Viewport) -> Shot:
    """A few of its pictures, evenly through it, as key poses."""
    drawn = [at for at, picture in enumerate(shot.pictures) if not is_blank(picture, shot.background)] or [0]
    count = min(most, len(drawn))
    chosen = [drawn[(2 * at + 1) * len(drawn) // (2 * count)] for at in range(count)]
    times, pictures = [shot.times[at] for at in chosen], [shot.pictures[at] for at in chosen]
    return replace(shot, times=times, pictures=pictures, viewport=viewport, fps=None)


class _Stand:
    """The silhouettes of the setup pose and of the frames, which say roughly how they line up."""

    def __init__(self, subject: Subject, shot: Shot, origin: tuple[float, float] | None) -> None:
        self._height, self._width = shot.pictures[0].shape[:2]
        self.scale, self._world, self._pixel = 1.0, (0.0, 0.0), origin or (self._width / 2, self._height)
        poses = posed(subject, [setup_stance(subject)])
        box = drawn_bounds(poses)
        figures = [each for picture in shot.pictures if (each := figure_of(picture, shot.background)).any()]
        if box is None or not figures:
            return
        view = framing(box, _SETUP_SIZE)
        setup = subject.painter.draw(poses, view)[0, ..., 3] > 127
        if not setup.any():
            return
        self.scale = view.scale * math.sqrt(np.median([each.sum() for each in figures]) / setup.sum())
        if origin is None:
            feet = np.array([_footing(each) for each in figures])
            self._world = view.to_world(*_footing(setup))
            self._pixel = float(np.median(feet[:, 0])), float(feet[:, 1].max())

    def viewport(self, scale: float) -> Viewport:
        (x, y), (column, row) = self._world, self._pixel
        width, height = self._width / scale, self._height / scale
        return Viewport(
            x - column / scale, y + row / scale - height, width, height, scale, self._width, self._height
        )


def _footing(figure: Mask) -> tuple[float, float]:
    """The pixel under a silhouette's centre, level with its lowest point."""
    rows, columns = np.nonzero(figure)
    return float(columns.mean()) + 0.5, float(rows.max()) + 1


def _growth(subject: Subject, tracked: Tracked) -> float:
    """How much larger the fitted parts are than at setup: the median, by area, over those that show well."""
    setup, poses = posed(subject, [setup_stance(subject)]), posed(subject, tracked.stances)
    at_setup = _areas(setup, 0)
    ratios, weights = [], []
    for row, stance in enumerate(tracked.stances):
        same = (stance.attachments == np.asarray(setup.attachments)) & (at_setup > 0)
        trusted = same & (tracked.visibility[row] >= _WELL_SEEN)
        ratios += list(_areas(poses, row)[trusted] / at_setup[trusted])
        # By side rather than area, so that one large part that squashes does not decide.
        weights += list(np.sqrt(at_setup[trusted]))
    if not ratios:
        return 1.0
    return math.sqrt(np.quantile(ratios, 0.5, weights=weights, method="inverted_cdf")) or 1.0


def _areas(poses: Poses, row: int) -> Floats:
    """Of each slot's triangles, in square units."""
    model = poses.model
    out = np.zeros(len(model.slots))
    for slot in range(len(model.slots)):
        if poses.pictures[row * len(model.slots) + slot] >= 0:
            shown = model.attachments[poses.attachments[row * len(model.slots) + slot]]
            corners = np.array(model.triangles[shown.first_corner :][: shown.corner_count], np.intp)
            points = np.reshape(poses.slot_vertices(row, slot), (-1, 2))
            out[slot] = np.abs(areas(points, corners.reshape(-1, 3))).sum()
    return out
