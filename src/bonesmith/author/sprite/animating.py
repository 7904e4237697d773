"""From a sprite and a kind, or a motion table, to packed frames."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
from msgspec import structs

from bonesmith.author.sprite import codes
from bonesmith.author.sprite.coverage import rig_findings
from bonesmith.author.sprite.effects import EFFECTS, effect
from bonesmith.author.sprite.kinds import KINDS, canned
from bonesmith.author.sprite.packing import packed
from bonesmith.author.sprite.posing import Poser
from bonesmith.base.codes import USAGE
from bonesmith.base.files import shown
from bonesmith.base.findings import Finding, Misuse, Place, Refused
from bonesmith.base.names import suggest
from bonesmith.formats.sprites.codes import SPRITE_ROWS
from bonesmith.formats.sprites.motion import Motion
from bonesmith.formats.sprites.parts import PartRig
from bonesmith.formats.sprites.sprite import CLEAR, Sprite, Strip

EVERY_KIND = tuple(dict.fromkeys([*KINDS, *EFFECTS]))


def animate(
    sprite: Sprite,
    rig: PartRig | None,
    motion: str | Motion,
    frames: int | None = None,
    pad: int | None = None,
) -> tuple[Strip, list[Finding]]:
    """`motion` is a table, or the name of a kind, which is then sampled to `frames`.

    With a `pad`, whatever is further than that outside the sprite's canvas is cut. A rig's faults are only
    warnings here, since seeing the frames is the quickest way to understand them.
    """
    findings = []
    if isinstance(motion, str) and not takes_rig(motion, has_rig=rig is not None):
        strip = effect(sprite, motion, frames)
    elif rig is None:
        raise rig_needed(sprite.name)
    else:
        findings = [
            structs.replace(each, severity="warn") if each.severity == "fail" else each
            for each in rig_findings(sprite, rig)
        ]
        poser = Poser(sprite, rig, pad=0)
        strip = poser.strip(canned(motion, frames, poser) if isinstance(motion, str) else motion)
    if pad is not None:
        strip, lost = _clipped(strip, sprite, pad)
        findings += lost
    return packed(strip), findings


def takes_rig(kind: str, *, has_rig: bool) -> bool:
    """Whether the kind poses parts. One that can be done either way uses a rig if there is one."""
    if kind not in EVERY_KIND:
        message, fix = f'there is no kind "{kind[:40]}"', suggest(kind, EVERY_KIND, "kind")
        raise Misuse(USAGE.fail(message, Place(), fix=fix, found=kind[:40]))
    return kind in KINDS and (has_rig or kind not in EFFECTS)


def rig_beside(sprite_file: Path) -> Path | None:
    """The rig that has the sprite's name, in its folder."""
    path = sprite_file.with_suffix(".rig")
    return path if os.path.isfile(path) else None  # noqa: PTH113 (Path's raises on a long name)


def rig_needed(name: str) -> Misuse:
    fix = (
        "give --rig FILE (`bonesmith sprite rig SPRITE --out FILE` drafts one); "
        f"without a rig, `sprite anim --kind` takes {', '.join(EFFECTS)}"
    )
    return Misuse(USAGE.fail(f'this moves the parts of "{name}", and it has no rig', Place(), fix=fix))


def check_drawn(sprite: Sprite, file: Path) -> None:
    if not sprite.opaque.any():
        message = "the sprite has no opaque pixel, so there is nothing to move"
        raise Refused(SPRITE_ROWS.fail(message, Place(shown(file)), fix="draw something in its rows"))


def _clipped(strip: Strip, sprite: Sprite, pad: int) -> tuple[Strip, list[Finding]]:
    frames, needed = [], 0
    for frame in strip.frames:
        xs = np.arange(frame.width) - frame.anchor[0] + sprite.anchor[0]
        ys = np.arange(frame.height) - frame.anchor[1] + sprite.anchor[1]
        beyond = np.maximum.outer(
            np.maximum(-ys, ys + 1 - sprite.height), np.maximum(-xs, xs + 1 - sprite.width)
        )
        needed = int(beyond[frame.opaque].max(initial=needed))
        frames.append(replace(frame, pixels=np.where(beyond > pad, np.uint8(CLEAR), frame.pixels)))
    if needed <= pad:
        return strip, []
    message = f'"{strip.name}" reaches {needed} px past the canvas, and is cut at {pad}'
    fix = f"give --pad {needed}, or no --pad"
    lost = codes.SPRITE_CLIPPED.warn(message, Place(), fix=fix, found=pad, required=needed)
    return replace(strip, frames=tuple(frames)), [lost]
