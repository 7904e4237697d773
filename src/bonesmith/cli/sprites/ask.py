"""`bonesmith sprite ask`."""

from pathlib import Path

import click

from bonesmith.base.findings import Refused
from bonesmith.base.text import printable
from bonesmith.cli.shell import NAME, PATH, force_option, json_option, report


@click.command("ask", epilog='Example: bonesmith sprite ask "a gunman in a long coat" --name gunman')
@click.argument("request", type=NAME, default="")
@click.option("--name", type=NAME, required=True, help="The name of the sprite, and of its files.")
@click.option("--like", type=PATH, metavar="SPRITE", help="Show this sprite in the task, for proportions.")
@force_option
@json_option
def command(request: str, name: str, like: Path | None, force: bool, as_json: bool) -> int:
    """Print the task of drawing and rigging a sprite in the project's style.

    You answer it by writing NAME.sil and NAME.rig. REQUEST is kept in NAME.ask; leave it out to see the
    same task again.
    """
    from bonesmith.author.sprite.asking import ask
    from bonesmith.author.sprite.briefs import drawing_brief
    from bonesmith.author.sprite.loading import load_sprite
    from bonesmith.author.sprite.projects import new_asset, this_project, unknown_materials

    project = this_project()
    if findings := unknown_materials(project):
        raise Refused(*findings)
    asset, reference = new_asset(project, name), load_sprite(like) if like else None
    request = ask(asset, request, force=force)
    brief = drawing_brief(project, asset, request, reference)
    files = {suffix: asset.path(f".{suffix}") for suffix in ("ask", "sil", "rig")}
    result = {"name": name, "request": request, **files, "brief": brief}
    return report([], result, "\n".join(map(printable, brief.split("\n"))), as_json=as_json)
