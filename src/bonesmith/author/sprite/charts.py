"""Tone maps laid out for reading: with coordinates, or side by side."""

import re
from collections.abc import Sequence

from bonesmith.author.sprite.facts import fact_table, facts_of
from bonesmith.author.sprite.tones import tone_map
from bonesmith.formats.sprites.sprite import Sprite

_PAGE = 160  # columns of text
_GUTTER = "   "


def ruled(sprite: Sprite) -> list[str]:
    """The tone map under a ruler of x. Each row has its y, and its opaque runs, so that nobody counts."""
    margin = len(str(sprite.height - 1))
    tens = "".join(str(x).ljust(10) for x in range(0, sprite.width, 10)).rstrip()
    lines = [f"{'':{margin}} {tens}", f"{'':{margin}} {''.join(str(x % 10) for x in range(sprite.width))}"]
    for y, row in enumerate(tone_map(sprite)):
        runs = " ".join(f"{run.start()},{run.end() - 1}" for run in re.finditer(r"[^.]+", row))
        lines.append(f"{y:{margin}} {row}  {runs}".rstrip())
    return lines


def side_by_side(labels: Sequence[str], sprites: Sequence[Sprite]) -> list[str]:
    """Tone maps with their anchors on one line, each over its facts. A wide set wraps."""
    anchors = [min(max(sprite.anchor[1], 0), sprite.height) for sprite in sprites]
    below = max(sprite.height - anchor for sprite, anchor in zip(sprites, anchors, strict=True))
    tables = [fact_table(facts_of(sprite)) for sprite in sprites]
    heads = ["", *[""] * (max(anchors) + below), "", *tables[0]]
    bands = [[heads]]
    for label, sprite, anchor, table in zip(labels, sprites, anchors, tables, strict=True):
        art = [""] * (max(anchors) - anchor) + tone_map(sprite) + [""] * (below - sprite.height + anchor)
        column = [label, *art, "", *table.values()]
        if len(bands[-1]) > 1 and sum(_width(each) + len(_GUTTER) for each in [*bands[-1], column]) > _PAGE:
            bands.append([heads])
        bands[-1].append(column)
    lines = []
    for band in bands:
        widths = [_width(column) for column in band]
        lines += [
            *(_GUTTER.join(map(str.ljust, row, widths)).rstrip() for row in zip(*band, strict=True)),
            "",
        ]
    return lines[:-1]


def _width(column: Sequence[str]) -> int:
    return max(map(len, column))
