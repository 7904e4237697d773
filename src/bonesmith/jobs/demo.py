"""Making the example character."""

import shlex
from pathlib import Path

from bonesmith.base.files import shown
from bonesmith.base.progress import Progress
from bonesmith.jobs.arguments import FilePath
from bonesmith.jobs.report import Report, job
from bonesmith.learn import demo as wren
from bonesmith.learn.demo import Demo


@job
def demo(
    folder: FilePath = "bonesmith-demo", *, layers: bool = False, progress: Progress | None = None
) -> Report:
    """Writes an example's specs and images into a folder, builds them in its `build`, and draws GIFs.

    With `layers`, the folder of that name gets the figure as layered art, to try `build_parts` on.
    """
    made, findings = wren.demo(Path(folder), progress, layers=layers)
    return Report(findings, made, _summary(made), made.gifs)


def _summary(made: Demo) -> list[str]:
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
        *([f"Its layers, to try `parts build` on, are in {shown(made.layers)}."] if made.layers else []),
        f"Next, change a key in {shown(made.motion)}, then build it and look at the frames:",
        f"  bonesmith build --rig {rig} --motion {motion} --out {build}",
        f"  bonesmith render {build} --out {frames}",
    ]
