"""The points by which a pose is measured: four on each patch of art, in pixels."""

import numpy as np
from numpy.typing import NDArray

from bonesmith.author.fit.posing import posed_rows
from bonesmith.author.fit.shot import Stance, Subject
from bonesmith.engine.arrays import world_vertices
from bonesmith.engine.layout import BLOCK, Kind, SlotField
from bonesmith.engine.model import Model
from bonesmith.geometry.arrays import Floats, Indices, lengths

MARKS = 4
"""On each patch. They are a region's corners, and enough to tell how a bone moves its part of a mesh."""
FAINT = 0.1
"""The opacity below which a part's place is less and less certain."""
# A slot is a guess while less than the first share of it shows, and is fully trusted from the second.
_HIDDEN, _SEEN = 0.03, 0.2
# Of a value, for finite differences: far above rounding, and far below anything that bends a path.
_NUDGE = 1e-4


def trust_in(visibility: Floats) -> Floats:
    """From 0 for a guess to 1, for each share of a slot that shows."""
    return np.clip((visibility - _HIDDEN) / (_SEEN - _HIDDEN), 0, 1)


class Marks:
    """A patch is a region, or the part of a mesh that one bone carries.

    slots    [patch]
    values   [frame, value]           the stances' own
    targets  [frame, patch, mark, 2]  where the stances put the marks
    shown    [frame, patch]           whether the patch's attachment is in its slot
    trust    [frame, patch]           from 0, where the target is a guess, to 1
    """

    def __init__(self, subject: Subject, stances: list[Stance], visibility: Floats, scale: float) -> None:
        """`scale` is pixels a unit."""
        self._subject, self._scale = subject, scale
        self._worn = worn = np.array([each.attachments for each in stances])
        self.values = np.array([each.values for each in stances])
        model, world, patches = subject.model, self._world(self.values, worn), []
        for slot in range(len(model.slots)):
            for attachment, frame in zip(*np.unique(worn[:, slot], return_index=True), strict=True):
                for part in _parts(model, attachment):
                    vertices = model.slots[slot].first_vertex + part
                    patches.append([slot, attachment, *vertices[_outermost(world[frame, vertices])]])
        table = np.array(patches, np.intp).reshape(-1, 2 + MARKS)
        self.slots, self._vertices = table[:, 0], table[:, 2:]
        self.shown = worn[:, self.slots] == table[:, 1]
        self.targets = self._marks(world)
        alphas = self.values[:, BLOCK * (len(model.bones) + self.slots) + SlotField.ALPHA]
        self.trust = self.shown * trust_in(visibility[:, self.slots]) * np.clip(alphas / FAINT, 0, 1)

    def places(self, values: Floats) -> Floats:
        """[frame, patch, mark, 2] for the values of the first frames."""
        count = len(values)
        return self._marks(self._world(values, self._worn[:count]))

    def slopes(self, values: Floats, frame: int, channels: Indices) -> tuple[Floats, Floats]:
        """The marks' places in one frame, and [channel, patch, mark, 2]: how fast each value moves them."""
        rows = np.tile(values, (len(channels) + 1, 1))
        rows[np.arange(len(channels)), channels] += _NUDGE
        places = self._marks(self._world(rows, self._worn[frame]))
        return places[-1], (places[:-1] - places[-1]) / _NUDGE

    def _world(self, values: Floats, worn: NDArray[np.int32]) -> Floats:
        order = np.arange(worn.shape[-1], dtype=np.int32)
        return world_vertices(posed_rows(self._subject, values, worn, order))

    def _marks(self, world: Floats) -> Floats:
        # A constraint on a bone scaled to nothing can give NaN, and such art is not drawn.
        marks: Floats = np.nan_to_num(np.take(world, self._vertices, axis=1), copy=False, posinf=0, neginf=0)
        return marks * self._scale


def sizes(moves: Floats) -> Floats:
    """The root mean square length of [..., mark, 2] vectors over each patch."""
    squares: Floats = np.einsum("...ij,...ij->...", moves, moves)
    return np.sqrt(squares / MARKS)


def _parts(model: Model, attachment: int) -> list[Indices]:
    """The vertices of each patch of an attachment; none unless it is art."""
    if attachment < 0 or (art := model.attachments[attachment]).kind not in (Kind.REGION, Kind.MESH):
        return []
    if art.first_span < 0:
        return [np.arange(art.vertex_count)]
    spans = np.asarray(model.spans)[art.first_span : art.first_span + art.vertex_count + 1]
    bones, _, _, weights = np.asarray(model.influences).reshape(-1, 4)[spans[0] : spans[-1]].T
    owners = np.repeat(np.arange(art.vertex_count), np.diff(spans))
    return [
        owners[(bones == bone) & (weights >= weights[bones == bone].max() / 2)] for bone in np.unique(bones)
    ]


def _outermost(points: Floats) -> list[int]:
    """Indices of `MARKS` points, each as far as can be from those before it."""
    chosen = [int(lengths(points - points.mean(axis=0)).argmax())]
    while len(chosen) < MARKS:
        chosen.append(int(lengths(points[:, None] - points[chosen]).min(axis=1).argmax()))
    return chosen
