"""`bonesmith sprite anim`."""

from pathlib import Path
from typing import Any

import click

from bonesmith.base import limits
from bonesmith.base.files import shown
from bonesmith.base.text import printable
from bonesmith.cli.shell import NAME, PATH, force_option, json_option, report

_LARGEST_SCALE = 64


@click.command("anim", epilog="Example: bonesmith sprite anim ranger --kind walk --sheet walk.png")
@click.argument("sprite", type=PATH)
@click.option("--rig", type=PATH, help="Its parts.  [default: the .rig of its name, beside it]")
@click.option(
    "--kind",
    type=NAME,
    help="With a rig: walk, idle, aim, recoil, death. Without: breathe, flinch, tumble, recoil.  "
    "[default: walk]",
)
@click.option("--mot", type=PATH, help="A motion table, in place of --kind.")
@click.option(
    "--frames", type=click.IntRange(1, limits.MOTION_FRAMES.most), metavar="N", help="[default: the kind's]"
)
@click.option(
    "--pad",
    type=click.IntRange(0, limits.SPRITE_SIDE.most),
    metavar="PX",
    help="Cut what goes further than this past the canvas.  [default: cut nothing]",
)
@click.option("--sheet", type=PATH, help="A PNG to look at: the frames enlarged and labelled.")
@click.option("--out-png", type=PATH, help="A PNG for a game: the frames in equal cells.")
@click.option("--out-json", type=PATH, help="That PNG's cells, times and anchor, as Aseprite writes them.")
@click.option("--out-gif", type=PATH, help="An animated GIF.")
@click.option("--out-anm", type=PATH, help="The recipe, which `sprite verify` checks.")
@click.option("--out-spr", type=PATH, help="The frames as text sprites, in one file.")
@click.option("--out-src", type=PATH, help="The frames as a Python module.")
@click.option(
    "--scale",
    type=click.IntRange(1, _LARGEST_SCALE),
    default=1,
    metavar="N",
    help="Enlarge --out-png, --out-json and --out-gif.",
)
@force_option
@json_option
def command(scale: int, force: bool, as_json: bool, **flags: Any) -> int:
    """Pose SPRITE (a .spr, a .sil or a name), and write the frames in any of these forms.

    All frames share one box, aligned by the anchor. A figure must face right, or it walks backwards:
    `sprite import --flip` mirrors one.
    """
    from bonesmith.author.sprite.baking import Order, Targets, bake

    order = Order(*(flags.pop(name) for name in Order.__struct_fields__))
    targets = Targets(**flags)
    baked, findings = bake(order, targets, scale, force=force)
    lines = [
        f"{baked.name} {baked.animation}: {baked.frames} frame{'s' * (baked.frames != 1)} of "
        f"{baked.width}x{baked.height} at {baked.fps} fps, {'loops' if baked.loop else 'plays once'}; "
        f"anchor {baked.anchor[0]},{baked.anchor[1]}",
        *_written(baked.files, targets.sheet),
    ]
    return report(findings, baked, "\n".join(map(printable, lines)), as_json=as_json)


def _written(files: list[Path], sheet: Path | None) -> list[str]:
    if not files:
        return ["Nothing was written: --sheet FILE.png draws the frames."]
    others = ", ".join(shown(path) for path in files if path != sheet)
    return [f"Wrote {others}"] * bool(others) + ([f"Open: {shown(sheet)}"] if sheet else [])
