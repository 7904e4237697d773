"""One picture, ready to be compared with poses at several sharpnesses."""

import math
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from bonesmith.author.fit.kernels._refine import Canvas
from bonesmith.author.fit.refine.art import LAYER, REACH, Art, Colours, blurred
from bonesmith.author.fit.shot import Subject
from bonesmith.base.pixels import Pixels
from bonesmith.engine.arrays import world_vertices
from bonesmith.engine.draw.clipping import clip_runs
from bonesmith.engine.layout import BLOCK, Kind, SlotField
from bonesmith.engine.pose.poses import Poses
from bonesmith.formats.pictures.pixels import Colour
from bonesmith.formats.viewport import Box, Viewport
from bonesmith.geometry.arrays import Floats, Indices

BAD = 0.15
"""A colour distance that no rounding explains."""
BAD_NOISE = 4.0
"""How many times the median error a pixel's must be as well, to be bad."""

_ARTS: WeakKeyDictionary[Subject, dict[tuple[int, int], Art]] = WeakKeyDictionary()


class Level(NamedTuple):
    """A sharpness: a blur's sigma in pixels, the pixels to a side of a sample, and the colour distance
    beyond which a sample counts as wrong, not as near."""

    blur: float
    step: int
    tolerance: float


WIDE, COARSE, SOFT, SHARP = Level(3.5, 4, 0.25), Level(1.7, 2, 0.2), Level(0.7, 1, 0.1), Level(0.0, 1, 0.06)


class Survey(NamedTuple):
    """How well a pose explains a picture.

    `loss` is the sum over pixels of log(1 + (error / tolerance)²). `errors` is [y, x] colour distances;
    those over `limit`, which rises with the picture's noise, are bad. By slot, `shown` is the pixels that
    show of it, `visibility` their share of its art, and `bad` the share of them that is bad.
    """

    loss: float
    errors: NDArray[np.float32]
    limit: float
    shown: Floats
    visibility: Floats
    bad: Floats


def art_of(subject: Subject, slot: int, attachment: int) -> Art:
    """Made once for each subject."""
    arts = _ARTS.setdefault(subject, {})
    if (slot, attachment) not in arts:
        arts.setdefault((slot, attachment), Art(subject, slot, attachment))
    return arts[slot, attachment]


class Frame:
    """A picture, [y, x, RGBA] with straight alpha. It holds scratch memory: one thread at a time."""

    def __init__(self, subject: Subject, picture: Pixels, background: Colour, viewport: Viewport) -> None:
        self.subject, self.viewport = subject, viewport
        self.colours = premultiplied(picture)
        self.background = premultiplied(np.array(background, np.uint8))
        self._views: dict[Level, View] = {}

    def at(self, level: Level) -> "View":
        if level not in self._views:
            self._views[level] = View(self, level)
        return self._views[level]

    def survey(self, poses: Poses) -> Survey:
        """Of the first row."""
        view = self.at(SHARP)
        loss = view.draw(poses, thorough=True)
        gaps = self.colours - self.background
        squares = np.einsum("yxc,yxc->yx", gaps, gaps)
        figure = squares > BAD**2
        sums = view.sums(BAD, squares)
        limit = max(BAD, BAD_NOISE * math.sqrt(np.median(squares[figure]))) if figure.any() else BAD
        # A pose that is mostly wrong has a large median too, and that is not noise.
        limit = min(limit, 2 * BAD)
        art, shown, bad = (view.sums(limit, squares) if limit > BAD else sums).T
        return Survey(loss, np.sqrt(squares), limit, shown, shown / art.clip(1e-9), bad / shown.clip(1.0))


class View:
    """A frame at one level. All but `draw` describe the last drawing, whose `slots` are front first."""

    def __init__(self, frame: Frame, level: Level) -> None:
        self._subject, viewport, target = frame.subject, frame.viewport, frame.colours
        if level.blur:
            target = blurred(target - frame.background, level.blur, level.step) + frame.background
        self._canvas = Canvas(
            target, frame.background.tolist(), level.tolerance, REACH * level.blur / level.step
        )
        self._size = target.shape[1::-1]
        self._blur = level.blur / viewport.scale
        self._origin = np.array([viewport.x, viewport.y + viewport.height])
        self._scale = np.array([1, -1]) * viewport.scale / level.step
        self._area = level.step**2
        self._cast: bytes | None = None
        self._layers = np.zeros(0, LAYER)
        self._clips: list[int] = []
        self.slots: list[int] = []
        self.arts: list[Art] = []

    def draw(self, poses: Poses, box: Box | None = None, *, thorough: bool = False) -> float:
        """The loss of the first row, scaled to whole pixels. Nothing is drawn outside `box`, in the world."""
        self.recast(poses)
        vertices = (world_vertices(poses)[0] - self._origin) * self._scale
        outlines = self._outlines(poses) if self._clips else vertices
        window = [0, 0, *self._size]
        if box:
            corners = (np.array([(box.left, box.top), (box.right, box.bottom)]) - self._origin) * self._scale
            window = np.nan_to_num(corners).clip(0, self._size).astype(int).ravel().tolist()
        layers = self._layers
        addresses = vertices.ctypes.data, outlines.ctypes.data
        return float(
            self._area * self._canvas.draw(layers.ctypes.data, len(layers), *addresses, window, thorough)
        )

    @property
    def drawn_loss(self) -> float:
        """The part of the loss that is on drawn samples."""
        return float(self._area * self._canvas.drawn_loss)

    def equations(self, bones: Indices) -> tuple[Floats, Floats]:
        """H and g, such that adding d to these bones' world transforms adds d·H·d + 2 g·d to the loss."""
        count = len(bones)
        columns = np.full(len(self._subject.model.bones), -1, np.int32)
        columns[bones] = np.arange(count)
        blocks, gradient = np.zeros((count, count, 3, 3, 2, 2)), np.zeros((count, 3, 2))
        self._canvas.linearise(columns.ctypes.data, count, blocks.ctypes.data, gradient.ctypes.data)
        half = blocks.transpose(0, 2, 4, 1, 3, 5).reshape(6 * count, 6 * count)
        scale = np.tile(self._scale, 3 * count)
        half *= scale * (self._area / 2)
        half *= scale[:, None]
        return half + half.T, gradient.ravel() * scale * self._area

    def tint_equations(self) -> tuple[Floats, Floats]:
        """The same for each drawn slot's premultiplied tint: [layer, 4, 4] and [layer, 4]."""
        sums = np.zeros((len(self.slots), 4, 5))
        self._canvas.linearise_tints(sums.ctypes.data)
        return sums[..., :4] * self._area, sums[..., 4] * self._area

    def sums(self, limit: float, squares: NDArray[np.float32]) -> Floats:
        """[slot, 3]: samples of art, shown and bad. Writes drawn samples' squared errors to `squares`."""
        by_layer, by_slot = np.zeros((len(self.slots), 3)), np.zeros((len(self._subject.model.slots), 3))
        self._canvas.survey(limit**2, squares.ctypes.data, by_layer.ctypes.data)
        by_slot[self.slots] = by_layer
        return by_slot

    def recast(self, poses: Poses) -> None:
        """Lists the layers again, if anything but their vertices has changed."""
        model = poses.model
        count, first = len(model.slots), BLOCK * len(model.bones)
        tints, shown, order = poses.values[first : first + BLOCK * count], poses.attachments, poses.order
        cast = tints.tobytes() + shown[:count].tobytes() + order[:count].tobytes()
        if cast == self._cast:
            return
        self._cast = cast
        self._clips = [
            place
            for place, slot in enumerate(order[:count])
            if shown[slot] >= 0 and model.attachments[shown[slot]].kind == Kind.CLIP
        ]
        self.slots = [slot for slot in order[:count][::-1] if poses.pictures[slot] >= 0]
        self.arts = [art_of(self._subject, slot, shown[slot]) for slot in self.slots]
        blank = (0, -1, 0, (0,) * 4, (0,) * 4)
        self._layers = np.array([(*art.sheet(self._blur).row, *blank) for art in self.arts], LAYER)
        blocks = np.reshape(tints, (count, BLOCK))[self.slots].clip(0, 1)
        own = np.reshape([model.attachments[shown[slot]].color for slot in self.slots], (-1, 4))
        light = blocks[:, : SlotField.ALPHA + 1] * own
        light[:, :3] *= light[:, 3:]
        has_dark = np.reshape([model.slots[slot].has_dark for slot in self.slots], (-1, 1))
        self._layers["light"] = light
        self._layers["dark"][:, :3] = blocks[:, SlotField.DARK_RED :][:, :3] * light[:, 3:] * has_dark

    def _outlines(self, poses: Poses) -> Floats:
        layers, outlines = self._layers, [np.empty((0, 2))]
        for start, stop, clip in clip_runs(poses, 0, self._clips):
            clipped = np.isin(self.slots, poses.order[start : min(stop, len(poses.model.slots))])
            layers["first_outline"][clipped] = sum(map(len, outlines))
            outlines.append(np.reshape(clip.outline, (-1, 2)))
            layers["outline_count"][clipped], layers["inverse"][clipped] = len(outlines[-1]), clip.inverse
        placed: Floats = (np.concatenate(outlines) - self._origin) * self._scale
        return placed


def premultiplied(straight: Pixels) -> Colours:
    colours = np.ascontiguousarray(straight / np.float32(255), np.float32)
    colours[..., :3] *= colours[..., 3:]
    return colours
