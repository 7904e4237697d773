"""`bonesmith web`."""

from typing import Any

import click

from bonesmith.cli.shell import NAME, PATH, atlas_option, force_option, json_option, show


@click.command("web", epilog="Example: bonesmith web build --out page.html --animation walk")
@click.argument("build", type=PATH)
@click.option("--out", type=PATH, required=True, metavar="PAGE.html|DIR", help="One page, or a folder.")
@click.option("--animation", type=NAME, help="The one to start on.  [default: the first]")
@click.option("--skin", type=NAME, help="The one to start in.  [default: one that dresses the rig]")
@click.option("--title", type=NAME, help="[default: the name of the skeleton or its folder]")
@atlas_option
@force_option
@json_option
def command(as_json: bool, **flags: Any) -> int:
    """Write a page that plays a rig, or a folder to put on a site.

    PAGE.html holds the player, the rig and its images, and opens from disk. It has animation and skin
    pickers, a scrubber, speeds, and bone and mesh overlays.

    DIR gets skeleton.model.json, images/, the player's npm package in bonesmith/, and an index.html that
    shows the two lines to copy. Serve it over HTTP. BUILD may be any export that `import` takes.
    """
    from bonesmith.jobs.web import web

    return show(web(**flags), as_json=as_json)
