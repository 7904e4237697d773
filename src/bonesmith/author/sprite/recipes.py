"""Recording an animation as a recipe, and checking that the recipe still gives it."""

import hashlib
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from msgspec import Struct, structs

from bonesmith.author.sprite import codes
from bonesmith.author.sprite.animating import animate
from bonesmith.author.sprite.loading import SAMPLES, load_sprite, sprites_in
from bonesmith.author.sprite.packing import pack
from bonesmith.base.codes import FIELD_VALUE, PATH_MISSING
from bonesmith.base.files import locate, shown
from bonesmith.base.findings import Finding, Misuse, Refused
from bonesmith.formats.sprites.anm_file import Recipe, read_anm
from bonesmith.formats.sprites.mot_file import read_mot
from bonesmith.formats.sprites.project_file import find_project
from bonesmith.formats.sprites.rig_file import read_rig
from bonesmith.formats.sprites.sprite import Strip


class Verified(Struct, frozen=True):
    """`sprite`, `rig` and `mot` are the files that were found. `command` writes the recipe again."""

    recipe: Path
    sprite: Path
    rig: Path | None
    mot: Path | None
    kind: str | None
    frames: int
    matched: int
    first_divergent_frame: int | None
    command: str


def recorded(recipe: Recipe, strip: Strip) -> Recipe:
    """The recipe, with the facts of the animation that it gave.

    Each frame is summed in its own least box, so a change to one frame leaves the others' sums alone.
    """
    colours = bytes(channel for colour in strip.frames[0].palette for channel in colour)
    return replace(
        recipe,
        frames=len(strip.frames),
        fps=strip.fps,
        loop=strip.loop,
        palette=hashlib.blake2b(colours, digest_size=8).hexdigest(),
        checksums=tuple(pack([frame])[0].checksum() for frame in strip.frames),
    )


def verify(path: Path) -> tuple[Verified, list[Finding]]:
    """Poses the recipe again. A difference is a failed finding; a file that cannot be used is `Refused`."""
    recipe = read_anm(path)
    sprite, rig, mot = _ingredients(recipe, path)
    drawn, parts = load_sprite(sprite), read_rig(rig) if rig else None
    motion = read_mot(mot) if mot else (recipe.kind or "").lower()
    try:
        strip, _ = animate(drawn, parts, motion, recipe.frames, recipe.pad)
    except Misuse as wrong:  # The call was right: it is the recipe's kind that is not.
        at = recipe.at("kind")
        fault = structs.replace(wrong.findings[0], code=FIELD_VALUE.name, file=at.file, line=at.line)
        raise Refused(fault) from None
    now = recorded(recipe, strip)
    same = [old == new for old, new in zip(recipe.checksums, now.checksums, strict=False)]
    count = max(len(recipe.checksums), len(now.checksums))
    first = None if sum(same) == count else [*same, False].index(False)
    command = _command(recipe, path, sprite, rig, mot)
    result = Verified(path, sprite, rig, mot, recipe.kind, count, sum(same), first, command)
    return result, list(_differences(recipe, now, result))


def _differences(was: Recipe, now: Recipe, result: Verified) -> Iterator[Finding]:
    fix = f"if the change was meant, export again: {result.command}"
    if (first := result.first_divergent_frame) is not None and first < min(was.frames or 0, now.frames or 0):
        message = f"{result.frames - result.matched} of {result.frames} frames differ, from frame {first}"
        found, required = now.checksums[first], was.checksums[first]
        yield codes.SPRITE_DIVERGED.fail(
            message, was.at(f"frame {first}"), fix=fix, found=found, required=required
        )
    facts = {"frames": "number of frames", "fps": "frame rate", "loop": "looping", "palette": "palette"}
    for keyword, what in facts.items():
        old, new = getattr(was, keyword), getattr(now, keyword)
        if old not in (None, new):
            at = was.places.get(keyword, was.at("sprite"))
            yield codes.SPRITE_DIVERGED.fail(f"the {what} has changed", at, fix=fix, found=new, required=old)


def _command(recipe: Recipe, path: Path, sprite: Path, rig: Path | None, mot: Path | None) -> str:
    from shlex import join

    is_sample = sprite.parent == SAMPLES
    flags = {
        "--rig": None if rig and rig.parent == SAMPLES else rig,
        "--mot": mot,
        "--kind": recipe.kind,
        "--frames": None if mot else recipe.frames,
        "--pad": recipe.pad,
        "--out-anm": path,
    }
    words = ["bonesmith", "sprite", "anim", sprite.stem if is_sample else shown(sprite)]
    for flag, value in flags.items():
        words += [] if value is None else [flag, shown(value) if isinstance(value, Path) else str(value)]
    return join(words)


def _ingredients(recipe: Recipe, path: Path) -> tuple[Path, Path | None, Path | None]:
    sprite = _found(recipe.sprite, path) or _named(recipe.sprite, path)
    rig = mot = None
    if recipe.rig is not None:
        # A rig that was found by the sprite's name is found that way again.
        if sprite and recipe.rig == rig_name(recipe.sprite):
            rig = _file_in(sprite.parent, shown(sprite.with_suffix(".rig").name))
        rig = rig or _found(recipe.rig, path)
    if recipe.mot is not None:
        mot = _found(recipe.mot, path)
    wanted = (("sprite", recipe.sprite, sprite), ("rig", recipe.rig, rig), ("mot", recipe.mot, mot))
    lost = [
        PATH_MISSING.fail(
            f'the {keyword} "{name}" is neither here nor by the recipe',
            recipe.at(keyword),
            fix="put the file beside the recipe, or write its path from there on this line",
            found=name,
        )
        for keyword, name, found in wanted
        if name is not None and found is None
    ]
    if lost or sprite is None:
        raise Misuse(*lost)
    return sprite, rig, mot


def rig_name(sprite: str) -> str:
    """How a recipe spells the rig that was found beside this sprite, which is a path or a bare name."""
    stem, _, suffix = sprite.rpartition(".")
    return f"{stem if suffix.lower() in ('spr', 'sil') else sprite}.rig"


def _found(name: str, recipe: Path) -> Path | None:
    """As written; else from the recipe's folder, or one above it; else beside the recipe."""
    above = Path(os.path.abspath(recipe)).parent.parents  # noqa: PTH100 (resolve would follow links)
    folders = [Path(), recipe.parent]
    folders += above if recipe.is_absolute() else (Path(os.path.relpath(each)) for each in above)
    tries = [(folder, name) for folder in folders]
    tries.append((recipe.parent, name.replace("\\", "/").rpartition("/")[2]))
    return next(filter(None, (_file_in(*each) for each in tries)), None)


def _file_in(folder: Path, name: str) -> Path | None:
    path = locate(folder, name)
    return path if path and os.path.isfile(path) else None  # noqa: PTH113 (Path's raises on a long name)


def _named(name: str, recipe: Path) -> Path | None:
    """An asset of the recipe's project, or of the one that we are in; else a sample."""
    projects = filter(None, map(find_project, (recipe.parent, Path())))
    folders = [*(project.assets for project in projects), SAMPLES]
    return next(filter(None, (sprites_in(folder).get(name) for folder in folders)), None)
