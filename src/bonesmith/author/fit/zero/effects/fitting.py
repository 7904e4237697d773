"""Fitting one tinted, faded or added image to what a posed rig leaves unexplained in a frame."""

import math
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from bonesmith.author.fit.posing import posed
from bonesmith.author.fit.refine.frame import premultiplied
from bonesmith.author.fit.shot import Stance, Subject
from bonesmith.author.fit.zero.art import Art, Colours, about, turn
from bonesmith.author.fit.zero.kernels import _collage
from bonesmith.base.pixels import Pixels
from bonesmith.formats.pictures.pixels import Colour
from bonesmith.formats.viewport import Viewport
from bonesmith.geometry.arrays import Floats

X, Y, ANGLE, SIZE, ALPHA = range(5)
"""A state: where the art's centre is in pixels, radians, the log of pixels a texel, alpha, and then RGB."""
PLACE, TINT = slice(2), slice(5, 8)
FAINTEST = 0.035
"""A colour distance beyond which a pixel is unexplained. Light added to a pale background makes little."""
_LEAST_ALPHA = 0.01
# What a colour's leaving white costs. It decides where added light saturates and any tint would do.
_WHITE = 3.0
_LOW, _HIGH = np.array([*[-np.inf] * 4, _LEAST_ALPHA, 0, 0, 0]), np.array([*[np.inf] * 4, 1, 1, 1, 1])


class Stamp:
    """An image as effects use it. `core` is the middle of the largest disc in it, of `thickness` texels.
    Its outline is much the same after a turn of 1 / `folds`."""

    def __init__(self, art: Art) -> None:
        self.art = art
        self.cells = np.pad(art.colours, [(2, 2), (2, 2), (0, 0)])
        self.grid = np.array([1, *(art.half + 1.5)])
        solid = self.cells[..., 3] >= self.cells[..., 3].max() / 3
        inside = ndimage.distance_transform_edt(solid)
        self.thickness = float(inside.max())
        self.core = np.argwhere(inside == inside.max())[0, ::-1] - self.grid[1:]

        def holds(folds: int) -> bool:
            points = (art.points - art.centre) @ turn(math.tau / folds) + art.centre + self.grid[1:]
            return bool(ndimage.map_coordinates(solid, points.T[::-1], order=0).mean() > 0.9)

        self.folds = next((folds for folds in (8, 6, 5, 4, 3, 2) if holds(folds)), 1)

    def matrix(self, state: Floats) -> Floats:
        return about(turn(state[ANGLE]) * math.exp(state[SIZE]), self.art.centre, state[PLACE])

    def radius(self, state: Floats) -> float:
        return self.art.radius * math.exp(state[SIZE])


class Kind(NamedTuple):
    """An image, how it blends, and how many of the rig's slots are behind it."""

    stamp: Stamp
    additive: bool
    depth: int


class Spark(NamedTuple):
    """One effect in one frame. It removes `saved` of the loss, and leaves `left` on its own pixels."""

    kind: Kind
    state: Floats
    saved: float = 0.0
    left: float = 0.0

    @property
    def purity(self) -> float:
        return self.saved / (abs(self.saved) + self.left + 1e-6)

    @property
    def radius(self) -> float:
        return self.kind.stamp.radius(self.state)


class Scene:
    """A picture, the rig's stance in it, and the `sparks` found so far."""

    def __init__(
        self, subject: Subject, stance: Stance, picture: Pixels, background: Colour, viewport: Viewport
    ) -> None:
        self._subject, self._background, self._poses = subject, background, posed(subject, [stance])
        self.stance, self.picture, self.viewport = stance, picture, viewport
        self.sparks: list[Spark] = []
        self._split: tuple[int, Pixels, Pixels] | None = None

    def split(self, depth: int) -> tuple[Pixels, Pixels]:
        """The rig's slots behind `depth`, on the background, and those in front of it."""
        if self._split is None or self._split[0] != depth:
            draw, order = self._subject.painter.draw, self.stance.order.tolist()
            behind = draw(
                self._poses, self.viewport, slots=order[:depth], background=self._background, threads=1
            )
            self._split = (
                depth,
                behind[0],
                draw(self._poses, self.viewport, slots=order[depth:], threads=1)[0],
            )
        return self._split[1:]

    def blots(self, depth: int, limit: float = FAINTEST) -> list[tuple[float, Floats]]:
        """The radius and middle of discs that are unexplained, largest first. Misfit edges make none."""
        patch = Patch(self, depth, np.zeros(2), max(self.picture.shape))
        wrong = np.abs(patch.gaps(patch.under)).max(axis=2) > limit
        if not (wrong[1:, 1:] & wrong[:-1, 1:] & wrong[1:, :-1] & wrong[:-1, :-1]).any():
            return []
        inside = ndimage.distance_transform_edt(wrong)
        peaks = np.argwhere((inside > 1) & (inside == ndimage.maximum_filter(inside, 3)))
        found: list[tuple[float, Floats]] = []
        for y, x in sorted(peaks.tolist(), key=lambda at: -inside[at[0], at[1]]):
            if all(math.dist((x, y), middle) > 1.3 * radius for radius, middle in found):
                found.append((float(inside[y, x]), np.array([x, y]) + 0.5))
        return found


class Patch:
    """The square of a scene within `reach` pixels of `middle`, with all its sparks but `without`."""

    def __init__(
        self, scene: Scene, depth: int, middle: Floats, reach: float, without: Spark | None = None
    ) -> None:
        size = np.array(scene.picture.shape[1::-1])
        self._left, self._top = np.clip(middle - reach, 0, size - 1).astype(int).tolist()
        right, bottom = np.clip(middle + reach + 1, 1, size).astype(int).tolist()
        self._wanted, self.under, over = (
            premultiplied(each[self._top : bottom, self._left : right])
            for each in (scene.picture, *scene.split(depth))
        )
        self._wanted -= over
        self._clear = np.repeat(1 - over[..., 3:], 4, axis=2)
        for each in scene.sparks:
            if each is not without and math.dist(each.state[PLACE], middle) < 1.5 * reach + each.radius:
                self.under = self._laid(each.kind, each.state, self._painted(each.kind, each.state))
        self._bare = _losses(self.gaps(self.under))

    def gaps(self, colours: Colours) -> Colours:
        return colours * self._clear - self._wanted

    def weighed(self, kind: Kind, state: Floats) -> Spark:
        own = self._painted(kind, state)
        losses = _losses(self.gaps(self._laid(kind, state, own)))
        left = (losses * self._clear[..., 3])[own[..., 3] > _LEAST_ALPHA].sum()
        return Spark(kind, state, float((self._bare - losses).sum()), float(left))

    def spill(self, spark: Spark) -> float:
        """The share of the pixels just around a spark that stay unexplained."""
        own = self._painted(spark.kind, spark.state)
        inside = own[..., 3] > _LEAST_ALPHA
        rim = ndimage.binary_dilation(inside, iterations=2) & ~inside
        return float((_squares(self.gaps(self.under))[rim] > FAINTEST**2).sum() / max(rim.sum(), 1))

    def tinted(self, kind: Kind, state: Floats) -> Floats:
        """With the alpha and tint of least squares: a pixel is linear in the premultiplied tint."""
        own = (self._painted(kind, state) * self._clear).reshape(-1, 4)
        wanted = -self.gaps(self.under).reshape(-1, 4)
        squares = np.einsum("pc,pc->c", own, own)[:3] + 1e-6
        light = np.einsum("pc,pc->c", own, wanted)[:3] / squares
        if kind.additive:
            alpha = light.max()
        else:
            hidden = own[:, 3:] * self.under.reshape(-1, 4)
            shared = np.einsum("pc,pc->c", own, hidden)[:3] / squares
            hidden[:, :3] -= own[:, :3] * shared
            hidden[:, 3] -= own[:, 3]
            # Flat art on a flat ground leaves alpha open, and is then taken to be opaque.
            alpha = (1e-3 - np.vdot(hidden, wanted)) / (1e-3 + np.vdot(hidden, hidden))
            alpha = min(max(alpha, _LEAST_ALPHA), 1)
            light += alpha * shared
        found: Floats = np.clip([*state[:ALPHA], alpha, *light / max(alpha, _LEAST_ALPHA)], _LOW, _HIGH)
        return found

    def fitted(self, kind: Kind, state: Floats, steps: int = 10, hold: float = 0.05) -> Spark:
        """By damped Gauss-Newton steps. Moving its rim by a pixel costs `hold`."""
        radius = kind.stamp.radius(state)
        nudges = np.array([0.3, 0.3, 0.3 / radius, 0.3 / radius, *[-0.005] * 4])
        stiffness = np.array([hold, hold, hold * radius**2, hold * radius**2, 0.1, *[_WHITE] * 3])
        home, damping = np.array([*state[:ALPHA], 1, 1, 1, 1]), 0.01

        def judged(at: Floats) -> tuple[float, Colours, Colours]:
            own = self._painted(kind, at)
            gaps = self.gaps(self._laid(kind, at, own))
            return float(_losses(gaps).sum() + stiffness @ (at - home) ** 2), gaps, own

        loss, gaps, own = judged(state)
        for _ in range(steps):
            rows = []
            for field, step in enumerate(np.diag(nudges)):
                art = self._painted(kind, state + step) if field < ALPHA else own
                rows.append((self.gaps(self._laid(kind, state + step, art)) - gaps).ravel())
            slopes = np.array(rows)
            weighted = slopes * np.repeat(1 / (FAINTEST**2 + _squares(gaps)), 4)
            curve = weighted @ slopes.T / np.outer(nudges, nudges) + np.diag(stiffness)
            slope = weighted @ gaps.ravel() / nudges + stiffness * (state - home)
            free = ~((state >= _HIGH) & (slope < 0) | (state <= _LOW) & (slope > 0))
            curve, before = curve * np.outer(free, free) + np.diag(~free), loss
            for _ in range(3):
                step = np.linalg.solve(curve + damping * np.diag(np.diag(curve)), slope * free)
                # Reweighting understates a step, so a longer one is tried first.
                for stretch in (2.5, 1):
                    trial = np.clip(state - stretch * step, _LOW, _HIGH)
                    if (result := judged(trial))[0] < loss:
                        state, (loss, gaps, own) = trial, result
                        break
                if loss < before:
                    break
                damping *= 10
            damping /= 3
            if before - loss < 0.05:
                break
        return self.weighed(kind, state)

    def _painted(self, kind: Kind, state: Floats) -> Colours:
        own, stamp = np.zeros(self.under.shape, np.float32), kind.stamp
        _collage.paint(stamp.cells, stamp.grid, stamp.matrix(state), self._left, self._top, own)
        return own

    def _laid(self, kind: Kind, state: Floats, own: Colours) -> Colours:
        light: Colours = own * (np.array([*state[TINT], 1]) * state[ALPHA]).astype(np.float32)
        if kind.additive:
            light += self.under
            np.minimum(light, 1, out=light)
            return light
        return self.under * (1 - light[..., 3:]) + light


def _squares(gaps: Colours) -> Colours:
    squares: Colours = np.einsum("yxc,yxc->yx", gaps, gaps)
    return squares


def _losses(gaps: Colours) -> Colours:
    losses: Colours = np.log1p(_squares(gaps) / FAINTEST**2)
    return losses
