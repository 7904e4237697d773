"""`sprite anim`, from files to files: one animation, in every form that is asked for."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from msgspec import Struct, structs

from bonesmith.author.sprite.animating import animate, check_drawn, rig_beside, takes_rig
from bonesmith.author.sprite.loading import load_sprite, sprite_path
from bonesmith.author.sprite.pictures import strip_contact_png, strip_gif, strip_json, strip_png
from bonesmith.author.sprite.recipes import recorded, rig_name
from bonesmith.base.codes import USAGE
from bonesmith.base.files import shown
from bonesmith.base.findings import Finding, Place
from bonesmith.base.names import folded
from bonesmith.base.usage import misuse
from bonesmith.formats.pictures.seal import sealed_text
from bonesmith.formats.sprites.anm_file import Recipe, anm_text
from bonesmith.formats.sprites.exports import strip_source
from bonesmith.formats.sprites.mot_file import read_mot
from bonesmith.formats.sprites.rig_file import read_rig
from bonesmith.formats.sprites.spr_file import spr_text
from bonesmith.formats.sprites.sprite import Strip
from bonesmith.pipeline.sealed import write_sealed

DEFAULT_KIND = "walk"


class Order(Struct, frozen=True):
    """What to animate. `sprite` is a path or a bare name; without a `rig`, the one beside it is used."""

    sprite: Path
    rig: Path | None = None
    kind: str | None = None
    mot: Path | None = None
    frames: int | None = None
    pad: int | None = None


class Targets(Struct, frozen=True):
    """Where each form goes, named for its flag."""

    sheet: Path | None = None
    out_png: Path | None = None
    out_json: Path | None = None
    out_gif: Path | None = None
    out_anm: Path | None = None
    out_spr: Path | None = None
    out_src: Path | None = None

    def given(self) -> dict[str, Path]:
        return {name: path for name, path in structs.asdict(self).items() if path is not None}


class Baked(Struct, frozen=True):
    """`width`, `height` and `anchor` are those of a packed frame, in sprite pixels."""

    name: str
    animation: str
    rig: Path | None
    frames: int
    fps: int
    loop: bool
    width: int
    height: int
    anchor: tuple[int, int]
    checksums: tuple[str, ...]
    files: list[Path]


def bake(
    order: Order, targets: Targets, scale: int = 1, *, force: bool = False
) -> tuple[Baked, list[Finding]]:
    """`scale` enlarges the PNG, its JSON and the GIF. All the files are written, or none."""
    if order.mot and order.kind is not None:
        raise misuse("--kind and --mot both say how the sprite moves", "give one of them")
    file = sprite_path(order.sprite)
    rig, findings = order.rig or rig_beside(file), []
    kind = (DEFAULT_KIND if order.kind is None else order.kind).lower()
    _check_targets(targets, [file, rig, order.mot])
    if not order.mot and not takes_rig(kind, has_rig=rig is not None):
        if order.rig:
            read_rig(order.rig)
            message = f'"{kind}" moves the sprite whole, so the rig is not used'
            findings.append(USAGE.note(message, Place(shown(order.rig)), fix="drop --rig"))
        rig = None
    sprite, table = load_sprite(file), read_mot(order.mot) if order.mot else None
    check_drawn(sprite, file)
    if table and order.frames not in (None, table.frames):
        raise misuse(f"--frames is {order.frames}, and the table has {table.frames}", "drop --frames")
    strip, remarks = animate(sprite, read_rig(rig) if rig else None, table or kind, order.frames, order.pad)
    recipe = recorded(_recipe(order, kind, has_rig=rig is not None), strip)
    if targets.out_json and not targets.out_png:
        message = f'the JSON describes "{_image(targets)}", which this run does not write'
        findings.append(USAGE.note(message, Place(shown(targets.out_json)), fix="add --out-png"))
    files = _files(sprite.name, strip, recipe, targets, scale)
    write_sealed(files, force=force)
    first = strip.frames[0]
    timing, box = (len(strip.frames), strip.fps, strip.loop), (first.width, first.height, first.anchor)
    return Baked(sprite.name, strip.name, rig, *timing, *box, recipe.checksums, [*files]), findings + remarks


def _recipe(order: Order, kind: str, *, has_rig: bool) -> Recipe:
    sprite = shown(order.sprite.as_posix())
    rig = shown(order.rig.as_posix()) if order.rig else rig_name(sprite)
    mot = shown(order.mot.as_posix()) if order.mot else None
    return Recipe(
        sprite=sprite, rig=rig if has_rig else None, kind=None if mot else kind, mot=mot, pad=order.pad
    )


def _files(name: str, strip: Strip, recipe: Recipe, targets: Targets, scale: int) -> dict[Path, bytes]:
    writers: dict[str, Callable[[], bytes]] = {
        "sheet": lambda: strip_contact_png(replace(strip, name=f"{name} {strip.name}")),
        "out_png": lambda: strip_png(strip, scale),
        "out_json": lambda: strip_json(strip, _image(targets), scale),
        "out_gif": lambda: strip_gif(strip, scale),
        "out_anm": lambda: sealed_text(anm_text(recipe)),
        "out_spr": lambda: sealed_text(spr_text(*strip.frames)),
        "out_src": lambda: sealed_text(strip_source(strip)),
    }
    return {path: writers[form]() for form, path in targets.given().items()}


def _image(targets: Targets) -> str:
    """The sheet's path, as its JSON gives it."""
    json = targets.out_json or Path()
    png = targets.out_png or json.parent / f"{json.stem}.png"
    return shown(Path(os.path.relpath(png, json.parent)).as_posix())


def _check_targets(targets: Targets, inputs: list[Path | None]) -> None:
    """Our own seal is on a shaded sprite too, so it would not stop the frames from replacing their source."""
    uses = {folded(os.path.realpath(path)): "a file that is being read" for path in inputs if path}
    for form, path in targets.given().items():
        flag, key = "--" + form.replace("_", "-"), folded(os.path.realpath(path))
        if key in uses:
            raise misuse(f'{flag} "{shown(path)}" is {uses[key]}', f"give {flag} another path")
        if os.path.isdir(path):  # noqa: PTH112 (Path's raises on a long name)
            raise misuse(f'{flag} "{shown(path)}" is a folder', f"give {flag} the path of a file")
        uses[key] = f"also the path of {flag}"
