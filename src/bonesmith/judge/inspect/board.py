"""What the layers draw on: an overlay, the labels that wait for a place, the key and the legend."""

import unicodedata
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bonesmith.base.pixels import Pixels
from bonesmith.formats.viewport import Viewport
from bonesmith.judge.inspect.legend import Mark, Pair
from bonesmith.judge.inspect.palette import Rgb
from bonesmith.judge.overlay import INK, TEXT, Colour, Overlay, Points
from bonesmith.judge.placing import Rectangle

Phrases = list[tuple[str, Colour]]

SMALL = 13
_LONGEST_NAME = 32
_CROWD = 70  # labels, past which they are written small
_MOST_LABELS = 300
_MOST_NUMBERS = 60
_NEIGHBOURHOOD = 45  # pixels


class _Wanted(NamedTuple):
    mark: Mark
    text: str
    place: Points
    colour: Rgb
    minor: bool


class Board:
    """Labels are placed last, when every mark that they should keep off is known."""

    def __init__(self, picture: Pixels, viewport: Viewport) -> None:
        self.viewport = viewport
        self.overlay = Overlay(picture, viewport)
        self.marks: list[Mark] = []
        self.key: list[str | Phrases] = []
        self.aliases: dict[str, str] = {}
        self.unlabelled: list[str] = []
        self._wanted: list[_Wanted] = []
        self._notes: list[tuple[str, Points, Rgb]] = []

    def in_view(self, places: ArrayLike) -> np.ndarray[Any, np.dtype[np.bool_]]:
        pixels = self.overlay.pixels_of(places)
        return np.asarray(((pixels >= 0) & (pixels <= (self.overlay.width, self.overlay.height))).all(axis=1))

    def spelt(self, name: str) -> str:
        """The name, or as much as the font can write of it, with a number that the legend explains."""
        if name.isascii() and name.isprintable() and 0 < len(name.strip()) == len(name) <= _LONGEST_NAME:
            return name
        if name not in self.aliases:
            plain = "".join(letter for letter in unicodedata.normalize("NFKD", name) if " " <= letter <= "~")
            if len(plain) > _LONGEST_NAME:
                plain = f"{plain[:10]}..{plain[-16:]}"
            self.aliases[name] = f"{plain.strip()}~{len(self.aliases) + 1}"
        return self.aliases[name]

    def record(self, layer: str, name: str, colour: Rgb, world: ArrayLike, **facts: Any) -> Mark:
        points = np.asarray(world, float).reshape(-1, 2)
        mark = Mark(
            layer=layer,
            name=name,
            colour=bytes(colour).hex(),
            world=_pairs(points, 3),
            pixels=_pairs(self.overlay.pixels_of(points), 1),
            label=None,
            label_box=None,
            **facts,
        )
        self.marks.append(mark)
        return mark

    def label(self, mark: Mark, place: Points, colour: Rgb, prefix: str = "", *, minor: bool = False) -> None:
        """Asks for a mark's name to be written. Minor ones wait for the rest."""
        self._wanted.append(_Wanted(mark, prefix + self.spelt(mark.name), place, colour, minor))

    def note(self, text: str, place: Points, colour: Rgb) -> None:
        """Asks for a few characters right beside a place. They are left out if there is no room."""
        self._notes.append((text, place, colour))

    def write_labels(self) -> None:
        for text, place, colour in self._notes[:_MOST_LABELS]:
            self.overlay.label(text, place, colour, gap=4, size=SMALL, reach=13)
        wanted = sorted(self._wanted, key=lambda each: each.minor)
        self.unlabelled = [each.mark.name for each in wanted[_MOST_LABELS:]]
        wanted = self._crowded_first(wanted[:_MOST_LABELS])
        size = SMALL if len(wanted) > _CROWD else TEXT
        numbered: Phrases = []
        for mark, text, place, colour, _ in wanted:
            box = self.overlay.label(text, place, colour, size=size, clean=True)
            if box is None and len(numbered) < _MOST_NUMBERS:
                number = str(len(numbered) + 1)
                if (box := self.overlay.label(f"#{number}", place, colour, size=size)) is not None:
                    numbered.append((f"#{number} {text}", colour))
                    text = f"#{number}"
            if box is None:
                self.unlabelled.append(mark.name)
            else:
                mark.label, mark.label_box = text, _whole(box)
        if numbered:
            self.key.append(numbered)
        if self.aliases:
            self.key.append("A name with ~N is spelt out in the command's output.")
        if self.unlabelled:
            self.key.append([(f"{len(self.unlabelled)} left unlabelled: zoom with --bone or --slot.", INK)])

    def _crowded_first(self, wanted: list[_Wanted]) -> list[_Wanted]:
        """The middle of a crowd needs a way out before its edge is built over."""
        pixels = self.overlay.pixels_of([each.place for each in wanted])
        gaps = np.linalg.norm(pixels[:, None] - pixels, axis=2)
        crowding = np.exp(-gaps / _NEIGHBOURHOOD).sum(axis=1)
        order = sorted(range(len(wanted)), key=lambda index: (wanted[index].minor, -crowding[index]))
        return [wanted[index] for index in order]


def _pairs(points: Points, digits: int) -> list[Pair]:
    return [(x, y) for x, y in (points.round(digits) + 0.0).tolist()]


def _whole(box: Rectangle) -> tuple[int, int, int, int]:
    return round(box.left), round(box.top), round(box.right), round(box.bottom)
