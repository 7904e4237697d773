"""The built-in tiles, each 16 dots square."""

import math
from functools import cache, lru_cache

from PIL import ImageDraw

from bonesmith.play.stage.view.camera import DOTS
from bonesmith.play.stage.view.paint import (
    INK,
    LETTERS,
    Colour,
    Picture,
    blank,
    fill,
    mix,
    noise,
    outlined,
    written,
)

STONE = (104, 100, 132)
FLAMES, VARIANTS = 8, 6
_LAST = DOTS - 1
_LIGHT = (255, 236, 214)
_STANDING = (
    "....G...... .G..g..G... .g.gg..g..G ..ggeg.ge.g .egeegeegge",
    ".yyy. yYWYy yYYYy .sss. ..S.. ..S.. ..S.. ..S.. ..S.. ..S.. ..S.. ..s.. .sss.",
    "..R.....P. .RYR...PYP ..R..G..P. ..g..g..g. .gg.ge.gg. ..egeege..",
    "...SS..... ..SwSS.... .SSSSss.S. sSSssssSss",
    "NNNNNNNN NuunuuuN NnnnnnnN NuuununN NNNNNNNN ...nu... ...nu... ...nu...",
    "...Gg.... .GGgggG.. Gggegggg. ggegggegg .eegeeee.",
)
_HANGING = ("..s.. ..s.. ..s.. .sSs. sSSSs yYWYy .yYy.", "ge..eg .g..g. Ge..eG .g...g .eG... .g.... G.....")
_WALL = "ssssssss sddddddS sSSSSSSS sddddddS sSSSSSSS sddddddS SSSSSSSS"


@lru_cache(512)
def solid(stone: Colour, bare: tuple[bool, bool, bool, bool], buried: bool, variant: int) -> Picture:
    """`bare` is whether the top, right, bottom and left meet something other than a solid."""
    top, right, bottom, left = bare
    stone = mix(stone, INK, 0.28) if buried else stone
    picture = blank(DOTS, DOTS)
    picture.paste((*mix(stone, INK, 0.55), 255), (0, 0, DOTS, DOTS))
    for course in range(4):
        for x in range(-4 * (course % 2), DOTS, 8):
            # A brick that crosses into the next tile has the same tone in both.
            tone = noise(variant, course, x) if 0 <= x <= 8 else 0.5
            brick = mix(stone, INK, 0.1 + 0.28 * tone)
            fill(picture, (*brick, 255), x, 4 * course, 7, 3)
            fill(picture, (*mix(brick, _LIGHT, 0.04 if buried else 0.1), 255), x, 4 * course, 7, 1)
    draw = ImageDraw.Draw(picture)
    for is_bare, edge, inner, shade in (
        (left, (0, 0, 0, _LAST), (1, 0, 1, _LAST), mix(stone, _LIGHT, 0.18)),
        (right, (_LAST, 0, _LAST, _LAST), (_LAST - 1, 0, _LAST - 1, _LAST), mix(stone, INK, 0.5)),
        (bottom, (0, _LAST, _LAST, _LAST), (1, _LAST - 1, _LAST - 1, _LAST - 1), mix(stone, INK, 0.6)),
    ):
        if is_bare:
            draw.line(inner, shade)
            draw.line(edge, INK)
    if top:
        for y, share in enumerate((0.7, 0.4, 0.28)):
            draw.line((0, y, _LAST, y), mix(stone, _LIGHT, share))
        draw.line((0, 3, _LAST, 3), mix(stone, INK, 0.7))
        draw.line((_LAST, 1, _LAST, 2), stone)
        draw.point((2 + 2 * variant, 2), stone)
    return picture


@cache
def ledge(ends_left: bool, ends_right: bool) -> Picture:
    picture = blank(DOTS, DOTS)
    picture.paste(
        written("YNNNNNNNNNNNNNNn NNNNnnNNNNNNNNNn nwnnnnnnnnnnnwnu uuuuuuuuuuuuuuuu kkkkkkkkkkkkkkkk")
    )
    if ends_left:
        picture.alpha_composite(written("kSSsk kSsk. ksk.. .k..."), (1, 4))
    if ends_right:
        picture.alpha_composite(written("kSSsk .kSsk ..ksk ...k."), (10, 4))
    return picture


@cache
def ladder(is_top: bool) -> Picture:
    rungs = "..kyo......yok.. ..kyoyyyyyyyok.. ..kyonnnnnnyok.. ..kyo......yok.. " * 4
    picture = written(rungs)
    if is_top:
        picture.paste(written("wWWWWWWWWWWWWWWw SSSSSSSSSSSSSSSS kkkyokkkkkkyokkk"))
    return picture


@cache
def flames(phase: int) -> Picture:
    """Joins itself sideways, and loops over `FLAMES` phases."""
    picture, turn = blank(DOTS, DOTS), 2 * math.pi * phase / FLAMES
    for x in range(DOTS):
        along = 2 * math.pi * x / DOTS
        height = (
            7 + 6 * abs(math.sin(1.5 * along + 0.6 * math.sin(turn))) ** 3 + 2.5 * math.sin(2 * along - turn)
        )
        for letter, share in (("m", 1), ("r", 0.9), ("o", 0.68), ("y", 0.46), ("Y", 0.24)):
            fill(picture, (*LETTERS[letter], 255), x, DOTS - round(height * share), 1, DOTS)
    for x, start in ((3, 0), (11, 4)):
        fill(picture, (*LETTERS["y"], 255), x + phase // 2 % 2, 5 - (phase + start) % FLAMES, 1, 1)
    return picture


@cache
def cable(before: int | None, after: int | None) -> Picture:
    """Three tiles tall, with its own in the middle. Each argument is the step in rows to a neighbour."""
    picture, middle = blank(DOTS, 3 * DOTS), 3 * DOTS // 2
    draw, half = ImageDraw.Draw(picture), DOTS // 2
    for drop, letter in ((1, "d"), (0, "w")):
        for step, x in ((before, 0), (after, DOTS)):
            if step is not None:
                draw.line((half, middle + drop - 1, x, middle + drop - 1 + step * half), LETTERS[letter])
    if before is None or after is None:
        picture.alpha_composite(outlined(written(".yy. yYyo yyko .oo.")), (half - 3, middle - 4))
    return picture


@cache
def decor(on_floor: bool, under_roof: bool, variant: int) -> Picture:
    """Plants and street furniture on a floor, lamps and vines under a roof, and otherwise a vent."""
    rows = _STANDING[variant] if on_floor else _HANGING[variant % 2] if under_roof else _WALL
    thing, picture = outlined(written(rows)), blank(DOTS, DOTS)
    y = DOTS + 1 - thing.height if on_floor else -1 if under_roof else 3
    picture.paste(thing, ((DOTS - thing.width) // 2, y))
    return picture
