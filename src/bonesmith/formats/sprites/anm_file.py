"""`.anm`, the recipe of an animation: what it is made from, and a checksum of each frame."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from bonesmith.base import limits
from bonesmith.base.codes import FIELD_MISSING, FIELD_VALUE
from bonesmith.base.findings import Place
from bonesmith.base.statements import Source, Statement, quoted

_KEYWORDS = ("format", "sprite", "rig", "kind", "mot", "frames", "pad", "fps", "loop", "palette", "frame")
_CHECKSUM = re.compile(r"[0-9a-f]{16}")
_AGAIN = "write the recipe again with `bonesmith sprite anim ... --out-anm`"


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """Paths are text, as they were written. There is a `kind` or a `mot`, never both.

    `checksums` has one for each frame. `fps`, `loop` and `palette` (a checksum too) are compared if given.
    `places` is where the file says each thing, by keyword, or as `frame N`.
    """

    sprite: str
    rig: str | None = None
    kind: str | None = None
    mot: str | None = None
    frames: int | None = None
    pad: int | None = None
    fps: int | None = None
    loop: bool | None = None
    palette: str | None = None
    checksums: tuple[str, ...] = ()
    places: Mapping[str, Place] = field(default_factory=dict, compare=False)

    def at(self, keyword: str) -> Place:
        return self.places.get(keyword, Place())


def read_anm(path: Path) -> Recipe:
    return _recipe(Source.read(path))


def parse_anm(text: str, file: str) -> Recipe:
    return _recipe(Source(text, file))


def anm_text(recipe: Recipe) -> str:
    values = {
        "sprite": recipe.sprite,
        "rig": recipe.rig,
        "kind": recipe.kind,
        "mot": recipe.mot,
        "frames": recipe.frames,
        "pad": recipe.pad,
        "fps": recipe.fps,
        "loop": None if recipe.loop is None else "yes" if recipe.loop else "no",
        "palette": recipe.palette,
    }
    lines = ["format anm/1"]
    lines += [f"{keyword} {quoted(str(value))}" for keyword, value in values.items() if value is not None]
    lines += [f"frame {index} {checksum}" for index, checksum in enumerate(recipe.checksums)]
    return "\n".join(lines) + "\n"


def _recipe(source: Source) -> Recipe:
    once: dict[str, Statement] = {}
    frames: list[Statement] = []
    for line in source.statements():
        if line.keyword not in _KEYWORDS:
            line.unknown(_KEYWORDS)
        elif line.keyword == "frame":
            frames.append(line)
        elif first := once.get(line.keyword):
            message = f"`{line.keyword}` is given twice, first on line {first.line}"
            line.fail(FIELD_VALUE, message, fix="keep one of the two lines")
        else:
            once[line.keyword] = line
            if line.keyword == "format":
                line.version("anm")
            else:
                line.takes(1)
    if not source.findings:  # Otherwise, what is missing is likely the line that was misspelt.
        _check_whole(source, once, len(frames))

    def text(keyword: str) -> str | None:
        return once[keyword].text(0) if keyword in once else None

    def number(keyword: str, least: int, most: int) -> int | None:
        return once[keyword].integer(0, least=least, most=most) if keyword in once else None

    count = number("frames", 1, limits.MOTION_FRAMES.most)
    recipe = Recipe(
        sprite=text("sprite") or "",
        rig=text("rig"),
        kind=text("kind"),
        mot=text("mot"),
        frames=len(frames),
        pad=number("pad", 0, limits.SPRITE_SIDE.most),
        fps=number("fps", 1, limits.FRAMES.most),
        loop=once["loop"].choice(0, ("yes", "no"), "answer") == "yes" if "loop" in once else None,
        palette=_checksum(once["palette"], 0) if "palette" in once else None,
        checksums=_checksums(frames),
        places={keyword: line.at for keyword, line in once.items()}
        | {f"frame {index}": line.at for index, line in enumerate(frames)},
    )
    if count not in (None, len(frames)) and not source.findings:
        message = f"the recipe promises {count} frames, and has checksums for {len(frames)}"
        once["frames"].fail(FIELD_VALUE, message, fix=_AGAIN)
    source.finish()
    return recipe


def _check_whole(source: Source, once: Mapping[str, Statement], frames: int) -> None:
    lacking = {
        "`sprite PATH`": "sprite" not in once,
        "`kind KIND` or `mot PATH`": "kind" not in once and "mot" not in once,
        "`rig PATH`, which a `mot` needs": "mot" in once and "rig" not in once,
        "`frame 0 CHECKSUM`": not frames,
    }
    source.findings += [
        FIELD_MISSING.fail(f"the recipe has no line {line}", source.at(1), fix=f"add it, or {_AGAIN}")
        for line, is_lacking in lacking.items()
        if is_lacking
    ]
    if "kind" in once and "mot" in once:
        once["mot"].fail(FIELD_VALUE, "a recipe has a `kind` or a `mot`, not both", fix="remove one of them")


def _checksums(frames: list[Statement]) -> tuple[str, ...]:
    in_order = True
    for index, line in enumerate(frames):
        line.takes(2)
        if (number := line.integer(0)) != index and line.sound and in_order:
            in_order = False
            fix = f"list every frame once, in order from 0, or {_AGAIN}"
            line.fail(FIELD_VALUE, f"frame {number} stands where frame {index} should", fix=fix)
    return tuple(_checksum(line, 1) for line in frames)


def _checksum(line: Statement, word: int) -> str:
    text = line.text(word).lower()
    if line.has(word) and not _CHECKSUM.fullmatch(text):
        message = f'"{text[:40]}" is not a checksum of 16 hex digits'
        line.fail(FIELD_VALUE, message, fix=_AGAIN, found=text[:40])
    return text
