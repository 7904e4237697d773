"""A file of art as named animations: a text sprite, an image, or a build."""

import math
import re
from pathlib import Path

from PIL import Image

from bonesmith.base import limits
from bonesmith.base.files import shown
from bonesmith.base.findings import Place, Refused
from bonesmith.base.pixels import read_pixels
from bonesmith.formats.sprites.spr_file import read_frames
from bonesmith.play.stage.view.codes import STAGE_ART
from bonesmith.play.stage.view.paint import Cel, blank

POSES_A_SECOND = 30
_NUMBERED = re.compile(r"[ _.#-]*f?[0-9]+$")
_MEASURED = 256  # The pixels along a build's longer side when its outline is found.


class Drawn:
    """Frames of pixels, by animation."""

    def __init__(self, animations: dict[str, list[Cel]]) -> None:
        self.animations = animations
        self.frames = [cel for cels in animations.values() for cel in cels]


class Rigged:
    """A build. Each pose is of a new puppet, so that it depends on nothing drawn before."""

    def __init__(self, path: Path) -> None:
        # The runtime is slow to import, and most scenes have no build.
        from bonesmith.engine.load import load
        from bonesmith.engine.model import fullest_skin
        from bonesmith.play.puppet.world import World

        self._world = World()
        self._rig = self._world.load(path)
        self.animations, self.skins = self._rig.animations, self._rig.skins
        self._rests: dict[tuple[str, ...], tuple[float, float, float]] = {}
        # A default skin often holds only the props that the others share.
        fullest = fullest_skin(load(path)[0]) if len(self.skins) > 1 else None
        self.usual_skins = (fullest,) if fullest else ()
        if not self._rest(self.usual_skins)[2]:
            fix = "give it a slot with an attachment"
            raise Refused(STAGE_ART.fail("its rest pose draws nothing", Place(shown(path)), fix=fix))

    def cel(self, animation: str | None, seconds: float, skins: tuple[str, ...], height: float) -> Cel:
        """At a size that makes the rest pose `height` pixels tall, anchored where that pose stands."""
        middle, ground, tall = self._rest(skins)
        zoom = height / (tall or self._rest(self.usual_skins)[2])
        return self._drawn(animation, seconds, skins, zoom, middle, ground)[0]

    def _rest(self, skins: tuple[str, ...]) -> tuple[float, float, float]:
        """The middle, the bottom and the height of what is opaque at rest: meshes have clear margins."""
        if skins not in self._rests:
            cel, zoom = self._drawn(None, 0, skins, None, 0, 0)
            left, top, right, bottom = cel.picture.getbbox() or (0, 0, 0, 0)
            middle = 0 if left <= cel.x <= right else ((left + right) / 2 - cel.x) / zoom
            self._rests[skins] = middle, (cel.y - bottom) / zoom, (bottom - top) / zoom
        return self._rests[skins]

    def _drawn(
        self, name: str | None, seconds: float, skins: tuple[str, ...], zoom: float | None, x: float, y: float
    ) -> tuple[Cel, float]:
        from bonesmith.play.puppet.canvas import Canvas

        puppet = self._world.spawn(self._rig)
        try:
            puppet.set_skin(*skins)
            if name is not None:
                puppet.play(name, loop=False, mix=0)
            self._world.update(seconds)
            if not len(points := puppet.triangles().positions.astype(float) - (x, y)):
                return Cel(blank(1, 1), 0, 0), 1
            zoom = zoom or _MEASURED / (float(max(points.max(axis=0) - points.min(axis=0))) or 1)
            # A part that an animation throws far away is cut off, rather than allocated for.
            reach = math.inf if name is None else limits.STAGE_CEL_SIDE.most / 2
            left, bottom = (math.floor(max(each * zoom, -reach)) - 1 for each in points.min(axis=0))
            right, top = (math.ceil(min(each * zoom, reach)) + 1 for each in points.max(axis=0))
            centre = x + (left + right) / 2 / zoom, y + (top + bottom) / 2 / zoom
            size = max(right - left, 1), max(top - bottom, 1)
            canvas = Canvas(*size, x=centre[0], y=centre[1], zoom=zoom, supersample=3)
            puppet.render(canvas)
            return Cel(canvas.image(), -left, top), zoom
        finally:
            puppet.despawn()


Art = Drawn | Rigged


def read_art(path: Path) -> Art:
    """Raises `Refused`."""
    suffix = path.suffix.lower()
    if suffix == ".spr":
        animations: dict[str, list[Cel]] = {}
        for sprite in read_frames(path):
            cel = Cel(Image.fromarray(sprite.rgba()), *sprite.anchor)
            animations.setdefault(_NUMBERED.sub("", sprite.name), []).append(cel)
        return Drawn(animations)
    if suffix in (".png", ".jpg", ".jpeg", ".webp"):
        picture = Image.fromarray(read_pixels(path))
        return Drawn({shown(path.stem): [Cel(picture, picture.width // 2, picture.height)]})
    if suffix in (".sil", ".rig", ".anm", ".gif"):
        fix = "name a .spr, which `bonesmith sprite shade` and `sprite anim` write"
        raise Refused(STAGE_ART.fail(f"a {suffix} is not a sprite, an image or a build", Place(), fix=fix))
    return Rigged(path)
