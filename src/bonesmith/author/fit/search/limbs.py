"""The global search: where some limbs might be in one picture, given where the rest of the rig is."""

import math
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image

from bonesmith.author.fit.posing import copied, posed
from bonesmith.author.fit.search.parts import (
    ANGLES,
    FIGURE_AREA,
    KNEE,
    Grid,
    Template,
    Window,
    backdrop,
    scores,
    softened,
    template,
    turned,
)
from bonesmith.author.fit.search.rig import Anatomy, placed, worlds
from bonesmith.author.fit.search.tree import Piece, arrangements, pivot_of
from bonesmith.author.fit.shot import Stance
from bonesmith.base.pixels import Pixels
from bonesmith.engine.pose.poses import Poses
from bonesmith.formats.pictures.pixels import Colour
from bonesmith.formats.viewport import Viewport
from bonesmith.geometry.arrays import Floats

# What leaving the rest pose costs, in unexplained pixels of the search's own scale.
_JOINT_PER_PIXEL = 4.0
_LOOSE_PER_PIXEL = 0.5
_FREE_PER_PIXEL = 0.005
_PER_RADIAN = 6.0
_BARE_PER_RADIAN = 30.0
# How far a bone is looked for from where its parent holds it, in the same pixels.
_JOINT_PLAY = 4
_LOOSE_PLAY = 48
_MARGIN = 24
"""The background kept around the figure."""
_LONGEST = 256
"""The side of the figure's box is kept to this, however sparse the figure, to bound the work."""
_LARGEST_ART = 4 * _LONGEST
"""Art with a longer side is mostly out of the picture, and is not searched for."""
_SUPERSAMPLE = 2


class _Art(NamedTuple):
    """One attachment of a slot, or the share of it that follows one bone."""

    slot: int
    attachment: int
    template: Template


class Search:
    """One picture, cropped to the figure and reduced to the scale of the search."""

    def __init__(self, anatomy: Anatomy, picture: Pixels, background: Colour, viewport: Viewport) -> None:
        self.anatomy = anatomy
        self.subject = anatomy.subject
        self.background = background
        self.view, small = _reduced(picture, background, viewport)
        self.target = softened(small)
        self.figure = figure_in(small, background)[0]

    def candidates(self, stance: Stance, bones: list[int], absent: Collection[int] = ()) -> Iterator[Stance]:
        """Stances with `bones` placed anew, the likeliest first and without end.

        `bones` are whole limbs, parents first. Their pose in `stance` is the one that they are drawn to,
        and gives their art its size. The slots in `absent` are left out of the picture.
        """
        world = worlds(self.subject, stance)
        pivots = self.view.to_pixels(world[:, 2])
        art = self._art(stance, bones, pivots)
        scenes = self._scenes(stance, {*self.anatomy.slots_of(bones), *absent})
        pieces: list[Piece] = []
        for bone in bones:
            piece = self._piece(bone, bones, pieces, pivots, art[bone])
            pieces.append(piece._replace(scores=_bone_scores(art[bone], scenes, piece.window)))
        for cells in arrangements(pieces):
            wanted, chosen = {}, copied(stance)
            for bone, piece, cell in zip(bones, pieces, cells, strict=True):
                pivot, angle = pivot_of(piece, cell), ANGLES[cell.angle]
                # The world's y is up, so its angles run the other way.
                wanted[bone] = np.array(self.view.to_world(*pivot)), turned(world[bone, 0], -angle)
                self._dress(chosen, art[bone], scenes, pivot, angle)
            yield placed(self.subject, chosen, wanted)

    def _piece(
        self, bone: int, bones: list[int], pieces: list[Piece], pivots: Floats, art: list[_Art]
    ) -> Piece:
        """How a bone hangs and where to look for it. It has no scores yet."""
        anatomy, parent = self.anatomy, self.anatomy.parents[bone]
        # A pivot can be off the figure, by as much as it is off its own art or that of its children.
        gaps = [np.hypot(*each.template.offsets.T).min() for each in art]
        gaps = gaps or [
            math.dist(pivots[bone], pivots[each]) for each in bones if anatomy.parents[each] == bone
        ]
        anywhere = self.figure.grown(min(min(gaps, default=0), _LONGEST) + _JOINT_PLAY)
        per_radian = _PER_RADIAN if art else _BARE_PER_RADIAN
        blank = np.empty(0, np.float32)
        if parent not in anatomy.bones:
            return Piece(-1, pivots[bone], _FREE_PER_PIXEL, per_radian, anywhere, blank)
        jointed = anatomy.is_jointed(bone)
        per_pixel, play = (_JOINT_PER_PIXEL, _JOINT_PLAY) if jointed else (_LOOSE_PER_PIXEL, _LOOSE_PLAY)
        if parent in bones:
            index, offset = bones.index(parent), pivots[bone] - pivots[parent]
            window = pieces[index].window.grown(math.hypot(*offset) + play)
        else:
            index, offset = -1, pivots[bone]
            x, y = map(math.floor, offset)
            window = Window(x, y, x + 1, y + 1).grown(play)
        return Piece(index, offset, per_pixel, per_radian, window.within(anywhere), blank)

    def _art(self, stance: Stance, bones: list[int], pivots: Floats) -> dict[int, list[_Art]]:
        """For each bone, all that the slots now shown could show on it."""
        found: dict[int, list[_Art]] = {bone: [] for bone in bones}
        for slot in self.anatomy.slots_of(bones):
            for attachment in self.anatomy.choices[slot] if stance.attachments[slot] >= 0 else ():
                trial = copied(stance)
                trial.attachments[slot] = attachment
                for bone, image, corner in self._cutouts(posed(self.subject, [trial]), slot, attachment):
                    x, y = pivots[bone] - corner
                    if bone in found and (part := template(image, (x, y))):
                        found[bone].append(_Art(slot, attachment, part))
        return found

    def _cutouts(self, poses: Poses, slot: int, attachment: int) -> Iterator[tuple[int, Grid, Floats]]:
        """For each bone that carries a slot: its share of the art, and that image's corner in pixels."""
        points = self.view.to_pixels(np.reshape(poses.slot_vertices(0, slot), (-1, 2)))
        if not (len(points) and np.ptp(points, axis=0).max() < _LARGEST_ART):
            return
        corner = np.floor(points.min(axis=0)) - 2
        width, height = map(int, np.ceil(points.max(axis=0)) + 2 - corner)
        view = part_of(self.view, corner[0], corner[1], width, height, 1.0)
        image = self._drawn(poses, [slot], view, None)
        if self.subject.model.slots[slot].blend:
            image[..., 3] = 0
        owners = self.anatomy.owners[attachment]
        if owners.min() == owners.max():
            yield int(owners[0]), image, corner
            return
        across = np.square(np.arange(width)[:, None] + corner[0] - points[:, 0])
        down = np.square(np.arange(height)[:, None] + corner[1] - points[:, 1])
        nearest = owners[np.array([(across + row).argmin(axis=1) for row in down])]
        for bone in np.unique(nearest).tolist():
            yield bone, image * (nearest == bone)[..., None], corner

    def _scenes(self, stance: Stance, lifted: set[int]) -> dict[int, Grid]:
        """A backdrop for each lifted slot. Those with nothing placed between them share one."""
        poses = posed(self.subject, [stance])
        standing = [
            slot for slot in stance.order.tolist() if slot not in lifted and poses.pictures[slot] >= 0
        ]
        by_depth: dict[int, Grid] = {}
        scenes, depth = {}, 0
        for slot in stance.order.tolist():
            depth += slot in standing
            if slot in lifted and stance.attachments[slot] >= 0:
                if depth not in by_depth:
                    under = self._drawn(poses, standing[:depth], self.view, self.background)
                    above = (
                        self._drawn(poses, standing[depth:], self.view, None) if standing[depth:] else None
                    )
                    by_depth[depth] = backdrop(self.target, under, above)
                scenes[slot] = by_depth[depth]
        return scenes

    def _drawn(self, poses: Poses, slots: list[int], view: Viewport, background: Colour | None) -> Grid:
        draw = self.subject.painter.draw
        return softened(
            draw(poses, view, slots=slots, background=background, supersample=_SUPERSAMPLE, threads=1)[0]
        )

    @staticmethod
    def _dress(stance: Stance, art: list[_Art], scenes: dict[int, Grid], pivot: Floats, angle: float) -> None:
        """Gives each slot the attachment that scores best where its bone has been put."""
        x, y = map(math.floor, pivot)
        for slot in {each.slot for each in art}:
            if len(rivals := [each for each in art if each.slot == slot]) > 1:
                spot, angles = Window(x, y, x + 1, y + 1), np.array([angle])
                marks = [scores(each.template, scenes[slot], spot, angles).item() for each in rivals]
                stance.attachments[slot] = rivals[int(np.argmin(marks))].attachment


def _bone_scores(art: list[_Art], scenes: dict[int, Grid], window: Window) -> Grid:
    """The sum, over a bone's slots, of the best attachment's score."""
    best: dict[int, Grid] = {}
    for slot, _, part in art:
        grid = scores(part, scenes[slot], window)
        best[slot] = np.minimum(best[slot], grid, out=grid) if slot in best else grid
    if not best:
        return np.zeros((len(ANGLES), window.bottom - window.top, window.right - window.left), np.float32)
    total, *others = best.values()
    for grid in others:
        total += grid
    return total


def figure_in(picture: Pixels, background: Colour) -> tuple[Window, int]:
    """The box around what is not background, and its area in pixels. All of a blank picture."""
    if background[3]:
        gaps = np.abs(picture.astype(np.int16) - np.array(background, np.int16))
        differs = np.maximum(np.maximum(gaps[..., 0], gaps[..., 1]), gaps[..., 2]) > 255 * KNEE / 2
    else:
        differs = picture[..., 3] > 255 * KNEE / 2
    columns, rows = np.flatnonzero(differs.any(axis=0)), np.flatnonzero(differs.any(axis=1))
    if not len(rows):
        return Window(0, 0, picture.shape[1], picture.shape[0]), differs.size
    return Window(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1), int(differs.sum())


def _reduced(picture: Pixels, background: Colour, viewport: Viewport) -> tuple[Viewport, Pixels]:
    box, area = figure_in(picture, background)
    longest = max(box.right - box.left, box.bottom - box.top)
    step = max(1.0, math.sqrt(area / FIGURE_AREA), longest / _LONGEST)
    left, top, right, bottom = box.grown(_MARGIN * step).within(
        Window(0, 0, picture.shape[1], picture.shape[0])
    )
    width, height = max(1, int((right - left) / step)), max(1, int((bottom - top) / step))
    source = (left, top, min(left + width * step, right), min(top + height * step, bottom))
    small = Image.fromarray(picture).resize((width, height), Image.Resampling.HAMMING, source)
    return part_of(viewport, left, top, width, height, step), np.asarray(small)


def part_of(view: Viewport, left: float, top: float, width: int, height: int, step: float) -> Viewport:
    """`width` by `height` pixels, each `step` of those of `view`, from its pixel `left`, `top`."""
    scale = view.scale / step
    x, y = view.to_world(left, top + height * step)
    return Viewport(float(x), float(y), width / scale, height / scale, scale, width, height)
