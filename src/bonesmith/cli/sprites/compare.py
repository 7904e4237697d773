"""`bonesmith sprite compare`."""

from dataclasses import replace
from pathlib import Path

import click

from bonesmith.base.files import shown
from bonesmith.base.text import printable
from bonesmith.cli.shell import PATH, force_option, json_option, report


@click.command("compare", epilog="Example: bonesmith sprite compare ranger drone --contact both.png")
@click.argument("sprites", type=PATH, nargs=-1, required=True)
@click.option("--contact", type=PATH, metavar="PNG", help="Also draw them on one picture, enlarged.")
@force_option
@json_option
def command(sprites: tuple[Path, ...], contact: Path | None, force: bool, as_json: bool) -> int:
    """Print the tones of sprites side by side, each over its facts.

    Each of SPRITES is a name, or a .spr or .sil file.
    """
    from bonesmith.author.sprite.charts import side_by_side
    from bonesmith.author.sprite.facts import facts_of
    from bonesmith.author.sprite.loading import load_sprite
    from bonesmith.author.sprite.pictures import contact_png
    from bonesmith.author.sprite.tones import TONE_LEGEND, tone_map
    from bonesmith.pipeline.sealed import write_sealed

    # Labelled as they were given: candidates for one sprite all have the same name inside.
    loaded = [replace(load_sprite(each), name=shown(each)) for each in sprites]
    lines = [*side_by_side([printable(each.name) for each in loaded], loaded), "", f"{TONE_LEGEND}."]
    if contact:
        write_sealed({contact: contact_png(loaded)}, force=force)
        lines.append(printable(f"Open: {shown(contact)}"))
    each_one = [{"name": each.name, "facts": facts_of(each), "tone": tone_map(each)} for each in loaded]
    return report([], {"sprites": each_one, "contact": contact}, "\n".join(lines), as_json=as_json)
