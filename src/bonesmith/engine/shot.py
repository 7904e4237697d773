"""Framing a rig, and its frames as a stream in memory."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from bonesmith.base.pixels import Pixels
from bonesmith.engine.draw.painter import Painter, drawn_bounds
from bonesmith.engine.pose.poser import Poser
from bonesmith.engine.take import Take, plain_take
from bonesmith.formats.viewport import MARGIN, Box, Viewport

FRAMING_FPS = 60
# Enough frames at once to keep the threads busy, and few enough to stay small.
BATCH_BYTES = 8 << 20
MOST_IN_BATCH = 8


class Shot(Struct, frozen=True):
    """A rig in one skin, and how it is drawn. The options are those of `Painter.draw`."""

    poser: Poser
    painter: Painter
    viewport: Viewport
    background: tuple[int, int, int, int]
    supersample: int = 1
    threads: int | None = None

    def frames(self, take: Take) -> Iterator[tuple[int, Pixels]]:
        """Each shown frame's index and its pixels, [y, x, RGBA], which the caller may keep."""
        frame_bytes = 4 * self.viewport.pixel_width * self.viewport.pixel_height
        batch = max(1, min(MOST_IN_BATCH, BATCH_BYTES // frame_bytes))
        for poses in take.play(self.poser):
            shown = take.rows(poses)
            for at in range(0, len(shown), batch):
                rows = shown[at : at + batch]
                pictures = self.painter.draw(
                    poses,
                    self.viewport,
                    rows=rows,
                    background=self.background if self.background[3] else None,
                    supersample=self.supersample,
                    threads=self.threads,
                )
                yield from zip((poses.first_frame + row for row in rows), pictures, strict=True)


def bounds(poser: Poser, takes: Iterable[Take]) -> Box | None:
    """The world box around everything that the takes draw, or None if they draw nothing."""
    box = None
    for take in takes:
        for poses in take.play(poser):
            if (drawn := drawn_bounds(poses)) is not None:
                box = drawn.union(box)
    return box


def stable_bounds(poser: Poser, drawn: Box | None = None, only: Iterable[str | None] = ()) -> Box | None:
    """The box of every animation, or of those in `only`: the same whichever is drawn, at whatever rate.

    It grows only if `drawn` would not fit within its margin: the setup pose can lie elsewhere, and
    physics can swing further in a loop.
    """
    names = [*only] or [each.name for each in poser.model.animations]
    box = bounds(poser, (plain_take(poser, name, FRAMING_FPS) for name in names or [None]))
    if box is None or drawn is None:
        return box or drawn
    grown = box.union(drawn)
    overhang = max(abs(new - old) for new, old in zip(grown, box, strict=True))
    return box if overhang <= MARGIN * max(box.right - box.left, box.top - box.bottom) else grown
