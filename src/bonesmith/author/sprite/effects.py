"""Motions that need no rig: they move a sprite's rows, its anchor, or the whole of it."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from bonesmith.author.sprite.packing import pack
from bonesmith.base import limits
from bonesmith.base.codes import USAGE
from bonesmith.base.findings import Misuse, Place
from bonesmith.base.names import suggest
from bonesmith.formats.sprites.motion import ANGLE, UNIT, Motion
from bonesmith.formats.sprites.palette import luma
from bonesmith.formats.sprites.parts import Part, PartRig, Role
from bonesmith.formats.sprites.sprite import CLEAR, Indices, Sprite, Strip

_WHOLE = 1000  # Phases and shares are in thousandths, so that no float decides a pixel.


@dataclass(frozen=True)
class Effect:
    """`draw` gives the sprite at each phase. The sprite comes cropped, and has at least one pixel."""

    draw: Callable[[Sprite, list[int]], list[Sprite]]
    frames: int
    fps: int
    loop: bool


def effect(sprite: Sprite, kind: str, frames: int | None = None) -> Strip:
    """The frames, packed. A cycle stops one step short of its start; a transition arrives."""
    if kind not in EFFECTS:
        message = f'there is no rig-free kind "{kind}"'
        raise Misuse(USAGE.fail(message, Place(), fix=suggest(kind, EFFECTS, "kind"), found=kind))
    chosen = EFFECTS[kind]
    count = chosen.frames if frames is None else frames
    if count < 1:
        raise Misuse(USAGE.fail(f"an animation cannot have {count} frames", Place(), fix="ask for 1 or more"))
    # Turned, a sprite needs a square as wide as its diagonal.
    limits.IMAGE_PIXELS.check(count * (sprite.width + sprite.height) ** 2, Place(), "use fewer frames")
    steps = count if chosen.loop else max(count - 1, 1)
    phases = [_WHOLE * index // steps for index in range(count)]
    drawn = chosen.draw(_cropped(sprite), phases) if sprite.extent() else [sprite] * count
    named = [replace(frame, name=f"{sprite.name}_{kind}_{index}") for index, frame in enumerate(drawn)]
    return Strip(kind, pack(named), chosen.fps, chosen.loop)


def _cropped(sprite: Sprite) -> Sprite:
    left, right, top, bottom = sprite.extent() or (0, 0, 0, 0)
    anchor = sprite.anchor[0] - left, sprite.anchor[1] - top
    return replace(sprite, pixels=sprite.pixels[top : bottom + 1, left : right + 1], anchor=anchor)


def _share(amount: int, thousandths: int) -> int:
    return (amount * thousandths + _WHOLE // 2) // _WHOLE


def _plainest_rows(pixels: Indices, span: tuple[int, int], count: int) -> list[int]:
    """The rows that differ least from the next, so that doubling or dropping one does not show.

    `span` is in thousandths of the height.
    """
    changes = (pixels != np.roll(pixels, -1, 0)).sum(1)
    first, last = ((len(pixels) - 1) * each // _WHOLE for each in span)
    return sorted(range(first, last + 1), key=lambda y: changes[y])[:count]


def _with_rows(sprite: Sprite, rows: list[int], times: int) -> Sprite:
    """Each of `rows` drawn `times` times. The feet stay where they are."""
    repeats = np.ones(sprite.height, np.intp)
    repeats[rows] = times
    pixels = sprite.pixels.repeat(repeats, 0)
    return replace(
        sprite, pixels=pixels, anchor=(sprite.anchor[0], sprite.anchor[1] + len(pixels) - sprite.height)
    )


def _breathe(sprite: Sprite, phases: list[int]) -> list[Sprite]:
    """The chest swells, and lifts what is above it."""
    rows = _plainest_rows(sprite.pixels, (400, 700), 1 + sprite.height // 40)
    fullness = [_WHOLE - abs(_WHOLE - 2 * phase) for phase in phases]
    return [_with_rows(sprite, rows[: each * (len(rows) + 1) // (_WHOLE + 1)], 2) for each in fullness]


def _flinch(sprite: Sprite, phases: list[int]) -> list[Sprite]:
    """A flash at the hit; the body bends back from its feet, crouches, and recovers."""
    frames: list[Sprite] = []
    crouch = _plainest_rows(sprite.pixels, (500, 850), (sprite.height + 12) // 24)
    brightest = max(
        np.unique(sprite.pixels[sprite.opaque]).tolist(), key=lambda each: luma(sprite.palette[each])
    )
    for phase in phases:
        force = _WHOLE - phase * phase // _WHOLE
        squashed = _with_rows(sprite, crouch[: _share(len(crouch), force)], 0)
        reach, height = _share(max(2, sprite.height // 10), force), squashed.height
        pixels = np.full((height, sprite.width + reach), CLEAR, np.uint8)
        for y, row in enumerate(squashed.pixels):
            # The top third goes as one piece, so that no step cuts through a face.
            back = _share(reach, min(_WHOLE, 3 * _WHOLE * (height - 1 - y) // (2 * height)))
            pixels[y, reach - back :][: sprite.width] = row
        if not frames:
            pixels[pixels != CLEAR] = brightest
        frames.append(replace(sprite, pixels=pixels, anchor=(squashed.anchor[0] + reach, squashed.anchor[1])))
    return frames


def _recoil(sprite: Sprite, phases: list[int]) -> list[Sprite]:
    """A kick backward that eases home. Only the anchor moves, so no pixel is lost."""
    x, y = sprite.anchor
    kicks = [_share(max(2, sprite.height // 12), (_WHOLE - phase) ** 2 // _WHOLE) for phase in phases]
    return [replace(sprite, anchor=(x + kick, y)) for kick in kicks]


def _tumble(sprite: Sprite, phases: list[int]) -> list[Sprite]:
    """One backward turn about the middle."""
    from bonesmith.author.sprite.posing import Poser

    x, y = sprite.width // 2, sprite.height // 2
    rig = PartRig((Part(Role.TORSO.prefix, (0, sprite.width - 1), (0, sprite.height - 1), (x, y)),))
    roles = np.zeros((len(phases), len(Role), 3), np.int32)
    roles[:, Role.TORSO, ANGLE] = [-_share(round(math.tau * UNIT), phase) for phase in phases]
    motion = Motion("tumble", roles, np.zeros((len(phases), 3), np.int32), fps=1, loop=True)
    reach = math.isqrt(x * x + y * y) + 2
    return list(Poser(sprite, rig, pad=reach - min(x, y) + 1).strip(motion).frames)


EFFECTS: Mapping[str, Effect] = {
    "breathe": Effect(_breathe, frames=10, fps=6, loop=True),
    "recoil": Effect(_recoil, frames=6, fps=18, loop=False),
    "flinch": Effect(_flinch, frames=5, fps=14, loop=False),
    "tumble": Effect(_tumble, frames=8, fps=12, loop=True),
}
