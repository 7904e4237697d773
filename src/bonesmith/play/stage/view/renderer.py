"""The one renderer of a stage, for a picture, a GIF or a window."""

import os
from collections import deque
from pathlib import Path

from PIL import Image

from bonesmith.base.findings import Refused, failed
from bonesmith.base.usage import misuse
from bonesmith.formats.stage.scene import Scene
from bonesmith.play.stage.sim.view import View
from bonesmith.play.stage.view.actors import Actors
from bonesmith.play.stage.view.backdrop import Backdrop
from bonesmith.play.stage.view.camera import corner, following_lens, whole_lens
from bonesmith.play.stage.view.effects import draw_alarm, draw_effects, shake
from bonesmith.play.stage.view.hud import draw_hud
from bonesmith.play.stage.view.keys import KeyReader
from bonesmith.play.stage.view.paint import Picture
from bonesmith.play.stage.view.tiles import Tiles

MEMORY = 100  # A picture depends on its own frame and on this many before it.


class Renderer:
    """Draws a scene. Raises `Refused` with all that is wrong in its art; `findings` holds the warnings.

    Art is found from `folder`, by default the scene's own. With `whole`, the entire stage is in the picture.
    """

    def __init__(
        self, scene: Scene, *, folder: os.PathLike[str] | str | None = None, whole: bool = False
    ) -> None:
        reader = KeyReader(scene, None if folder is None else Path(folder))
        self._whole = whole
        self._lens = whole_lens(scene) if whole else following_lens(scene, reader.sight())
        self._backdrop = Backdrop(reader, self._lens)
        self._tiles = Tiles(reader, self._lens)
        self._actors = Actors(reader, self._lens)
        self.findings = sorted(reader.findings, key=lambda finding: finding.line or 0)
        if failed(self.findings):
            raise Refused(*self.findings)
        self._views: deque[View] = deque(maxlen=MEMORY + 1)

    @property
    def size(self) -> tuple[int, int]:
        """Width and height, in pixels."""
        return self._lens.width, self._lens.height

    def watch(self, view: View) -> None:
        """Takes the next frame. Going back to an earlier one forgets all that came before."""
        if self._views and view.frame <= self._views[-1].frame:
            self._views.clear()
        self._views.append(view)

    def draw(self, over: Picture | None = None) -> Picture:
        """The last frame watched, as an RGB image. Drawing `over` an earlier result saves making another."""
        if not self._views:
            raise misuse("the renderer has no frame to draw", "call watch(world.view()) first")
        lens, view = self._lens, self._views[-1]
        events = [event for each in self._views for event in each.events]
        left = top = 0
        if not self._whole:
            (left, top), (dx, dy) = corner(lens, self._views), shake(lens, view, events)
            left, top = left + dx, top + dy
        frame = over or Image.new("RGB", self.size)
        self._backdrop.draw(frame, view.frame, left, top)
        self._tiles.draw(frame, view.tiles, left, top)
        self._tiles.draw_fire(frame, view.frame, left, top)
        self._actors.draw(frame, view, events, left, top)
        draw_effects(frame, lens, view, events, left, top)
        if not self._whole:
            draw_hud(frame, view, lens.pixels(view.player.y) - top if view.player else lens.height)
            draw_alarm(frame, lens, view, events)
        return frame
