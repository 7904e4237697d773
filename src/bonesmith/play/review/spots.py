"""The picture of a comment: the figure, a close-up with the part marked, and the ends of its frames."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from bonesmith.base.names import suggest
from bonesmith.base.pixels import Pixels
from bonesmith.engine.draw.painter import Painter
from bonesmith.engine.model import Model
from bonesmith.engine.pose.poser import Poser
from bonesmith.engine.pose.poses import Poses
from bonesmith.formats.pictures.png import encode_png
from bonesmith.formats.viewport import Box, Viewport
from bonesmith.judge.overlay import RED, YELLOW, Overlay, Points, captioned, side_by_side
from bonesmith.play.review.feedback import Context, Remark

_PANEL = 440  # pixels
_GROUND = (226, 232, 238, 255)
_FADED = 0.4
_PHYSICS_RATE = 60  # The page steps springs at this rate when it seeks.
_NUDGE = 1e-6  # Seconds. It keeps a frame on the right side of a stepped key, or of a loop's seam.
# As fractions of the figure's size.
_MARGIN, _CLOSE_MARGIN = 0.06, 0.1


def misfit(remark: Remark, model: Model) -> str | None:
    """Why the remark cannot be about this model, if it names something that the model lacks."""
    context, target = remark.context, remark.target
    tables = {"animation": model.animations, "skin": model.skins, "bone": model.bones, "slot": model.slots}
    named = {"animation": context.animation, "skin": context.skin, target.kind: target.name}
    for kind, table in tables.items():
        real = [each.name for each in table]  # type: ignore[attr-defined]
        if (name := named.get(kind)) is not None and name not in real:
            return f'there is no {kind} "{name}"; {suggest(name, real, kind)}'
    duration = next((each.duration for each in model.animations if each.name == context.animation), 0)
    last = math.ceil(duration * context.fps + 1e-6) if duration else 0
    if not remark.frame_start <= context.frame <= remark.frame_end <= last:
        return f"the frames must run forwards, hold the frame on show, and end by {last}"
    return None


def spot_picture(remark: Remark, painter: Painter, title: str) -> bytes:
    """A PNG. The remark must have no `misfit`. Its words are left out: the built-in font is only ASCII."""
    context = remark.context
    frames = sorted({remark.frame_start, context.frame, remark.frame_end})
    panels: dict[int, Pixels] = {}
    with np.errstate(all="ignore"):
        posed = list(_posed(painter.model, context, frames))
        reach = np.vstack([_art(poses, row) for _, poses, row in posed])
        size = float(np.ptp(reach, axis=0).max()) if len(reach) else 100.0
        whole = _square(reach, _MARGIN * size)
        for frame, poses, row in posed:
            spot = _Spot(painter, poses, row, remark, is_clicked=frame == context.frame)
            if frame != context.frame:
                panels[frame] = spot.marked(whole).finish()
                continue
            focus = spot.focus()
            close = _square(focus, _CLOSE_MARGIN * size) if len(focus) else whole
            overview = spot.marked(whole)
            if close.width < whole.width:
                box = Box(close.x, close.y, close.x + close.width, close.y + close.height)
                overview.polygon([box[:2], box[2:0:-1], box[2:], box[::3]], RED, width=1.5)
            panels[frame], detail = overview.finish(), spot.marked(close, is_close=True).finish()
    order = [context.frame, *(frame for frame in frames if frame != context.frame)]
    titles = [f"frame {frame}" if context.animation is not None else "setup pose" for frame in order]
    pictures = [panels[frame] for frame in order]
    if len(focus):
        pictures.insert(1, detail)
        titles.insert(1, f"{titles[0]}, close up")
    sheet = side_by_side(pictures, titles, columns=2 if len(pictures) > 3 else None)
    return encode_png(captioned(sheet, [(title, YELLOW)], f"{remark.target}: {remark.when()}", below=True))


class _Spot:
    """A remark's target in one pose."""

    def __init__(self, painter: Painter, poses: Poses, row: int, remark: Remark, *, is_clicked: bool) -> None:
        self.painter, self.poses, self.row, self.target = painter, poses, row, remark.target
        model, (kind, name) = painter.model, (remark.target.kind, remark.target.name)
        self.slots = [i for i, slot in enumerate(model.slots) if kind == "slot" and slot.name == name]
        self.bone = np.empty((0, 2))
        for index, bone in enumerate(model.bones):
            if kind == "bone" and bone.name == name:
                a, _, c, _, x, y = poses.bone(row, index)
                self.bone = np.array([(x, y), (x + a * bone.length, y + c * bone.length)])
        self.point = remark.context.point if is_clicked else None

    def focus(self) -> Points:
        """What the close-up must hold, in world units."""
        clicked = np.array(self.point or [], float).reshape(-1, 2)
        return _finite(np.vstack([_art(self.poses, self.row, self.slots), self.bone, clicked]))

    def marked(self, view: Viewport, *, is_close: bool = False) -> Overlay:
        """All but a slot is faded, to pick it out. A close-up is not, as the fault may be a seam."""
        art = self._drawn(view, None, _GROUND)[..., :3]
        if self.slots and not is_close:
            part = self._drawn(view, self.slots, None)
            faded, cover = _FADED * art + (1 - _FADED) * np.array(_GROUND[:3]), part[..., 3:] / 255
            art = faded + (part[..., :3] - faded) * cover
        overlay = Overlay(np.asarray(art.round(), np.uint8), view)
        if len(self.bone):
            overlay.line(self.bone, YELLOW, 3, halo=True)
            overlay.dot(self.bone[0], 4, YELLOW)
        if self.point:
            overlay.ring(self.point, 16 if is_close else 8, RED)
        return overlay

    def _drawn(self, view: Viewport, slots: list[int] | None, ground: Sequence[int] | None) -> Points:
        pictures = self.painter.draw(
            self.poses, view, rows=[self.row], slots=slots, background=ground, supersample=2
        )
        return np.asarray(pictures[0], float)


def _posed(model: Model, context: Context, frames: list[int]) -> Iterator[tuple[int, Poses, int]]:
    """Each of `frames`, with a batch and the row of it that holds that frame."""
    poser, loop = Poser(model, context.skin), context.lead_in > 0
    # A loop's last frame is its end, as on the page, and not its start again.
    end = poser.duration(context.animation) - _NUDGE if loop else math.inf
    for frame in frames:
        time = max(min(frame / context.fps + _NUDGE, end), _NUDGE)
        steps = math.ceil(time * _PHYSICS_RATE) if frame else 0
        rate = steps / time if steps else _PHYSICS_RATE
        *_, poses = poser.play(context.animation, rate, count=steps + 1, loop=loop, lead_in=context.lead_in)
        yield frame, poses, poses.count - 1


def _art(poses: Poses, row: int, slots: list[int] | None = None) -> Points:
    """The vertices of the regions and meshes that these slots show; by default, all."""
    count = len(poses.model.slots)
    shown = [
        slot for slot in (range(count) if slots is None else slots) if poses.pictures[row * count + slot] >= 0
    ]
    return _finite(
        np.concatenate([np.empty(0), *(poses.slot_vertices(row, s) for s in shown)]).reshape(-1, 2)
    )


def _finite(points: Points) -> Points:
    return np.asarray(points[np.isfinite(points).all(axis=1)])


def _square(points: Points, margin: float) -> Viewport:
    low, high = (points.min(axis=0), points.max(axis=0)) if len(points) else (np.zeros(2), np.zeros(2))
    side = max(float((high - low).max()) + 2 * margin, 1e-6)
    x, y = ((low + high - side) / 2).tolist()
    return Viewport(x, y, side, side, _PANEL / side, _PANEL, _PANEL)
