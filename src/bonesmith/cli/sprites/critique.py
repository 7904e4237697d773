"""`bonesmith sprite critique`."""

from pathlib import Path

import click

from bonesmith.base.text import printable
from bonesmith.cli.shell import PATH, json_option, report


@click.command("critique", epilog="Example: bonesmith sprite critique ranger --blind")
@click.argument("sprite", type=PATH)
@click.option("--blind", is_flag=True, help="Withhold the name and the request.")
@json_option
def command(sprite: Path, blind: bool, as_json: bool) -> int:
    """Print a sprite's tones, and one question about it.

    No check can tell whether a sprite looks like its request. Give the --blind page to a reader who has
    seen nothing else, then run it without --blind and compare the answer with the request.
    """
    from bonesmith.author.sprite.asking import request_of
    from bonesmith.author.sprite.briefs import critique
    from bonesmith.author.sprite.loading import load_sprite
    from bonesmith.author.sprite.projects import find_asset
    from bonesmith.author.sprite.tones import tone_map

    asset, source = find_asset(sprite)
    art, request = load_sprite(source), None if blind else request_of(asset)
    question, page = critique(art, request, blind=blind)
    told = {} if blind else {"name": art.name, "request": request}
    result = {**told, "tone": tone_map(art), "question": question, "brief": page}
    return report([], result, "\n".join(map(printable, page.split("\n"))), as_json=as_json)
