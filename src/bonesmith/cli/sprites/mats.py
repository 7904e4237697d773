"""`bonesmith sprite mats`."""

from itertools import groupby
from pathlib import Path

import click

from bonesmith.base.files import shown
from bonesmith.cli.shell import PATH, force_option, json_option, report
from bonesmith.cli.sprites.delivery import ending_in


@click.command("mats", epilog="Example: bonesmith sprite mats --sheet materials.png")
@click.option("--sheet", type=PATH, callback=ending_in(".png"), help="Write a PNG of a ball of each.")
@force_option
@json_option
def command(sheet: Path | None, force: bool, as_json: bool) -> int:
    """List the materials and their ramps, and the colours of the digits that pass through a drawing."""
    from bonesmith.author.sprite.materials import MATERIALS
    from bonesmith.formats.sprites.palette import DEFAULT_HUES, DEFAULT_PALETTE, hex_of
    from bonesmith.formats.sprites.sprite import DIGITS

    ramps = {name: [*map(hex_of, material.ramp)] for name, material in MATERIALS.items()}
    palette = dict(zip(DIGITS, map(hex_of, DEFAULT_PALETTE), strict=True))
    lines = ["material glint  light  base   shadow line"]
    lines += [f"{name:8} {' '.join(ramp)}  {MATERIALS[name].use}" for name, ramp in ramps.items()]
    lines += ["", "Digits that pass through unshaded:"]
    for hue, digits in groupby(DIGITS, lambda digit: DEFAULT_HUES[DIGITS.index(digit)]):
        lines.append(f"{hue:8} " + " ".join(f"{digit}={palette[digit]}" for digit in digits))
    if sheet:
        from bonesmith.author.sprite.pictures import contact_png
        from bonesmith.author.sprite.recolouring import swatch
        from bonesmith.pipeline.sealed import write_sealed

        write_sealed({sheet: contact_png([*map(swatch, MATERIALS.values())], 5)}, force=force)
        lines.append(f"Wrote {shown(sheet)}")
    materials = [{"name": name, "ramp": ramp, "use": MATERIALS[name].use} for name, ramp in ramps.items()]
    result = {"materials": materials, "palette": palette, "written": [sheet] if sheet else []}
    return report([], result, "\n".join(lines), as_json=as_json)
