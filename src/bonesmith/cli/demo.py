"""`bonesmith demo`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bonesmith.base.files import shown
from bonesmith.cli.progress import progress
from bonesmith.cli.shell import PATH, json_option, printable, report

if TYPE_CHECKING:
    from bonesmith.learn.demo import Demo


@click.command("demo", epilog="Example: bonesmith demo wren")
@click.argument("folder", type=PATH, default="bonesmith-demo", metavar="[DIR]")
@json_option
def command(folder: Path, as_json: bool) -> int:
    """Write, build and render an example character.

    DIR (default: bonesmith-demo) gets rig.json, motion.json and images/, their Spine build in build/,
    a GIF of each animation, and wren.html, a page that plays them. Run it again to see your edits: it
    keeps what you have changed, and restores what you have deleted.
    """
    from bonesmith.learn.demo import demo

    with progress("drawing") as advance:
        made, findings = demo(folder, advance)
    return report(findings, made, "\n".join(map(printable, _summary(made))), as_json=as_json)


def _summary(made: "Demo") -> list[str]:
    lines = [f"Kept your {shown(path)}; delete it to get the original back." for path in made.kept]
    if made.page is None:
        return lines
    rig, motion, build, frames = (
        shlex.quote(shown(path))
        for path in (made.rig, made.motion, made.build, made.build.with_name("frames"))
    )
    return [
        *lines,
        f"Built Wren as Spine 4.3 in {shown(made.build)}. Open:",
        *(f"  {shown(path)}" for path in (made.page, *made.gifs)),
        f"Next, change a key in {shown(made.motion)}, then build it and look at the frames:",
        f"  bonesmith build --rig {rig} --motion {motion} --out {build}",
        f"  bonesmith render {build} --out {frames}",
    ]
