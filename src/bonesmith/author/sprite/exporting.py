"""`sprite export`, from files to files: a rigged sprite as specs, and their Spine build."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from bonesmith.author.sprite.animating import check_drawn, rig_beside, rig_needed, takes_rig
from bonesmith.author.sprite.coverage import rig_findings
from bonesmith.author.sprite.kinds import KINDS, canned
from bonesmith.author.sprite.loading import load_sprite, sprite_path
from bonesmith.author.sprite.posing import Poser
from bonesmith.author.sprite.specs import IMAGES, Skeleton
from bonesmith.base.codes import USAGE
from bonesmith.base.files import native, shown
from bonesmith.base.findings import Finding, Misuse, Place, Refused, failed
from bonesmith.base.names import listed
from bonesmith.base.output import safe_names
from bonesmith.formats.pictures.png import encode_asset
from bonesmith.formats.spec.read import read_specs
from bonesmith.formats.spec.write import encode_spec
from bonesmith.formats.sprites.mot_file import read_mot
from bonesmith.formats.sprites.motion import Motion
from bonesmith.formats.sprites.rig_file import read_rig
from bonesmith.pipeline.build import build
from bonesmith.pipeline.drafts import drafted
from bonesmith.pipeline.importing import MOTION_FILE, RIG_FILE

BUILD = "build"


class Exported(Struct, frozen=True):
    """`texels` is the side of one sprite pixel in the images."""

    name: str
    rig: Path
    motion: Path
    build: Path
    bones: int
    slots: int
    texels: int
    animations: list[str]


def export(
    source: Path,
    rig: Path | None,
    out: Path,
    kinds: Sequence[str] = (),
    mots: Sequence[Path] = (),
    *,
    smooth: bool = False,
    force: bool = False,
) -> tuple[Exported | None, list[Finding]]:
    """Writes the specs and their images into `out`, and builds them. No `kinds` means all of them.

    A rig that fails its check gives None, and nothing is written. Any other fault raises `Refused`.
    """
    file = sprite_path(source)
    sprite = load_sprite(file)
    check_drawn(sprite, file)
    if (rig := rig or rig_beside(file)) is None:
        raise rig_needed(sprite.name)
    poser = Poser(sprite, read_rig(rig))
    motions = _motions(poser, kinds, mots)
    if failed(findings := rig_findings(sprite, poser.rig)):
        return None, findings
    skeleton = Skeleton(poser)
    spec = skeleton.rig_spec()
    with drafted(out, force=force) as stage:
        (stage / RIG_FILE).write_bytes(encode_spec(spec))
        (stage / MOTION_FILE).write_bytes(encode_spec(skeleton.motion_spec(motions, smooth=smooth)))
        (stage / IMAGES).mkdir()
        for name, pixels in skeleton.images().items():
            (stage / IMAGES / native(name)).write_bytes(encode_asset(pixels))
    outcome = build(read_specs(out / RIG_FILE, out / MOTION_FILE), out / BUILD)
    if not outcome.ok:
        raise Refused(*findings, *outcome.findings)
    paths = out / RIG_FILE, out / MOTION_FILE, out / BUILD
    counts = len(spec["bones"]), len(spec["slots"]), skeleton.texels
    return Exported(skeleton.name, *paths, *counts, [*motions]), findings + outcome.findings


def _motions(poser: Poser, kinds: Sequence[str], mots: Sequence[Path]) -> dict[str, Motion]:
    """A table stands in for the kind of its name, unless that kind was asked for as well."""
    asked = [kind.lower() for kind in kinds]
    if whole := next((kind for kind in asked if not takes_rig(kind, has_rig=True)), None):
        message = f'"{whole}" redraws the sprite whole, so it has no bones to key'
        fix = f"use one of {listed(KINDS)}, or write it as frames with `bonesmith sprite anim`"
        raise Misuse(USAGE.fail(message, Place(), fix=fix, found=whole))
    motions = {kind: canned(kind, poser=poser) for kind in asked or KINDS}
    for path in mots:
        table = read_mot(path)
        name = table.name if table.name and table.name not in asked else shown(path.stem)
        asked.append(safe_names([name], asked)[name])
        motions[asked[-1]] = table
    return motions
