"""Where a foot's underside is in each frame, and how fast the part that touches is moving."""

import numpy as np
from msgspec import Struct

from bonesmith.geometry.arrays import Floats, Indices
from bonesmith.judge.lint.feet.anatomy import Foot, leaders
from bonesmith.judge.lint.frames import Frames
from bonesmith.judge.lint.rig import Rig

# Paint this close to a foot's lowest point bears weight, as a fraction of the figure's height.
_BEARING = 0.012
_MOST_SPECKS = 600


class Sole(Struct, frozen=True):
    """One foot through some frames, in world units. A step runs from one frame to the next.

    lowest  [frame, 2]  its lowest paint; NaN while it is hidden
    least   [step]      the least that any bearing paint moves along x
    most    [step]      and the most

    A foot that rolls from heel to toe always has some bearing paint that keeps pace with the ground,
    so the ground's own step lies between `least` and `most`.
    """

    foot: Foot
    lowest: Floats
    least: Floats
    most: Floats

    @property
    def height(self) -> Floats:
        return self.lowest[:, 1]

    @property
    def steps(self) -> Floats:
        return (self.least + self.most) / 2

    def slip(self, ground: float) -> Floats:
        """[step]: how far it moves along a ground that itself moves so far in a step."""
        slip: Floats = np.clip(ground, self.least, self.most) - ground
        return slip


def sole_of(rig: Rig, frames: Frames, foot: Foot, height: float) -> Sole:
    """`height` is the figure's."""
    specks = paint_of(rig, frames, foot)
    x, y = specks[..., 0], np.nan_to_num(specks[..., 1], nan=np.inf)
    lowest = specks[np.arange(len(frames)), y.argmin(axis=1)]
    between = y[1:] + y[:-1]
    bearing = between <= between.min(axis=1, keepdims=True) + 2 * _BEARING * height
    moves = np.where(bearing, np.diff(x, axis=0), np.nan)
    return Sole(foot, lowest, np.fmin.reduce(moves, axis=1), np.fmax.reduce(moves, axis=1))


def paint_of(rig: Rig, frames: Frames, foot: Foot) -> Floats:
    """[frame, speck, 2] over every attachment that the foot shows; NaN while one is not shown."""
    pieces = [np.full((len(frames), 1, 2), np.nan)]
    for slot in foot.slots:
        showing = np.where(frames.solid[:, slot], frames.attachments[:, slot], -1)
        for attachment in sorted(set(showing.tolist()) - {-1}):
            surface = rig.surface(slot, attachment)
            chosen = _thinned(np.flatnonzero(np.isin(leaders(surface), foot.bones)))
            specks = surface.specks(frames.points(slot, attachment), chosen)
            specks[showing != attachment] = np.nan
            pieces.append(specks)
    return np.concatenate(pieces, axis=1)


def _thinned(chosen: Indices) -> Indices:
    return chosen if len(chosen) <= _MOST_SPECKS else chosen[::2]
