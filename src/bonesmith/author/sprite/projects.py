"""Starting a project, and finding the files that make up one of its assets."""

import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bonesmith.author.sprite.codes import SPRITE_MATERIAL, SPRITE_NO_PROJECT
from bonesmith.author.sprite.loading import SAMPLES, sprite_path
from bonesmith.author.sprite.materials import DEFAULT_ZONES, MATERIALS
from bonesmith.base.codes import PATH_MISSING, USAGE
from bonesmith.base.files import entry_names, locate, missing, native, shown
from bonesmith.base.findings import Finding, Misuse, Place
from bonesmith.base.names import suggest
from bonesmith.base.output import safe_names
from bonesmith.formats.sprites.project_file import (
    BIPED,
    LONGEST_SIDE,
    PROJECT_FILE,
    Project,
    find_project,
    parse_size,
    project_text,
)
from bonesmith.formats.sprites.sil_file import ZONE_CHARACTERS
from bonesmith.pipeline.sealed import write_sealed

_SUFFIXES = (".sil", ".spr", ".rig", ".ask")


@dataclass(frozen=True)
class Asset:
    """The files in `folder` that share a name. `source` is its drawing, else its `.spr`, if it has one."""

    name: str
    folder: Path
    source: Path | None
    project: Project | None

    @property
    def is_drawn(self) -> bool:
        """Whether it comes from a flat drawing, and not from a picture or rows of colours."""
        return self.source is not None and self.source.suffix.lower() == ".sil"

    @property
    def is_sample(self) -> bool:
        return self.folder == SAMPLES

    def path(self, suffix: str) -> Path:
        """Where its file of that kind is, or belongs."""
        return locate(self.folder, self.name + suffix) or self.folder / native(self.name + suffix)

    def has(self, suffix: str) -> bool:
        return os.path.isfile(self.path(suffix))  # noqa: PTH113 (Path's raises on a long name)


def start_project(
    folder: Path, name: str, canvas: str, assets: Path, materials: Sequence[str], light: int, *, force: bool
) -> Project:
    """Writes the project file, and makes the folder of assets."""
    if (size := parse_size(canvas)) is None:
        fix = f"give a width and a height from 1 to {LONGEST_SIDE}, as in --canvas 32x48"
        raise Misuse(USAGE.fail(f'the canvas cannot be "{canvas[:40]}"', Place(), fix=fix))
    if len(materials) > len(ZONE_CHARACTERS):
        fix = f"give at most {len(ZONE_CHARACTERS)}; a drawing adds more with its own `zone` lines"
        raise Misuse(USAGE.fail(f"there are {len(materials)} materials", Place(), fix=fix))
    zones = dict(zip(ZONE_CHARACTERS, materials, strict=False)) or DEFAULT_ZONES
    anchor = size[0] // 2, size[1]
    project = Project(folder / PROJECT_FILE, name, folder / assets, size, anchor, light, zones, BIPED)
    if findings := unknown_materials(project):
        raise Misuse(*findings)
    if os.path.lexists(project.assets) and not project.assets.is_dir():
        raise missing(project.assets, "folder")
    # Unsealed, as it is the user's from now on: only --force replaces it.
    write_sealed({project.path: project_text(project).encode()}, force=force)
    project.assets.mkdir(parents=True, exist_ok=True)
    return project


def unknown_materials(project: Project) -> list[Finding]:
    at = project.places.get("materials", Place())
    return [
        SPRITE_MATERIAL.fail(
            f'there is no material "{name[:40]}"',
            at,
            fix=f"{suggest(name, MATERIALS, 'material')} (`bonesmith sprite mats` lists them)",
            found=name[:40],
        )
        for name in project.zones.values()
        if name.lower() not in MATERIALS
    ]


def this_project() -> Project:
    """The one that holds the working folder."""
    if (project := find_project(Path())) is None:
        message = f"there is no {PROJECT_FILE} in this folder, or above it"
        fix = "start one: bonesmith sprite init --canvas 32x48"
        raise Misuse(SPRITE_NO_PROJECT.fail(message, Place(), fix=fix))
    return project


def named_asset(project: Project, name: str) -> Asset:
    """The asset of that name, whether or not any of its files exists yet."""
    found = (locate(project.assets, name + suffix) for suffix in _SUFFIXES[:2])
    return Asset(name, project.assets, next(filter(None, found), None), project)


def new_asset(project: Project, name: str) -> Asset:
    """Like `named_asset`, for a name that is about to become the name of files."""
    if (safe := safe_names([name])[name].lstrip("-")) != name:
        fix = f'use a name that a file can have, such as "{safe or "hero"}"'
        raise Misuse(USAGE.fail(f'a sprite cannot be named "{name[:40]}"', Place(), fix=fix))
    return named_asset(project, name)


def assets_of(project: Project) -> list[Asset]:
    entries = [Path(entry) for entry in entry_names(project.assets) if not entry.startswith(".")]
    names = sorted({entry.stem for entry in entries if entry.suffix in _SUFFIXES})
    return [named_asset(project, name) for name in names]


def find_asset(name_or_path: Path) -> tuple[Asset, Path]:
    """The asset that a name or a path means, and its source."""
    project = find_project(Path()) if len(name_or_path.parts) == 1 else None
    asked = named_asset(project, shown(name_or_path)) if project else None
    # Before the samples are tried: one of them may have the same name.
    if asked and asked.source is None and asked.has(".ask"):
        fix = f"write it and {shown(asked.path('.rig'))}; `{command('ask', '--name', asked.name)}` says how"
        at = Place(shown(asked.path(".sil")))
        raise Misuse(PATH_MISSING.fail(f'"{asked.name}" is not drawn yet', at, fix=fix))
    path = sprite_path(name_or_path)
    if path.parent == SAMPLES:
        return Asset(shown(path.stem), SAMPLES, path, None), path
    if path.is_absolute() and not name_or_path.is_absolute():
        path = Path(os.path.relpath(path))
    return Asset(shown(path.stem), path.parent, path, find_project(path.parent)), path


def command(*words: str | Path) -> str:
    """A `bonesmith sprite` command line that can be pasted into a shell."""
    return shlex.join(["bonesmith", "sprite", *map(_word, words)])


def _word(word: str | Path) -> str:
    if isinstance(word, str):
        return word
    return f"./{text}" if (text := shown(word.as_posix())).startswith("-") else text
