"""Marks and labels over a picture, and captions and panels around it.

    overlay = Overlay(pixels, viewport)
    overlay.ring((x, y), 12, RED)
    overlay.label("hand", (x, y), RED, gap=12)
    picture = captioned(overlay.finish(), "walk at 0.250 s")

Places are in world units, or in pixels if there is no viewport. Widths and radii are always pixels.
A place that is not finite is left out, and one far outside the picture costs nothing.
"""

import math
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw, ImageFont

from bonesmith.base.pixels import Pixels
from bonesmith.formats.pictures.contact import legible
from bonesmith.formats.viewport import Viewport
from bonesmith.judge.placing import Rectangle, Room, nearest_on

Colour = tuple[int, int, int] | tuple[int, int, int, int]
Points = NDArray[np.float64]

PAPER, INK, HALO = (44, 46, 52), (240, 240, 240), (16, 17, 20)
RED, ORANGE, YELLOW, GREEN = (255, 92, 92), (255, 166, 60), (255, 226, 80), (96, 230, 120)
CYAN, BLUE, MAGENTA, GREY = (80, 220, 245), (120, 160, 255), (255, 120, 235), (170, 174, 184)
TEXT = 15  # pixels; a vision model starts to misread names below about 12
_FINE = 3  # Pillow does not antialias shapes, so they are drawn this much larger and scaled down
_DASH, _RULE, _PAD, _LINE = 6, 2, 6, 21


class Overlay:
    """Draws on a copy of `picture`. What is transparent in it shows `PAPER`."""

    def __init__(self, picture: Pixels, viewport: Viewport | None = None) -> None:
        self.viewport = viewport
        self.height, self.width = picture.shape[:2]
        self.room = Room(self.width, self.height)
        self._fine = _opaque(picture).resize(
            (self.width * _FINE, self.height * _FINE), Image.Resampling.NEAREST
        )
        self._pen = ImageDraw.Draw(self._fine, "RGBA")
        self._texts: list[tuple[tuple[float, float], str, Colour, int]] = []

    def pixels_of(self, places: ArrayLike) -> Points:
        """[n, 2] pixels, y down."""
        points = np.asarray(places, np.float64).reshape(-1, 2)
        if self.viewport is None:
            return points
        with np.errstate(all="ignore"):
            return self.viewport.to_pixels(points)

    def line(
        self,
        places: ArrayLike,
        colour: Colour,
        width: float = 2,
        *,
        dashed: bool = False,
        halo: bool = False,
        avoided: bool = True,
    ) -> None:
        """A line through the places. A halo keeps it visible over art of its own colour.

        Labels keep off it if it is `avoided`.
        """
        points = self.pixels_of(places)
        if halo:
            self._stroke(points, HALO, width + 2, dashed, avoided=False)
        self._stroke(points, colour, width, dashed, avoided)

    def arrow(self, start: ArrayLike, end: ArrayLike, colour: Colour, width: float = 2) -> None:
        tail, tip = self.pixels_of(start)[0], self.pixels_of(end)[0]
        length = math.dist(tail, tip)
        if not 0 < length < math.inf:
            return
        along = (tip - tail) / length * (5 + 2.5 * width)
        across = np.array([-along[1], along[0]]) * 0.45
        for shade, extra in ((HALO, 2), (colour, 0)):
            if length > math.hypot(*along):
                self._stroke(np.array([tail, tip - along]), shade, width + extra)
        self._polygon(np.array([tip, tip - along + across, tip - along - across]), HALO, colour, 0.7)

    def ring(self, centre: ArrayLike, radius: float, colour: Colour, width: float = 2) -> None:
        self._circle(centre, radius + 1, None, HALO, width + 2)
        self._circle(centre, radius, None, colour, width)

    def dot(self, centre: ArrayLike, radius: float, colour: Colour) -> None:
        self._circle(centre, radius + 1, colour, HALO, 1)

    def polygon(
        self, places: ArrayLike, outline: Colour | None, fill: Colour | None = None, width: float = 2
    ) -> None:
        """A colour's fourth number is its opacity, 0 to 255."""
        self._polygon(self.pixels_of(places), outline, fill, width)

    def label(
        self,
        text: str,
        place: ArrayLike,
        colour: Colour = INK,
        *,
        gap: float = 5,
        size: int = TEXT,
        reach: float = math.inf,
        clean: bool = False,
    ) -> Rectangle | None:
        """Writes `text` clear of earlier labels, `gap` to `reach` pixels away, with a line to its place.

        Returns the pixels it covers, or None if there is no room or the place is outside the picture.
        Draw the marks first: labels also keep off them where they can. A `clean` label also gives up
        rather than let a leader line run through any label.
        """
        x, y = self.pixels_of(place)[0]
        text = legible(text)
        box = self.room.take(x, y, font(size).getlength(text) + 4, size + 3, gap, reach, clean)
        if box is not None:
            leader = np.array([(x, y), nearest_on(box, x, y)])
            self._stroke(leader, (*HALO, 150), 2.6)
            self._stroke(leader, colour, 1)
            self._texts.append(((box.left + 2, box.top), text, colour, size))
        return box

    def write(self, text: str, x: float, y: float, colour: Colour = INK, size: int = TEXT) -> None:
        """Writes with the top left corner at this pixel. Later labels keep off it."""
        text = legible(text)
        self.room.reserve(Rectangle(x - 2, y, x + font(size).getlength(text) + 2, y + size + 3))
        self._texts.append(((x, y), text, colour, size))

    def grid(self, spacing: float = 70) -> float:
        """Rules and numbers round world values at least `spacing` pixels apart. Returns their step."""
        view = self.viewport
        assert view is not None
        least = spacing / view.scale
        power = 10.0 ** math.floor(math.log10(least))
        step = next(power * times for times in (1, 2, 5, 10) if power * times >= least)
        size, foot = 13, self.height - 17
        for axis, (low, span) in enumerate(((view.x, view.width), (view.y, view.height))):
            for count in range(math.ceil(low / step), math.floor((low + span) / step) + 1):
                at, text = view.to_pixel(count * step, count * step)[axis], f"{count * step:.10g}"
                ends = [0, at, self.width, at] if axis else [at, 0, at, self.height]
                self._pen.line([end * _FINE for end in ends], (*INK, 26 if count else 90), _FINE)
                half = font(size).getlength(text) / 2
                if axis and 9 < at < foot - 9:
                    self.write(text, 4, at - 8, GREY, size)
                elif not axis and half < at < self.width - half:
                    self.write(text, at - half, foot, GREY, size)
        return step

    def finish(self) -> Pixels:
        """The opaque RGBA picture."""
        image = self._fine.reduce(_FINE)
        pen = ImageDraw.Draw(image)
        for (x, y), text, colour, size in self._texts:
            pen.text((round(x), round(y)), text, colour[:3], font(size), stroke_width=2, stroke_fill=HALO)
        return np.asarray(image.convert("RGBA"))

    def _stroke(
        self, points: Points, colour: Colour, width: float, dashed: bool = False, avoided: bool = True
    ) -> None:
        thickness, travelled = max(1, round(width * _FINE)), 0.0
        for start, end in pairwise(points.tolist()):
            if (inside := self._clipped(*start, *end)) is None:
                continue
            x, y, dx, dy = inside
            length = math.hypot(dx, dy)
            if avoided:
                self.room.mark_line(x, y, x + dx, y + dy)
            spans = [(0.0, 1.0)]
            if dashed and length:
                starts = np.arange(-(travelled % (2 * _DASH)), length, 2 * _DASH).tolist()
                spans = [
                    (max(at, 0) / length, min(at + _DASH, length) / length) for at in starts if at > -_DASH
                ]
            for a, b in spans:
                ends = x + a * dx, y + a * dy, x + b * dx, y + b * dy
                self._pen.line([value * _FINE for value in ends], colour, thickness)
            travelled += length

    def _clipped(
        self, x: float, y: float, to_x: float, to_y: float
    ) -> tuple[float, float, float, float] | None:
        """The start and extent of the part of a segment that is in the picture or just outside it."""
        dx, dy, first, last = to_x - x, to_y - y, 0.0, 1.0
        if not math.isfinite(dx + dy):
            return None
        for at, extent, side in ((x, dx, self.width), (y, dy, self.height)):
            if extent:
                a, b = (-_PAD - at) / extent, (side + _PAD - at) / extent
                first, last = max(first, min(a, b)), min(last, max(a, b))
            elif not -_PAD <= at <= side + _PAD:
                return None
        if first > last:
            return None
        return x + first * dx, y + first * dy, (last - first) * dx, (last - first) * dy

    def _polygon(self, points: Points, outline: Colour | None, fill: Colour | None, width: float) -> None:
        # Pillow holds coordinates as C integers.
        if fill is not None and len(points) > 2 and np.abs(points).max() < 1e6:
            self._pen.polygon((points * _FINE).ravel().tolist(), fill)
        if outline is not None:
            self._stroke(np.vstack([points, points[:1]]), outline, width)

    def _circle(
        self, centre: ArrayLike, radius: float, fill: Colour | None, outline: Colour, width: float
    ) -> None:
        x, y = self.pixels_of(centre)[0].tolist()
        if radius > 0 and -radius < x < self.width + radius and -radius < y < self.height + radius:
            box = x - radius, y - radius, x + radius, y + radius
            self._pen.ellipse([edge * _FINE for edge in box], fill, outline, max(1, round(width * _FINE)))
            self.room.mark_box(Rectangle(*box))


def captioned(picture: Pixels, *lines: str | Sequence[tuple[str, Colour]], below: bool = False) -> Pixels:
    """The picture with a bar of text. A line is a string, or phrases in colours; either wraps to fit."""
    height, width = picture.shape[:2]
    face, words, row = font(TEXT), [], -1
    for line in lines:
        row, x = row + 1, float(_PAD)
        if isinstance(line, str):
            phrases, space = [(word, INK) for word in line.split(" ")], face.getlength(" ")
        else:
            phrases, space = list(line), TEXT  # type: ignore[arg-type]
        for phrase, colour in phrases:
            text = "".join(map(legible, phrase))
            if x > _PAD and x + face.getlength(text) > width - _PAD:
                row, x = row + 1, _PAD
            words.append((round(x), _PAD + row * _LINE, text, colour))
            x += face.getlength(text) + space
    bar = (row + 1) * _LINE + 2 * _PAD - 2
    image = Image.new("RGB", (width, height + bar), HALO)
    image.paste(_opaque(picture), (0, 0 if below else bar))
    pen = ImageDraw.Draw(image)
    for left, top, text, shade in words:
        pen.text((left, top + height * below), text, shade[:3], face)
    return np.asarray(image.convert("RGBA"))


def side_by_side(panels: Sequence[Pixels], titles: Sequence[str] = (), columns: int | None = None) -> Pixels:
    """The panels in a row, or in rows of `columns`, each under its title."""
    if titles:
        panels = [captioned(panel, title) for panel, title in zip(panels, titles, strict=True)]
    columns = min(columns or len(panels), len(panels))
    rows = [panels[start : start + columns] for start in range(0, len(panels), columns)]
    widths = [max(panel.shape[1] for panel in panels[column::columns]) + _RULE for column in range(columns)]
    heights = [max(panel.shape[0] for panel in row) + _RULE for row in rows]
    image = Image.new("RGB", (sum(widths) - _RULE, sum(heights) - _RULE), HALO)
    for down, row in enumerate(rows):
        for across, panel in enumerate(row):
            # Flush with the bottom, so that pictures line up even where a title has wrapped.
            image.paste(_opaque(panel), (sum(widths[:across]), sum(heights[: down + 1]) - _RULE - len(panel)))
    return np.asarray(image.convert("RGBA"))


@cache
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def _opaque(picture: Pixels) -> Image.Image:
    image = Image.fromarray(picture).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", image.size, PAPER), image).convert("RGB")
