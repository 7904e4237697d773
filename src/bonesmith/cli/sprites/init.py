"""`bonesmith sprite init`."""

from pathlib import Path

import click

from bonesmith.base.files import shown
from bonesmith.base.text import printable
from bonesmith.cli.shell import NAME, PATH, force_option, json_option, report


@click.command("init", epilog="Example: bonesmith sprite init --name game --canvas 24x40 --assets assets")
@click.option("--name", type=NAME, default="game", show_default=True, help="The project's name.")
@click.option("--canvas", metavar="WxH", default="32x48", show_default=True, help="Every sprite's size.")
@click.option("--assets", type=PATH, metavar="DIR", default="assets", show_default=True, help="Their folder.")
@click.option(
    "--materials",
    type=NAME,
    metavar="A,B,...",
    default="",
    help="For the zones #%@&+, in order.  [default: steel,skin,leather,navy,gold]",
)
@click.option(
    "--light", type=click.Choice(["-1", "1"]), default="-1", show_default=True, help="-1 is from the left."
)
@force_option
@json_option
def command(
    name: str, canvas: str, assets: Path, materials: str, light: str, force: bool, as_json: bool
) -> int:
    """Write ressort.proj in this folder: the style that all of a game's sprites share.

    Edit it to change the anchor or the skeleton, or to add notes on style.
    """
    from bonesmith.author.sprite.projects import start_project

    names = materials.replace(",", " ").split()
    project = start_project(Path(), name, canvas, assets, names, int(light), force=force)
    fields = ("path", "name", "assets", "canvas", "anchor", "light", "zones", "skeleton")
    zones = ", ".join(f"{character} {material}" for character, material in project.zones.items())
    lines = [
        f"Wrote {shown(project.path)}: {project.canvas[0]}x{project.canvas[1]}, with the zones {zones}.",
        'Next: bonesmith sprite ask "what to draw" --name NAME',
    ]
    result = {field: getattr(project, field) for field in fields}
    return report([], result, "\n".join(map(printable, lines)), as_json=as_json)
