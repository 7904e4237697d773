"""What the steps of `fit` hand to each other."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from bonesmith.base.pixels import Pixels
from bonesmith.engine.draw.painter import Painter
from bonesmith.engine.model import Model
from bonesmith.engine.pose.poser import Poser
from bonesmith.engine.take import without_physics
from bonesmith.formats.pictures.pixels import Colour
from bonesmith.formats.spine.export import Export
from bonesmith.formats.viewport import Viewport
from bonesmith.geometry.arrays import Floats


class Shot(Struct, frozen=True):
    """The pictures of one animation, each [y, x, RGBA] with straight alpha, at `times` in seconds.

    `background` has an alpha of 0 where the pictures are transparent. `fps` is None for key poses, which
    are far apart and say nothing of each other. `viewport` is None until it has been solved for.
    """

    name: str
    times: list[float]
    pictures: list[Pixels]
    background: Colour
    viewport: Viewport | None
    fps: float | None


class Subject:
    """The rig to be posed, in one skin. Its springs are off: the frames already show what they did."""

    def __init__(self, model: Model, export: Export, skin: str | None) -> None:
        self.poser = without_physics(Poser(model, skin))
        self.model = self.poser.model
        self.painter = Painter(self.model, export)


class Stance(Struct):
    """One frame's pose as keys would give it, before constraints.

    `values` is laid out as `Model.setup`. `attachments` has each slot's, or -1; `order` has the slots,
    back to front.
    """

    values: Floats
    attachments: NDArray[np.int32]
    order: NDArray[np.int32]


class Tracked(Struct):
    """A stance for each picture of a shot, and how far to trust it.

    `visibility` is [frame, slot]: the share of a slot's art that shows, from 0 to 1.
    """

    stances: list[Stance]
    visibility: Floats
    viewport: Viewport
