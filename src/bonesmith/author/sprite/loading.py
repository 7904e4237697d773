"""Finding a sprite by its path or its bare name."""

import os
from collections.abc import Sequence
from pathlib import Path

from bonesmith.author.sprite.shading import defaulted, shade_noting
from bonesmith.base.codes import FIELD_VALUE, PATH_MISSING
from bonesmith.base.files import entry_names, locate, missing, native, shown
from bonesmith.base.findings import Finding, Misuse, Place, Refused
from bonesmith.base.names import suggest
from bonesmith.formats.sprites.project_file import find_project
from bonesmith.formats.sprites.sil_file import read_sil
from bonesmith.formats.sprites.spr_file import read_frames, read_spr
from bonesmith.formats.sprites.sprite import Sprite

SAMPLES = Path(__file__).with_name("samples")
# A drawing comes first: the .spr beside it is made from it, and may be stale.
_SUFFIXES = (".sil", ".spr")
_PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".gif")


def load_sprite(name_or_path: str | Path) -> Sprite:
    """Reads a `.spr`, or shades a `.sil`. See `sprite_path` for names."""
    path = sprite_path(name_or_path)
    return shade_file(path)[0] if path.suffix.lower() == ".sil" else read_spr(path)


def load_frames(name_or_path: str | Path) -> tuple[Sprite, ...]:
    """`load_sprite`, with every block of a `.spr`."""
    path = sprite_path(name_or_path)
    return (shade_file(path)[0],) if path.suffix.lower() == ".sil" else read_frames(path)


def survey(paths: Sequence[Path]) -> tuple[list[tuple[Path, tuple[Sprite, ...]]], list[Finding]]:
    """The frames of each file, name or folder's sprite; of every named sprite if none is given.

    One bad file does not hide the others: its findings are returned.
    """
    files: list[Path] = []
    for path in paths:
        files += sprites_in(path).values() if os.path.isdir(path) else [sprite_path(path)]  # noqa: PTH112
    found, findings = [], []
    for path in files if paths else named_sprites().values():
        try:
            found.append((path, load_frames(path)))
        except Refused as refusal:
            findings += refusal.findings
    return found, list({(each.file, each.line, each.message): each for each in findings}.values())


def shade_file(path: Path) -> tuple[Sprite, list[Finding]]:
    """Shades a drawing in the style of the project that holds it, if one does."""
    drawing = read_sil(path)
    project = None if path.parent == SAMPLES else find_project(path.parent)
    zones, light = (project.zones, project.light) if project else ({}, None)
    sprite, notes = shade_noting(drawing, zones, light)
    return sprite, defaulted(drawing, zones) + notes


def sprite_path(name_or_path: str | Path) -> Path:
    """The file itself if there is one; else the project's asset of that name, else the built-in sample."""
    path = Path(name_or_path)
    if os.path.exists(path) and not os.path.isdir(path):  # noqa: PTH110, PTH112 (Path's raise on a long name)
        if path.suffix.lower() in _PICTURES:
            fix = f"make a sprite of it first: bonesmith sprite import {shown(path)} --spr NAME.spr"
            raise Refused(FIELD_VALUE.fail("this is a picture, not text", Place(shown(path)), fix=fix))
        if path.suffix.lower() == ".rig":
            fix = f"give its sprite, such as {shown(path.with_suffix('.spr'))}; the rig beside that is found"
            raise Misuse(FIELD_VALUE.fail("this is a rig, not a sprite", Place(shown(path)), fix=fix))
        return path
    if len(path.parts) != 1 or path.suffix.lower() in (*_SUFFIXES, *_PICTURES):
        raise missing(path)
    name = shown(path)
    for folder in _folders():
        for suffix in _SUFFIXES:
            if found := locate(folder, name + suffix):
                return found
    fix = f"{suggest(name, named_sprites(), 'sprite')} (or give the path of a .spr or .sil file)"
    raise Misuse(PATH_MISSING.fail(f'there is no sprite "{name}"', Place(), fix=fix, found=name))


def named_sprites() -> dict[str, Path]:
    """Every sprite that a bare name reaches: the project's assets, then the samples."""
    found: dict[str, Path] = {}
    for folder in _folders():
        for name, path in sprites_in(folder).items():
            found.setdefault(name, path)
    return found


def sprites_in(folder: Path) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for entry in map(Path, entry_names(folder)):  # Sorted, so a .sil is met before its .spr.
        if entry.suffix in _SUFFIXES and not entry.name.startswith("."):
            found.setdefault(entry.stem, folder / native(entry.name))
    return found


def _folders() -> list[Path]:
    project = find_project(Path())
    return [project.assets, SAMPLES] if project else [SAMPLES]
