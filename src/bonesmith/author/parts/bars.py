"""The bars that a drafted rig is held to: rig-c's, measured on geometry and scaled to the figure."""

import math
from collections.abc import Callable, Iterable
from typing import Any, Literal

import numpy as np
from msgspec import Struct

from bonesmith.author.parts.assemble import difference
from bonesmith.author.parts.naming import role_named
from bonesmith.author.parts.ranges import NEEDED, kind_of
from bonesmith.engine.arrays import mesh_triangles
from bonesmith.engine.layout import Step
from bonesmith.formats.layers.layer import Layer, stacked
from bonesmith.formats.roles import unnumbered
from bonesmith.formats.spec.rig import Figure
from bonesmith.formats.viewport import Viewport
from bonesmith.geometry.arrays import Floats, Indices, lengths
from bonesmith.judge.lint.clip import Clip
from bonesmith.judge.lint.rig import Rig
from bonesmith.judge.lint.run import clip_of
from bonesmith.judge.lint.seams.stencils import SOLID, alpha_at
from bonesmith.judge.lint.sighting import Skip

Reading = tuple[float, str | None]
"""The worst value, and the slot or bone that has it."""


class Bar(Struct, frozen=True):
    """`subject` is the slot or bone that is worst, and `detail` why it was skipped."""

    name: str
    status: Literal["PASS", "FAIL", "SKIP"]
    required: str
    found: float | None = None
    subject: str | None = None
    detail: str | None = None


def measure_bars(rig: Rig, figure: Figure, arts: list[Layer]) -> list[Bar]:
    """`arts` are the assembled parts, in source pixels."""
    gauge = _Gauge(rig, figure, arts)
    table: tuple[tuple[str, Callable[[], Reading], float, float], ...] = (
        ("SEAM", gauge.seam, -math.inf, 1),
        ("BREATH_VISIBLE", gauge.breath, 0.002, math.inf),
        ("BLINK_NO_HOLE", gauge.blink, -math.inf, 0),
        ("CHAIN_LAG", gauge.lag, 0.001, math.inf),
        ("TIP_OVER_ROOT", gauge.whip, 1.47, math.inf),
        ("STILL_REGIONS_DARK", gauge.stillness, -math.inf, 0.001),
        ("TEXTURE_STRETCH", gauge.stretch, -math.inf, 1.92),
        ("FEET_STAY_LEVEL", gauge.level, -math.inf, 10),
        ("LIMB_ONE_BONE", gauge.rigidity, 0.99, math.inf),
        ("SEAM_OVER_RANGE", gauge.room, 1, math.inf),
    )
    with np.errstate(all="ignore"):
        return [_read(*row) for row in table]


def _read(name: str, measure: Callable[[], Reading], low: float, high: float) -> Bar:
    required = f"at most {high:g}" if math.isinf(low) else f"at least {low:g}"
    try:
        value, subject = measure()
    except Skip as skip:
        return Bar(name, "SKIP", required, detail=str(skip))
    return Bar(name, "PASS" if low <= value <= high else "FAIL", required, round(value, 4), subject)


def _worst(readings: Iterable[tuple[Any, str]], pick: Callable[..., Reading | None], why: str) -> Reading:
    worst = pick(readings, key=lambda each: each[0], default=None)
    if worst is None:
        raise Skip(why)
    return float(worst[0]), worst[1]


class _Gauge:
    def __init__(self, rig: Rig, figure: Figure, arts: list[Layer]) -> None:
        self._rig, self._model, self._figure, self._arts = rig, rig.model, figure, arts
        self._bones = {each.name: at for at, each in enumerate(rig.model.bones)}
        self._sprung = {each.source for each in rig.model.constraints if each.kind == Step.PHYSICS}

    @property
    def _idle(self) -> Clip:
        if all(each.name != "idle" for each in self._model.animations):
            raise Skip('there is no animation "idle"')
        return self._rig.remembered(_idle_of)

    def _named(self, stem: str) -> list[int]:
        return [at for name, at in self._bones.items() if unnumbered(name) in (f"{stem}_r", f"{stem}_l")]

    def seam(self) -> Reading:
        """The mean difference of the setup pose from the stacked parts, of 255."""
        if not self._figure.origin:
            raise Skip("the rig does not say where it lies in its picture")
        scale, (x, y) = self._figure.scale, self._figure.origin
        source = stacked([each.placed(scale) for each in self._arts if not each.hidden]).trimmed(2)
        left, top, right, bottom = source.window
        view = Viewport(
            left - x * scale, y * scale - bottom, right - left, bottom - top, 1, right - left, bottom - top
        )
        return difference(
            [Layer("", self._rig.painter.draw(self._rig.setup.poses, view)[0], left, top)], [source]
        ), None

    def breath(self) -> Reading:
        """How far the neck rises and falls, as a share of the figure's size."""
        if "neck" not in self._bones:
            raise Skip("there is no neck")
        return float(np.ptp(self._idle.keyed.origins[:, self._bones["neck"], 1])) / self._rig.size, "neck"

    def blink(self) -> Reading:
        """The share of an eye that shows background when it is shut."""
        rig = self._rig
        eyes = [
            (slot, each)
            for slot, each, _ in rig.setup.shown()
            if self._model.slots[slot].bone in self._named("eye")
        ]
        others = set(range(len(self._model.slots))) - {slot for slot, _ in eyes}
        holes = []
        for slot, attachment in eyes:
            specks = rig.surface(slot, attachment).specks(rig.setup.points(slot, attachment)[0])
            if len(specks):
                bare = float(np.mean(alpha_at(rig, rig.setup, 0, others, specks) < SOLID))
                # Lashes may stand out past the edge of the face.
                holes.append((bare if bare > 0.2 else 0.0, self._model.slots[slot].name))
        return _worst(holes, max, "there are no eyes")

    def lag(self) -> Reading:
        """The cycles by which a link trails its parent; negative if it leads, or swings less."""
        frames = self._idle.keyed
        turning = np.exp(-2j * np.pi * np.arange(len(frames) - 1) / max(len(frames) - 1, 1))
        swings = {bone: complex(frames.values[:-1, bone, 0] @ turning) for bone in self._sprung}
        ratios = [
            (swings[bone] / swings[parent], bone)
            for bone in swings
            if abs(swings.get(parent := self._model.bones[bone].parent, 0)) > 1e-3
        ]
        lags = [
            (-np.angle(ratio) / math.tau if abs(ratio) > 0.99 else -1, self._model.bones[bone].name)
            for ratio, bone in ratios
        ]
        return _worst(lags, min, "no chain is keyed")

    def whip(self) -> Reading:
        """How much further a chain's tip goes than the end of its first link, against what holds it."""
        frames, bones = self._idle.played, self._model.bones
        ratios = []
        for last in self._sprung - {bones[each].parent for each in self._sprung}:
            chain = [each for each in self._rig.lineage(last) if each in self._sprung]
            ends = [
                frames.world[:, each, 4:] + frames.world[:, each, :2] * bones[each].length
                for each in (last, chain[-1])
            ]
            tip, root = (float(lengths(np.ptp(frames.in_parent(chain[-1], each), axis=0))) for each in ends)
            ratios += [(tip / root, bones[last].name)] if len(chain) > 1 and root > 1e-6 else []
        return _worst(ratios, min, "no chain moves")

    def stillness(self) -> Reading:
        """How far a foot moves in the idle, as a share of the figure's size."""
        origins = self._idle.played.origins
        return _worst(
            [
                (lengths(np.ptp(origins[:, each], axis=0)) / self._rig.size, self._model.bones[each].name)
                for each in self._named("foot")
            ],
            max,
            "there are no feet",
        )

    def stretch(self) -> Reading:
        """The most that an edge of some length grows or shrinks in the idle, as a factor."""
        frames, ratios = self._idle.played, []
        for slot, attachment, rows in frames.shown():
            mesh = self._model.attachments[attachment]
            if mesh.first_span >= 0:
                triangles = mesh_triangles(self._model, mesh)
                rest = _edges(self._rig.surface(slot, attachment).rest, triangles)
                ratio = (_edges(frames.points(slot, attachment)[rows], triangles) / rest)[
                    :, rest > 0.01 * self._rig.size
                ]
                ratios.append((np.maximum(ratio, 1 / ratio).max(initial=1), self._model.slots[slot].name))
        return _worst(ratios, max, "there are no meshes")

    def level(self) -> Reading:
        """Degrees that a foot turns in the idle."""
        world = self._idle.played.world
        turns = [
            (
                np.ptp(np.unwrap(np.arctan2(world[:, each, 1], world[:, each, 0]))),
                self._model.bones[each].name,
            )
            for each in self._named("foot")
        ]
        return _worst([(math.degrees(turn), name) for turn, name in turns], max, "there are no feet")

    def rigidity(self) -> Reading:
        """The share of a limb's weights that its own bones hold, so that no other limb drags it."""
        shares = []
        for slot, attachment, _ in self._rig.setup.shown():
            lines = [self._rig.lineage(each) for each in self._rig.model.bones_of(slot, attachment)]
            for root in (*self._named("upper_arm"), *self._named("thigh")):
                if any(root in each for each in lines) and role_named(self._model.slots[slot].name) != "prop":
                    bones, weights = self._rig.surface(slot, attachment).pulls
                    own = [root in self._rig.lineage(int(each)) for each in bones]
                    shares.append((weights[:, own].sum() / weights.sum(), self._model.slots[slot].name))
        return _worst(shares, min, "there are no limbs")

    def room(self) -> Reading:
        """A joint's safe turn, one way or the other, over what a walk or a wave asks of it."""
        ranges = [
            (name, each) for name, each in self._figure.ranges.items() if name.startswith(tuple(NEEDED))
        ]
        return _worst(
            [(max(-low, high) / NEEDED[kind_of(name)], name) for name, (low, high) in ranges],
            min,
            "no ranges are recorded",
        )


def _idle_of(rig: Rig) -> Clip:
    return clip_of(rig, "idle")


def _edges(points: Floats, triangles: Indices) -> Floats:
    return lengths(points[..., triangles.ravel(), :] - points[..., np.roll(triangles, 1, axis=1).ravel(), :])
