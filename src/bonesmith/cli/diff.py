"""`bonesmith diff`."""

from typing import Any

import click

from bonesmith.cli.progress import progress
from bonesmith.cli.shell import NAME, PATH, json_option, show, skin_option


def _pairs(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> list[tuple[str, str]]:
    pairs = [(text.partition("=")[0], text.partition("=")[2]) for text in texts]
    for text, pair in zip(texts, pairs, strict=True):
        if not all(pair):
            raise click.BadParameter(f"{text!r} is not an animation of A, =, and one of B, such as walk=run")
    return pairs


@click.command("diff", epilog="Example: bonesmith diff build export --as walk=walk")
@click.argument("a", type=PATH)
@click.argument("b", type=PATH)
@click.option(
    "--as",
    "pairs",
    type=NAME,
    multiple=True,
    callback=_pairs,
    metavar="a=b",
    help="Compare animation a of A with b of B. Repeat it for more.",
)
@skin_option
@click.option("-v", "--verbose", is_flag=True, help="List every measure and every difference.")
@json_option
def command(as_json: bool, **flags: Any) -> int:
    """Compare two rigs: structure, values and curves, and posed bones.

    A is the candidate and B the reference: each a skeleton from Spine 3.8 to 4.3, JSON or binary, or its
    folder. No atlas or image is read. There is no total score and no pass mark, so rigs that differ
    still exit 0.
    """
    from bonesmith.jobs.diff import diff

    with progress("comparing") as advance:
        done = diff(**flags, progress=advance)
    return show(done, as_json=as_json)
