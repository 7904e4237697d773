"""New colours for a finished sprite: shading it again, and swapping some of them."""

from dataclasses import replace

import numpy as np

from bonesmith.author.sprite.codes import SPRITE_MATERIAL, SPRITE_SWAP_IDLE
from bonesmith.author.sprite.materials import BASE, LIGHT, LINE, MATERIALS, Material, declared
from bonesmith.author.sprite.shading import shade
from bonesmith.base.codes import USAGE
from bonesmith.base.findings import Finding, Misuse, Place
from bonesmith.base.names import nearest
from bonesmith.formats.sprites.palette import DEFAULT_PALETTE, colour_of, luma
from bonesmith.formats.sprites.sil_file import Drawing, Zone
from bonesmith.formats.sprites.sprite import CLEAR, DIGITS, Sprite


def material_named(name: str) -> Material:
    """A built-in material, or one derived from a base colour `rrggbb`."""
    if material := MATERIALS.get(name.lower()):
        return material
    if colour := colour_of(name):
        return declared(name, [colour])
    close = nearest(name, MATERIALS)
    fix = f'did you mean "{close}"?' if close else f"give a colour as rrggbb, or use {', '.join(MATERIALS)}"
    raise Misuse(SPRITE_MATERIAL.fail(f'there is no material "{name}"', Place(), fix=fix, found=name))


def reshade(sprite: Sprite, material: Material, light: int | None = None) -> Sprite:
    """The sprite's silhouette, shaded as one mass of `material`."""
    rows = tuple("".join(row) for row in np.where(sprite.opaque, "#", "."))
    ramps = {} if material.name in MATERIALS else {material.name.lower(): material.ramp}
    return shade(Drawing(sprite.name, rows, sprite.anchor, {"#": Zone(material.name)}, light, ramps=ramps))


def swatch(material: Material, size: int = 20) -> Sprite:
    """A ball of the material."""
    across = (2 * np.arange(size) + 1 - size) ** 2
    disc = np.where(across[:, None] + across <= size * size, 0, CLEAR).astype(np.uint8)
    return reshade(Sprite(material.name, disc, material.ramp, (size // 2, size)), material)


def swapped(sprite: Sprite, old: str, new: str) -> Sprite:
    """Each digit of `old` redrawn as the one at its place in `new`, all at once: `ab` to `ba` is a swap.

    A digit past the end of the sprite's palette has the default palette's colour.
    """
    sources, targets = _sources(old), _indices(new, "--to")
    if len(sources) != len(targets):
        message = f"--from has {len(sources)} digits, and --to has {len(targets)}"
        raise Misuse(USAGE.fail(message, Place(), fix="pair them one for one, as in --from bc --to hi"))
    table = np.arange(CLEAR + 1, dtype=np.uint8)
    table[sources] = targets
    palette = (*sprite.palette, *DEFAULT_PALETTE[len(sprite.palette) : max(targets) + 1])
    return replace(sprite, pixels=table[sprite.pixels], palette=palette)


def dyed(sprite: Sprite, digits: str, material: Material) -> Sprite:
    """The colours of `digits` replaced by the material's, in their order of brightness."""
    palette = list(sprite.palette)
    indices = [index for index in _sources(digits) if index < len(palette)]
    indices.sort(key=lambda index: -luma(palette[index]))
    count = len(indices)
    for rank, index in enumerate(indices):
        # A short run takes the middle of the ramp: the glint and the outline are the first to be left out.
        tone = rank * (LINE + 1) // count if count > LINE else rank + (BASE if count < 3 else LIGHT)
        palette[index] = material.ramp[tone]
    return replace(sprite, palette=tuple(palette))


def used_digits(sprite: Sprite) -> str:
    return "".join(DIGITS[index] for index in np.unique(sprite.pixels[sprite.opaque]).tolist())


def idle_digits(sprite: Sprite, digits: str) -> list[Finding]:
    """A warning if some of `digits` draw nothing, as changing those changes nothing."""
    used = used_digits(sprite)
    idle = "".join(digit for digit in digits.lower() if digit not in used)
    fix = f"choose among {used}; `bonesmith sprite show` prints where each is"
    return [SPRITE_SWAP_IDLE.warn(f"no pixel has the colour {idle}", Place(), fix=fix)] if idle else []


def _sources(digits: str) -> list[int]:
    indices = _indices(digits, "--from")
    if len(set(indices)) < len(indices):
        raise Misuse(USAGE.fail(f'--from "{digits}" repeats a digit', Place(), fix="give each digit once"))
    return indices


def _indices(digits: str, flag: str) -> list[int]:
    if not digits or set(digits.lower()) - set(DIGITS):
        fix = "write palette digits (0-9, a-v) with nothing between them, as in bc"
        raise Misuse(USAGE.fail(f'{flag} cannot be "{digits}"', Place(), fix=fix, found=digits))
    return [DIGITS.index(digit) for digit in digits.lower()]
