"""Putting the layers together: what to frame, what to draw over what, and the key below."""

from collections.abc import Iterator

import numpy as np

from bonesmith.base.findings import Finding, Place
from bonesmith.base.names import listed
from bonesmith.base.pixels import Pixels
from bonesmith.engine.draw.painter import Painter
from bonesmith.engine.model import Model
from bonesmith.engine.pose.poser import Poser
from bonesmith.formats.spine.document import DEFAULT_SKIN
from bonesmith.formats.spine.export import Export
from bonesmith.formats.viewport import Viewport
from bonesmith.judge.inspect import constraints, motion, slots, weights
from bonesmith.judge.inspect.art import dimmed_art
from bonesmith.judge.inspect.board import Board
from bonesmith.judge.inspect.bones import bone_colours, draw_bones
from bonesmith.judge.inspect.codes import INSPECT_LAYER_EMPTY, INSPECT_NO_ART, INSPECT_UNLABELLED
from bonesmith.judge.inspect.legend import Legend
from bonesmith.judge.inspect.options import Options
from bonesmith.judge.inspect.palette import Rgb
from bonesmith.judge.inspect.subject import Subject
from bonesmith.judge.overlay import Points, captioned

_MARGIN = (0.09, 0.05)  # left for labels, as fractions of the picture's size
_LEAST_HEIGHT = 0.6
_USUAL_KEY = 73  # pixels: three lines
_CLOSEST = 0.12  # the least that a zoom shows, as a fraction of the whole rig
_FARTHEST = 1e9  # world units; anything beyond has blown up, and would leave the rest a speck
_WHY_EMPTY = {
    "bones": "no bone is active",
    "constraints": "no active constraint involves what is shown",
    "trails": "no bone moves",
    "onion": "the animation has no length, or no art",
}


def inspect(model: Model, export: Export, options: Options) -> tuple[Pixels, Legend, list[Finding]]:
    """The picture, what it shows, and warnings. Raises `Misuse` for options that do not fit the rig."""
    options.check()
    subject = Subject(Poser(model, options.skin), Painter(model, export), options)
    # A pose that has overflowed is still drawn, as far as it is finite.
    with np.errstate(all="ignore"):
        layers = _Layers(subject)
        # The key's height is known only once the labels are placed, and they depend on the room it leaves.
        room = options.size - _USUAL_KEY
        while True:
            picture, board, step = layers.draw(_framed(layers.points(), options.size, room))
            excess = len(picture) - options.size
            if excess <= 0 or room <= options.size // 2:
                break
            room = max(options.size // 2, board.viewport.pixel_height - excess)
    legend = Legend(
        width=picture.shape[1],
        height=picture.shape[0],
        animation=subject.animation,
        time=subject.time,
        skin=options.skin,
        layers=list(dict.fromkeys(subject.layers)),
        viewport=board.viewport,
        grid_step=step,
        marks=board.marks,
        aliases={alias: name for name, alias in board.aliases.items()},
        unlabelled=board.unlabelled,
    )
    at = Place(export.source.name)
    return picture, legend, [*_missing_art(subject, at), *_omissions(legend, at)]


class _Layers:
    """What the layers show, which does not depend on the viewport."""

    def __init__(self, subject: Subject) -> None:
        self.subject, self.shown = subject, subject.layers
        self.links = constraints.links(subject) if "constraints" in self.shown else []
        self.trails = motion.trails(subject) if "trails" in self.shown else None
        self.ghosts = motion.ghosts(subject) if "onion" in self.shown else []
        self.colours = self._bone_colours()

    def points(self) -> Points:
        """Everything that must be in view."""
        subject = self.subject
        bones = list(self.colours)
        parts = [subject.origins[bones], subject.tips[bones], *(ghost.points() for ghost in self.ghosts)]
        parts += [constraints.link_points(subject, link) for link in self.links]
        if self.trails:
            parts.append(self.trails.tips.reshape(-1, 2))
        whole = _finite([subject.vertices(slot) for slot in subject.pictured])
        if not subject.focus:
            shapes = [subject.vertices(slot) for slot in subject.featured] if "meshes" in self.shown else []
            return _finite([whole, *parts, *shapes])
        if subject.slots or not {"slots", "meshes", "weights"}.isdisjoint(self.shown):
            parts += [subject.vertices(slot) for slot in subject.featured]
        points = _finite([subject.origins[subject.bones], subject.tips[subject.bones], *parts])
        if not len(points):
            return whole
        # With enough around it to tell where on the figure it is.
        low, high = points.min(axis=0), points.max(axis=0)
        rig = np.ptp(_finite([whole, points, subject.tips[subject.active]]), axis=0).max()
        half = np.maximum(0.55 * (high - low), _CLOSEST / 2 * rig)
        return np.array([(low + high) / 2 - half, (low + high) / 2 + half])

    def draw(self, view: Viewport) -> tuple[Pixels, Board, float]:
        """The picture, its board, and the grid's step."""
        subject, shown = self.subject, self.shown
        art = dimmed_art(subject, view)
        painted = weights.paint_weights(art, subject, view, self.colours) if "weights" in shown else []
        outlined = slots.paint_slots(art, subject, view) if "slots" in shown else {}
        ghost_places = motion.paint_ghosts(art, subject, view, self.ghosts)
        board = Board(art.round().astype(np.uint8), view)
        step = board.overlay.grid()
        if outlined:
            slots.draw_slots(board, subject, outlined)
        if "meshes" in shown:
            slots.draw_meshes(board, subject)
        if painted:
            weights.draw_weights(board, subject, painted, self.colours)
        if self.ghosts:
            motion.draw_ghosts(board, self.ghosts, ghost_places)
        if self.links:
            constraints.draw_constraints(board, subject, self.links)
        if self.trails and self.trails.bones:
            motion.draw_trails(board, subject, self.trails, self.colours)
        if self.colours:
            draw_bones(board, subject, self.colours, others="bones" in shown)
        board.write_labels()
        return (
            captioned(board.overlay.finish(), self._title(board, step), *board.key, below=True),
            board,
            step,
        )

    def _bone_colours(self) -> dict[int, Rgb]:
        """The bones that some layer shows."""
        subject = self.subject
        colours = constraints.chain_colours(subject, self.links)
        if self.trails:
            colours |= motion.trail_colours(self.trails)
        if "weights" in self.shown:
            return colours | bone_colours(subject, weights.weighted_bones(subject) & set(subject.active))
        if "bones" in self.shown and not colours:
            return bone_colours(subject, subject.focus.intersection(subject.active) or subject.active)
        return colours

    def _title(self, board: Board, step: float) -> str:
        subject, skin = self.subject, self.subject.options.skin
        pose = "Setup pose"
        if subject.animation is not None:
            pose = f'"{board.spelt(subject.animation)}" at {subject.time:.3f} s of {subject.duration:.3f} s'
        wearing = "" if skin is None else f', skin "{board.spelt(skin)}"'
        return f"{pose}{wearing}. Grid: {step:g} world units, y up."


def _finite(parts: list[Points]) -> Points:
    points = np.vstack([np.empty((0, 2)), *parts])
    return np.asarray(points[(np.abs(points) < _FARTHEST).all(axis=1)])


def _framed(points: Points, width: int, room: int) -> Viewport:
    """Always the full width, since labels need the space beside a tall figure."""
    low, high = (points.min(axis=0), points.max(axis=0)) if len(points) else (np.zeros(2), np.zeros(2))
    extent = high - low if (high - low).max() > 1e-6 else np.ones(2)
    margins = 2 * width * np.array(_MARGIN)
    scale = float((((width, room) - margins) / extent).min())
    height = min(room, round(max(extent[1] * scale + 3 * margins[1], _LEAST_HEIGHT * width)))
    x, y = ((low + high - np.array([width, height]) / scale) / 2).tolist()
    return Viewport(x, y, width / scale, height / scale, scale, width, height)


def _missing_art(subject: Subject, at: Place) -> Iterator[Finding]:
    skins = [
        skin.name for skin in subject.model.skins if skin.name not in (DEFAULT_SKIN, subject.options.skin)
    ]
    fix = (
        f"try --skin with one of {listed(skins)}"
        if skins
        else "choose an --animation and --time that show it"
    )
    empty = [subject.model.slots[slot].name for slot in subject.slots if slot not in subject.featured]
    if not subject.pictured:
        yield INSPECT_NO_ART.warn("no slot shows any art in this pose", at, fix=fix)
    elif empty:
        yield INSPECT_NO_ART.warn(
            f"nothing is shown by {listed(empty)} in this pose", at, found=empty, fix=fix
        )


def _omissions(legend: Legend, at: Place) -> Iterator[Finding]:
    drawn = {mark.layer for mark in legend.marks}
    for layer in legend.layers:
        if layer not in drawn:
            message = f"the {layer} layer is empty: {_WHY_EMPTY.get(layer, 'no attachment is in view')}"
            fix = "choose another --skin, --animation, --bone or --slot"
            yield INSPECT_LAYER_EMPTY.note(message, at, found=layer, fix=fix)
    if legend.unlabelled:
        message = f"there was no room to label {listed(legend.unlabelled)}"
        fix = "zoom with --bone or --slot, or show fewer layers"
        yield INSPECT_UNLABELLED.note(message, at, found=len(legend.unlabelled), fix=fix)
