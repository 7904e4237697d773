"""`ressort.proj`, the style contract: what every sprite of one game shares."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from bonesmith.base.codes import FIELD_MISSING, FIELD_VALUE
from bonesmith.base.files import locate, native
from bonesmith.base.findings import Place
from bonesmith.base.names import suggest
from bonesmith.base.statements import Source, Statement, quoted
from bonesmith.formats.sprites.sil_file import ZONE_CHARACTERS

PROJECT_FILE = "ressort.proj"
# A brief prints the canvas as text. Larger art is imported, and not drawn in characters.
LONGEST_SIDE = 512
CANVAS = (32, 48)
# The legs are roots: under the torso, they would leave the ground whenever the body leans.
BIPED: Mapping[str, str | None] = {
    "torso": None,
    "head": "torso",
    "arm_back": "torso",
    "arm_back_lower": "arm_back",
    "arm_front": "torso",
    "arm_front_lower": "arm_front",
    "leg_back": None,
    "leg_back_lower": "leg_back",
    "leg_front": None,
    "leg_front_lower": "leg_front",
}
_KEYWORDS = ("format", "name", "assets", "canvas", "anchor", "light", "materials", "part", "style")
_SIZE = re.compile(r"([0-9]{1,9})\s*[xX×, ]\s*([0-9]{1,9})")


@dataclass(frozen=True)
class Project:
    """`canvas` is width and height in pixels. `light` is -1 from the left and 1 from the right.

    `assets` is already joined to the folder of `path`. `zones` gives each zone character its material,
    and `skeleton` each part its parent. `style` holds sentences that every brief repeats.
    """

    path: Path
    name: str
    assets: Path
    canvas: tuple[int, int]
    anchor: tuple[int, int]
    light: int
    zones: Mapping[str, str]
    skeleton: Mapping[str, str | None]
    style: tuple[str, ...] = ()
    places: Mapping[str, Place] = field(default_factory=dict, compare=False)


def find_project(start: Path) -> Project | None:
    """The project whose file is in `start` or the nearest folder above it.

    From a relative `start` its paths are relative too, so that messages stay short.
    """
    whole = Path(os.path.abspath(start))  # noqa: PTH100 (resolve would follow links out of the project)
    for folder in (whole, *whole.parents):
        if os.path.isfile(path := folder / PROJECT_FILE):  # noqa: PTH113 (Path's raises on a long name)
            return read_project(path if start.is_absolute() else Path(os.path.relpath(path)))
    return None


def read_project(path: Path) -> Project:
    return _project(Source.read(path), path)


def parse_project(text: str, file: str) -> Project:
    return _project(Source(text, file), Path(native(file)))


def parse_size(text: str) -> tuple[int, int] | None:
    """Width and height from `24x40`; none if it is not that, or not a size that a canvas can have."""
    found = _SIZE.fullmatch(text.strip())
    size = (int(found[1]), int(found[2])) if found else (0, 0)
    return size if min(size) >= 1 and max(size) <= LONGEST_SIDE else None


def _project(source: Source, path: Path) -> Project:
    once: dict[str, Statement] = {}
    parts, style = [], []
    for line in source.statements():
        if line.keyword not in _KEYWORDS:
            line.unknown(_KEYWORDS)
        elif line.keyword == "part":
            parts.append(line)
        elif line.keyword == "style":
            line.takes(len(line.words))
            style.append(" ".join([line.text(0), *line.words[1:]]))
        elif first := once.get(line.keyword):
            message = f"`{line.keyword}` is given twice, first on line {first.line}"
            line.fail(FIELD_VALUE, message, fix="keep one of the two lines")
        else:
            once[line.keyword] = line
            if line.keyword == "format":
                line.version("proj")
    canvas = _canvas(once.get("canvas"))
    folder = _word(once.get("assets"), "assets")
    project = Project(
        path=path,
        name=_word(once.get("name"), "game"),
        assets=locate(path.parent, folder) or path.parent / native(folder.replace("\\", "/")),
        canvas=canvas or CANVAS,
        anchor=_anchor(once.get("anchor"), canvas),
        light=_light(once.get("light")),
        zones=_zones(once.get("materials")),
        skeleton=_skeleton(parts) if parts else BIPED,
        style=tuple(style),
        places={keyword: line.at for keyword, line in once.items()},
    )
    source.finish()
    return project


def _word(line: Statement | None, default: str) -> str:
    if line is None:
        return default
    line.takes(1)
    if "\0" in (word := line.text(0)):
        line.fail(FIELD_VALUE, f"`{line.keyword}` holds a NUL character", fix="remove it")
    return word


def _canvas(line: Statement | None) -> tuple[int, int] | None:
    """None if the line is bad."""
    if line is None:
        return CANVAS
    line.takes(3)
    text = " ".join(line.words)
    if (size := parse_size(text)) is None and line.sound:
        fix = f"write a width and a height from 1 to {LONGEST_SIDE}, as in `canvas 32x48`"
        line.fail(FIELD_VALUE, f'the canvas cannot be "{text[:40]}"', fix=fix, found=text[:40])
    return size


def _anchor(line: Statement | None, canvas: tuple[int, int] | None) -> tuple[int, int]:
    width, height = canvas or (LONGEST_SIDE, LONGEST_SIDE)
    if line is None:
        return width // 2, height
    line.takes(2)
    return line.integer(0, least=0, most=width), line.integer(1, least=0, most=height)


def _light(line: Statement | None) -> int:
    if line is None:
        return -1
    line.takes(1)
    light = line.integer(0, least=-1, most=1)
    if light == 0 and line.sound:
        line.fail(FIELD_VALUE, "the light cannot be 0", fix="write -1 for the left, or 1 for the right")
    return light


def _zones(line: Statement | None) -> dict[str, str]:
    if line is None:
        return {}
    line.takes(len(line.words))
    names = [name for word in line.words for name in word.split(",") if name]
    if not names and line.sound:
        line.fail(FIELD_MISSING, "`materials` names none", fix="add names from `bonesmith sprite mats`")
    if len(names) > len(ZONE_CHARACTERS):
        message = f"there are {len(names)} materials for the zone characters {ZONE_CHARACTERS}"
        fix = f"keep {len(ZONE_CHARACTERS)}; a drawing adds more with its own `zone` lines"
        line.fail(FIELD_VALUE, message, fix=fix)
    return dict(zip(ZONE_CHARACTERS, names, strict=False))


def _skeleton(lines: list[Statement]) -> dict[str, str | None]:
    parents: dict[str, str | None] = {}
    declared: dict[str, Statement] = {}
    for line in lines:
        line.takes(1, ["parent"])
        if (name := line.text(0)) in declared:
            line.fail(FIELD_VALUE, f'the part "{name[:40]}" is given twice', fix="keep one of the two lines")
        elif name:
            declared[name], parents[name] = line, line.text("parent", "") or None
    walked: dict[str, str] = {}
    for name, parent in parents.items():
        if parent is not None and parent not in parents:
            message = f'there is no part "{parent[:40]}"'
            declared[name].fail(FIELD_VALUE, message, fix=suggest(parent, parents, "part"), found=parent[:40])
        above: str | None = name
        while above in parents and above not in walked:
            walked[above], above = name, parents[above]
        if above is not None and walked.get(above) == name:
            message = f'the part "{above[:40]}" is its own ancestor'
            declared[above].fail(FIELD_VALUE, message, fix="remove its parent=, to make it a root")
    return parents


def project_text(project: Project) -> str:
    """The file, with a comment on each statement for whoever edits it."""
    assets = Path(os.path.relpath(project.assets, project.path.parent)).as_posix()
    lines = [
        "format proj/1",
        f"name {quoted(project.name)}",
        f"assets {quoted(assets)}",
        "",
        "# Width and height in pixels, and the point on the ground between the feet.",
        "canvas {}x{}".format(*project.canvas),
        "anchor {} {}".format(*project.anchor),
        "",
        "# -1 lights from the left, and 1 from the right.",
        f"light {project.light}",
        "",
        f"# They claim the zone characters {ZONE_CHARACTERS} in order. `bonesmith sprite mats` lists them.",
        *([f"materials {' '.join(map(quoted, project.zones.values()))}"] if project.zones else []),
        "",
        '# Every brief repeats each line such as: style "big heads, no weapons"',
        *(f"style {quoted(sentence)}" for sentence in project.style),
        "",
        "# The house skeleton: the parts that a brief asks for.",
        *(
            f"part {quoted(name)}" + (f" parent={quoted(parent)}" if parent else "")
            for name, parent in project.skeleton.items()
        ),
    ]
    return "\n".join(lines) + "\n"
