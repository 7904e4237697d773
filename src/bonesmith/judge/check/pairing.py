"""One set of reference pictures, and the candidate's animation played to the same moments."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from msgspec.structs import replace

from bonesmith.base.findings import Refused
from bonesmith.base.pixels import Pixels
from bonesmith.engine.draw.painter import Painter
from bonesmith.engine.draw.raster import rasterise
from bonesmith.engine.pose.poser import Poser
from bonesmith.engine.pose.poses import Poses
from bonesmith.engine.take import Take, ends_meet, settled, without_physics
from bonesmith.formats.footage import Footage
from bonesmith.formats.pictures.codes import FRAMES_UNFIT
from bonesmith.formats.pictures.pixels import Colour
from bonesmith.formats.viewport import Viewport
from bonesmith.judge.check.layers import Still, still_of
from bonesmith.judge.check.pixels import border_colour, opaque, opaque_colour


class Pairing:
    """`take` counts the footage's frames, however long the candidate's animation is."""

    def __init__(self, footage: Footage, poser: Poser, painter: Painter, take: Take) -> None:
        self.footage, self.poser, self.painter, self.take = footage, poser, painter, take
        self._first = opaque(footage.picture(footage.indices[0]))
        self.height, self.width = self._first.shape[:2]

    @cached_property
    def background(self) -> Colour:
        stated = self.footage.background
        return border_colour(self._first) if stated is None else opaque_colour(stated)

    def reference(self, index: int) -> Pixels:
        if index == self.footage.indices[0]:
            return self._first
        picture = opaque(self.footage.picture(index))
        if picture.shape != self._first.shape:
            found, required = f"{picture.shape[1]}x{picture.shape[0]}", f"{self.width}x{self.height}"
            message = f"frame {index} is {found} px, and the first is {required}"
            fix = "give frames of one size"
            raise Refused(
                FRAMES_UNFIT.fail(message, self.footage.place, found=found, required=required, fix=fix)
            )
        return picture

    def poses(self, indices: Iterable[int], poser: Poser | None = None) -> Iterator[tuple[Poses, int]]:
        """The batch and row of each of these frames, in order. Use each before asking for the next."""
        wanted = set(indices)
        for poses in replace(self.take, count=max(wanted) + 1).play(poser or self.poser):
            for row in range(poses.count):
                if poses.first_frame + row in wanted:
                    yield poses, row

    def stills(self, indices: Iterable[int]) -> Iterator[Still]:
        return (still_of(self.painter, poses, row) for poses, row in self.poses(indices))

    def draw(self, still: Still, viewport: Viewport, supersample: int = 1) -> Pixels:
        pictures = rasterise(
            still.scene, viewport, background=self.background, supersample=supersample, threads=1
        )
        picture: Pixels = pictures[0]
        return picture

    def spread(self, most: int) -> list[int]:
        """Some of the frames, evenly through the shot."""
        indices = self.footage.indices
        count = min(most, len(indices))
        return [indices[(2 * at + 1) * len(indices) // (2 * count)] for at in range(count)]


def takes_for(footage: Footage, poser: Poser, animation: str | None) -> list[Take]:
    """The ways in which the footage may have been sampled, likeliest first."""
    if stated := footage.stated:
        lead_in = stated.lead_in or 0.0
        return [Take(animation, stated.fps, stated.sampled, stated.loop, lead_in, seek=not stated.played)]
    takes = [Take(animation, fps, footage.sampled) for fps in (footage.fps, *footage.other_rates)]
    if footage.source == "file" and ends_meet(without_physics(poser), animation):
        # A file that repeats may hold several laps, and its physics is usually under way.
        looping = replace(takes[0], loop=True)
        takes = list(dict.fromkeys([looping, settled(poser, looping)[0], *takes[1:]]))
    return takes
