"""The picture of a rig: its boxes over the sprite, and beside that, which part owns each pixel."""

import numpy as np

from bonesmith.author.sprite.coverage import owners, uncovered
from bonesmith.base.pixels import Pixels
from bonesmith.formats.pictures.png import encode_png
from bonesmith.formats.sprites.parts import PartRig, Role
from bonesmith.formats.sprites.sprite import Sprite
from bonesmith.judge import overlay
from bonesmith.judge.overlay import Overlay, side_by_side

_SIDE, _MARGIN, _LABEL_ROOM, _RULER_GAP = 560, 30, 130, 34
_LOST = (255, 0, 0)
_COLOURS = {
    Role.CARRIED: overlay.GREY,
    Role.HEAD: overlay.YELLOW,
    Role.TORSO: overlay.BLUE,
    Role.ARM_BACK: overlay.ORANGE,
    Role.ARM_BACK_LOWER: (255, 214, 170),
    Role.ARM_FRONT: overlay.GREEN,
    Role.ARM_FRONT_LOWER: (200, 250, 190),
    Role.LEG_BACK: (190, 130, 255),
    Role.LEG_BACK_LOWER: overlay.MAGENTA,
    Role.LEG_FRONT: (50, 185, 180),
    Role.LEG_FRONT_LOWER: (160, 235, 255),
}


def rig_png(sprite: Sprite, rig: PartRig) -> bytes:
    """Sealed. A pixel that no box covers is red on the right."""
    zoom = max(1, _SIDE // max(sprite.width, sprite.height))
    lost = int(uncovered(sprite, rig).sum())
    titles = ("boxes and pivots", "who owns each pixel" + (f"; red: {lost} in no box" if lost else ""))
    return encode_png(side_by_side([_boxes(sprite, rig, zoom), _owners(sprite, rig, zoom)], titles))


def _canvas(pixels: Pixels, zoom: int, side: int) -> Overlay:
    """The pixels enlarged on a grey ground, `side` from the left and right, and `_MARGIN` from the top."""
    grounded = np.where(pixels[..., 3:] > 0, pixels, np.array((84, 88, 98, 255), np.uint8))
    return Overlay(np.pad(grounded.repeat(zoom, 0).repeat(zoom, 1), ((_MARGIN,) * 2, (side,) * 2, (0, 0))))


def _boxes(sprite: Sprite, rig: PartRig, zoom: int) -> Pixels:
    side = _MARGIN + 10
    canvas, corner = _canvas(sprite.rgba(), zoom, side), np.array([side, _MARGIN])
    step = next(each for each in (1, 2, 5, 10, 20, 50) if each * zoom >= _RULER_GAP)
    for x in range(0, sprite.width, step):
        canvas.write(str(x), side + (x + 0.5) * zoom - 4 * len(str(x)), 8, overlay.GREY, 13)
    for y in range(0, sprite.height, step):
        canvas.write(str(y), 6, _MARGIN + (y + 0.5) * zoom - 8, overlay.GREY, 13)
    for part in sorted(rig.parts, key=lambda part: part.z):
        # Drawn just inside the box, so that boxes which touch both show.
        (x0, x1), (y0, y1) = ((first * zoom + 1, (last + 1) * zoom - 1) for first, last in (part.x, part.y))
        canvas.polygon(corner + np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)]), _COLOURS[part.role])
    for part in rig.parts:
        canvas.dot(corner + (np.array(part.pivot) + 0.5) * zoom, 4, _COLOURS[part.role])
    return canvas.finish()


def _owners(sprite: Sprite, rig: PartRig, zoom: int) -> Pixels:
    owner, pixels = owners(sprite, rig), sprite.rgba()
    tints = np.array([*(_COLOURS[part.role] for part in rig.parts), _LOST])[owner]
    # Some of the art shows through, so that a hand can be told from the belt beside it.
    light = np.where(owner < 0, 255, 130 + pixels[..., :3].sum(-1) // 6)
    pixels[..., :3] = np.minimum(tints * light[..., None] // 255, 255)
    canvas, corner = _canvas(pixels, zoom, _LABEL_ROOM), np.array([_LABEL_ROOM, _MARGIN])
    pivots = {part.name: corner + (np.array(part.pivot) + 0.5) * zoom for part in rig.parts}
    for part in rig.parts:
        if part.parent is not None:
            canvas.line([pivots[part.parent], pivots[part.name]], overlay.INK, 1.5, halo=True)
    firsts = {(part.role or part.name, part.pivot): part for part in reversed(rig.parts)}
    for part in firsts.values():
        canvas.dot(pivots[part.name], 4, _COLOURS[part.role])
    for part in firsts.values():
        canvas.label(part.name, pivots[part.name], _COLOURS[part.role], gap=10)
    return canvas.finish()
