"""The faulty triangles of one attachment in one frame, and how a rule reports them."""

import numpy as np

from bonesmith.base.findings import Code
from bonesmith.geometry.arrays import Floats
from bonesmith.judge.lint.causes import Cause, Measure, blame
from bonesmith.judge.lint.clip import Clip
from bonesmith.judge.lint.meshes.surface import Surface
from bonesmith.judge.lint.sighting import Sighting, points_of


class Patch:
    """`areas` is each triangle's faulty area in that frame of `clip.played`."""

    def __init__(self, clip: Clip, surface: Surface, frame: int, areas: Floats) -> None:
        self._clip, self._surface, self._frame, self._areas = clip, surface, frame, areas
        self._time = float(clip.played.times[frame])
        self.slot = clip.model.slots[surface.slot].name
        self.triangles = np.flatnonzero(areas > 0)
        self._bones = surface.bones_of(self.triangles)

    def cause(self, measure: Measure) -> Cause:
        return blame(self._clip, self._bones, [self._surface.slot], self._time, measure)

    def sighting(self, code: Code, what: str, cause: Cause, fix: str, found: float, most: float) -> Sighting:
        clip, surface = self._clip, self._surface
        points = clip.played.points(surface.slot, surface.index)[self._frame]
        worst = self.triangles[np.argsort(-self._areas[self.triangles])[:4]]
        return Sighting(
            code=code,
            animation=clip.animation,
            time=self._time,
            frame=self._frame,
            slots=(self.slot,),
            bone=cause.bone,
            bones=tuple(clip.model.bones[bone].name for bone in self._bones[:3]),
            message=f"{clip.when(self._time)}: {what}; the cause is {cause.label}",
            at=cause.at,
            fix=fix,
            found=found,
            required=f"at most {most}",
            marks=points_of(points[surface.triangles[worst]].mean(axis=1)),
        )
