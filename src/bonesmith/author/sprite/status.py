"""The state of each asset of a project, and the one command that advances it.

Staleness is a matter of content, never of dates: a checkout or a copy changes nothing.
"""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path, PureWindowsPath

from msgspec import Struct
from msgspec.structs import replace

from bonesmith.author.sprite import codes
from bonesmith.author.sprite.checking import check, is_current
from bonesmith.author.sprite.projects import Asset, assets_of, command
from bonesmith.author.sprite.recipes import verify
from bonesmith.base.files import shown
from bonesmith.base.findings import Finding, Refused
from bonesmith.base.names import folded
from bonesmith.formats.pictures.seal import is_sealed
from bonesmith.formats.sprites.anm_file import read_anm
from bonesmith.formats.sprites.project_file import Project
from bonesmith.formats.sprites.sprite import Sprite

# The failures that have a state of their own, in the order that they are best dealt with.
_STATES = {codes.SPRITE_NO_RIG.name: "no rig", codes.SPRITE_UNCOVERED.name: "uncovered"}


class Standing(Struct, frozen=True):
    """`next` is a command for the working folder; none if there is nothing to do."""

    name: str
    state: str
    why: str | None = None
    next: str | None = None


def status(project: Project) -> tuple[list[Standing], list[Finding]]:
    """Writes nothing. The findings are warnings about recipes that cannot be read."""
    recipes: dict[str, list[Path]] = {}
    findings = []
    for path in dict.fromkeys([*_recipes_in(project.path.parent), *_recipes_in(project.assets)]):
        try:
            sprite = PureWindowsPath(read_anm(path).sprite)
        except Refused as refusal:
            findings.append(replace(refusal.findings[0], severity="warn"))
        else:
            name = sprite.stem if sprite.suffix.lower() in (".sil", ".spr") else sprite.name
            recipes.setdefault(folded(name), []).append(path)
    return [_standing(asset, recipes.get(folded(asset.name), [])) for asset in assets_of(project)], findings


def _recipes_in(top: Path) -> Iterator[Path]:
    for folder, folders, files in os.walk(top):
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "node_modules")
        yield from (Path(folder, name) for name in sorted(files) if name.endswith(".anm"))


def _standing(asset: Asset, recipes: Sequence[Path]) -> Standing:
    name, source = asset.name, asset.source
    if source is None:
        request = [] if asset.has(".ask") else ["what to draw"]
        why = f"there is no {shown(asset.path('.sil'))}"
        return Standing(name, "no drawing", why, command("ask", *request, "--name", name))
    again = command("check", source)
    try:
        sprite, _, findings = check(asset, source)
    except Refused as refusal:
        first = next(each for each in reversed(refusal.findings) if each.severity == "fail")
        return Standing(name, "malformed", f"{first.file}:{first.line or 1}: {first.message}", again)
    failures = [each for each in findings if each.severity == "fail"]
    for code, state in _STATES.items():
        if found := next((each for each in failures if each.code == code), None):
            return Standing(
                name, state, found.message, command("brief", source) if state == "no rig" else again
            )
    if failures:
        return Standing(name, "failing", failures[0].message, again)
    flat = next((each for each in findings if each.code == codes.SPRITE_RIG_FLAT.name), None)
    if flat:
        return Standing(name, "flat rig", flat.message, again)
    return _stale_spr(asset, source, sprite) or _stale_anm(asset, recipes) or Standing(name, "ok")


def _stale_spr(asset: Asset, source: Path, sprite: Sprite) -> Standing | None:
    if not asset.is_drawn or is_current(path := asset.path(".spr"), sprite):
        return None
    if not asset.has(".spr"):
        return Standing(
            asset.name, "stale spr", f"{shown(path)} is not written yet", command("check", source)
        )
    if is_sealed(path):
        return Standing(
            asset.name, "stale spr", "the drawing or its style has changed", command("check", source)
        )
    why = f"{shown(path)} was edited: copy the edits to the drawing first, or they are lost"
    return Standing(asset.name, "stale spr", why, command("check", source, "--force"))


def _stale_anm(asset: Asset, recipes: Sequence[Path]) -> Standing | None:
    for path in recipes:
        try:
            verified, findings = verify(path)
        except Refused as refusal:
            why = f"{shown(path)}: {refusal.findings[0].message}"
            return Standing(asset.name, "stale anm", why, command("verify", path))
        # A sprite in another folder may have the same name.
        if findings and verified.sprite.parent.samefile(asset.folder):
            return Standing(
                asset.name, "stale anm", f"{shown(path)}: {findings[0].message}", verified.command
            )
    return None
