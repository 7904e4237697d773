"""Draws the game's art into art/. Each part faces up, with its bone at (0, 0) and y down."""

import json
import math
import random
from itertools import pairwise
from pathlib import Path

from PIL import Image, ImageColor, ImageDraw, ImageFilter
from shapely import LineString, MultiPoint, Point, Polygon, box, get_parts, union_all
from shapely.affinity import rotate, scale, translate
from shapely.geometry.base import BaseGeometry as Shape

ART = Path(__file__).parent / "art"
FINE = 4  # Drawn this much larger, then reduced, for smooth edges.
INK, CREAM, STEEL, LEATHER = "#2b2135", "#f6f1e4", "#66708a", "#7a4a32"
TEAL, AMBER, MINT, PLUM, CORAL, LIME = "#1f9e9a", "#ff9d1c", "#5cf2ff", "#8347ad", "#f0627e", "#d8f542"
SAND = "#e6c794"

Layers = list[tuple[Shape, str]]


def oval(x: float, y: float, across: float, down: float) -> Shape:
    return scale(Point(x, y).buffer(1), across, down)


def limb(*joints: tuple[float, float, float]) -> Shape:
    """Discs of x, y and radius, each joined to the next."""
    discs = [oval(x, y, radius, radius) for x, y, radius in joints]
    return union_all([(a | b).convex_hull for a, b in pairwise(discs)])


def both(shape: Shape) -> Shape:
    return shape | scale(shape, -1, 1, origin=(0, 0))


def shade(colour: str, factor: float) -> str:
    return "#" + "".join(f"{min(255, round(each * factor)):02x}" for each in ImageColor.getrgb(colour))


def solid(shape: Shape, colour: str, rim: float = 2.0) -> Layers:
    """Inked, and lit from straight above so that it looks right however it is turned."""
    return [(shape.buffer(1.5), INK), (shape, shade(colour, 0.76)), (shape.buffer(-rim), colour)]


def ranger() -> dict[str, Layers]:
    hem = union_all([oval(x, 39 - abs(x) * 0.35, 7, 7) for x in (-17, -6, 6, 17)])
    cape = Polygon([(-17, -2), (17, -2), (24, 32), (0, 40), (-24, 32)]) | hem
    folds = both(LineString([(7, 14), (11.5, 38)]).buffer(0.8)) | LineString([(0, 20), (0, 39)]).buffer(0.8)
    helmet = oval(0, 0, 13, 14)
    flash = [(math.sin(n * math.pi / 5), math.cos(n * math.pi / 5), 6 if n % 2 else 15) for n in range(10)]
    star = Polygon([(x * reach, -y * reach * 1.4 - 10) for x, y, reach in flash])
    return {
        "boot": [*solid(limb((0, -7, 6), (0, 6, 4.5)), LEATHER), (oval(0, -8.5, 4, 3), "#c99560")],
        "cape": [*solid(cape, TEAL, 3), (folds, shade(TEAL, 0.76))],
        "body": solid(oval(0, 2, 21, 14), TEAL) + solid(limb((-11, 18, 5), (11, 18, 5)), "#c8553d"),
        "arms": solid(limb((20, 0, 6), (21, -14, 5), (9, -22, 4)), "#3d4a73")
        + solid(limb((-20, -2, 6), (-15, -22, 5), (-2, -37, 4)), "#3d4a73")
        + solid(oval(6, -23, 4.5, 4.5) | oval(-4, -37, 4.5, 4.5), LEATHER, 1)
        + solid(both(oval(19, 0, 8, 9)), CREAM),
        "gun": solid(box(-2, -42, 2, -20), STEEL, 1)
        + solid(box(-3, -22, 3, 4).buffer(1.5), STEEL)
        + solid(limb((0, -42, 4), (0, -37, 4)), MINT, 1)
        + [(box(-3.5, y, 3.5, y + 1.5), INK) for y in (-18, -14, -10)],
        "flash": [(star, "#ffd95e"), (scale(star, 0.55, 0.55), "#ffffff")],
        "head": solid(both(oval(13, 1, 3, 5)), STEEL, 1)
        + solid(helmet, CREAM)
        + solid(oval(0, -11, 11, 6.5) - oval(0, 3, 15, 10), AMBER, 1)
        + [(box(-2, -5, 2, 14) & helmet, "#c8553d")],
    }


def beetle() -> dict[str, Layers]:
    shell = oval(0, 24, 29, 36) | limb((0, 40, 16), (0, 60, 4))
    wings = shell - box(-0.8, -20, 0.8, 70)
    spots = both(oval(14, 17, 6, 7) | oval(15, 35, 4, 5) | oval(7, 47, 2.5, 3))
    jaw = limb((9, -14, 4), (14, -25, 3.5), (10, -34, 2.5), (4, -38, 0.8))
    return {
        "shell": [*solid(wings, PLUM, 4), (spots.buffer(1.2), shade(PLUM, 0.6)), (spots, CORAL)],
        "thorax": solid(both(limb((14, -10, 7), (27, -22, 1))), CORAL)
        + solid(oval(0, -8, 22, 18), PLUM, 4)
        + [(limb((0, -17, 2), (0, -1, 4)), shade(PLUM, 1.3))],
        "face": solid(both(jaw), "#f3d9b1", 1.2)
        + solid(oval(0, -7, 15, 13), shade(PLUM, 0.8), 3)
        + solid(both(oval(8, -12, 4.5, 5)), LIME, 0.8)
        + [(both(oval(7.5, -13.5, 1.6, 2.6)), INK)],
        "thigh": solid(limb((0, 0, 4), (0, -22, 6), (0, -44, 4)), shade(PLUM, 0.8)),
        "shin": solid(limb((0, 0, 4.5), (0, -14, 4.5), (0, -50, 1.8)), "#4d3670", 1.5)
        + solid(oval(0, 0, 5, 5), CORAL, 1.5),
        "claw": solid(oval(0, 0, 3.2, 3.2), CORAL, 1),
    }


def marks() -> dict[str, Layers]:
    sole = limb((0, -7, 5.5), (0, -1, 4.5)) | oval(0, 8, 4, 3.5)
    return {
        "boot_print": [(sole - union_all([box(-9, y, 9, y + 1.2) for y in (-9, -5.5, -2)]), "#a47c4c")],
        "claw_print": [(union_all([limb((0, 2, 2), (x, -5, 0.8)) for x in (-4.5, 0, 4.5)]), "#a47c4c")],
    }


def ground() -> Layers:
    pick = random.Random(4)
    layers = [(box(0, 0, 960, 600), SAND)]
    for _ in range(26):
        x, y, length = pick.uniform(-80, 900), pick.uniform(0, 620), pick.randint(10, 22)
        ridge = LineString([(x + 10 * n, y - 2 * n + 7 * math.sin(n / 2.4 + x)) for n in range(length)])
        drift = union_all(
            [oval(*at, 9, 0.1 + 5 * math.sin(n / length * math.pi)) for n, at in enumerate(ridge.coords)]
        )
        drift = drift.buffer(12).buffer(-12)
        layers += [(translate(drift, 0, 3), shade(SAND, 0.965)), (drift, shade(SAND, 1.03))]
    for _ in range(130):
        size = pick.uniform(1, 2.6)
        layers.append((oval(pick.uniform(0, 960), pick.uniform(0, 600), size * 1.3, size), shade(SAND, 0.88)))
    for x, y, size in [
        (40, 540, 52),
        (112, 580, 30),
        (905, 50, 56),
        (835, 22, 28),
        (930, 560, 34),
        (20, 150, 26),
    ]:
        around = [rotate(Point(x + size * pick.uniform(0.8, 1), y), n * 45 + x, (x, y)) for n in range(8)]
        rock = MultiPoint(around).convex_hull.buffer(3)
        layers += [(rock.buffer(7), shade(SAND, 0.88)), *solid(rock, "#b98a6e", size / 4)]
    for x, y in [(130, 520), (845, 100), (880, 570), (50, 195), (470, 590), (380, 14)]:
        layers.append((oval(x, y, 25, 25), shade(SAND, 0.92)))
        for reach, turn, green in [(25, 0, "#6f9a58"), (15, 25, "#9cc072")]:
            leaf = limb((x, y, 2), (x, y - reach / 2, 4), (x, y - reach, 0.5))
            leaves = union_all([rotate(leaf, n * 360 / 7 + turn + x, (x, y)) for n in range(7)])
            layers += solid(leaves, green, 1.2)
    return layers


def painted(layers: Layers, left: int, top: int, right: int, bottom: int) -> Image.Image:
    image = Image.new("RGBA", ((right - left) * FINE, (bottom - top) * FINE))
    for shape, colour in layers:
        for part in get_parts(shape):
            outline = [((x - left) * FINE, (y - top) * FINE) for x, y in part.exterior.coords]
            if outline:
                ImageDraw.Draw(image).polygon(outline, colour)
    return image.reduce(FINE)


def main() -> None:
    ART.mkdir(exist_ok=True)
    anchors = {}
    for name, layers in (ranger() | beetle() | marks()).items():
        left, top, right, bottom = (
            round(side) for side in union_all([s for s, _ in layers]).buffer(2).bounds
        )
        painted(layers, left, top, right, bottom).save(ART / f"{name}.png", optimize=True)
        anchors[name] = [-left, -top]
    (ART / "anchors.json").write_text(json.dumps(anchors) + "\n")
    shadow = Image.new("RGBA", (96, 96), INK)
    disc = painted([(oval(0, 0, 34, 34), "#00000040")], -48, -48, 48, 48)
    shadow.putalpha(disc.getchannel("A").filter(ImageFilter.GaussianBlur(5)))
    shadow.save(ART / "shadow.png", optimize=True)
    floor = painted(ground(), 0, 0, 960, 600).convert("RGB")
    floor.quantize(128, Image.Quantize.MAXCOVERAGE).save(ART / "ground.png", optimize=True)


if __name__ == "__main__":
    main()
