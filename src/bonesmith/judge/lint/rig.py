"""The rig under judgement, in one skin: what is the same for all of its animations."""

from functools import cached_property

import numpy as np

from bonesmith.base.findings import Place
from bonesmith.engine.draw.painter import Painter
from bonesmith.engine.model import Model
from bonesmith.engine.pose.poser import Poser
from bonesmith.engine.take import Take, fitted_take, without_physics
from bonesmith.formats.meta import Meta
from bonesmith.formats.spine.export import Export
from bonesmith.judge.lint.frames import Frames
from bonesmith.judge.lint.memory import Remembers
from bonesmith.judge.lint.meshes.surface import Surface

_SIZING_FPS = 10
_SIZING_FRAMES = 40


class Rig(Remembers):
    """`poser` plays as a game would; `keyed` leaves physics out. `meta` is None for a bare export."""

    def __init__(self, model: Model, export: Export, meta: Meta | None, skin: str | None) -> None:
        super().__init__()
        self.model = model
        self.export = export
        self.document = export.sound_document()
        self.meta = meta
        self.skin = skin
        self.poser = Poser(model, skin)
        self._surfaces: dict[tuple[int, int], Surface] = {}

    @cached_property
    def keyed(self) -> Poser:
        return without_physics(self.poser)

    @cached_property
    def painter(self) -> Painter:
        """Loads the atlas pages on first use. Raises `Refused` if one is missing or damaged."""
        return Painter(self.model, self.export)

    @cached_property
    def setup(self) -> Frames:
        """The setup pose, as one frame."""
        return Frames(self.poser, Take(None, 1.0, 1))

    @cached_property
    def size(self) -> float:
        """The figure's size in world units, which thresholds are fractions of; 0 if it never shows art.

        It is the long side of the box around the setup pose, or if that is empty, around the largest pose.
        """
        if size := _long_side(self.setup):
            return size
        takes = (
            fitted_take(self.keyed, each.name, _SIZING_FPS, False, _SIZING_FRAMES)
            for each in self.model.animations
        )
        return max((_long_side(Frames(self.keyed, take)) for take in takes), default=0.0)

    @property
    def root(self) -> Place:
        """The skeleton's JSON, which sightings point into."""
        return self.export.source.root

    def surface(self, slot: int, attachment: int) -> Surface:
        if (slot, attachment) not in self._surfaces:
            self._surfaces[slot, attachment] = Surface(self.painter, self.setup, slot, attachment)
        return self._surfaces[slot, attachment]

    def bone_place(self, bone: int) -> Place:
        return self.root / "bones" / bone

    def lineage(self, bone: int) -> list[int]:
        """The bone, then each of its ancestors up to the root."""
        line = []
        while bone >= 0:
            line.append(bone)
            bone = self.model.bones[bone].parent
        return line


def _long_side(frames: Frames) -> float:
    low, high = np.full((len(frames), 2), np.inf), np.full((len(frames), 2), -np.inf)
    for slot, attachment, rows in frames.shown(frames.solid if frames.solid.any() else frames.visible):
        points = frames.points(slot, attachment)[rows]
        if points.size and np.isfinite(points).all():
            low[rows] = np.minimum(low[rows], points.min(axis=1))
            high[rows] = np.maximum(high[rows], points.max(axis=1))
    return max(0.0, float((high - low).max()))
