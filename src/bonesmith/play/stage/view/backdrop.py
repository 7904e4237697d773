"""The sky, and the layers that scroll behind the tiles."""

import math
from collections.abc import Callable
from types import MappingProxyType

import numpy as np
from PIL import Image, ImageDraw

from bonesmith.base import limits
from bonesmith.base.findings import Place
from bonesmith.formats.sprites.palette import luma
from bonesmith.formats.stage.scene import Layer, Scene
from bonesmith.play.stage.sim.state import FPS
from bonesmith.play.stage.view.camera import Lens
from bonesmith.play.stage.view.costumes import MOST_SCALE
from bonesmith.play.stage.view.keys import KeyReader
from bonesmith.play.stage.view.paint import (
    GOLD,
    WHITE,
    Colour,
    Picture,
    blank,
    enlarged,
    fill,
    lay,
    mix,
    noise,
    stencil_of,
    tinted,
)

# Draws a layer on a frame, given how far it has scrolled, where its top is, and the frame's number.
Painter = Callable[[Picture, int, int, int], None]

_NIGHT, _DUSK = (16, 20, 44), (150, 84, 112)
_SPAN = 640  # The dots after which a layer repeats.
_TALLEST = 400  # Dots of a layer's height that have detail.
_LIGHT = 120  # A colour of this brightness is that of lights, rather than of what they shine from.


class Backdrop:
    def __init__(self, reader: KeyReader, lens: Lens) -> None:
        self._lens, scene = lens, reader.scene
        layers = scene.layers or _usual_layers(scene, lens)
        skies = (layer.color for layer in layers if layer.kind == "stars" and not _is_light(layer.color))
        self._sky = _sky(lens, next(skies, _NIGHT))
        self._painters: list[tuple[Layer, Painter]] = []
        town: tuple[Layer, int] | None = None
        for index, layer in enumerate(layers):
            seed = int(noise(scene.seed, index) * (1 << 30))
            if found := reader.drawn(layer.art, "art", layer.line):
                painter = self._pictures(
                    reader, layer, [cel.picture for cel in found[0].frames], found[1] or 8
                )
            elif layer.kind == "windows" and _is_light(layer.color) and town:
                lights, (layer, seed) = layer.color, town
                painter = self._town(layer, seed, None, lights)
            elif layer.kind in ("skyline", "windows"):
                town, is_lamp = (layer, seed), layer.kind == "windows" and _is_light(layer.color)
                lights = layer.color if is_lamp else GOLD
                walls = (28, 30, 54) if is_lamp else layer.color
                painter = self._town(layer, seed, walls, lights if layer.kind == "windows" else None)
            else:
                painter = {"band": self._band, "smoke": self._smoke, "stars": self._stars}[layer.kind](
                    layer, seed
                )
            self._painters.append((layer, painter))

    def draw(self, frame: Picture, now: int, left: int, top: int) -> None:
        frame.paste(self._sky)
        for layer, paint in self._painters:
            paint(frame, round(left * layer.depth), round(layer.y * self._lens.zoom - top * layer.depth), now)

    def _dots(self, layer: Layer) -> int:
        """Its height, as far as it has detail."""
        zoom = self._lens.zoom
        height = self._lens.height - layer.y * zoom if layer.h is None else layer.h * zoom
        return min(max(round(height / self._lens.dot), 8), _TALLEST)

    def _band(self, layer: Layer, seed: int) -> Painter:
        def paint(frame: Picture, scroll: int, top: int, now: int) -> None:
            height = frame.height - top if layer.h is None else round(layer.h * self._lens.zoom)
            fill(frame, layer.color, 0, top, frame.width, height)

        return paint

    def _town(self, layer: Layer, seed: int, walls: Colour | None, lights: Colour | None) -> Painter:
        strip = enlarged(_buildings(self._dots(layer), seed, walls, lights), self._lens.dot)
        stencil = stencil_of(strip)

        def paint(frame: Picture, scroll: int, top: int, now: int) -> None:
            _repeat(frame, strip, stencil, scroll, top)
            if walls:
                fill(frame, walls, 0, top + strip.height, frame.width, frame.height - top)

        return paint

    def _stars(self, layer: Layer, seed: int) -> Painter:
        dot, dots = self._lens.dot, self._dots(layer)
        bright = layer.color if _is_light(layer.color) else WHITE
        tones = [mix((60, 66, 108), bright, share) for share in (0.15, 0.35, 0.6, 1)]
        stars = [
            (int(noise(seed, n, 0) * _SPAN) * dot, int(noise(seed, n, 1) ** 1.4 * dots) * dot, n)
            for n in range(dots * 3 // 4)
        ]

        def paint(frame: Picture, scroll: int, top: int, now: int) -> None:
            for along, down, n in stars:
                level = n % 3 + ((now + 37 * n) % (90 + n % 70) < 24)
                for x in range((along - scroll) % (_SPAN * dot), frame.width, _SPAN * dot):
                    if n % 15 == 2:
                        fill(frame, tones[level - 2], x - dot, top + down, 3 * dot, dot)
                        fill(frame, tones[level - 2], x, top + down - dot, dot, 3 * dot)
                    fill(frame, tones[level], x, top + down, dot, dot)

        return paint

    def _smoke(self, layer: Layer, seed: int) -> Painter:
        dot, dots = self._lens.dot, self._dots(layer)
        clouds = [enlarged(_cloud(seed + n, min(max(dots // 3, 10), 36), layer.color), dot) for n in range(7)]

        def paint(frame: Picture, scroll: int, top: int, now: int) -> None:
            span = _SPAN * dot
            for n, cloud in enumerate(clouds):
                along = round((n + noise(seed, n)) * span / len(clouds) + now * dot * (0.04 + 0.02 * (n % 4)))
                y = top + round(noise(seed, n, 1) * max(dots * dot - cloud.height, 0))
                for x in range((along - scroll) % span - span, frame.width, span):
                    lay(frame, cloud, x, y)

        return paint

    def _pictures(self, reader: KeyReader, layer: Layer, pictures: list[Picture], rate: float) -> Painter:
        by = (reader.number(layer.art, "scale", layer.line, 0.05, MOST_SCALE) or 1) * self._lens.zoom
        area = sum(max(round(each.width * by), _SPAN) * round(each.height * by) for each in pictures)
        limits.STAGE_PICTURE.check(
            area, Place(reader.scene.file, line=layer.line), "lower the layer's scale, or use smaller art"
        )
        tint = reader.colour(layer.art, "tint", layer.line)
        strips = [enlarged(tinted(each, tint) if tint else each, by) for each in pictures]
        # A narrow picture is widened once, rather than laid many times on every frame.
        strips = [
            Image.fromarray(np.tile(np.asarray(each), (1, max(_SPAN // each.width, 1), 1))) for each in strips
        ]
        frames = [(each, stencil_of(each)) for each in strips]

        def paint(frame: Picture, scroll: int, top: int, now: int) -> None:
            _repeat(frame, *frames[int(now * rate / FPS) % len(frames)], scroll, top)

        return paint


def _repeat(frame: Picture, strip: Picture, stencil: Picture, scroll: int, top: int) -> None:
    for x in range(-(scroll % strip.width), frame.width, strip.width):
        lay(frame, strip, x, top, stencil)


def _is_light(colour: Colour) -> bool:
    return luma((colour[0], colour[1], colour[2])) >= _LIGHT


def _usual_layers(scene: Scene, lens: Lens) -> tuple[Layer, ...]:
    sight = lens.height / lens.zoom
    lowest = scene.height * scene.tile - sight  # The camera, at the bottom of the stage.
    return tuple(
        Layer(
            kind,
            kind,
            depth,
            colour,
            round(y * sight + depth * lowest),
            round(h * sight),
            MappingProxyType({}),
            0,
        )
        for kind, depth, colour, y, h in (
            ("stars", 0.02, _NIGHT, 0, 0.6),
            ("smoke", 0.06, (104, 88, 136), 0.1, 0.4),
            ("skyline", 0.12, (52, 44, 84), 0.34, 0.5),
            ("windows", 0.3, (31, 30, 58), 0.48, 0.52),
        )
    )


def _sky(lens: Lens, zenith: Colour) -> Picture:
    """Bands that warm towards the horizon, with a checker where two meet."""
    bands, horizon = 12, mix(zenith, _DUSK, 0.62)
    y, x = np.mgrid[: math.ceil(lens.height / lens.dot), : math.ceil(lens.width / lens.dot)]
    band = np.minimum((y + 3 * ((x + y) % 2)) * bands // len(y), bands - 1)
    tones = np.array([mix(zenith, horizon, (n / (bands - 1)) ** 1.7) for n in range(bands)], np.uint8)
    return enlarged(Image.fromarray(tones[band]), lens.dot).crop((0, 0, lens.width, lens.height))


def _buildings(height: int, seed: int, walls: Colour | None, lights: Colour | None) -> Picture:
    strip, x = blank(_SPAN, height), 0
    while x < _SPAN:
        width = 18 + 5 * int(noise(seed, x, 0) * 5)
        width = _SPAN - x if _SPAN - x - width < 18 else width
        roof, style = round(height * (0.12 + 0.55 * noise(seed, x, 1))), int(noise(seed, x, 2) * 5)
        if walls:
            wall, rim = (*walls, 255), (*mix(walls, WHITE, 0.07), 255)
            fill(strip, wall, x, roof, width, height)
            fill(strip, rim, x, roof, width, 1)
            fill(strip, rim, x, roof, 1, (height - roof) * 2 // 3)
            # A mast, a stepped crown, a water tank, chimneys, or nothing.
            for dx, wide, up, tall in (
                ((5, 1, 11, 11), (3, 5, 2, 2)),
                ((3, width - 6, 4, 4), (7, width - 14, 8, 4)),
                ((4, 7, 8, 6), (5, 1, 2, 2), (9, 1, 2, 2), (6, 3, 9, 1)),
                ((3, 3, 5, 5), (9, 3, 7, 7)),
                (),
            )[style]:
                fill(strip, wall, x + dx, roof - up, wide, tall)
        for y in range(roof + 4, height - 3, 6) if lights else ():
            for across in range(x + 3, x + width - 3, 5):
                if lights and (chance := noise(seed, across, y)) < 0.3:
                    glow = 0.6 if chance < 0.06 else 0.28 if chance < 0.15 else 0.09
                    pane = (*mix(walls, lights, glow), 255) if walls else (*lights, round(255 * glow))
                    fill(strip, pane, across, y, 2, 3)
        x += width
    return strip


def _cloud(seed: int, height: int, colour: Colour) -> Picture:
    picture = blank(5 * height, height)
    draw = ImageDraw.Draw(picture)
    for drop, tone in ((0, (*mix(colour, WHITE, 0.18), 84)), (max(height // 10, 1), (*colour, 72))):
        for n in range(9):
            radius = height * (0.14 + 0.34 * math.sin(math.pi * (n + 0.5) / 9) * (0.5 + 0.5 * noise(seed, n)))
            x = height * (0.6 + 0.47 * n)
            draw.ellipse(
                (x - 1.6 * radius, height - 1.8 * radius + drop, x + 1.6 * radius, height + 0.2 * radius),
                tone,
            )
    return picture
